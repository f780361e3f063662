"""A paragraph on how a report's figures were made, ready for a paper's methods section."""

from collections.abc import Iterator

from confusion_calculator.answers import formatting
from confusion_calculator.answers.designs import columns_of, roughly, units_counted
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.typed import plain
from confusion_calculator.report.report import Report
from confusion_calculator.scenario.settings import INTERVALS


def methods_paragraph(report: Report) -> str:
    return " ".join([*_sentences(report), *(answer.method() for answer in report.answers.values())])


def method_line(report: Report) -> str:
    settings, v = report.results.settings, Voice(report.results)
    if design := report.results.scenario.run.cases.design:
        return v.say(
            "Intervals are {confidence} confidence intervals for a design with {columns}: each figure has its usual "
            "interval at the effective size that its linearised variance gives, with Student's t. So has the test "
            "against always guessing the biggest class, which is McNemar's, one-sided.",
            confidence=v.confidence,
            columns=columns_of(design),
        )
    return v.say(
        "Intervals are {confidence} confidence intervals for independent cases: {method} intervals for proportions, "
        "and the delta method for averages, MCC and kappa. The test against always guessing the biggest class is "
        "McNemar's, exact and one-sided.",
        confidence=v.confidence,
        method=INTERVALS[settings.interval],
    )


def _sentences(report: Report) -> Iterator[str]:
    results, v = report.results, Voice(report.results)
    positive, settings = results.scenario.known_positive, results.settings
    chosen = "" if positive is None else v.say(", with {name} as the positive class", name=results.labels[positive])
    yield v.say(
        "Metrics were calculated with confusion-calculator from a confusion matrix of {cases} in {size} "
        "classes{chosen}{independent}.",
        independent="" if results.extent else v.say(", treating the cases as independent"),
        cases=v.counted(results.tally.total, "case"),
        size=results.tally.size,
        chosen=chosen,
    )
    yield from _uncounted(v)
    yield from _design(v)
    yield v.say(
        "Intervals are {confidence} confidence intervals: {method} intervals for proportions, carried over to the F "
        "scale for F scores; Newcombe's for Youden's J; log intervals for likelihood and odds ratios, widened where a "
        "ratio divides by one or two cases; and, for balanced accuracy, MCC, the kappas and macro and weighted "
        "averages, Wilson intervals at the effective sample size that the delta method gives on a smoothed matrix. "
        "For balanced accuracy and those averages, a jackknife corrects the interval for the bias and variance of "
        "small classes." + ("" if results.extent else " The kappas' standard errors are Fleiss, Cohen and Everitt's."),
        confidence=v.confidence,
        method=INTERVALS[settings.interval],
    )
    if results.scenario.ordering.is_scale:
        yield _scale(v)
    yield v.say(
        "Accuracy was tested against always guessing the biggest class on the same cases, with McNemar's {kind} test, "
        "one-sided at the {level:.3g} level.",
        kind="score" if results.leading.weighted or results.extent else "exact",
        level=settings.level.significance,
    )
    if any(sentence.kind == "weakest_class" for sentence in report.sentences):
        yield v.say(
            "The recall of each class was tested against that of the rest with {test} and Holm's "
            "correction, at the same level.",
            test="a likelihood-ratio test" if results.leading.weighted or results.extent else "Fisher's exact test",
        )
    yield v.say("Averages count an undefined metric as 0 and leave out classes with no actual or predicted cases.")
    if settings.beta != 1:
        yield f"F-beta uses β = {plain(settings.beta)}."


def _uncounted(v: Voice) -> Iterator[str]:
    run = v.results.scenario.run
    if unanswered := sum(run.unanswered):
        yield v.say("The matrix leaves out {cases} that the model did not answer.", cases=v.counted(unanswered, "case"))
    if run.source and run.source.left_out:
        reasons = [f"{out.rows:,} ({out.reason})" for out in run.source.left_out]
        yield f"It counts {run.source.share} of the file, and leaves out {formatting.listed(reasons, len(reasons))}."
    elif unlabelled := run.skipped - unanswered:
        yield v.say("It leaves out {rows} without an actual class.", rows=counted(unlabelled, "row"))


def _design(v: Voice) -> Iterator[str]:
    design, extent = v.results.scenario.run.cases.design, v.results.extent
    if design is None or extent is None:
        return
    parts = [] if design.unit is None else [units_counted(design, extent.units)]
    parts += [] if design.stratum is None else [counted(extent.strata, "stratum", "strata")]
    yield v.say(
        "The design has {columns}.{size} {weighted}Standard errors are linearised (Taylor series), for "
        "units drawn with replacement{within}, on {freedom} of freedom. Every interval and test is taken at the "
        "figure's own effective sample size with Student's t, adapted from Korn and Graubard (1998); where few units "
        "show any variation, that size is moved towards the number of units. For accuracy it is about {cases}. Limits "
        "also allow for {unseen} that the sample may have missed.",
        unseen="heavy cases" if design.unit is None else "heavy cases and failing units",
        columns=columns_of(design),
        size=f" There are {' in '.join(parts)}." if parts else "",
        weighted="The estimates are weighted, and the counts are not. " * extent.weighted,
        within=" within strata" if design.stratum is not None else "",
        freedom=counted(extent.degrees_of_freedom, "degree"),
        cases=roughly(extent.effective_cases),
    )


def _scale(v: Voice) -> str:
    scale = v.tally.scale
    ranked = sorted(zip(scale.marks, v.results.labels, strict=True))
    return v.say(
        "The classes were taken as a scale, from low to high: {names}, at {steps} steps. Agreement within one step is "
        "a proportion, and the mean signed difference has the same kind of interval as the kappas.",
        names=", ".join(label for _, label in ranked),
        steps=formatting.listed([f"{mark / scale.step:g}" for mark, _ in ranked], len(ranked)),
    )
