"""A scenario's settings and questions as texts, which a link and the page's boxes spell alike."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast, get_args

from confusion_calculator.core.errors import InputError, Problems
from confusion_calculator.core.matrix import Axis, Counts, Matrix, label_problems, tidy_label
from confusion_calculator.core.queries import Pairs, Query, last, padded
from confusion_calculator.core.run import Run
from confusion_calculator.core.typed import parse_choice, parse_count, parse_number, plain
from confusion_calculator.scenario.questions import (
    COST_RANGE,
    ERROR_RANGE,
    Flagged,
    Goal,
    Population,
    check_group_metric,
)
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import SETTINGS
from confusion_calculator.scenario.title import check_title

GOALS = {
    "": "No goal",
    "recall": "Recall of at least",
    "precision": "Precision of at least",
    "cost": "The least cost",
    "f1": "The best F1",
    "youden": "The best Youden's J",
}
# For each analysis, the names of its texts. `sizes` has one for each class.
QUESTION_KEYS = {
    "scores": ("goal", "goal_share", "miss_cost", "false_alarm_cost"),
    "handover": ("error_goal",),
    "groups": ("group_metric",),
    "population": ("population", "sizes"),
    "flagged": ("flagged", "of"),
}
# Ends the text of a cell that a link lacked or cut short. As part of the text, it stays through every edit.
DOUBT = "?"
GridTexts = tuple[tuple[str, ...], ...]
# None stands for a cell whose text is not a count.
PartialCounts = tuple[tuple[int | None, ...], ...]


def grid_of(counts: Iterable[Iterable[int]]) -> GridTexts:
    """The counts as the texts of a grid's cells."""
    return tuple(tuple(map(str, row)) for row in counts)


def check_grid(names: Sequence[str], cells: GridTexts, problems: Problems) -> tuple[PartialCounts, Matrix | None]:
    """Read a grid's texts into the counts that can be read, and a matrix unless that adds to the problems."""
    labels, before = tuple(map(tidy_label, names)), len(problems)
    problems.extend(label_problems(labels))
    counts = tuple(_row(row, i, problems) for i, row in enumerate(cells))
    return counts, None if len(problems) > before else Matrix(labels, cast(Counts, counts))


def _row(texts: Sequence[str], i: int, problems: Problems) -> tuple[int | None, ...]:
    try:
        return tuple(map(parse_count, texts))
    except InputError:
        return tuple(problems.attempt(_count, text, f"counts[{i}][{j}]") for j, text in enumerate(texts))


def _count(text: str, field: str) -> int:
    if text == DOUBT:
        raise InputError("The link has no count here. Type one, or copy the whole link again.", field)
    if text.removesuffix(DOUBT).isdigit() and text.endswith(DOUBT):
        raise InputError("The link was cut short here. Type this count, or copy the whole link again.", field)
    return parse_count(text, field)


def question_texts(scenario: Scenario) -> dict[str, list[str]]:
    """The texts of the questions that the scenario asks, by name."""
    texts = {key: [text] for key, text in _goal_pairs(scenario.goal)}
    if scenario.error_goal:
        texts["error_goal"] = [f"{100 * scenario.error_goal:.15g}"]
    if scenario.group_metric:
        texts["group_metric"] = [scenario.group_metric]
    if population := scenario.population:
        texts |= {"population": [population.of], "sizes": list(map(plain, population.sizes))}
    if flagged := scenario.flagged:
        texts |= {"flagged": [str(flagged.count)], "of": [str(flagged.of)]}
    return texts


def with_settings(scenario: Scenario, texts: Query, problems: Problems) -> Scenario:
    """The scenario with the settings and the title that the texts give. Faults are added to the problems."""
    values = {
        key: problems.attempt(setting.parse, last(texts, key)) for key, setting in SETTINGS.items() if key in texts
    }
    settings = replace(scenario.settings, **{key: value for key, value in values.items() if value is not None})
    return replace(
        scenario, settings=settings, title=problems.attempt(check_title, last(texts, "title", scenario.title)) or ""
    )


def with_questions(scenario: Scenario, texts: Query, problems: Problems) -> Scenario:
    """The scenario with the questions that the texts ask. An incomplete or faulty one is left out."""
    run = scenario.run
    return replace(
        scenario,
        goal=problems.attempt(_goal, texts) if last(texts, "goal") and run.scores else None,
        error_goal=problems.attempt(_error_goal, texts) if run.can_hand_over else None,
        group_metric=problems.attempt(check_group_metric, last(texts, "group_metric")) or "",
        population=problems.attempt(_population, texts, run, problems),
        flagged=problems.attempt(_flagged, texts, run, problems),
    )


def _goal_pairs(goal: Goal | None) -> Pairs:
    if goal is None:
        return []
    if share := goal.recall or goal.precision:
        return [("goal", "recall" if goal.recall else "precision"), ("goal_share", f"{100 * share:.15g}")]
    if goal.miss_cost and goal.false_alarm_cost:
        return [
            ("goal", "cost"),
            ("miss_cost", plain(goal.miss_cost)),
            ("false_alarm_cost", plain(goal.false_alarm_cost)),
        ]
    return [("goal", goal.best or "")]


def _goal(texts: Query) -> Goal | None:
    kind = last(texts, "goal")
    if kind in ("f1", "youden"):
        return Goal(best="f1" if kind == "f1" else "youden")
    keys = {"recall": ["goal_share"], "precision": ["goal_share"], "cost": ["miss_cost", "false_alarm_cost"]}
    typed = {key: last(texts, key).strip().removesuffix("%") for key in keys.get(kind, [])}
    if not typed or not all(typed.values()):
        return None
    numbers = [parse_number(text, f"scores.{key}") for key, text in typed.items()]
    if kind == "cost":
        if not all(COST_RANGE[0] <= cost <= COST_RANGE[1] for cost in numbers):
            raise InputError(
                "A cost is a number above 0, such as 10 for a miss and 1 for a false alarm.", "scores.miss_cost"
            )
        return Goal(miss_cost=numbers[0], false_alarm_cost=numbers[1])
    if not 1 <= numbers[0] <= 100:
        raise InputError("Give the goal in percent, from 1 to 100, such as 90.", "scores.goal_share")
    return Goal(recall=numbers[0] / 100) if kind == "recall" else Goal(precision=numbers[0] / 100)


def _error_goal(texts: Query) -> float | None:
    if not (text := last(texts, "error_goal").strip()):
        return None
    rate = float(f"{parse_size(text, 'handover.error_goal') / 100:.15g}")
    if not ERROR_RANGE[0] <= rate <= ERROR_RANGE[1]:
        raise InputError("Give the goal in percent, from 0.0001 to 50, such as 1.", "handover.error_goal")
    return rate


def parse_size(text: str, field: str) -> float:
    """Read a number that may end in a percent sign, which is ignored."""
    return parse_number(text.strip().removesuffix("%"), field)


def _population(texts: Query, run: Run, problems: Problems) -> Population | None:
    typed = [text.strip() for text in padded(texts.get("sizes", ()), len(run.labels))]
    if not any(typed):
        return None
    if len({text.endswith("%") for text in typed if text.strip("0")}) > 1:
        raise InputError("Give every size in the same unit: all in percent, or none.", "population.sizes")
    of = problems.attempt(parse_choice, last(texts, "population", "actual"), get_args(Axis), "population.of")
    sizes = [problems.attempt(parse_size, text, f"population.sizes[{i}]") for i, text in enumerate(typed)]
    if of is None or None in sizes:
        return None
    return Population(of, tuple(size or 0.0 for size in sizes)).checked(run)


def _flagged(texts: Query, run: Run, problems: Problems) -> Flagged | None:
    typed = [last(texts, key).strip() for key in QUESTION_KEYS["flagged"]]
    if typed[0].endswith("%"):
        raise InputError("Give the number of cases flagged: the interval needs counts.", "flagged.count")
    count = problems.attempt(parse_count, typed[0], "flagged.count")
    of = problems.attempt(parse_count, typed[1], "flagged.of")
    return None if count is None or of is None or not all(typed) else Flagged(count, of).checked(run)
