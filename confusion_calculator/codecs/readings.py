"""What the reader found, as a scenario. The page, the API, the command and the library all come through here."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import starmap

from confusion_calculator.codecs import link
from confusion_calculator.codecs.rebuilding import with_view
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.queries import Query, parse_query
from confusion_calculator.core.run import Run
from confusion_calculator.reading import Choice, Question, Reading, ReadOptions, Refusal
from confusion_calculator.scenario.scenario import Scenario

SWAPPED_NOTE = "Then the axes were swapped, as asked."


def exported_link(reading: Reading) -> Query | None:
    """The link in one of our own exports. None for any other input, or if the export's counts were edited."""
    return link.completed(parse_query(reading.link), reading.run) if reading.link else None


def scenario_of(reading: Reading, name: str | None = None, *, swapped: bool = False) -> Scenario:
    """The scenario of a reading. `name` is the file's, though an export keeps that of the file it was made from."""
    if query := exported_link(reading):
        scenario = link.decode(query)
    else:
        if swapped:
            _check_swap(reading.run)
        scenario = Scenario(reading.run.with_origin(file=name or ""), unchosen=reading.unchosen)
    if reading.positive in scenario.run.labels:
        scenario = with_view(scenario, reading.positive, None)
    return replace(scenario, run=scenario.run.transposed()) if swapped else scenario


def names_one_model(how: ReadOptions) -> bool:
    """Whether the user said which model the main results describe."""
    return bool(how.predicted or how.score or any(how.pair))


def _check_swap(run: Run) -> None:
    """Refuse to swap the axes of a run that has more than a plain matrix."""
    if run.cases.ratings:
        raise InputError("Several raters have no axes to swap. Name the two for the matrix with pair.")
    if run.cases.sets:
        raise InputError("With sets of labels, the axes cannot be swapped. Name the columns instead.")
    if run.view.rival is not None:
        raise InputError(
            "Two models share one actual column, so their axes cannot be swapped. Name the columns instead."
        )
    if run.cases.scoring or run.cases.grouping or run.view.ranked:
        raise InputError("With scores, groups or a ranking, the axes cannot be swapped. Name the columns instead.")
    if run.has_confidence:
        raise InputError("Probabilities belong to the predictions, so the axes cannot be swapped. Name the columns.")
    if run.skipped:
        raise InputError(
            "Some labels are missing, and which cases went unanswered depends on the axes. "
            "Name the actual and predicted columns, or what the rows hold, in place of swapping."
        )


def notes_of(reading: Reading, *, swapped: bool = False, judged: str | None = None) -> list[str]:
    """The notes on a reading: what was assumed, and which model is which unless the user named one as `judged`."""
    notes, run = list(reading.notes), reading.run
    if run.view.rival is not None and not judged:
        first, second = quoted(run.name), quoted(run.of_model(run.view.rival).name)
        notes.append(f"The main results describe {first}, and the comparison sets {second} against it.")
    elif not judged and ("judge" in reading.unchosen or (run.view.ranked and "models" in reading.unchosen)):
        first = f"{quoted(run.name)}, the first {'judge' if run.cases.ratings else 'model'}"
        notes.append(f"The JSON's main figures are of {first}. Other formats name theirs.")
    return [*notes, SWAPPED_NOTE] if swapped else notes


def with_ways_out(question: Question, spell: Callable[[str, str | list[str]], str], between: str) -> str:
    """A question's message, then a line for each way to answer it. `spell` writes one option as the user would."""
    if isinstance(question, Refusal):
        return question.message
    ways = list(question.choices)
    if (
        question.columns
        and not any(choice.query.keys() & {"count", "unit", "sets"} for choice in ways)
        and not question.columns.has_raters
    ):
        ways.append(Choice("Any two columns", {"actual": "COL", "predicted": "COL"}))
    if sizes := question.sizes:
        wanted = "The total" if sizes.of == "total" else f"The sizes of {', '.join(sizes.labels)}"
        ways.append(Choice(wanted, {"class_sizes": ",".join("N" for _ in sizes.labels)}))
    return "\n".join(
        [f"{question.message} Add{' one of these' if len(ways) > 1 else ''}:", *ways_out(ways, spell, between)]
    )


def ways_out(choices: Iterable[Choice], spell: Callable[[str, str | list[str]], str], between: str) -> list[str]:
    """A line for each choice, with the options that take it."""
    return [f"  {way.text}: {between.join(starmap(spell, way.query.items()))}" for way in choices]
