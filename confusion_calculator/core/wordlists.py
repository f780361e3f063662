"""Names as words, so that they can be looked up whatever their case, accents and punctuation."""

import re
import unicodedata

# No caption is longer, and cutting text here keeps every look-up cheap.
LONGEST_CAPTION = 120


def words_of(text: str) -> list[str]:
    """The words and numbers in a name, in lower case and without accents: "trueLabel_2" gives true, label and 2."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:LONGEST_CAPTION])
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())


def vocabulary(text: str) -> frozenset[str]:
    """The set of words in a text with spaces between them, each spelt as `words_of` would."""
    return frozenset("".join(words_of(word)) for word in text.split())


# In a column's name: the words that make its numbers times, and those that make them ids.
TIMES = vocabulary("year yr quarter month week day hour date time timestamp period")
NAMING = vocabulary("id ids uid uuid guid idx index key code no nr num number name hash ref")
