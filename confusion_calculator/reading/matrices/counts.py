"""Turns a table whose rows and columns have their roles into a matrix, with its axes set and its classes paired."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Cases
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.names import is_among
from confusion_calculator.core.origin import Origin, ignored, read_as
from confusion_calculator.core.phrases import counted, listed
from confusion_calculator.core.run import Run
from confusion_calculator.reading.matrices import axes, shares
from confusion_calculator.reading.matrices.figures import PrintedFigures
from confusion_calculator.reading.matrices.frames import Frame
from confusion_calculator.reading.matrices.margins import Margins
from confusion_calculator.reading.matrices.matching import Matching
from confusion_calculator.reading.matrices.roles import Roles
from confusion_calculator.reading.messages import was
from confusion_calculator.reading.numbers import DASHES
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.ordering import ask_about_unrated
from confusion_calculator.reading.outcomes import SWAP, Choice, Doubt, Question, Reading
from confusion_calculator.reading.words import says_no_answer

# Past this many classes, rounded percentages would hardly add up to exactly 100 in every row.
_FEW_CLASSES = 4
_Sizes = tuple[int, ...] | None


class _Axis(NamedTuple):
    """The actual or the predicted axis of a table, whether that is its rows or its columns."""

    roles: Roles
    # For each class, its rows or columns in the table. There are none where this axis lacks it.
    places: list[list[int]]

    @classmethod
    def of(cls, roles: Roles, places: list[list[int]]) -> "_Axis":
        """An axis from places that count only the classes, and not the margins among them."""
        lines = roles.having("class")
        return cls(roles, [[lines[k] for k in class_places] for class_places in places])


class TableReader:
    """Reads one table as a matrix, and gathers the notes, offers and doubts that arise on the way."""

    def __init__(self, frame: Frame, margins: Margins, options: ReadOptions) -> None:
        self.frame, self.options = frame, options
        self.figures, self.style, self.holds_counts = margins.figures, margins.figures.style, margins.holds_counts
        self.rows, self.columns = margins.rows, margins.columns
        self.notes, self.offers = [*frame.grid.notes, *margins.notes], list(margins.offers)
        self.doubts: list[Doubt] = []

    def read(self) -> Reading:
        """The table's reading. Raises a Question where the user must decide, and an InputError for a fault."""
        rows, columns = self.rows.having("class"), self.columns.having("class")
        if not rows or not columns:
            raise InputError("There are no counts of classes here, only totals or rates. Give the counts.")
        inner = self.figures.only(rows, columns)
        _check_numbers(inner)
        rows_hold, assumed, note, doubt = axes.orientation(self.frame, inner.table, self.options.rows)
        swapped = rows_hold == "predicted"
        matching = self._matching(inner, swapped=swapped, assumed=assumed)
        labels, places = matching.labels, list(matching.places())
        ask_about_unrated(labels, self.options)
        values = _arranged(inner.flipped if swapped else inner, *places)
        if assumed and self.frame.grid.either_way and values != list(zip(*values, strict=True)):
            raise Question(
                "Nothing says what the outer keys are. From a crosstab's to_dict() or to_json(), "
                "they are the predictions.",
                [Choice(f"The outer keys are {axis}", {"rows": axis}) for axis in ("predicted", "actual")],
            )
        sides = (self.columns, self.rows) if swapped else (self.rows, self.columns)
        actual, predicted = map(_Axis.of, sides, places)
        sizes = {"actual": _stated_sizes(actual, predicted), "predicted": _stated_sizes(predicted, actual)}
        counts = self._rebuilt(inner, values, labels, assumed, sizes) or self._counts(inner, values)

        if note:
            self.notes.insert(0, note)
        self.notes += matching.notes
        self._note_absent_classes(labels, predicted, "predicted")
        self._note_absent_classes(labels, actual, "actual")
        doubts = (*filter(None, [doubt]), *self.doubts)
        offers = (*(choice for doubt in doubts for choice in doubt.choices), *self.offers, *matching.offers)
        run = self._answered(matching, counts, actual, predicted.roles)
        return Reading(run, tuple(self.notes), offers, doubts, matching.named, assumed, recoding=matching.recoding)

    def _note_absent_classes(self, labels: tuple[str, ...], axis: _Axis, name: str) -> None:
        """Note the classes that one axis lacks. One that is only predicted, such as "abstain", may mean no answer."""
        lacking = (label for label, lines in zip(labels, axis.places, strict=True) if not lines)
        absent = [label for label in lacking if not is_among(label, self.options.no_answer)]
        if not absent:
            return
        note = f"{listed(absent)} {was(len(absent))} missing from the {name} axis, and got zeros there."
        self.notes.append(note)
        choices = tuple(
            Choice(f"{quoted(label)} is no answer", self.options.adding("no_answer", label))
            for label in absent
            if name == "actual" and says_no_answer(label, set(labels) - {label})
        )
        if choices:
            self.doubts.append(Doubt(note, choices))

    def _matching(self, inner: PrintedFigures, *, swapped: bool, assumed: bool) -> Matching:
        """The class of each row and column. A question about their names may also offer to swap the axes."""
        try:
            return Matching(inner, self.options, swapped=swapped)
        except Question as question:
            # Several words can mean one class only on the predicted axis.
            if assumed and inner.table.height > inner.table.width:
                question.choices += (SWAP,)
            raise

    def _rebuilt(
        self,
        inner: PrintedFigures,
        values: shares.PrintedRows,
        labels: tuple[str, ...],
        assumed: bool,
        stated_sizes: dict[str, _Sizes],
    ) -> list[list[int]] | None:
        """The counts behind a table of shares. None if it is not one."""
        not_plain = [cell for cell in inner.table.distinct if not cell.isdecimal()]
        all_whole = self.holds_counts and not any(inner.odd_cells())
        # A perfect model's shares are all 1.0 and 0.0.
        are_ones_and_zeros = all(sum(row) == 1 for row in values) and any(
            "." in cell or "," in cell for cell in not_plain
        )
        look_like_counts = all_whole and not are_ones_and_zeros
        percent = look_like_counts or any(cell.endswith("%") for cell in not_plain)
        base = shares.base_of(values, self.style.last_digit(not_plain), percent, assumed)
        if not base or (look_like_counts and not self._are_percentages(values, base, assumed)):
            return None
        sizes = self.options.class_sizes or stated_sizes.get(base)
        if assumed and base == "predicted":
            raise shares.which_axis(labels, sizes)
        self.notes.append(shares.rebuilt_from(base))
        return shares.rebuild(values, labels, base, sizes)

    def _are_percentages(self, values: shares.PrintedRows, base: shares.Base, assumed: bool) -> bool:
        """Whether whole numbers that add up to about 100 are percentages without their sign."""
        if self.options.shares is False:
            return False
        misses = {abs(Decimal(sum(group)) - 100) for group in shares.groups(values, base)}
        announced = shares.are_announced(self.frame)
        if not announced and (base == "total" or max(misses) > (len(values) - 1) // 2):
            return False
        if self.options.shares or self.options.class_sizes:
            return True
        choices = [Choice("They are counts", {"shares": "false"}), Choice("They are percentages", {"shares": "true"})]
        if announced:
            message = "The numbers add up to 100 and the words beside them speak of shares, so they may be percentages."
            raise Question(message, choices[::-1])
        # A test set may well have 100 cases of each class, but no model predicts each just as often.
        if len(values) <= _FEW_CLASSES or len(misses) > 1 or (base == "predicted" and not assumed):
            raise Question(f"Each {base} class adds up to 100, so the numbers may be counts or percentages.", choices)
        self.notes.append(f"Each {base} class adds up to about 100. The numbers were read as counts.")
        self.doubts.append(Doubt(self.notes[-1], (choices[1],)))
        return False

    def _counts(self, inner: PrintedFigures, values: shares.PrintedRows) -> list[list[int]]:
        """The numbers as counts. Refuses the first cell that is not one."""
        for place in inner.odd_cells():
            raise inner.fault(*place)
        if self.style.doubt:
            raise InputError(self.style.doubt)
        self.notes += self.style.notes
        if not {"", *DASHES}.isdisjoint(inner.table.distinct):
            self.notes.append("Blank cells and dashes were read as 0.")
        return [list(map(int, row)) for row in values]

    def _answered(self, matching: Matching, counts: list[list[int]], actual: _Axis, predicted: Roles) -> Run:
        """The run of the matrix, with unlabelled, unanswered and ignored cases taken out of it and accounted for."""
        table, labels, changes = actual.roles.table, matching.labels, list(matching.changes)

        def cases(rows: Sequence[int], columns: Sequence[int]) -> int:
            return sum(self.style.require_count(table.cells[i][j], table.place(i, j)) for i in rows for j in columns)

        unanswered = [cases(rows_of_class, predicted.having("missing")) for rows_of_class in actual.places]
        unlabelled = cases(actual.roles.having("missing"), predicted.having("class", "missing"))
        set_aside = set()
        for k, label in enumerate(labels):
            if is_among(label, self.options.ignore):
                size = sum(counts[k])
                self.notes.append(f"{counted(size, 'case')} of {quoted(label)} {was(size)} left out.")
                counts[k], unanswered[k] = [0] * len(labels), 0
                changes.append(ignored(label))
                set_aside.add(k)
        for k, label in enumerate(labels):
            if is_among(label, self.options.no_answer):
                for i, row in enumerate(counts):
                    unanswered[i] += row[k]
                    row[k] = 0
                changes.append(read_as(label, ""))
                set_aside.add(k)
        empty = {k for k in set_aside if not (unanswered[k] or any(counts[k]) or any(row[k] for row in counts))}
        kept = [k for k in range(len(labels)) if k not in empty]
        if skipped := unlabelled + sum(unanswered):
            self.notes.append(
                f"{counted(skipped, 'case')} with a missing label or no answer {was(skipped)} left out of the matrix."
            )
        matrix = Matrix.of([[counts[i][j] for j in kept] for i in kept], [labels[k] for k in kept])
        origin = Origin(unlabelled=unlabelled, changes=tuple(changes))
        return Run(replace(Cases.of(matrix, [unanswered[k] for k in kept]), origin=origin))


def _check_numbers(inner: PrintedFigures) -> None:
    """Refuses a cell that can be neither a count nor a share."""
    for i, j in inner.odd_cells():
        if (value := inner.values[i][j]) is None or not 0 <= value <= MAX_COUNT:
            raise inner.fault(i, j)


def _arranged(
    figures: PrintedFigures, rows: list[list[int]], columns: list[list[int]]
) -> list[tuple[int | Decimal, ...]]:
    """The numbers with a row and a column for each class, given the rows and the columns that each class has.

    Several columns of one class are added up, and a class that an axis lacks has zeros.
    """
    values = np.array(figures.values, dtype=object)
    values = np.array([values[places].sum(axis=0) for places in rows])
    return list(zip(*(values[:, places].sum(axis=1).tolist() for places in columns), strict=True))


def _stated_sizes(axis: _Axis, across: _Axis) -> _Sizes:
    """The sizes of one axis's classes, where a table of shares gives them beside the shares."""
    counts, columns = axis.roles.figures.counts, across.roles.having("size")
    if not columns:
        return None
    return tuple(sum(counts[i][columns[-1]] or 0 for i in lines) for lines in axis.places)
