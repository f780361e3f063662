"""Made-up cases with a probability for each class."""

import numpy as np
import pandas as pd

NAMES = ["ant", "bee", "fly", "moth", "wasp"]


def softmax(logits):
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def drawn(cases=600, classes=3, stretch=1.0, signal=2.0, seed=0):
    """Each case's class as a number, and the stated probabilities. They are calibrated unless stretched."""
    random = np.random.default_rng(seed)
    logits = signal * random.normal(size=(cases, classes))
    return (logits + random.gumbel(size=logits.shape)).argmax(axis=1), softmax(stretch * logits)


def frame_of(cases=600, classes=3, pattern="prob_{}", **options):
    """The same as a table, with names for the classes."""
    actual, table = drawn(cases, classes, **options)
    columns = {pattern.format(name): column for name, column in zip(NAMES, table.T, strict=False)}
    return pd.DataFrame({"truth": np.array(NAMES)[actual], **columns})
