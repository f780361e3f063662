"""Rows among the cases that are about the table: totals, column types, comments and closing remarks."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.names import folded, is_among
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.ledger import Entry, Ledger
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.trials import MOST_TRIED
from confusion_calculator.reading.messages import was
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.words import cue_of, is_margin, is_total
from confusion_calculator.tables.rows import Row

# The reason given for such a row.
REMARK = "a heading or remark"
_FIGURE_OR_DATE = re.compile(r"\d[\d.,/:% -]*+")
# A label with this many more words than any class is a sentence.
_WORDIER = 3
# More lone rows than this, with nothing else to go by, are not all taken for remarks unasked.
_MOST_STRAY = 3


def leave_out_totals(ledger: Ledger, options: ReadOptions) -> None:
    """Leave out the totals of a table of counts: rows that are called a total, or have no label, and add up."""
    pairs = ledger.pairs()
    labels = {label for pair in pairs for label in pair[:2] if not is_among(label, options.keep)}
    # A pivot table closes each group with a row such as "cat Total", and the whole with "Grand Total".
    closing = {pair for pair in pairs if pair[0] in labels and not pair[1] and any(map(is_total, pair[0].split()))}
    # SQL's ROLLUP and CUBE give their totals no label, and always end in a row with neither.
    unlabelled = {a for a, p, *_ in pairs if a == p and lexicon.NO_VALUE.fullmatch(a)}

    def add_up(rows: set[tuple[str, ...]], word: str) -> bool:
        parts = [(pair, n) for pair, n in pairs.items() if pair not in rows and pair not in closing]
        for row in rows:
            named = {row[0], row[0].rpartition(" ")[0]} if row in closing else {row[0]}
            anyone = row[0] == word or (row in closing and is_total(row[0]))
            if pairs[row] != sum(n for p, n in parts if (anyone or p[0] in named) and row[1] in (p[1], word, "")):
                return False
        return True

    words = sorted(label for label in labels if is_total(label) or label in unlabelled)[:MAX_CLASSES]
    suspects = [({pair for pair in pairs if word in pair[:2]}, word) for word in words]
    for rows, word in [*suspects, (closing, "")]:
        if len(rows) <= 2 * MAX_CLASSES + 1 and add_up(rows, word):
            ledger.leave_out(ledger.where(rows.__contains__), "totals")
    _ask_about_stale_totals(ledger, options)


def _ask_about_stale_totals(ledger: Ledger, options: ReadOptions) -> None:
    """Ask about a label that is called a total and is confused with no other. It may be a total that is out of date."""
    pairs = ledger.pairs()
    mixed = {label for a, p, *_ in pairs if a and p and a != p for label in (a, p)}
    largest = max(pairs.values(), default=0)
    worded = {a for (a, p, *_), n in pairs.items() if any(map(is_total, a.split())) and (not p or n == largest)}
    if names := sorted(name for name in worded - mixed if not is_among(name, (*options.keep, *options.ignore))):
        message = f"The rows of {listed(names)} are called totals, but are not the sums of the other rows."
        raise _leave_or_count(f"{message} A count may be mistyped or missing.", names[:MAX_CLASSES], options)


def _leave_or_count(message: str, names: list[str], options: ReadOptions) -> Question:
    """The question whether to leave out the rows with these actual labels."""
    pronoun = "it" if len(names) == 1 else "them"
    leave = Choice(f"Leave {pronoun} out", options.adding("ignore", *names))
    return Question(message, [leave, Choice(f"Count {pronoun}", options.adding("keep", *names))])


def leave_out_remarks(ledger: Ledger, plan: Plan, options: ReadOptions) -> None:
    """Leave out the headings, comments and closing remarks among the cases, and ask about doubtful ones.

    A remark is a lone row, with labels that no other row has. So is the one case of a rare class, which must stay.
    """
    # Types and second headers stand in the first rows.
    top = [row.line for row in plan.table.sample[:3]]
    key = cache(folded)
    uses: Counter[str] = Counter()
    for entry in ledger.kept:
        for label in set(map(key, entry.labels)):
            uses[label] += entry.rows

    def is_lone(labels: tuple[str, ...]) -> bool:
        if not labels[0] or uses[key(labels[0])] > 1:
            return False
        missing = any(map(is_missing, filter(None, labels)))
        alone = all(uses[key(label)] == 1 for label in labels if label)
        return alone and not missing and not is_among(labels[0], options.keep)

    actual, predicted = ledger.labels(0), ledger.labels(1)
    comments = ledger.where(lambda row: row[0].startswith("# ") and row[0] not in predicted and row[1] not in actual)
    ledger.leave_out(comments, REMARK)
    lone = ledger.where(is_lone)
    ordinary = [entry for entry in ledger.kept if not is_lone(entry.labels)]
    classes, total = (
        {label for entry in ordinary for label in entry.labels} - {""},
        sum(entry.rows for entry in ordinary),
    )
    if not (lone and ordinary):
        return
    # Where other classes are as rare, or there are few cases, a lone row is nothing odd.
    odd = sum(uses[key(label)] == 1 for label in classes) <= len(lone) and 4 <= 2 * len(classes) <= total
    rows = plan.table.rows_on({e.first_line for e in lone if not e.labels[1]})
    # A row without a prediction is a case if it fills its other columns. Where there are none, little tells.
    further = _usually_filled(plan) if rows else []
    lone = [e for e in lone if e.first_line not in rows or not _fills(rows[e.first_line], further, plan.table)]
    usual = _Classes.of(classes, total)

    def is_stray_text(entry: Entry) -> bool:
        row = rows.get(entry.first_line)
        if row is None or not odd:
            return False
        is_text = len(row) == 1 or len(entry.labels[0].split()) > usual.most_words
        return bool(further) or (is_text and len(rows) <= _MOST_STRAY)

    remarks = [e for e in lone if is_stray_text(e) or _is_remark(e, usual, e.first_line in top)]
    ledger.leave_out(remarks, REMARK)
    if remarks:
        ledger.notes.append(f"{_quoted(remarks)} {was(len(remarks))} left out, as a heading or remark.")
    errors = [e for e in lone if not e.left_out and e.labels[0] != e.labels[1]]
    if odd and (doubtful := [e for e in errors if not is_among(e.labels[0], options.ignore)]):
        message = (
            f"No other row has the labels of {_quoted(doubtful)}, on line {doubtful[0].first_line:,}. "
            "That may be a remark, or the one case of a rare class."
        )
        raise _leave_or_count(message, [entry.labels[0] for entry in doubtful[:20]], options)


def _usually_filled(plan: Plan) -> list[int]:
    """The columns besides the labels that most of the first rows fill."""
    table = plan.table
    columns = (j for j in table.first_columns(MOST_TRIED) if j not in plan.labels)
    return [j for j in columns if 2 * len(table.values(j)) > len(table.sample)]


def _fills(row: Row, columns: list[int], table: CaseTable) -> bool:
    """Whether a row has what the others have in most of these columns: a number, or else a text."""
    middles = {j: table.values(j)[len(table.values(j)) // 2] for j in columns}
    return 2 * sum(bool(row.at(j)) and is_number(row[j]) == is_number(middles[j]) for j in columns) > len(columns)


def _quoted(entries: list[Entry]) -> str:
    return listed([", ".join(filter(None, entry.labels)) for entry in entries])


class _Classes(NamedTuple):
    """What the classes are like, against which each lone row is judged."""

    number: int
    rows: int
    most_words: int
    characters: frozenset[str]
    # Whether no class is a figure or a date.
    worded: bool
    # Whether any class has the name of a column's type.
    typed: bool
    # Whether all the classes are numbers.
    coded: bool

    @classmethod
    def of(cls, classes: set[str], rows: int) -> "_Classes":
        return cls(
            len(classes),
            rows,
            most_words=max((len(label.split()) for label in classes), default=0),
            characters=frozenset("".join(classes)),
            worded=not any(map(_FIGURE_OR_DATE.fullmatch, classes)),
            typed=any(map(lexicon.TYPE.fullmatch, classes - {"cat"})),
            coded=all(map(is_number, classes)),
        )


def _is_remark(entry: Entry, classes: _Classes, near_top: bool) -> bool:
    """Whether a lone row reads as column types, a second header, a summary or a sentence."""
    actual, predicted = entry.labels[:2]
    if near_top and not classes.typed and all(map(lexicon.TYPE.fullmatch, filter(None, entry.labels))):
        return True
    if actual == predicted:
        return classes.worded and actual == str(classes.rows)
    summary = is_margin(actual) or lexicon.SUMMARY.fullmatch(actual)
    if (summary and _FIGURE_OR_DATE.fullmatch(predicted or "0")) or lexicon.FOOTER.fullmatch(actual):
        return True
    if any(mark in actual and mark not in classes.characters for mark in ":?"):
        return True
    if classes.rows < 2 * classes.number:
        return False
    if len(actual.split()) >= classes.most_words + _WORDIER:
        return True
    if not near_top:
        return False
    uncoded = classes.coded and all(label and not is_number(label) for label in entry.labels)
    return uncoded or [cue.axis for cue in map(cue_of, (actual, predicted)) if cue] == ["actual", "predicted"]
