"""Several models, against scikit-learn, SciPy and statsmodels. All counts are made up."""

import itertools
import json

import numpy as np
import openpyxl
import pytest
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

import confusion_calculator as cc
from confusion_calculator.codecs import link
from confusion_calculator.codecs.request import scenario_from
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.core.matrix import Pairing
from confusion_calculator.core.view import regrouped
from confusion_calculator.exports.formats import FORMATS
from confusion_calculator.report.report import build_report
from tests.support import essence, opened

RNG = np.random.default_rng(0)
ACTUAL = RNG.integers(3, size=400)
PREDICTED = [np.where(RNG.random(400) < skill, ACTUAL, RNG.integers(3, size=400)) for skill in (0.78, 0.8, 0.55, 0.7)]
RIGHT = (np.array(PREDICTED) == ACTUAL).astype(int)
GOOD = [[45, 5], [5, 45]]


def body(names="abcd", *, paired=True):
    counts = [metrics.confusion_matrix(ACTUAL, predicted).tolist() for predicted in PREDICTED]
    models = [{"name": name, "counts": own} for name, own in zip(names, counts, strict=True)]
    only = (RIGHT @ (1 - RIGHT).T).tolist() if paired else None
    return {"counts": counts[0], "models": {"models": models, "only_right": only}}


def test_the_figures_and_the_order_are_scikit_learns():
    found = cc.from_counts(**body())
    for model, predicted in zip(found.models, PREDICTED, strict=True):
        assert model.overall.accuracy.value == model.ranked_accuracy.value == metrics.accuracy_score(ACTUAL, predicted)
        wanted = metrics.precision_score(ACTUAL, predicted, average=None)
        assert [each.precision.value for each in model.classes] == pytest.approx(wanted)
    assert found.ranking.best_first == ["abcd"[i] for i in np.argsort(-RIGHT.sum(axis=1), kind="stable")]
    assert found.models[2].behind_best


@pytest.mark.parametrize("paired", [True, False])
def test_p_values_are_exact_with_holms_correction_for_every_pair(paired):
    found, best = cc.from_counts(**body(paired=paired)), RIGHT[RIGHT.sum(axis=1).argmax()]

    def one_sided(own):
        if paired:
            return mcnemar(metrics.confusion_matrix(best, own), exact=True).pvalue / 2
        return stats.fisher_exact([[side.sum(), 400 - side.sum()] for side in (own, best)], alternative="less").pvalue

    wanted = multipletests([min(3 * one_sided(own), 1) for own in RIGHT], method="holm")
    assert [1 if model.p_value is None else model.p_value for model in found.models] == pytest.approx(wanted[1])
    assert [model.behind_best for model in found.models] == wanted[0].tolist()
    assert ("unpaired" in found.ranking.summary) != paired


def test_a_model_gains_nothing_by_leaving_cases_unanswered():
    shy = {"name": "shy", "counts": [[30, 0], [0, 30]], "unanswered": [20, 20]}
    request = {"counts": GOOD, "models": {"models": [{"name": "bold", "counts": GOOD}, shy]}}
    request["models"]["only_right"] = [[0, 32], [2, 0]]
    found = cc.from_counts(**request)
    assert (found.models[1].ranked_accuracy.value, found.models[1].behind_best) == (0.6, True)
    assert "“shy” left 40 cases without a prediction" in found.ranking.summary
    compared = scenario_from(request).viewed(rival=1).compared
    assert (compared.pairing, compared.second.unanswered) == (Pairing(32, 2), (20, 20))


def test_any_two_open_as_a_paired_comparison():
    scenario = scenario_from(body())
    for a, b in itertools.combinations(range(4), 2):
        for view in ({"model": a, "rival": b}, {"model": b, "rival": a}):
            for chosen in (scenario.viewed(**view), opened(link.encode(scenario.viewed(**view)))):
                assert chosen.compared.pairing == Pairing((RIGHT[a] > RIGHT[b]).sum(), (RIGHT[b] > RIGHT[a]).sum())
                assert chosen.compared.names == ("abcd"[a], "abcd"[b])
                assert chosen.matrix.counts == tuple(
                    map(tuple, metrics.confusion_matrix(ACTUAL, PREDICTED[view["model"]]))
                )


@pytest.mark.parametrize(("sources", "paired"), [([[2], [0], [1]], True), ([[0, 2], [1]], False), ([[0], [2]], False)])
def test_a_stored_pairing_holds_only_while_no_class_is_merged_or_removed(sources, paired):
    scenario = scenario_from(body())
    found = cc.Report(scenario.with_classes(regrouped(scenario.matrix.labels, sources)))
    assert found.ranking.paired == paired
    whole = metrics.confusion_matrix(ACTUAL, PREDICTED[2])
    assert found.models[2].counts == [[whole[np.ix_(rows, columns)].sum() for columns in sources] for rows in sources]


def test_models_on_other_class_mixes_are_ranked_as_a_comparison_would_judge_them():
    easy, hard = [[50, 50], [190, 1710]], [[1140, 760], [4, 96]]
    models = [{"name": name, "counts": own} for name, own in (("lucky", easy), ("b", hard), ("c", hard))]
    found = cc.from_counts(easy, models={"models": models})
    assert found.ranking.best_first == ["b", "c", "lucky"]
    assert "ahead of all" not in found.ranking.summary
    # Of all 6,000 cases, 3,900 are of the first class.
    assert [model.ranked_accuracy.value for model in found.models] == pytest.approx([0.64, 0.726, 0.726])


def test_a_model_that_is_better_at_one_class_is_a_trade_and_not_behind():
    accurate, careful = [[40, 60], [10, 890]], [[90, 10], [150, 750]]
    models = [{"name": "accurate", "counts": accurate}, {"name": "careful", "counts": careful}]
    found = cc.from_counts(accurate, models={"models": models}, compare={"counts": careful})
    assert (found.comparison.verdict, found.models[1].behind_best) == ("mixed", False)
    assert "It is a trade against “careful”" in found.ranking.summary


def test_any_models_give_every_block_and_survive_a_link():
    rng = np.random.default_rng(1)
    for size, number, top in itertools.product((2, 3), (2, 7), (0, 1, 30, MAX_COUNT)):
        parts = (rng.integers(top + 1, size=(number, size, size)) * (rng.random((number, size, size)) < 0.6)).tolist()
        models = [{"name": f"m{i}", "counts": own} for i, own in enumerate(parts)]
        request = {"counts": parts[0], "models": {"models": models}, "ordered": True}
        scenario = scenario_from(request)
        assert essence(opened(link.encode(scenario))) == essence(scenario)
        answer = build_report(scenario).answers["models"]
        assert all([answer.text, answer.method(), *answer.sheets(), *answer.blocks(True), *answer.blocks(False)])
        json.dumps(cc.from_counts(**request).to_dict(), allow_nan=False)


def test_names_stay_text_in_a_link_and_every_export(tmp_path):
    request = body(["=1+1", "<script>x</script>", "{name}_~&%,", "model class"]) | {"vocabulary": "mapping"}
    found = cc.from_counts(**request)
    assert essence(opened(found.link().partition("?")[2])) == essence(scenario_from(request))
    assert "“model class”" in found.ranking.summary
    saved = {suffix: found.save(tmp_path / f"report.{suffix}") for suffix in FORMATS}
    assert "<script>x" not in saved["html"].read_text("utf-8")
    assert all(
        cell.data_type != "f" for sheet in openpyxl.load_workbook(saved["xlsx"]) for row in sheet for cell in row
    )


@pytest.mark.parametrize(
    ("counts", "only_right", "message"),
    [
        ([GOOD], None, "2 to 20 models"),
        ([GOOD] * 21, None, "2 to 20 models"),
        ([[[1, 2], [3, 4]], GOOD], None, "first model"),
        ([GOOD, [[1]]], None, "a row for each"),
        ([GOOD] * 2, [], "2 rows of 2"),
        ([GOOD] * 2, [[0, 1], [2, 0]], "do not fit"),
        ([GOOD] * 2, [[0, 11], [11, 0]], "do not fit"),
        ([GOOD] * 2, [[1, 0], [0, 0]], "do not fit"),
        ([GOOD, [[45, 6], [5, 45]]], [[0, 0], [0, 0]], "same cases"),
    ],
)
def test_faulty_requests_are_refused(counts, only_right, message):
    models = [{"name": f"m{i}", "counts": own} for i, own in enumerate(counts)]
    with pytest.raises(cc.InputError, match=message):
        cc.from_counts(GOOD, models={"models": models, "only_right": only_right})


@pytest.mark.parametrize("rest", ["", "&ranked=1,2,3,4_a", "&ranked=0x9_b", "&ranked=1,2,3,4_b&only_right=0,x_0,0"])
def test_broken_links_are_refused(rest):
    with pytest.raises(cc.InputError, match="link's models"):
        opened(f"row=1,2&row=3,4&ranked=1,2,3,4_a{rest}")
