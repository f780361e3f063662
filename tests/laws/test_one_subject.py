"""On the page and in all its exports and copies, two figures under the same name are equal."""

import re
from collections import defaultdict

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from confusion_calculator.reading import ReadOptions, read_file
from tests.laws.named_figures import named_figures, tables_in
from tests.laws.tables import CLASSES, SITES, tables
from tests.laws.test_laws import query_of
from webapp.actions import apply
from webapp.examples import state_of
from webapp.opening import with_reading
from webapp.page import Page
from webapp.presets import FIRST_PRESET
from webapp.state import packed


def outputs(client, state):
    """Each output's name, kind and bytes."""
    form = {"state": packed(state)}
    yield "page", "html", client.post("/metrics", data=form | {"action": "redraw"}).data
    for kind in ("html", "md", "tex", "csv", "xlsx"):
        yield kind, kind, client.post(f"/export.{kind}", data=form).data
    yield "link", "md", client.get(f"/export.md?{Page(state).query}").data
    for part in ("tables", "classes"):
        yield part, "tsv", client.post(f"/copy/{part}", data=form).data


@pytest.mark.parametrize("of", ["", "actual", "predicted"])
@pytest.mark.parametrize(("scored", "models"), [(True, (1, 2)), (False, (1, 1)), (False, (2, 2)), (False, (3, 3))])
@settings(max_examples=5, phases=[Phase.generate])
@given(data=st.data())
def test_a_name_means_one_figure(client, tmp_path, of, scored, models, data):
    table = data.draw(tables(scored=scored, models=models))
    reading = read_file(table.saved(tmp_path), ReadOptions.from_query(query_of(table.roles)))
    state = with_reading(state_of(FIRST_PRESET.scenario), reading)
    boxes = {"open": [" ".join([*state.display.open, "population", data.draw(st.sampled_from(["", "all"]))])]}
    if of:
        boxes |= {"population": [of], "sizes": ["70", "3", "20", "7"][: state.draft.size]}
    if state.draft.size == 2:
        boxes |= {"positive": [data.draw(st.sampled_from("01"))]}
    if table.scored:
        boxes |= {"goal": [data.draw(st.sampled_from(["", "recall", "youden"]))], "goal_share": ["70"]}
    state = apply(state, boxes, data.draw(st.sampled_from(["", "other"])))
    report = Page(state).report
    names, found = {"classes": CLASSES, "models": table.models, "groups": SITES}, defaultdict(list)
    for source, kind, written in outputs(client, state):
        figures = list(named_figures(tables_in(kind, written), names, report.results.subject))
        assert len(figures) > 8, source
        for name, figure in figures:
            found[name].append((source, figure))
    for name, uses in found.items():
        (_, first), *_ = sorted(uses, key=lambda use: use[1].slack)
        assert [use for use in uses if abs(use[1].value - first.value) > use[1].slack + first.slack] == [], name
        assert len({figure.limits for source, figure in uses if figure.limits and source != "link"}) <= 1, name

    # The figures that the lead promises are those of the tiles.
    subject = report.results.subject
    if report.lead.key == "scores" and not subject.unanswered and of != "predicted":
        for promised in re.findall(r": recall ([\d.]+)%", report.lead.text):
            [(_, tile), *_] = found["Recall", subject.positive, subject.model, None, subject.basis, ()]
            assert abs(tile.value - float(promised) / 100) < 0.001
    if report.lead.key == "models" and of != "predicted":
        assert f"“{subject.model}”" in report.lead.text.split("highest")[0]
