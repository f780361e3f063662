"""Cells as numbers. One style of separators is decided for a whole table, never cell by cell."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.reading.messages import NEVER_CALCULATED
from confusion_calculator.tables.rows import Typed

# Stands in a workbook's cell for a formula without a result.
UNCALCULATED = "#UNCALCULATED"
DASHES = frozenset(("-", "–", "—", "−", "--", "."))
ELLIPSES = frozenset(("...", "..", "…", "⋮", "⋯", "⋱", "·"))
_LONGEST = 64
_PLAIN_MARKS = str.maketrans("−\xa0\u202f\u2009\u2007，．", "-    ,.")
# What a spreadsheet or a program writes in place of a number.
_FAULT = re.compile(r"#{2,}|#[A-Z/0]{2,12}[!?]?|[-+]?(?:nan|inf|infinity)|na|n/a|<na>|null", re.IGNORECASE)
# Anything that looks like a number, in any notation.
_SHAPE = re.compile(
    r"\(?[-+−]?[.,]?\d(?:[\d.'’_]|,(?=\d)|\s(?=\d{3}))*(?:[eE][-+]?\d+)?\s?%?\)?|[=(]?\d[\d,.]*/[\d,.]+\)?"
)
_FRACTION = re.compile(r"[.,]\d*[1-9]|[eE]-0*[1-9]")
# A count with its share, as in "50 (83%)", "50 (83.3)" and "83% (50)".
_WITH_SHARE = re.compile(
    r"(\d[\d.,'’\s]*?)\s*\(\s*(?:[\d.,]+\s?%|[01][.,]\d+|(?:\d\d?|100)[.,]\d\d?)\s*\)"
    r"|[\d.,]+\s?%\s*\(\s*(\d[\d.,]*)\)"
)
# A footnote mark after a number. A raised digit is none, since it may be a power.
_FOOTNOTE = re.compile(r"(?<=[\d%)])(?:[*†‡§¶ᵃᵇᶜᵈᵉ]{1,3}|\[(?:\d\d?|[a-z])\])$")


def _bare(cell: str) -> str:
    """A number without its footnote mark or its share: 50 for "50*", "50 (83%)" and "83% (50)"."""
    if mark := _FOOTNOTE.search(cell):
        cell = cell[: mark.start()]
    if cell.endswith(")") and (match := _WITH_SHARE.fullmatch(cell)):
        return match[1] or match[2]
    return cell


def is_number(cell: str) -> bool:
    """Whether a cell is a number of any kind, a count or not."""
    if len(cell) > _LONGEST:
        return cell.isdecimal()
    return cell.replace(".", "", 1).isdecimal() or bool(_SHAPE.fullmatch(_bare(cell)))


def is_fraction(cell: str) -> bool:
    """Whether a cell is a number with decimals that are not all 0, or with a negative exponent."""
    return bool(_FRACTION.search(cell, endpos=_LONGEST)) and is_number(cell)


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, or a mark that stands where a number should."""
    return is_number(cell) or cell in DASHES or cell in ELLIPSES or bool(_FAULT.fullmatch(cell))


def is_withheld(cell: str) -> bool:
    """Whether a cell only bounds a count, as "<5" does in health data. As a name, it is a class like any other."""
    return bool(re.fullmatch(r"[<>≤≥] ?\d{1,3}", cell))


def _pattern(thousands: str, point: str) -> re.Pattern[str]:
    """The pattern of a number with these separators. Its groups are the sign, whole part, decimals and exponent."""
    group = f"[{thousands} '’_]"
    whole = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}|\d*"
    return re.compile(rf"([-+]?)({whole})(?:[{point}](\d*))?([eE][-+]?\d{{1,3}})? ?%?")


_DECIMAL_POINT = _pattern(",", ".")
_DECIMAL_COMMA = _pattern(".", ",")


@dataclass(frozen=True)
class Notation:
    """How a table writes its numbers: as 1,234.5 or as 1.234,5."""

    decimal_comma: bool = False
    notes: tuple[str, ...] = ()
    # Set when both styles give counts, and nothing in the table tells which is meant.
    doubt: str | None = None

    def value(self, cell: str) -> Decimal | None:
        """The number as written, so 12 for "12%". A blank or a dash is 0, and any other text is None."""
        if not cell or cell in DASHES:
            return Decimal(0)
        if len(cell) > _LONGEST:
            return None
        if cell.isascii() and cell.isdigit():
            return Decimal(cell)
        pattern = _DECIMAL_COMMA if self.decimal_comma and not isinstance(cell, Typed) else _DECIMAL_POINT
        match = pattern.fullmatch(_bare(cell).translate(_PLAIN_MARKS))
        if not match:
            return None
        sign, whole, decimals, exponent = match.groups("")
        # Nobody groups thousands before an exponent: 1.204E+03 is 1204.
        if not (whole or decimals) or (exponent and not whole.isdigit()):
            return None
        digits = re.sub(r"\D", "", whole)
        return Decimal(f"{sign}{digits or 0}.{decimals}{exponent}")

    def count(self, cell: str) -> int | None:
        """The cell as a count. None for a fraction, a percentage, a number out of range, or a word."""
        if len(cell) < 16 and cell.isascii() and cell.isdigit():
            return int(cell)
        value = self.value(cell)
        if value is None or _bare(cell).endswith("%") or not 0 <= value <= MAX_COUNT or value != int(value):
            return None
        return int(value)

    def rounding(self, cell: str) -> Decimal:
        """How far a count may be from what is shown, where an exponent hides its last digits, as in 1.23E+11."""
        value = self.value(cell) if "e" in cell or "E" in cell else None
        hidden = int(value.as_tuple().exponent) if value else 0
        return Decimal(10) ** hidden / 2 if hidden > 0 else Decimal(0)

    def last_digit(self, cells: Iterable[str]) -> Decimal:
        """The unit of the finest digit that any of the cells shows, and at most 1."""
        exponents = (int(value.as_tuple().exponent) for value in map(self.value, cells) if value is not None)
        return Decimal(10) ** min([0, *exponents])

    def require_count(self, cell: str, place: str) -> int:
        """The cell as a count. Refuses any other cell, and names its place."""
        count = self.count(cell)
        if count is None:
            raise self.fault(cell, place)
        return count

    def fault(self, cell: str, place: str) -> InputError:
        """Why a cell is not a count. The place reads as in "row 2, column 3"."""
        value = self.value(cell)
        if cell == UNCALCULATED:
            return InputError(NEVER_CALCULATED)
        if cell.startswith("##"):
            why = "which a spreadsheet shows when a column is too narrow. Widen the column and copy again."
        elif cell.isdecimal() or (value is not None and value > MAX_COUNT):
            why = f"which is too large. The largest count is {MAX_COUNT:,}."
        elif value is not None and value < 0:
            why = "but a count cannot be negative. Correct it to 0 or more."
        elif value is not None:
            why = "which is not a whole number. Give counts of cases, not shares, weights or averages."
        elif any(Notation(comma).value(cell) is not None for comma in (False, True)):
            why = "whose separators do not fit the other numbers. Write all the counts in one style."
        elif cell.lower() in ("nan", "null", "na", "<na>"):
            why = "which is not a count. If it stands for no cases, write 0 (in pandas, with fillna(0))."
        else:
            why = "which is not a count. Replace it with a whole number."
        return InputError(f"The cell at {place} holds {quoted(cell)}, {why}")


def decide_style(cells: Iterable[str]) -> Notation:
    """The notation in which the most cells are numbers, and then counts. It has notes on what was assumed."""
    distinct = dict.fromkeys(cells)
    # Bare digits read the same in every style.
    written = [cell for cell in distinct if not cell.isdecimal() and is_number(cell)]
    numbers = list(map(_bare, written))
    marked = [cell for cell in numbers if ("." in cell or "," in cell) and not isinstance(cell, Typed)]

    def merit(style: Notation) -> tuple[int, int]:
        """How many of the cells with a point or a comma are numbers in a notation, and how many are counts."""
        return (
            sum(style.value(cell) is not None for cell in marked),
            sum(style.count(cell) is not None for cell in marked),
        )

    point, comma = Notation(), Notation(decimal_comma=True)
    style = comma if merit(comma) > merit(point) else point
    doubt = None
    if marked and merit(point) == merit(comma) == (len(marked), len(marked)) and "." in marked[0]:
        # A print with three decimals gives them to every cell, so a plain 310 beside 12.000 means thousands.
        if len(marked) < len(numbers) or any(map(str.isdecimal, distinct)):
            style = comma
        else:
            doubt = (
                f"{quoted(marked[0])} could be {point.count(marked[0])} or {comma.count(marked[0])}. "
                "Write the counts without decimals or thousands separators."
            )
    notes = []
    if footnoted := next(filter(_FOOTNOTE.search, written), None):
        notes.append(f"Footnote marks, as in {quoted(footnoted)}, were ignored.")
    if style == comma and (grouped := next((c for c in marked if "." in c and comma.count(c)), None)):
        notes.append(f"Points were read as thousands separators, so {grouped} is {comma.count(grouped)}.")
    if rounded := next(filter(style.rounding, numbers), None):
        notes.append(f"Numbers such as {rounded} were read as shown, but that display may have rounded digits away.")
    return Notation(style.decimal_comma, tuple(notes), doubt)
