"""How a link spells each part of a summary. Users store links, so every spelling here must keep opening.

Each part has a function that writes it, such as `score_pairs`, and one in `_PARTS` that reads it back.
"""

import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, groupby
from typing import Any

import msgspec
import numpy as np
from msgspec import structs

from confusion_calculator.codecs.rebuilding import rebuilt
from confusion_calculator.codecs.summary import (
    About,
    Compare,
    GroupsRequest,
    GroupSteps,
    ModelsRequest,
    OneGroup,
    OneModel,
    ScoresRequest,
    Summary,
)
from confusion_calculator.core.errors import InputError, Problems, quoted
from confusion_calculator.core.escapes import deflated, inflated
from confusion_calculator.core.limits import MAX_COUNT, MAX_GROUP_CELLS
from confusion_calculator.core.matrix import Matrix, Pairing
from confusion_calculator.core.origin import LeftOut, Source
from confusion_calculator.core.queries import Pairs, Query, last
from confusion_calculator.core.typed import parse_count, parse_counts, parse_number, plain
from confusion_calculator.scenario.comparing import UNNAMED
from confusion_calculator.scenario.scenario import Scenario

_SCORE_KEYS = ("scores", "score_class", "steps", "score_kind", "second_score", "second_difference", "threshold")
_NAME_KEYS = ("a_name", "b_name")
SINGLES = (
    *("skipped", "unanswered", "counted", "file", "model", "showing", "cases", "probabilities", *_SCORE_KEYS),
    *("group_column", "group_steps", "only_right", "paired", "other_unanswered", "other_cases", *_NAME_KEYS),
)
LISTS = ("left_out", "column", "where", "removed", "change", "group", "ranked", "a", "b", "other_label")


def listed(counts: Iterable[int] | None) -> str:
    """Counts with commas between them."""
    return ",".join(map(str, counts or ()))


def _filled(pairs: Iterable[tuple[str, str | None]]) -> Pairs:
    """The pairs whose text is not empty."""
    return [(key, text) for key, text in pairs if text]


def _counts(query: Query, key: str) -> list[int] | None:
    return parse_counts(last(query, key)) if key in query else None


def _split_in_two(texts: Iterable[str]) -> list[tuple[str, str]]:
    """Each text parted at its first comma. A comma in the first part is written as a tab, which no name holds."""
    return [(first.replace("\t", ","), second) for first, _, second in (text.partition(",") for text in texts)]


def origin_pairs(summary: Summary) -> Pairs:
    """The link's parts for where the cases came from and which were left out, and any packed cases."""
    about, source = summary.about or About(), summary.source
    pairs = _filled([("skipped", str(summary.skipped or "")), ("unanswered", listed(summary.unanswered))])
    pairs += _filled([("file", about.file or (source.name if source else ""))])
    if source:
        pairs.append(("counted", f"{source.counted},{sum(map(sum, summary.counts))}"))
        pairs += [("left_out", f"{out.rows},{out.first_line},{out.reason}") for out in source.left_out]
    by_key = {"column": about.columns, "where": about.filters, "showing": [about.group] if about.group else []}
    for key, texts in by_key.items():
        pairs += [(key, first.replace(",", "\t") + f",{second}") for first, second in texts]
    changed = [*(("removed", name) for name in about.removed), *(("change", clause) for clause in about.changes)]
    return pairs + _filled(
        [("model", about.model), *changed, ("cases", summary.cases), ("probabilities", summary.probabilities)]
    )


def _origin(query: Query, matrix: Matrix) -> dict[str, Any]:
    file, source = last(query, "file"), None
    if "counted" in query:
        rows, cases = parse_counts(last(query, "counted"))
        parts = (text.split(",", 2) for text in query.get("left_out", ()))
        left_out = [LeftOut(reason, parse_count(number), parse_count(line)) for number, line, reason in parts]
        # A link whose counts were edited is no longer of that file.
        if cases != matrix.total:
            query, file = {**query, "column": []}, ""
        else:
            source = Source(rows + sum(out.rows for out in left_out), rows, left_out)
    group, filters, columns = (_split_in_two(query.get(key, ())) for key in ("showing", "where", "column"))
    removed, changes = query.get("removed", ()), query.get("change", ())
    about = About(file, last(query, "model"), group[-1] if group else None, filters, columns, removed, changes)
    return {
        "skipped": parse_count(last(query, "skipped")),
        "unanswered": _counts(query, "unanswered"),
        "source": source,
        "about": about,
        "cases": last(query, "cases") or None,
    }


def score_pairs(scores: ScoresRequest) -> Pairs:
    """The link's parts for scores. A step is written as "0.8_50_5": its score, positives and negatives."""
    parts, other = zip(scores.steps, scores.positives, scores.negatives, strict=True), scores.second
    texts = (
        scores.name,
        str(scores.positive),
        ",".join(f"{plain(step)}_{positives}_{negatives}" for step, positives, negatives in parts),
        ",".join(word for word, applies in (("low", scores.low_scores), ("pooled", scores.pooled)) if applies),
        f"{other.auc!r},{other.standard_error!r},{other.name}" if other else "",
        repr(other.difference) if other and other.difference is not None else "",
        plain(scores.threshold),
    )
    return _filled(zip(_SCORE_KEYS, texts, strict=True))


def _scores(query: Query, _matrix: Matrix) -> dict[str, Any]:
    if "steps" not in query:
        return {}
    parts, kind = [step.split("_") for step in last(query, "steps").split(",")], last(query, "score_kind")
    body: dict[str, Any] = dict(zip(("steps", "positives", "negatives"), zip(*parts, strict=True), strict=True))
    body |= {"threshold": parse_number(last(query, "threshold"), "link"), "positive": last(query, "score_class")}
    body |= {"name": last(query, "scores"), "low_scores": "low" in kind, "pooled": "pooled" in kind}
    if "second_score" in query:
        second = zip(("auc", "standard_error", "name"), last(query, "second_score").split(",", 2), strict=True)
        body["second"] = {**dict(second), "difference": last(query, "second_difference") or None}
    return {"scores": msgspec.convert(body, ScoresRequest, strict=False)}


def _part_text(part: OneModel) -> str:
    """A group's or a model's matrix as text, such as "50,10,5,85_name".

    Cells go row by row, and "0x9" is nine zeros. The unanswered cases, and then the number of groups that were pooled,
    follow the cells after a "~" each.
    """
    cells: list[str] = []
    for filled, run in groupby(chain.from_iterable(part.counts), bool):
        counts = list(run)
        cells += map(str, counts) if filled or len(counts) < 3 else [f"0x{len(counts)}"]
    pooled = str(part.pooled or "") if isinstance(part, OneGroup) else ""
    return "~".join((",".join(cells), listed(part.unanswered), pooled)).rstrip("~") + f"_{part.name}"


def _parts(texts: Sequence[str], size: int) -> list[OneGroup]:
    """Undo `_part_text` for each text, with matrices of `size` classes."""
    if len(texts) * size**2 > MAX_GROUP_CELLS:
        raise InputError("They have too many counts.")
    parts = []
    for text in texts:
        numbers, _, name = text.partition("_")
        written, unanswered, pooled, *_ = (*numbers.split("~", 2), "", "")
        cells: list[int] = []
        for cell in written.split(","):
            zeros = parse_count(cell[2:]) if cell.startswith("0x") else 0
            if len(cells) + (zeros or 1) > size**2:
                raise InputError(f"{quoted(name)} has too many counts.")
            cells += [0] * zeros if zeros else [parse_count(cell or "(nothing)")]
        if len(cells) < size**2:
            raise InputError(f"The counts of {quoted(name)} do not make a square of {size} classes.")
        counts = [cells[start : start + size] for start in range(0, len(cells), size)]
        parts.append(OneGroup(name, counts, parse_counts(unanswered) if unanswered else None, parse_count(pooled)))
    return parts


def group_pairs(groups: GroupsRequest) -> Pairs:
    """The link's parts for the groups' column and their matrices."""
    return [("group_column", groups.column), *(("group", _part_text(group)) for group in groups.groups)]


def group_step_pairs(groups: GroupsRequest, scores: ScoresRequest) -> Pairs:
    """The link's part for each group's cases at each step of score, if all groups have those.

    The counts go by group, class and step. The lowest byte of every count comes first, then the next byte and so on,
    and all is deflated.
    """
    table = np.zeros((len(groups.groups), 2, len(scores.steps)), dtype="<i8")
    for sides, group in zip(table, groups.groups, strict=True):
        if group.steps is None:
            return []
        sides[:, group.steps.at] = group.steps.positives, group.steps.negatives
    width = max((int(table.max()).bit_length() + 7) // 8, 1)
    return [("group_steps", deflated(table.reshape(-1, 1).view(np.uint8)[:, :width].T.tobytes(), zlib.Z_RLE))]


def _with_steps(groups: Sequence[OneGroup], text: str, steps: int) -> list[OneGroup]:
    """The groups with the steps that `group_step_pairs` wrote. Raises a ValueError if the text is damaged."""
    cells = len(groups) * 2 * steps
    data = np.frombuffer(inflated(text, 8 * min(cells, 2 * MAX_GROUP_CELLS)), dtype=np.uint8)
    if not 0 < cells <= len(data):
        raise ValueError("too few counts")
    planes = np.zeros((cells, 8), dtype=np.uint8)
    planes[:, : len(data) // cells] = data.reshape(-1, cells).T
    with_steps = []
    for group, sides in zip(groups, planes.view("<i8").reshape(len(groups), 2, steps).clip(0, MAX_COUNT), strict=True):
        at = np.flatnonzero(sides.any(axis=0))
        with_steps.append(structs.replace(group, steps=GroupSteps(at.tolist(), *sides[:, at].tolist())))
    return with_steps


def _groups(query: Query, matrix: Matrix) -> dict[str, Any]:
    if "group" not in query:
        return {}
    groups = _parts(query["group"], matrix.size)
    # Without their steps, the groups still stand at the link's threshold.
    with suppress(ValueError):
        if "group_steps" in query and "steps" in query:
            groups = _with_steps(groups, last(query, "group_steps"), last(query, "steps").count(",") + 1)
    return {"groups": GroupsRequest(groups, last(query, "group_column"))}


def model_pairs(models: ModelsRequest) -> Pairs:
    """The link's parts for the ranked models' matrices, and for how they pair."""
    only_right = "_".join(map(listed, models.only_right or ()))
    return _filled([*(("ranked", _part_text(model)) for model in models.models), ("only_right", only_right)])


def _models(query: Query, matrix: Matrix) -> dict[str, Any]:
    if "ranked" not in query:
        return {}
    only_right = list(map(parse_counts, last(query, "only_right").split("_"))) if "only_right" in query else None
    return {"models": ModelsRequest(list(_parts(query["ranked"], matrix.size)), only_right)}


def compare_pairs(compare: Compare) -> Pairs:
    """The link's parts for the other matrix of a comparison."""
    pairs = [("a" if compare.first else "b", listed(row)) for row in compare.counts]
    pairs += [("other_label", label) for label in compare.labels or ()]
    paired = listed(structs.astuple(compare.paired) if compare.paired else ())
    pairs += _filled(
        [("paired", paired), ("other_unanswered", listed(compare.unanswered)), ("other_cases", compare.cases)]
    )
    return pairs + list(zip(_NAME_KEYS, compare.names or (), strict=False))


def _compare(query: Query, _matrix: Matrix) -> dict[str, Any]:
    if "a" in query and "b" in query:
        raise InputError("It gives both “a” and “b”, but one of the two is the link's own rows.")
    if not (rows := query.get("a") or query.get("b")):
        return {}
    if (paired := _counts(query, "paired")) and len(paired) != 2:
        raise InputError("“paired” takes two counts.")
    compare = Compare(
        list(map(parse_counts, rows)),
        list(query.get("other_label", ())) or None,
        Pairing(*paired) if paired else None,
        _counts(query, "other_unanswered"),
        [last(query, key, letter) for key, letter in zip(_NAME_KEYS, UNNAMED, strict=True)],
        "a" in query,
        last(query, "other_cases") or None,
    )
    return {"compare": compare}


def _probabilities(query: Query, _matrix: Matrix) -> dict[str, Any]:
    return {"probabilities": last(query, "probabilities") or None}


# How each part is read, and what it is called once it is broken. Its key is the first word of its errors' fields.
_PARTS: dict[str, tuple[Callable[[Query, Matrix], dict[str, Any]], str]] = {
    "source": (_origin, "account of the rows that were left out is"),
    "scores": (_scores, "scores are"),
    "probabilities": (_probabilities, "probabilities are"),
    "groups": (_groups, "groups are"),
    "models": (_models, "models are"),
    "compare": (_compare, "other matrix is"),
}


def rebuilt_from(query: Query, matrix: Matrix, problems: Problems) -> Scenario:
    """The cases that a link holds around this matrix. A part that is broken is left out, and the rest stands."""
    parts: dict[str, Any] = {}

    def broken(key: str, error: ValueError) -> None:
        cause = error.message if isinstance(error, InputError) else "Copy it again."
        problems.append(InputError(f"The link's {_PARTS[key][1]} broken. {cause}" if key in _PARTS else cause, "link"))

    for key, (read, _) in _PARTS.items():
        try:
            parts |= read(query, matrix)
        except ValueError as error:
            broken(key, error)
    while True:
        try:
            return rebuilt(Summary(list(map(list, matrix.counts)), list(matrix.labels), **parts))
        except InputError as error:
            key = re.split(r"\W", error.field or "")[0]
            broken(key, error)
            # The broken part is dropped. If it cannot be told which that is, all are.
            if key in parts:
                del parts[key]
            else:
                parts.clear()
