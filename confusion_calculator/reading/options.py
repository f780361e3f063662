"""The ways to steer a read. Each is one record, from which the query, the flags and Python's keywords follow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_UPLOAD_BYTES
from confusion_calculator.core.typed import parse_count

Query = Mapping[str, Sequence[str]]
# One text; true or false; texts that may be repeated; counts with commas between.
Kind = Literal["text", "switch", "texts", "counts"]


class Option(NamedTuple):
    kind: Kind
    # What stands for the value in the command's help.
    placeholder: str
    meaning: str


def _option(kind: Kind, placeholder: str, meaning: str) -> Any:
    default = {"switch": False, "texts": ()}.get(kind)
    return field(default=default, metadata={"option": Option(kind, placeholder, meaning)})


@dataclass(frozen=True)
class ReadOptions:
    """The user's answers to earlier questions. The default asks the reader to work everything out."""

    actual: str | None = _option("text", "COL", "The column of actual labels.")
    predicted: str | None = _option("text", "COL", "The column of predicted labels.")
    second: str | None = _option("text", "COL", "A second model's column. Empty takes none.")
    count: str | None = _option("text", "COL", "The column that says how many cases a row stands for, or empty.")
    sheet: str | None = _option("text", "NAME", "The workbook's sheet.")
    class_sizes: tuple[int, ...] | None = _option("counts", "N,N", "For a matrix of shares: the cases in each class.")
    keep_totals: bool = _option("switch", "", "Keep a last row and column that look like totals.")
    exact_names: bool = _option("switch", "", "Keep names apart that differ only in case or spacing.")
    # The most bytes that a file may hold, packed or unpacked. None is no limit.
    max_bytes: int | None = MAX_UPLOAD_BYTES
    # Called now and then during a long read with the share done, from 0 to 1.
    on_progress: Callable[[float], None] | None = None

    @classmethod
    def from_query(cls, query: Query) -> "ReadOptions":
        for key in query.keys() - OPTIONS.keys():
            raise InputError(f"Unknown parameter {quoted(key)}. The parameters are {', '.join(OPTIONS)}.", key)
        return cls(**{key: _parsed(key, texts) for key, texts in query.items() if texts})


OPTIONS: dict[str, Option] = {entry.name: entry.metadata["option"] for entry in fields(ReadOptions) if entry.metadata}


def _parsed(key: str, texts: Sequence[str]) -> Any:
    match OPTIONS[key].kind:
        case "text":
            return texts[-1]
        case "texts":
            return tuple(texts)
        case "switch":
            if texts[-1] not in ("true", "false"):
                raise InputError(f"{key} must be true or false.", key)
            return texts[-1] == "true"
        case "counts":
            parts = ",".join(texts).split(",")
            if not all(map(str.strip, parts)):
                raise InputError("A class size is missing. Give a number for each class.", key)
            return tuple(parse_count(part, key) for part in parts)
