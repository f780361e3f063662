"""Groups, against pandas, scikit-learn, SciPy and statsmodels. All counts are made up."""

import itertools
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import confusion_calculator as cc
from confusion_calculator.analyses.groups.breakdown import metric_choices
from confusion_calculator.codecs import link
from confusion_calculator.codecs.reply import as_dict
from confusion_calculator.codecs.request import read_reply, scenario_from
from confusion_calculator.core.cases import Cases, Grouping, Model, Scoring
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.core.queries import parse_query
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import regrouped
from confusion_calculator.exports.formats import FORMATS
from confusion_calculator.report.report import build_report
from confusion_calculator.scenario.display import Display
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.hits import Hits
from confusion_calculator.stats.outliers import stratified_p_value
from tests.support import essence, opened

USUAL, POOR, FINE = [[170, 30], [20, 180]], [[110, 90], [20, 180]], [[198, 2], [2, 198]]


def body(parts, column="site", **more):
    named = parts if isinstance(parts, dict) else {f"g{i}": counts for i, counts in enumerate(parts)}
    groups = [{"name": name, "counts": counts} for name, counts in named.items()]
    return {
        "counts": np.sum(list(named.values()), axis=0).tolist(),
        "groups": {"column": column, "groups": groups, **more},
    }


def report(parts, column="site", **more):
    return cc.from_counts(**body(parts, column, **more))


def named(parts):
    return [group.name for group in report(parts).groups if group.stands_out]


def cases(classes, names, seed=0):
    rng = np.random.default_rng(seed)
    actual = rng.integers(classes, size=900)
    predicted = np.where(rng.random(900) < 0.7, actual, rng.integers(classes, size=900))
    frame = pd.DataFrame({"actual": actual, "predicted": predicted, "group": rng.choice(names, 900)})
    parts = dict(iter(frame.groupby("group")))
    return parts, {name: metrics.confusion_matrix(p.actual, p.predicted).tolist() for name, p in parts.items()}


@pytest.mark.parametrize("classes", [2, 4])
def test_each_groups_figures_are_those_of_pandas_and_scikit_learn(classes):
    parts, counts = cases(classes, list("abc"))
    found = report(counts).groups
    assert [group.name for group in found] == list(parts)
    for group, part in zip(found, parts.values(), strict=True):
        pair, accuracy = (part.actual, part.predicted), group.overall.accuracy
        assert group.total == len(part)
        assert [c.precision.value for c in group.classes] == pytest.approx(metrics.precision_score(*pair, average=None))
        assert [c.recall.value for c in group.classes] == pytest.approx(metrics.recall_score(*pair, average=None))
        assert group.averages.macro.f1.value == pytest.approx(metrics.f1_score(*pair, average="macro"))
        wanted = proportion_confint((part.actual == part.predicted).sum(), len(part), method="wilson")
        assert (accuracy.low, accuracy.high) == pytest.approx(wanted)


@pytest.mark.parametrize("more", [{}, {"interval": "exact", "beta": 2, "vocabulary": "medicine", "ordered": True}])
@pytest.mark.parametrize("classes", [2, 3])
def test_every_metric_on_offer_is_the_groups_own_and_puts_the_worst_first(classes, more):
    counts = cases(classes, list("abcd"))[1]
    alone = {name: build_report(scenario_from({"counts": own, **more})).results.metrics for name, own in counts.items()}
    for key in metric_choices(scenario_from(body(counts) | more)):
        breakdown = build_report(scenario_from(body(counts, metric=key) | more)).answers["groups"].breakdown
        assert breakdown.figure.metric.key == (key or "accuracy")
        wanted = [breakdown.figure.within(alone[row.name]).numbers for row in breakdown.rows]
        assert np.array([row.value.numbers for row in breakdown.rows]) == pytest.approx(np.array(wanted))
        values = [value for value, _, _ in wanted]
        assert values == sorted(values, reverse=key.startswith("false_"))


def test_the_exact_test_is_fishers_for_one_class_and_a_sum_of_them_for_more():
    rng = np.random.default_rng(0)
    for size in (5, 40, 3000) * 10:
        tables = rng.integers(size, size=(2, 2, 2)) + np.array([0, 1])
        strata = [tuple(Hits(hits, hits + misses) for hits, misses in table) for table in tables.tolist()]
        wanted = stats.fisher_exact(tables[0], alternative="less").pvalue
        assert stratified_p_value(strata[:1]) == pytest.approx(wanted, rel=1e-6, abs=1e-20)
        first, second = (stats.hypergeom(t.sum(), t[:, 0].sum(), t[0].sum()) for t in tables)
        seen = np.arange(tables[:, 0, 0].sum() + 1)
        if size < 100:
            assert stratified_p_value(strata) == pytest.approx(first.pmf(seen) @ second.cdf(seen[::-1]), abs=1e-12)


@pytest.mark.parametrize(
    ("parts", "wanted"),
    [
        ([USUAL] * 5, []),
        ([USUAL, POOR], ["g1"]),
        ([USUAL, USUAL, POOR, USUAL], ["g2"]),
        ([USUAL, (20 * np.array(POOR)).tolist(), USUAL, USUAL], ["g1"]),
        ([USUAL, FINE, USUAL, USUAL], ["g1"]),
        ([FINE, FINE, POOR, POOR], ["g2", "g3"]),
        ([POOR, USUAL, USUAL, USUAL, FINE], ["g0", "g4"]),
        # Accuracies of 62% and 92%, from the class mix alone.
        ([[[540, 360], [5, 95]], [[60, 40], [45, 855]], [[300, 200], [25, 475]]], []),
        # Each gets 350 of 400 right.
        ([USUAL, USUAL, [[198, 2], [48, 152]], USUAL], ["g2"]),
        ([[[198, 2], [48, 152]], [[152, 48], [2, 198]]], ["g0", "g1"]),
        ([USUAL, USUAL, [[0, 1], [0, 0]], [[0, 0], [0, 0]]], []),
    ],
)
def test_who_stands_out(parts, wanted):
    assert named(parts) == wanted


def test_a_group_does_not_hide_by_leaving_cases_unanswered():
    request = body([USUAL] * 3)
    request["groups"]["groups"][1]["unanswered"] = [100, 0]
    found = cc.from_counts(**request)
    assert [group.stands_out for group in found.groups] == [False, True, False]
    assert "100 cases without a prediction as wrong" in found.breakdown.summary


def test_the_largest_gap_is_newcombes_for_all_pairs():
    request = body({"a": USUAL, "b": POOR, "c": [[180, 20], [40, 160]]})
    found = cc.from_counts(**request, labels=["yes", "no"])
    gaps = {gap.rate: gap for gap in found.breakdown.gaps}
    missed = gaps["false_negative_rate"]
    wanted = confint_proportions_2indep(90, 200, 20, 200, method="newcomb", alpha=0.05 / 3)
    assert (missed.highest, missed.lowest, gaps["false_positive_rate"].highest) == ("b", "c", "c")
    assert (missed.difference.low, missed.difference.high) == pytest.approx(wanted)
    assert found.groups[1].share_flagged.value == 130 / 400
    other = cc.from_counts(**request, labels=["yes", "no"], positive="no")
    assert other.breakdown.gaps[0].difference == missed.difference


@pytest.mark.parametrize(
    ("column", "names", "are_folds"),
    [
        ("Resample", "a b c", True),
        ("cv_fold", "1 2 3", True),
        ("id", "Fold01 Fold02 Fold03", True),
        ("split", "0 1 2", True),
        ("split", "train test dev", False),
        ("scaffold", "1 2 3", False),
    ],
)
def test_folds_get_a_mean_and_a_spread(column, names, are_folds):
    parts, counts = cases(3, names.split())
    found = report(counts, column).to_dict()["breakdown"]
    assert ("folds" in found) == are_folds == ("standard deviation" in found["summary"])
    if are_folds:
        wanted = pd.Series([(part.actual == part.predicted).mean() for part in parts.values()])
        accuracy = found["folds"][0]
        assert (accuracy["mean"], accuracy["standard_deviation"]) == pytest.approx((wanted.mean(), wanted.std()))


def test_any_groups_give_every_block_and_survive_a_link():
    rng = np.random.default_rng(4)
    for size, number, top in itertools.product((2, 3), (1, 2, 6), (0, 1, 30, MAX_COUNT // 6)):
        parts = rng.integers(top + 1, size=(number, size, size)) * (rng.random((number, size, size)) < 0.6)
        request = body(parts.tolist(), str(rng.choice(["fold", "site"])), metric=str(rng.choice(["", "f1", "npv"])))
        scenario = scenario_from(request)
        assert essence(opened(link.encode(scenario))) == essence(scenario)
        answer = build_report(scenario).answers["groups"]
        assert all([answer.text, answer.method(), *answer.sheets(), *answer.blocks(True), *answer.blocks(False)])
        json.dumps(cc.from_counts(**request).to_dict(), allow_nan=False)


def test_names_stay_text_in_a_link_and_every_export(tmp_path):
    names = ["=1+1", "<script>x</script>", "{name}_~&%,", "model class"]
    request = body(dict(zip(names, [POOR, POOR, USUAL, USUAL], strict=True)), "<i>{0}") | {"vocabulary": "medicine"}
    found = cc.from_counts(**request)
    assert essence(opened(found.link().partition("?")[2])) == essence(scenario_from(request))
    assert "“model class”" in found.breakdown.summary
    saved = {suffix: found.save(tmp_path / f"report.{suffix}") for suffix in FORMATS}
    assert not any(tag in saved["html"].read_text("utf-8") for tag in ("<script>x", "<i>{0}"))
    book = openpyxl.load_workbook(saved["xlsx"])
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)


def scored(size, number, *, low=False, positive=0):
    rng = np.random.default_rng(5)
    sides = [(rng.normal(1, 1, size), rng.normal(0, 1, size)) for _ in range(number)]
    scores = np.ravel(sides)
    actual = np.tile(np.repeat([positive, 1 - positive], size), number)
    grouping = Grouping("site", tuple(f"g{i}" for i in range(number)), np.repeat(np.arange(number), 2 * size))
    model, count = Model("p", np.zeros_like(actual), scores), np.ones_like(actual)
    return Scenario(
        Run(Cases(("Class 1", "Class 2"), actual, count, (model,), grouping, scoring=Scoring(positive, low)))
    ), sides


@pytest.mark.parametrize(("size", "low", "positive"), [(20, False, 0), (2000, False, 1), (2000, True, 0)])
def test_groups_follow_the_threshold_after_a_link_or_a_read(size, low, positive):
    scenario, sides = scored(size, 4, low=low, positive=positive)
    request = json.loads(json.dumps(as_dict(read_reply(scenario, []))))
    del request["notes"]
    for travelled in (scenario, opened(link.shareable(scenario, Display())), scenario_from(request)):
        steps = travelled.run.scores.steps
        for step in [*range(0, len(steps), len(steps) // 9), len(steps) - 1]:
            cut = steps.threshold_of(step)
            moved = travelled.run.viewed(threshold=cut)
            assert np.array_equal(
                sum(np.array(group.matrix.counts) for group in moved.groups.values()), moved.matrix.counts
            )
            tp, fp = (int((side <= cut if low else side >= cut).sum()) for side in sides[2])
            wanted = np.array([[tp, size - tp], [fp, size - fp]])
            assert np.array_equal(moved.groups["g2"].matrix.counts, np.flip(wanted) if positive else wanted)


def test_a_link_with_no_room_for_the_steps_keeps_the_groups_at_the_threshold():
    scenario, _ = scored(2000, 50)
    query = link.shareable(scenario, Display())
    assert "group_steps" not in query
    before, after = ([group.matrix for group in each.run.groups.values()] for each in (scenario, opened(query)))
    assert after == before
    assert opened(query).run.scores.steps == opened(link.encode(scenario)).run.scores.steps
    assert opened(query).run.viewed(threshold=0.7).groups == {}


@pytest.mark.parametrize("fault", [{"at": [10**9]}, {"at": [0, 0], "positives": [1, 1]}, {"positives": [7]}, None])
def test_steps_that_do_not_add_up_are_refused(fault):
    request = json.loads(json.dumps(as_dict(read_reply(scored(5, 2)[0], []))))
    del request["notes"]
    request["groups"]["groups"][0]["steps"] = fault and {"at": [0], "positives": [1], "negatives": [0]} | fault
    with pytest.raises(cc.InputError, match="steps do not add up"):
        scenario_from(request)


@pytest.mark.parametrize("sources", [[[2], [0], [1]], [[0, 2], [1]], [[0], [2]]])
def test_groups_follow_the_classes(sources):
    scenario = scenario_from(body(cases(3, list("ab"))[1]))
    found = cc.Report(scenario.with_classes(regrouped(scenario.matrix.labels, sources)))
    whole = np.array(cases(3, list("ab"))[1]["b"])
    assert found.groups[1].counts == [[whole[np.ix_(rows, columns)].sum() for columns in sources] for rows in sources]


def test_small_groups_are_pooled_only_for_display_and_never_one_that_stands_out():
    found = build_report(scenario_from(body([USUAL] * 59 + [[[0, 9], [9, 0]]]))).answers["groups"]
    assert len(found.reply()["groups"]) == 60
    assert [row.name for row in found.breakdown.shown_rows][::49] == ["g59", "(11 smallest groups)"]
    assert sum(row.run.matrix.total for row in found.breakdown.shown_rows) == 59 * 400 + 18


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ([], "1 to 1,000 groups"),
        ([{"name": str(i), "counts": USUAL} for i in range(1001)], "1 to 1,000 groups"),
        ([{"name": "a", "counts": POOR}], "do not add up"),
        ([{"name": " ", "counts": USUAL}], "a name"),
        ([{"name": "a", "counts": USUAL}] * 2, "Two groups are called"),
        ([{"name": "a", "counts": [[1]]}], "a row for each"),
        ([{"name": "a", "counts": [[1], [1, 2]]}], "each needs 2"),
        ([{"name": "a", "counts": [[-1, 0], [1, 2]]}], "negative"),
        ([{"name": "a", "counts": USUAL, "unanswered": [1]}], "unanswered"),
    ],
)
def test_faulty_requests_are_refused(groups, message):
    with pytest.raises(cc.InputError, match=message):
        cc.from_counts(USUAL, groups={"groups": groups})


@pytest.mark.parametrize(
    "part",
    ["", "1,2,3_a", "1,2,3,4", "1,2,3,5_a", "0x99999999999_a", "0x9_a", "1,2,,4_a", "1,2,3,4~1_a", "1,2,3,4~~x_a"],
)
def test_broken_links_are_refused(part):
    with pytest.raises(cc.InputError, match="link's groups"):
        opened(f"row=1,2&row=3,4&group={part}")


@pytest.mark.parametrize("steps", ["", "é", "AAAA", "eJwDAAAAAAE"])
def test_broken_steps_leave_the_groups_at_the_threshold(steps):
    query = parse_query(link.encode(scored(5, 2)[0])) | {"group_steps": [steps]}
    assert [group.scores for group in link.decode(query).run.groups.values()] == [None, None]
