import re

import numpy as np
import pytest
from hypothesis import given

from confusion_calculator.report.kinds import BOOKKEEPING
from tests.support import any_counts, report

WARNINGS = {"flattered", "few_cases", "never_predicted", "never_occurs", "worse_than_chance", "background"}
DETECTOR = [[80, 3, 17], [2, 60, 8], [25, 12, 0]]


@pytest.mark.parametrize(
    ("counts", "must", "must_not"),
    [
        ([[50, 10], [5, 85]], {"beats_baseline", "both_classes", "most_missed", "precision"}, WARNINGS),
        ([[5000, 1000], [500, 8500]], {"beats_baseline"}, {*WARNINGS, "more_cases"}),
        ([[4, 1], [2, 3]], {"cannot_tell", "few_cases", "more_cases"}, {"beats_baseline", "below_baseline"}),
        ([[2, 0], [0, 2]], {"cannot_tell", "few_cases"}, {"beats_baseline"}),
        ([[50, 0], [0, 50]], {"beats_baseline"}, WARNINGS),
        ([[25, 25], [25, 25]], {"cannot_tell"}, {"beats_baseline", *WARNINGS}),
        ([[90, 10], [400, 9500]], {"below_baseline", "finds_rare_class"}, {"worse_than_chance", "beats_baseline"}),
        ([[50, 50], [4950, 4950]], {"below_baseline"}, {"finds_rare_class", "worse_than_chance"}),
        ([[18, 82], [12, 9888]], {"flattered", "cannot_tell"}, {"beats_baseline", "finds_rare_class"}),
        ([[98, 2], [20, 9880]], {"beats_baseline"}, WARNINGS),
        ([[0, 14], [0, 86]], {"one_prediction", "never_predicted", "flattered"}, {"agreement", "positive_class"}),
        ([[5, 45], [40, 10]], {"worse_than_chance", "below_baseline"}, {"beats_baseline"}),
        ([[4, 6], [6, 4]], {"cannot_tell"}, {"worse_than_chance"}),
        ([[1, 30, 2], [2, 1, 30], [30, 1, 2]], {"worse_than_chance", "most_missed"}, {"positive_class"}),
        ([[25, 0], [0, 0]], {"one_class", "left_out"}, {"agreement", "beats_baseline", "cannot_tell"}),
        ([[18, 2, 0], [3, 27, 0], [0, 0, 0]], {"left_out"}, WARNINGS),
        ([[16, 2, 2], [3, 27, 0], [0, 0, 0]], {"never_occurs"}, {"left_out", "never_predicted"}),
        ([[90, 5, 5], [4, 92, 4], [1, 1, 3]], {"few_cases"}, {"never_predicted", "weakest_class"}),
        ([[30, 0, 0], [0, 30, 0], [0, 0, 30]], {"beats_baseline"}, {"weakest_class", "most_missed"}),
        ([[50, 0, 0], [0, 0, 50], [0, 50, 0]], {"swapped_pair"}, {"more_cases"}),
        ([[50, 0, 0], [0, 25, 25], [0, 25, 25]], {"beats_baseline"}, {"swapped_pair"}),
        ([[20, 5], [0, 0]], {"one_class"}, {"positive_class", "more_cases"}),
        (DETECTOR, {"beats_baseline"}, {"background"}),
        ([[0, 0], [0, 0]], {"empty"}, {"accuracy", "left_out"}),
    ],
)
def test_findings(counts, must, must_not):
    found = set(report(counts)["findings"])
    assert must <= found
    assert not must_not & found


def test_a_detectors_background_class_comes_first_and_silences_the_misleading_figures():
    found = report(DETECTOR, labels=["car", "bus", "Background"])
    assert found["findings"] == ["background", "most_missed"]
    weak = report([[50, 3, 47], [2, 60, 8], [25, 12, 0]], labels=["car", "bus", "Background"])["summary"]
    assert "The model misses 50 of 100 car cases, and calls 47 of them Background." in weak
    segmentation = report([[80, 17], [25, 900]], labels=["road", "background"])
    assert "background" not in segmentation["findings"]


def test_the_spam_summary_has_both_kinds_of_error_and_the_baseline():
    summary = report([[50, 10], [5, 85]], labels=["Spam", "Not spam"])["summary"]
    for part in ("90.0% of 150", "misses 10 of 60 Spam", "83.3%", "says Spam", "90.9%", "60.0% baseline"):
        assert part in summary


def test_the_worst_failure_follows_the_lead_and_is_chosen_by_share():
    # Technical loses more cases (52) than Cancel (47), and Technical as Billing is the largest cell off the diagonal.
    summary = report([[412, 31, 7], [44, 298, 8], [38, 9, 53]], labels=["Billing", "Technical", "Cancel"])["summary"]
    assert summary.startswith(
        "The model got 84.8% of 900 predictions right (82.3% to 87.0%). "
        "It misses 47 of 100 Cancel cases, and calls 38 of them Billing."
    )
    assert "Technical" not in summary


@pytest.mark.parametrize(
    ("counts", "choices", "said", "unsaid"),
    [
        ([[95, 5, 0], [0, 100, 0], [0, 0, 0]], {"unanswered": [0, 0, 30]}, "for any of the 30 Class 3", "no actual"),
        ([[890, 10], [0, 0]], {"unanswered": [0, 100]}, "for any of the 100 Class 2 cases", "no actual|add cases"),
        ([[900, 0], [0, 40]], {"unanswered": [0, 60]}, "for 60 of the 100 Class 2 cases", "perfect"),
        ([[0, 0], [0, 0]], {"unanswered": [3, 4]}, "no prediction for any case", "no cases yet"),
        ([[55, 45], [1000, 9000]], {"positive": "Class 1", "vocabulary": "medicine"}, "misses 45 of 100", "flatters"),
        ([[900, 100], [2, 18]], {}, "right 15.3% of the time", "99.8%"),
        ([[1000, 0, 0], [0, 500, 500], [20, 0, 5]], {}, "Class 2 (50.0%)", "flatters"),
        (np.eye(5, k=1, dtype=int) * 50, {"labels": list("12345")}, "It rates higher than the reference", "swapped"),
    ],
)
def test_no_serious_failure_goes_unsaid(counts, choices, said, unsaid):
    summary = report(np.array(counts).tolist(), **choices)["summary"]
    assert said in summary
    assert not re.search(unsaid, summary)


def test_a_share_from_few_cases_is_not_the_worst_failure():
    summary = report([[1, 2, 0], [0, 600, 400], [0, 50, 950]], labels=["rare", "weak", "good"])["summary"]
    assert "It misses 400 of 1,000 weak cases, and calls each of those good." in summary


def test_one_class_is_neither_chance_nor_perfect_agreement():
    assert not re.search("chance|perfect", report([[25, 0], [0, 0]])["summary"])


def test_the_cases_asked_for_reach_the_margin():
    summary = report([[40, 10], [10, 40]], margin_points=2)["summary"]
    more = int(
        re.search(r"About ([\d,]+) more cases like these would narrow accuracy to ±2", summary)[1].replace(",", "")
    )
    scale = (100 + more) // 100
    accuracy = report([[40 * scale, 10 * scale], [10 * scale, 40 * scale]])["overall"]["accuracy"]
    assert 0.019 < (accuracy["high"] - accuracy["low"]) / 2 <= 0.02


def test_thin_evidence_and_slight_gains_are_named():
    assert "(precision, from only 1 prediction)" in report([[1, 99], [0, 9900]], positive="Class 1")["summary"]
    assert "only 0.2% fewer errors" in report([[501000, 499000], [499000, 501000]])["summary"]


def test_low_confidence_does_not_buy_a_verdict():
    assert "beats_baseline" not in report([[4, 1], [2, 3]], confidence=0.2)["findings"]


def test_vocabulary_and_numeric_names():
    summary = report([[85, 5], [10, 50]], labels=["0", "1"], vocabulary="medicine")["summary"]
    assert all(part in summary for part in ("The test got", "(PPV)", "10 of 60 class 1 cases (sensitivity 83.3%)"))


def test_a_narrow_lead_is_shown_with_the_digits_that_tell():
    summary = report([[600, 400], [100, 998900]])["summary"]
    assert "got 99.95% of" in summary
    assert "beats the 99.9% baseline" in summary


@given(any_counts)
def test_any_summary_is_truthful(counts):
    found = report(counts)
    accuracy, baseline = (found["overall"][key]["value"] for key in ("accuracy", "baseline_accuracy"))
    assert ("beats" in found["summary"]) == ("beats_baseline" in found["findings"])
    if "beats_baseline" in found["findings"]:
        assert accuracy >= baseline
        assert found["baseline_paired_p_value"] < 0.025
    if "below_baseline" in found["findings"]:
        assert accuracy <= baseline
    assert ("got 100.0%" in found["summary"]) == (accuracy == 1)
    assert found["overall"]["mcc"]["defined"] or "MCC" not in found["summary"]
    assert len([kind for kind in found["findings"] if kind not in BOOKKEEPING]) <= 5
    assert not re.search(r"\b(nan|inf|None)\b", found["summary"])


def test_the_headline_has_the_digits_of_its_interval():
    # Wilson's limits for 997,800 of a million are 99.771% and 99.789%.
    summary = report([[394000, 1000], [1200, 603800]])["summary"]
    assert "got 99.78% of 1,000,000 predictions right (99.77% to 99.79%)" in summary


def test_both_classes_are_given_until_one_is_known_to_be_positive():
    counts = [[9899, 1], [95, 5]]
    summary = report([[50, 10], [5, 85]])["summary"]
    assert "misses 10 of 60 Class 1" in summary
    assert "misses 5 of 90 Class 2" in summary
    for choices in ({}, {"labels": ["No fraud", "Fraud"]}, {"positive": "Class 2"}):
        summary = report(counts, **choices)["summary"]
        assert re.match(r"The model misses 95 of 100 .* cases \(recall 5.0%\).* it is right 83.3%", summary)
        assert "99.99%" not in summary


def test_the_first_sentence_counts_unanswered_cases():
    summary = report([[50, 10], [5, 85]], unanswered=[100, 50])["summary"]
    assert summary.startswith("The model gave no prediction for 150 of 300 cases. It was right on 90.0% of the rest")
    assert "With unanswered cases as wrong, accuracy is 45.0%." in summary


def test_the_baseline_is_judged_on_the_same_cases():
    found = report([[15, 85], [0, 900]])
    assert found["baseline_paired_p_value"] == pytest.approx(0.5**15)
    assert found["baseline_p_value"] > 0.05
    assert "beats_baseline" in found["findings"]


@pytest.mark.parametrize(
    ("counts", "first"),
    [
        ([[50, 10], [5, 85]], "accuracy"),
        ([[18, 82], [12, 9888]], "most_missed"),
        ([[5, 45], [40, 10]], "worse_than_chance"),
        ([[0, 14], [0, 86]], "one_prediction"),
    ],
)
def test_what_most_changes_a_decision_comes_first(counts, first):
    assert report(counts)["findings"][0] == first


def test_bookkeeping_is_always_told_and_displaces_no_finding(client):
    query = "row=5,95&row=10,890&margin_points=1&beta=2"
    plain = client.get(f"/export.json?{query}").json["findings"]
    found = client.get(f"/export.json?{query}&unanswered=3,4&skipped=12&removed=Other").json
    assert set(found["findings"]) == {*plain, "unanswered", "removed_classes", "skipped_rows"}
    assert found["findings"][-4:] == ["unanswered", "both_classes", "removed_classes", "skipped_rows"]
    assert "recall 5.0%" in found["summary"]
    assert "Other was removed" in found["summary"]


def test_more_cases_are_not_asked_for_out_of_reach():
    counts = [[98, 12], [20, 98800]]
    assert "more_cases" not in report(counts, positive="Class 1")["findings"]
    assert "more_cases" in report(counts, positive="Class 1", margin_points=4)["findings"]


def test_a_class_is_the_weakest_only_if_it_is_clearly_below_each_other():
    def told(*hits):
        return report(
            [[hit if i == j else (100 - hit) * (j == (i + 1) % 4) for j in range(4)] for i, hit in enumerate(hits)]
        )

    assert told(90, 60, 88, 91)["findings"][1] == "weakest_class"
    assert "misses 40 of 100 Class 2 cases" in told(90, 60, 88, 91)["summary"]
    assert "Recall is also low for Class 3 (62.0%)." in told(95, 60, 62, 96)["summary"]
    assert "weakest_class" not in told(85, 78, 88, 84)["findings"]
