"""The figures for real use, in sentences."""

from collections.abc import Iterator

from confusion_calculator.analyses.real_use.population import Adjusted
from confusion_calculator.answers import formatting
from confusion_calculator.answers.formatting import count, percent
from confusion_calculator.answers.voice import Voice, opening


def sentences(v: Voice, adjusted: Adjusted) -> Iterator[str]:
    results, positive = v.results, v.results.scenario.positive
    scope, key = (positive, "precision" if adjusted.population.of == "actual" else "recall")
    if scope is not None and (figure := adjusted.metrics.classes[scope][key]).defined:
        raw = percent(results.metrics.classes[scope][key].numbers[0])
        yield (
            f"In real use the {v.term(key)} of {v.labels[scope]} would be {v.with_limits(figure)}, "
            f"against {raw} in this sample."
        )
    raw = percent(v.overall["accuracy"].numbers[0])
    yield (
        f"With the real class sizes, {v.term('accuracy')} is {v.with_limits(adjusted.metrics.overall['accuracy'])}, "
        f"against {raw} in this sample."
    )
    if adjusted.population.of == "predicted":
        yield opening(_true_size(v, adjusted))
    elif positive is not None:
        yield _natural_frequencies(adjusted, positive, v.labels[positive])


def _true_size(v: Voice, adjusted: Adjusted) -> str:
    """Speaks of the positive class, or of the class whose predicted size is furthest off."""
    given, i = adjusted.population.sizes, v.results.scenario.positive
    if i is None:
        found = [size.numbers[0] for size in adjusted.sizes]
        i = max(range(len(given)), key=lambda j: abs(found[j] - given[j]) / (found[j] + given[j] or 1))
    size = adjusted.sizes[i]
    return (
        f"{v.labels[i]} was predicted at {formatting.significant(given[i])}; its true size is about "
        f"{formatting.figure(size, 'ratio')} ({formatting.limits(size, 'ratio')}), in the same unit."
    )


def _natural_frequencies(adjusted: Adjusted, positive: int, label: str) -> str:
    figures = adjusted.metrics.classes[positive]
    prevalence, recall, alarms = (figures[key].value or 0.0 for key in ("prevalence", "recall", "false_positive_rate"))
    cases = 1000
    while 0 < min(prevalence, 1 - prevalence) * cases < 5:
        cases *= 10
    real = round(cases * prevalence)
    found, false_alarms = round(real * recall), round((cases - real) * alarms)
    return (
        f"Of {count(cases)} cases it flags about {count(found + false_alarms)} as {label}, and {count(found)} of "
        f"those {'is' if found == 1 else 'are'} real; it misses {count(real - found)}."
    )
