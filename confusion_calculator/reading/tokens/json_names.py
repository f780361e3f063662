"""The class names of a matrix in JSON, which stand under another key of its own object or of one around it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.names import is_numbering
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.tables.rows import cell_text

_MOST_KEYS = 200


class _Listed(NamedTuple):
    key: str
    names: tuple[str, ...]
    # 2 for a key such as "labels", 1 for "all_labels", and 0 for "species_names", which may name anything.
    sureness: int


class JsonNames(NamedTuple):
    down: tuple[str, ...] = ()
    across: tuple[str, ...] = ()
    # Where there are none because lists disagree, their keys.
    disputed: tuple[str, ...] = ()


def names_around(objects: Sequence[Mapping[Any, Any]], height: int, width: int) -> JsonNames:
    """From the innermost of the objects that names the classes."""
    for record in reversed(objects):
        entries = list(record.items())[:_MOST_KEYS]
        found = [listed for key, value in entries if (listed := _listed(str(key), value, {height, width}))]
        found = [listed for listed in found if listed.sureness or record is objects[-1]]
        down, across = _surest(found, height, lexicon.COLUMNS), _surest(found, width, lexicon.ROWS)
        if len(down) == len(across) == 1:
            return JsonNames(down[0].names, across[0].names)
        if down and across:
            return JsonNames(disputed=tuple(listed.key for listed in max(down, across, key=len)))
    return JsonNames()


def _surest(found: list[_Listed], size: int, other_axis: frozenset[str]) -> list[_Listed]:
    """The different lists that are likeliest to name one axis."""
    fitting = [listed for listed in found if len(listed.names) == size and other_axis.isdisjoint(words_of(listed.key))]
    # A numbering only says that the names beside it are in order.
    worded = [listed for listed in fitting if listed.sureness and not is_numbering(listed.names)]
    surest = max((listed.sureness for listed in worded or fitting), default=0)
    return list({listed.names: listed for listed in worded or fitting if listed.sureness == surest}.values())


def _listed(key: str, value: Any, sizes: set[int]) -> _Listed | None:
    if not isinstance(value, list | tuple | dict) or len(value) not in sizes:
        return None
    words = set(words_of(key))
    described = all(isinstance(item, dict) for item in value)
    names = _described(value) if described else _in_order(value) if words & lexicon.NAME_KEYS else ()
    if len(set(names)) < len(value):
        return None
    plain = words <= lexicon.NAME_KEYS | lexicon.NAME_FILLER
    sureness = 2 if plain else int(bool(words & lexicon.NAME_KEYS - {"names"}))
    # Numbers under "label_counts" or "class_weights" name nothing.
    return _Listed(key, names, sureness) if plain or is_numbering(names) or not all(map(is_number, names)) else None


def _in_order(value: Any) -> tuple[str, ...]:
    """From a list, or from an object that pairs each name with its place, either way round."""
    items = [*value, *value.values()] if isinstance(value, dict) else value
    if any(isinstance(item, list | tuple | dict) for item in items):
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
    """From an object for each class that holds only its name and its id, as Vertex AI writes them."""
    names = []
    for item in items:
        keys = [key for key in item if key != "id"]
        if len(keys) != 1 or "name" not in words_of(str(keys[0])) or not isinstance(item[keys[0]], str):
            return ()
        names.append(cell_text(item[keys[0]]))
    return tuple(names)
