"""Whether a table holds several raters' labels, and its columns' roles if it does.

A wide table has a `rater` column for each person. A long one has a row for each rating: its label is `actual`, its
`item` says of what, and its one `rater` column, if it has that, says by whom. A judge's column is a `model`.
"""

from collections.abc import Sequence

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.kinds import distinct
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import ids, trials
from confusion_calculator.reading.cases.plan import Plan, find
from confusion_calculator.reading.cases.raters.long_form import likely_long, long_plan
from confusion_calculator.reading.cases.raters.names import (
    names_a_judge,
    names_the_raters,
    series_in,
)
from confusion_calculator.reading.cases.raters.wide_form import (
    columns_chosen,
    holds_their_labels,
    labels_in,
    other_columns,
    wide_raters,
)
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.options import FOR_ONE_TRUTH, ReadOptions
from confusion_calculator.reading.words import axis_suggested, is_score_name, names_a_prediction

_HEADER_SEARCH = 10
# A table is taken for long form unasked where its items are at most this share of its rows.
_MOSTLY_REPEATED = 0.9


def rater_plan(table: CaseTable, options: ReadOptions) -> Plan | None:
    """The plan of a table of ratings. None for a table that has one truth, or where the user says that it has."""
    given = tuple(dict.fromkeys(columns_chosen(table, options, "rater")))
    if given[1:]:
        plan = Plan(table).giving(rater=given)
    elif given or (any(options.item) and not wide_raters(table)):
        plan = long_plan(table, given, options)
    elif not options.rater and not options.actual and (guessed := _unasked(table, options)):
        plan = guessed
    elif any(options.pair):
        raise InputError("pair needs several raters. Name their columns with rater.", "pair")
    else:
        return None
    return _with_judges(plan, options)


def check_options(options: ReadOptions) -> None:
    """Refuses what raters do not combine with."""
    for key in options.given(FOR_ONE_TRUTH):
        check_option(key)


def check_option(key: str) -> None:
    """Refuses an option that was given, if raters do not combine with it."""
    if key in FOR_ONE_TRUTH:
        raise InputError(
            f"Several raters cannot be read with {FOR_ONE_TRUTH[key]}: their agreement is measured on labels, with "
            f"every item counting alike. Leave {key} out, or name one column as actual and one as predicted.",
            key,
        )


def _unasked(table: CaseTable, options: ReadOptions) -> Plan | None:
    """The plan of a table whose names and labels leave no doubt that it has several raters."""
    if not table.has_header:
        return None
    if raters := wide_raters(table):
        fitting = [j for j in other_columns(table, raters) if holds_their_labels(table, raters, table.values(j))]
        judges = [j for j in fitting if names_a_judge(table.names[j])]
        has_truth = any(axis_suggested(table.names[j]) == "actual" for j in fitting if j not in judges)
        # Of just two people beside a judge, one is as often the reference that the other only checks.
        may_have_truth = len(raters) == 2 and judges and options.predicted is None
        return None if has_truth or may_have_truth else Plan(table).giving(rater=tuple(raters))
    plan = likely_long(table)
    if plan is None or plan.rater is None or plan.actual is None:
        return None
    # A filter that picks one rater makes their labels the truth.
    if list(map(table.place, options.filtered)).count(plan.rater) == 1:
        return None
    # Beside a column of predictions or scores, the labels are a truth too.
    if trials.alike(plan, plan.actual):
        return None
    if any(names_a_prediction(table.names[j]) or is_score_name(table.names[j]) for j in plan.free):
        return None
    keys = table.body.columns([], dict.fromkeys(plan.of("item"), ids.short_keys_of)).converted.values()
    return plan if any(distinct(ids.codes_of([column])) <= _MOSTLY_REPEATED * len(column) for column in keys) else None


def rated_table(grid: Grid) -> CaseTable | None:
    """The table under the first row that names a series of raters, or the columns of long form."""
    for top, row in enumerate(grid.rows[: 1 if grid.headed else _HEADER_SEARCH]):
        if series_in(row) or any(map(names_the_raters, row[: trials.MOST_TRIED])):
            table = CaseTable(grid, top)
            plan = likely_long(table)
            is_long = plan and plan.rater is not None
            return table if is_long or wide_raters(table) else None
    return None


def named_judges(options: ReadOptions) -> list[str]:
    """The judges that the user named, as columns or among the raters of a long table."""
    return [name for role in ("predicted", "second", "model") for name in options.columns_for(role)]


def _may_judge(table: CaseTable, raters: Sequence[int], column: int) -> bool:
    """Whether a column has the raters' labels, or is plainly a judge's and has a few words of its own."""
    is_plain = lexicon.JUDGED.fullmatch(" ".join(words_of(table.names[column])))
    has_few = len(table.classes(column)) <= 2 * len(labels_in(table, raters))
    return bool(is_plain and has_few) or holds_their_labels(table, raters, table.values(column))


def _with_judges(plan: Plan, options: ReadOptions) -> Plan:
    """The plan with the judges' columns: those that the user named, or else any with a judge's name and labels."""
    table, raters = plan.table, plan.of("rater")
    labels = plan.of("actual") or raters
    if options.predicted is None and not options.model and not options.second:
        called = (j for j in other_columns(table, plan.of("rater", "actual", "item")) if names_a_judge(table.names[j]))
        return plan.giving(model=tuple(j for j in called if _may_judge(table, labels, j)))
    names = [name for name in named_judges(options) if plan.actual is None or table.place(name) is not None]
    judges = list(dict.fromkeys(find(table, name) for name in names))
    if plan.actual is None and len(people := [j for j in raters if j not in judges]) > 1:
        return plan.giving(rater=tuple(people), model=tuple(judges))
    return plan.giving(model=tuple(j for j in judges if j not in plan.of("rater", "actual", "item")))
