"""JSON read strictly into Structs. msgspec finds each fault, and this gives it a field and plain words."""

import json
import re
from decimal import Decimal, InvalidOperation
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from confusion_calculator.core.errors import CONTROLS, InputError, quoted
from confusion_calculator.core.matrix import check_count, tidy_label
from confusion_calculator.core.typed import parse_choice

T = TypeVar("T")

_PLACE = re.compile(r" - at `\$\.?([^`]*)`$")
_STEP = re.compile(r"\[(\d+)\]|(\w+)")
# Any longer whole number is out of every range, and would be slow to build.
_MOST_DIGITS = 20
_ITEMS = {
    inspect.ListType: "rows",
    inspect.IntType: "counts",
    inspect.FloatType: "numbers",
    inspect.StrType: "class names",
}


def parse_json(data: bytes) -> Any:
    """Decode JSON strictly. msgspec's own parser would let a repeated key pass, and round a large fraction."""
    try:
        return json.loads(
            data,
            parse_float=_exact,
            parse_int=lambda digits: int(digits) if len(digits) <= _MOST_DIGITS else float(digits),
            object_pairs_hook=_object,
        )
    except RecursionError:
        raise InputError("The JSON is nested too deeply. A request needs four levels at most.") from None
    except InvalidOperation:
        raise InputError("A number in the JSON has an exponent that is too large.") from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"The body is not valid JSON: {error}.") from None


def _exact(text: str) -> int | float:
    """A number written with a dot or an exponent, as an integer if it is exactly one, such as 5.0 or 1e3."""
    number = Decimal(text)
    return int(number) if number.adjusted() < _MOST_DIGITS and number == number.to_integral_value() else float(text)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object with control characters taken out of its texts. Refuses a repeated key."""
    members: dict[str, Any] = {}
    for written, value in pairs:
        # msgspec cannot take a lone surrogate, and quotes keys in backticks.
        key = CONTROLS.sub(" ", written).replace("`", "'")
        if key in members:
            raise InputError(f"The key {quoted(key)} is given twice. Keep one.", tidy_label(key[:80]))
        members[key] = CONTROLS.sub(" ", value) if isinstance(value, str) else value
    return members


def validated(value: Any, shape: type[T]) -> T:
    """Convert decoded JSON to a Struct, or raise an InputError that names the field at fault."""
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        place = _PLACE.search(str(error))
    except UnicodeEncodeError:
        raise InputError("A text in the request holds half of a surrogate pair, which is no character.") from None
    # The error's path, such as groups.groups[0].name, leads to the faulty value and to the type that it should have.
    field = place[1] if place else ""
    wanted = inspect.type_info(shape)
    for index, key in _STEP.findall(field):
        inner: Any = _bare(wanted)[0]
        value = value[key or int(index)]
        if key:
            wanted = next(entry.type for entry in inner.fields if entry.encode_name == key)
        else:
            wanted = inner.item_types[int(index)] if isinstance(inner, inspect.TupleType) else inner.item_type
    raise _refusal(value, wanted, field)


def _bare(wanted: inspect.Type) -> tuple[inspect.Type, dict[str, Any]]:
    """The type without its "or null" and its annotations, and the `extra` of those."""
    if isinstance(wanted, inspect.UnionType):
        return _bare(next(option for option in wanted.types if not isinstance(option, inspect.NoneType)))
    if isinstance(wanted, inspect.Metadata):
        inner, extra = _bare(wanted.type)
        return inner, extra | (wanted.extra or {})
    return wanted, {}


def _refusal(value: Any, annotated: inspect.Type, field: str) -> InputError:
    """The error for a value that is not of the type that its field wants."""
    wanted, extra = _bare(annotated)
    is_number = type(value) in (int, float) and value == value
    if value is None and not field.endswith("]") and field:
        return InputError(f"{field} is required.", field)
    match wanted:
        case inspect.StructType():
            return _object_refusal(value, wanted, field)
        case inspect.CollectionType() if isinstance(value, dict) and field.endswith("[...]"):
            return InputError(f"Each of {field[:-5]} must be a number, 0 or more.", field[:-5])
        case inspect.CollectionType():
            problem = f"must be a list of {_ITEMS.get(type(_bare(wanted.item_type)[0]), 'values')}"
        case inspect.TupleType():
            problem = f"must be a list of {len(wanted.item_types)} strings"
        case inspect.IntType() if is_number:
            check_count(value, field)
            problem = "is a fraction. Give a whole number of cases"
        case inspect.FloatType() if is_number:
            return InputError(extra.get("out_of_range") or f"{field} is out of range.", field)
        case inspect.IntType() | inspect.FloatType():
            problem = "must be a finite number, without quotation marks"
        case inspect.BoolType():
            problem = "must be true or false"
        case _:
            if isinstance(wanted, inspect.LiteralType) and isinstance(value, str):
                parse_choice(value, extra.get("choices") or list(map(str, wanted.values)), field)
            problem = "must be a string"
    return InputError(f"{field} {problem}.", field)


def _object_refusal(value: Any, wanted: inspect.StructType, field: str) -> InputError:
    """The error for a value that is no object, has an unknown key, or lacks a required one."""
    prefix = f"{field}." if field else ""
    known = [entry.encode_name for entry in wanted.fields]
    required = [entry.encode_name for entry in wanted.fields if entry.required]
    if not isinstance(value, dict):
        return InputError(f"{field or 'The body'} must be a JSON object with {', '.join(required)}.", field or None)
    for key in value:
        if key not in known:
            message = f"Unknown key {quoted(key)}. The keys are {', '.join(known)}."
            return InputError(message, prefix + tidy_label(key[:80]))
    missing = next(key for key in required if key not in value)
    return InputError(f"{prefix}{missing} is required.", prefix + missing)
