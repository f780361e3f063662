"""Where ordered classes stand on their scale, and so how far off each error is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.errors import InputError

# Past this, floats cannot tell the nearest two classes apart beside the farthest two.
_MOST_STEPS = 10**12


@dataclass(frozen=True)
class Unordered:
    """The lack of a known order among the classes, with the reason that figures which need one give."""

    reason: str


@dataclass(frozen=True)
class Scale:
    """Each class's position and the length of one step, as whole numbers so that the values stay exact."""

    marks: tuple[int, ...]
    step: int

    @classmethod
    def of(cls, positions: Sequence[float], step: float | None = None) -> "Scale":
        """The scale with these positions, which follow the matrix's classes and need not rise.

        A step is by default their smallest gap. So 0, 0.5 and 2 give the marks 0, 1 and 4, with a step of 1.
        """
        if not all(map(math.isfinite, positions)) or len(set(positions)) < max(len(positions), 2):
            raise InputError("Each class needs a number of its own on the scale.", "order")
        if step is not None and not 0 < step < math.inf:
            raise InputError("A step on the scale must be a number above 0.", "order")
        exact = [Fraction(str(position)) for position in positions]
        gap = min(b - a for a, b in pairwise(sorted(exact)))
        length = gap if step is None else Fraction(str(step))
        lowest = min(exact)
        if max(max(exact) - lowest, length) > _MOST_STEPS * min(gap, length):
            raise InputError("The numbers are too unevenly spaced for a scale. Give the classes' order.", "order")
        unit = math.lcm(length.denominator, *(position.denominator for position in exact))
        return cls(tuple(int((position - lowest) * unit) for position in exact), int(length * unit))

    @cached_property
    def span(self) -> float:
        """The steps from one end to the other."""
        return max(self.marks) / self.step

    @cached_property
    def offsets(self) -> NDArray[np.float64]:
        """The steps by which each cell's prediction lies above its actual class."""
        places = np.array([mark / self.step for mark in self.marks], dtype=np.float64)
        return places - places[:, None]

    @cached_property
    def distances(self) -> NDArray[np.float64]:
        """The steps between each cell's two classes."""
        return np.abs(self.offsets)

    @cached_property
    def costs(self) -> dict[int, NDArray[np.float64]]:
        """The distances to each power that a weighted kappa uses."""
        return {1: self.distances, 2: self.distances**2}

    def reach(self, counts: NDArray[np.float64]) -> float:
        """How many steps off an error that the sample did not show is taken to be, at most.

        With no errors seen it is the whole scale. As more are seen, it closes in on one step past the farthest.
        """
        farthest = float(self.distances[counts > 0].max(initial=0))
        errors = float(counts[self.distances > 0].sum())
        return farthest + max((self.span - farthest) / math.sqrt(errors + 1), 1)


Order = Scale | Unordered


@lru_cache(maxsize=8)
def even_scale(size: int) -> Scale:
    """The classes as they stand in the matrix, one step apart."""
    return Scale(tuple(range(size)), 1)
