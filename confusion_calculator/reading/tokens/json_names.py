"""The class names of a matrix in JSON, which stand under another key of its own object or of one around it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.names import is_numbering
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.tokens.records import is_scalars
from confusion_calculator.tables.rows import cell_text

_MOST_KEYS = 200


class _Listed(NamedTuple):
    """A list that may name the classes, and the key that it stands under."""

    key: str
    names: tuple[str, ...]
    # 2 for a key such as "labels", 1 for "all_labels", and 0 for "species_names", which may name anything.
    sureness: int


class JsonNames(NamedTuple):
    """The names of a matrix's rows and of its columns. They are empty where none were found."""

    down: tuple[str, ...] = ()
    across: tuple[str, ...] = ()
    # The keys of lists that disagree, in which case no names are given.
    disputed: tuple[str, ...] = ()


def names_around(objects: Sequence[Mapping[Any, Any]], height: int, width: int) -> JsonNames:
    """The class names for a matrix of this shape, from the innermost of the objects around it that has some."""
    for record in reversed(objects):
        entries = list(record.items())[:_MOST_KEYS]
        lists = [listed for key, value in entries if (listed := _listed(str(key), value, {height, width}))]
        lists = [listed for listed in lists if listed.sureness or record is objects[-1]]
        down, across = _surest(lists, height, lexicon.COLUMNS), _surest(lists, width, lexicon.ROWS)
        if len(down) == len(across) == 1:
            return JsonNames(down[0].names, across[0].names)
        if down and across:
            return JsonNames(disputed=tuple(listed.key for listed in max(down, across, key=len)))
    return JsonNames()


def _surest(lists: list[_Listed], size: int, other_axis: frozenset[str]) -> list[_Listed]:
    """The different lists that are likeliest to name one axis."""
    fitting = [listed for listed in lists if len(listed.names) == size and other_axis.isdisjoint(words_of(listed.key))]
    # A numbering only says that the names beside it are in order.
    worded = [listed for listed in fitting if listed.sureness and not is_numbering(listed.names)]
    fitting = worded or fitting
    surest = max((listed.sureness for listed in fitting), default=0)
    return list({listed.names: listed for listed in fitting if listed.sureness == surest}.values())


def _listed(key: str, value: Any, sizes: set[int]) -> _Listed | None:
    """The names in one of an object's entries, if it holds distinct names and as many as an axis needs."""
    if not isinstance(value, list | tuple | dict) or len(value) not in sizes:
        return None
    words = set(words_of(key))
    names: tuple[str, ...] = ()
    if all(isinstance(item, dict) for item in value):
        names = _described(value)
    elif words & lexicon.NAME_KEYS:
        names = _in_order(value)
    if len(set(names)) < len(value):
        return None
    if words <= lexicon.NAME_KEYS | lexicon.NAME_FILLER:
        return _Listed(key, names, 2)
    # Numbers under "label_counts" or "class_weights" name nothing.
    if all(map(is_number, names)) and not is_numbering(names):
        return None
    return _Listed(key, names, 1 if words & lexicon.NAME_KEYS - {"names"} else 0)


def _in_order(value: Any) -> tuple[str, ...]:
    """The names in a list, or in an object that pairs each with its place, as {"0": "cat"} and {"cat": 0} do."""
    items = [*value, *value.values()] if isinstance(value, dict) else value
    if not is_scalars(items):
        return ()
    texts = tuple(map(cell_text, items))
    if not isinstance(value, dict):
        return texts
    keys, values, places = texts[: len(value)], texts[len(value) :], [str(i) for i in range(len(value))]
    for by_place in (dict(zip(keys, values, strict=True)), dict(zip(values, keys, strict=True))):
        if by_place.keys() == set(places):
            return tuple(by_place[place] for place in places)
    return ()


def _described(items: Any) -> tuple[str, ...]:
    """The names in a list of objects that each hold only a class's name and its id, as Vertex AI writes them."""
    names = []
    for item in items:
        keys = [key for key in item if key != "id"]
        if len(keys) != 1 or "name" not in words_of(str(keys[0])) or not isinstance(item[keys[0]], str):
            return ()
        names.append(cell_text(item[keys[0]]))
    return tuple(names)
