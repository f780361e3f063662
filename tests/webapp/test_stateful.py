"""Any run of actions on the page's state. The cases are made up."""

from contextlib import suppress

import numpy as np
import pandas as pd
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from confusion_calculator.codecs.packing import pack
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.queries import parse_query
from confusion_calculator.core.run import Run
from tests.support import SPAM, essence
from tests.webapp.support import after, at_link, imported, posted
from webapp.opening import from_link
from webapp.page import Page
from webapp.presets import PRESETS
from webapp.rendering import render
from webapp.state import packed, unpacked

RANDOM = np.random.default_rng(22)
CASES = pd.DataFrame(
    {
        "truth": RANDOM.choice(["x", "y", "z"], 60),
        "label": RANDOM.integers(0, 2, 60),
        "site": RANDOM.choice(["north", "south"], 60),
        "score": RANDOM.random(60).round(2),
        **{name: RANDOM.choice(["x", "y", "z", ""], 60, p=[0.3, 0.3, 0.3, 0.1]) for name in ("m1", "m2", "m3")},
    }
).to_csv(index=False)
READS = [
    {"actual": "truth", "predicted": "m1", "second": "m2", "by": "site"},
    {"actual": "truth", "model": ("m1", "m2", "m3"), "by": "site"},
    {"actual": "label", "score": "score", "by": "site"},
]
SETTINGS = {"confidence": "0.9", "vocabulary": "mapping", "beta": "2", "title": "Mine", "show": "rows"}
# What each action may change of these facts. The rest must stay as they were.
CHANGES = {
    "swap": {"counts"},
    "keep": {"kept", "open", "cases", "counts"},
    "forget": {"kept"},
    "group:north": {"counts", "names", "open"},
    "whole": {"counts", "names", "open"},
    "threshold:0.3": {"counts", "threshold", "open"},
    "choose:1": {"positive"},
    "recount": {"counts", "names"},
}
classes = st.integers(0, 2)


def facts(state):
    return {
        "counts": state.draft.cells,
        "names": state.draft.labels,
        "cases": pack(Run(state.run.cases)),
        "kept": state.kept and pack(state.kept.run),
        "positive": state.run.view.positive,
        "scale": state.run.view.ordered,
        "threshold": state.run.view.threshold,
        "open": state.display.open,
        "show": state.display.show,
        "texts": {name: state.text(name) for name in (*SETTINGS, "goal") if name != "show"},
    }


class Calculator(RuleBasedStateMachine):
    @initialize(read=st.sampled_from([None, *READS]))
    def start(self, read):
        self.state = imported(at_link(SPAM), CASES, **read) if read else at_link(SPAM)
        self.steps = []

    def act(self, action="", changes=None, **boxes):
        before = self.state
        with suppress(InputError):
            self.state = after(before, action, **boxes)
            self.steps.append((packed(before), Page(before).painted))
        if changes is not None:
            was, now = facts(before), facts(self.state)
            assert {key for key in was if was[key] != now[key]} <= changes

    @rule(action=st.sampled_from(list(CHANGES)))
    def press(self, action):
        self.act(action, CHANGES[action])

    @rule(key=st.sampled_from(list(SETTINGS)))
    def set(self, key):
        self.act(changes={"texts", "show"}, **{key: SETTINGS[key]})

    @rule(text=st.sampled_from(["7", "", "5x"]))
    def type_a_count(self, text):
        cells = [text for row in self.state.draft.shown_cells for text in row]
        self.act(changes={"counts"}, cell=[text, *cells[1:]])

    @rule(name=st.sampled_from(["yes", "Other", "", "y"]))
    def rename(self, name):
        edited = Page(self.state).edited
        self.act(changes={"names", "positive", "kept"}, label=[name, *self.state.draft.names[1:]])
        assert edited or Page(self.state).stale or not Page(self.state).edited

    @rule(size=st.integers(2, 4))
    def resize(self, size):
        self.act("resize", {"counts", "names", "positive", "kept"}, size=size)

    @rule(action=st.sampled_from(["up", "remove", "merge"]), one=classes, other=classes)
    def rearrange(self, action, one, other):
        self.act(
            action, {"counts", "names", "positive", "kept", "cases", "threshold"}, chosen_class=one, merge_into=other
        )

    @rule(first=classes, second=classes)
    def pair(self, first, second):
        self.act("pair", {"counts", "names", "kept", "open"}, first_model=first, second_model=second)

    @rule(action=st.sampled_from(["clear", "other", "return", "match", *(f"preset:{key}" for key in PRESETS)]))
    def replace_the_matrix(self, action):
        self.act(action, set(facts(self.state)) - {"show"})

    @rule(read=st.sampled_from(READS), again=st.booleans())
    def read(self, read, again):
        self.state = imported(self.state, CASES, again, **read)

    @precondition(lambda self: self.steps)
    @rule()
    def undo(self):
        text, painted = self.steps.pop()
        self.state = after(unpacked(text), "redraw")
        assert (packed(self.state), Page(self.state).painted) == (text, painted)

    @invariant()
    def a_reload_changes_nothing(self):
        page = Page(self.state)
        assert packed(after(posted(self.state), "restore")) == packed(self.state)
        assert "<hx-partial" in render("update.html", page=page, redraw=True, reply=None, url_for=lambda *_, **__: "")
        if page.scenario:
            opened = Page(*from_link(parse_query(page.query)))
            assert (opened.counts, opened.names) == (page.counts, page.names)
            assert opened.scenario.positive == page.scenario.positive
            assert essence(opened.scenario)[1:] == essence(page.scenario)[1:]
            assert opened.report.lead.text == page.report.lead.text


Calculator.TestCase.settings = settings(max_examples=25, stateful_step_count=12, phases=[Phase.generate])
TestCalculator = Calculator.TestCase
