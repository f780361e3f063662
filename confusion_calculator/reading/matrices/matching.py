"""Gives each row and each column of a table its class, by name."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import product, starmap

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import check_size, default_labels
from confusion_calculator.core.names import class_name, folded, is_among
from confusion_calculator.core.origin import read_as
from confusion_calculator.core.phrases import counted, listed
from confusion_calculator.reading import lexicon, recoding
from confusion_calculator.reading.matrices.figures import PrintedFigures
from confusion_calculator.reading.names import is_numbering, loose
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import APART, Choice, Recoding
from confusion_calculator.reading.words import says_no_answer

# What R prints in place of names, as in "[1,]" and "[,2]".
_R_INDEX = re.compile(r"\[,?\d+,?\]")
# A table with so many rows for each column is a list of something else.
_TOO_LONG = 4


class Matching:
    """The class of each row and column, as the lists `actual` and `predicted`, and all the classes as `labels`.

    `swapped` says that the rows are predictions. Raises a Question if the user must pair the names.
    """

    def __init__(self, figures: PrintedFigures, options: ReadOptions, *, swapped: bool) -> None:
        self.options, self.table = options, figures.table
        self.notes: list[str] = []
        self.offers: list[Choice] = []
        self.changes: list[str] = []
        rows, columns = _written(self.table.row_names, "Row"), _written(self.table.column_names, "Column")
        self.named = bool(rows or columns)
        self.recoding: Recoding | None = None
        if not rows or not columns:
            self.actual = self.predicted = down = across = self._by_position(rows or columns)
        elif swapped:
            self.predicted, self.actual = self._respelled(rows, columns)
            self._pair(columns, rows, figures.flipped)
            down, across = self.predicted, self.actual
        else:
            self.actual, self.predicted = self._respelled(rows, columns)
            self._pair(rows, columns, figures)
            down, across = self.actual, self.predicted
        # In the order that the author gave, on the axis that lists them all.
        self.labels = tuple(dict.fromkeys(across if set(down) < set(across) else down + across))
        check_size(len(self.labels), None)

    def places(self) -> Iterator[list[list[int]]]:
        """The rows or columns that each class has: first on the actual axis, and then on the predicted."""
        for classes in self.actual, self.predicted:
            lines: dict[str, list[int]] = {label: [] for label in self.labels}
            for k, label in enumerate(classes):
                lines[label].append(k)
            yield list(lines.values())

    def _by_position(self, names: list[str]) -> list[str]:
        """The classes of both axes alike, where at most one axis has names. Refuses a table that is not square."""
        height, width = self.table.height, self.table.width
        if self.options.recode:
            raise InputError("recode pairs the names on two axes, but this matrix lacks them. Leave it out.", "recode")
        if height != width:
            raise InputError(
                f"Found {counted(height, 'row')} and {counted(width, 'column')} of numbers, but a "
                "confusion matrix is square. Copy the whole matrix, or add class names to its rows and columns. "
                "If this is a list of labels, head its columns “actual”, “predicted” and, if it has one, “count”."
            )
        if names:
            self.notes.append("Only one axis has class names, so the other was taken in the same order.")
        return names or list(default_labels(height))

    def _respelled(self, rows: list[str], columns: list[str]) -> tuple[list[str], list[str]]:
        """The row and column names, made equal where one axis only respells, shortens or numbers them."""
        if not self.options.exact_names and (same := _spelled_like(rows, columns)) != columns:
            spellings = next((row, column) for row, column in zip(same, columns, strict=True) if row != column)
            self.notes.append(f"Spellings such as {listed(spellings)} were taken as one class.")
            self.offers.append(APART)
            columns = same
        if set(rows) == set(columns) or len(rows) != len(columns) or self.options.exact_names:
            return rows, columns
        spare = [(row, column) for row, column in zip(rows, columns, strict=True) if row != column]
        if all(row not in columns and column not in rows and _shortens(column, row) for row, column in spare):
            example = f"{quoted(spare[0][1])} for {quoted(spare[0][0])}"
            self.notes.append(f"Column names were taken as short for the row names, such as {example}.")
            return rows, rows
        numbered = is_numbering(rows) or is_numbering(columns)
        if numbered and set(rows).isdisjoint(columns) and not recoding.by_polarity(rows, columns):
            self.notes.append("One axis is only numbered, so it was taken in the same order as the other.")
            return (rows, rows) if is_numbering(columns) else (columns, columns)
        return rows, columns

    def _pair(self, classes: list[str], words: list[str], figures: PrintedFigures) -> None:
        """Give each predicted word its class. `classes` and `words` are the actual and predicted names as written.

        A class keeps the name that `_respelled` chose for it, unless the user pairs the names with `recode`.
        """
        written = dict(zip(self.actual, classes, strict=True))
        guessed = {word: written.get(name, word) for word, name in zip(words, self.predicted, strict=True)}
        meanings = self._meanings(guessed, classes)
        self._ask_about_spare_names(meanings, classes, figures)
        if self.options.recode:
            self.actual = classes
        shown = dict(zip(classes, self.actual, strict=True))
        self.predicted = [shown.get(label, label or word) for word, label in meanings.items()]
        if self.options.recode or set(words) != set(classes):
            self.recoding = Recoding(classes, meanings)

    def _meanings(self, meanings: dict[str, str], classes: list[str]) -> dict[str, str]:
        """The class of each predicted word: as the user says, else by its sense, else by its spelling."""
        options, names = self.options, set(map(folded, [*meanings, *classes]))
        by_sense = recoding.by_polarity(list(meanings), classes)
        fits = all(by_sense.get(word) == label for word, label in meanings.items() if label in classes)
        # True and False against Positive and Negative may spell out TP, TN, FP and FN, which is another layout.
        if not fits or names == {"true", "false", "positive", "negative"}:
            by_sense = {}
        # Each must name a word, or the options for a file of cases would change a matrix that is its baseline.
        given = dict(pair for text in options.recode for pair in recoding.as_given([text], meanings, classes).items())
        given |= {word: "" for word in meanings if is_among(word, options.no_answer)}
        kept = {word: word for word in meanings if is_among(word, options.keep)}
        chosen = meanings | by_sense | kept | given
        if changed := {word: label for word, label in chosen.items() if label not in (meanings[word], "")}:
            self.notes.append(f"Predictions were read as classes: {recoding.in_words(changed)}.")
            self.changes += starmap(read_as, changed.items())
        return chosen

    def _ask_about_spare_names(self, meanings: dict[str, str], classes: list[str], figures: PrintedFigures) -> None:
        """Asks for a pairing if names that only one axis has may stand for those that only the other has."""
        options = self.options
        decided = (*options.keep, *options.ignore)
        # The predicted words that mean no actual class, and the actual classes that no word means.
        strays = [
            word for word, label in meanings.items() if label and label not in classes and not is_among(word, decided)
        ]
        unmet = [label for label in classes if label not in meanings.values() and not is_among(label, decided)]
        if not strays or not unmet or (options.exact_names and set(map(loose, strays)) & set(map(loose, unmet))):
            return
        message = (
            f"The class names do not match: only the actual axis has {listed(unmet)}, and only the predicted has "
            f"{listed(strays)}."
        )
        few_in_common = len(classes) - len(unmet) < 2
        if max(len(strays), len(unmet)) > recoding.MOST_PAIRED or len(classes) >= _TOO_LONG * len(meanings):
            if few_in_common:
                raise InputError(f"{message} Use the same names on both axes.")
            return
        # The guess needs whole numbers of cases, so shares are scaled up to stand in for them.
        scale = 1 if figures.are_whole(range(len(classes)), range(len(meanings))) else 1000
        values = (int((value or 0) * scale) for row in figures.values for value in row)
        pairs = Counter(dict(zip(product(classes, meanings), values, strict=True)))
        # One axis may be numbered from 0 and the other from 1, and then no name means what it says.
        shifted = is_numbering(classes) and is_numbering(list(meanings)) and len(classes) == len(meanings)
        settled = {word: label for word, label in meanings.items() if word not in strays and not shifted}
        settled |= {word: "" for word in strays if says_no_answer(word) or lexicon.BARE_MARK.fullmatch(word)}
        ways = recoding.guesses(pairs, classes, list(meanings), settled)
        has_slip = any(recoding.likeness(word, ways[0][word]) == 1 for word in strays if ways[0][word] in unmet)
        if few_in_common or has_slip or recoding.fills(pairs, ways, strays, unmet):
            raise recoding.question(message, pairs, classes, ways, options)


def _written(names: Sequence[str], noun: str) -> list[str]:
    """An axis's names, tidied. Empty where it has none, or only R's indices. Refuses a blank or repeated name."""
    if all(map(_R_INDEX.fullmatch, names)):
        return []
    if all(name.endswith(":") for name in names):
        names = [name[:-1] for name in names]
    names = list(map(class_name, names))
    if "" in names:
        raise InputError(
            f"{noun} {names.index('') + 1} has counts but no class name, and they are not the totals. "
            "Name it or leave it out."
        )
    for name, uses in Counter(names).items():
        if uses > 1:
            raise InputError(
                f"{uses:,} {noun.lower()}s are called {quoted(name)}. Give each class one {noun.lower()}, "
                "and one matrix at a time."
            )
    return names


def _spelled_like(rows: list[str], columns: list[str]) -> list[str]:
    """The columns' names, each in its row's spelling where just one spare name on each axis has that spelling."""
    key: Callable[[str], str]
    for key in folded, loose:
        down, across = set(rows) - set(columns), set(columns) - set(rows)
        uses = Counter(map(key, down)), Counter(map(key, across))
        sole = {key(row): row for row in down if uses[0][key(row)] == uses[1][key(row)] == 1}
        columns = [sole.get(key(name), name) if name in across else name for name in columns]
    return columns


def _shortens(short: str, full: str) -> bool:
    """Whether a name is another one cut short, as prints do to fit a column, and people to save typing."""
    start, _, end = folded(short).rstrip(".…").partition("~")
    return bool(start) and not start[-1].isdigit() and folded(full).startswith(start) and full.endswith(end)
