"""How the real class sizes come in: from a request, the form or a link."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, get_args

from confusion_calculator.analyses.analysis import Analysis, Answer, ClassChange
from confusion_calculator.analyses.real_use.answer import PopulationReply, RealUseAnswer
from confusion_calculator.analyses.real_use.population import Population, check_population
from confusion_calculator.analyses.real_use.strata import Axis
from confusion_calculator.core.errors import InputError, Problems
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.queries import Pairs, Query, last, padded
from confusion_calculator.core.typed import parse_choice, parse_number, plain
from confusion_calculator.scenario.results import Results


class RealUse(Analysis[Population]):
    key = "population"
    question = "What will I see in real use?"
    hint = "When real class sizes differ from the test set's"
    request_type = Population
    request_example: ClassVar[Mapping[str, Any]] = {"of": "actual", "sizes": [1, 99]}
    reply_types: ClassVar[Mapping[str, Any]] = {"population": PopulationReply}
    link_keys = ("population", "sizes")
    fields = ("picked_by", "class_size")
    class_fields = ("class_size",)
    box_names: ClassVar[Mapping[str, str]] = {"population.sizes": "Size of {}"}

    def answer(self, given: Population, results: Results) -> Answer:
        return RealUseAnswer(given, results)

    def from_request(self, request: Population, matrix: Matrix) -> Population:
        return check_population(request, matrix)

    def from_fields(self, fields: Query, matrix: Matrix, problems: Problems) -> Population | None:
        texts = _sizes(fields, matrix.size)
        if not any(texts):
            return None
        if len({text.endswith("%") for text in texts if text.strip("0")}) > 1:
            raise InputError("Give every size in the same unit: all in percent, or none.", "population.sizes")
        of = problems.attempt(parse_choice, last(fields, "picked_by", "actual"), get_args(Axis), "population.of")
        sizes = [problems.attempt(_size, text, f"population.sizes[{i}]") for i, text in enumerate(texts)]
        if of is None or None in sizes:
            return None
        return check_population(Population(of, tuple(size or 0.0 for size in sizes)), matrix)

    def to_fields(self, given: Population, matrix: Matrix) -> Query:
        return {"picked_by": [given.of], "class_size": list(map(plain, given.sizes))}

    def is_filled(self, fields: Query) -> bool:
        return any(fields.get("class_size", ()))

    def link_fields(self, link: Query, names: tuple[str, ...], matrix: Matrix | None, problems: Problems) -> Query:
        if link.keys().isdisjoint(self.link_keys):
            return {}
        sizes = last(link, "sizes").split(",")
        if len(sizes) > len(names):
            message = f"The link has {len(sizes)} sizes for {len(names)} classes. Check the sizes."
            problems.append(InputError(message, "link"))
        return {"picked_by": [last(link, "population", "actual")], "class_size": sizes}

    def to_link(self, given: Population, matrix: Matrix) -> Pairs:
        return [("population", given.of), ("sizes", ",".join(map(plain, given.sizes)))]

    def follow(self, fields: Query, change: ClassChange) -> Query:
        if change.positive == "other":
            return {}
        sizes = _sizes(fields, len(change.before))
        return {"class_size": [_added([sizes[i] for i in sources]) for sources in change.sources]}


def _sizes(fields: Query, classes: int) -> list[str]:
    return [text.strip() for text in padded(fields.get("class_size", ()), classes)]


def _size(text: str, field: str) -> float:
    return parse_number(text.removesuffix("%"), field)


def _added(texts: Sequence[str]) -> str:
    if len(texts) < 2:
        return "".join(texts)
    try:
        total = sum(_size(text, "population.sizes") for text in texts)
    except InputError:
        return ""
    return f"{total:.15g}{'%' if texts[0].endswith('%') else ''}"


REAL_USE = RealUse()
