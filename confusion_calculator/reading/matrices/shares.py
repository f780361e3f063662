"""Tables of shares. They give wrong precision when read as counts, so counts are rebuilt from class sizes."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain
from math import lcm
from typing import Literal

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.matrices.axes import captions_of
from confusion_calculator.reading.matrices.frames import Frame
from confusion_calculator.reading.messages import was
from confusion_calculator.reading.outcomes import Choice, Question, Sizes

PrintedRows = Sequence[Sequence[int | Decimal]]
# What each share is a share of: its actual class, its predicted class, or all the cases.
Base = Literal["actual", "predicted", "total"]

_ASK: dict[Base, str] = {
    "actual": "the class sizes (how many cases each actual class has)",
    "predicted": "the class sizes (how many cases were predicted as each class)",
    "total": "the total number of cases, which sets the class sizes",
}
_NOT_COUNTS = "These are shares (proportions or percentages), not counts, and precision would come out wrong."
_AXES = (Choice("Columns are actual", {"rows": "predicted"}), Choice("Rows are actual", {"rows": "actual"}))
# A sign that follows no number is a unit, as in "(%)".
_PERCENT_SIGN = re.compile(r"(?<!\d)(?<!\d )%")
# However coarse the rounding, shares must add up to within this part of the whole, or any numbers would pass.
_WIDEST_TOLERANCE = Decimal("0.125")


def groups(values: PrintedRows, base: Base) -> Iterable[Sequence[int | Decimal]]:
    """The groups of shares that each add up to the whole: the rows, the columns, or all the cells as one."""
    if base == "total":
        return [list(chain.from_iterable(values))]
    return values if base == "actual" else zip(*values, strict=True)


def base_of(values: PrintedRows, last_digit: Decimal, percent: bool, closest: bool) -> Base | None:
    """The base whose groups each add up to 1 or to 100, but for rounding. None if the numbers are not shares.

    `last_digit` is the unit of the finest digit shown, and `percent` allows only 100. Where several bases fit,
    `closest` takes the one that misses least. Otherwise the first that misses by no more than a last digit is
    preferred.
    """
    bases: tuple[Base, ...] = ("actual", "predicted", "total")
    fits = []
    for order, base in enumerate(bases):
        sums = [total for total in map(sum, groups(values, base)) if total]
        if not sums:
            return None
        group_size = len(values) ** 2 if base == "total" else len(values)
        for whole in (100,) if percent else (1, 100):
            tolerance = min(max(last_digit * group_size / 2, Decimal("1e-5")), whole * _WIDEST_TOLERANCE)
            miss = max(abs(total - Decimal(whole)) for total in sums)
            if miss <= tolerance:
                # Rounding alone can make the columns of row shares fit better, so on known axes small misses tie.
                rank = miss if closest else Decimal(miss > last_digit)
                fits.append((rank, order, base))
    return min(fits)[2] if fits else None


def are_announced(frame: Frame) -> bool:
    """Whether the table's corner, title or legend calls its numbers shares."""
    for text in (captions_of(frame).corner, *frame.words_around):
        words = set(words_of(text))
        of_something_else = words & (lexicon.RATES - lexicon.SHARES | lexicon.NOT_SHARES)
        if (words & lexicon.SHARES or _PERCENT_SIGN.search(text)) and not of_something_else:
            return True
    return False


def which_axis(labels: tuple[str, ...], sizes: tuple[int, ...] | None) -> Question:
    """The question to ask when unnamed axes have shares by column.

    Shares are mostly of the actual classes, so the axes may be swapped.
    """
    doubt = "The columns add up to the whole, so they may be the actual classes."
    if sizes:
        return Question(doubt, _AXES)
    message = f"{_NOT_COUNTS} {doubt} If they are not, give the counts instead, or {_ASK['predicted']}."
    return Question(message, _AXES[:1], sizes=Sizes(labels, "predicted"))


def rebuilt_from(base: Base) -> str:
    """The note that says that counts were rebuilt from shares."""
    sizes = "the total" if base == "total" else f"the sizes of the {base} classes"
    return f"Counts were rebuilt from shares and {sizes}. If the shares were rounded, they may be a little off."


def rebuild(values: PrintedRows, labels: tuple[str, ...], base: Base, sizes: tuple[int, ...] | None) -> list[list[int]]:
    """The counts that have these shares and add up to the sizes. Asks for the sizes if they are missing or unfit."""
    asked = Sizes(("All cases",) if base == "total" else labels, base)
    if sizes is None:
        raise Question(f"{_NOT_COUNTS} Give the counts instead, or {_ASK[base]}.", sizes=asked)
    if len(sizes) != len(asked.labels):
        advice = " Write each without a thousands comma." if len(sizes) > len(asked.labels) else ""
        message = f"{counted(len(sizes), 'size')} {was(len(sizes))} given, not {len(asked.labels):,}."
        raise Question(f"{message} Give {_ASK[base]}.{advice}", sizes=asked)
    counts = []
    for name, shares, size in zip(asked.labels, groups(values, base), sizes, strict=True):
        if not 0 <= size <= MAX_COUNT:
            raise InputError(f"The size of {quoted(name)} must be a whole number from 0 to {MAX_COUNT:,}.")
        if size and not any(shares):
            raise Question(f"{quoted(name)} has no shares, so give its size as 0.", sizes=asked)
        counts.append(_apportion(shares, size))
    side = len(labels)
    if base == "total":
        return [counts[0][i * side : (i + 1) * side] for i in range(side)]
    return counts if base == "actual" else [list(row) for row in zip(*counts, strict=True)]


def _apportion(shares: Sequence[int | Decimal], size: int) -> list[int]:
    """Share out a number of cases by the largest remainder method, in exact arithmetic.

    Each count is rounded down, and the cases left over go to the largest remainders.
    """
    ratios = [share.as_integer_ratio() for share in shares]
    common_denominator = lcm(*{denominator for _, denominator in ratios})
    parts = [numerator * (common_denominator // denominator) for numerator, denominator in ratios]
    whole = sum(parts) or 1
    counts = [part * size // whole for part in parts]
    for i in sorted(range(len(parts)), key=lambda i: -(parts[i] * size % whole))[: size - sum(counts)]:
        counts[i] += 1
    return counts
