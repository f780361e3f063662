"""How the flagged count comes in: from a request, the form or a link."""

from collections.abc import Mapping
from typing import Any, ClassVar

from confusion_calculator.analyses.analysis import Analysis, Answer, ClassChange
from confusion_calculator.analyses.true_rate.answer import Flagged, TrueRateAnswer
from confusion_calculator.answers.structs import Estimate
from confusion_calculator.core.errors import InputError, Problems
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.queries import Pairs, Query, last
from confusion_calculator.core.typed import parse_count
from confusion_calculator.scenario.results import Results


class Correcting(Analysis[Flagged]):
    key = "flagged"
    question = "My checker flagged some. What is the true rate?"
    hint = "Correct a rate for the checker's errors"
    request_type = Flagged
    request_example: ClassVar[Mapping[str, Any]] = {"count": 259, "of": 509}
    reply_types: ClassVar[Mapping[str, Any]] = {"true_rate": Estimate, "true_rate_summary": str}
    link_keys = ("flagged", "of")
    fields = ("flagged_count", "flagged_of")
    box_names: ClassVar[Mapping[str, str]] = {"flagged.count": "Flagged", "flagged.of": "Out of"}

    def answer(self, given: Flagged, results: Results) -> Answer:
        return TrueRateAnswer(given, results)

    def from_request(self, request: Flagged, matrix: Matrix) -> Flagged:
        if matrix.size != 2:
            raise InputError("The true rate needs a matrix of two classes. Merge classes first.", "flagged")
        if request.of < 1:
            raise InputError("The number of new cases must be at least 1.", "flagged.of")
        if request.count > request.of:
            message = f"{request.count:,} flagged is more than the {request.of:,} cases checked. Correct one of them."
            raise InputError(message, "flagged.count")
        return request

    def from_fields(self, fields: Query, matrix: Matrix, problems: Problems) -> Flagged | None:
        texts = self._texts(fields)
        if texts[0].endswith("%"):
            raise InputError("Give the number of cases flagged: the interval needs counts.", "flagged.count")
        count = problems.attempt(parse_count, texts[0], "flagged.count")
        of = problems.attempt(parse_count, texts[1], "flagged.of")
        if count is None or of is None or not all(texts):
            return None
        return self.from_request(Flagged(count, of), matrix)

    def to_fields(self, given: Flagged, matrix: Matrix) -> Query:
        return {"flagged_count": [str(given.count)], "flagged_of": [str(given.of)]}

    def is_filled(self, fields: Query) -> bool:
        return any(self._texts(fields))

    def link_fields(self, link: Query, names: tuple[str, ...], matrix: Matrix | None, problems: Problems) -> Query:
        return {name: link[key] for name, key in zip(self.fields, self.link_keys, strict=True) if key in link}

    def to_link(self, given: Flagged, matrix: Matrix) -> Pairs:
        return [("flagged", str(given.count)), ("of", str(given.of))]

    def follow(self, fields: Query, change: ClassChange) -> Query:
        """The cases flagged as the other class are the rest. For a new class, the count says nothing."""
        if change.positive != "other":
            return dict.fromkeys(self.fields, ("",)) if change.positive == "new" else {}
        count, of = self._texts(fields)
        try:
            rest = parse_count(of) - parse_count(count)
        except InputError:
            return {}
        return {"flagged_count": [str(rest)]} if rest >= 0 and of else {}

    def _texts(self, fields: Query) -> list[str]:
        return [last(fields, name).strip() for name in self.fields]


TRUE_RATE = Correcting()
