"""A model's confidence in its prediction, and the cuts under which cases can be handed over to a person."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# The cuts that a slider stops at and a goal chooses from: hundredths, then 0.991, 0.9991 and so on, and 1.
# Stored cases give exact counts at these alone, so none may ever be added.
STOPS: NDArray[np.float64] = np.array(
    [*(k / 100 for k in range(100)), *(round(1 - k / 10**d, d) for d in range(3, 8) for k in range(9, 0, -1)), 1.0]
)
# A confidence is rounded to so many decimals, so that 1 - 0.07 is not just under 0.93.
DECIMALS = 12
# As in scikit-learn's log loss, a probability is taken to be at least this far from 0 and 1. Less counts as 0.
LEAST_PROBABILITY = 2.0**-52


def stops_with(cut: float) -> NDArray[np.float64]:
    """The stops, with this cut among them."""
    return np.union1d(STOPS, [cut])


def stops_reached(confidence: NDArray[Any], stops: NDArray[np.float64]) -> NDArray[np.intp]:
    """The place of the highest stop at or under each confidence. A missing one reaches the first."""
    return np.asarray(np.searchsorted(stops[1:], np.nan_to_num(confidence), side="right"))


def cut_text(cut: float) -> str:
    """A cut as it is shown, with at least two decimals."""
    return np.format_float_positional(cut, min_digits=2)
