"""What a model gets wrong: its misses, false alarms and unanswered cases, the worst first."""

from collections.abc import Iterator

from confusion_calculator.report.kinds import Finding
from confusion_calculator.report.weak_classes import weak_classes
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.binomial import wilson
from confusion_calculator.stats.hits import Hits

# A failure is grave if the evidence puts the share that is right under this.
_GRAVE = 0.75


def failures_of(results: Results, classes: list[int]) -> Iterator[Finding]:
    """What goes wrong, the worst first. A share is judged by its upper limit, so by its size and its evidence."""
    tally, rows, scenario = results.sample.tally, results.metrics.classes, results.scenario
    answered = [Hits(cases, size) for cases, size in zip(results.tally.rows, scenario.run.sizes, strict=True)]
    level = results.settings.level

    def at_best(finding: Finding) -> float:
        if finding.kind == "unanswered_class":
            own = answered[finding.classes[0]]
            return float(wilson(own.found, own.cases - own.found, level.z)[1])
        return rows[finding.classes[0]][finding.metric].numbers[2]

    misses = [Finding("most_missed", (i,), "recall") for i in classes if tally.cells[i].fn]
    alarms = [Finding("precision", (i,), "precision") for i in classes if tally.cells[i].fp and tally.rows[i]]
    found, others = misses, []
    if tally.size > 2:
        weak = weak_classes(results.recalls, classes, level.significance) if misses else ()
        tested = [Finding("weakest_class", (i,), "recall") for i in weak]
        found = sorted(tested or misses, key=at_best)[:1]
        others = [i for i in weak if (i,) != found[0].classes]
        found += sorted((each for each in alarms if at_best(each) < 0.5), key=at_best)[:1]
    elif scenario.positive_is_known or len(classes) == 1:
        found = _of_a_positive_class(results, classes[0] if len(classes) == 1 else scenario.positive or 0, misses)
    elif misses:
        found = misses + sorted(alarms, key=at_best)[:1]
    if scenario.run.unanswered:
        found += [
            Finding("unanswered_class", (i,)) for i in weak_classes(answered, range(tally.size), level.significance)[:1]
        ]
    for place, finding in enumerate(sorted(found, key=at_best)):
        yield finding._replace(strong=at_best(finding) < _GRAVE, wanted=finding.wanted or not place)
    if others:
        yield Finding("other_weak_classes", tuple(others))


def _of_a_positive_class(results: Results, positive: int, misses: list[Finding]) -> list[Finding]:
    """The positive class's recall and precision, and false alarms in medicine or where their share is greater."""
    cells, figures = results.sample.tally.cells[positive], results.metrics.classes[positive]
    found = [Finding("most_missed", (positive,), "recall", wanted=True)] if cells.support else []
    if cells.support and cells.others and cells.predicted:
        found.append(Finding("positive_class", (positive,), "precision"))
    for miss in (miss for miss in misses if miss.classes != (positive,)):
        worse = figures["specificity"].numbers[2] < (figures["recall"].high or 1)
        if worse or results.settings.vocabulary == "medicine":
            found.append(miss._replace(kind="false_alarms"))
    return found
