"""Tables of shares. They give wrong precision when read as counts, so counts are rebuilt from class sizes."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.reading.outcomes import Question, Sizes

Values = Sequence[Sequence[Decimal]]
Base = Literal["actual", "predicted", "total"]

_ASK: dict[Base, str] = {
    "actual": "the class sizes (how many cases each actual class has)",
    "predicted": "the class sizes (how many cases were predicted as each class)",
    "total": "the total number of cases, which sets the class sizes",
}


def _groups(values: Values, base: Base) -> Values:
    if base == "total":
        return [[value for row in values for value in row]]
    return values if base == "actual" else list(zip(*values, strict=True))


def base_of(values: Values, percent: bool, closest: bool) -> Base | None:
    """What the shares are shares of: the groups that each add up to 1 or to 100, but for rounding."""
    last_digit = Decimal(10) ** min(int(value.as_tuple().exponent) for row in values for value in row)
    bases: tuple[Base, ...] = ("actual", "predicted", "total")
    fits = []
    for whole in (100,) if percent else (1, 100):
        for order, base in enumerate(bases):
            groups = [group for group in _groups(values, base) if any(group)]
            if not groups:
                return None
            slack = min(max(last_digit * len(groups[0]) / 2, Decimal("1e-5")), Decimal(whole) / 8)
            miss = max(abs(sum(group, Decimal(-whole))) for group in groups)
            if miss <= slack:
                # Rounding alone can make the columns of row shares fit better, so on known axes small misses tie.
                fits.append((miss if closest else Decimal(miss > last_digit), order, base))
    return min(fits)[2] if fits else None


def rebuild(values: Values, labels: tuple[str, ...], base: Base, sizes: tuple[int, ...] | None) -> list[list[int]]:
    """Counts that add up to the given sizes."""
    asked = ("All cases",) if base == "total" else labels
    if sizes is None or len(sizes) != len(asked):
        raise Question(
            "These are shares (proportions or percentages), not counts, and precision would come out wrong. "
            f"Give the counts instead, or {_ASK[base]}.",
            sizes=Sizes(asked, base),
        )
    groups = []
    for name, shares, size in zip(asked, _groups(values, base), sizes, strict=True):
        if not 0 <= size <= MAX_COUNT:
            raise InputError(f"The size of {quoted(name)} must be a whole number from 0 to {MAX_COUNT:,}.")
        if size and not any(shares):
            raise Question(f"{quoted(name)} has no shares, so give its size as 0.", sizes=Sizes(asked, base))
        groups.append(_apportion(shares, size))
    side = len(labels)
    if base == "total":
        groups = [groups[0][i * side : (i + 1) * side] for i in range(side)]
    elif base == "predicted":
        groups = [list(row) for row in zip(*groups, strict=True)]
    return groups


def _apportion(shares: Sequence[Decimal], size: int) -> list[int]:
    """Rounds down, then gives the cases left over to the largest remainders."""
    whole = sum(map(Fraction, shares)) or Fraction(1)
    exact = [Fraction(share) * size / whole for share in shares]
    counts = [int(value) for value in exact]
    for i in sorted(range(len(counts)), key=lambda i: counts[i] - exact[i])[: size - sum(counts)]:
        counts[i] += 1
    return counts
