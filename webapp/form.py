"""The page's form: its fields read as a Draft, and the buttons that change one."""

from collections.abc import Callable
from dataclasses import replace

from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.codecs import uncounted
from confusion_calculator.codecs.draft import Draft
from confusion_calculator.codecs.link import ordered_in, view_of
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_GRID_CLASSES
from confusion_calculator.core.matrix import check_size
from confusion_calculator.core.queries import Pairs, Query, last, padded, parse_query, query_string
from confusion_calculator.core.typed import parse_count
from confusion_calculator.scenario.ordering import ordering_of
from confusion_calculator.scenario.scenario import default_positive
from webapp import comparing, edits, examples, parts, thresholds
from webapp.presets import PRESETS
from webapp.renaming import after_renaming

_FIELDS = [parts.PART, parts.WHOLE, *(name for analysis in ANALYSES.values() for name in analysis.fields)]
_CLASS_FIELDS = [name for analysis in ANALYSES.values() for name in analysis.class_fields]
_PLAIN_ACTIONS: dict[str, Callable[[Draft], Draft]] = {
    "swap": Draft.swapped,
    "clear": lambda draft: edits.clear(parts.without_files_parts(comparing.without_files_model(draft))),
    "whole": lambda draft: replace(read_form(parse_query(last(draft.fields, parts.WHOLE))), settings=draft.settings),
    "accept": edits.accept_link,
    "return": examples.without_lent,
    "positive": edits.with_other_positive,
    **comparing.ACTIONS,
}


def read_form(form: Query) -> Draft:
    labels, texts = form.get("label", []), form.get("cell", [])
    size = len(labels)
    check_size(size, None, MAX_GRID_CLASSES)
    if len(texts) != size * size:
        raise InputError("The form is incomplete. Reload the page and try again.")
    cells = tuple(tuple(texts[i * size : (i + 1) * size]) for i in range(size))
    positive = {"0": 0, "1": 1}.get(last(form, "positive"))
    draft = Draft(
        tuple(labels),
        cells,
        size,
        positive=None if str(positive) == last(form, "positive_by_name") else positive,
        uncounted=uncounted.from_query(parse_query(last(form, "uncounted"))),
        borrowed_names=bool(last(form, "borrowed_names")),
        fields={name: form[name] for name in _FIELDS if name in form},
        view=view_of(form, frozenset(" ".join(form.get("open", ())).split())),
        ordered=_ordered(form),
        title=last(form, "title"),
        faults=tuple(last(form, "faults").splitlines()),
    )
    draft = _with_shelved(draft.with_settings(form), parse_query(last(form, "shelved")))
    draft = examples.still_lent(draft, last(form, "lent"))
    return after_renaming(draft, parse_query(last(form, "drawn")).get("label", ()), positive)


def _ordered(form: Query) -> bool | None:
    """A box has two states and the order three, so the box speaks only once it differs from what it was given."""
    ticked = "scale" in form
    return ordered_in(form) if ticked == bool(last(form, "scale_shown")) else ticked


def is_scale(draft: Draft) -> bool:
    return draft.size > 2 and ordering_of(draft.names, draft.ordered).is_scale


def _with_shelved(draft: Draft, shelved: Query) -> Draft:
    labels, texts = (*draft.labels, *shelved.get("label", ())), shelved.get("cell", [])
    if not shelved or len(labels) ** 2 != len(texts):
        return draft
    check_size(len(labels), None, MAX_GRID_CLASSES)
    whole = replace(draft, labels=labels, cells=tuple(zip(*[iter(texts)] * len(labels), strict=True)))
    fields = {name: (*padded(draft.fields.get(name, ()), draft.size), *shelved.get(name, ())) for name in _CLASS_FIELDS}
    return edits.place(whole, draft.cells, 0, 0).with_fields(fields)


def hidden_fields(draft: Draft) -> dict[str, str]:
    shelved: Pairs = []
    if len(draft.labels) > draft.size:
        shelved += [("label", label) for label in draft.labels[draft.size :]]
        shelved += [("cell", text) for row in draft.cells for text in row]
        shelved += [(name, text) for name in _CLASS_FIELDS for text in draft.fields.get(name, ())[draft.size :]]
    drawn = (*draft.known_as, *draft.names[len(draft.known_as) :])[: draft.size]
    return {
        "drawn": query_string(("label", name) for name in drawn),
        "ordered": "" if draft.ordered is None else str(draft.ordered).lower(),
        "scale_shown": "on" if is_scale(draft) else "",
        **{name: last(draft.fields, name) for name in (parts.PART, parts.WHOLE) if name in draft.fields},
        "faults": "\n".join(draft.faults),
        "lent": examples.seals(draft),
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
    pairs += [
        (name, text) for name, texts in draft.fields.items() if name not in (parts.PART, parts.WHOLE) for text in texts
    ]
    pairs += [*draft.settings.items(), *([("scale", "on")] if is_scale(draft) else [])]
    pairs += [("positive", str(draft.positive)), ("show", draft.view.show), *hidden_fields(draft).items()]
    pairs.append(("title", draft.title))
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
    if action == "threshold":
        return thresholds.with_threshold(draft, argument), 0
    if action == "group":
        return parts.with_group(draft, form_state(draft), parse_count(argument)), 0
    if action == "pair":
        first, second = (parse_count(last(form, name)) for name in ("first_model", "second_model"))
        return parts.with_two_models(draft, form_state(draft), first, second), 0
    if action == "preset" and argument in PRESETS:
        return examples.with_example(draft, PRESETS[argument]), 0
    if action not in ("up", "down", "remove", "merge"):
        return draft, 0
    index = index_from(form, "chosen_class", draft.size)
    if action == "remove":
        return edits.remove(draft, index), 0
    if action == "merge":
        return edits.merge(draft, index, index_from(form, "merge_into", draft.size)), 0
    step = -1 if action == "up" else 1
    return edits.move(draft, index, step), min(max(index + step, 0), draft.size - 1)
