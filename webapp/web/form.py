"""The page's form: its fields read as a Draft, and the buttons that change one."""

from dataclasses import replace

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import check_size
from confusion_calculator.core.typed import parse_count
from webapp import edits, link
from webapp.draft import SHARE_VIEWS, Draft, View
from webapp.link import Pairs, Query
from webapp.presets import PRESETS, Preset
from webapp.scenario import default_positive


def last(form: Query, name: str, default: str = "") -> str:
    """A pressed button comes after the hidden field of the same name, and so overrides it."""
    return form[name][-1] if form.get(name) else default


def read_form(form: Query) -> Draft:
    labels, texts = form.get("label", []), form.get("cell", [])
    size = len(labels)
    check_size(size, None)
    if len(texts) != size * size:
        raise InputError("The form is incomplete. Reload the page and try again.")
    cells = tuple(tuple(texts[i * size : (i + 1) * size]) for i in range(size))
    positive, show = last(form, "positive"), last(form, "show")
    rival = link.parse_query(last(form, "rival"))
    draft = Draft(
        tuple(labels),
        cells,
        size,
        positive=int(positive) if positive in ("0", "1") and positive != last(form, "positive_by_name") else None,
        skipped=parse_count(last(form, "skipped")),
        picked_by=last(form, "picked_by", "actual"),
        class_sizes=tuple(form.get("class_size", ())),
        rival=link.decode_rival(rival, ()),
        paired_with=last(form, "paired_with"),
        flagged_count=last(form, "flagged_count"),
        flagged_of=last(form, "flagged_of"),
        view=View(
            show if show in SHARE_VIEWS else "counts",
            frozenset(" ".join(form.get("open", ())).split()),
            last(form, "sort"),
            last(form, "explain"),
        ),
    )
    draft = link.with_settings(draft, {key: last(form, key) for key in link.SETTINGS if key in form})
    draft = edits.after_renaming(draft, tuple(rival.get("drawn", ())))
    return _with_shelved(draft, link.parse_query(last(form, "shelved")))


def _with_shelved(draft: Draft, shelved: Query) -> Draft:
    labels, texts = (*draft.labels, *shelved.get("label", ())), shelved.get("cell", [])
    if not shelved or len(labels) ** 2 != len(texts):
        return draft
    check_size(len(labels), None)
    whole = replace(draft, labels=labels, cells=tuple(zip(*[iter(texts)] * len(labels), strict=True)))
    return replace(
        edits.place(whole, draft.cells, 0, 0), class_sizes=(*draft.shown_sizes, *shelved.get("class_size", ()))
    )


def hidden_fields(draft: Draft) -> dict[str, str]:
    shelved: Pairs = []
    if len(draft.labels) > draft.size:
        shelved += [("label", label) for label in draft.labels[draft.size :]]
        shelved += [("cell", text) for row in draft.cells for text in row]
        shelved += [("class_size", text) for text in draft.class_sizes[draft.size :]]
    # The grid's names as drawn show which classes have been renamed since.
    rival = [*link.rival_pairs(draft.rival), *(("drawn", name) for name in draft.names)] if draft.rival else []
    return {
        "positive_by_name": str(default_positive(draft.labels)) if draft.positive is None else "",
        "skipped": str(draft.skipped),
        "shelved": link.query_string(shelved),
        "rival": link.query_string(rival),
        "paired_with": draft.paired_with,
        "open": " ".join(sorted(draft.view.open)),
        "sort": draft.view.sort,
        "explain": draft.view.explain,
    }


def form_state(draft: Draft) -> str:
    """All that the form would post for this draft, for a page that has no script to collect it."""
    pairs = [("label", label) for label in draft.shown_labels]
    pairs += [("cell", text) for row in draft.shown_cells for text in row]
    pairs += [("class_size", text) for text in draft.shown_sizes]
    pairs += [(key, getattr(draft, key)) for key in (*link.SETTINGS, "picked_by", "flagged_count", "flagged_of")]
    pairs += [("positive", str(draft.positive)), ("show", draft.view.show), *hidden_fields(draft).items()]
    return link.query_string(pairs)


def index_from(form: Query, name: str, size: int) -> int:
    index = parse_count(last(form, name))
    if index >= size:
        raise InputError("That class is no longer in the grid. Choose another.")
    return index


def act(draft: Draft, form: Query) -> tuple[Draft, int]:
    """The draft after the pressed button, and the class that the rearranging controls should point at."""
    action, _, argument = last(form, "action").partition(":")
    plain = {
        "swap": edits.swap_axes,
        "clear": edits.clear,
        "keep": edits.keep_as_a,
        "other": edits.edit_the_other,
        "positive": edits.flag_the_other_class,
        "match": edits.match_by_position,
    }
    if action in plain:
        return plain[action](draft), 0
    if action == "forget":
        return replace(draft, rival=None), 0
    if action == "resize":
        return edits.resize(draft, parse_count(last(form, "size"))), 0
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
    kept = {key: getattr(draft, key) for key in link.SETTINGS if key != "vocabulary"}
    view = replace(draft.view, open=draft.view.open | fresh.view.open, explain="")
    return replace(link.with_settings(fresh, kept), view=view)
