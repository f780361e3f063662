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
    """Read a pasted matrix or table of cases. Raises a Question, or an InputError that names the cause."""
    if len(text) > MAX_PASTE_BYTES:
        raise TooLargeError(
            f"The text is over the limit of {size_text(MAX_PASTE_BYTES)} for a paste. Import it as a file."
        )
    reading = stored.from_text(text)
    return _with_options_applied(reading, options) if reading else read_any_length(Text.of(text), options)


def read_any_length(text: Text, options: ReadOptions) -> Reading:
    """Read a text as `read_text` does, but without the limit on the size of a paste."""
    document = records.parse(text.whole or "")
    if reading := stored.from_json(document):
        return _with_options_applied(reading, options)
    grids = grids_of(text, options) if document is None else documents.grids(document, options)
    offered = candidates(grids, options)
    if not isinstance(document, list):
        offered += four_counts.in_text(text.short or "")
    if cause := _cause(offered, text):
        raise cause
    reading = decide(offered, options)
    if not options.table and not reading.columns and all(c.evidence <= Evidence.BRACKETED for c in offered):
        causes.ask_about_other_numbers(text, reading.matrix)
    return reading


def _cause(offered: Sequence[Candidate], text: Text) -> InputError | None:
    """The refusal that says what a text is instead, or None if some candidate is likely to be a real table."""
    if not offered:
        return causes.of_nothing_found(text)
    if any(c.evidence > Evidence.LISTED or c.paired for c in offered):
        return None
    if any(isinstance(c.outcome, Reading) for c in surviving(offered)):
        return None
    return causes.of_other_kind(text)


def candidates(grids: Iterable[Grid], options: ReadOptions) -> list[Candidate]:
    """Every matrix and table of cases that the grids may hold."""
    return [candidate for grid in grids for kind in (matrices, cases) for candidate in kind.candidates(grid, options)]


def decide(offered: Sequence[Candidate], options: ReadOptions) -> Reading:
    """The reading of the best candidate. Raises its fault instead, or a Question if equally good ones differ."""
    if not offered:
        raise InputError(
            "No confusion matrix was found. Give a square block of counts, with or without class names, "
            "or a table with a column of actual classes and a column of predicted ones."
        )
    standing = _with_counts(offered)
    distinct: dict[object, Candidate] = {}
    for candidate in standing:
        outcome = candidate.outcome
        distinct.setdefault(outcome.matrix if isinstance(outcome, Reading) else outcome.message, candidate)
    outcome = _chosen(list(distinct.values()), options).outcome
    if isinstance(outcome, InputError):
        raise _with_columns_on_offer(outcome, offered)
    return _with_options_applied(outcome, options)


def _with_columns_on_offer(fault: InputError, offered: Sequence[Candidate]) -> InputError:
    """The fault, with columns to choose from if the rows are too many for a matrix and may be cases instead."""
    if isinstance(fault, Question | TooLargeError):
        return fault
    for table in (c for c in offered if c.solid and c.evidence >= Evidence.LISTED):
        question = table.outcome
        if isinstance(question, Question) and question.columns and len(table.lines) > len(question.columns.names) + 3:
            refusal = Refusal(fault.message, columns=question.columns, field=fault.field)
            refusal.preview = question.preview
            return refusal
    return fault


def _with_options_applied(reading: Reading, options: ReadOptions) -> Reading:
    """The reading with its positive class and order, which cases have already. Refuses options of the wrong kind."""
    options.check_effect("cases" if reading.columns else "matrix")
    if options.cell and not reading.columns:
        raise InputError("That needs a table with a row for each case, but this is a matrix of counts.", "actual_class")
    return reading if reading.columns else in_order(with_positive(reading, options), options)


def surviving(offered: Sequence[Candidate]) -> list[Candidate]:
    """The candidates with the surest evidence, less any that another explains better."""
    offered = [c for c in offered if not any(_is_part_of(c, other) for other in offered)]
    best = max((c.evidence for c in offered), default=None)
    surest = [c for c in offered if c.evidence == best]
    widest = [c for c in surest if not any(_overlap(c, other) and _reach(other) > _reach(c) for other in surest)]
    # Of two cuts of the same lines, one that gives a matrix beats one that does not, and else the likelier cut wins.
    kept: list[Candidate] = []
    for c in sorted(widest, key=lambda c: c.is_refused):
        if all(other.grid is c.grid and not c.is_refused for other in kept if _overlap(c, other)):
            kept.append(c)
    return [c for c in widest if c in kept]


def _with_counts(offered: Sequence[Candidate]) -> list[Candidate]:
    """The surviving candidates, with a preference for those that give counts.

    The same matrix is often printed again as shares, or beside its metrics. Those give way to the counts, even if the
    counts have weaker evidence.
    """
    standing = surviving(offered)
    if counts := [c for c in standing if not _lacks_counts(c)]:
        return counts
    rest = [c for c in offered if c.evidence >= (Evidence.LABELLED if c.of_cases else Evidence.SQUARE)]
    rest = [c for c in rest if c.of_cases or not any(_overlap(c, other) for other in standing)]
    return surviving([c for c in rest if isinstance(c.outcome, Reading)]) or standing[:1]


def _reach(candidate: Candidate) -> tuple[bool, int]:
    """A rank among overlapping candidates: a sure cut beats a doubtful one, and then more lines beat fewer."""
    return not candidate.grid.doubtful, len(candidate.lines)


def _is_part_of(part: Candidate, whole: Candidate) -> bool:
    """Whether one candidate is only some lines of another.

    A few lines of a wrapped array, or a few rows of a longer table of cases, can pass for a matrix.
    """
    if not _overlap(part, whole):
        return False
    if part.of_cases:
        # A row's labels may read like a header, but not under one that a surer cut has found.
        headed = whole.solid and whole.evidence >= Evidence.HEADED and whole.lines.start < part.lines.start
        return headed and part.grid.doubtful and not whole.grid.doubtful
    extra_lines = len(whole.lines) - len(part.lines)
    if not whole.of_cases:
        within = part.lines[0] in whole.lines and part.lines[-1] in whole.lines
        return whole.grid.bracketed and bool(whole.grid.wrapped) and within
    if whole.paired and part.is_refused and part.lines[0] >= whole.lines[0] - 1:
        return True
    # Any row may share a label with the next, and so pass for its header.
    if whole.solid and extra_lines > 2 and len(part.lines) == 2 and part.evidence == Evidence.NAMED:
        return True
    if whole.evidence == Evidence.LISTED or (whole.solid and whole.evidence == Evidence.TABLE):
        return part.evidence <= Evidence.BRACKETED and extra_lines > 2
    return whole.evidence == Evidence.LABELLED and extra_lines > 0


def _overlap(first: Candidate, second: Candidate) -> bool:
    """Whether the two are readings of the same lines. Two matrices of one grid never share a cell."""
    if first is second or first.grid.part != second.grid.part:
        return False
    together = first.grid is second.grid or (first.grid.bracketed and second.grid.bracketed)
    abreast = together and first.of_cases == second.of_cases
    return not abreast and first.lines.start < second.lines.stop and second.lines.start < first.lines.stop


def _lacks_counts(candidate: Candidate) -> bool:
    """Whether a candidate is a matrix of shares or a table of metrics, from which no counts could be read."""
    if candidate.of_cases:
        return False
    outcome = candidate.outcome
    if candidate.of_shares and isinstance(outcome, InputError):
        return True
    return isinstance(outcome, matrices.MetricsError) or (isinstance(outcome, Question) and outcome.sizes is not None)


def _chosen(standing: list[Candidate], options: ReadOptions) -> Candidate:
    """The candidate that the option `table` names, or else the only one that is not refused. Asks among several."""
    numbered = {str(number): candidate for number, candidate in enumerate(standing, 1)}
    if options.table in numbered:
        return numbered[options.table]
    if options.table:
        message = f"There is no reading number {quoted(options.table)}. Choose from 1 to {len(standing)}."
        raise InputError(message, "table")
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
