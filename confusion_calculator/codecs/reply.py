"""A report as the Struct behind the API's reply, the JSON export and the library's attributes."""

from typing import Any

import msgspec
from msgspec import UNSET, UnsetType

from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.answers.figures import class_counts
from confusion_calculator.answers.structs import CLASS_SHAPE, ScaleFigures, record
from confusion_calculator.codecs.summary import source_of
from confusion_calculator.core.origin import Source
from confusion_calculator.core.schema import CountRows, Labels, Record, Share, Whole
from confusion_calculator.report.about import changes_of
from confusion_calculator.report.kinds import FindingKind
from confusion_calculator.report.report import ReportContent
from confusion_calculator.scenario.settings import SETTINGS
from confusion_calculator.scenario.subject import Subject

_ECHOED = [key for key, setting in SETTINGS.items() if setting.echoed]
ANSWER_KEYS = {key: shape for analysis in ANALYSES.values() for key, shape in analysis.reply_types.items()}


class DesignReport(Record, frozen=True):
    """How the cases were drawn. `effective_cases` independent ones would give accuracy the same standard error."""

    units: Whole
    strata: Whole
    weighted: bool
    effective_cases: float
    degrees_of_freedom: Whole


ReportReply = record(
    "Report",
    [
        ("labels", Labels),
        ("counts", CountRows),
        ("total", Whole),
        ("positive", str | None),
        *((key, SETTINGS[key].type) for key in _ECHOED),
        ("subject", Subject),
        ("lead", str),
        ("summary", str),
        ("findings", list[FindingKind]),
        ("baseline_p_value", Share | None),
        ("baseline_paired_p_value", Share | None),
        *CLASS_SHAPE.fields,
        ("ratings", ScaleFigures | UnsetType, UNSET),
        ("title", str | UnsetType, UNSET),
        ("unanswered", list[Whole] | UnsetType, UNSET),
        ("changes", list[str] | UnsetType, UNSET),
        ("design", DesignReport | UnsetType, UNSET),
        ("source", Source | UnsetType, UNSET),
        *((key, shape | UnsetType, UNSET) for key, shape in ANSWER_KEYS.items()),
    ],
)


def reply_of(report: ReportContent) -> Any:
    """The API's reply for a report. Its main figures are the sample's, and `subject` says what they are about."""
    results = report.results.in_sample
    positive, tally, ratings = results.scenario.positive, results.tally, results.metrics.ratings
    return ReportReply(
        labels=list(results.labels),
        counts=list(map(list, tally.counts)),
        total=tally.total,
        positive=None if positive is None else results.labels[positive],
        **{key: getattr(results.settings, key) for key in _ECHOED},
        title=results.scenario.title or UNSET,
        subject=results.subject,
        changes=changes_of(results.scenario.run) or UNSET,
        lead=report.lead.text,
        summary=report.summary,
        findings=[sentence.kind for sentence in report.sentences],
        baseline_p_value=results.baseline_p_value,
        baseline_paired_p_value=results.baseline_paired_p_value,
        ratings=ScaleFigures(*ratings.values()) if ratings else UNSET,
        unanswered=list(results.scenario.run.unanswered) or UNSET,
        design=DesignReport(*results.extent) if results.extent else UNSET,
        source=source_of(results.scenario.run) or UNSET,
        **CLASS_SHAPE.filled(results.metrics, results.labels, list(map(class_counts, tally.cells))),
        **{key: value for answer in report.answers.values() for key, value in answer.reply().items()},
    )


def as_dict(reply: Any) -> dict[str, Any]:
    """The reply as the plain data that a client of the API decodes. For that, replies hold lists and never tuples."""
    body: dict[str, Any] = msgspec.to_builtins(reply)
    return body
