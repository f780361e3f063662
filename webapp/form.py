"""The page's form: its fields read as a Draft, and the buttons that change one."""

from dataclasses import replace

from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.codecs import uncounted
from confusion_calculator.codecs.draft import Draft
from confusion_calculator.codecs.link import view_of
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import check_size
from confusion_calculator.core.queries import Pairs, Query, last, padded, parse_query, query_string
from confusion_calculator.core.typed import parse_count
from confusion_calculator.scenario.scenario import default_positive
from webapp import comparing, edits
from webapp.presets import PRESETS, Preset

_FIELDS = [name for analysis in ANALYSES.values() for name in analysis.fields]
_CLASS_FIELDS = [name for analysis in ANALYSES.values() for name in analysis.class_fields]
_PLAIN_ACTIONS = {
    "swap": Draft.swapped,
    "clear": edits.clear,
    "positive": edits.with_other_positive,
    **comparing.ACTIONS,
}


def read_form(form: Query) -> Draft:
    labels, texts = form.get("label", []), form.get("cell", [])
    size = len(labels)
    check_size(size, None)
    if len(texts) != size * size:
        raise InputError("The form is incomplete. Reload the page and try again.")
    cells = tuple(tuple(texts[i * size : (i + 1) * size]) for i in range(size))
    positive = last(form, "positive")
    draft = Draft(
        tuple(labels),
        cells,
        size,
        positive=int(positive) if positive in ("0", "1") and positive != last(form, "positive_by_name") else None,
        uncounted=uncounted.from_query(parse_query(last(form, "uncounted"))),
        borrowed_names=bool(last(form, "borrowed_names")),
        fields={name: form[name] for name in _FIELDS if name in form},
        view=view_of(form, frozenset(" ".join(form.get("open", ())).split())),
    )
    draft = comparing.after_renaming(draft.with_settings(form), form.get("drawn", ()))
    return _with_shelved(draft, parse_query(last(form, "shelved")))


def _with_shelved(draft: Draft, shelved: Query) -> Draft:
    labels, texts = (*draft.labels, *shelved.get("label", ())), shelved.get("cell", [])
    if not shelved or len(labels) ** 2 != len(texts):
        return draft
    check_size(len(labels), None)
    whole = replace(draft, labels=labels, cells=tuple(zip(*[iter(texts)] * len(labels), strict=True)))
    fields = {name: (*padded(draft.fields.get(name, ()), draft.size), *shelved.get(name, ())) for name in _CLASS_FIELDS}
    return edits.place(whole, draft.cells, 0, 0).with_fields(fields)


def hidden_fields(draft: Draft) -> dict[str, str]:
    shelved: Pairs = []
    if len(draft.labels) > draft.size:
        shelved += [("label", label) for label in draft.labels[draft.size :]]
        shelved += [("cell", text) for row in draft.cells for text in row]
        shelved += [(name, text) for name in _CLASS_FIELDS for text in draft.fields.get(name, ())[draft.size :]]
    return {
        "positive_by_name": str(default_positive(draft.labels)) if draft.positive is None else "",
        "uncounted": query_string(uncounted.to_pairs(draft.uncounted)),
        "borrowed_names": "true" if draft.borrowed_names else "",
        "shelved": query_string(shelved),
        "open": " ".join(sorted(draft.view.open)),
        "sort": draft.view.sort,
        "explain": draft.view.explain,
    }


def form_state(draft: Draft) -> str:
    """All that the form would post for this draft, for a page that has no script to collect it."""
    pairs = [("label", label) for label in draft.shown_labels]
    pairs += [("cell", text) for row in draft.shown_cells for text in row]
    pairs += [(name, text) for name, texts in draft.fields.items() for text in texts]
    pairs += draft.settings.items()
    pairs += [("positive", str(draft.positive)), ("show", draft.view.show), *hidden_fields(draft).items()]
    return query_string(pairs)


def index_from(form: Query, name: str, size: int) -> int:
    index = parse_count(last(form, name))
    if index >= size:
        raise InputError("That class is no longer in the grid. Choose another.")
    return index


def act(draft: Draft, form: Query) -> tuple[Draft, int]:
    """The draft after the pressed button, and the class that the rearranging controls should point at."""
    action, _, argument = last(form, "action").partition(":")
    if action in _PLAIN_ACTIONS:
        return _PLAIN_ACTIONS[action](draft), 0
    if action == "resize":
        return edits.resize(draft, parse_count(last(form, "size"))), 0
    if action == "choose" and argument in ("0", "1"):
        return edits.with_positive(draft, int(argument)), 0
    if action == "preset" and argument in PRESETS:
        return _with_preset(draft, PRESETS[argument]), 0
    if action not in ("up", "down", "remove", "merge"):
        return draft, 0
    index = index_from(form, "chosen_class", draft.size)
    if action == "remove":
        return edits.remove(draft, index), 0
    if action == "merge":
        return edits.merge(draft, index, index_from(form, "merge_into", draft.size)), 0
    step = -1 if action == "up" else 1
    return edits.move(draft, index, step), min(max(index + step, 0), draft.size - 1)


def _with_preset(draft: Draft, preset: Preset) -> Draft:
    fresh = Draft.of(preset.scenario)
    # An example speaks its own field's words.
    settings = {**draft.settings, "vocabulary": fresh.settings["vocabulary"]}
    return replace(
        fresh, settings=settings, view=replace(draft.view, open=draft.view.open | fresh.view.open, explain="")
    )
