"""The reliability curve, with its band."""

import numpy as np

from confusion_calculator.answers.formatting import percent
from confusion_calculator.answers.plots import SHARES_ACROSS, SHARES_UP, Plot, points_of
from confusion_calculator.answers.voice import Voice
from confusion_calculator.stats.probabilities.figures import ProbabilityFigures


def reliability(figures: ProbabilityFigures, v: Voice) -> Plot:
    """How often each probability came true. A calibrated model follows the diagonal."""
    stated = np.array([point.probability for point in figures.curve])
    observed, low, high = np.array([point.observed.numbers for point in figures.curve]).T
    across, up = "What it says: its confidence", "How often it is right"
    if figures.positive is not None:
        across, up = f"Its probability of {v.labels[figures.positive]}", "How often that is so"
    pairs = ", ".join(f"{percent(y)} at {percent(x)}" for x, y in zip(stated.tolist(), observed.tolist(), strict=True))
    return Plot(
        "Reliability curve",
        f"Reliability curve, with its {v.confidence} band. {up}: {pairs}.",
        {"main": points_of(stated, observed), "plain": "0,100 100,0"},
        across,
        up,
        SHARES_ACROSS,
        SHARES_UP,
        band=points_of(np.r_[stated, stated[::-1]], np.r_[low, high[::-1]]),
        dots=list(zip((100 * stated).tolist(), (100 - 100 * observed).tolist(), strict=True)),
    )
