"""An example in the editor. What it brings besides its matrix is only lent, and goes when the user's own comes in."""

import zlib
from dataclasses import replace

from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.codecs.draft import Draft, check_grid
from confusion_calculator.core.errors import Problems
from confusion_calculator.scenario.settings import SETTINGS
from webapp.presets import Preset, preset_showing


def with_example(draft: Draft, preset: Preset) -> Draft:
    own, fresh = without_lent(draft), Draft.of(preset.scenario)
    brought = _brought(preset)
    return replace(
        fresh,
        settings={key: (fresh if key in brought else own).settings[key] for key in SETTINGS},
        view=replace(own.view, open=own.view.open | fresh.view.open, explain=""),
        lent=brought,
    )


def recognised(draft: Draft) -> Draft:
    """A link does not say that it is an example's, but what it holds does."""
    preset = preset_showing(check_grid(draft, Problems())[1])
    if preset is None:
        return draft
    example = Draft.of(preset.scenario)
    return replace(draft, lent=frozenset(key for key in _brought(preset) if _seal(draft, key) == _seal(example, key)))


def without_lent(draft: Draft) -> Draft:
    gone = {name for key in draft.lent & ANALYSES.keys() for name in ANALYSES[key].fields}
    return replace(
        draft,
        fields={name: texts for name, texts in draft.fields.items() if name not in gone},
        settings={key: SETTINGS[key].default_text if key in draft.lent else t for key, t in draft.settings.items()},
        view=replace(draft.view, open=draft.view.open - draft.lent),
        lent=frozenset(),
    )


def seals(draft: Draft) -> str:
    """Goes into the form, so that the next post shows which lent inputs have been typed in since."""
    return " ".join(_seal(draft, key) for key in sorted(draft.lent))


def still_lent(draft: Draft, drawn_seals: str) -> Draft:
    posted = {seal.partition(":")[0]: seal for seal in drawn_seals.split()}
    keys = posted.keys() & {*ANALYSES, *SETTINGS}
    return replace(draft, lent=frozenset(key for key in keys if posted[key] == _seal(draft, key)))


def _brought(preset: Preset) -> frozenset[str]:
    texts = preset.scenario.settings.texts()
    return frozenset([*preset.scenario.asked, *(key for key in texts if texts[key] != SETTINGS[key].default_text)])


def _seal(draft: Draft, key: str) -> str:
    if key in SETTINGS:
        texts = [draft.settings[key]]
    else:
        texts = [text for name in ANALYSES[key].fields for text in draft.fields.get(name, ()) if text]
    return f"{key}:{zlib.crc32(repr(texts).encode()):x}"
