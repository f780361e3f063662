"""A small run of the study behind docs/claims.md."""

import numpy as np
import pytest
from scipy.stats import binom

from scripts.claims_study.study import CLEAR, MOST_FALSE, NO_DIFFERENCE
from scripts.claims_study.trials import Setting


def rates(design, setting, samples):
    random = np.random.default_rng(0)
    made = [design.trial(setting, random) for _ in range(samples)]
    return [np.mean([each[claim] for each in made]) for claim in design.claims]


@pytest.mark.parametrize("truth", NO_DIFFERENCE)
def test_false_claims_are_rare(truth):
    # A true rate of 5% gives more than this in one run of a hundred.
    most = binom.ppf(0.99, 200, MOST_FALSE) / 200
    assert max(rates(NO_DIFFERENCE[truth], Setting(5, 40, 5, 0.8), 200)) <= most


@pytest.mark.parametrize("truth", CLEAR)
def test_clear_differences_are_found(truth):
    assert min(rates(CLEAR[truth], CLEAR[truth].settings[0], 100)) >= 0.5
