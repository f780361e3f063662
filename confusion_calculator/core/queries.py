"""Named texts, as a link or a form holds them."""

from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import parse_qsl, quote_plus

Pairs = list[tuple[str, str]]
Query = Mapping[str, Sequence[str]]


def last(query: Query, name: str, default: str = "") -> str:
    """A pressed button comes after the hidden field of the same name, and so overrides it."""
    return query[name][-1] if query.get(name) else default


def padded(texts: Sequence[str], size: int) -> tuple[str, ...]:
    return (*texts, *[""] * size)[:size]


def parse_query(text: str) -> Query:
    query: dict[str, list[str]] = {}
    for key, value in parse_qsl(text, keep_blank_values=True):
        query.setdefault(key, []).append(value)
    return query


def query_string(pairs: Iterable[tuple[str, str]]) -> str:
    query = "&".join(f"{key}={quote_plus(value, safe=',')}" for key, value in pairs)
    # Mail and chat programs take a full stop or comma at the end of a link for punctuation.
    return f"{query[:-1]}%{ord(query[-1]):X}" if query.endswith((".", ",")) else query
