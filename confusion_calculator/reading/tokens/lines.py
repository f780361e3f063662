"""The lines of a print, cut into words that remember where they stood."""

import re
from dataclasses import dataclass

from confusion_calculator.reading.grid import Aside, after_gaps
from confusion_calculator.reading.numbers import DASHES, ELLIPSES, is_figure, is_number
from confusion_calculator.reading.tokens.ruled import rules

MOST_WORDS = 120_000
_WORD = re.compile(
    r'(?:"[^"]{1,80}"|`[^`]{1,80}`|\d[\d,]{0,20}(?: / [\d,]+| \([\d.,]+ ?%\))|[\d.,]{1,8}% {1,12}\(\d[\d,]{0,20}\))'
    r"(?![^ ])|[^ ]+"
)
# Web pages indent with no-break spaces, while numbers use them to group thousands.
_WIDE_SPACE = re.compile(r"(?<!\d)[\xa0\u202f]|[\xa0\u202f](?!\d{3}(?!\d))")


@dataclass(frozen=True)
class Line:
    number: int
    words: list[str]
    spans: list[tuple[int, int]]
    # How many words at the end of the line are numbers.
    tail: int
    after_gap: bool
    # pandas ends a header with a backslash when more columns follow further down.
    wraps: bool

    @classmethod
    def of(cls, number: int, text: str, after_gap: bool) -> "Line":
        found = list(_WORD.finditer(text.rstrip().removesuffix("  \\")))
        words = [word[0].replace(" / ", "/") for word in found]
        words = [w[1:-1] if len(w) > 2 and w[0] == w[-1] and w[0] in '"`' else w for w in words]
        tail = next((k for k, word in enumerate(reversed(words)) if not is_figure(word)), len(words))
        # NA and null stand in for numbers, but are also names: first in a row, or in a line with no numbers.
        if not any(is_number(word) or word in DASHES | ELLIPSES for word in words[len(words) - tail :]):
            tail = 0
        elif tail == len(words) > 1 and words[0][0].isalpha():
            tail -= 1
        return cls(number, words, [word.span() for word in found], tail, after_gap, text.rstrip().endswith("  \\"))

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def indent(self) -> int:
        return self.spans[0][0]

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


def lines_of(text: str, blanked: str = "") -> tuple[list[Line], list[Aside]]:
    """The lines that hold words, and those that only draw. `blanked` is a mark that counts as a space."""
    if len(text.split(None, MOST_WORDS)) > MOST_WORDS:
        return [], []
    texts = _WIDE_SPACE.sub(" ", text).expandtabs().split("\n")
    drawn = rules(texts)
    filled = {number: line.replace(blanked or " ", " ") for number, line in enumerate(texts, 1) if line.strip()}
    gaps = after_gaps(filled)
    lines = (Line.of(number, line, number in gaps) for number, line in filled.items() if number - 1 not in drawn)
    return [line for line in lines if line.words], [Aside([texts[i].strip()], i + 1) for i in drawn]
