"""Named texts, as a link or a form holds them."""

from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import parse_qsl, quote_plus

Pairs = list[tuple[str, str]]
Query = Mapping[str, Sequence[str]]


def last(query: Query, name: str, default: str = "") -> str:
    """The last text under a name. A pressed button comes after the hidden field of its name, and so overrides it."""
    return query[name][-1] if query.get(name) else default


def padded(texts: Sequence[str], size: int) -> tuple[str, ...]:
    """Exactly `size` texts: these, cut short or filled up with empty ones."""
    return (*texts, *[""] * size)[:size]


def parse_query(text: str) -> Query:
    """Each name in a query string, with all of its texts in order."""
    query: dict[str, list[str]] = {}
    for key, value in parse_qsl(text, keep_blank_values=True):
        query.setdefault(key, []).append(value)
    return query


def query_string(pairs: Iterable[tuple[str, str]]) -> str:
    """The pairs as a query string, with commas left readable."""
    query = "&".join(f"{key}={quote_plus(value, safe=',')}" for key, value in pairs)
    # Mail and chat programs take a full stop or comma at the end of a link for punctuation.
    return f"{query[:-1]}%{ord(query[-1]):X}" if query.endswith((".", ",")) else query
