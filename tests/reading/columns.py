"""Made-up columns of 120 cases, and ways to write and read them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

from confusion_calculator.reading import Question, read_text
from tests.reading.support import options_of

RANDOM = np.random.default_rng(20)
TRUTH = RANDOM.integers(0, 2, 120)
SCORE = (0.35 * TRUTH + 0.65 * RANDOM.random(120)).round(3)
GUESS, NOISE = (SCORE >= 0.5) * 1, RANDOM.random(120)
COUNTS = confusion_matrix(TRUTH, GUESS).tolist()
GRADES = RANDOM.integers(1, 5, 120)
GRADED = np.where(RANDOM.random(120) < 0.75, GRADES, RANDOM.integers(1, 5, 120))


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def worded(codes, *names):
    return np.array(names)[codes]


def asked(text, **query):
    with pytest.raises(Question) as question:
        read_text(text, options_of(query))
    return question.value
