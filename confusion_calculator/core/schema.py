"""The types that requests and replies share. Validation and the OpenAPI description both come from them."""

from typing import Annotated

from msgspec import Meta, Struct

from confusion_calculator.core.limits import MAX_CLASSES, MAX_COUNT, MAX_NAME_LENGTH, MIN_CLASSES


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of every JSON object: it cannot be changed, and an unknown key is refused."""


# Matrix.of enforces these, with messages that know about classes.
_FOR_EACH_CLASS = Meta(extra_json_schema={"minItems": MIN_CLASSES, "maxItems": MAX_CLASSES})

Whole = Annotated[int, Meta(ge=0)]
Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]
Total = Annotated[int, Meta(ge=0, le=MAX_COUNT, extra_json_schema={"minimum": 1})]
Share = Annotated[float, Meta(ge=0, le=1)]
CountRows = Annotated[
    list[Annotated[list[Count], _FOR_EACH_CLASS]],
    _FOR_EACH_CLASS,
    Meta(description="Square, with actual classes in rows."),
]
Labels = Annotated[list[str], _FOR_EACH_CLASS, Meta(description=f"Unique names of 1 to {MAX_NAME_LENGTH} characters.")]
