"""A paragraph on how a report's figures were made, ready for a paper's methods section."""

from confusion_calculator.answers import formatting
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.typed import plain
from confusion_calculator.report.report import Report
from confusion_calculator.scenario.settings import INTERVALS


def methods_paragraph(report: Report) -> str:
    results = report.results
    scenario, settings = results.scenario, results.settings
    positive = "" if scenario.positive is None else f", with {results.labels[scenario.positive]} as the positive class"
    said = [
        f"Metrics were calculated with confusion-calculator from a confusion matrix of "
        f"{counted(results.tally.total, 'case')} in {results.tally.size} classes{positive}, "
        "treating the cases as independent.",
        f"Intervals are {formatting.confidence(settings.confidence)} confidence intervals: "
        f"{INTERVALS[settings.interval]} intervals for proportions, carried over to the F scale for F scores; "
        "Newcombe's for Youden's J; log intervals for likelihood and odds ratios, widened where a ratio divides "
        "by one or two cases; and, for balanced accuracy, MCC, the kappas and macro and weighted averages, "
        "Wilson intervals at the effective sample size that the delta method gives on a smoothed matrix.",
        "Accuracy was tested against the biggest class's share with a one-sided exact binomial test at the "
        f"{settings.level.significance:.3g} level.",
        "Averages count an undefined metric as 0 and leave out classes with no cases and no predictions.",
    ]
    if settings.beta != 1:
        said.append(f"F-beta uses β = {plain(settings.beta)}.")
    return " ".join([*said, *(answer.method() for answer in report.answers.values())])
