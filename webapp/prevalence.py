"""The prevalence slider, which stops at round percentages."""

from confusion_calculator.analyses.real_use.curve import log_odds

STOPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 3, 4, *range(5, 100, 5), 98, 99)


def nearest_stop(prevalence: float) -> int:
    """The stop that is nearest to a prevalence, on the scale of log odds."""
    place = log_odds(prevalence)
    return min(range(len(STOPS)), key=lambda i: abs(log_odds(STOPS[i] / 100) - place))
