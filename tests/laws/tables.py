"""Made-up tables of cases that mix blanks, groups, scores, several models and designs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from hypothesis import strategies as st

import confusion_calculator as cc

CLASSES = ["no", "yes", "maybe", "other"]
SITES = ["east", "north", "west"]


@dataclass(repr=False)
class Table:
    frame: pd.DataFrame
    # The keywords that say what each column is.
    roles: dict
    models: list

    def __repr__(self):
        return f"Table({self.roles}, {self.frame.to_csv(index=False)!r})"

    @property
    def scored(self):
        return "score" in self.roles

    def saved(self, folder, frame=None):
        (self.frame if frame is None else frame).to_csv(folder / "cases.csv", index=False)
        return folder / "cases.csv"

    def report(self, folder, frame=None, **changed):
        roles = {key: value for key, value in (self.roles | changed).items() if value is not None}
        return cc.from_file(self.saved(folder, frame), **roles)

    def alone(self, model):
        """The keywords that leave one model."""
        others = dict.fromkeys(["model", "second_score"]) | ({} if self.scored else {"second": ""})
        return others | {"score" if self.scored else "predicted": model}


@st.composite
def tables(draw, *, scored=None, models=(1, 3), grouped=None, classes=(2, 4), designed=None, rows=(60, 160)):
    def chosen(given):
        return draw(st.booleans()) if given is None else given

    random, scored = np.random.default_rng(draw(st.integers(0, 10**6))), chosen(scored)
    size, rows = 2 if scored else draw(st.integers(*classes)), draw(st.integers(*rows))
    # Every site has each class, rightly predicted, so that no cut by hand loses a class.
    certain = size * len(SITES)
    actual = np.r_[np.arange(certain) % size, random.integers(size, size=rows - certain)]
    frame = pd.DataFrame({"truth": np.array(CLASSES, object)[actual]})
    names = ["alpha", "beta", "gamma"][: min(draw(st.integers(*models)), 2 if scored else 3)]
    for name in names:
        if scored:
            frame[name] = (0.3 * actual + 0.7 * random.random(rows)).round(draw(st.sampled_from([1, 3])))
        else:
            right = (random.random(rows) < random.uniform(0.3, 0.9)) | (np.arange(rows) < certain)
            frame[name] = np.array(CLASSES, object)[np.where(right, actual, random.integers(size, size=rows))]
    for name in ["truth", *names]:
        frame.loc[(random.random(rows) < draw(st.sampled_from([0, 0.1]))) & (frame.index >= certain), name] = None
    frame["site"] = np.array(SITES)[np.r_[np.arange(certain) // size, random.integers(3, size=rows - certain)]]
    roles = {"actual": "truth", **({"by": "site"} if chosen(grouped) else {})}
    if chosen(designed):
        frame["patient"], roles["unit"] = [f"p{i}" for i in random.integers(max(25, rows // 6), size=rows)], "patient"
        if draw(st.booleans()):
            frame["share"], roles["weight"] = random.integers(2, 20, size=rows) / 4, "share"
    if scored:
        roles |= dict(zip(["score", "second_score"], names, strict=False)) | {"positive": "yes"}
    elif len(names) == 3:
        roles["model"] = names
    else:
        roles |= {"predicted": names[0], "second": "".join(names[1:])}
    return Table(frame, roles, names)


def figures(body, *keys):
    """Every number, verdict and name of a report by its place. Sentences and the account of the rows name the file."""

    def flat(value, path):
        if isinstance(value, dict | list):
            for key, part in value.items() if isinstance(value, dict) else enumerate(value):
                if key not in ("source", "summary", "lead", "findings", "changes"):
                    yield from flat(part, f"{path}.{key}")
        else:
            yield path, value

    body = body.to_dict() if isinstance(body, cc.Report) else body
    return dict(flat({key: body.get(key) for key in keys} if keys else body, ""))


def same(body, *keys):
    found = figures(body, *keys).items()
    return {path: pytest.approx(value, rel=1e-9, abs=1e-9) if type(value) is float else value for path, value in found}
