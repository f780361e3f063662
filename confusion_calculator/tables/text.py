"""A text of any length, which can be gone through again and again without being held in memory."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MEGABYTE
from confusion_calculator.core.names import TERMINAL_CODES
from confusion_calculator.core.phrases import size_text

CHUNK = MEGABYTE
# One case's row may hold a whole document beside its labels.
MAX_LINE_LENGTH = 4 * MEGABYTE
# The largest matrix fits in this in any layout, so a longer text is JSON or a table of cases.
_SHORT_SIZE, _SHORT_LINES = MEGABYTE, 30_000
# A line that opens or closes a block of code in Markdown.
_FENCE = re.compile(r"^ {0,8}(?:```|~~~(?=\w))[\w-]{0,20} *$", re.MULTILINE)
_TERMINAL_CODES = re.compile(TERMINAL_CODES.pattern.encode())


def endless() -> InputError:
    """The error for a line that is too long, or a quotation mark that is never closed."""
    return InputError(
        f"A line is longer than {size_text(MAX_LINE_LENGTH)}, or a quotation mark is never closed. "
        "A text this long must be CSV, TSV or JSON Lines, with one line for each case."
    )


def without_terminal_codes(data: bytes) -> bytes:
    """The bytes without a terminal's escape codes, such as those for colours."""
    return _TERMINAL_CODES.sub(b"", data) if b"\x1b" in data else data


class Text:
    """A text that is gone through in pieces or in lines, as UTF-8 with a line feed for every line end."""

    def __init__(self, chunks: Callable[[], Iterable[bytes]], whole: str | None = None) -> None:
        """Wrap a function that gives UTF-8 in chunks, cut anywhere. `whole` is all of it, if no longer than a paste."""
        self.chunks, self.whole = chunks, whole

    @classmethod
    def of(cls, text: str) -> "Text":
        """The text of a string, without any of Markdown's code fences."""
        whole = _FENCE.sub("", _plain(text.encode(errors="replace")).decode())
        data = whole.encode()
        return cls(lambda: (data[at : at + CHUNK] for at in range(0, len(data), CHUNK)), whole)

    @cached_property
    def short(self) -> str | None:
        """The whole text if it is short enough to be cut in every way, and otherwise None."""
        text = self.whole
        return text if text and len(text) <= _SHORT_SIZE and text.rstrip().count("\n") <= _SHORT_LINES else None

    def pieces(self) -> Iterator[bytes]:
        """Runs of whole lines, each of which ends in a line feed but perhaps the last."""
        carried = b""
        for chunk in self.chunks():
            # A carriage return at the very end may be half of a line end.
            end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
            if end:
                yield _plain(b"".join((carried, memoryview(chunk)[:end])))
                carried = b""
            carried += chunk[end:]
            if len(carried) > MAX_LINE_LENGTH:
                raise endless()
        if carried:
            yield _plain(carried)

    def pieces_from(self, line: int) -> Iterator[bytes]:
        """The pieces from a line on, with a line feed after the last line too."""
        before = line - 1
        for piece in self.pieces():
            if before:
                *skipped, piece = piece.split(b"\n", before)
                before -= len(skipped)
            if piece:
                yield piece if piece.endswith(b"\n") else piece + b"\n"

    def lines(self) -> Iterator[str]:
        """Each line, with its line feed."""
        for piece in self.pieces():
            yield from io.TextIOWrapper(io.BytesIO(piece), "utf-8", "replace", "\n")

    @cached_property
    def first_lines(self) -> list[str]:
        """Up to 300 lines from the start, by which the text's layout is told."""
        lines = (line for piece in islice(self.pieces(), 8) for line in io.BytesIO(piece))
        return [line.decode(errors="replace") for line in islice(lines, 300)]


def lines_in(piece: bytes) -> list[str]:
    """The lines of a piece that end in a line feed, each with it."""
    return [f"{line}\n" for line in piece.decode(errors="replace").split("\n")[:-1]]


def _plain(data: bytes) -> bytes:
    """The bytes with a line feed for every line end, and without NULs, byte order marks and terminal codes."""
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    for mark in (b"\0", codecs.BOM_UTF8):
        if mark[:1] in data:
            data = data.replace(mark, b"")
    return without_terminal_codes(data)
