"""What a reading of ratings says of its guesses, and the ways to guess otherwise."""

from collections.abc import Iterator

from confusion_calculator.core import raters
from confusion_calculator.core.cases import Ratings
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.phrases import counted, listed
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import trials
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.raters.wide_form import (
    holds_their_labels,
)
from confusion_calculator.reading.messages import was
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Doubt


def roles_taken(plan: Plan, ratings: Ratings) -> list[str]:
    """Notes on what each column was taken for."""
    names, people = plan.table.names, ratings.raters[: ratings.people]
    notes = [f"{listed(people)} were taken as raters, with no single truth."]
    if plan.actual is not None:
        whose = "An item's rows were taken in turn as" if plan.rater is None else f"{quoted(names[plan.rater])} names"
        notes = [f"Each row is one rating, in {quoted(names[plan.actual])}. {whose} {len(people):,} raters."]
    if items := plan.columns.of("item"):
        notes.append(f"Items were told by {listed(items)}.")
    if ratings.judges:
        notes.append(
            f"{listed(ratings.judges)} {'were taken as judges' if ratings.judges[1:] else 'was taken as the judge'}."
        )
    if plan.count is not None:
        notes.append(f"Each row was counted as many times as {quoted(names[plan.count])} says.")
    if alone := int(ratings.count[raters.people_of_each(ratings) < 2].sum()):
        notes.append(f"{counted(alone, 'item')} had fewer than two people's ratings, and so no agreement to show.")
    return notes


def unused_columns(plan: Plan, ratings: Ratings, options: ReadOptions) -> Iterator[Doubt]:
    """Doubts about weights, and about columns that may be further judges or people."""
    table, free = plan.table, list(plan.free)[: trials.MOST_TRIED]
    if weights := [table.names[j] for j in free if lexicon.WEIGHT.fullmatch(plan.free[j])]:
        yield Doubt(f"{listed(weights)} was not used: with several raters, every item counts alike.")
    labels, people = plan.of("actual") or plan.of("rater"), plan.columns.of("rater")
    fitting = (
        j for j in free if holds_their_labels(table, labels, table.values(j)) or lexicon.JUDGED.fullmatch(plan.free[j])
    )
    if (unused := [table.names[j] for j in fitting]) and options.predicted != "":
        choices = [Choice(f"{quoted(name)} is a judge", {"model": [*ratings.judges, name]}) for name in unused[:3]]
        if plan.actual is None:
            choices += [Choice(f"{quoted(name)} is a person", {"rater": [*people, name]}) for name in unused[:3]]
        yield Doubt(f"{listed(unused)} may hold ratings too, and {was(len(unused))} not used.", tuple(choices))


def other_readings(plan: Plan, options: ReadOptions) -> Iterator[Choice]:
    """The choices to take the judges as people, and to read with one truth a table whose raters were guessed."""
    if plan.actual is None and plan.of("predicted", "model"):
        columns = [plan.table.names[j] for j in plan.of("rater", "predicted", "model")]
        yield Choice("There is no judge: all are raters", {"rater": columns, "predicted": "", "model": ""})
    if not options.rater:
        yield Choice("One column is the truth", {"rater": ""})
