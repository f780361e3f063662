"""Suggests raters, where a table that is read with one truth may be several raters' labels instead."""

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
from confusion_calculator.reading.outcomes import Choice, Doubt, Question

# With fewer disputed rows than this, a truth could follow the vote of some good models by luck.
_FEWEST_DISPUTED = 10
_FEWEST_VOTERS = 3


def as_raters(table: CaseTable, people: Sequence[int], judges: Sequence[int] = ()) -> Choice:
    """The choice that takes some columns as raters, and perhaps others as judges."""
    names = [table.names[j] for j in people]
    query = {"rater": names}
    if judges:
        query["model"] = [table.names[j] for j in judges]
    return Choice(f"Take {listed(names)} as raters", query)


def raters_on_offer(plan: Plan) -> list[Choice]:
    """The choice of raters, if the table has a series of them, or has no truth and columns that share labels."""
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
    """The choice that takes each row as one rating, if that may fit a table whose columns are in doubt."""
    if doubt := _disagreement(plan):
        return list(doubt.choices)
    names = [name for name in plan.table.names[: trials.MOST_TRIED] if names_the_raters(name)]
    if not names or plan.of("predicted") or raters_on_offer(plan):
        return []
    return [Choice(f"Each row is a rating by {quoted(names[0])}", {"rater": names[0]})]


def _is_their_vote(table: CaseTable, actual: int, voters: Sequence[int]) -> bool:
    """Whether the truth is always a commonest label of these columns, with enough disputes to rule out luck."""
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
    if not options.rater and (doubt := _disagreement(plan)):
        return plan.doubting(doubt.text, *doubt.choices)
    return plan


def _disagreement(plan: Plan) -> Doubt | None:
    """A doubt with the choice of raters, if the first rows give one id different truths.

    Several cases of one patient differ too, but have no column of raters, and differ in their predictions as well.
    """
    table = plan.table
    long_form = likely_long(table) if table.has_header and plan.count is None else None
    if long_form is None or plan.actual not in (None, long_form.actual) or plan.model is not None or plan.scored:
        return None
    actual, models = long_form.of("actual")[0], plan.of("predicted", "second")
    for column in long_form.of("item"):
        # For each id, its rows as the truth, then the predictions, then any rater.
        items: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for row in table.sample:
            if not is_missing(row.at(column)) and not is_missing(row.at(actual)):
                items[row.at(column)].append(tuple(map(row.at, [actual, *models, *long_form.of("rater")])))
        differing = sum(len({trials.meaning(row[0]) for row in rows}) > 1 for rows in items.values())
        one_answer = all(len({row[1 : 1 + len(models)] for row in rows}) == 1 for rows in items.values())
        by_several = long_form.rater is None or all(
            len({row[-1] for row in rows}) == len(rows) for rows in items.values()
        )
        if differing and one_answer and by_several and len(items) > 2:
            names = table.names
            query: dict[str, str | list[str]] = {"actual": names[actual], "item": names[column]}
            query |= {
                role: names[columns[0]]
                for role, columns in (("rater", long_form.of("rater")), ("predicted", models))
                if columns
            }
            text = (
                f"Rows with the same {quoted(names[column])} differ in {quoted(names[actual])}, as several raters' do."
            )
            return Doubt(text, (Choice("Take each row as one person's rating", query),))
    return None
