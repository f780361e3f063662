"""A file of text, in an encoding that may not be known yet."""

import codecs
from collections.abc import Callable, Iterator
from gzip import GzipFile
from typing import IO

from confusion_calculator.core.limits import MAX_PASTE_BYTES
from confusion_calculator.tables.text import CHUNK, Text


class TextFile:
    """An open file of text. It is decoded by `encoding`, which is UTF-8 until that is changed."""

    def __init__(self, file: IO[bytes] | GzipFile, progress: Callable[[], None]) -> None:
        """Read the start of a file. `progress` is called after each chunk of a long one."""
        self._file, self._progress, self.encoding = file, progress, "utf-8"
        self.head = file.read(MAX_PASTE_BYTES + 1)
        self._is_short = len(self.head) <= MAX_PASTE_BYTES
        # Bytes that show the encoding: all of a short file, or else the first part seen that is more than ASCII.
        self.sample = self.head = self.head if self._is_short else self.head[:CHUNK]

    @property
    def is_ascii(self) -> bool:
        """Whether all that was seen of it is plain ASCII, which leaves nothing to decode."""
        return self.sample.isascii() and b"\0" not in self.sample

    def text(self) -> str | Text:
        """The text as a string if it is no longer than a paste, and otherwise as a `Text` to go through."""
        return self.head.decode(self.encoding, "replace") if self._is_short else Text(self._chunks)

    def _chunks(self) -> Iterator[bytes]:
        """The whole file in chunks of UTF-8. The first that is more than ASCII is kept as the `sample`."""
        decoder, file, at = codecs.getincrementaldecoder(self.encoding)(errors="replace"), self._file, 0
        while file.seek(at) == at and (chunk := file.read(CHUNK)):
            at += len(chunk)
            if not chunk.isascii() and self.sample.isascii():
                # The chunk may end in the middle of its only accent.
                self.sample = chunk + file.readline(CHUNK)
            yield chunk if self.encoding == "utf-8" else decoder.decode(chunk).encode(errors="replace")
            self._progress()
