"""How names are written in each export so that they stay text, and how they are read back.

Users store exports, so the reading side must undo whatever any release has written.
"""

import base64
import re
import zlib
from contextlib import suppress

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_REPORT_BYTES

CORNER = "Actual / predicted"
NO_ANSWER_COLUMN = "No answer"
# A printed report with either of these rests on more than its matrix. Reports are written with the first.
ALLOWED_FOR, BEYOND_COUNTS = "The intervals allow for", "The figures also rest on what these counts do not show:"
LINK_SHEET = "Import"
_LINK_MARK, _LINK_PIECE = "confusion-calculator-link ", 30_000
_LINK_LINE = re.compile(rf'^(?:"|<!-- |% )?{_LINK_MARK}(\d{{1,4}})/(\d{{1,4}}):([\w-]*)', re.MULTILINE)
_NO_WIDTH = "&#8203;"
FORMULA_START = ("=", "+", "-", "@", "'")
_LATEX = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    # Brackets and stars would be options of the line break before them, and the rest form ligatures.
    **{char: f"{{{char}}}" for char in "[]*-"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "β": r"$\beta$",
    "±": r"$\pm$",
}
_FROM_LATEX = {written: char for char, written in _LATEX.items()}
_LATEX_COMMAND = re.compile("|".join(map(re.escape, _FROM_LATEX)))


def export_title(size: int) -> str:
    """The line above an exported matrix. It tells the reader to take that many names exactly as they are."""
    return f"Confusion matrix of {size} classes (confusion-calculator format 1)"


def to_sheet(text: str) -> str:
    """Text for a spreadsheet's cell, with an apostrophe before any that would start a formula."""
    return f"'{text}" if text.startswith(FORMULA_START) else text


def from_sheet(text: str) -> str:
    """Undo `to_sheet`."""
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_START) else text


def to_markdown(text: str) -> str:
    """Text escaped for Markdown.

    A backslash does not keep GitHub from linking @name, #12 or GH-12, so those get a space of no width.
    """
    escaped = re.sub(r"[\\`*_\[\]<>|&~$#@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", text)
    return re.sub(r"@(?=\w)|(?:#|\b[Gg][Hh]-)(?=\d)", rf"\g<0>{_NO_WIDTH}", escaped)


def from_markdown(text: str) -> str:
    """Undo `to_markdown`."""
    return re.sub(rf"\\(\W|_)|{_NO_WIDTH}", r"\1", text)


def to_latex(text: str) -> str:
    """Text escaped for LaTeX."""
    return re.sub(r"-(?=-)|[^-]", lambda match: _LATEX.get(match[0], match[0]), text)


def from_latex(text: str) -> str:
    """Undo `to_latex`."""
    return _LATEX_COMMAND.sub(lambda match: _FROM_LATEX[match[0]], text)


def deflated(data: bytes, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> str:
    """The data compressed with zlib, in URL-safe Base64."""
    packer = zlib.compressobj(strategy=strategy)
    return base64.urlsafe_b64encode(packer.compress(data) + packer.flush()).decode().rstrip("=")


def inflated(text: str, most: int) -> bytes:
    """Undo `deflated`. Raises a ValueError if the text is damaged, or holds more than `most` bytes."""
    unpacker = zlib.decompressobj()
    with suppress(zlib.error):
        data = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), most + 1)
        if unpacker.eof and len(data) <= most:
            return data
    raise ValueError("the text is damaged")


def link_lines(link: str) -> list[str]:
    """The lines that end an export and hold its link, packed. Each fits a spreadsheet's cell."""
    text = deflated(link.encode()) if link else ""
    starts = range(0, len(text), _LINK_PIECE)
    return [f"{_LINK_MARK}{i}/{len(starts)}:{text[at : at + _LINK_PIECE]}" for i, at in enumerate(starts, 1)]


def link_in(text: str) -> str | None:
    """The link that an export's last `link_lines` hold, or None if it has none."""
    lines = _LINK_LINE.findall(text)
    if not lines:
        return None
    number_of_pieces = int(lines[-1][1])
    try:
        return inflated("".join(piece for *_, piece in lines[-number_of_pieces:]), MAX_REPORT_BYTES).decode()
    except ValueError:
        raise InputError("This export is cut short or damaged in its last lines. Export it again.") from None
