"""A text's encoding. Unicode can be told from the bytes; between the Windows code pages, only the user can tell."""

import codecs
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.reading.messages import READABLE, faults_named
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Reading
from confusion_calculator.tables.text import without_terminal_codes
from confusion_calculator.tables.text_file import TextFile

# The encodings that may be detected, and those that the user is offered.
_FOUND = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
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


def read_decoded(read: Callable[[], Reading], files: Mapping[TextFile, str], options: ReadOptions) -> Reading:
    """Find the encodings of some text files, and return what `read` makes of them. Asks if names come out garbled.

    Only the header and the values that are used tell a file's encoding, so that an odd byte elsewhere changes nothing.
    To learn which those are, the files are first read as UTF-8. `files` gives each the name by which errors call it.
    """
    outcome = None if options.encoding else _outcome_of(read)
    names = [name for name in _header_and_labels(outcome) if not name.isascii()]
    for file, title in files.items():
        if not (isinstance(outcome, Reading) and file.is_ascii):
            with faults_named(title):
                file.encoding = _encoding_of(_bytes_of(names, file, alone=len(files) == 1) or file.sample, options)
    if outcome is None or any(file.encoding != "utf-8" for file in files):
        outcome = _outcome_of(read)
    is_guess = not options.encoding and any(file.encoding == "cp1252" for file in files)
    if isinstance(outcome, InputError):
        if is_guess and isinstance(outcome, Question) and outcome.columns:
            _ask_if_garbled(outcome.columns.names, options, is_guess=True)
        raise outcome
    _ask_if_garbled(_names_in(outcome) if files else (), options, is_guess=is_guess)
    if is_guess and not "".join(_names_in(outcome)).isascii():
        return replace(outcome, offers=(*outcome.offers, _CHOICES["cp1251"], _CHOICES["cp1250"]))
    return outcome


def _bytes_of(names: Sequence[str], file: TextFile, *, alone: bool) -> bytes:
    """A file's bytes for some names that were read as UTF-8. There are none if that reading lost any."""
    if b"\0" in file.sample or (alone and "\ufffd" in "".join(names)):
        return b""
    # Of two files, each may have an encoding of its own.
    return b"\n".join(data for name in names if (data := name.encode(errors="replace")) in file.sample or alone)


def _encoding_of(data: bytes, options: ReadOptions) -> str:
    """The codec that the user named, or else the one that the bytes suggest. Refuses any that is not accepted."""
    import chardet

    data = without_terminal_codes(data)
    name = options.encoding or chardet.detect(data, include_encodings=_FOUND, max_bytes=len(data) + 1)["encoding"]
    if name is None:
        raise InputError(f"This file is not a table, or not text. {READABLE}")
    try:
        codec = codecs.lookup(name).name
    except (LookupError, ValueError):
        codec = ""
    if not _ACCEPTED.fullmatch(codec):
        raise InputError(f"{quoted(name)} is not a known encoding. Try utf-8 or windows-1251.", "encoding")
    return "utf-8" if codec in ("utf-8-sig", "ascii") else codec


def _outcome_of(read: Callable[[], Reading]) -> Reading | InputError:
    """The reading, or the error that came instead."""
    try:
        return read()
    except InputError as fault:
        return fault


def _header_and_labels(outcome: Reading | InputError | None) -> list[str]:
    """The columns' names and the values that were used. A question may yet use any column that has few."""
    if isinstance(outcome, Reading):
        header = outcome.columns.names if outcome.columns else ()
        return [*header, *_names_in(outcome)]
    if isinstance(outcome, Question) and outcome.columns:
        return list(chain(outcome.columns.names, *outcome.columns.values.values()))
    return []


def _names_in(reading: Reading) -> list[str]:
    """The names that the file's cells give to classes, groups and models."""
    cases = reading.run.cases
    models = [model.name for model in cases.models if reading.run.view.ranked]
    return [*reading.matrix.labels, *(cases.grouping.names if cases.grouping else ()), *models]


def _ask_if_garbled(names: Iterable[str], options: ReadOptions, *, is_guess: bool) -> None:
    """Ask for the encoding if a name has bytes that did not fit or, after a guess, looks like no Western word."""
    for name in names:
        if "\ufffd" in name or (is_guess and _GARBLED.search(name)):
            message = f"The name {quoted(name)} is garbled. Choose the file's encoding, or save it as UTF-8."
            raise Question(message, [choice for key, choice in _CHOICES.items() if key != options.encoding])
