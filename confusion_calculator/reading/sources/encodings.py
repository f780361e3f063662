"""A text's encoding. Unicode can be told from the bytes; between the Windows code pages, only the user can tell."""

import codecs
import re
from collections.abc import Callable
from dataclasses import replace

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Reading
from confusion_calculator.reading.sources.text import without_terminal_codes

_FOUND = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_OFFERED = {
    "cp1251": "Cyrillic",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "gb18030": "Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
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


def with_encoding_choices(read: Callable[[], Reading], encoding: str, options: ReadOptions) -> Reading:
    """Asks where the names came out garbled, and offers the other encodings where they merely might have."""
    choices = [Choice(f"It is {name} text", {"encoding": key}) for key, name in _OFFERED.items()]
    guessed = encoding == "cp1252" and not options.encoding

    def check(names: tuple[str, ...]) -> None:
        for name in names:
            if "\ufffd" in name or (guessed and _GARBLED.search(name)):
                message = f"The name {quoted(name)} is garbled. Choose the file's encoding, or save it as UTF-8."
                raise Question(message, [choice for choice in choices if choice.query["encoding"] != options.encoding])

    try:
        reading = read()
    except Question as question:
        check(question.columns.names if question.columns and guessed else ())
        raise
    check(reading.matrix.labels)
    if guessed and not "".join(reading.matrix.labels).isascii():
        return replace(reading, offers=(*reading.offers, choices[0], choices[2]))
    return reading
