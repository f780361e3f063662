"""A table becomes a matrix: its lines get roles, rows are paired with columns, and the axes are set."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.core.matrix import Matrix, check_size
from confusion_calculator.core.phrases import counted
from confusion_calculator.reading.matrices import axes, shares
from confusion_calculator.reading.matrices.matching import Matching, match
from confusion_calculator.reading.matrices.roles import Roles, core_rows
from confusion_calculator.reading.matrices.table import Table
from confusion_calculator.reading.messages import listed, was
from confusion_calculator.reading.names import is_among, name_key
from confusion_calculator.reading.numbers import DASHES, Decision, Style, decide_style, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Reading
from confusion_calculator.reading.words import is_size

# Past this many classes, rounded percentages would hardly add up to exactly 100 in every row.
_FEW_CLASSES = 4
_SWAP_FIRST = (Choice("Columns are actual", {"rows": "predicted"}), Choice("Rows are actual", {"rows": "actual"}))


@dataclass
class TableReader:
    table: Table
    options: ReadOptions
    notes: list[str] = field(default_factory=list)
    offers: list[Choice] = field(default_factory=list)

    def __post_init__(self) -> None:
        table = self.table
        core = table.only(core_rows(table), core_rows(table.flipped))
        self.decision = _style_of(core)
        self.style = style = self.decision.style
        whole = all(style.count(cell) is not None or not is_number(cell) for row in core.cells for cell in row)
        self.whole = whole and not any(_has_sizes(side, style) for side in (table, table.flipped))
        self.rows = Roles(table, style, self.whole, self.options, "row")
        self.columns = Roles(table.flipped, style, self.whole, self.options, "column")

    def read(self, around: Iterable[str], either_way: bool) -> Reading:
        """`around` is the text outside the table. `either_way` says that its source may have transposed it."""
        self._set_margins()
        rows, columns = self.rows.having("class"), self.columns.having("class")
        if not rows or not columns:
            raise InputError("There are no counts of classes here, only totals or rates. Give the counts.")
        inner = self.table.only(rows, columns)
        matching = match(inner, bool(self.options.exact_names))
        axis, assumed = axes.orientation(self.table, around, matching.signs)
        if self.options.rows:
            axis, assumed = "actual" if self.options.rows == "actual" else "predicted", None
        swap = axis == "predicted"
        labels, values, places = _arrange(inner, matching, self.style, swap)
        if assumed and either_way and values != [list(column) for column in zip(*values, strict=True)]:
            raise Question(
                "Nothing says what the outer keys are. From a crosstab's to_dict() or to_json(), "
                "they are the predictions.",
                [choice._replace(text=f"The outer keys are {choice.query['rows']}") for choice in _SWAP_FIRST],
            )
        actual, predicted = (self.columns, self.rows) if swap else (self.rows, self.columns)
        counts = self._counts(inner, values, labels, bool(assumed), self._stated_sizes(actual, predicted, places))
        self.notes[:0] = [assumed] if assumed else [axes.SWAPPED] if swap else []
        self.notes += [*matching.notes, *_absences(matching, swap)]
        if matching.merged_spellings:
            self.offers.append(Choice("Keep the spellings apart", {"exact_names": "true"}))
        return self._answered(labels, counts, actual, places[0], matching.named, bool(assumed))

    def _set_margins(self) -> None:
        rows, columns = self.rows, self.columns
        for side, across in ((columns, rows), (rows, columns)):
            side.mark_total(across.having("class", "missing"))
        if rows.having("total") or columns.having("total"):
            self.notes.append("Totals were dropped.")
        if not self.options.keep_totals:
            self._set_unmarked_totals()
        for side in (rows, columns):
            side.ask_about_rates()
        rates = [name for side in (columns, rows) for i in side.having("rate") if (name := side.table.name(i))]
        if rates := list(dict.fromkeys(rates)):
            self.notes.append(f"{listed(rates)} {was(len(rates))} left out, as not counts of a class.")

    def _set_unmarked_totals(self) -> None:
        sides = {"row": (self.rows, self.columns), "column": (self.columns, self.rows)}
        found = {noun: side.unmarked_total(across.having("class")) for noun, (side, across) in sides.items()}
        totals = {noun: i for noun, i in found.items() if i is not None}
        if len(totals) == 1 and not _is_spare(*sides[min(totals)], *totals.values()):
            return
        for noun, i in totals.items():
            sides[noun][0].of[i] = "total"
        which, size = " and ".join(totals), len(self.rows.having("class"))
        if totals:
            self.notes.append(f"The last {which} held exactly the sums of the others, so they were dropped as totals.")
            self.offers.append(Choice(f"Keep the last {which}", {"keep_totals": "true"}))
        elif 2 < size == self.table.height == self.table.width and not self.table.row_names:
            misses = sum(len(side.misses(size - 1, range(size - 1), range(size))) for side, _ in sides.values())
            if misses <= 2 and all(map(self.style.value, self.table.cells[-1])):
                raise Question(
                    "The last row and column are nearly the sums of the others. If they are totals, a count is "
                    "mistyped: correct it.",
                    [Choice("They are a class", {"keep_totals": "true"})],
                )

    def _stated_sizes(self, actual: Roles, predicted: Roles, places: Sequence[list[int]]) -> dict[str, list[int]]:
        """The class sizes that a table of shares gives beside them, by the axis whose classes they are of."""
        found: dict[str, list[int]] = {}
        for axis, own, across, order in (
            ("actual", actual, predicted, places[0]),
            ("predicted", predicted, actual, places[1]),
        ):
            for j in across.having("size"):
                sizes = [self.style.count(own.table.cells[i][j]) or 0 for i in own.having("class")]
                found[axis] = [sizes[i] if i >= 0 else 0 for i in order]
        return found

    def _counts(
        self, table: Table, values: shares.Values, labels: tuple[str, ...], assumed: bool, stated: dict[str, list[int]]
    ) -> list[list[int]]:
        cells, sizes = [cell for row in table.cells for cell in row], self.options.class_sizes
        whole = self.whole and all(self.style.count(cell) is not None for cell in cells)
        # A perfect model's shares are all 1.0 and 0.0.
        ones = all(sum(row) == 1 for row in values) and any("." in cell or "," in cell for cell in cells)
        base = shares.base_of(values, (whole and not ones) or any(cell.endswith("%") for cell in cells), assumed)
        if base and (not whole or ones or (base != "total" and self._are_percentages(values, base))):
            if assumed and base == "predicted" and (sizes or base in stated):
                raise Question("The columns add up to the whole, so they may be the actual classes.", _SWAP_FIRST)
            self.notes.append(
                "Counts were rebuilt from shares and sizes. If the shares were rounded, they may be a little off."
            )
            return shares.rebuild(values, labels, base, sizes or (tuple(stated[base]) if base in stated else None))
        for i, row in enumerate(() if whole else table.cells):
            for j, cell in enumerate(row):
                self.style.require_count(cell, table.place(i, j))
        if self.decision.doubt:
            raise InputError(self.decision.doubt)
        self.notes += self.decision.notes
        if any(not cell or cell in DASHES for cell in cells):
            self.notes.append("Blank cells and dashes were read as 0.")
        return [list(map(int, row)) for row in values]

    def _are_percentages(self, values: shares.Values, base: shares.Base) -> bool:
        """Whether whole numbers that add up to about 100 for each class are percentages without their sign."""
        misses = [abs(sum(line) - 100) for line in (values if base == "actual" else zip(*values, strict=True))]
        if max(misses) > (len(values) - 1) // 2 or self.options.shares is False:
            return False
        if self.options.shares or self.options.class_sizes:
            return True
        choices = [Choice("They are counts", {"shares": "false"}), Choice("They are percentages", {"shares": "true"})]
        if len(values) <= _FEW_CLASSES or len(set(misses)) > 1:
            raise Question(f"Each {base} class adds up to 100, so the numbers may be counts or percentages.", choices)
        self.notes.append(f"Each {base} class adds up to about 100. The numbers were read as counts.")
        self.offers.append(choices[1])
        return False

    def _answered(
        self,
        labels: tuple[str, ...],
        counts: list[list[int]],
        actual: Roles,
        order: list[int],
        named: bool,
        assumed: bool,
    ) -> Reading:
        """The matrix without the cases that lack a label, or that the user set aside."""
        table, predicted = actual.table, self.columns if actual is self.rows else self.rows

        def cases(rows: Sequence[int], columns: Sequence[int]) -> int:
            return sum(self.style.require_count(table.cells[i][j], table.place(i, j)) for i in rows for j in columns)

        classes, blank = actual.having("class"), predicted.having("missing")
        unanswered = [cases([classes[i]], blank) if i >= 0 else 0 for i in order]
        skipped = cases(actual.having("missing"), predicted.having("class", "missing"))
        gone = set()
        for k, label in enumerate(labels):
            if is_among(label, self.options.ignore):
                self.notes.append(
                    f"{counted(sum(counts[k]), 'case')} of {quoted(label)} {was(sum(counts[k]))} left out."
                )
                counts[k], unanswered[k] = [0] * len(labels), 0
                gone.add(k)
        for k in (k for k, label in enumerate(labels) if is_among(label, self.options.no_answer)):
            for i, row in enumerate(counts):
                unanswered[i], row[k] = unanswered[i] + row[k], 0
            gone.add(k)
        kept = [
            k
            for k in range(len(labels))
            if k not in gone or unanswered[k] or any(counts[k]) or any(r[k] for r in counts)
        ]
        if skipped := skipped + sum(unanswered):
            self.notes.append(f"{counted(skipped, 'case')} with a missing label {was(skipped)} left out.")
        return Reading(
            Matrix.of([[counts[i][j] for j in kept] for i in kept], [labels[k] for k in kept]),
            tuple(self.notes),
            tuple(self.offers),
            named=named,
            axes_assumed=assumed,
            skipped=skipped,
            unanswered=tuple(unanswered[k] for k in kept) if any(unanswered) else (),
        )


def _style_of(core: Table) -> Decision:
    cells = [cell for row in core.cells for cell in row]
    decision = decide_style(cells)
    # 83.333 and 16.667 pass for thousands, until they are seen to add up to 100.
    as_decimals = Style(not decision.style.decimal_comma)
    values = [[as_decimals.value(cell) for cell in row] for row in core.cells]
    if any(is_number(cell) and as_decimals.count(cell) is None for cell in cells) and all(
        None not in row and abs(sum(filter(None, row), Decimal(-100))) < Decimal("0.01") for row in values
    ):
        return Decision(as_decimals)
    return decision


def _has_sizes(table: Table, style: Style) -> bool:
    """Whether each row adds up to 100 beside a size that is not its sum, so that whole numbers are percentages."""
    rows, columns = core_rows(table), core_rows(table.flipped)
    sums = [sum(style.count(table.cells[i][j]) or 0 for j in columns) for i in rows]
    named = (j for j, name in enumerate(table.column_names) if is_size(name) and j not in columns)
    return all(abs(total - 100) <= 1 for total in sums) and any(
        [style.count(table.cells[i][j]) for i in rows] != sums for j in named
    )


def _is_spare(side: Roles, across: Roles, i: int) -> bool:
    """Whether a row is known not to be a class, so that it can be a total with no column of totals."""
    table = side.table
    if table.row_names and table.column_names:
        return name_key(table.name(i)) not in map(name_key, table.column_names)
    if side.noun == "row" and not table.column_names and [*table.cells[0], table.height] == ["0", "1", 3]:
        raise InputError(
            "The first row may be the class names 0 and 1, or the last row may be totals. "
            "Leave out the one that does not hold counts."
        )
    # A few rows of 0 and 1 are labels more likely than counts, and add up by chance.
    large = any((side.style.value(cell) or 0) > 1 for cell in table.cells[i])
    return large and len(side.having("class")) == len(across.having("class")) + 1


def _arrange(
    table: Table, matching: Matching, style: Style, swap: bool
) -> tuple[tuple[str, ...], list[list[Decimal]], Sequence[list[int]]]:
    """The class names, the values with actual classes in rows, and each class's place on the two axes, or -1."""
    column_of = {i: j for j, i in matching.row_of.items()}
    places = [(i, column_of.get(i, -1)) for i in range(table.height)] + [(-1, j) for j in matching.spare_columns()]
    check_size(len(places), None)
    # Where only the columns list every class, theirs is the order that the author gave.
    if matching.spare_columns() and not matching.spare_rows():
        places.sort(key=lambda place: place[1])
    labels = [matching.columns[j] if i < 0 or (matching.by_meaning and swap) else matching.rows[i] for i, j in places]

    def value(i: int, j: int) -> Decimal:
        found = style.value(table.cells[i][j]) if min(i, j) >= 0 else Decimal(0)
        if found is None or not 0 <= found <= MAX_COUNT:
            raise style.fault(table.cells[i][j], table.place(i, j))
        return found

    down, across = [i for i, _ in places], [j for _, j in places]
    values = [[value(i, j) for j in across] for i in down]
    if swap:
        return tuple(labels), [list(column) for column in zip(*values, strict=True)], (across, down)
    return tuple(labels), values, (down, across)


def _absences(matching: Matching, swap: bool) -> list[str]:
    only_rows = [matching.rows[i] for i in matching.spare_rows()]
    only_columns = [matching.columns[j] for j in matching.spare_columns()]
    only_actual, only_predicted = (only_columns, only_rows) if swap else (only_rows, only_columns)
    return [
        f"{listed(names)} {was(len(names))} missing from the {axis} axis, and got zeros there."
        for names, axis in ((only_actual, "predicted"), (only_predicted, "actual"))
        if names
    ]
