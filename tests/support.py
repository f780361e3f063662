"""Strategies and small helpers that many tests share."""

import json
import os
import shutil
from html import unescape
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

from confusion_calculator.codecs import link
from confusion_calculator.codecs.reply import as_dict, reply_of
from confusion_calculator.codecs.request import scenario_from
from confusion_calculator.codecs.summary import summary_of
from confusion_calculator.codecs.texts import question_texts
from confusion_calculator.codecs.validation import parse_json
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.queries import parse_query
from confusion_calculator.report.report import build_report

ROOT = Path(__file__).parents[1]
PASTES = ROOT / "tests" / "pastes"
BIGGEST = 2**53 - 1
SPAM = "label=Spam&label=Not+spam&row=50,10&row=5,85"
AWKWARD_NAMES = ["=1+1", "<b>x</b>", "a|b", "50%_$", 'x,"y"', "猫"]


def report(counts, **options):
    """What the API replies, without a server. A NaN fails here, where the API would write null."""
    request = parse_json(json.dumps({"counts": counts, **options}).encode())
    return json.loads(json.dumps(as_dict(reply_of(build_report(scenario_from(request)))), allow_nan=False))


def opened(query):
    return link.decode(parse_query(query))


def essence(scenario):
    """Equal for scenarios that give the same answers, however their cases are laid out."""
    return summary_of(scenario), scenario.settings, scenario.title, question_texts(scenario)


def estimates(body):
    """Every estimate in a reply, with where it stands and its key."""
    groups = [("overall", body["overall"]), *enumerate(body["classes"]), *body["averages"].items()]
    return [(scope, key, found) for scope, group in groups for key, found in group.items() if isinstance(found, dict)]


def limits(figure):
    return figure["low"], figure["high"]


def square(cells, least=2, most=5):
    def rows(size):
        return st.lists(st.lists(cells, min_size=size, max_size=size), min_size=size, max_size=size)

    return st.integers(least, most).flatmap(rows)


any_count = st.one_of(st.just(0), st.integers(0, 3), st.integers(0, 500), st.integers(0, BIGGEST), st.just(BIGGEST))
any_counts = square(any_count)
any_name = st.one_of(
    st.sampled_from(
        [*AWKWARD_NAMES, "Total", "1", "1.0", "a", "A", "NA", "-", "'=x", "<r>x</r>", "_x0041_", "a.", "a;b"]
    ),
    st.text(min_size=1, max_size=12).map(tidy_label).filter(bool),
    st.text("\\|&{}[]*-_$%'\"`:,;#<>~^ aβ", min_size=1, max_size=8).map(tidy_label).filter(bool),
)


@st.composite
def named_counts(draw):
    counts = draw(any_counts)
    return counts, draw(st.lists(any_name, min_size=len(counts), max_size=len(counts), unique=True))


def random_matrices(count, *, least=0, size=None, seed=0):
    random = np.random.default_rng(seed)
    for _ in range(count):
        k = size or random.integers(2, 9)
        counts = random.integers(least, 40, (k, k)) + np.diag(random.integers(0, 200, k))
        yield (counts if least else counts * (random.random((k, k)) > 0.35) + np.eye(k, dtype=int)[0][:, None]).tolist()


def program(name):
    """A program that only a few tests use. CI has them all, so there a missing one fails."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


class _Text(HTMLParser):
    def __init__(self):
        super().__init__()
        self.parts = []

    def handle_data(self, data):
        self.parts.append(data)


def visible_text(html):
    parser = _Text()
    parser.feed(html)
    return " ".join(" ".join(parser.parts).split())


def page_state(html):
    return json.loads(unescape(html.split('id="painted"')[1].split(">", 1)[1].split("<")[0]))
