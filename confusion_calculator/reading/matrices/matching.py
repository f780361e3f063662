"""Pairs the rows of a table with its columns, by name."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import Axis, check_size, default_labels
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.reading.matrices.axes import Sign
from confusion_calculator.reading.matrices.figures import Figures
from confusion_calculator.reading.matrices.table import Table
from confusion_calculator.reading.messages import listed
from confusion_calculator.reading.names import class_name, folded, is_among, is_numbering, loose
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.words import clinical_axis, other, split_axis

_R_INDEX = re.compile(r"\[,?\d+,?\]")


@dataclass
class Matching:
    """The names on each axis, and for each column that has one, the row of the same class."""

    rows: list[str]
    columns: list[str]
    row_of: dict[int, int] = field(default_factory=dict)
    named: bool = True
    merged_spellings: bool = False
    # The axes use different words, so the classes take their names from the actual axis.
    by_meaning: bool = False
    signs: list[Sign] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def spare_rows(self) -> list[int]:
        return sorted(set(range(len(self.rows))) - set(self.row_of.values()))

    def spare_columns(self) -> list[int]:
        return [j for j in range(len(self.columns)) if j not in self.row_of]

    def classes(self, swap: bool) -> list[tuple[str, int | None, int | None]]:
        """Each class's name, its row and its column, in the order that the author gave."""
        column_of = {i: j for j, i in self.row_of.items()}
        found: list[tuple[str, int | None, int | None]] = [
            (self.columns[column_of[i]] if self.by_meaning and swap else name, i, column_of.get(i))
            for i, name in enumerate(self.rows)
        ]
        found += [(self.columns[j], None, j) for j in self.spare_columns()]
        check_size(len(found), None)
        only_columns_list_all = self.spare_columns() and not self.spare_rows()
        return sorted(found, key=lambda entry: entry[2] or 0) if only_columns_list_all else found

    def pair_by(self, key: Callable[[str], str]) -> list[tuple[str, str]]:
        """Pairs the spare names whose key is theirs alone on each axis."""
        rows = {i: key(self.rows[i]) for i in self.spare_rows()}
        columns = {j: key(self.columns[j]) for j in self.spare_columns()}
        down, across = Counter(rows.values()), Counter(columns.values())
        place = {name: i for i, name in rows.items()}
        pairs = {j: place[name] for j, name in columns.items() if down[name] == across[name] == 1}
        self.row_of |= pairs
        return [(self.rows[i], self.columns[j]) for j, i in pairs.items()]


def match(figures: Figures, options: ReadOptions) -> Matching:
    table = figures.table
    rows, columns = _written(table.row_names, "Row"), _written(table.column_names, "Column")
    signs: list[Sign] = []
    if set(rows or ()) != set(columns or ()):
        (rows, down), (columns, across) = _strip_axis(rows, columns), _strip_axis(columns, rows)
        signs = [(axis, 3) for axis in (down, across and other(across)) if axis]
    if rows is None or columns is None:
        if options.recode:
            raise InputError("recode pairs the names on two axes, but this matrix lacks them. Leave it out.", "recode")
        matching = _by_position(table, rows or columns)
    else:
        matching = _by_name(_as_given(Matching(rows, columns), options.recode), bool(options.exact_names))
        if not options.exact_names:
            _ask_about_renamed(matching, figures, options)
    matching.signs += signs
    return matching


def _written(names: Sequence[str], noun: str) -> list[str] | None:
    if all(map(_R_INDEX.fullmatch, names)):
        return None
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


def _strip_axis(names: list[str] | None, opposite: list[str] | None) -> tuple[list[str] | None, Axis | None]:
    """Takes "Actual" or "Predicted" off the names of one axis, where it is not part of the class's name."""
    if names is None:
        return None, None
    parts = [split_axis(name) for name in names]
    known = set(map(folded, opposite or ()))
    everywhere = all(axis for axis, _ in parts) and known.isdisjoint(map(folded, names))
    parts = [
        (axis, class_name(rest))
        if axis and folded(name) not in known and (everywhere or folded(class_name(rest)) in known)
        else (None, name)
        for name, (axis, rest) in zip(names, parts, strict=True)
    ]
    axes, stripped = {axis for axis, _ in parts if axis}, [name for _, name in parts]
    if len(axes) != 1 or len(set(stripped)) < len(names):
        return names, None
    return stripped, axes.pop()


def _by_position(table: Table, names: list[str] | None) -> Matching:
    if table.height != table.width:
        raise InputError(
            f"Found {counted(table.height, 'row')} and {counted(table.width, 'column')} of numbers, but a "
            "confusion matrix is square. Copy the whole matrix, or add class names to its rows and columns. "
            "If this is a list of labels, head its columns “actual”, “predicted” and, if it has one, “count”."
        )
    check_size(table.height, None)
    labels = names or list(default_labels(table.height))
    matching = Matching(labels, labels, {i: i for i in range(table.height)}, named=names is not None)
    if names:
        matching.notes.append("Only one axis has class names, so the other was taken in the same order.")
    return matching


def _as_given(matching: Matching, recode: Sequence[str]) -> Matching:
    """Pairs the names that the user says are one class, on whichever axes they stand."""
    for text in recode:
        sides = [(text[:at], text[at + 1 :]) for at, char in enumerate(text[:200]) if char == "="]
        found = [
            (i, j, new)
            for old, new in sides
            for row, column in ((new, old), (old, new))
            for i in _called(row, matching.rows)
            for j in _called(column, matching.columns)
        ]
        if not found or found[0][0] in matching.row_of.values() or found[0][1] in matching.row_of:
            raise InputError(
                f"recode takes LABEL=CLASS, with a name from each axis and each name once, not {quoted(text)}.",
                "recode",
            )
        i, j, name = found[0]
        matching.notes.append(f"{quoted(matching.columns[j])} was matched with {quoted(matching.rows[i])}.")
        matching.row_of[j], matching.rows[i] = i, class_name(name)
    return matching


def _called(name: str, names: list[str]) -> list[int]:
    return [k for k, other_name in enumerate(names) if is_among(other_name, [name])]


def _ask_about_renamed(matching: Matching, figures: Figures, options: ReadOptions) -> None:
    """A row and a column without partners may be one class, if they cross on the diagonal and at their largest."""
    settled = (*options.keep, *options.ignore, *options.no_answer)
    for k in set(matching.spare_rows()) & set(matching.spare_columns()):
        row, column = matching.rows[k], matching.columns[k]
        lines = [side.values_in(k, range(side.table.width)) for side in (figures, figures.flipped)]
        if all(2 * line[k] > sum(line) for line in lines) and not (is_among(row, settled) or is_among(column, settled)):
            raise Question(
                f"Only the rows have {quoted(row)} and only the columns have {quoted(column)}, yet most of their "
                "cases are the same ones. They may be two names for one class.",
                [
                    Choice("They are one class", options.adding("recode", f"{column}={row}")),
                    Choice("They are different classes", options.adding("keep", column)),
                ],
            )


def _by_name(matching: Matching, exact: bool) -> Matching:
    matching.pair_by(str)
    if not exact and (merged := matching.pair_by(folded) + matching.pair_by(loose)):
        matching.merged_spellings = True
        matching.notes.append(f"Spellings such as {listed(merged[0])} were taken as one class.")
    if not matching.spare_rows() or not matching.spare_columns():
        return matching
    if exact and set(map(loose, matching.rows)) & set(map(loose, matching.columns)):
        return matching
    if _pair_shortened(matching) or _pair_by_polarity(matching) or _pair_numbered(matching):
        return matching
    rows = [matching.rows[i] for i in matching.spare_rows()]
    columns = [matching.columns[j] for j in matching.spare_columns()]
    if len(matching.row_of) < 2 or any(_alike(row, column) for row in rows for column in columns):
        raise InputError(
            f"The class names do not match: only the rows have {listed(rows)}, and only the columns have "
            f"{listed(columns)}. Use the same names on both axes."
        )
    return matching


def _alike(one: str, another: str) -> bool:
    """Whether one name may be a slip for the other. "Grade 3" and "Grade 4" are not."""
    one, another = folded(one)[:80], folded(another)[:80]
    if re.findall(r"\d+", one) != re.findall(r"\d+", another):
        return False
    return SequenceMatcher(None, one, another).ratio() >= 0.75


def _shortens(short: str, full: str) -> bool:
    start, _, end = folded(short).rstrip(".…").partition("~")
    return bool(start) and not start[-1].isdigit() and folded(full).startswith(start) and full.endswith(end)


def _pair_shortened(matching: Matching) -> bool:
    """Prints cut column names to the width of the column, and people abbreviate them."""
    spare = matching.spare_columns()
    if spare != matching.spare_rows() or any(i != j for j, i in matching.row_of.items()):
        return False
    if not all(_shortens(matching.columns[i], matching.rows[i]) for i in spare):
        return False
    matching.row_of |= {i: i for i in spare}
    example = f"{quoted(matching.columns[spare[0]])} for {quoted(matching.rows[spare[0]])}"
    matching.notes.append(f"Column names were taken as short for the row names, such as {example}.")
    return True


def _pair_by_polarity(matching: Matching) -> bool:
    row, column = positive_of(matching.rows), positive_of(matching.columns)
    if row is None or column is None:
        return False
    # True and False against Positive and Negative may spell out TP, TN, FP and FN, which is another layout.
    if set(map(folded, matching.rows + matching.columns)) == {"true", "false", "positive", "negative"}:
        return False
    pairs = {column: row, 1 - column: 1 - row}
    if not matching.row_of.items() <= pairs.items():
        return False
    matching.row_of, matching.by_meaning = pairs, True
    down, across = (clinical_axis(" ".join(names)) for names in (matching.rows, matching.columns))
    matching.signs += [(axis, 2) for axis in (down, across and other(across)) if axis]
    matching.notes.append(
        f"{quoted(matching.rows[row])} was matched with {quoted(matching.columns[column])}, "
        f"and {quoted(matching.rows[1 - row])} with {quoted(matching.columns[1 - column])}."
    )
    return True


def _pair_numbered(matching: Matching) -> bool:
    down, across = is_numbering(matching.rows), is_numbering(matching.columns)
    if matching.row_of or len(matching.rows) != len(matching.columns) or not (down or across):
        return False
    matching.rows = matching.columns = matching.rows if across else matching.columns
    matching.row_of = {i: i for i in range(len(matching.rows))}
    matching.notes.append("One axis is only numbered, so it was taken in the same order as the other.")
    return True
