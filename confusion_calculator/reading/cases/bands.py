"""A column of measurements, such as ages, cut at its quantiles into a few groups."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_GROUPS_SHOWN
from confusion_calculator.core.scores import Floats, Integers
from confusion_calculator.core.typed import parse_count
from confusion_calculator.core.wordlists import NAMING, TIMES, words_of
from confusion_calculator.reading.cases.kept import KeptRows
from confusion_calculator.reading.cases.number_style import NumberStyle
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice

USUAL_BANDS = 5
# With more distinct values than these, a column is cut into bands. Whole numbers are allowed more than fractions,
# since they may be codes, such as those of sites.
_MOST_CODES, _MOST_FRACTIONS = MAX_GROUPS_SHOWN, 20
# A column of measurements may have this many words, such as "unknown". Each stays a group of its own.
_MOST_WORDS = 3


def banded(names: Sequence[str], kept: KeptRows, column: str, options: ReadOptions) -> Sequence[str]:
    """Each entry's group, with a band in place of its number if the column has many numbers or the user asks."""
    asked = parse_count(options.bands, "bands") if options.bands else None
    style = NumberStyle(names[:1000])
    numbers = {name: style.number(name) for name in set(names)}
    words = sorted(name for name, number in numbers.items() if name and number is None)
    if len(words) > _MOST_WORDS or set(numbers.values()) == {None}:
        if asked:
            held = quoted(words[0]) if words else "none"
            raise InputError(f"bands needs numbers, and {quoted(column)} holds {held}.", "bands")
        return names
    values = np.array([numbers[name] for name in names], dtype=np.float64)
    bands = usual_bands(column, values) if asked is None else asked
    if not bands:
        return names
    if asked is None:
        text = f"The numbers in {quoted(column)} were cut into bands at their quantiles."
        kept.ledger.doubt(text, Choice("Keep each value as a group", {"bands": "0"}))
    band_names = in_bands(values, np.array([entry.cases for entry in kept.entries]), bands)
    return [band or name for band, name in zip(band_names, names, strict=True)]


def usual_bands(column: str, numbers: Floats) -> int:
    """How many bands to cut these numbers into. It is 0 if they are few, or the column is named for times or ids."""
    distinct = np.unique(numbers[~np.isnan(numbers)])
    most = _MOST_CODES if (distinct == distinct.round()).all() else _MOST_FRACTIONS
    return USUAL_BANDS if len(distinct) > most and (TIMES | NAMING).isdisjoint(words_of(column)) else 0


def in_bands(numbers: Floats, cases: Integers, bands: int) -> Sequence[str]:
    """The name of each number's band, with a blank for NaN.

    Bands hold about equally many cases, and equal numbers are never split between two.
    """
    known = ~np.isnan(numbers)
    values, places = np.unique(numbers[known], return_inverse=True)
    sizes = np.bincount(places, cases[known])
    band = np.unique((sizes.cumsum() - sizes / 2) * bands // max(sizes.sum(), 1), return_inverse=True)[1]
    names = _named([(members[0], members[-1]) for members in np.split(values, np.flatnonzero(np.diff(band)) + 1)])
    band_names = np.full(len(numbers), "", dtype=object)
    band_names[known] = np.array(names, dtype=object)[band[places]]
    return list(band_names)


def _named(spans: Sequence[tuple[float, float]]) -> list[str]:
    """A name for each span, as in "18 to 31", with two decimals or as many as keep all the ends apart."""
    ends = {end for span in spans for end in span}
    decimals = next(places for places in count(2) if len({round(float(end), places) for end in ends}) == len(ends))
    return [" to ".join(dict.fromkeys(f"{round(float(end), decimals):.15g}" for end in span)) for span in spans]
