"""Sets of labels in words."""

from collections.abc import Iterator

from confusion_calculator.answers import formatting
from confusion_calculator.answers.formatting import count
from confusion_calculator.answers.leads import Badge
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.label_sets import LabelCounts, LabelSets
from confusion_calculator.core.phrases import counted
from confusion_calculator.scenario.results import Results
from confusion_calculator.scenario.settings import INTERVALS

# A replacement is named if it is given in at least this share of a label's misses.
_OFTEN = 0.25


def spoken(label: str) -> str:
    """A label inside a sentence, where a bare number would be taken for a figure."""
    return formatting.spoken(label, "label")


def _listed(labels: list[LabelCounts]) -> str:
    return formatting.listed([spoken(label.name) for label in labels], 4, "other labels")


def most_missed_first(sets: LabelSets) -> list[LabelCounts]:
    """The labels in order of their misses, and then of their false alarms."""
    return [sets.labels[place] for place in sets.worst_first]


def _never_found(sets: LabelSets) -> list[LabelCounts]:
    return [label for label in most_missed_first(sets) if label.fn and not label.tp]


def badge(sets: LabelSets) -> Badge | None:
    """The worst that can be said of the labels, in a few words."""
    if never := _never_found(sets):
        return Badge("caution", f"Never finds {counted(len(never), 'label')}")
    mostly_missed = sum(label.fn > label.tp for label in sets.labels)
    return Badge("caution", f"Mostly misses {counted(mostly_missed, 'label')}") if mostly_missed else None


def to_mend(sets: LabelSets) -> Iterator[str]:
    """The sentences that name the labels to mend."""
    worst, *rest = most_missed_first(sets)
    name, cases = spoken(worst.name), counted(worst.tp + worst.fn, "case")
    if worst.fn:
        instead = ""
        if worst.replaced_by:
            place, times = worst.replaced_by[0]
            if times >= _OFTEN * worst.fn:
                instead = f", and gives {spoken(sets.labels[place].name)} instead in {count(times)} of them"
        yield f"Mend {name} first: the model misses it in {count(worst.fn)} of {cases}{instead}."
    elif worst.fp:
        yield f"No label is ever missed. Mend {name} first: it is wrongly given in {counted(worst.fp, 'case')}."
    else:
        yield f"Every label is right in {'all of ' if sets.answered > 1 else ''}{counted(sets.answered, 'case')}."
    if never := [label for label in _never_found(sets) if label is not worst]:
        yield f"It never finds {_listed(never)}."
    elif following := [f"{spoken(label.name)} ({count(label.fn)})" for label in rest[:2] if label.fn]:
        yield f"Next by misses {'comes' if len(following) == 1 else 'come'} {formatting.listed(following)}."


def cautions(sets: LabelSets) -> Iterator[str]:
    """The sentences on false alarms, which an order by misses does not show."""
    alarmed = max(sets.labels, key=lambda label: label.fp)
    if alarmed.fp > max(label.fn for label in sets.labels) > 0:
        cases = counted(alarmed.fp, "case")
        yield f"The commonest error is a false alarm: {spoken(alarmed.name)} is wrongly given in {cases}."
    if strays := [label for label in sets.labels if label.fp and not label.tp + label.fn]:
        yield f"It gives {_listed(strays)}, which no case has."


def method(results: Results) -> str:
    """How the labels' figures and their intervals were made."""
    sets = results.scenario.run.cases.sets
    assert sets
    unit = f"the {count(sets.units)} units of {quoted(sets.unit_column)}" if sets.units else "the cases"
    return (
        f"Each of {counted(len(sets.labels), 'label')} was judged as given or not, with "
        f"{INTERVALS[results.settings.interval]} intervals{' at its effective sample size' if sets.units else ''}. "
        "Averages take in every label, and count an undefined figure as 0. Their intervals are Wilson's, at the "
        f"effective size that the delta method gives with {unit} as clusters, corrected by jackknife for rare labels."
    )
