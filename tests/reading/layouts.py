"""The ways in which pandas and numpy write one set of cases, and class names that the reader has a word for."""

import json
import unicodedata

import pandas as pd
from hypothesis import strategies as st

from confusion_calculator.reading import lexicon
from confusion_calculator.reading.names import name_key

PLAIN = [
    ["cat", "not spam", "Iris setosa", "None", "猫", "café", "B-PER", "O", "high risk", "x"],
    [str(i) for i in range(-1, 9)],
    [f"Grade {i}" for i in range(1, 9)],
    ["1 star", "2 stars", "3 stars", "4 stars", "5 stars"],
]
WORDS = sorted(
    {
        unicodedata.normalize("NFC", word)
        for words in vars(lexicon).values()
        if isinstance(words, frozenset | tuple)
        for word in words
        if isinstance(word, str)
    }
    - lexicon.NAME_OR_NO_VALUE
    - lexicon.AFFIXES.difference(lexicon.ACTUAL, lexicon.PREDICTED)
)
MARKED = [
    *("Average", "Total", "All", "Accuracy", "error", "support", "double", "single", "string", "int", "bool", "float"),
    *(">65", "<=50K", ">50K", "<18", "18-64", "65+", "+++", "---", "#1", "INFO", "DEBUG", "TP", "FP", "Model"),
]
tricky_name = st.sampled_from(MARKED) | st.sampled_from(WORDS) | st.sampled_from(WORDS).map(str.title)


def names(size, *, tricky):
    pool = st.just(tricky_name) if tricky else st.sampled_from(PLAIN).map(st.sampled_from)
    return pool.flatmap(lambda name: st.lists(name, min_size=size, max_size=size, unique_by=name_key))


@st.composite
def cases(draw, *, tricky):
    """Made-up cases of a model that is mostly right. One class may be never predicted, or never the actual one."""
    size = draw(st.integers(2, 5))
    labels, random = draw(names(size, tricky=tricky)), draw(st.randoms(use_true_random=True))
    lacking = draw(st.sampled_from([None, 0, 1])) if size > 2 else None
    pairs = [
        (actual, predicted)
        for actual in labels
        for predicted in labels
        if lacking is None or (actual, predicted)[lacking] != labels[-1]
        for _ in range(random.randint(21, 90) if actual == predicted else random.randint(1, 17))
    ]
    random.shuffle(pairs)
    columns = draw(st.sampled_from([["actual", "predicted"], ["y_true", "y_pred"], ["True label", "Predicted label"]]))
    return pd.DataFrame(pairs, columns=columns)[draw(st.permutations(columns))], pairs


def crosstab(frame, **options):
    return pd.crosstab(frame.iloc[:, 0], frame.iloc[:, 1], **options)


def with_margins(frame):
    return crosstab(frame, margins=True, margins_name="Grand Total" if "All" in frame.to_numpy() else "All")


def long_form(frame):
    return frame.value_counts().reset_index()


OF_CASES = {
    "csv": lambda f: f.to_csv(index=False),
    "csv with row numbers": lambda f: f.to_csv(),
    "tsv": lambda f: f.to_csv(sep="\t", index=False),
    "print": lambda f: f.to_string(),
    "print without row numbers": lambda f: f.to_string(index=False),
    "markdown": lambda f: f.to_markdown(index=False, disable_numparse=True),
    "html": lambda f: f.to_html(),
    "records": lambda f: f.to_json(orient="records"),
    "json lines": lambda f: f.to_json(orient="records", lines=True),
    "json columns": lambda f: f.to_json(),
    "lists": lambda f: json.dumps(f.to_dict("list")),
}
OF_COUNTS = {
    "crosstab": lambda f: crosstab(f).to_string(),
    "crosstab that wraps": lambda f: crosstab(f).to_string(line_width=40),
    "crosstab with margins": lambda f: with_margins(f).to_string(),
    "crosstab with row numbers": lambda f: crosstab(f).reset_index().to_string(),
    "crosstab as csv": lambda f: crosstab(f).to_csv(),
    "crosstab with margins as tsv": lambda f: with_margins(f).to_csv(sep="\t"),
    "crosstab with row numbers as csv": lambda f: crosstab(f).reset_index().to_csv(),
    "crosstab as markdown": lambda f: crosstab(f).to_markdown(disable_numparse=True),
    "crosstab as html": lambda f: with_margins(f).to_html(),
    "crosstab as a tight dict": lambda f: str(crosstab(f).to_dict("tight")),
    "value counts": lambda f: str(f.value_counts()),
    "group sizes": lambda f: f.groupby(list(f.columns)).size().to_string(),
    "long form as csv": lambda f: long_form(f).to_csv(index=False),
    "long form printed": lambda f: long_form(f).to_string(),
}
