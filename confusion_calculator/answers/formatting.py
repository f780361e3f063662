"""Numbers as people read them. Tables and prose both use this module, so they round alike."""

from collections.abc import Sequence

from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Style

# Halves round up, as in a spreadsheet, even where the nearest float lies just under the half.
_HALF_UP = 1 + 1e-14
# The most digits that are added to keep a number from looking like another.
_EXTRA_DIGITS = 3


def _rounded(value: float, digits: int, whole: float) -> str:
    """A rounded number, with more digits wherever fewer would turn it into 0 or into `whole`.

    Where a few more digits are not enough, it gives a bound, as in "<0.000001".
    """
    size = abs(value)
    sign = "-" if value < 0 else ""
    if size in (0, whole):
        return f"{sign}{size:.{digits}f}"
    for places in range(digits, digits + _EXTRA_DIGITS + 1):
        text = f"{size * _HALF_UP:.{places}f}"
        if float(text) not in (0, whole):
            return sign + text
    step = 10.0**-places
    if size < step:
        bound = step
    elif size < whole:
        bound = whole - step
    else:
        bound = whole
    is_under_bound = (size < bound) == (value > 0)
    return f"{'<' if is_under_bound else '>'}{sign}{bound:.{places}f}"


def percent(share: float, extra_digits: int = 0) -> str:
    """A share as a percentage, such as "83.3%". Only a true 0 or 1 is shown as 0.0% or 100.0%."""
    # Most figures are too far from 0 and 1 to need more digits, and each keystroke formats hundreds.
    if 0.001 <= share <= 0.998 and not extra_digits:
        return f"{share * 100 * _HALF_UP:.1f}%"
    return _rounded(share * 100, (3 if 0 < share < 0.000995 else 1) + extra_digits, 100) + "%"


def score(value: float, extra_digits: int = 0) -> str:
    """A figure such as F1 or kappa, to three decimals. Only a true 0 or 1 is shown as 0.000 or 1.000."""
    if 0.001 <= value <= 0.999 and not extra_digits:
        return f"{value * _HALF_UP:.3f}"
    return _rounded(value, 3 + extra_digits, 1)


def digits_apart(first: float, second: float, style: Style) -> int:
    """How many more digits two different numbers need so as not to look the same. 0 if a few will not do."""
    extras = range(_EXTRA_DIGITS + 1 if first != second else 0)
    return next((extra for extra in extras if number(first, style, extra) != number(second, style, extra)), 0)


def apart(first: float, second: float, style: Style) -> tuple[str, str]:
    """Two numbers, with enough digits to tell them apart."""
    extra = digits_apart(first, second, style)
    return number(first, style, extra), number(second, style, extra)


def significant(value: float) -> str:
    """A number to three significant digits, without an exponent in the everyday range."""
    if 99.95 <= abs(value) < 1e12:
        return f"{value * _HALF_UP:,.0f}"
    return f"{value * _HALF_UP:#.3g}" if value else "0"


def number(value: float, style: Style, extra_digits: int = 0) -> str:
    """A number in a metric's style: as a percentage, a score or a ratio."""
    if style == "percent":
        return percent(value, extra_digits)
    return score(value, extra_digits) if style == "score" else significant(value)


def change(value: float, style: Style) -> str:
    """A signed difference. One between percentages is in points, which the caller says."""
    text = number(value, style).removesuffix("%")
    return f"+{text}" if value > 0 and text[0].isdigit() else text


def with_limits(estimate: Estimate, style: Style, extra_digits: int = 0) -> tuple[str, str]:
    """A value and its limits, as in ("83.3%", "72.0% to 90.7%").

    All three get the digits that set the limits apart, or the value could seem to lie outside them.
    """
    value, low, high = estimate.numbers
    ends = number(low, style, extra_digits), number(high, style, extra_digits)
    if ends[0] == ends[1] and (needed := digits_apart(low, high, style)) > extra_digits:
        return with_limits(estimate, style, needed)
    return number(value, style, extra_digits), " to ".join(ends)


def figure(estimate: Estimate, style: Style) -> str:
    """An estimate's value alone, with the digits that it has beside its limits, or "undefined"."""
    return with_limits(estimate, style)[0] if estimate.defined else "undefined"


def limits(estimate: Estimate, style: Style, *, signed: bool = False) -> str:
    """An estimate's interval, as in "72.0% to 90.7%". `signed` is for a difference, as in "-1.2 to +3.4"."""
    _, low, high = estimate.numbers
    return f"{change(low, style)} to {change(high, style)}" if signed else with_limits(estimate, style)[1]


def count(value: int) -> str:
    """A whole number with commas between its thousands."""
    return f"{value:,}"


def about(value: int) -> str:
    """A count rounded up to two significant digits."""
    unit = 10 ** max(len(str(value)) - 2, 0)
    return count(-(-value // unit) * unit)


def confidence(level: float) -> str:
    """A level such as 0.95 as "95%", without rounding."""
    return f"{level * 100:.15g}%"


def p_value(p: float) -> str:
    """A p-value as in "p = 0.032" or "p < 0.0001"."""
    return "p < 0.0001" if p < 0.0001 else f"p = {p:.2g}"


def spoken(label: str, noun: str = "class") -> str:
    """A class's name inside a sentence. A bare number would be taken for a figure, so "1" becomes "class 1"."""
    return label if any(map(str.isalpha, label)) else f"{noun} {label}"


def capitalized(text: str) -> str:
    """The text with a capital first letter. Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[0].upper() + text[1:]


def listed(names: Sequence[str], most: int = 3, rest: str = "other classes") -> str:
    """Names as in "a, b and c". Of more than `most`, the last are only counted: "a, b and 4 other classes"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} {rest}"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
