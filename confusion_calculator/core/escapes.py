"""How names are written in each export so that they stay text, and how they are read back.

Users store exports, so the reading side must undo whatever any release has written.
"""

import re

CORNER = "Actual / predicted"

_FORMULA_START = ("=", "+", "-", "@", "'")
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
    """Stands above the matrix, and tells the reader to take that many names exactly as they are."""
    return f"Confusion matrix of {size} classes (confusion-calculator format 1)"


def to_sheet(text: str) -> str:
    return f"'{text}" if text.startswith(_FORMULA_START) else text


def from_sheet(text: str) -> str:
    return text[1:] if text.startswith("'") and text[1:].startswith(_FORMULA_START) else text


def to_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", text)


def from_markdown(text: str) -> str:
    return re.sub(r"\\(\W|_)", r"\1", text)


def to_latex(text: str) -> str:
    return re.sub(r"-(?=-)|[^-]", lambda match: _LATEX.get(match[0], match[0]), text)


def from_latex(text: str) -> str:
    return _LATEX_COMMAND.sub(lambda match: _FROM_LATEX[match[0]], text)
