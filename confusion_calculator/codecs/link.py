"""The link format. Users store links, so whatever this module has ever written must keep opening."""

from dataclasses import replace

from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.codecs import uncounted
from confusion_calculator.codecs.draft import DOUBT, Draft, check_grid
from confusion_calculator.core.errors import InputError, Problems, quoted
from confusion_calculator.core.limits import MAX_LINK_LENGTH, MIN_CLASSES
from confusion_calculator.core.matrix import check_size, default_labels
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.queries import Pairs, Query, last, padded, query_string
from confusion_calculator.core.origin import Uncounted
from confusion_calculator.scenario.scenario import Scenario, default_positive, unstated_positive
from confusion_calculator.scenario.settings import SETTINGS
from confusion_calculator.scenario.display import ALL_METRICS, SHARE_VIEWS, Display

_SECTIONS = (ALL_METRICS, *ANALYSES)
_SINGLES = (
    *("title", "positive", "ordered", *SETTINGS, *uncounted.SINGLES, "show", "open", "sort", "explain"),
    *(key for analysis in ANALYSES.values() for key in analysis.link_keys),
)
# A link that has the first and lacks the second was cut short. One with neither is taken as it stands.
_BEGIN, _END = "begin", "end"
KEYS = (
    _BEGIN,
    _END,
    "label",
    "row",
    *_SINGLES,
    *uncounted.LISTS,
    *(key for analysis in ANALYSES.values() for key in analysis.link_lists),
)
_BLANK = Draft(default_labels(2), (("", ""), ("", "")), 2)


def encode(scenario: Scenario, view: Display | None = None) -> str:
    matrix = scenario.matrix
    named = matrix.labels != default_labels(matrix.size)
    pairs = [("label", label) for label in matrix.labels] if named else []
    pairs += [("row", ",".join(map(str, row))) for row in matrix.counts]
    pairs += _positive(scenario)
    pairs += [] if scenario.ordered is None else [("ordered", str(scenario.ordered).lower())]
    pairs += [(key, text) for key, text in scenario.settings.texts().items() if text != SETTINGS[key].default_text]
    pairs += [("title", scenario.title)] if scenario.title else []
    pairs += uncounted.to_pairs(scenario.uncounted)
    for key, analysis in ANALYSES.items():
        if key in scenario.asked:
            pairs += analysis.to_link(scenario.asked[key], matrix)
    if view:
        sections = ",".join(name for name in _SECTIONS if name in view.open and name not in scenario.asked)
        shown = {"show": view.show, "open": sections, "sort": view.sort, "explain": view.explain}
        pairs += [(key, value) for key, value in shown.items() if value and value != "counts"]
    return query_string(pairs)


def _positive(scenario: Scenario) -> Pairs:
    """Nothing where that comes to the same, and an empty name where the class is still to be chosen."""
    labels, positive = scenario.matrix.labels, scenario.positive
    told = positive_of(labels)
    if positive is None or (told == positive == unstated_positive(labels) and scenario.positive_is_known):
        return []
    if scenario.positive_is_known:
        return [("positive", labels[positive])]
    return [] if told is None else [("positive", "")]


def marked(query: str) -> str:
    """The query between marks that show when its end is lost, as in a wrapped line or a partial selection."""
    return f"{_BEGIN}=1&{query}&{_END}=1"


def is_cut(query: Query) -> bool:
    return _BEGIN in query and _END not in query


def shareable(scenario: Scenario, view: Display) -> str:
    query = encode(scenario, view)
    if len(query) > MAX_LINK_LENGTH:
        raise InputError("This matrix is too long for a link. Export it as JSON, and share that file.")
    return query


def ordered_in(query: Query) -> bool | None:
    return {"true": True, "false": False}.get(last(query, "ordered"))


def view_of(query: Query, sections: frozenset[str]) -> Display:
    show = last(query, "show")
    return Display(show if show in SHARE_VIEWS else "counts", sections, last(query, "sort"), last(query, "explain"))


def decode(query: Query) -> tuple[Draft, list[InputError]]:
    """The draft that a link holds, as much of it as can be kept, and what is broken in the link itself."""
    problems = Problems(
        InputError(f"The link gives {quoted(key)} more than once. Keep one.", "link")
        for key in _SINGLES
        if len(set(query.get(key, ()))) > 1
    )
    gaps: list[InputError] = []
    try:
        draft = _grid(query, gaps).with_settings(query)
    except InputError as problem:
        return _BLANK, [problem]
    if is_cut(query) and not any(DOUBT in text for row in draft.cells for text in row):
        message = "The link was cut short, so its last figure may be wrong and later parts are missing. Copy it again."
        problems.insert(0, InputError(message, "link"))
    view = view_of(query, frozenset(last(query, "open").split(",")).intersection(_SECTIONS))
    draft = replace(draft, view=view, uncounted=problems.attempt(uncounted.from_query, query) or Uncounted())
    draft = replace(draft, ordered=ordered_in(query), title=last(query, "title"))
    if last(query, "positive"):
        draft = problems.attempt(draft.with_positive, last(query, "positive")) or draft
    elif "positive" in query:
        draft = replace(draft, borrowed_names=True)
    elif draft.size == 2 and default_positive(draft.names) != unstated_positive(draft.names):
        draft = replace(draft, positive=unstated_positive(draft.names))
    _, matrix = check_grid(draft, Problems())
    for key, analysis in ANALYSES.items():
        if fields := analysis.link_fields(query, draft.names, matrix, problems):
            draft = draft.with_fields(fields).opened(key)
    return replace(draft, faults=tuple(problem.message for problem in problems)), [*gaps, *problems]


def _grid(query: Query, problems: list[InputError]) -> Draft:
    """What the link lacks is left faulty in the draft, so that only typing it mends it."""
    labels = query.get("label", [])
    rows = [row.split(",") for row in query.get("row", [])]
    size = max(MIN_CLASSES, len(labels), len(rows), *map(len, rows))
    check_size(size, "link")
    if len(rows) != size:
        message = f"The link has {len(rows)} of the {size} rows that it needs. It may have been cut short"
        problems.append(InputError(f"{message}: copy it again, or type the missing counts.", "link"))
    if labels and len(labels) != size:
        message = f"The link names {len(labels)} of its {size} classes. Check the names."
        problems.append(InputError(message, f"labels[{len(labels)}]"))
    if is_cut(query) and list(query)[-1] == "row":
        rows[-1][-1] += DOUBT
    cells = tuple(
        tuple(text if text.strip() else DOUBT for text in padded(row, size)) for row in (*rows, *[[""]] * size)[:size]
    )
    return Draft(padded(labels, size) if labels else default_labels(size), cells, size)
