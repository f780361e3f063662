"""Precision and NPV of the positive class, at any prevalence."""

import math

import numpy as np

from confusion_calculator.analyses.real_use.population import Adjusted
from confusion_calculator.answers import formatting
from confusion_calculator.answers.charts import CurveChart, Mark, Tick
from confusion_calculator.answers.figures import metric_name
from confusion_calculator.scenario.results import Results, with_blanks_unflagged
from confusion_calculator.stats.class_metrics import CLASS_METRICS
from confusion_calculator.stats.tally import Cells

# The curve and the page's slider run over these powers of ten of the odds.
LOG_ODDS = (-5.0, 2.0)
_PREVALENCE_TICKS = {1e-5: "0.001%", 1e-3: "0.1%", 0.01: "1%", 0.1: "10%", 0.5: "50%", 0.99: "99%"}


def log_odds(prevalence: float) -> float:
    """A prevalence's odds as a power of ten, kept within the range of the curve and the slider."""
    inside = min(max(prevalence, 1e-9), 1 - 1e-9)
    return min(max(math.log10(inside / (1 - inside)), LOG_ODDS[0]), LOG_ODDS[1])


def _across(prevalence: float) -> float:
    """A prevalence's position, in percent of the curve's width."""
    return round(100 * (log_odds(prevalence) - LOG_ODDS[0]) / (LOG_ODDS[1] - LOG_ODDS[0]), 2)


def prevalence_curve(results: Results, adjusted: Adjusted) -> CurveChart | None:
    """The curves of precision and NPV against the prevalence.

    None unless there are two classes, both with cases, and the real sizes are those of the actual classes.
    """
    scenario, positive = results.scenario, results.scenario.positive
    if positive is None or adjusted.population.of != "actual" or len(results.sample.tally.with_cases) < 2:
        return None
    sample, odds = scenario.sample_of(with_blanks_unflagged(scenario)).tally.cells[positive], np.logspace(*LOG_ODDS, 51)
    # The four cells at each prevalence, for one actual negative and `odds` actual positives.
    cells = Cells(
        odds * (sample.tp / sample.support),
        sample.fp / sample.others,
        odds * (sample.fn / sample.support),
        sample.tn / sample.others,
    )
    figures = adjusted.metrics.classes[positive]
    prevalence = figures["prevalence"].numbers[0]
    on_scale = 0.999e-5 <= prevalence <= 0.9901
    names, lines, marks, summaries = {}, {}, [], []
    for series, key in (("main", "precision"), ("second", "npv")):
        if results.metrics.classes[positive][key].defined:
            shares = np.divide(*CLASS_METRICS[key].parts(cells))
            points = " ".join(f"{2 * i},{100 - 100 * share:.1f}" for i, share in enumerate(shares))
            names[series], lines[series] = metric_name(key, scenario), points
            ends = " to ".join(formatting.percent(min(float(share), 1)) for share in shares[[0, -1]])
            summaries.append(f"{names[series]} goes from {ends}")
        if figures[key].defined and on_scale:
            marks.append(Mark(series, *(round(100 - 100 * number, 2) for number in figures[key].numbers)))
    description = f"As the prevalence of {results.labels[positive]} rises from 1 in 100,000 to 99%, "
    ticks = [Tick(_across(share), text) for share, text in _PREVALENCE_TICKS.items()]
    description += f"{' and '.join(summaries)}."
    chosen = _across(prevalence) if on_scale else None
    return CurveChart(description, names, lines, ticks, chosen, marks, f"Prevalence of {results.labels[positive]}")
