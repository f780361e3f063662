"""The link format. Users store links, so whatever this module has ever written must keep opening."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import astuple, replace
from typing import Literal
from urllib.parse import parse_qsl, quote_plus

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MIN_CLASSES
from confusion_calculator.core.matrix import Matrix, Pairing, check_size, default_labels, tidy_label
from confusion_calculator.core.typed import parse_count, parse_counts
from webapp.draft import SECTIONS, SHARE_VIEWS, Draft, View, check, fingerprint
from webapp.formatting import plain
from webapp.scenario import Rival, Scenario, default_positive, find_positive

Pairs = list[tuple[str, str]]
Query = Mapping[str, list[str]]

SETTINGS = ("beta", "confidence", "interval", "margin_points", "vocabulary")
_LISTS = ("label", "row", "a", "b", "other_label")
_SINGLES = (
    *SETTINGS,
    *(
        "positive",
        "skipped",
        "population",
        "sizes",
        "paired",
        "flagged",
        "of",
        "show",
        "open",
        "sort",
        "explain",
    ),
)
KEYS = (*_LISTS, *_SINGLES)
_BLANK = Draft(default_labels(2), (("", ""), ("", "")), 2)


def encode(scenario: Scenario, view: View | None = None) -> str:
    matrix, draft = scenario.matrix, Draft.of(scenario)
    named = matrix.labels != default_labels(matrix.size)
    pairs = [("label", label) for label in matrix.labels] if named else []
    pairs += [("row", ",".join(row)) for row in draft.cells]
    if scenario.positive is not None and scenario.positive != default_positive(matrix.labels):
        pairs.append(("positive", matrix.labels[scenario.positive]))
    pairs += [(key, getattr(draft, key)) for key in SETTINGS if getattr(draft, key) != getattr(_BLANK, key)]
    if scenario.skipped:
        pairs.append(("skipped", str(scenario.skipped)))
    if population := scenario.population:
        pairs += [("population", population.of), ("sizes", ",".join(map(plain, population.sizes)))]
    if scenario.rival:
        pairs += rival_pairs(scenario.rival, matrix.labels)
    if scenario.flagged:
        pairs += [("flagged", draft.flagged_count), ("of", draft.flagged_of)]
    if view:
        sections = ",".join(name for name in SECTIONS if name in view.open - draft.view.open)
        shown = {"show": view.show, "open": sections, "sort": view.sort, "explain": view.explain}
        pairs += [(key, value) for key, value in shown.items() if value and value != "counts"]
    return query_string(pairs)


def query_string(pairs: Iterable[tuple[str, str]]) -> str:
    query = "&".join(f"{key}={quote_plus(value, safe=',')}" for key, value in pairs)
    # Mail and chat programs take a full stop or comma at the end of a link for punctuation.
    return f"{query[:-1]}%{ord(query[-1]):X}" if query.endswith((".", ",")) else query


def rival_pairs(rival: Rival, own_labels: tuple[str, ...] = ()) -> Pairs:
    pairs: Pairs = [(rival.role, ",".join(map(str, row))) for row in rival.matrix.counts]
    if rival.matrix.labels != own_labels:
        pairs += [("other_label", label) for label in rival.matrix.labels]
    if rival.pairing:
        pairs.append(("paired", ",".join(map(str, astuple(rival.pairing)))))
    return pairs


def parse_query(text: str) -> Query:
    query = defaultdict(list)
    for key, value in parse_qsl(text, keep_blank_values=True):
        query[key].append(value)
    return dict(query)


def decode(query: Query) -> tuple[Draft, list[InputError]]:
    """The draft that a link holds, as much of it as can be kept, and what is broken in the link itself."""
    problems: list[InputError] = []
    for key in _SINGLES:
        if len(set(query.get(key, ()))) > 1:
            problems.append(InputError(f"The link gives {quoted(key)} more than once. Keep one.", "link"))
    one = {key: query[key][-1] for key in _SINGLES if query.get(key)}
    try:
        draft = _grid(query, problems)
    except InputError as problem:
        return _BLANK, [problem]

    asked = {"population": {"population", "sizes"}, "compare": {"a", "b"}, "flagged": {"flagged", "of"}}
    opened = {name for name, keys in asked.items() if keys & query.keys()} | set(one.get("open", "").split(","))
    show = one.get("show", "")
    draft = replace(
        draft,
        picked_by=one.get("population", "actual"),
        class_sizes=tuple(one["sizes"].split(",")) if "sizes" in one else (),
        flagged_count=one.get("flagged", ""),
        flagged_of=one.get("of", ""),
        view=View(
            show if show in SHARE_VIEWS else "counts",
            frozenset(opened.intersection(SECTIONS)),
            one.get("sort", ""),
            one.get("explain", ""),
        ),
    )
    draft = with_settings(draft, one)
    if len(draft.class_sizes) > draft.size:
        message = f"The link has {len(draft.class_sizes)} sizes for {draft.size} classes. Check the sizes."
        problems.append(InputError(message, "link"))
    try:
        draft = replace(draft, skipped=parse_count(one.get("skipped", ""), "skipped"))
        if "positive" in one:
            positive = find_positive(one["positive"], tuple(map(tidy_label, draft.labels)))
            draft = replace(draft, positive=positive if draft.size == 2 else None)
        if rival := decode_rival(query, draft.names):
            matrix = check(draft).matrix
            draft = replace(draft, rival=rival, paired_with=fingerprint(matrix) if matrix else "")
    except InputError as problem:
        problems.append(problem)
    return draft, problems


def with_settings(draft: Draft, given: Mapping[str, str]) -> Draft:
    beta, confidence, interval, margin, vocabulary = (given.get(key, getattr(draft, key)) for key in SETTINGS)
    return replace(
        draft,
        beta=beta,
        confidence=confidence,
        interval=interval,
        margin_points=margin,
        vocabulary=vocabulary,
    )


def _grid(query: Query, problems: list[InputError]) -> Draft:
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
    cells = tuple((*row, *[""] * size)[:size] for row in (*rows, *[[""]] * size)[:size])
    problems.extend(
        InputError("The link has no count here. Type one, or copy the whole link again.", f"counts[{i}][{j}]")
        for i, row in enumerate(cells[: len(rows)])
        for j, text in enumerate(row)
        if not text.strip()
    )
    return Draft((*labels, *default_labels(size)[len(labels) :]), cells, size)


def decode_rival(query: Query, own_labels: tuple[str, ...]) -> Rival | None:
    role: Literal["a", "b"] = "a" if "a" in query else "b"
    if role not in query:
        return None
    try:
        if "a" in query and "b" in query:
            raise InputError("It gives both “a” and “b”, but one of the two is the link's own rows.")
        matrix = Matrix.of([parse_counts(row) for row in query[role]], query.get("other_label", own_labels))
        paired = parse_counts(query["paired"][-1]) if "paired" in query else None
        if paired and len(paired) != 2:
            raise InputError("“paired” takes two counts.")
    except InputError as problem:
        raise InputError(f"The link's other matrix is broken. {problem.message}", "link") from None
    return Rival(matrix, role, Pairing(*paired) if paired else None)
