"""An example in the editor. What it brings besides its matrix is only lent, and goes when the user's own comes in."""

from dataclasses import replace

from confusion_calculator.analyses.registry import ANALYSES, asked_in
from confusion_calculator.codecs.texts import question_texts
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import SETTINGS
from webapp.checking import OF_A_FILE, check
from webapp.presets import Preset, preset_showing
from webapp.state import BLANK_TEXTS, LOANS, State


def state_of(scenario: Scenario) -> State:
    """With a section open for each question that it asks."""
    settings = {key: [text] for key, text in scenario.settings.texts().items()}
    texts = {**BLANK_TEXTS, **settings, **question_texts(scenario), "title": [scenario.title]}
    return State.of(scenario.run, kept=scenario.kept, texts=texts).opened(*asked_in(scenario))


def with_example(state: State, preset: Preset) -> State:
    own, fresh = without_lent(state), state_of(preset.scenario)
    lent = {key: own.text(key) if key in SETTINGS else "" for key in _brought(fresh)}
    display = replace(own.display, open=own.display.open - OF_A_FILE | fresh.display.open, explain="")
    settings = {key: [own.text(key)] for key in SETTINGS if key not in lent}
    return replace(fresh, display=display, lent=lent).with_texts(**settings)


def recognised(state: State) -> State:
    """A link does not say that it is an example's, but what it holds does."""
    counted = check(state).counted
    if counted is None or (preset := preset_showing(counted.matrix)) is None:
        return state
    example = state_of(preset.scenario)
    same = [key for key in _brought(example) if _given(state, key) == _given(example, key)]
    return replace(state, lent={key: SETTINGS[key].default_text if key in SETTINGS else "" for key in same})


def without_lent(state: State) -> State:
    """What was said of the classes stays lent, since it holds for as long as they do."""
    lent = state.lent
    texts = {name: list(BLANK_TEXTS[name]) for key in lent for name in LOANS.get(key, ())}
    texts |= {key: [text] for key, text in lent.items() if key in SETTINGS}
    sections = lent.keys() if "of" in lent else lent.keys() - {"flagged"}
    state = replace(state.closed(*sections), kept=None if "compare" in lent else state.kept)
    return state.with_texts(**texts).owning(*SETTINGS, *ANALYSES, *LOANS)


def _brought(example: State) -> list[str]:
    settings = [key for key in SETTINGS if example.texts[key] != BLANK_TEXTS[key]]
    boxes = [key for key in LOANS if key not in ANALYSES and example.text(key)]
    return [*example.display.open, *boxes, *settings, *["positive"] * (example.run.view.positive is not None)]


def _given(state: State, key: str) -> object:
    if key == "compare":
        return state.kept and state.kept.run.matrix
    return state.positive if key == "positive" else [list(state.texts.get(name, ())) for name in LOANS.get(key, [key])]
