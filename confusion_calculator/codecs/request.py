"""The request for a report, which is also what a read replies and what Python's keywords fill."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from msgspec import UNSET, Meta, UnsetType

from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.answers.structs import Field, record
from confusion_calculator.codecs.validation import validated
from confusion_calculator.core.matrix import Matrix, tidy_label
from confusion_calculator.core.schema import Count, CountRows, Labels, Whole
from confusion_calculator.core.origin import Source
from confusion_calculator.scenario.scenario import Scenario, find_class
from confusion_calculator.scenario.settings import SETTINGS
from confusion_calculator.scenario.title import check_title

# All that a request may say besides the matrix. A key that is null is left out.
CHOICES: dict[str, Any] = {
    "positive": Annotated[str, Meta(description="The positive class of two.")],
    **{
        key: Annotated[setting.type, Meta(extra_json_schema={"default": setting.default})]
        for key, setting in SETTINGS.items()
    },
    "skipped": Annotated[Count, Meta(description="Cases left out for a missing label, for the summary to mention.")],
    "unanswered": Annotated[list[Count], Meta(description="For each class, its cases that got no prediction.")],
    "source": Source,
    "title": Annotated[str, Meta(description="A name for the report.")],
    "ordered": Annotated[bool, Meta(description="Whether the classes, in this order, are a scale.")],
    **{key: analysis.request_type for key, analysis in ANALYSES.items()},
    **{key: shape for analysis in ANALYSES.values() for key, shape in analysis.more_request_types.items()},
}
_CHOICE_FIELDS: list[Field] = [(key, shape | None, None) for key, shape in CHOICES.items()]
_Choices = record("Choices", _CHOICE_FIELDS)
ReportRequest = record("ReportRequest", [("counts", CountRows), ("labels", Labels | None, None), *_CHOICE_FIELDS])
UNCOUNTED_FIELDS: list[Field] = [("unanswered", list[Whole] | UnsetType, UNSET), ("source", Source | UnsetType, UNSET)]
ReadReply = record(
    "Reading",
    [
        ("labels", Labels),
        ("counts", CountRows),
        ("notes", list[str]),
        ("positive", str | UnsetType, UNSET),
        ("skipped", Whole | UnsetType, UNSET),
        *UNCOUNTED_FIELDS,
        ("ordered", bool | UnsetType, UNSET),
        *((key, analysis.request_type | UnsetType, UNSET) for key, analysis in ANALYSES.items()),
    ],
)


def scenario_from(body: Any) -> Scenario:
    request = validated(body, ReportRequest)
    return _with_choices(Scenario(Matrix.of(request.counts, request.labels)), request)


def amended(scenario: Scenario, choices: dict[str, Any]) -> Scenario:
    """The scenario with these keys of a request laid over it."""
    return _with_choices(scenario, validated(choices, _Choices))


def _with_choices(scenario: Scenario, request: Any) -> Scenario:
    matrix, positive = scenario.matrix, scenario.chosen_positive
    given = {key: value for key in CHOICES if (value := getattr(request, key)) is not None}
    if "positive" in given:
        positive = find_class(tidy_label(given["positive"]), matrix.labels)
    asked = {key: analysis.from_request(given[key], matrix) for key, analysis in ANALYSES.items() if key in given}
    for key, analysis in ANALYSES.items():
        if more := {name: given[name] for name in analysis.more_request_types if name in given}:
            asked[key] = analysis.with_more(asked.get(key, scenario.asked.get(key)), more)
    left_out = {key: given[key] for key in ("skipped", "unanswered", "source") if key in given}
    uncounted = replace(scenario.uncounted, source_cases=matrix.total, **left_out)
    return replace(
        scenario,
        chosen_positive=positive if matrix.size == 2 else None,
        settings=replace(scenario.settings, **{key: given[key] for key in SETTINGS if key in given}),
        uncounted=uncounted.beside(matrix),
        ordered=given.get("ordered", scenario.ordered),
        title=check_title(given.get("title", scenario.title)),
        asked={**scenario.asked, **asked},
    )


def read_reply(scenario: Scenario, notes: Sequence[str]) -> Any:
    """Without its notes, it is the request for that scenario's report."""
    matrix = scenario.matrix
    asked = {key: ANALYSES[key].to_request(given, matrix) for key, given in scenario.asked.items()}
    positive = matrix.labels[scenario.positive or 0] if scenario.positive_is_known else UNSET
    skipped = scenario.uncounted.skipped or UNSET
    ordered = UNSET if scenario.ordered is None else scenario.ordered
    return ReadReply(
        matrix.labels, matrix.counts, notes, positive, skipped, ordered=ordered, **uncounted_fields(scenario), **asked
    )


def uncounted_fields(scenario: Scenario) -> dict[str, Any]:
    uncounted = scenario.uncounted
    return {"unanswered": list(uncounted.unanswered) or UNSET, "source": uncounted.source or UNSET}
