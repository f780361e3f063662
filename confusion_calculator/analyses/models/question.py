"""How several models come in: from a request, the form or a link."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from confusion_calculator.analyses.analysis import Analysis, Answer, ClassChange
from confusion_calculator.analyses.comparison.rival import Rival
from confusion_calculator.analyses.models.answer import ModelReport, ModelsAnswer, RankingReport
from confusion_calculator.core.breakdowns import (
    Model,
    Models,
    check_number,
    checked_parts,
    class_hits,
    class_sizes,
    parse_parts,
    part_text,
    regrouped,
)
from confusion_calculator.core.errors import InputError, Problems
from confusion_calculator.core.limits import MAX_MODELS
from confusion_calculator.core.matrix import Matrix, Pairing
from confusion_calculator.core.queries import Pairs, Query, last, parse_query, query_string
from confusion_calculator.core.schema import Count, CountRows, Record
from confusion_calculator.core.typed import parse_counts
from confusion_calculator.scenario.results import Results

_MODEL, _ONLY_RIGHT = "ranked", "only_right"
_OnlyRight = Annotated[
    list[list[Count]], Meta(description="[i][j]: the cases that model i got right and model j did not.")
]


class OneModel(Record, frozen=True, omit_defaults=True):
    name: str
    counts: CountRows
    unanswered: list[Count] | None = None


class ModelsRequest(Record, frozen=True, omit_defaults=True):
    """A matrix for each model. The first is the report's own. `only_right` pairs models that had the same cases."""

    models: list[OneModel]
    only_right: _OnlyRight | None = None


class Ranking(Analysis[Models]):
    key = "models"
    question = "Which model is best?"
    hint = "A ranking, and those that are behind"
    needs_a_file = True
    request_type = ModelsRequest
    request_example: ClassVar[Mapping[str, Any]] = {
        "models": [
            {"name": "small", "counts": [[50, 10], [5, 85]]},
            {"name": "large", "counts": [[54, 6], [7, 83]]},
            {"name": "rules", "counts": [[35, 25], [10, 80]]},
        ]
    }
    reply_types: ClassVar[Mapping[str, Any]] = {
        "models": list[ModelReport],
        "ranking": RankingReport,
    }
    link_keys = (_ONLY_RIGHT,)
    link_lists = (_MODEL,)
    # The models as in a link.
    fields = ("models",)

    def answer(self, given: Models, results: Results) -> Answer:
        return ModelsAnswer(given, results)

    def from_request(self, request: ModelsRequest, matrix: Matrix) -> Models:
        check_number(len(request.models), 2, MAX_MODELS, "models")
        parts = [Model(m.name, tuple(map(tuple, m.counts)), tuple(m.unanswered or ())) for m in request.models]
        models = _checked(parts, request.only_right, matrix.size)
        if models.models[0].counts != matrix.counts:
            raise InputError("The counts are not those of the first model. Change both, or neither.", "models")
        return models

    def to_request(self, given: Models, matrix: Matrix) -> ModelsRequest:
        parts = [OneModel(m.name, list(map(list, m.counts)), list(m.unanswered) or None) for m in given.models]
        return ModelsRequest(parts, list(map(list, given.only_right)) if given.only_right else None)

    def from_fields(self, fields: Query, matrix: Matrix, problems: Problems) -> Models | None:
        """A grid that no longer holds the first model's counts is detached from the models."""
        models = kept_models(fields)
        return models if models and models.models[0].counts == matrix.counts else None

    def to_fields(self, given: Models, matrix: Matrix) -> Query:
        return models_field(given)

    def is_filled(self, fields: Query) -> bool:
        return bool(last(fields, "models"))

    def link_fields(self, link: Query, names: tuple[str, ...], matrix: Matrix | None, problems: Problems) -> Query:
        models = problems.attempt(_decoded, link) if _MODEL in link else None
        if models and matrix and models.models[0].counts != matrix.counts:
            problems.append(InputError("The link's matrix is not that of its first model. Copy it again.", "link"))
        return models_field(models) if models else {}

    def to_link(self, given: Models, matrix: Matrix) -> Pairs:
        return _pairs(given)

    def follow(self, fields: Query, change: ClassChange) -> Query:
        """Other counts bring no models with them. A merge or a removal changes who is right, and ends the pairing."""
        if not self.is_filled(fields) or (change.positive == "other" and not change.regrouped):
            return {}
        models = kept_models(fields) if change.regrouped else None
        if models is None or len(models.models[0].counts) != len(change.before):
            return {"models": [""]}
        moved = sorted(map(list, change.sources)) == [[i] for i in range(len(change.before))]
        followed = tuple(regrouped(model, change.sources) for model in models.models)
        return models_field(Models(followed, models.only_right if moved else None))


def models_field(models: Models) -> Query:
    return {"models": [query_string(_pairs(models))]}


def kept_models(fields: Query) -> Models | None:
    return _decoded(parse_query(data)) if (data := last(fields, "models")) else None


def led_by(models: Models, first: int) -> Models:
    """With this model first, so that the ranking stays attached when its counts go in the grid."""
    order, only = sorted(range(len(models.models)), key=lambda i: i != first), models.only_right
    return Models(
        tuple(models.models[i] for i in order), only and tuple(tuple(only[i][j] for j in order) for i in order)
    )


def rival_of(models: Models, first: int, second: int, labels: Sequence[str]) -> Rival:
    """The second model as the rival of the first, whose counts go in the grid."""
    if first == second or not {first, second} <= set(range(len(models.models))):
        raise InputError("Choose two different models to compare.", "models")
    a, b, only = models.models[first], models.models[second], models.only_right
    # A comparison pairs the cases that both answered, and those are not known once either leaves some out.
    pairing = Pairing(only[first][second], only[second][first]) if only and not (a.unanswered or b.unanswered) else None
    return Rival(Matrix.of(b.counts, labels), "b", pairing, b.unanswered, (a.name, b.name))


def _checked(parts: list[Model], only_right: Sequence[Sequence[int]] | None, size: int) -> Models:
    models = checked_parts(parts, size, "models")
    if only_right is None:
        return Models(models)
    field, sizes, hits = "models.only_right", class_sizes(models[0]), list(map(class_hits, models))
    if len(only_right) != len(models) or any(len(row) != len(models) for row in only_right):
        raise InputError(f"only_right needs {len(models)} rows of {len(models)} counts, one for each model.", field)
    if any(class_sizes(model) != sizes for model in models):
        raise InputError(
            "Paired models need the same cases in each class. Correct them or leave out only_right.", field
        )
    for i, j in product(range(len(models)), repeat=2):
        fewest = sum(max(a - b, 0) for a, b in zip(hits[i], hits[j], strict=True))
        most = 0 if i == j else sum(min(a, cases - b) for a, b, cases in zip(hits[i], hits[j], sizes, strict=True))
        if not fewest <= only_right[i][j] <= most or only_right[i][j] - only_right[j][i] != sum(hits[i]) - sum(hits[j]):
            raise InputError("The paired counts do not fit these matrices. Correct them or leave them out.", field)
    return Models(models, tuple(map(tuple, only_right)))


def _pairs(models: Models) -> Pairs:
    pairs = [(_MODEL, part_text(model)) for model in models.models]
    if models.only_right:
        pairs.append((_ONLY_RIGHT, "_".join(",".join(map(str, row)) for row in models.only_right)))
    return pairs


def _decoded(query: Query) -> Models:
    try:
        check_number(len(query.get(_MODEL, ())), 2, MAX_MODELS, "models")
        parts = [Model(part.name, part.counts, part.unanswered) for part in parse_parts(query[_MODEL])]
        only = list(map(parse_counts, last(query, _ONLY_RIGHT).split("_"))) if _ONLY_RIGHT in query else None
        return _checked(parts, only, len(parts[0].counts))
    except InputError as problem:
        raise InputError(f"The link's models are broken. {problem.message}", "link") from None


MODELS = Ranking()
