"""A text's encoding. Unicode can be told from the bytes; between the Windows code pages, only the user can tell."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from gzip import GzipFile
from typing import IO

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Reading
from confusion_calculator.reading.sources.text import CHUNK, without_terminal_codes

_FOUND = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_OFFERED = {
    "cp1251": "Cyrillic",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "gb18030": "Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_CHOICES = {key: Choice(f"It is {name} text", {"encoding": key}) for key, name in _OFFERED.items()}
_ACCEPTED = re.compile(r"utf-(?:8|16|32).*|cp\d+|iso8859-\d+|mac-\w+|koi8-\w|gb\w+|big5\w*|shift_jis\w*|euc_\w+|ascii")
# A byte that did not fit, or a word without one plain letter, as no Western language has.
_GARBLED = re.compile(r"\ufffd|(?<![A-Za-z])[\xa1-\xff]*[\xc0-\xff]{2}[\xa1-\xff]*(?![A-Za-z])")


def encoding_of(head: bytes, options: ReadOptions) -> str | None:
    """None for what is not text."""
    import chardet

    data = without_terminal_codes(head)
    name = options.encoding or chardet.detect(data, include_encodings=_FOUND, max_bytes=len(data) + 1)["encoding"]
    try:
        codec = codecs.lookup(name).name if name else None
    except (LookupError, ValueError):
        codec = "unknown"
    if codec and not _ACCEPTED.fullmatch(codec):
        raise InputError(f"{quoted(name or '')} is not a known encoding. Try utf-8 or windows-1251.", "encoding")
    return "utf-8" if codec == "utf-8-sig" else codec


class Decoder:
    """Turns a file into UTF-8. ASCII tells nothing, so a long file's encoding is that of the first part with more."""

    def __init__(self, encoding: str, head: bytes, options: ReadOptions) -> None:
        self._encoding, self._options = encoding, options
        self._undecided = not options.encoding and head.isascii() and encoding in ("utf-8", "cp1252")

    def chunks(self, file: IO[bytes] | GzipFile, progress: Callable[[], None]) -> Iterator[bytes]:
        decoder, at = None, 0
        while file.seek(at) == at and (chunk := file.read(CHUNK)):
            at += len(chunk)
            if self._undecided and not chunk.isascii():
                # The chunk may end in the middle of its only accent.
                self._encoding = encoding_of(chunk + file.readline(CHUNK), self._options) or self._encoding
                self._undecided = False
            if not self._undecided and self._encoding != "utf-8":
                decoder = decoder or codecs.getincrementaldecoder(self._encoding)(errors="replace")
                chunk = decoder.decode(chunk).encode(errors="replace")
            yield chunk
            progress()

    def checked(self, read: Callable[[], Reading]) -> Reading:
        """Asks where the names came out garbled, and offers the other encodings where they merely might have."""
        try:
            reading = read()
        except Question as question:
            self._check(question.columns.names if question.columns and self._is_guess else ())
            raise
        names = _names_in(reading)
        self._check(names)
        if self._is_guess and not "".join(names).isascii():
            return replace(reading, offers=(*reading.offers, _CHOICES["cp1251"], _CHOICES["cp1250"]))
        return reading

    @property
    def _is_guess(self) -> bool:
        return self._encoding == "cp1252" and not self._options.encoding

    def _check(self, names: Iterable[str]) -> None:
        for name in names:
            if "\ufffd" in name or (self._is_guess and _GARBLED.search(name)):
                message = f"The name {quoted(name)} is garbled. Choose the file's encoding, or save it as UTF-8."
                raise Question(message, [choice for key, choice in _CHOICES.items() if key != self._options.encoding])


def _names_in(reading: Reading) -> list[str]:
    """The names that the file's cells give to classes, groups and models."""
    cases = reading.run.cases
    models = [model.name for model in cases.models if reading.run.view.ranked]
    return [*reading.matrix.labels, *(cases.grouping.names if cases.grouping else ()), *models]
