"""How the other matrix comes in: from a request, the form or a link."""

import zlib
from collections.abc import Mapping
from dataclasses import astuple, replace
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from confusion_calculator.analyses.analysis import Analysis, Answer, ClassChange
from confusion_calculator.analyses.comparison.answer import ComparisonAnswer, ComparisonReply, Paired
from confusion_calculator.analyses.comparison.differences import UNNAMED
from confusion_calculator.analyses.comparison.rival import Rival, check_names, check_rival
from confusion_calculator.core.errors import InputError, Problems
from confusion_calculator.core.matrix import Matrix, Pairing
from confusion_calculator.core.queries import Pairs, Query, last, parse_query, query_string
from confusion_calculator.core.schema import Count, CountRows, Labels, Record
from confusion_calculator.core.origin import Uncounted, check_unanswered
from confusion_calculator.core.typed import parse_counts
from confusion_calculator.scenario.results import Results

_NAME_KEYS = ("a_name", "b_name")


class Compare(Record, frozen=True, omit_defaults=True):
    """A second model's matrix. With labels, its classes are matched by name."""

    counts: CountRows
    labels: Labels | None = None
    paired: Paired | None = None
    unanswered: list[Count] | None = None
    names: Annotated[list[str], Meta(description="What the first and the second model are called.")] | None = None


class Comparing(Analysis[Rival]):
    key = "compare"
    question = "Is the new model better?"
    hint = "Compare two matrices"
    request_type = Compare
    request_example: ClassVar[Mapping[str, Any]] = {"counts": [[54, 6], [7, 83]]}
    reply_types: ClassVar[Mapping[str, Any]] = {"comparison": ComparisonReply}
    link_keys = ("paired", "other_unanswered", *_NAME_KEYS)
    link_lists = ("a", "b", "other_label")
    # The rival as in a link, and the fingerprint of the grid that its pairing was counted on.
    fields = ("rival", "paired_with")

    def answer(self, given: Rival, results: Results) -> Answer:
        return ComparisonAnswer(given, results)

    def from_request(self, request: Compare, matrix: Matrix) -> Rival:
        if request.labels is None and len(request.counts) != matrix.size:
            message = f"This matrix has {len(request.counts)} classes and the first has {matrix.size}."
            raise InputError(f"{message} Give it as many, or labels.", "compare.counts")
        try:
            other = Matrix.of(request.counts, matrix.labels if request.labels is None else request.labels)
        except InputError as error:
            raise InputError(error.message, f"compare.{error.field}") from None
        paired, unanswered = (
            request.paired,
            check_unanswered(request.unanswered or (), other.size, "compare.unanswered"),
        )
        pairing = Pairing(paired.only_first_right, paired.only_second_right) if paired else None
        names = UNNAMED if request.names is None else check_names(request.names)
        return check_rival(Rival(other, "b", pairing, unanswered, names), matrix)

    def to_request(self, given: Rival, matrix: Matrix) -> Compare:
        labels = None if given.matrix.labels == matrix.labels else list(given.matrix.labels)
        names = None if given.names == UNNAMED else list(given.names)
        counts = list(map(list, given.matrix.counts))
        return Compare(counts, labels, Paired.of(given.pairing), list(given.unanswered) or None, names)

    def from_fields(self, fields: Query, matrix: Matrix, problems: Problems) -> Rival | None:
        rival = current_rival(fields, matrix)
        return rival and check_rival(rival, matrix)

    def to_fields(self, given: Rival, matrix: Matrix) -> Query:
        return {**rival_field(given), "paired_with": [fingerprint(matrix)]}

    def is_filled(self, fields: Query) -> bool:
        return bool(last(fields, "rival"))

    def link_fields(self, link: Query, names: tuple[str, ...], matrix: Matrix | None, problems: Problems) -> Query:
        rival = problems.attempt(_decoded, link, names)
        return {} if rival is None else self.to_fields(rival, matrix) if matrix else rival_field(rival)

    def to_link(self, given: Rival, matrix: Matrix) -> Pairs:
        return _pairs(given, matrix.labels)

    def follow(self, fields: Query, change: ClassChange) -> Query:
        rival = kept_rival(fields) if change.regrouped else None
        if rival is None or set(rival.matrix.labels) != set(change.before):
            return {}
        groups = [[rival.matrix.labels.index(change.before[i]) for i in sources] for sources in change.sources]
        unanswered = Uncounted(0, rival.unanswered).regrouped(groups).unanswered
        return rival_field(replace(rival, matrix=rival.matrix.regrouped(groups), unanswered=unanswered))


def fingerprint(matrix: Matrix) -> str:
    """Equal for the same counts under the same names, in any order of classes."""
    order = sorted(range(matrix.size), key=matrix.labels.__getitem__)
    rows = [(matrix.labels[i], [matrix.counts[i][j] for j in order]) for i in order]
    return f"{zlib.crc32(repr(rows).encode()):x}"


def rival_field(rival: Rival | None) -> Query:
    return {"rival": [query_string(_pairs(rival, ())) if rival else ""]}


def kept_rival(fields: Query) -> Rival | None:
    return _decoded(parse_query(last(fields, "rival")), ())


def current_rival(fields: Query, matrix: Matrix) -> Rival | None:
    """The rival, without its pairing once the grid is no longer the one that was paired."""
    rival = kept_rival(fields)
    if rival and rival.pairing and last(fields, "paired_with") != fingerprint(matrix):
        return replace(rival, pairing=None)
    return rival


def _pairs(rival: Rival, own_labels: tuple[str, ...]) -> Pairs:
    pairs: Pairs = [(rival.role, ",".join(map(str, row))) for row in rival.matrix.counts]
    if rival.matrix.labels != own_labels:
        pairs += [("other_label", label) for label in rival.matrix.labels]
    if rival.pairing:
        pairs.append(("paired", ",".join(map(str, astuple(rival.pairing)))))
    if rival.unanswered:
        pairs.append(("other_unanswered", ",".join(map(str, rival.unanswered))))
    if rival.names != UNNAMED:
        pairs += zip(_NAME_KEYS, rival.names, strict=True)
    return pairs


def _decoded(query: Query, own_labels: tuple[str, ...]) -> Rival | None:
    role: Literal["a", "b"] = "a" if "a" in query else "b"
    if role not in query:
        return None
    try:
        if "a" in query and "b" in query:
            raise InputError("It gives both “a” and “b”, but one of the two is the link's own rows.")
        matrix = Matrix.of([parse_counts(row) for row in query[role]], query.get("other_label", own_labels))
        paired = parse_counts(last(query, "paired")) if "paired" in query else None
        missing = parse_counts(last(query, "other_unanswered")) if "other_unanswered" in query else ()
        unanswered = check_unanswered(missing, matrix.size)
        names = check_names([last(query, key, letter) for key, letter in zip(_NAME_KEYS, UNNAMED, strict=True)])
        if paired and len(paired) != 2:
            raise InputError("“paired” takes two counts.")
    except InputError as problem:
        raise InputError(f"The link's other matrix is broken. {problem.message}", "link") from None
    return Rival(matrix, role, Pairing(*paired) if paired else None, unanswered, names)


COMPARISON = Comparing()
