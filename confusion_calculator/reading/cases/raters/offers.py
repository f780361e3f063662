"""Where a table that is read with one truth may be several raters' labels instead."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading.cases import trials
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.raters.long_form import likely_long
from confusion_calculator.reading.cases.raters.names import names_a_judge, names_the_raters
from confusion_calculator.reading.cases.raters.wide_form import (
    wide_raters,
)
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question

# With fewer disputed rows than this, a truth could follow the vote of some good models by luck.
_FEWEST_DISPUTED = 10
_FEWEST_VOTERS = 3


def as_raters(table: CaseTable, people: Sequence[int], judges: Sequence[int] = ()) -> Choice:
    """The choice that takes some columns as raters, and perhaps others as judges."""
    names = [table.names[j] for j in people]
    query = {"rater": names} | ({"model": [table.names[j] for j in judges]} if judges else {})
    return Choice(f"Take {listed(names)} as raters", query)


def raters_on_offer(plan: Plan) -> list[Choice]:
    """For a series of raters beside a truth, or without a truth for any columns that share their labels."""
    table = plan.table
    columns = wide_raters(table) if table.has_header else []
    if not columns and plan.actual is None:
        firsts = (j for j in list(plan.free)[:6] if len(table.classes(j)) <= len(table.values(j)) / 2)
        columns = next(([j, *alike] for j in firsts if (alike := trials.alike(plan, j))), [])
        columns = [j for j in columns if trials.holds_labels(table, j)]
        people = [j for j in columns if not names_a_judge(table.names[j])]
        columns = people if people[1:] else columns
    return [as_raters(table, columns)] if columns[1:] else []


def long_form_on_offer(plan: Plan) -> list[Choice]:
    """For a table whose columns are in doubt, the choice that takes each of its rows as one rating."""
    if found := one_item_twice(plan):
        return [found[1]]
    names = [name for name in plan.table.names[: trials.MOST_TRIED] if names_the_raters(name)]
    names = [name for name in names if not plan.of("predicted") and not raters_on_offer(plan)]
    return [Choice(f"Each row is a rating by {quoted(name)}", {"rater": name}) for name in names[:1]]


def _is_their_vote(table: CaseTable, actual: int, voters: Sequence[int]) -> bool:
    disputed = 0
    for (truth, *cells), rows in Counter(tuple(map(row.at, [actual, *voters])) for row in table.sample).items():
        votes = Counter(trials.meaning(cell) for cell in cells if not is_missing(cell))
        if not is_missing(truth) and votes[trials.meaning(truth)] < max(votes.values(), default=0):
            return False
        disputed += rows * (len(votes) > 1 and not is_missing(truth))
    return disputed >= _FEWEST_DISPUTED


def vote_among(plan: Plan, models: Sequence[int]) -> Choice | None:
    """The choice of raters, if the truth is the vote of some models: all, all but the judges, or all but one."""
    table = plan.table
    if plan.actual is None or plan.scored or plan.vectors:
        return None
    people = [j for j in models if not names_a_judge(table.names[j])]
    for voters in dict.fromkeys([tuple(people), tuple(models), *combinations(models, max(len(models) - 1, 0))]):
        if len(voters) >= _FEWEST_VOTERS and _is_their_vote(table, plan.actual, voters):
            return as_raters(table, voters, [j for j in models if j not in voters])
    return None


def ask_if_circular(plan: Plan, options: ReadOptions) -> None:
    """Asks before models are ranked against their own vote."""
    if not options.rater and (choice := vote_among(plan, plan.of("model"))):
        raise Question(
            f"{plan.title(0)} is the vote of {listed(choice.query['rater'])}. Ranking them against it is circular: "
            "each helped to make the truth, so any other column looks worse than it is.",
            [choice, Choice("Rank them all the same", {"rater": ""})],
        )


def with_disagreement_doubted(plan: Plan, options: ReadOptions) -> Plan:
    """The plan with a doubt, if its truth differs between rows that are the same item."""
    if not options.rater and (found := one_item_twice(plan)):
        return plan.doubting(*found)
    return plan


def one_item_twice(plan: Plan) -> tuple[str, Choice] | None:
    """Where the first rows give one id different truths: a sentence that says so, and the choice of raters.

    Several cases of one patient differ too, but have no column of raters, and differ in their predictions as well.
    """
    table, long = plan.table, likely_long(plan.table) if plan.table.has_header and plan.count is None else None
    if long is None or plan.actual not in (None, long.actual) or plan.model is not None or plan.scored:
        return None
    actual, given = long.of("actual")[0], plan.of("predicted", "second")
    for column in long.of("item"):
        items: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for row in table.sample:
            if not is_missing(row.at(column)) and not is_missing(row.at(actual)):
                items[row.at(column)].append(tuple(map(row.at, [actual, *given, *long.of("rater")])))
        differing = sum(len({trials.meaning(row[0]) for row in rows}) > 1 for rows in items.values())
        one_answer = all(len({row[1 : 1 + len(given)] for row in rows}) == 1 for rows in items.values())
        by_several = long.rater is None or all(len({row[-1] for row in rows}) == len(rows) for rows in items.values())
        if differing and one_answer and by_several and len(items) > 2:
            names = table.names
            query: dict[str, str | list[str]] = {"actual": names[actual], "item": names[column]}
            query |= {role: names[own[0]] for role, own in (("rater", long.of("rater")), ("predicted", given)) if own}
            text = (
                f"Rows with the same {quoted(names[column])} differ in {quoted(names[actual])}, as several raters' do."
            )
            return text, Choice("Take each row as one person's rating", query)
    return None
