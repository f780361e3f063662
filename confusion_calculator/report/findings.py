"""The summary's judgement: which findings the evidence supports, and the few that most change a decision."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from confusion_calculator.report.weak_classes import weak_classes
from confusion_calculator.scenario.headline import f_key
from confusion_calculator.scenario.results import Results
from confusion_calculator.scenario.settings import SETTINGS
from confusion_calculator.stats.baseline import Contest
from confusion_calculator.stats.binomial import cases_for_margin
from confusion_calculator.stats.estimate import Estimate, Level
from confusion_calculator.stats.metrics import BRIEF, Metrics, measure_sample

# In the order in which they are told, which is also the order in which they get a place.
Kind = Literal[
    "empty",
    "background",
    "one_class",
    "worse_than_chance",
    "swapped_pair",
    "one_prediction",
    "accuracy",
    "beats_baseline",
    "cannot_tell",
    "below_baseline",
    "finds_rare_class",
    "flattered",
    "design",
    "scale_agreement",
    "rating_bias",
    "never_predicted",
    "positive_class",
    "both_classes",
    "weakest_class",
    "few_cases",
    "never_occurs",
    "left_out",
    "f_score",
    "commonest_confusion",
    "agreement",
    "more_cases",
    "removed_classes",
    "skipped_rows",
]

MOST_FINDINGS = 5
FEW_CASES = 10
IMBALANCE = 2
FLATTERING_GAP = 0.07
SWAPPED_SHARE = 2 / 3
_RANKS = {kind: rank for rank, kind in enumerate(get_args(Kind))}
# These say what the figures are of, so the limit never cuts them.
_KEPT: frozenset[Kind] = frozenset(
    ["background", "accuracy", "design", "both_classes", "removed_classes", "skipped_rows"]
)
# With any of these, more cases are not what is needed.
_SETTLED: frozenset[Kind] = frozenset(["worse_than_chance", "swapped_pair", "below_baseline", "flattered"])
# More cases are within reach up to this many times those at hand, held between these bounds.
_REACH, _REACH_BOUNDS = 5, (1_000, 10_000)


class Finding(NamedTuple):
    kind: Kind
    classes: tuple[int, ...] = ()
    metric: str = ""
    cases: int = 0
    # Whether the evidence allows the stronger of its two wordings.
    strong: bool = False
    # The user asked for it, or it is the way out of a doubt, so it gets a place before its turn.
    wanted: bool = False


def _priority(finding: Finding) -> tuple[bool, bool, int]:
    rank = _RANKS[finding.kind]
    return finding.kind not in _KEPT, not finding.wanted and rank > _RANKS["accuracy"], rank


def find(results: Results) -> list[Finding]:
    found = sorted(supported(results), key=_priority)
    unanswered = bool(results.scenario.run.unanswered)

    def place(finding: Finding) -> float:
        if finding.kind == "accuracy" and unanswered:
            return -1
        # A class that is mostly missed matters more than the accuracy that hides it.
        return _RANKS["accuracy"] - 0.5 if finding.kind == "flattered" and finding.strong else _RANKS[finding.kind]

    return sorted(found[:MOST_FINDINGS], key=place)


def supported(results: Results) -> Iterator[Finding]:
    """Every finding that the evidence supports, before the limit."""
    tally, run = results.sample.tally, results.scenario.run
    if results.contest is None:
        yield Finding("empty")
        return
    background = results.background
    classes = [i for i in tally.in_use if i != background]
    verdict = list(_verdict(results, results.contest)) if background is None else [Finding("background", (background,))]
    if background is None or run.unanswered:
        yield Finding("accuracy")
    yield from verdict
    if results.extent:
        yield Finding("design")
    yield from _cautions(results, classes)
    yield from _details(results, classes)
    if background is None:
        yield from _agreement(results)
        if results.metrics.overall["mcc"].defined:
            yield from _more_cases(results, {finding.kind for finding in verdict})
    if unused := tuple(i for i in range(tally.size) if i not in tally.in_use):
        yield Finding("left_out", unused)
    if run.removed:
        yield Finding("removed_classes")
    if run.skipped > sum(run.unanswered) or (run.source and run.source.left_out):
        yield Finding("skipped_rows")


def _strict(results: Results) -> Metrics:
    """The figures with intervals wide enough to base a claim on, which those of a low confidence are not."""
    level = results.settings.level
    if level.tail <= level.significance:
        return results.metrics
    sample = results.scenario.sample_of(results.scenario.run, results.population, Level(1 - 2 * level.significance))
    return measure_sample(sample, results.labels, {*BRIEF, *results.metrics.ratings})


def _verdict(results: Results, contest: Contest) -> Iterator[Finding]:
    tally, significance = results.sample.tally, results.settings.level.significance
    biggest = contest.guess
    if len(tally.with_cases) == 1:
        yield Finding("one_class", (biggest,))
        return
    only_guess = tally.columns.index(tally.total) if tally.total in tally.columns else None
    beats = contest.p_value < significance
    if beats:
        yield Finding("beats_baseline", (biggest,))
    elif tally.correct < tally.rows[biggest] and contest.chance_of_trailing < significance:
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
    if mcc.defined and mcc.numbers[2] < 0 and balanced.numbers[0] < chance:
        yield Finding("worse_than_chance")
    elif pair := _swapped_pair(results):
        yield Finding("swapped_pair", pair)
    elif rare and not beats and mcc.defined and mcc.numbers[1] > 0 and balanced.numbers[1] > chance:
        best = max(rare, key=recalls.__getitem__)
        if recalls[best][0] >= 0.5:
            yield Finding("finds_rare_class", (best,))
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
    rows, columns = results.sample.tally.rows, results.sample.tally.columns
    if never_predicted := tuple(i for i in classes if not columns[i]):
        yield Finding("never_predicted", never_predicted)
    if never_occurs := tuple(i for i in classes if not rows[i]):
        yield Finding("never_occurs", never_occurs)
    if few := tuple(i for i in classes if 0 < results.tally.rows[i] < FEW_CASES):
        yield Finding("few_cases", few)


def _details(results: Results, classes: list[int]) -> Iterator[Finding]:
    tally, scenario = results.sample.tally, results.scenario
    positive, asked_for_beta = scenario.positive, f_key(scenario) == "f_beta"
    if positive is not None:
        subject = positive if len(classes) == len(tally.in_use) else classes[0]
        if len(classes) == 2 and not scenario.positive_is_known:
            yield Finding("both_classes", (0, 1))
        elif len(tally.with_cases) > 1 and tally.columns[subject]:
            yield Finding("positive_class", (subject,), wanted=asked_for_beta)
        return
    if asked_for_beta:
        yield Finding("f_score", wanted=True)
    if tally.correct < tally.total:
        if weak := weak_classes(results.recalls, classes, results.settings.level.significance):
            yield Finding("weakest_class", weak.classes, strong=weak.alone)
        yield Finding("commonest_confusion")


def _agreement(results: Results) -> Iterator[Finding]:
    if not results.scenario.ordering.is_scale:
        if results.metrics.overall["mcc"].defined:
            yield Finding("agreement")
    elif results.metrics.overall["kappa_quadratic"].defined:
        yield Finding("scale_agreement")
        _, low, high = _strict(results).ratings["mean_signed_difference"].numbers
        yield Finding("rating_bias", strong=low > 0 or high < 0)


def _more_cases(results: Results, verdict: set[Kind]) -> Iterator[Finding]:
    """Speaks of accuracy if its interval is wide, and otherwise of the widest headline share."""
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
            cases = cases_for_margin(figure.numbers[0], min(_half_width(figure), 0.499), scenario.settings.level.z)
            cases += round(1 / _half_width(figure)) if scenario.settings.level.exact else 0
        more = -(-max(needed - cases, 1) * units // max(cases, 1))
        if asked or more <= min(max(_REACH * units, _REACH_BOUNDS[0]), _REACH_BOUNDS[1]):
            yield finding._replace(cases=more, wanted=asked or "cannot_tell" in verdict)


def _half_width(figure: Estimate) -> float:
    return 0.0 if figure.high is None or figure.low is None else (figure.high - figure.low) / 2
