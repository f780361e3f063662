"""A paragraph on how a report's figures were made, ready for a paper's methods section."""

from collections.abc import Iterable, Iterator, Sequence

from confusion_calculator.answers import formatting
from confusion_calculator.answers.designs import columns_of, roughly, units_counted
from confusion_calculator.answers.figures import distinct, tiles
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.cases import ABSENT
from confusion_calculator.core.phrases import conditions_text, counted
from confusion_calculator.core.typed import plain
from confusion_calculator.core.version import VERSION
from confusion_calculator.report.about import changes_of
from confusion_calculator.report.report import ReportContent
from confusion_calculator.scenario.ordering import step_length
from confusion_calculator.scenario.settings import INTERVALS
from confusion_calculator.scenario.subject import headed
from confusion_calculator.stats.class_metrics import AVERAGED
from confusion_calculator.stats.designs.draws import Draws
from confusion_calculator.stats.metrics import EVERY_METRIC
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS

# How the interval is made, for the metrics whose is not a proportion's.
_F_SCALE, _LOG = "the same carried over to the F scale", "log intervals"
_DELTA = "Wilson intervals at the effective sample size that the delta method gives on a smoothed matrix"
_INTERVALS = {
    **dict.fromkeys(["f1", "f_beta"], _F_SCALE),
    "youden_j": "Newcombe's interval",
    **dict.fromkeys(["lr_positive", "lr_negative", "odds_ratio"], _LOG),
    **{key: _DELTA for key, metric in OVERALL_METRICS.items() if metric.gradient},
    "mean_signed_difference": _DELTA,
}


def methods_paragraph(report: ReportContent, more: Iterable[str] = ()) -> str:
    """The paragraph on methods. It covers the tiles, the table of classes and the answers.

    `more` has the keys of any other metrics that the format shows.
    """
    scenario, answers = report.results.scenario, report.answers.values()
    shown = {*(tile.metric.key for tile in tiles(scenario)), *AVERAGED, *more}
    shown.update(key for answer in answers for key in answer.metrics)
    if any(sentence.kind == "agreement" for sentence in report.sentences):
        shown.add("kappa")
    v = Voice(report.results)
    parts = [*_cases(v), *_design(v), *_intervals(v, distinct(filter(shown.__contains__, EVERY_METRIC), scenario))]
    if scenario.run.cases.sets:
        parts = [*_cases(v), f"Figures were calculated with confusion-calculator {VERSION}.", method_line(report)]
    return " ".join([*parts, *_tests(v, report), *filter(None, (answer.method() for answer in answers))])


def method_line(report: ReportContent) -> str:
    """One or two sentences on how the intervals were made, to stand under the figures."""
    settings, v = report.results.settings, Voice(report.results)
    if report.results.population and not report.results.extent:
        return f"Intervals are {v.confidence} confidence intervals for a stratified sample."
    if report.results.scenario.run.cases.sets:
        return f"Intervals are {v.confidence} confidence intervals."
    if report.results.scenario.run.cases.ratings:
        units = "units" if report.results.extent else "items"
        return f"Intervals are {v.confidence} confidence intervals, for these raters on other {units} like these."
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


def _cases(v: Voice) -> Iterator[str]:
    """Who was counted, and every choice that changed the counts."""
    run, subject = v.results.scenario.run, v.results.subject
    cases, unanswered = sum(run.sizes), sum(run.unanswered)
    classes = v.say("in {size} classes", size=len(run.labels))
    classes += v.say(", with {name} as the positive class", name=subject.positive) if subject.positive else ""
    yield v.say(
        "The analysis{of} included {cases}{where} {classes}.",
        of=f" of {subject.model}" if subject.model else "",
        cases=v.counted(cases, "case"),
        where=f" where {conditions_text(run.conditions)}," if run.conditions else "",
        classes="with a set of labels each" if run.cases.sets else classes,
    )
    if subject.raters:
        yield f"The matrix has {subject.raters}, and leaves out the items that have no label for its rows."
    if unanswered:
        text = "The model gave no prediction for {unanswered:,} of them, and the figures describe the other {rest:,}."
        yield v.say(text, unanswered=unanswered, rest=cases - unanswered)
    if run.source and (left_out := run.source.set_aside):
        reasons = formatting.listed([f"{out.rows:,} ({out.reason})" for out in left_out], len(left_out))
        yield f"Of the file's {counted(run.source.rows, 'row')}, it left out {reasons}."
    elif unlabelled := run.skipped - unanswered:
        yield v.say("It left out {rows} without an actual class.", rows=counted(unlabelled, "row"))
    if changes := changes_of(run):
        yield f"Before counting, {'; '.join(changes)}."


def _intervals(v: Voice, keys: Sequence[str]) -> Iterator[str]:
    """How the figures under these keys, and their intervals, were made."""
    results, settings = v.results, v.results.settings
    basis = "" if results.extent else "treating the cases as independent"
    if results.population:
        basis = "at the real class sizes"
    yield headed(f"Figures were calculated with confusion-calculator {VERSION}", v.say(basis)) + "."
    methods: dict[str, list[str]] = {"{method} intervals": ["proportions"], _F_SCALE: [], _LOG: []}
    for key in filter(_INTERVALS.__contains__, keys):
        methods.setdefault(_INTERVALS[key], []).append("the F score" if key == "f1" else v.term(key))
    methods.setdefault(_DELTA, []).append("macro and weighted averages")
    clauses = [f"for {formatting.listed(names, len(names))}, {how}" for how, names in methods.items() if names]
    if results.population and not results.extent:
        clauses = [
            v.say("for each class's figures, {{method}} limits propagated from the strata"),
            f"for the rest, {_DELTA}",
        ]
    made = "; ".join(clauses).replace("{method}", INTERVALS[settings.interval])
    yield f"Intervals are {v.confidence} confidence intervals: {made}."
    yield v.say("Those of averages over the classes are corrected by jackknife for small classes.")
    if "kappa" in keys and not (results.extent or results.population):
        yield "Kappa's standard error is Fleiss, Cohen and Everitt's."
    if results.scenario.ordering.is_scale:
        yield _scale(v)
    if any(figure.note for row in results.metrics.averages.values() for figure in row.values()):
        yield "Averages count an undefined figure as 0."
    if len(results.tally.in_use) < results.tally.size:
        yield v.say("Classes with no actual or predicted cases were left out of the averages.")


def _tests(v: Voice, report: ReportContent) -> Iterator[str]:
    """The tests behind the summary's claims."""
    results, exact = v.results, v.results.tests_exactly
    if results.scenario.run.cases.ratings or results.scenario.run.cases.sets:
        return
    yield v.say(
        "Accuracy was tested against always guessing the biggest class on the same cases, with McNemar's {kind} test, "
        "one-sided at the {level:.3g} level.",
        kind="exact" if exact else "score",
        level=results.settings.level.significance,
    )
    if any(sentence.kind == "weakest_class" for sentence in report.sentences):
        yield v.say(
            "The recall of each class was tested against that of the rest with {test} and Holm's "
            "correction, at the same level.",
            test="Fisher's exact test" if exact else "a likelihood-ratio test",
        )


def _design(v: Voice) -> Iterator[str]:
    """The sentences on a sample's units, weights and strata."""
    design, extent = v.results.scenario.run.cases.design, v.results.extent
    if design is None or extent is None:
        return
    draws = Draws(v.results.scenario.run)
    units, strata = draws.extent(draws.shown.predicted != ABSENT)
    parts = [] if design.unit is None else [units_counted(design, units)]
    parts += [] if design.stratum is None else [counted(strata, "stratum", "strata")]
    yield v.say(
        "The design has {columns}.{size} {weighted}Standard errors are linearised (Taylor series), for "
        "units drawn with replacement{within}, on {degrees_of_freedom} of freedom. Every interval and test is "
        "taken at the figure's own effective sample size with Student's t, adapted from Korn and Graubard (1998); "
        "where few units "
        "show any variation, that size is moved towards the number of units. For accuracy it is about {cases}. Limits "
        "also allow for {unseen} that the sample may have missed.",
        unseen="heavy cases" if design.unit is None else "heavy cases and failing units",
        columns=columns_of(design),
        size=f" There are {' in '.join(parts)}." if parts else "",
        weighted="The estimates are weighted, and the counts are not. " if extent.weighted else "",
        within=" within strata" if design.stratum is not None else "",
        degrees_of_freedom=counted(extent.degrees_of_freedom, "degree"),
        cases=roughly(extent.effective_cases),
    )


def _scale(v: Voice) -> str:
    """The sentence on classes that are taken as an ordered scale."""
    scale = v.tally.scale
    step = step_length(v.results.labels, scale)
    ranked = sorted(zip(scale.marks, v.results.labels, strict=True))
    return v.say(
        "The classes were taken as a scale, from low to high: {names}, at {steps} steps{length}.",
        length=f" of {plain(step)}" if step else "",
        names=", ".join(label for _, label in ranked),
        steps=formatting.listed([f"{mark / scale.step:g}" for mark, _ in ranked], len(ranked)),
    )
