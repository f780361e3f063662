"""Figures printed in papers and by other tools. published.json names each one's source."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from confusion_calculator.stats.estimate import Level
from confusion_calculator.stats.metrics import measure_sample
from confusion_calculator.stats.sampling import RandomSample
from confusion_calculator.stats.tally import Tally
from tests.support import report

PUBLISHED = json.loads((Path(__file__).parent / "published.json").read_text("utf-8"))
KEYS = {
    "nir": "baseline_accuracy",
    "sensitivity": "recall",
    "producers": "recall",
    "ppv": "precision",
    "users": "precision",
    "lr_pos": "lr_positive",
    "lr_neg": "lr_negative",
    "dor": "odds_ratio",
    "fdr": "false_discovery_rate",
    "false_omission": "false_omission_rate",
    "fpr": "false_positive_rate",
    "fnr": "false_negative_rate",
    "adj_accuracy": "accuracy",
    "area_ha": "size",
    "wilson": "recall",
    "exact": "recall",
}
NAME = re.compile(r"(.+?)(_exact)?(?:_(lo|hi|hw|se|var))?(?:\[(.+)\]|@(.+))?")
# The variance under no agreement belongs to a test that we do not offer.
FIGURES = [(case, name) for case, entry in PUBLISHED.items() for name in entry["printed"] if name != "kappa_var_null"]


def figure_in(body, key, label):
    if key == "true_rate":
        return body[key]
    if key == "macro_f1":
        return body["averages"]["macro"]["f1"]
    return body["overall"].get(key) or next(row for row in body["classes"] if label in (None, row["label"]))[key]


def ours(entry, name):
    base, exact, part, label, prevalence = NAME.fullmatch(name).groups()
    key, counts = KEYS.get(base, base), entry["counts"]
    counts = counts if isinstance(counts[0], list) else [counts, [0, 0]]
    options = {"labels": entry["labels"], "interval": "exact" if exact or base == "exact" else "wilson"}
    if prevalence:
        options["population"] = {"of": "actual", "sizes": [float(prevalence), 1 - float(prevalence)]}
    if "mapped_pixels" in entry:
        sizes = [pixels * entry["ha_per_pixel"] for pixels in entry["mapped_pixels"]]
        options["population"] = {"of": "predicted", "sizes": sizes}
    if "flagged" in entry:
        options["flagged"] = {"count": entry["flagged"], "of": entry["tested"]}
    body = report(counts, **options)
    if key == "p_acc_gt_nir":
        return body["baseline_p_value"]
    figure = figure_in(body.get("population", body), key, label)
    if name == "kappa_var":
        sample = RandomSample(Tally(counts), Level())
        return measure_sample(sample, entry["labels"]).overall["kappa"].standard_error ** 2
    if part and key == "macro_f1":
        # These are plain normal limits, which ours become as the same matrix grows.
        large = figure_in(report((np.array(counts) * 10**10).tolist()), key, label)
        error = (large["high"] - large["low"]) / 2 / 1.959964 * 10**5
        value = figure["value"]
        return {"se": error, "lo": value - 1.96 * error, "hi": value + 1.96 * error}[part]
    return 1.96 * figure["standard_error"] if part == "hw" else figure[{None: "value", "lo": "low", "hi": "high"}[part]]


@pytest.mark.parametrize(("case", "name"), FIGURES)
def test_the_printed_digits(case, name):
    printed = PUBLISHED[case]["printed"][name]
    digits = printed.removesuffix("%")
    half_unit = 0.5 * 10 ** -len(digits.partition(".")[2])
    assert ours(PUBLISHED[case], name) * (1 if digits == printed else 100) == pytest.approx(
        float(digits), abs=half_unit
    )
