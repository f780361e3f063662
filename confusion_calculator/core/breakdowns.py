"""The same cases counted again: for each of their groups, or for each of several models."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import TypeVar

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES, MAX_GROUP_CELLS, MAX_NAME_LENGTH
from confusion_calculator.core.matrix import Counts, check_counts, tidy_label
from confusion_calculator.core.scores import Scores, Steps
from confusion_calculator.core.source import check_unanswered
from confusion_calculator.core.typed import parse_count, parse_counts


@dataclass(frozen=True)
class Group:
    name: str
    # In the order of the whole matrix's classes.
    counts: Counts
    # For each class, the cases without a prediction. Empty if there are none.
    unanswered: tuple[int, ...] = ()
    # Where the matrix comes from scores, the group's own.
    steps: Steps | None = None
    # How many small groups it stands for, if they were pooled.
    pooled: int = 0


@dataclass(frozen=True)
class Groups:
    """Their counts add up to the whole matrix."""

    column: str
    groups: tuple[Group, ...]
    # The whole's, where the groups have steps.
    scores: Scores | None = None


@dataclass(frozen=True)
class Model:
    name: str
    counts: Counts
    unanswered: tuple[int, ...] = ()


@dataclass(frozen=True)
class Models:
    """The first is the one that the main matrix describes."""

    models: tuple[Model, ...]
    # [i][j]: the cases that model i got right and model j did not. None unless all had the same cases.
    only_right: Counts | None = None


Part = TypeVar("Part", Group, Model)


def check_number(number: int, least: int, most: int, field: str) -> None:
    """`field` is "groups" or "models"."""
    if not least <= number <= most:
        raise InputError(f"Give {least} to {most} {field}, not {number:,}.", field)


def checked_parts(parts: Sequence[Part], size: int, field: str) -> tuple[Part, ...]:
    """Each has a name of its own, and counts for `size` classes."""
    if len(parts) * size**2 > MAX_GROUP_CELLS:
        raise InputError(f"{len(parts)} {field} of {size} classes make more than {MAX_GROUP_CELLS:,} cells.", field)
    found: dict[str, Part] = {}
    for i, part in enumerate(parts):
        place, name = f"{field}.{field}[{i}]", tidy_label(part.name)
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(f"Give each of the {field} a name of 1 to {MAX_NAME_LENGTH} characters.", f"{place}.name")
        if name in found:
            raise InputError(f"Two {field} are called {quoted(name)}. Rename one.", f"{place}.name")
        if len(part.counts) != size:
            message = f"{quoted(name)} has {len(part.counts)} rows of counts, and the matrix has {size} classes."
            raise InputError(f"{message} Give it a row for each.", f"{place}.counts")
        counts = check_counts(part.counts, f"{place}.counts")
        unanswered = check_unanswered(part.unanswered, size, f"{place}.unanswered")
        found[name] = replace(part, name=name, counts=counts, unanswered=unanswered)
    return tuple(found.values())


def class_sizes(part: Group | Model) -> list[int]:
    """The cases of each actual class, with those that got no prediction."""
    unanswered = part.unanswered or (0,) * len(part.counts)
    return [sum(row) + left for row, left in zip(part.counts, unanswered, strict=True)]


def class_hits(part: Group | Model) -> list[int]:
    return [row[i] for i, row in enumerate(part.counts)]


def regrouped(part: Part, sources: Sequence[Sequence[int]]) -> Part:
    """One class for each list of earlier classes."""
    counts = tuple(
        tuple(sum(part.counts[i][j] for i in rows for j in columns) for columns in sources) for rows in sources
    )
    unanswered = tuple(sum(part.unanswered[i] for i in rows) for rows in sources) if part.unanswered else ()
    return replace(part, counts=counts, unanswered=unanswered if any(unanswered) else ())


def part_text(part: Group | Model) -> str:
    """As in a link: "50,10,5,85_name". Cells go row by row, and "0x9" is nine zeros.

    The unanswered cases, and then the number of groups that were pooled, follow the cells after a "~" each.
    """
    cells: list[str] = []
    for filled, run in groupby(chain.from_iterable(part.counts), bool):
        counts = list(run)
        cells += map(str, counts) if filled or len(counts) < 3 else [f"0x{len(counts)}"]
    pooled = str(part.pooled) if isinstance(part, Group) and part.pooled else ""
    numbers = "~".join((",".join(cells), ",".join(map(str, part.unanswered)), pooled))
    return f"{numbers.rstrip('~')}_{part.name}"


def parse_parts(texts: Sequence[str]) -> list[Group]:
    """The reverse of `part_text`. They are still to be checked."""
    return [_parse_part(text, min(MAX_CLASSES**2, MAX_GROUP_CELLS // len(texts))) for text in texts]


def _parse_part(text: str, most_cells: int) -> Group:
    numbers, _, name = text.partition("_")
    written, unanswered, pooled, *_ = (*numbers.split("~", 2), "", "")
    cells: list[int] = []
    for cell in written.split(","):
        zeros = parse_count(cell[2:]) if cell.startswith("0x") else 0
        if len(cells) + (zeros or 1) > most_cells:
            raise InputError(f"{quoted(name)} has too many counts.")
        cells += [0] * zeros if zeros else [parse_count(cell or "(nothing)")]
    size = math.isqrt(len(cells))
    if size < 2 or size**2 != len(cells):
        raise InputError(f"The counts of {quoted(name)} do not make a square.")
    counts = tuple(tuple(cells[start : start + size]) for start in range(0, len(cells), size))
    return Group(name, counts, tuple(parse_counts(unanswered)) if unanswered else (), pooled=parse_count(pooled))
