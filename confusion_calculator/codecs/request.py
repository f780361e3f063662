"""The request for a report, which is also what a read replies and what Python's keywords fill."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from msgspec import Meta, structs

from confusion_calculator.answers.structs import Field, record
from confusion_calculator.codecs.rebuilding import kept_of, rebuilt, with_view
from confusion_calculator.codecs.summary import Summary, summary_of
from confusion_calculator.codecs.validation import validated
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Axis
from confusion_calculator.core.names import in_class_order
from confusion_calculator.core.schema import Record
from confusion_calculator.scenario.questions import Flagged, Goals, Population, Size, check_group_metric
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import SETTINGS
from confusion_calculator.scenario.title import check_title


class PopulationRequest(Record, frozen=True):
    """The real size of each class, in order or by name, in any unit, on the axis that the cases were picked by."""

    of: Axis
    sizes: tuple[Size, ...] | dict[str, Size]


_OPTIONS: dict[str, Any] = {
    **{
        key: Annotated[setting.type, Meta(extra_json_schema={"default": setting.default})]
        for key, setting in SETTINGS.items()
    },
    "title": Annotated[str, Meta(description="A name for the report.")],
    "group_metric": Annotated[str, Meta(description="The metric that groups are shown and ordered by.")],
    "goal": Goals,
    "population": PopulationRequest,
    "flagged": Flagged,
}
_OPTION_FIELDS: list[Field] = [(key, shape | None, None) for key, shape in _OPTIONS.items()]
# The first two fields, `counts` and `labels`, are the matrix.
_SUMMARY_FIELDS: list[Field] = [(field.name, field.type, None) for field in structs.fields(Summary)[2:]]
# All that a request may say besides the matrix. A key that is null is left out.
CHOICES = [field[0] for field in (*_SUMMARY_FIELDS, *_OPTION_FIELDS)]
_Choices = record("Choices", [*_SUMMARY_FIELDS, *_OPTION_FIELDS])
ReportRequest = record("ReportRequest", _OPTION_FIELDS, Summary)
ReadReply = record("Reading", [("notes", list[str] | None, None)], Summary)


def scenario_from(body: Any) -> Scenario:
    """The scenario that a request's decoded JSON asks for."""
    request = validated(body, ReportRequest)
    return _with_options(rebuilt(request), request)


def amended(scenario: Scenario, choices: dict[str, Any]) -> Scenario:
    """The scenario with these keys of a request laid over it."""
    request = validated(choices, _Choices)
    given = {key: value for key, *_ in _SUMMARY_FIELDS if (value := getattr(request, key)) is not None}
    if given.keys() - {"positive", "ordered", "compare"}:
        again = rebuilt(structs.replace(summary_of(scenario), **given))
        scenario = replace(scenario, run=again.run, kept=again.kept, group_metric=again.group_metric)
    elif request.compare:
        scenario = replace(scenario, kept=kept_of(request.compare, scenario.run))
    return _with_options(with_view(scenario, request.positive, request.ordered), request)


def _with_options(scenario: Scenario, request: Any) -> Scenario:
    """The scenario with the request's settings, title and questions."""
    run, given = scenario.run, {key: value for key in _OPTIONS if (value := getattr(request, key)) is not None}
    if not given:
        return scenario
    if request.group_metric and not run.groups:
        raise InputError("group_metric needs groups. Name their column with by.", "group_metric")
    if request.goal:
        goal, error_goal = request.goal.parted(run)
        scenario = replace(scenario, goal=goal, error_goal=error_goal)
    if request.population:
        sizes = request.population.sizes
        sizes = in_class_order(sizes, run.labels, "population.sizes") if isinstance(sizes, dict) else sizes
        given["population"] = Population(request.population.of, tuple(sizes))
    return replace(
        scenario,
        settings=replace(scenario.settings, **{key: given[key] for key in SETTINGS if key in given}),
        title=check_title(given.get("title", scenario.title)),
        group_metric=check_group_metric(given.get("group_metric", scenario.group_metric)),
        **{key: given[key].checked(run) for key in ("population", "flagged") if key in given},
    )


def read_reply(scenario: Scenario, notes: Sequence[str]) -> Any:
    """The API's reply to a read. Without its notes, it is the request for that scenario's report."""
    return ReadReply(**structs.asdict(summary_of(scenario)), notes=list(notes))
