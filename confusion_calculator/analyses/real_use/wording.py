"""The figures for real use, in sentences."""

import math
from collections.abc import Iterator

from confusion_calculator.analyses.real_use.population import Adjusted
from confusion_calculator.answers import formatting
from confusion_calculator.answers.formatting import count, percent
from confusion_calculator.answers.voice import Voice, opening

_MOST_SHARES = 4


def sentences(v: Voice, adjusted: Adjusted, *, unflagged: bool) -> Iterator[str]:
    """The main figures in real use against the sample's, and what they come to in a round number of cases."""
    results, positive = v.results, v.results.scenario.positive
    if adjusted.population.of == "predicted":
        # The summary has already given this population's accuracy.
        yield opening(_true_size(v, adjusted))
    setting = f"In real use, {_assumed(v, adjusted)}, "
    key = "precision" if adjusted.population.of == "actual" else "recall"
    if positive is not None and (figure := adjusted.metrics.classes[positive][key]).defined:
        in_sample = formatting.figure(results.metrics.classes[positive][key], "percent")
        yield (
            f"{setting}the {v.term(key)} of {v.labels[positive]} would be {v.with_limits(figure)}, "
            f"against {in_sample} in this sample."
        )
        setting = v.say("The model's ")
    in_sample = percent(v.overall["accuracy"].numbers[0])
    yield (
        f"{setting}{v.term('accuracy')} would be {v.with_limits(adjusted.metrics.overall['accuracy'])}, "
        f"against {in_sample} in this sample."
    )
    if adjusted.population.of == "actual" and positive is not None:
        yield _natural_frequencies(v, adjusted, positive)
    if unflagged:
        yield v.say("In real use a case without an answer counts as not flagged, and in this sample it is left out.")


def _assumed(v: Voice, adjusted: Adjusted) -> str:
    """The shares that the user's sizes come to: the positive class's, or else the largest few."""
    sizes, positive = adjusted.population.sizes, v.results.scenario.positive
    shares = [percent(size / math.fsum(sizes)) for size in sizes]
    if positive is not None and adjusted.population.of == "actual":
        return f"at a prevalence of {shares[positive]}"
    largest = sorted(range(len(sizes)), key=lambda i: -sizes[i])[:_MOST_SHARES]
    parts = [f"{shares[i]} {v.labels[i]}" for i in (sorted(largest) if positive is None else [positive])]
    if rest := len(sizes[_MOST_SHARES:]):
        parts.append(f"the rest in {v.counted(rest, 'other class', 'other classes')}")
    text = "where cases are {mix}" if adjusted.population.of == "actual" else "where cases are predicted as {mix}"
    return v.say(text, mix=formatting.listed(parts, len(parts)))


def _true_size(v: Voice, adjusted: Adjusted) -> str:
    """The sentence on the true size of the positive class, or else of the one whose predicted size is furthest off."""
    given, i = adjusted.population.sizes, v.results.scenario.positive
    if i is None:
        true_sizes = [size.numbers[0] for size in adjusted.sizes]
        i = max(range(len(given)), key=lambda j: abs(true_sizes[j] - given[j]) / (true_sizes[j] + given[j] or 1))
    size = adjusted.sizes[i]
    return (
        f"{v.labels[i]} was {v.say('predicted')} at {formatting.significant(given[i])}; its true size is about "
        f"{formatting.figure(size, 'ratio')} ({formatting.limits(size, 'ratio')}), in the same unit."
    )


def _natural_frequencies(v: Voice, adjusted: Adjusted, positive: int) -> str:
    """The flags, hits and misses that are to be expected among 1,000 cases, or more where a class is rare."""
    figures = adjusted.metrics.classes[positive]
    prevalence, recall, alarm_rate = (
        figures[key].value or 0.0 for key in ("prevalence", "recall", "false_positive_rate")
    )
    cases = 1000
    # Enough cases for the rarer class to have five.
    while 0 < min(prevalence, 1 - prevalence) * cases < 5:
        cases *= 10
    real = round(cases * prevalence)
    hits, false_alarms = round(real * recall), round((cases - real) * alarm_rate)
    return (
        f"Of {v.counted(cases, 'case')} it flags about {count(hits + false_alarms)} as {v.labels[positive]}, and "
        f"{count(hits)} of those {'is' if hits == 1 else 'are'} real; it misses {count(real - hits)}."
    )
