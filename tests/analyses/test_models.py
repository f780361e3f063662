"""Several models, against scikit-learn, SciPy and statsmodels. All counts are made up."""

import itertools
import json
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

import confusion_calculator as cc
from confusion_calculator.analyses.analysis import ClassChange
from confusion_calculator.analyses.comparison.rival import check_rival
from confusion_calculator.analyses.models.question import MODELS, kept_models, led_by, models_field, rival_of
from confusion_calculator.codecs import link
from confusion_calculator.codecs.draft import Draft, whole_scenario
from confusion_calculator.codecs.request import scenario_from
from confusion_calculator.core.errors import Problems
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.core.matrix import Matrix, Pairing
from confusion_calculator.core.queries import parse_query
from confusion_calculator.exports.formats import FORMATS
from confusion_calculator.report.report import build_report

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


def opened(query):
    return whole_scenario(*link.decode(parse_query(query)))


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
    scenario = scenario_from(request)
    rival = check_rival(rival_of(scenario.asked["models"], 0, 1, scenario.matrix.labels), scenario.matrix)
    assert (rival.pairing, rival.unanswered) == (None, (20, 20))


def test_any_two_open_as_a_paired_comparison():
    scenario = scenario_from(body())
    models, labels = scenario.asked["models"], scenario.matrix.labels
    for a, b in itertools.permutations(range(4), 2):
        grid = Matrix(labels, models.models[a].counts)
        rival = check_rival(rival_of(models, a, b, labels), grid)
        assert rival.pairing == Pairing((RIGHT[a] > RIGHT[b]).sum(), (RIGHT[b] > RIGHT[a]).sum())
        assert rival.names == ("abcd"[a], "abcd"[b])
        assert MODELS.from_fields(models_field(led_by(models, a)), grid, Problems())
    for pair in ((0, 0), (0, 4), (-1, 0)):
        with pytest.raises(cc.InputError, match="two different models"):
            rival_of(models, *pair, labels)


@pytest.mark.parametrize(("sources", "paired"), [([[2], [0], [1]], True), ([[0, 2], [1]], False), ([[0], [2]], False)])
def test_models_follow_the_classes(sources, paired):
    scenario = scenario_from(body())
    fields, matrix = Draft.of(scenario).fields, scenario.matrix
    change = ClassChange(matrix.labels, sources, True, "same")
    assert MODELS.from_fields(fields, matrix.regrouped(sources), Problems()) is None
    followed = MODELS.from_fields(MODELS.follow(fields, change), matrix.regrouped(sources), Problems())
    assert (followed.only_right is not None) == paired
    assert kept_models(MODELS.follow(fields, replace(change, regrouped=False))) is None


def test_any_models_give_every_block_and_survive_a_link():
    rng = np.random.default_rng(1)
    for size, number, top in itertools.product((2, 3), (2, 7), (0, 1, 30, MAX_COUNT)):
        parts = (rng.integers(top + 1, size=(number, size, size)) * (rng.random((number, size, size)) < 0.6)).tolist()
        models = [{"name": f"m{i}", "counts": own} for i, own in enumerate(parts)]
        request = {"counts": parts[0], "models": {"models": models}, "ordered": True}
        scenario = scenario_from(request)
        assert opened(link.encode(scenario)) == scenario
        answer = build_report(scenario).answers["models"]
        assert all([answer.text, answer.method(), *answer.sheets(), *answer.blocks(True), *answer.blocks(False)])
        json.dumps(cc.from_counts(**request).to_dict(), allow_nan=False)


def test_names_stay_text_in_a_link_and_every_export(tmp_path):
    request = body(["=1+1", "<script>x</script>", "{name}_~&%,", "model class"]) | {"vocabulary": "mapping"}
    found = cc.from_counts(**request)
    assert opened(found.link().partition("?")[2]) == scenario_from(request)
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
