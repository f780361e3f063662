"""One number as a person types it into a box. Pasted tables have their own, table-wide rules."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from typing import TypeVar

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.core.matrix import check_count

_Word = TypeVar("_Word", bound=str)

_LONGEST = 64
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:([, '’_])[0-9]{3})(?:\1[0-9]{3})*|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}")
_NUMBER = re.compile(r"([-+]?)([0-9, '’_]*)(\.[0-9]*)?([eE][-+]?[0-9]{1,3})?")
_DOT_GROUPED = re.compile(r"[1-9][0-9]{0,2}(\.[0-9]{3})+")


def _decimal(text: str) -> Decimal | None:
    """The number that a text spells, with any thousands separators, or None."""
    match = _NUMBER.fullmatch(text.replace("−", "-")) if len(text) <= _LONGEST else None
    if not match:
        return None
    sign, whole, fraction, exponent = match.groups("")
    if not (whole.isdigit() or _GROUPED.fullmatch(whole) or (not whole and fraction[1:])):
        return None
    return Decimal(sign + re.sub(r"\D", "", whole) + fraction + exponent)


def _tidy(text: str) -> str:
    # Only spaces and digits are normalised: the full form would turn 10² into 102.
    return "".join(str(unicodedata.decimal(c, " " if c.isspace() else c)) for c in text.strip()[: _LONGEST + 1])


def parse_count(text: str, field: str | None = None) -> int:
    """Read a whole number, with or without thousands separators. An empty box is 0."""
    if text.isascii() and text.isdigit() and len(text) < 16:
        return int(text)
    text = _tidy(text)
    if not text:
        return 0
    if _DOT_GROUPED.fullmatch(text):
        raise InputError(
            f"A count is a whole number. If {quoted(text)} means {text.replace('.', '')}, leave out the dots.",
            field,
        )
    value = Decimal(MAX_COUNT + 1) if len(text) > _LONGEST and text.isdigit() else _decimal(text)
    if value is None:
        raise InputError(f"{quoted(text)} is not a count. Enter a whole number, such as 85 or 1,204.", field)
    if value >= 0 and value != value.to_integral_value():
        raise InputError(f"{quoted(text)} is a fraction. Enter a whole number of cases.", field)
    return check_count(-1 if value < 0 else int(value), field)


def parse_counts(text: str) -> list[int]:
    """Read counts with commas between them. An empty one is a fault, since the list may have been cut short."""
    return [parse_count(part.strip() or "(nothing)") for part in text.split(",")]


def parse_number(text: str, field: str) -> float:
    """Read a number, with a dot for decimals. An error names `field`."""
    text = _tidy(text)
    value = _decimal(text)
    if value is None:
        problem = f"{quoted(text)} is not a number" if text else "This is empty"
        raise InputError(f"{problem}. Enter a number, with a dot for decimals, such as 2 or 0.5.", field)
    return float(value) + 0.0


def plain(value: float) -> str:
    """A number as the user would type it, and exactly enough to read back."""
    return repr(float(value)).removesuffix(".0")


def parse_choice(text: str, choices: Collection[_Word], field: str) -> _Word:
    """Return the choice that the text is, or raise an error that lists them all."""
    for choice in choices:
        if text == choice:
            return choice
    raise InputError(f"Choose {' or '.join(map(quoted, choices))}, not {quoted(text)}.", field)
