"""What the reader found, as a scenario. The page, the API, the command and the library all come through here."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from confusion_calculator.analyses.comparison.differences import UNNAMED, Names
from confusion_calculator.analyses.comparison.question import COMPARISON
from confusion_calculator.analyses.comparison.rival import Rival, check_names
from confusion_calculator.analyses.groups.answer import Breakdown
from confusion_calculator.analyses.groups.question import GROUPS
from confusion_calculator.analyses.models.question import MODELS
from confusion_calculator.analyses.scores.answer import Thresholding
from confusion_calculator.analyses.scores.question import SCORES
from confusion_calculator.codecs import link
from confusion_calculator.codecs.draft import Draft, grid_of, whole_scenario
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.queries import parse_query
from confusion_calculator.core.origin import Uncounted
from confusion_calculator.reading import Choice, Question, Reading
from confusion_calculator.scenario.scenario import Scenario


def scenario_of(reading: Reading, name: str | None = None) -> Scenario:
    """`name` is the file's, where there is one."""
    matrix, second, source = reading.matrix, reading.second, reading.source
    rival = second and Rival(second.matrix, "b", second.pairing, second.unanswered, _model_names(reading))
    asked = _from_cases(reading) | ({COMPARISON.key: rival} if rival else {})
    uncounted = Uncounted(reading.skipped, reading.unanswered, source and source.named(name), matrix.total)
    uncounted = replace(uncounted, columns=_columns_taken(reading))
    # An export's link says whether its positive class was chosen, or only stood first.
    stated = reading.positive in matrix.labels and matrix.size == 2 and not reading.link
    positive = matrix.labels.index(reading.positive or "") if stated else None
    return Scenario(matrix, positive, uncounted=uncounted.beside(matrix), asked=asked, ordered=reading.ordered)


def _columns_taken(reading: Reading) -> tuple[tuple[str, str], ...]:
    if not (columns := reading.columns):
        return ()
    predicted: list[tuple[str, str | None]] = [("model", name) for name in columns.ranked]
    taken = [
        ("actual", columns.actual),
        *(predicted or [("predicted", columns.predicted)]),
        ("second model", columns.second),
        ("score", columns.score),
        ("second score", columns.second_score),
        ("count", columns.count),
        ("group", columns.by),
    ]
    return tuple((role, name) for role, name in taken if name)


def _from_cases(reading: Reading) -> dict[str, Any]:
    """The inputs of the analyses that only a table of cases can feed."""
    scores, groups = reading.scores and Thresholding(reading.scores), reading.groups and Breakdown(reading.groups)
    found = {SCORES.key: scores, GROUPS.key: groups, MODELS.key: reading.models}
    return {key: given for key, given in found.items() if given}


def exact_scenario(draft: Draft, reading: Reading) -> Scenario:
    """The scenario of `draft_of`'s draft, which leaves these analyses out, since its texts would pool the scores."""
    scenario = whole_scenario(draft)
    return replace(scenario, asked={**_from_cases(reading), **scenario.asked})


def _model_names(reading: Reading) -> Names:
    """The columns' own names, where they can tell the models apart."""
    columns = reading.columns
    try:
        return check_names([columns.predicted or "", columns.second or ""]) if columns else UNNAMED
    except InputError:
        return UNNAMED


def exported_draft(reading: Reading) -> Draft | None:
    """All that one of our own exports carries. A file whose counts were edited no longer matches it, and they win."""
    if not reading.link:
        return None
    draft, problems = link.decode(parse_query(reading.link))
    intact = not problems and (draft.labels, draft.cells) == (reading.matrix.labels, grid_of(reading.matrix.counts))
    return draft if intact else None


def draft_of(reading: Reading, name: str | None, *, swapped: bool = False) -> Draft:
    if swapped and reading.second:
        raise InputError(
            "Two models share one actual column, so their axes cannot be swapped. Name the columns instead."
        )
    if swapped and _from_cases(reading):
        raise InputError("With scores, groups or a ranking, the axes cannot be swapped. Name the columns instead.")
    if swapped and reading.skipped and not reading.link:
        raise InputError(
            "Some labels are missing, and which cases went unanswered depends on the axes. "
            "Name the actual and predicted columns, or what the rows hold, in place of swapping."
        )
    draft = exported_draft(reading) or Draft.of(
        scenario_of(replace(reading, scores=None, groups=None, models=None), name)
    )
    return draft.swapped() if swapped else draft


def notes_of(reading: Reading, *, swapped: bool = False) -> list[str]:
    """What was assumed, and which model is which."""
    notes = list(reading.notes)
    if reading.second and reading.columns:
        first, second = (quoted(name or "") for name in (reading.columns.predicted, reading.columns.second))
        notes.append(f"The main results describe {first}, and the comparison sets {second} against it.")
    return [*notes, "Then the axes were swapped, as asked."] if swapped else notes


def with_ways_out(question: Question, spell: Callable[[str, str | list[str]], str], between: str) -> str:
    """A question's message, then a line for each way to answer it. `spell` writes one option as the user would."""
    ways = list(question.choices)
    if question.columns and not any("count" in choice.query for choice in ways):
        ways.append(Choice("Any two columns", {"actual": "COL", "predicted": "COL"}))
    if sizes := question.sizes:
        wanted = "The total" if sizes.of == "total" else f"The sizes of {', '.join(sizes.labels)}"
        ways.append(Choice(wanted, {"class_sizes": ",".join("N" for _ in sizes.labels)}))
    written = (between.join(spell(key, value) for key, value in way.query.items()) for way in ways)
    lines = [f"  {way.text}: {options}" for way, options in zip(ways, written, strict=True)]
    return "\n".join([f"{question.message} Add{' one of these' if len(lines) > 1 else ''}:", *lines])
