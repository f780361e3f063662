"""Names as words, so that they can be looked up whatever their case, accents and punctuation."""

import re
import unicodedata

# No caption is longer, and cutting text here keeps every look-up cheap.
LONGEST_CAPTION = 120


def words_of(text: str) -> list[str]:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:LONGEST_CAPTION])
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())


def vocabulary(text: str) -> frozenset[str]:
    return frozenset("".join(words_of(word)) for word in text.split())
