"""Errors whose message is written for the person who gave the input."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

# What would steer a terminal, break a line, or turn the text around it the other way, and what cannot be encoded.
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the way out."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field


class TooLargeError(InputError):
    """Input with more bytes, packed or unpacked, than a stated limit allows."""


class NoRoomError(InputError):
    """The temporary folder is full. The disk is at fault, and not the input."""

    def __init__(self) -> None:
        super().__init__(
            "The temporary folder is full, so the file cannot be held while it is read. "
            "Free some space there, or name another folder in TMPDIR and start again."
        )


class Problems(list[InputError]):
    """A list that collects errors where one must not hide the next, as in a form."""

    def attempt(self, function: Callable[..., T], *arguments: Any) -> T | None:
        """Call the function and return its result. If it raises an InputError, keep that and return None."""
        try:
            return function(*arguments)
        except InputError as problem:
            self.append(problem)
            return None


def quoted(text: str, limit: int = 40) -> str:
    """The user's text in quotation marks, short enough for a message."""
    shown = text if len(text) <= limit else text[: limit - 1] + "…"
    return f"“{CONTROLS.sub(' ', shown)}”"
