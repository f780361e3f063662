"""An example in the editor. What it brings besides its matrix is provisional, and goes when the user's data come."""

from dataclasses import replace

from confusion_calculator.analyses.registry import ANALYSES, asked_in
from confusion_calculator.codecs.texts import question_texts
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import SETTINGS
from webapp.checking import OF_A_FILE, check
from webapp.presets import Preset, preset_showing
from webapp.state import BLANK_TEXTS, PROVISIONAL_BOXES, State


def state_of(scenario: Scenario) -> State:
    """The state of a scenario, with a section open for each question that it asks."""
    settings = {key: [text] for key, text in scenario.settings.texts().items()}
    texts = {**BLANK_TEXTS, **settings, **question_texts(scenario), "title": [scenario.title]}
    return State.of(scenario.run, kept=scenario.kept, texts=texts).opened(*asked_in(scenario))


def with_example(state: State, preset: Preset) -> State:
    """The state of an example, with the user's settings where it brings none."""
    users, fresh = without_provisional(state), state_of(preset.scenario)
    provisional = {key: users.text(key) if key in SETTINGS else "" for key in _brought(fresh)}
    display = replace(users.display, open=users.display.open - OF_A_FILE | fresh.display.open, explain="")
    settings = {key: [users.text(key)] for key in SETTINGS if key not in provisional}
    return replace(fresh, display=display, provisional=provisional).with_texts(**settings)


def recognised(state: State) -> State:
    """The state with an example's inputs marked as provisional, if it holds that example.

    A link does not say that it is an example's, so only its content shows that.
    """
    counted = check(state).counted
    if counted is None or (preset := preset_showing(counted.matrix)) is None:
        return state
    example = state_of(preset.scenario)
    same = [key for key in _brought(example) if _given(state, key) == _given(example, key)]
    return replace(state, provisional={key: SETTINGS[key].default_text if key in SETTINGS else "" for key in same})


def without_provisional(state: State) -> State:
    """The state without its provisional questions and settings.

    The positive class and the scale stay provisional, since they hold for as long as the classes do.
    """
    provisional = state.provisional
    texts = {name: list(BLANK_TEXTS[name]) for key in provisional for name in PROVISIONAL_BOXES.get(key, ())}
    texts |= {key: [text] for key, text in provisional.items() if key in SETTINGS}
    sections = provisional.keys() if "of" in provisional else provisional.keys() - {"flagged"}
    state = replace(state.closed(*sections), kept=None if "compare" in provisional else state.kept)
    return state.with_texts(**texts).adopting(*SETTINGS, *ANALYSES, *PROVISIONAL_BOXES)


def _brought(example: State) -> list[str]:
    """The keys of all that an example brings besides its matrix."""
    settings = [key for key in SETTINGS if example.texts[key] != BLANK_TEXTS[key]]
    boxes = [key for key in PROVISIONAL_BOXES if key not in ANALYSES and example.text(key)]
    positive = [] if example.run.view.positive is None else ["positive"]
    return [*example.display.open, *boxes, *settings, *positive]


def _given(state: State, key: str) -> object:
    """What a state holds under a provisional key, for comparing it with an example's."""
    if key == "compare":
        return state.kept and state.kept.run.matrix
    return (
        state.positive
        if key == "positive"
        else [list(state.texts.get(name, ())) for name in PROVISIONAL_BOXES.get(key, [key])]
    )
