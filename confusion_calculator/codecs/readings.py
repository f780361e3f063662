"""What the reader found, as a scenario. The page, the API, the command and the library all come through here."""

from confusion_calculator.analyses.comparison.question import COMPARISON
from confusion_calculator.analyses.comparison.rival import Rival
from confusion_calculator.codecs import link
from confusion_calculator.codecs.draft import Draft, grid_of
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.queries import parse_query
from confusion_calculator.reading import Reading
from confusion_calculator.scenario.scenario import Scenario


def scenario_of(reading: Reading) -> Scenario:
    second = reading.second
    asked = {COMPARISON.key: Rival(second.matrix, "b", second.pairing)} if second else {}
    return Scenario(reading.matrix, skipped=reading.skipped, asked=asked)


def exported_draft(reading: Reading) -> Draft | None:
    """All that one of our own exports carries. A file whose counts were edited no longer matches it, and they win."""
    if not reading.link:
        return None
    draft, problems = link.decode(parse_query(reading.link))
    intact = not problems and (draft.labels, draft.cells) == (reading.matrix.labels, grid_of(reading.matrix.counts))
    return draft if intact else None


def draft_of(reading: Reading, *, swapped: bool = False) -> Draft:
    if swapped and reading.second:
        raise InputError(
            "Two models share one actual column, so their axes cannot be swapped. Name the columns instead."
        )
    draft = exported_draft(reading) or Draft.of(scenario_of(reading))
    return draft.swapped() if swapped else draft


def notes_of(reading: Reading, *, swapped: bool = False) -> list[str]:
    """What was assumed, and which model is which."""
    notes = list(reading.notes)
    if reading.second and reading.columns:
        first, second = (quoted(name or "") for name in (reading.columns.predicted, reading.columns.second))
        notes.append(f"A is {first}, which the main results describe, and B is {second}.")
    return [*notes, "Then the axes were swapped, as asked."] if swapped else notes
