"""JSON requests, read strictly: every fault is refused with the field that holds it."""

import json
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_COUNT
from confusion_calculator.core.matrix import Matrix, Pairing, check_count, check_size, tidy_label
from confusion_calculator.stats.metric import VOCABULARIES
from webapp import scenario as rules
from webapp.scenario import Flagged, Population, Rival, Scenario

OPTIONAL_KEYS = (
    *("labels", "positive", "beta", "confidence", "interval", "margin_points", "vocabulary", "skipped"),
    *("population", "compare", "flagged"),
)


def parse_json(data: bytes) -> Any:
    """Fractions and long integers come back as Decimal, so that nothing is rounded into range."""
    try:
        return json.loads(
            data,
            parse_float=Decimal,
            parse_int=lambda digits: int(digits) if len(digits) < 20 else Decimal(digits),
            parse_constant=Decimal,
            object_pairs_hook=_without_repeats,
        )
    except RecursionError:
        raise InputError("The JSON is nested too deeply. A request needs four levels at most.") from None
    except InvalidOperation:
        raise InputError("A number in the JSON has an exponent that is too large.") from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"The body is not valid JSON: {error}.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"The key {quoted(key)} is given twice. Keep one.", tidy_label(key[:80]))
        found[key] = value
    return found


def record(value: Any, field: str | None, required: Sequence[str], optional: Sequence[str] = ()) -> dict[str, Any]:
    """An object with the required keys and no unknown one. An optional key that is null is left out."""
    prefix = f"{field}." if field else ""
    if not isinstance(value, dict):
        raise InputError(f"{field or 'The body'} must be a JSON object with {', '.join(required)}.", field)
    for key in value:
        if key not in required and key not in optional:
            known = ", ".join((*required, *optional))
            raise InputError(f"Unknown key {quoted(key)}. The keys are {known}.", prefix + tidy_label(key[:80]))
    for key in required:
        if value.get(key) is None:
            raise InputError(f"{prefix}{key} is required.", prefix + key)
    return {key: item for key, item in value.items() if item is not None}


def _list(value: Any, field: str, of: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{field} must be a list of {of}.", field)
    return value


def _text(value: Any, field: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{field} must be a string.", field)
    return value


def _decimal(value: Any, field: str) -> Decimal:
    if isinstance(value, bool) or not isinstance(value, int | Decimal) or not Decimal(value).is_finite():
        raise InputError(f"{field} must be a finite number, without quotation marks.", field)
    return Decimal(value)


def _number(value: Any, field: str) -> float:
    return float(_decimal(value, field)) + 0.0


def whole_number(value: Any, field: str) -> int:
    number = _decimal(value, field)
    if 0 <= number <= MAX_COUNT and number != number.to_integral_value():
        raise InputError(f"{field} is a fraction. Give a whole number of cases.", field)
    return check_count(-1 if number < 0 else MAX_COUNT + 1 if number > MAX_COUNT else int(number), field)


def _matrix(body: dict[str, Any], prefix: str = "", labels: Sequence[str] | None = None) -> Matrix:
    rows = _list(body["counts"], f"{prefix}counts", "rows")
    check_size(len(rows), f"{prefix}counts")
    counts = [
        [
            value if type(value) is int else whole_number(value, f"{prefix}counts[{i}][{j}]")
            for j, value in enumerate(_list(row, f"{prefix}counts[{i}]", "counts"))
        ]
        for i, row in enumerate(rows)
    ]
    if "labels" in body:
        names = _list(body["labels"], f"{prefix}labels", "class names")
        labels = [_text(name, f"{prefix}labels[{i}]") for i, name in enumerate(names)]
    elif labels and len(labels) != len(counts):
        message = f"This matrix has {len(counts)} classes and the first has {len(labels)}. Give it as many, or labels."
        raise InputError(message, f"{prefix}counts")
    try:
        return Matrix.of(counts, labels)
    except InputError as error:
        raise InputError(error.message, f"{prefix}{error.field}") from None


def scenario_from(value: Any) -> Scenario:
    body = record(value, None, ["counts"], OPTIONAL_KEYS)
    matrix = _matrix(body)
    found: dict[str, Any] = {}
    if "positive" in body:
        positive = rules.find_positive(tidy_label(_text(body["positive"], "positive")), matrix.labels)
        found["chosen_positive"] = positive if matrix.size == 2 else None
    checks = {
        "beta": rules.check_beta,
        "confidence": rules.check_confidence,
        "margin_points": rules.check_margin,
    }
    found |= {key: check(_number(body[key], key)) for key, check in checks.items() if key in body}
    choices: dict[str, list[str]] = {"interval": [*rules.INTERVALS], "vocabulary": [*VOCABULARIES]}
    found |= {key: rules.check_choice(_text(body[key], key), choices[key], key) for key in choices if key in body}
    if "skipped" in body:
        found["skipped"] = whole_number(body["skipped"], "skipped")
    if "population" in body:
        found["population"] = rules.check_population(_population(body["population"]), matrix)
    if "compare" in body:
        found["rival"] = rules.check_rival(_rival(body["compare"], matrix), matrix)
    if "flagged" in body:
        found["flagged"] = rules.check_flagged(Flagged(*_counts(body["flagged"], "flagged", "count", "of")), matrix)
    return Scenario(matrix, **found)


def _counts(value: Any, field: str, *keys: str) -> list[int]:
    body = record(value, field, keys)
    return [whole_number(body[key], f"{field}.{key}") for key in keys]


def _population(value: Any) -> Population:
    body = record(value, "population", ["of", "sizes"])
    sizes = _list(body["sizes"], "population.sizes", "numbers")
    return Population(
        rules.check_choice(_text(body["of"], "population.of"), rules.AXES, "population.of"),
        tuple(_number(size, f"population.sizes[{i}]") for i, size in enumerate(sizes)),
    )


def _rival(value: Any, matrix: Matrix) -> Rival:
    body = record(value, "compare", ["counts"], ["labels", "paired"])
    pairing = None
    if "paired" in body:
        pairing = Pairing(*_counts(body["paired"], "compare.paired", "only_first_right", "only_second_right"))
    return Rival(_matrix(body, "compare.", matrix.labels), "b", pairing)
