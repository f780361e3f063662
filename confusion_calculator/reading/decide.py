"""Weighs the candidates: one reading where it is plainly right or all agree, and otherwise a question."""

from collections.abc import Iterable, Sequence

from confusion_calculator.core.errors import InputError, TooLargeError, quoted
from confusion_calculator.core.limits import MAX_PASTE_BYTES
from confusion_calculator.core.phrases import size_text
from confusion_calculator.reading import causes, stored
from confusion_calculator.reading.cases import candidates as cases
from confusion_calculator.reading.grid import MOST_TABLES, Grid
from confusion_calculator.reading.matrices import candidates as matrices
from confusion_calculator.reading.matrices import four_counts
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.ordering import in_order, with_positive
from confusion_calculator.reading.outcomes import Candidate, Choice, Evidence, Question, Reading, Refusal
from confusion_calculator.reading.tokens import documents, grids_of, records
from confusion_calculator.tables.text import Text

_DEFAULTS = ReadOptions()


def read_text(text: str, options: ReadOptions = _DEFAULTS) -> Reading:
    """The matrix in a pasted text. Raises a Question, or an InputError that names the cause."""
    if len(text) > MAX_PASTE_BYTES:
        raise TooLargeError(
            f"The text is over the limit of {size_text(MAX_PASTE_BYTES)} for a paste. Import it as a file."
        )
    reading = stored.from_text(text)
    return _steered(reading, options) if reading else read_any_length(Text.of(text), options)


def read_any_length(text: Text, options: ReadOptions) -> Reading:
    value = records.parse(text.whole or "")
    if reading := stored.from_json(value):
        return _steered(reading, options)
    found = candidates(grids_of(text, options) if value is None else documents.grids(value, options), options)
    if not isinstance(value, list):
        found += four_counts.in_text(text.short or "")
    if cause := _cause(found, text):
        raise cause
    reading = decide(found, options)
    if not options.table and not reading.columns and all(c.evidence <= Evidence.BRACKETED for c in found):
        causes.ask_about_other_numbers(text, reading.matrix)
    return reading


def _cause(found: Sequence[Candidate], text: Text) -> InputError | None:
    """What a text is, if nothing in it is surely a table."""
    if not found:
        return causes.of_nothing_found(text)
    if any(c.evidence > Evidence.LISTED or c.paired for c in found) or any(
        isinstance(c.outcome, Reading) for c in surviving(found)
    ):
        return None
    return causes.of_other_kind(text)


def candidates(grids: Iterable[Grid], options: ReadOptions) -> list[Candidate]:
    return [found for grid in grids for kind in (matrices, cases) for found in kind.candidates(grid, options)]


def decide(found: Sequence[Candidate], options: ReadOptions) -> Reading:
    if not found:
        raise InputError(
            "No confusion matrix was found. Give a square block of counts, with or without class names, "
            "or a table with a column of actual classes and a column of predicted ones."
        )
    standing = _with_counts(found)
    distinct: dict[object, Candidate] = {}
    for candidate in standing:
        outcome = candidate.outcome
        distinct.setdefault(outcome.matrix if isinstance(outcome, Reading) else outcome.message, candidate)
    outcome = _taken(list(distinct.values()), options).outcome
    if isinstance(outcome, InputError):
        raise _with_a_way_on(outcome, found)
    return _steered(outcome, options)


def _with_a_way_on(fault: InputError, found: Sequence[Candidate]) -> InputError:
    """Whatever was wrong with a matrix, rows that are too many for one can still be read by choosing their columns."""
    if isinstance(fault, Question | TooLargeError):
        return fault
    for table in (c for c in found if c.solid and c.evidence >= Evidence.LISTED):
        asked = table.outcome
        if isinstance(asked, Question) and asked.columns and len(table.lines) > len(asked.columns.names) + 3:
            refusal = Refusal(fault.message, columns=asked.columns, field=fault.field)
            refusal.preview = asked.preview
            return refusal
    return fault


def _steered(reading: Reading, options: ReadOptions) -> Reading:
    """With the options that apply whatever was read."""
    options.check_effect("cases" if reading.columns else "matrix")
    if options.cell and not reading.columns:
        raise InputError("That needs a table with a row for each case, but this is a matrix of counts.", "actual_class")
    return reading if reading.columns else in_order(with_positive(reading, options), options)


def surviving(found: Sequence[Candidate]) -> list[Candidate]:
    """The candidates with the surest evidence, less any that another explains better."""
    found = [c for c in found if not any(_is_part_of(c, other) for other in found)]
    best = max((c.evidence for c in found), default=None)
    surest = [c for c in found if c.evidence == best]
    widest = [c for c in surest if not any(_overlap(c, other) and _reach(other) > _reach(c) for other in surest)]
    # Of two cuts of the same lines, one that gives a matrix beats one that does not, and else the likelier cut wins.
    kept: list[Candidate] = []
    for c in sorted(widest, key=lambda c: c.is_refused):
        if all(other.grid is c.grid and not c.is_refused for other in kept if _overlap(c, other)):
            kept.append(c)
    return [c for c in widest if c in kept]


def _with_counts(found: Sequence[Candidate]) -> list[Candidate]:
    """The same matrix is often printed again as shares, or beside its metrics, which then give way to it."""
    standing = surviving(found)
    if counts := [c for c in standing if not _needs_counts(c)]:
        return counts
    rest = [c for c in found if c.evidence >= (Evidence.LABELLED if c.of_cases else Evidence.SQUARE)]
    rest = [c for c in rest if c.of_cases or not any(_overlap(c, other) for other in standing)]
    return surviving([c for c in rest if isinstance(c.outcome, Reading)]) or standing[:1]


def _reach(candidate: Candidate) -> tuple[bool, int]:
    return not candidate.grid.doubtful, len(candidate.lines)


def _is_part_of(matrix: Candidate, whole: Candidate) -> bool:
    """A few lines of a wrapped array, or a few rows of a longer table of cases, can pass for a matrix."""
    if not _overlap(matrix, whole):
        return False
    if matrix.of_cases:
        # A row's labels may read like a header, but not under one that a surer cut has found.
        headed = whole.solid and whole.evidence >= Evidence.HEADED and whole.lines.start < matrix.lines.start
        return headed and matrix.grid.doubtful and not whole.grid.doubtful
    longer = len(whole.lines) - len(matrix.lines)
    if not whole.of_cases:
        within = matrix.lines[0] in whole.lines and matrix.lines[-1] in whole.lines
        return whole.grid.bracketed and bool(whole.grid.wrapped) and within
    if whole.paired and matrix.is_refused and matrix.lines[0] >= whole.lines[0] - 1:
        return True
    # Any row may share a label with the next, and so pass for its header.
    if whole.solid and longer > 2 and len(matrix.lines) == 2 and matrix.evidence == Evidence.NAMED:
        return True
    if whole.evidence == Evidence.LISTED or (whole.solid and whole.evidence == Evidence.TABLE):
        return matrix.evidence <= Evidence.BRACKETED and longer > 2
    return whole.evidence == Evidence.LABELLED and longer > 0


def _overlap(one: Candidate, another: Candidate) -> bool:
    """Whether the two are readings of the same lines. Two matrices of one grid never share a cell."""
    if one is another or one.grid.part != another.grid.part:
        return False
    together = one.grid is another.grid or (one.grid.bracketed and another.grid.bracketed)
    abreast = together and one.of_cases == another.of_cases
    return not abreast and one.lines.start < another.lines.stop and another.lines.start < one.lines.stop


def _needs_counts(candidate: Candidate) -> bool:
    outcome = None if candidate.of_cases else candidate.outcome
    if candidate.of_shares and isinstance(outcome, InputError):
        return True
    return isinstance(outcome, matrices.MetricsError) or (isinstance(outcome, Question) and outcome.sizes is not None)


def _taken(standing: list[Candidate], options: ReadOptions) -> Candidate:
    numbered = {str(number): candidate for number, candidate in enumerate(standing, 1)}
    if options.table and options.table not in numbered:
        message = f"There is no reading number {quoted(options.table)}. Choose from 1 to {len(standing)}."
        raise InputError(message, "table")
    if options.table:
        return numbered[options.table]
    if len(standing) > MOST_TABLES:
        raise InputError("Found too many matrices to tell which is meant. Give only one.")
    sound = {number: candidate for number, candidate in numbered.items() if not candidate.is_refused}
    # Where names vouch for the tables, a fault in any of them may hide the matrix that was meant.
    if not sound or (len(sound) < len(standing) and standing[0].evidence >= Evidence.HEADED):
        return next(candidate for candidate in standing if candidate.is_refused)
    if len(sound) == 1:
        return sound.popitem()[1]
    choices = [Choice(candidate.title, {"table": number}) for number, candidate in sound.items()]
    if any(candidate.of_cases for candidate in standing):
        raise Question("These rows can be read in more than one way, and the counts would differ.", choices)
    raise Question(f"Found {len(choices):,} different matrices. Choose one, or give one at a time.", choices)
