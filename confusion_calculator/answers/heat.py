"""The heat map's shading: each cell's share of its row, in ten steps."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt

# The darkest shade. The lightest, 0, is for an empty cell.
STEPS = 9


def heat_levels(counts: Sequence[Sequence[int | None]]) -> list[str]:
    """Each row's shades, as one digit for each cell.

    Only a count of 0 is unshaded, and off the diagonal a square root keeps small errors in sight.
    """
    rows = []
    for i, row in enumerate(counts):
        total = sum(filter(None, row))
        shares = (cases and (cases / total if i == j else sqrt(cases / total)) for j, cases in enumerate(row))
        rows.append("".join(str(max(1, round(STEPS * share))) if share else "0" for share in shares))
    return rows


def heat_paths(levels: Sequence[str]) -> dict[tuple[bool, str], str]:
    """SVG path data for unit squares, one path for each shade on and off the diagonal."""
    squares = defaultdict(list)
    for i, row in enumerate(levels):
        for j, level in enumerate(row):
            if level != "0":
                squares[i == j, level].append(f"M{j} {i}h1v1h-1z")
    return {shade: "".join(squares[shade]) for shade in sorted(squares)}
