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
    """The findings on what goes wrong, the worst first.

    A share is judged by its upper limit, so both its size and its evidence count.
    """
    tally, rows, scenario = results.sample.tally, results.metrics.classes, results.scenario
    answered = [Hits(cases, size) for cases, size in zip(results.tally.rows, scenario.run.sizes, strict=True)]
    level = results.settings.level

    def upper_limit(finding: Finding) -> float:
        """The upper limit of the share that a finding is about."""
        if finding.kind == "unanswered_class":
            hits = answered[finding.classes[0]]
            return float(wilson(hits.right, hits.missed, level.z)[1])
        return rows[finding.classes[0]][finding.metric].numbers[2]

    misses = [Finding("most_missed", (i,), "recall") for i in classes if tally.cells[i].fn]
    alarms = [Finding("precision", (i,), "precision") for i in classes if tally.cells[i].fp and tally.rows[i]]
    failures, other_weak = misses, []
    if tally.size > 2:
        weak = weak_classes(results.recalls, classes, level.significance) if misses else ()
        tested = [Finding("weakest_class", (i,), "recall") for i in weak]
        failures = sorted(tested or misses, key=upper_limit)[:1]
        other_weak = [i for i in weak if (i,) != failures[0].classes]
        failures += sorted((alarm for alarm in alarms if upper_limit(alarm) < 0.5), key=upper_limit)[:1]
    elif scenario.positive_is_known or len(classes) == 1:
        failures = _of_a_positive_class(results, classes[0] if len(classes) == 1 else scenario.positive or 0, misses)
    elif misses:
        failures = misses + sorted(alarms, key=upper_limit)[:1]
    if scenario.run.unanswered:
        failures += [
            Finding("unanswered_class", (i,)) for i in weak_classes(answered, range(tally.size), level.significance)[:1]
        ]
    for place, finding in enumerate(sorted(failures, key=upper_limit)):
        yield finding._replace(strong=upper_limit(finding) < _GRAVE, wanted=finding.wanted or not place)
    if other_weak:
        yield Finding("other_weak_classes", tuple(other_weak))


def _of_a_positive_class(results: Results, positive: int, misses: list[Finding]) -> list[Finding]:
    """The positive class's recall and precision, and false alarms in medicine or where their share is greater."""
    cells, figures = results.sample.tally.cells[positive], results.metrics.classes[positive]
    failures = [Finding("most_missed", (positive,), "recall", wanted=True)] if cells.support else []
    if cells.support and cells.others and cells.predicted:
        failures.append(Finding("positive_class", (positive,), "precision"))
    for miss in (miss for miss in misses if miss.classes != (positive,)):
        worse = figures["specificity"].numbers[2] < (figures["recall"].high or 1)
        if worse or results.settings.vocabulary == "medicine":
            failures.append(miss._replace(kind="false_alarms"))
    return failures
