"""The summary's judgement: which findings the evidence supports, and the few that most change a decision."""

from collections.abc import Iterator

from confusion_calculator.core.label_sets import LabelSets
from confusion_calculator.report.failures import failures_of
from confusion_calculator.report.kinds import BOOKKEEPING, FAILURES, RANKS, Finding, FindingKind
from confusion_calculator.scenario.headline import f_key
from confusion_calculator.scenario.results import Results
from confusion_calculator.scenario.settings import SETTINGS
from confusion_calculator.stats.baseline import Contest
from confusion_calculator.stats.binomial import cases_for_margin
from confusion_calculator.stats.estimate import Estimate, Level
from confusion_calculator.stats.metrics import BRIEF, Metrics, measure_sample

MOST_FINDINGS = 5
# A class with fewer cases than this is too small to judge.
FEW_CASES = 10
# A class is rare if the biggest has at least this many times its cases.
IMBALANCE = 2
# Imbalance flatters the accuracy where that exceeds balanced accuracy by this much.
FLATTERING_GAP = 0.07
# Two classes look swapped if at least this share of each is predicted as the other.
SWAPPED_SHARE = 2 / 3
# With any of these, more cases are not what is needed.
_SETTLED: frozenset[FindingKind] = frozenset(["worse_than_chance", "swapped_pair", "below_baseline", "flattered"])
# More cases are within reach up to this many times those at hand, held between these bounds.
_REACH, _REACH_BOUNDS = 5, (1_000, 10_000)
# A margin of a half or more needs no cases at all, so a wider one is taken as this.
_WIDEST_MARGIN = 0.499


def find(results: Results) -> list[Finding]:
    """The findings that get a place in the summary, in the order in which they are told, and then the bookkeeping."""
    ranked = sorted(supported(results), key=lambda finding: RANKS[finding.kind])
    claims = [finding for finding in ranked if finding.kind not in BOOKKEEPING]
    by_need = sorted(claims, key=lambda claim: not claim.wanted and RANKS[claim.kind] > RANKS["accuracy"])
    told = [finding for finding in claims if finding in by_need[:MOST_FINDINGS]]
    # Unanswered cases come first, and otherwise a class that is mostly missed, before the accuracy that hides it.
    hidden = next((claim.classes[1:] for claim in told if claim.kind == "flattered" and claim.strong), None)
    if results.scenario.run.unanswered:
        told.sort(key=lambda claim: claim.kind != "accuracy")
    elif hidden and told[0].kind == "accuracy":
        told.sort(key=lambda claim: not (claim.kind in FAILURES - {"positive_class"} and claim.classes == hidden))
    return [*told, *(finding for finding in ranked if finding.kind in BOOKKEEPING)]


def supported(results: Results) -> Iterator[Finding]:
    """Every finding that the evidence supports, before the limit."""
    tally, run = results.sample.tally, results.scenario.run
    if run.cases.sets:
        yield from _of_sets(results, run.cases.sets)
        return
    if results.contest is None:
        yield Finding("empty")
        return
    if run.cases.ratings:
        yield from _of_two_raters(results)
        return
    background = results.background
    classes = [i for i in tally.in_use if i != background]
    verdict = list(_verdict(results, results.contest)) if background is None else [Finding("background", (background,))]
    if background is None or run.unanswered:
        yield Finding("accuracy")
    # Past two classes, a failure says more than the imbalance that hides it.
    yield from (finding._replace(wanted=finding.kind != "flattered" or tally.size == 2) for finding in verdict)
    failures = list(failures_of(results, classes))
    yield from failures
    yield from (finding._replace(wanted=True) for finding in _cautions(results, classes))
    if f_key(results.scenario) == "f_beta":
        yield Finding("f_score", wanted=True)
    if background is None:
        grave = any(failure.strong for failure in failures) or any(finding.kind in _SETTLED for finding in verdict)
        yield from _agreement(results, fails_gravely=grave)
        if results.metrics.overall["mcc"].defined:
            yield from _more_cases(results, {finding.kind for finding in verdict})
    yield from _bookkeeping(results, classes)


def _of_sets(results: Results, sets: LabelSets) -> Iterator[Finding]:
    """The findings on sets of labels, of which the matrix shows one."""
    yield Finding("all_labels")
    yield Finding("shown_label")
    if sets.unanswered:
        yield Finding("unanswered_sets", cases=sets.unanswered)
    if sets.units:
        yield Finding("units_of_sets")
    yield from (finding for finding in _bookkeeping(results, []) if finding.kind == "skipped_rows")


def _of_two_raters(results: Results) -> Iterator[Finding]:
    """The findings on a matrix in which neither side is the truth."""
    yield Finding("pair")
    yield from (Finding("commonest_difference", (i, j), cases=cases) for cases, i, j in results.confusions[:1])
    yield from (finding for finding in _bookkeeping(results, []) if finding.kind != "unanswered")


def _bookkeeping(results: Results, classes: list[int]) -> Iterator[Finding]:
    """The findings that say what the figures are of, and what they leave out."""
    tally, run = results.sample.tally, results.scenario.run
    if run.unanswered and not results.population:
        yield Finding("unanswered")
    if tally.size == len(classes) == 2 and not results.scenario.positive_is_known:
        yield Finding("both_classes", (0, 1))
    if results.extent:
        yield Finding("design")
    if unused := tuple(i for i in range(tally.size) if i not in tally.in_use):
        yield Finding("left_out", unused)
    if run.removed:
        yield Finding("removed_classes")
    if run.skipped > sum(run.unanswered) or (run.source and run.source.set_aside):
        yield Finding("skipped_rows")


def _strict(results: Results) -> Metrics:
    """The figures with intervals wide enough to base a claim on, which those of a low confidence are not."""
    level = results.settings.level
    if level.tail <= level.significance:
        return results.metrics
    sample = results.scenario.sample_of(results.scenario.run, results.population, Level(1 - 2 * level.significance))
    return measure_sample(sample, results.labels, {*BRIEF, *results.metrics.ratings})


def _verdict(results: Results, contest: Contest) -> Iterator[Finding]:
    """The findings on whether the model beats always guessing the biggest class, and on what misleads in that."""
    tally, significance = results.sample.tally, results.settings.level.significance
    biggest = contest.guess
    if len(tally.with_cases) == 1:
        yield Finding("one_class", (biggest,))
        return
    only_guess = tally.columns.index(tally.total) if tally.total in tally.columns else None
    beats = contest.p_value < significance
    if beats:
        yield Finding("beats_baseline", (biggest,))
    elif tally.correct < tally.rows[biggest] and contest.trailing_p_value < significance:
        yield Finding("below_baseline", (biggest,))
    elif only_guess is None:
        yield Finding("cannot_tell", (biggest,))
    if only_guess is not None:
        yield Finding("one_prediction", (only_guess, biggest))

    metrics = _strict(results)
    mcc, balanced = metrics.overall["mcc"], metrics.overall["balanced_accuracy"]
    chance = 1 / len(tally.with_cases)
    recalls = {i: metrics.classes[i]["recall"].numbers for i in tally.with_cases}
    rare = [i for i in tally.with_cases if IMBALANCE * tally.rows[i] <= tally.rows[biggest]]
    # Ratings that are all one step off hit less often than chance would, though nothing is swapped.
    in_step = results.scenario.ordering.is_scale and (metrics.overall["kappa_quadratic"].value or 0) > 0
    if mcc.defined and mcc.numbers[2] < 0 and balanced.numbers[0] < chance and not in_step:
        yield Finding("worse_than_chance")
    elif pair := _swapped_pair(results):
        yield Finding("swapped_pair", pair)
    elif rare and not beats and mcc.defined and mcc.numbers[1] > 0 and balanced.numbers[1] > chance:
        best = max(rare, key=recalls.__getitem__)
        if min(recalls[best][0], recalls[biggest][0]) >= 0.5:
            yield Finding("finds_rare_class", (best,))
            return
    # Ratings are not judged by balanced accuracy, and a point of the scale that is missed shows as the weakest class.
    gap = 0 if results.scenario.ordering.is_scale else metrics.overall["accuracy"].numbers[0] - balanced.numbers[0]
    if rare and gap >= FLATTERING_GAP:
        missed = min(rare, key=lambda i: recalls[i][2])
        hidden = recalls[missed][2] < 0.5 < recalls[biggest][1] and len(tally.with_cases) == 2
        yield Finding("flattered", (biggest, missed), strong=hidden and only_guess is None)


def _swapped_pair(results: Results) -> tuple[int, int] | None:
    """Two of several classes whose cases nearly all went to each other."""
    rows, counts = results.sample.tally.rows, results.sample.tally.counts
    judged = [i for i, cases in enumerate(results.tally.rows) if cases >= FEW_CASES and rows[i]]
    judged = judged if len(results.tally.in_use) > 2 else []
    mostly = {i: counts[i].index(most) for i in judged if (most := max(counts[i])) >= SWAPPED_SHARE * rows[i]}
    return next(((i, j) for i, j in mostly.items() if i < j and mostly.get(j) == i), None)


def _cautions(results: Results, classes: list[int]) -> Iterator[Finding]:
    """The findings on classes that are never predicted, never occur, or have too few cases to judge."""
    rows, columns = results.sample.tally.rows, results.sample.tally.columns
    if never_predicted := tuple(i for i in classes if not columns[i]):
        yield Finding("never_predicted", never_predicted)
    if never_occurs := tuple(i for i in classes if not rows[i]):
        yield Finding("never_occurs", never_occurs)
    if few := tuple(i for i in classes if 0 < results.tally.rows[i] < FEW_CASES):
        yield Finding("few_cases", few)


def _agreement(results: Results, *, fails_gravely: bool) -> Iterator[Finding]:
    """The findings on kappa, or on a scale. A word for kappa would only soothe after a grave failure."""
    if not results.scenario.ordering.is_scale:
        if not fails_gravely and results.metrics.overall["mcc"].defined:
            yield Finding("agreement")
    elif results.metrics.overall["kappa_quadratic"].defined:
        yield Finding("scale_agreement", wanted=True)
        _, low, high = _strict(results).ratings["mean_signed_difference"].numbers
        yield Finding("rating_bias", strong=low > 0 or high < 0, wanted=True)


def _more_cases(results: Results, verdict: set[FindingKind]) -> Iterator[Finding]:
    """The finding on how many more cases would narrow an interval to the wanted margin.

    It is about accuracy if that interval is wide, and otherwise about the widest headline share.
    """
    tally, scenario = results.tally, results.scenario
    margin = scenario.settings.margin_points / 100
    asked = scenario.settings.margin_points != SETTINGS["margin_points"].default
    if verdict & _SETTLED and not asked:
        return
    figure, cases, finding = results.metrics.overall["accuracy"], tally.total, Finding("more_cases", (), "accuracy")
    if _half_width(figure) <= margin:
        classes, positive = results.metrics.classes, scenario.positive
        shares = [(i, "recall") for i in results.sample.tally.with_cases]
        if positive is not None:
            shares = [(positive, "recall"), (positive, "precision")]
        i, key = max(shares, key=lambda share: _half_width(classes[share[0]][share[1]]))
        figure, finding = classes[i][key], Finding("more_cases", (i,), key)
        cases = tally.rows[i] if key == "recall" else tally.columns[i]
    if _half_width(figure) > margin:
        needed = cases_for_margin(figure.numbers[0], margin, scenario.settings.level.z)
        if scenario.settings.level.exact:
            # Exact limits lie about half a case further out on each side.
            needed += round(1 / margin)
        units = results.extent.units if results.extent else tally.total
        if results.extent or results.population:
            # The interval's own width tells how many independent cases these are worth.
            cases = cases_for_margin(
                figure.numbers[0], min(_half_width(figure), _WIDEST_MARGIN), scenario.settings.level.z
            )
            cases += round(1 / _half_width(figure)) if scenario.settings.level.exact else 0
        more = -(-max(needed - cases, 1) * units // max(cases, 1))
        if asked or more <= min(max(_REACH * units, _REACH_BOUNDS[0]), _REACH_BOUNDS[1]):
            yield finding._replace(cases=more, wanted=asked or "cannot_tell" in verdict)


def _half_width(figure: Estimate) -> float:
    return 0.0 if figure.high is None or figure.low is None else (figure.high - figure.low) / 2
