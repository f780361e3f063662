"""Answers in words to the three further questions: in real use, against another model, the true rate."""

from collections.abc import Iterator

from confusion_calculator.analyses.comparison.differences import Comparison
from confusion_calculator.analyses.true_rate.correction import TrueRate
from confusion_calculator.core.phrases import counted
from webapp import formatting
from webapp.formatting import count, percent
from webapp.results import Adjusted
from webapp.summary.findings import leader
from webapp.summary.wording import Voice, opening


def population(v: Voice, adjusted: Adjusted) -> Iterator[str]:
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


def comparison(v: Voice, found: Comparison) -> Iterator[str]:
    level = v.results.scenario.level
    if not found.first.total or not found.second.total:
        yield f"{'B' if found.first.total else 'A'} has no cases yet. Type, paste or import its counts."
        return
    if found.first == found.second and not found.pairing:
        yield "A and B have the same counts. Edit the grid, or paste or import the other model's results."
        return
    accuracy, balanced = (leader(found, key, level) for key in ("accuracy", "balanced_accuracy"))
    if accuracy and balanced and accuracy != balanced:
        yield f"It is a trade: {accuracy} is more accurate overall, but {balanced} is ahead when classes count equally."
    elif accuracy:
        yield f"{accuracy} is better: it is more accurate, by more than chance explains."
    elif balanced:
        yield f"Accuracy is too close to call, but {balanced} is ahead when every class counts equally."
    else:
        yield "It is too close to call."
    yield _gap(v, found, "accuracy")
    if balanced and balanced != accuracy:
        yield _gap(v, found, "balanced_accuracy")
    yield from _pairing(found)


def _gap(v: Voice, found: Comparison, key: str) -> str:
    first, second = (side.overall[key].numbers[0] for side in (found.first_metrics, found.second_metrics))
    a, b = formatting.apart(first, second, "percent")
    gap = found.differences.overall[key]
    return (
        f"B's {v.term(key)} is {b} against A's {a}, a difference of {formatting.change(gap.numbers[0], 'percent')} "
        f"points ({v.confidence} interval {formatting.limits(gap, 'percent', signed=True)})."
    )


def _pairing(found: Comparison) -> Iterator[str]:
    if found.pairing and found.p_value is not None:
        yield (
            f"Both judged the same {counted(found.first.total, 'case')}: only A got "
            f"{count(found.pairing.only_first_right)} right and only B got {count(found.pairing.only_second_right)} "
            f"(McNemar's exact test, {formatting.p_value(found.p_value)})."
        )
        yield "The interval for accuracy uses that pairing; the others treat A and B as independent samples."
        return
    yield "Two matrices do not say which cases both got wrong, so they are treated as independent samples."
    if not found.p_value_range:
        yield "Their class totals differ, so part of any gap may come from the cases and not the models."
        return
    least, most = map(formatting.p_value, found.p_value_range)
    if least == most:
        yield f"If both judged the same cases, McNemar's exact test gives {least} however their errors overlap."
    else:
        yield (
            f"If both judged the same cases, McNemar's exact test could give anything from {least} to {most}; "
            "import a file with both prediction columns to settle it."
        )


def true_rate(v: Voice, found: TrueRate) -> Iterator[str]:
    results, positive = v.results, v.results.scenario.positive or 0
    label, flagged = v.labels[positive], percent(found.flagged.numbers[0])
    figures = results.metrics.classes[positive]
    recall, alarms = (formatting.figure(figures[key], "percent") for key in ("recall", "false_positive_rate"))
    behaviour = f"In the matrix it flags {recall} of actual {label} cases and {alarms} of the others"
    if found.outcome == "untested":
        yield "The rate cannot be corrected until the matrix has actual cases of both classes."
    elif found.outcome == "near chance":
        yield "The checker is too near chance to correct its rate."
        yield f"{behaviour}, and with so little between those its flags say next to nothing about the true rate."
    elif found.outcome == "inverted":
        yield "The checker does worse than chance, so its rate is not corrected."
        yield f"{behaviour}. Check for swapped labels."
    elif not found.rate.defined:
        yield f"This checker could hardly produce a flagged share of {flagged}, so no true rate is given."
        yield f"{behaviour}, so any mix should land between those. The new cases may differ from the matrix's."
    else:
        yield f"The checker flagged {flagged}; the true rate of {label} is about {v.with_limits(found.rate)}."
        if found.outcome == "clipped":
            yield (
                f"{behaviour}. A share outside that range is one it could hardly produce but for sampling error, "
                "so the estimate is cut off at the edge: go by the interval."
            )
        else:
            yield f"{behaviour}. The interval covers the error in both samples, if it behaves alike on new cases."
