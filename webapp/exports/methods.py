"""A paragraph on how a report's figures were made, ready for a paper's methods section."""

from confusion_calculator.core.phrases import counted
from webapp import formatting
from webapp.report import Report
from webapp.scenario import INTERVALS


def methods_paragraph(report: Report) -> str:
    results = report.results
    scenario = results.scenario
    positive = "" if scenario.positive is None else f", with {results.labels[scenario.positive]} as the positive class"
    said = [
        f"Metrics were calculated with confusion-calculator from a confusion matrix of "
        f"{counted(results.tally.total, 'case')} in {results.tally.size} classes{positive}, "
        "treating the cases as independent.",
        f"Intervals are {formatting.confidence(scenario.confidence)} confidence intervals: "
        f"{INTERVALS[scenario.interval]} intervals for proportions, carried over to the F scale for F scores; "
        "Newcombe's for Youden's J; log intervals for likelihood and odds ratios, widened where a ratio divides "
        "by one or two cases; and, for balanced accuracy, MCC, the kappas and macro and weighted averages, "
        "Wilson intervals at the effective sample size that the delta method gives on a smoothed matrix.",
        "Accuracy was tested against the biggest class's share with a one-sided exact binomial test at the "
        f"{scenario.level.significance:.3g} level.",
        "Averages count an undefined metric as 0 and leave out classes with no cases and no predictions.",
    ]
    if scenario.beta != 1:
        said.append(f"F-beta uses β = {formatting.plain(scenario.beta)}.")
    if scenario.population:
        sizes = ", ".join(map(formatting.plain, scenario.population.sizes))
        said.append(
            f"Figures for real use treat each {scenario.population.of} class as a stratum of known size ({sizes}), "
            "following Olofsson et al. (2014), with uncertainty from the observed counts."
        )
    if results.comparison:
        paired = ", except accuracy, which has Tango's paired interval and McNemar's exact test"
        said.append(
            "Differences between models have square-and-add intervals for independent samples"
            f"{paired if results.comparison.pairing else ''}."
        )
    if scenario.flagged:
        said.append(
            f"The true rate behind {scenario.flagged.count:,} flags among {scenario.flagged.of:,} new cases is the "
            "Rogan-Gladen estimate, with the interval of Lang and Reiczigel (2014)."
        )
    return " ".join(said)
