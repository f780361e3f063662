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


def groups(values: PrintedRows, base: Base) -> Iterable[Sequence[int | Decimal]]:
    if base == "total":
        return [list(chain.from_iterable(values))]
    return values if base == "actual" else zip(*values, strict=True)


def base_of(values: PrintedRows, last_digit: Decimal, percent: bool, closest: bool) -> Base | None:
    """What the shares are shares of: the groups that each add up to 1 or to 100, but for rounding."""
    bases: tuple[Base, ...] = ("actual", "predicted", "total")
    fits = []
    for order, base in enumerate(bases):
        sums = [total for total in map(sum, groups(values, base)) if total]
        if not sums:
            return None
        terms = len(values) ** 2 if base == "total" else len(values)
        for whole in (100,) if percent else (1, 100):
            slack = min(max(last_digit * terms / 2, Decimal("1e-5")), Decimal(whole) / 8)
            miss = max(abs(total - Decimal(whole)) for total in sums)
            if miss <= slack:
                # Rounding alone can make the columns of row shares fit better, so on known axes small misses tie.
                fits.append((miss if closest else Decimal(miss > last_digit), order, base))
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
    """For shares by column on unnamed axes. Shares are mostly of the actual classes, so the axes may be swapped."""
    doubt = "The columns add up to the whole, so they may be the actual classes."
    if sizes:
        return Question(doubt, _AXES)
    message = f"{_NOT_COUNTS} {doubt} If they are not, give the counts instead, or {_ASK['predicted']}."
    return Question(message, _AXES[:1], sizes=Sizes(labels, "predicted"))


def rebuilt_from(base: Base) -> str:
    sizes = "the total" if base == "total" else f"the sizes of the {base} classes"
    return f"Counts were rebuilt from shares and {sizes}. If the shares were rounded, they may be a little off."


def rebuild(values: PrintedRows, labels: tuple[str, ...], base: Base, sizes: tuple[int, ...] | None) -> list[list[int]]:
    """Counts that add up to the given sizes."""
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
    """Rounds down, then gives the cases left over to the largest remainders."""
    ratios = [share.as_integer_ratio() for share in shares]
    unit = lcm(*{denominator for _, denominator in ratios})
    parts = [numerator * (unit // denominator) for numerator, denominator in ratios]
    whole = sum(parts) or 1
    counts = [part * size // whole for part in parts]
    for i in sorted(range(len(parts)), key=lambda i: -(parts[i] * size % whole))[: size - sum(counts)]:
        counts[i] += 1
    return counts
