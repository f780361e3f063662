"""One odd score changes neither the kind of scale nor the first threshold. All scores are made up."""

import numpy as np
import pandas as pd
import pytest

import confusion_calculator as cc

ACTUAL = np.arange(200) % 2
SCORES = np.random.default_rng(3).random(200).round(3)


def reports(scores, name="score", **options):
    frame = pd.DataFrame({"actual": ACTUAL, name: scores})
    return cc.from_frame(frame, score=name, **options), cc.from_scores(ACTUAL, frame[name], **options)


@pytest.mark.parametrize(("name", "top"), [("score", 1), ("risk", 100), ("distance", 40)])
@pytest.mark.parametrize("odd", [[-1], [-999, -1]], ids=["one", "two"])
def test_a_code_among_scores_is_no_score(name, top, odd):
    blank = reports(np.r_[np.full(len(odd), np.nan), top * SCORES[len(odd) :]], name)[0]
    for report in reports(np.r_[odd, top * SCORES[len(odd) :]], name):
        assert (report.scores.threshold, report.counts) == (blank.scores.threshold, blank.counts)
        assert sum(report.unanswered) == len(odd)


@pytest.mark.parametrize(("odd", "unanswered"), [(np.inf, 1), (999, 1), (1.0000001, 0), (-1e-9, 0)])
def test_probabilities_stay_probabilities(odd, unanswered):
    for report in reports(np.r_[odd, SCORES[1:]], "probability"):
        assert (report.scores.threshold, report.total) == (0.5, 200 - unanswered)


def test_probabilities_in_a_few_steps_stay_probabilities():
    assert [report.scores.threshold for report in reports(np.r_[-1, (5 * SCORES[1:]).round() / 5])] == [0.5, 0.5]


def test_many_codes_may_be_a_real_floor_and_bring_a_question():
    frame = pd.DataFrame({"actual": ACTUAL, "score": np.r_[[-1] * 60, SCORES[60:]]})
    for attempt in (lambda: cc.from_frame(frame), lambda: cc.from_scores(ACTUAL, frame.score)):
        with pytest.raises(cc.InputError, match="“-1” in 60 rows"):
            attempt()
    assert cc.from_frame(frame, no_answer="-1", threshold=0.7).unanswered == [30, 30]


def test_a_given_threshold_takes_every_score_as_it_is():
    assert [report.total for report in reports(np.r_[-1, SCORES[1:]], threshold=0.5)] == [200, 200]


@pytest.mark.parametrize("scores", [np.r_[2.5, 0.7, -9 * SCORES[2:]], 2 * ACTUAL - 1, np.arange(200) % 5 - 2])
def test_signed_scores_are_cut_at_0(scores):
    assert [(report.scores.threshold, report.total) for report in reports(scores)] == [(0, 200)] * 2
