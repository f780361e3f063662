"""Made-up ratings, and their figures by the textbook's definitions."""

from itertools import combinations

import numpy as np
import pandas as pd

LABELS = np.array(["ant", "bee", "fly", "gnat"], dtype=object)


def rated(items=120, people=3, classes=3, gaps=0.0, guesses=0.2, seed=0, **judges):
    """A column for each person, and for each judge with its own share of guesses."""
    random = np.random.default_rng(seed)
    known = random.integers(classes, size=items)

    def labels(share, gaps):
        own = LABELS[np.where(random.random(items) < share, random.integers(classes, size=items), known)]
        return np.where(random.random(items) < gaps, None, own)

    columns = {f"rater{i + 1}": labels(guesses, gaps) for i in range(people)}
    return pd.DataFrame(columns | {name: labels(share, 0) for name, share in judges.items()})


def in_long_form(frame):
    return frame.rename_axis("item").reset_index().melt("item", var_name="annotator", value_name="label").dropna()


def rows_of(frame):
    return [[label for label in row if pd.notna(label)] for row in frame.itertuples(index=False)]


def by_pairs(people, judge):
    """Kappa between a judge and a person less that between two people, by going through every pair."""
    items = [(row, said) for row, said in zip(rows_of(people), judge, strict=True) if len(row) > 1]
    between = np.mean([np.mean([a == b for a, b in combinations(row, 2)]) for row, _ in items])
    with_judge = np.mean([np.mean([label == said for label in row]) for row, said in items])
    shares = {label: np.mean([row.count(label) / len(row) for row, _ in items]) for label in LABELS}
    chance, judge_chance = sum(p * p for p in shares.values()), np.mean([shares.get(said, 0) for _, said in items])
    return (with_judge - judge_chance) / (1 - judge_chance) - (between - chance) / (1 - chance)
