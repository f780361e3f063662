"""A scenario as a link's query string, and back.

A plain matrix is `label=Spam&label=Ham&row=50,10&row=5,85`, and docs/api.md lists the other parts. A link spells a
`Summary`, so `summary.py` says what it keeps and loses. Users store links, so whatever this module has ever written
must keep opening.
"""

import zlib
from dataclasses import replace
from itertools import chain

import msgspec

from confusion_calculator.analyses.registry import ANALYSES, asked_in
from confusion_calculator.codecs import link_parts
from confusion_calculator.codecs.rebuilding import with_view
from confusion_calculator.codecs.summary import Summary, summary_of
from confusion_calculator.codecs.texts import (
    DOUBT,
    QUESTION_KEYS,
    GridTexts,
    check_grid,
    question_texts,
    with_questions,
    with_settings,
)
from confusion_calculator.core.errors import InputError, Problems, quoted
from confusion_calculator.core.limits import MAX_LINK_LENGTH, MAX_PACKED_LENGTH, MIN_CLASSES
from confusion_calculator.core.matrix import Matrix, check_size, default_labels
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.queries import Pairs, Query, last, padded, query_string
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.display import ALL_METRICS, SHARE_VIEWS, Display
from confusion_calculator.scenario.scenario import Scenario, default_positive, unstated_positive
from confusion_calculator.scenario.settings import SETTINGS

_SECTIONS = (ALL_METRICS, *ANALYSES)
_SINGLES = (
    *("title", "positive", "ordered", *SETTINGS, *link_parts.SINGLES, "show", "open", "sort", "explain"),
    *chain.from_iterable(QUESTION_KEYS.values()),
)
# A link that has the first and lacks the second was cut short. One with neither is taken as it stands.
_BEGIN, _END = "begin", "end"
KEYS = (_BEGIN, _END, "label", "row", *_SINGLES, *link_parts.LISTS)
# What a link keeps free for the matrix, the settings and the questions, where packed cases would fill it.
_OTHER_PARTS = 6000


def encode(scenario: Scenario, display: Display | None = None, room: int = MAX_PACKED_LENGTH) -> str:
    """The scenario as a query string. Parts that can be coarser are made so, to fit in about `room` characters."""
    summary, labels = summary_of(scenario, room - _OTHER_PARTS), scenario.run.labels
    pairs = [("label", label) for label in labels] if labels != default_labels(len(labels)) else []
    pairs += [("row", link_parts.listed(row)) for row in summary.counts]
    pairs += _positive(scenario)
    if summary.ordered is not None:
        pairs.append(("ordered", str(summary.ordered).lower()))
    pairs += [(key, text) for key, text in scenario.settings.texts().items() if text != SETTINGS[key].default_text]
    if scenario.title:
        pairs.append(("title", scenario.title))
    pairs += link_parts.origin_pairs(summary)
    sections = _sections(scenario, summary)
    pairs += chain.from_iterable(sections.values())
    if display:
        empty = ",".join(name for name in _SECTIONS if name in display.open and name not in sections)
        shown = {"show": display.show, "open": empty, "sort": display.sort, "explain": display.explain}
        pairs += [(key, value) for key, value in shown.items() if value and value != "counts"]
    query = query_string(pairs)
    # Without their steps, the groups are known at the link's own threshold only.
    return query if len(query) <= room else query_string(pair for pair in pairs if pair[0] != "group_steps")


def _sections(scenario: Scenario, summary: Summary) -> dict[str, Pairs]:
    """The link's parts for each analysis that is asked: its question, and its counts unless packed cases hold them."""
    scores, groups, models, compare = summary.scores, summary.groups, summary.models, summary.compare
    sections: dict[str, Pairs] = {key: [] for key in asked_in(scenario)}
    if scores and not summary.cases:
        sections["scores"] = link_parts.score_pairs(scores)
    if groups and not summary.cases:
        sections["groups"] = link_parts.group_pairs(groups)
        if scores:
            sections["groups"] += link_parts.group_step_pairs(groups, scores)
    if models and not summary.cases:
        sections["models"] = link_parts.model_pairs(models)
    if compare and (scenario.kept or not summary.cases):
        sections["compare"] = link_parts.compare_pairs(compare)
    texts = question_texts(scenario)
    for key, pairs in sections.items():
        pairs += [(name, ",".join(texts[name])) for name in QUESTION_KEYS.get(key, ()) if name in texts]
    return sections


def _positive(scenario: Scenario) -> Pairs:
    """The link's part for the positive class.

    It is left out where the link would open the same without it, and is empty where the class is still to be chosen.
    """
    labels, positive = scenario.matrix.labels, scenario.positive
    by_names = positive_of(labels)
    if positive is None or (by_names == positive == unstated_positive(labels) and scenario.positive_is_known):
        return []
    if scenario.positive_is_known:
        return [("positive", labels[positive])]
    return [] if by_names is None else [("positive", "")]


def marked(query: str) -> str:
    """The query between marks that show when its end is lost, as in a wrapped line or a partial selection."""
    return f"{_BEGIN}=1&{query}&{_END}=1"


def is_cut(query: Query) -> bool:
    """Whether a `marked` link has lost its end."""
    return _BEGIN in query and _END not in query


def shareable(scenario: Scenario, display: Display | None = None) -> str:
    """The query of a link that is short enough to hand out. Raises an InputError if there is none."""
    query = encode(scenario, display, MAX_LINK_LENGTH)
    if len(query) > MAX_LINK_LENGTH:
        raise InputError("This matrix is too long for a link. Export it as JSON, and share that file.")
    return query


def carried(scenario: Scenario, room: int = MAX_PACKED_LENGTH) -> str:
    """The link for an export to carry, with a checksum in place of the matrix that the export shows anyway.

    It is empty where the matrix is all there is.
    """
    parts = [part for part in encode(scenario, None, room).split("&") if not part.startswith(("label=", "row="))]
    return "&".join([f"matrix={_checksum(scenario.run)}", *parts]) if parts else ""


def completed(query: Query, shown: Run) -> Query | None:
    """The whole link of an export, from the part that it carries and the matrix that it shows.

    It is None if the counts were edited since, because they then outrank the link.
    """
    matrix = shown.matrix
    labels, rows = list(matrix.labels), list(map(link_parts.listed, matrix.counts))
    if "matrix" in query:
        return {**query, "label": labels, "row": rows} if last(query, "matrix") == _checksum(shown) else None
    linked_labels = list(query.get("label") or default_labels(matrix.size))
    return query if linked_labels == labels and query.get("row") == rows else None


def _checksum(shown: Run) -> str:
    return f"{zlib.crc32(msgspec.json.encode([shown.labels, shown.table])):08x}"


def decode(query: Query) -> Scenario:
    """The scenario that a link holds. Raises its first fault as an InputError."""
    problems, scenario = Problems(), None
    _size(query, problems)
    if not problems and (matrix := check_grid(*grid_in(query, problems), problems)[1]):
        scenario = cases_in(query, matrix, problems)
        texts = texts_in(query, matrix.size, problems)
        scenario = with_questions(with_settings(scenario, texts, problems), texts, problems)
    if problems or scenario is None:
        raise problems[0]
    return scenario


def display_in(query: Query) -> Display:
    """What a link says to show. Its open sections are those in which the link asks nothing."""
    show, sections = last(query, "show"), frozenset(last(query, "open").split(",")).intersection(_SECTIONS)
    return Display(show if show in SHARE_VIEWS else "counts", sections, last(query, "sort"), last(query, "explain"))


def _size(query: Query, problems: Problems) -> int:
    """The number of classes that a link means to have. Missing rows or names are added to the problems."""
    labels, rows = query.get("label", []), query.get("row", [])
    size = max(MIN_CLASSES, len(labels), len(rows), *(row.count(",") + 1 for row in rows))
    check_size(size, "link")
    if len(rows) != size:
        message = f"The link has {len(rows)} of the {size} rows that it needs. It may have been cut short"
        problems.append(InputError(f"{message}: copy it again, or type the missing counts.", "link"))
    if labels and len(labels) != size:
        message = f"The link names {len(labels)} of its {size} classes. Check the names."
        problems.append(InputError(message, f"labels[{len(labels)}]"))
    return size


def grid_in(query: Query, problems: Problems) -> tuple[tuple[str, ...], GridTexts]:
    """The link's names and cells as texts. A cell that it lacks is marked as faulty, until the user types it."""
    size, labels = _size(query, problems), query.get("label")
    rows = [row.split(",") for row in query.get("row", [])]
    if is_cut(query) and list(query)[-1] == "row":
        rows[-1][-1] += DOUBT
    rows += [[]] * (size - len(rows))
    cells = tuple(tuple(text if text.strip() else DOUBT for text in padded(row, size)) for row in rows)
    return padded(labels, size) if labels else default_labels(size), cells


def cases_in(query: Query, matrix: Matrix, problems: Problems) -> Scenario:
    """The link's cases and view around the matrix of its grid, with as much of them as can be kept."""
    if is_cut(query):
        message = "The link was cut short, so its last figure may be wrong and later parts are missing. Copy it again."
        problems.append(InputError(message, "link"))
    problems.extend(
        InputError(f"The link gives {quoted(key)} more than once. Keep one.", "link")
        for key in _SINGLES
        if len(set(query.get(key, ()))) > 1
    )
    scenario = link_parts.rebuilt_from(query, matrix, problems)
    positive: str | None = last(query, "positive")
    if not positive and "positive" in query:
        scenario = replace(scenario, run=scenario.run.with_origin(borrowed_names=True))
    elif not positive and default_positive(matrix.labels) != unstated_positive(matrix.labels):
        positive = matrix.labels[unstated_positive(matrix.labels)]
    scenario = with_view(scenario, None, {"true": True, "false": False}.get(last(query, "ordered")))
    return problems.attempt(with_view, scenario, positive or None, None) or scenario


def texts_in(query: Query, classes: int, problems: Problems) -> Query:
    """The texts of the title, the settings and the questions."""
    texts = {
        key: query[key] for key in ("title", *SETTINGS, *chain.from_iterable(QUESTION_KEYS.values())) if key in query
    }
    if "sizes" in texts:
        texts["sizes"] = last(query, "sizes").split(",")
        if len(texts["sizes"]) > classes:
            message = f"The link has {len(texts['sizes'])} sizes for {classes} classes. Check the sizes."
            problems.append(InputError(message, "link"))
    return texts
