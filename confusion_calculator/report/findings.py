"""The summary's judgement: which findings the evidence supports, most important first."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.binomial import cases_for_margin, chance_of_at_least
from confusion_calculator.stats.estimate import Estimate, Level
from confusion_calculator.stats.metrics import BRIEF, measure

Kind = Literal[
    "empty",
    "accuracy",
    "background",
    "one_class",
    "one_prediction",
    "beats_baseline",
    "cannot_tell",
    "below_baseline",
    "worse_than_chance",
    "swapped_pair",
    "finds_rare_class",
    "flattered",
    "never_predicted",
    "never_occurs",
    "few_cases",
    "positive_class",
    "both_classes",
    "weakest_class",
    "commonest_confusion",
    "agreement",
    "more_cases",
    "left_out",
    "skipped_rows",
]

FEW_CASES = 10
IMBALANCE = 2
FLATTERING_GAP = 0.07
SWAPPED_SHARE = 2 / 3
_BACKGROUND_NAMES = {"background", "bg", "background fn", "background fp"}


class Finding(NamedTuple):
    kind: Kind
    classes: tuple[int, ...] = ()
    metric: str = ""
    cases: int = 0


def find(results: Results) -> Iterator[Finding]:
    tally = results.tally
    if not tally.total:
        yield Finding("empty")
        return
    background = _background(results)
    classes = [i for i in tally.in_use if i != background]
    verdict = (
        [Finding("accuracy"), *_verdict(results)] if background is None else [Finding("background", (background,))]
    )
    if background is not None and results.scenario.uncounted.unanswered:
        yield Finding("accuracy")
    yield from verdict
    yield from _cautions(results, classes)
    yield from _details(results, classes)
    if background is None and results.metrics.overall["mcc"].defined:
        yield Finding("agreement")
        # With swapped labels, more cases are not what is needed.
        if not any(finding.kind in ("worse_than_chance", "swapped_pair") for finding in verdict):
            yield from _more_cases(results)
    if unused := tuple(i for i in range(tally.size) if i not in tally.in_use):
        yield Finding("left_out", unused)
    uncounted = results.scenario.uncounted
    if uncounted.skipped > sum(uncounted.unanswered) or (uncounted.source and uncounted.source.left_out):
        yield Finding("skipped_rows")


def _background(results: Results) -> int | None:
    for i in results.tally.in_use:
        if results.labels[i].casefold().strip("_ ") in _BACKGROUND_NAMES and not results.tally.cells[i].tp:
            return i if len(results.tally.in_use) > 1 else None
    return None


def _verdict(results: Results) -> Iterator[Finding]:
    tally, level = results.tally, results.settings.level
    biggest = tally.rows.index(max(tally.rows))
    if len(tally.with_cases) == 1:
        yield Finding("one_class", (biggest,))
        return
    errors, others = tally.total - tally.correct, tally.total - tally.rows[biggest]
    only_guess = tally.columns.index(tally.total) if tally.total in tally.columns else None
    beats = results.baseline_p_value is not None and results.baseline_p_value < level.significance
    if beats:
        yield Finding("beats_baseline", (biggest,))
    elif chance_of_at_least(errors, tally.total, others, tally.total) < level.significance:
        yield Finding("below_baseline", (biggest,))
    elif only_guess is None:
        yield Finding("cannot_tell", (biggest,))
    if only_guess is not None:
        yield Finding("one_prediction", (only_guess, biggest))

    overall = results.metrics.overall
    if level.tail > level.significance:
        overall = measure(tally, results.labels, Level(1 - 2 * level.significance), BRIEF).overall
    mcc, balanced = overall["mcc"], overall["balanced_accuracy"]
    chance = 1 / len(tally.with_cases)
    imbalanced = tally.rows[biggest] >= IMBALANCE * min(tally.rows[i] for i in tally.with_cases)
    if mcc.defined and mcc.numbers[2] < 0 and balanced.numbers[0] < chance:
        yield Finding("worse_than_chance")
    elif pair := _swapped_pair(results):
        yield Finding("swapped_pair", pair)
    elif imbalanced and not beats and mcc.defined and mcc.numbers[1] > 0 and balanced.numbers[1] > chance:
        rare = [i for i in tally.with_cases if IMBALANCE * tally.rows[i] <= tally.rows[biggest]]
        best = max(rare, key=lambda i: tally.cells[i].tp / tally.rows[i])
        if 2 * tally.cells[best].tp >= tally.rows[best]:
            yield Finding("finds_rare_class", (best,))
    if imbalanced and overall["accuracy"].numbers[0] - balanced.numbers[0] >= FLATTERING_GAP:
        yield Finding("flattered", (biggest,))


def _swapped_pair(results: Results) -> tuple[int, int] | None:
    """Two of several classes whose cases nearly all went to each other."""
    rows, counts = results.tally.rows, results.tally.counts
    judged = [i for i, cases in enumerate(rows) if cases >= FEW_CASES and len(results.tally.in_use) > 2]
    mostly = {i: counts[i].index(most) for i in judged if (most := max(counts[i])) >= SWAPPED_SHARE * rows[i]}
    return next(((i, j) for i, j in mostly.items() if i < j and mostly.get(j) == i), None)


def _cautions(results: Results, classes: list[int]) -> Iterator[Finding]:
    rows, columns = results.tally.rows, results.tally.columns
    if never_predicted := tuple(i for i in classes if not columns[i]):
        yield Finding("never_predicted", never_predicted)
    if never_occurs := tuple(i for i in classes if not rows[i]):
        yield Finding("never_occurs", never_occurs)
    if few := tuple(i for i in classes if 0 < rows[i] < FEW_CASES):
        yield Finding("few_cases", few)


def _details(results: Results, classes: list[int]) -> Iterator[Finding]:
    tally, positive = results.tally, results.scenario.positive
    if positive is not None:
        subject = positive if len(classes) == len(tally.in_use) else classes[0]
        if len(classes) == 2 and not results.scenario.positive_is_known:
            yield Finding("both_classes", (0, 1))
        elif len(tally.with_cases) > 1 and tally.columns[subject]:
            yield Finding("positive_class", (subject,))
        return
    if not results.confusions:
        return
    scores = {i: results.metrics.classes[i]["f1"].numbers[0] for i in classes if tally.rows[i]}
    lowest = min(scores.values(), default=0)
    weakest = tuple(i for i, score in scores.items() if score == lowest)
    if len(weakest) < len(scores):
        yield Finding("weakest_class", weakest)
    yield Finding("commonest_confusion")


def _more_cases(results: Results) -> Iterator[Finding]:
    """Speaks of accuracy if its interval is wide, and otherwise of the widest headline share."""
    tally, scenario = results.tally, results.scenario
    margin = scenario.settings.margin_points / 100
    candidates = [(Finding("more_cases", (), "accuracy"), results.metrics.overall["accuracy"], tally.total)]
    if _half_width(candidates[0][1]) <= margin:
        positive = scenario.positive
        wanted = [(i, "recall") for i in tally.with_cases]
        if positive is not None:
            wanted = [(positive, "recall"), (positive, "precision")]
        candidates = [
            (
                Finding("more_cases", (i,), key),
                results.metrics.classes[i][key],
                tally.rows[i] if key == "recall" else tally.columns[i],
            )
            for i, key in wanted
        ]
    finding, figure, cases = max(candidates, key=lambda candidate: _half_width(candidate[1]))
    if _half_width(figure) > margin:
        needed = cases_for_margin(figure.numbers[0], margin, scenario.settings.level.z)
        if scenario.settings.level.exact:
            # Exact limits lie about half a case further out on each side.
            needed += round(1 / margin)
        yield finding._replace(cases=-(-max(needed - cases, 1) * tally.total // cases))


def _half_width(figure: Estimate) -> float:
    return (figure.numbers[2] - figure.numbers[1]) / 2 if figure.defined else 0.0
