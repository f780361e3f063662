"""The lines of a print, cut into words that remember where they stood."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import takewhile

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.reading.grid import after_gaps
from confusion_calculator.reading.numbers import DASHES, ELLIPSES, is_figure, is_number
from confusion_calculator.reading.tokens.ruled import rules
from confusion_calculator.tables.rows import Aside

MOST_WORDS = 120_000
# A print is large if one of its first lines ends in this many figures.
_WIDE = 100
# How many characters are looked at to tell what kind of print a text is.
_START = 200_000
_IN_PARTS = re.compile(r"  \\ *+\n|Columns 1 through \d")
# The largest matrix, with room for its margins and for the names that each part repeats.
WIDEST = MAX_CLASSES + 200
_COUNT = r"\d[\d,]{0,20}"
# As in "= 1 / 21", "50 (83%)" and "83% (50)".
_TWO_NUMBERS = rf"(?:= *+)?{_COUNT}(?: ++/ ++|/){_COUNT}|{_COUNT} \([\d.,]+ ?%\)|[\d.,]{{1,8}}% {{1,12}}\({_COUNT}\)"
_WORD = re.compile(rf'(?:"[^"]{{1,80}}"|`[^`]{{1,80}}`|{_TWO_NUMBERS})(?![^ ])|[^ ]+')
# Without one of these marks, no word holds a space.
_JOINS = re.compile(r'["`/(]')
# Web pages indent with no-break spaces, while numbers use them to group thousands.
_WIDE_SPACE = re.compile(r"(?<!\d)[\xa0\u202f]|[\xa0\u202f](?!\d{3}(?!\d))")


@dataclass(frozen=True)
class Line:
    """One line of a print, as written and as words."""

    number: int
    written: str
    words: list[str]
    # How many words at the end of the line are numbers.
    tail: int
    after_gap: bool
    # pandas ends a header with a backslash when more columns follow further down.
    wraps: bool

    @classmethod
    def of(cls, number: int, text: str, after_gap: bool, is_figure: Callable[[str], bool]) -> "Line":
        """Cut a line into words. A quoted name is one word, and so is a count with its share, such as "50 (83%)"."""
        written = text.rstrip().removesuffix("  \\")
        words = list(map(_word, _WORD.findall(written)) if _JOINS.search(text) else filter(None, written.split(" ")))
        tail = len(list(takewhile(is_figure, reversed(words))))
        # NA and null stand in for numbers, but are also names: first in a row, or in a line with no numbers.
        if not any(is_number(word) or word in DASHES | ELLIPSES for word in words[len(words) - tail :]):
            tail = 0
        elif tail == len(words) > 1 and words[0][0].isalpha():
            tail -= 1
        return cls(number, written, words, tail, after_gap, text.rstrip().endswith("  \\"))

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each word starts and ends in the line as written."""
        return [word.span() for word in _WORD.finditer(self.written)]

    @property
    def text(self) -> str:
        """The words, with single spaces between them."""
        return " ".join(self.words)

    @property
    def indent(self) -> int:
        """How many spaces the line starts with."""
        return len(self.written) - len(self.written.lstrip(" "))

    def between(self, start: int, stop: int) -> str:
        """The words that begin within these positions."""
        return " ".join(word for word, (at, _) in zip(self.words, self.spans, strict=True) if start <= at < stop)

    def phrases(self) -> list[str]:
        """The line cut wherever two or more spaces stand."""
        cells: list[str] = []
        for k, word in enumerate(self.words):
            if k and self.spans[k][0] - self.spans[k - 1][1] == 1:
                cells[-1] += " " + word
            else:
                cells.append(word)
        return cells


def _word(text: str) -> str:
    """A word without its quotation marks, or a ratio such as "1 / 21" without its spaces."""
    if len(text) > 2 and text[0] == text[-1] and text[0] in '"`':
        return text[1:-1]
    return text.replace(" ", "") if "/" in text else text


def is_large_print(text: str) -> bool:
    """Whether a text starts as a print with hundreds of columns does, whole or in parts."""
    lines = text[:_START].split("\n")[:50]
    if any("\t" in line for line in lines):
        return False
    wide = (line.split()[-_WIDE:] for line in lines)
    return any(len(words) == _WIDE and all(map(is_figure, words)) for words in wide) or is_in_parts(text)


def is_in_parts(text: str) -> bool:
    """Whether a print says that more columns follow further down, as pandas and MATLAB do."""
    return bool(_IN_PARTS.search(text, endpos=_START))


def lines_of(text: str, blanked: str = " ", large: bool = False) -> tuple[list[Line], list[Aside]]:
    """The lines of a text that hold words, and apart from them those that only draw a rule.

    `blanked` is a mark that counts as a space. A text with too many words gives no lines, and `large` raises that
    limit.
    """
    most = WIDEST**2 if large else MOST_WORDS
    if len(text.split(None, most)) > most:
        return [], []
    texts = (text if text.isascii() else _WIDE_SPACE.sub(" ", text)).expandtabs().split("\n")
    drawn = rules(texts)
    filled = {number: line.replace(blanked, " ") for number, line in enumerate(texts, 1) if line.strip()}
    gaps = after_gaps(filled)
    figure = cache(is_figure)
    lines = (
        Line.of(number, line, number in gaps, figure) for number, line in filled.items() if number - 1 not in drawn
    )
    return [line for line in lines if line.words], [Aside([texts[i].strip()], i + 1) for i in drawn]
