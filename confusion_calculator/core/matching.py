"""How two runs' classes and groups are matched: by name."""

from collections.abc import Sequence
from itertools import starmap

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MIN_CLASSES
from confusion_calculator.core.matrix import check_size
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import Class, arranged


def spelt_like(names: Sequence[str], others: Sequence[str]) -> tuple[str, ...]:
    """Case and spaces do not count, unless they tell two names of one side apart."""
    own, theirs = ({name.casefold().replace(" ", ""): name for name in side} for side in (names, others))
    if len(own) < len(names) or len(theirs) < len(others):
        return tuple(names)
    return tuple(theirs.get(key, name) for key, name in own.items())


def named_like(other: Run, run: Run) -> Run:
    """The other, with this run's spelling of the classes that they share."""
    return other.renamed(spelt_like(other.labels, run.labels))


def side_by_side(run: Run, other: Run) -> tuple[Run, Run]:
    """Both with the same classes. One that only one of them has is empty in the other."""
    other = named_like(other, run)
    own, theirs = (
        [label for label, cases in zip(one.labels, one.sizes, strict=True) if cases and label not in two.labels]
        for one, two in ((run, other), (other, run))
    )
    if own and theirs:
        raise InputError(
            f"The classes differ: only one matrix has {_some(theirs)} and only the other has {_some(own)}. "
            "Classes are matched by name, so rename them to agree.",
            "compare.labels",
        )
    labels = tuple(dict.fromkeys((*run.labels, *other.labels)))
    check_size(len(labels), "compare.labels")
    first, second = (
        side if side.labels == labels else side.with_classes(arranged(side.labels, labels)) for side in (run, other)
    )
    return first, second


def following(other: Run, run: Run, changed: Sequence[Class]) -> Run:
    """The other, with the change that is made to this run's classes. Those that are only its own stay."""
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


def _some(labels: Sequence[str]) -> str:
    return ", ".join(map(quoted, labels[:3])) + (f" and {len(labels) - 3:,} more" if labels[3:] else "")
