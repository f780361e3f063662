"""Groups that are dates or times, which are shown in order and tested for a trend."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial

from confusion_calculator.core.cases import Grouping
from confusion_calculator.core.wordlists import TIMES, words_of

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?"
)
# The layouts of a date or time, in strptime's letters: with numbers alone, and with a month's name.
# Where several fit every name, the one that puts them closest together is taken.
_NUMERIC = ("Y m", "m Y", "Y m d", "d m Y", "m d Y", "d m y", "m d y", "Y m d H M", "d m Y H M", "m d Y H M", "H M")
_NAMED = ("b", "b Y", "Y b", "b y", "b d", "d b", "d b Y", "b d Y", "d b y", "Y b d")
_START = datetime(2000, 1, 1)

Reader = Callable[[str], float]


def times_of(grouping: Grouping) -> dict[str, float]:
    """Each group's time, in any unit, earliest first. Empty unless all are times, but for blank or pooled ones."""
    names = [name for name in grouping.names if not name.startswith("(")]
    for readers in _readers(grouping.column) if len(names) > 1 else ():
        if fitting := [times for read in readers if (times := _all_read(read, names))]:
            times = min(fitting, key=lambda times: max(times) - min(times))
            return dict(sorted(zip(names, times, strict=True), key=lambda pair: pair[1]))
    return {}


def _all_read(read: Reader, names: Sequence[str]) -> list[float]:
    """The time of each name. Empty unless the reader takes them all, and gives no two the same time."""
    try:
        times = list(map(read, names))
    except (ValueError, OverflowError):
        return []
    return times if len(set(times)) == len(times) else []


def _readers(column: str) -> Iterator[list[Reader]]:
    """The ways to read a name as a time, in sets of which the earlier are preferred.

    Bare numbers, and numeric dates with two-digit years, count only in a column whose name speaks of time.
    """
    yield [_iso]
    yield [_part_of_a_year]
    yield [partial(_laid_out, layout) for layout in _NAMED]
    named_as_time = not TIMES.isdisjoint(words_of(column))
    if named_as_time:
        yield [_numbered]
    yield [partial(_laid_out, layout) for layout in _NUMERIC if named_as_time or "y" not in layout]


def _iso(name: str) -> float:
    """Read an ISO date or time, such as 2024-03-15 or 2024-03-15T09:30+01:00, as seconds."""
    if "-" not in name:
        raise ValueError
    moment = datetime.fromisoformat(name)
    return (moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta()) - _START).total_seconds()


def _part_of_a_year(name: str) -> float:
    """Read a name such as 2024Q1, Q1 2024, 2024-H2 or 2024M03, as years."""
    words = words_of(name)
    year_is_first = words and len(words[0]) == 4
    year, letter, part = words if year_is_first else [*words[2:], *words[:2]]
    parts = {"h": 2, "q": 4, "m": 12, "w": 53}.get(letter, 0)
    if len(year) != 4 or not 1 <= int(part) <= parts:
        raise ValueError
    return int(year) + int(part) / parts


def _numbered(name: str) -> float:
    """Read a name such as 2024, 202403, 20240315, 7 or Week 7."""
    match = re.fullmatch(r"(?:[^\W\d]+[ -]?)?(\d{1,15})(?:\.0)?", name)
    if match is None:
        raise ValueError
    digits = match[1]
    if re.fullmatch(r"(19|20)\d\d(0[1-9]|1[0-2])(\d\d)?", digits):
        return _laid_out("Y m d", f"{digits[:4]} {digits[4:6]} {digits[6:] or 1}")
    return int(digits)


def _laid_out(layout: str, name: str) -> float:
    """Read a name in a layout such as "d b Y" (15 March 2024), as seconds.

    Month names are matched here, since strptime's follow the machine's language.
    """
    words, fields = words_of(name), layout.split()
    if "b" in fields:
        place = fields.index("b")
        if len(words) != len(fields) or not _MONTH.fullmatch(words[place]):
            raise ValueError
        words[place], fields[place] = str(_MONTHS.index(words[place][:3]) + 1), "m"
    elif ("H" in fields) != (":" in name) or (len(fields) == 2 and "." in name and (not words or len(words[0]) == 4)):
        raise ValueError
    if not {"Y", "y"} & {*fields}:
        words, fields = [*words, "2000"], [*fields, "Y"]
    moment = datetime.strptime(" ".join(words), " ".join(f"%{field}" for field in fields))
    return (moment - _START).total_seconds()
