"""How two runs' classes and groups are matched: by name."""

from collections.abc import Sequence
from itertools import starmap

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MIN_CLASSES
from confusion_calculator.core.matrix import check_size
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import Class, arranged


def spelt_like(names: Sequence[str], spellings: Sequence[str]) -> tuple[str, ...]:
    """The names, each respelt as in `spellings` where it differs only in case or spaces.

    Nothing is respelt if case or spaces are all that tell two names of one side apart.
    """
    name_by_key, spelling_by_key = (
        {name.casefold().replace(" ", ""): name for name in side} for side in (names, spellings)
    )
    if len(name_by_key) < len(names) or len(spelling_by_key) < len(spellings):
        return tuple(names)
    return tuple(spelling_by_key.get(key, name) for key, name in name_by_key.items())


def named_like(other: Run, run: Run) -> Run:
    """The other run, with this run's spelling of the classes that they share."""
    return other.renamed(spelt_like(other.labels, run.labels))


def side_by_side(run: Run, other: Run) -> tuple[Run, Run]:
    """Both runs with the same classes in the same order. A class that only one has is empty in the other."""
    other = named_like(other, run)
    only_in_run, only_in_other = _unmatched(run, other), _unmatched(other, run)
    if only_in_run and only_in_other:
        raise InputError(
            f"The classes differ: only one matrix has {_some(only_in_other)} and only the other has "
            f"{_some(only_in_run)}. Classes are matched by name, so rename them to agree.",
            "compare.labels",
        )
    labels = tuple(dict.fromkeys((*run.labels, *other.labels)))
    check_size(len(labels), "compare.labels")
    first, second = (
        side if side.labels == labels else side.with_classes(arranged(side.labels, labels)) for side in (run, other)
    )
    return first, second


def following(other: Run, run: Run, changed: Sequence[Class]) -> Run:
    """The other run, with the change that is made to this run's classes. Classes that only it has stay."""
    names = spelt_like(other.labels, run.labels)
    places = {name: i for i, name in enumerate(names)}
    shared = [
        Class(name, tuple(places[run.labels[i]] for i in sources if run.labels[i] in places))
        for name, sources in changed
    ]
    classes: dict[str, tuple[int, ...]] = {name: sources for name, sources in shared if sources}
    for name in (name for name in names if name not in run.labels):
        classes[name] = (*classes.get(name, ()), places[name])
    if len(classes) < MIN_CLASSES:
        classes = dict(shared) | classes
    return other.with_classes(list(starmap(Class, classes.items())))


def _unmatched(run: Run, other: Run) -> list[str]:
    """The classes that have cases in the run, and that the other lacks."""
    return [label for label, cases in zip(run.labels, run.sizes, strict=True) if cases and label not in other.labels]


def _some(labels: Sequence[str]) -> str:
    """The first three names, and how many more there are."""
    return ", ".join(map(quoted, labels[:3])) + (f" and {len(labels) - 3:,} more" if labels[3:] else "")
