"""Rows among the cases that are about the table: totals, column types, comments and closing remarks."""

import re
from collections import Counter
from functools import cache

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.ledger import Entry, Ledger
from confusion_calculator.reading.messages import listed, was
from confusion_calculator.reading.names import folded, is_among
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.words import cue_of, is_margin, is_total

_FIGURE_OR_DATE = re.compile(r"\d[\d.,/:% -]*+")
# How many more words than any class make a label a sentence.
_WORDIER = 3
_FIRST_ROWS = 3


def leave_out_totals(ledger: Ledger, options: ReadOptions) -> None:
    """In long form, a label is a total's if a word says so and every row that has it adds up."""
    pairs = ledger.pairs()
    # A pivot table closes each group with a row such as "cat Total", and the whole with "Grand Total".
    closing = {pair for pair in pairs if not pair[1] and any(map(is_total, pair[0].split()))}

    def add_up(rows: set[tuple[str, ...]], word: str) -> bool:
        parts = [(pair, n) for pair, n in pairs.items() if pair not in rows and pair not in closing]
        for row in rows:
            named = {row[0], row[0].rpartition(" ")[0]} if row in closing else {row[0]}
            anyone = row[0] == word or (row in closing and is_total(row[0]))
            if pairs[row] != sum(n for p, n in parts if (anyone or p[0] in named) and row[1] in (p[1], word, "")):
                return False
        return True

    words = {label for pair in pairs for label in pair[:2] if is_total(label) and not is_among(label, options.keep)}
    groups = [({pair for pair in pairs if word in pair[:2]}, word) for word in words] + [(closing, "")]
    for rows, word in groups:
        if len(rows) <= 2 * MAX_CLASSES + 1 and add_up(rows, word):
            ledger.leave_out(ledger.where(rows.__contains__), "totals")


def leave_out_remarks(ledger: Ledger, options: ReadOptions, lines: list[int]) -> None:
    """A remark has labels that no other row has. So has the one case of a rare class, which must stay."""
    key = cache(folded)
    uses: Counter[str] = Counter()
    for entry in ledger.kept:
        for label in set(map(key, entry.labels)):
            uses[label] += entry.rows

    def is_lone(labels: tuple[str, ...]) -> bool:
        missing = any(lexicon.NO_VALUE.fullmatch(name) or name in lexicon.NAME_OR_NO_VALUE for name in labels if name)
        alone = all(uses[key(label)] == 1 for label in labels if label)
        return bool(labels[0]) and alone and not missing and not is_among(labels[0], options.keep)

    actual, predicted = ledger.labels(0), ledger.labels(1)
    comments = ledger.where(lambda row: row[0].startswith("# ") and row[0] not in predicted and row[1] not in actual)
    ledger.leave_out(comments, "a heading or remark")
    lone = ledger.where(is_lone)
    others = [entry for entry in ledger.kept if not is_lone(entry.labels)]
    classes, total = {label for entry in others for label in entry.labels} - {""}, sum(entry.rows for entry in others)
    if not others:
        return
    # Where other classes are as rare, or there are few cases, a lone row is nothing odd.
    odd = sum(uses[key(label)] == 1 for label in classes) <= len(lone) and 4 <= 2 * len(classes) <= total
    remarks = [
        e
        for e in lone
        if _is_remark(e, classes, total, e.first_line in lines[:_FIRST_ROWS]) or (odd and not e.labels[1])
    ]
    ledger.leave_out(remarks, "a heading or remark")
    if remarks:
        ledger.notes.append(f"{_quoted(remarks)} {was(len(remarks))} left out, as a heading or remark.")
    doubtful = [
        e for e in lone if not e.left_out and e.labels[0] != e.labels[1] and not is_among(e.labels[0], options.ignore)
    ]
    if doubtful and odd:
        names, them = [entry.labels[0] for entry in doubtful[:20]], "it" if len(doubtful) == 1 else "them"
        raise Question(
            f"No other row has the labels of {_quoted(doubtful)}, on line {doubtful[0].first_line:,}. "
            "That may be a remark, or the one case of a rare class.",
            [
                Choice(f"Leave {them} out", options.adding("ignore", *names)),
                Choice(f"Count {them}", options.adding("keep", *names)),
            ],
        )


def _quoted(entries: list[Entry]) -> str:
    return listed([", ".join(filter(None, entry.labels)) for entry in entries])


def _is_remark(entry: Entry, classes: set[str], total: int, near_top: bool) -> bool:
    actual, predicted = entry.labels[:2]
    worded = not any(map(_FIGURE_OR_DATE.fullmatch, classes))
    typed = sum(bool(lexicon.TYPE.fullmatch(label)) for label in classes - {"cat"}) > 0
    if near_top and not typed and all(map(lexicon.TYPE.fullmatch, filter(None, entry.labels))):
        return True
    if actual == predicted:
        return worded and actual == str(total)
    summary = is_margin(actual) or bool(lexicon.SUMMARY.fullmatch(actual))
    if (summary and bool(_FIGURE_OR_DATE.fullmatch(predicted or "0"))) or lexicon.FOOTER.fullmatch(actual):
        return True
    if total < 2 * len(classes):
        return False
    marked = any(mark in actual and mark not in "".join(classes) for mark in ":?")
    if marked or len(actual.split()) >= max((len(label.split()) for label in classes), default=0) + _WORDIER:
        return True
    axes = [cue.axis for cue in map(cue_of, (actual, predicted)) if cue]
    uncoded = all(map(is_number, classes)) and all(label and not is_number(label) for label in entry.labels)
    return near_top and (uncoded or axes == ["actual", "predicted"])
