"""Whether a table holds several raters' labels, and its columns' roles if it does.

A wide table has a `rater` column for each person. A long one has a row for each rating: its label is `actual`, its
`item` says of what, and its one `rater` column, if it has that, says by whom. A judge's column is a `model`.
"""

from collections import Counter
from collections.abc import Sequence

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.kinds import distinct
from confusion_calculator.core.limits import MAX_GRID_CLASSES
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import ids, trials
from confusion_calculator.reading.cases.plan import MOST_CHOICES, Plan, find
from confusion_calculator.reading.cases.raters.names import (
    label_key,
    names_a_judge,
    names_an_item,
    names_the_raters,
    series_in,
)
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.words import cue_of, is_score_name, names_a_prediction
from confusion_calculator.tables.rows import NESTED

# The options that raters do not combine with, and what each stands for.
_REFUSED = {
    **dict.fromkeys(["by", "bands"], "groups"),
    **dict.fromkeys(["score", "second_score", "threshold", "low_scores", "own_confidence"], "scores"),
    **dict.fromkeys(["probability", "probability_class", "handover"], "probabilities"),
    "weight": "weights",
    "stratum": "strata",
}
_MOST_ITEM_COLUMNS, _HEADER_SEARCH, _ROWS_TRIED = 6, 10, 300
# Among fewer ratings than this, words need not repeat to be labels.
_FEW_RATINGS = 20
# A table is taken for long form unasked where its items are at most this share of its rows.
_MOSTLY_REPEATED = 0.9


def rater_plan(table: CaseTable, options: ReadOptions) -> Plan | None:
    """The plan of a table of ratings. None for a table that has one truth, or where the user says that it has."""
    given = tuple(dict.fromkeys(find(table, name) for name in options.columns_for("rater")))
    if given[1:]:
        plan = Plan(table).giving(rater=given)
    elif given or (any(options.item) and not wide_raters(table)):
        plan = _long(table, given, options)
    elif not options.rater and not options.actual and (found := _unasked(table, options)):
        plan = found
    elif any(options.pair):
        raise InputError("pair needs several raters. Name their columns with rater.", "pair")
    else:
        return None
    return _with_judges(plan, options)


def check_options(options: ReadOptions) -> None:
    """Refuses what raters do not combine with."""
    for key in _REFUSED:
        if any(given) if isinstance(given := getattr(options, key), tuple) else given:
            check_option(key)


def check_option(key: str) -> None:
    """Refuses an option that was given, if raters do not combine with it."""
    if key in _REFUSED:
        raise InputError(
            f"Several raters cannot be read with {_REFUSED[key]}: their agreement is measured on labels, with every "
            f"item counting alike. Leave {key} out, or name one column as actual and one as predicted.",
            key,
        )


def _unasked(table: CaseTable, options: ReadOptions) -> Plan | None:
    """The plan of a table whose names and labels leave no doubt that it has several raters."""
    if not table.has_header:
        return None
    if raters := wide_raters(table):
        others = [j for j in _others(table, raters) if holds_their_labels(table, raters, table.values(j))]
        judges = [j for j in others if names_a_judge(table.names[j])]
        has_truth = any((cue := cue_of(table.names[j])) and cue.axis == "actual" for j in others if j not in judges)
        # Of just two people beside a judge, one is as often the reference that the other only checks.
        may_have_truth = len(raters) == 2 and judges and options.predicted is None
        return None if has_truth or may_have_truth else Plan(table).giving(rater=tuple(raters))
    plan = likely_long(table)
    # A filter that picks one rater makes their labels the truth.
    if plan and [table.place(text.partition("=")[0]) for text in options.where].count(plan.rater) == 1:
        return None
    if plan is None or plan.rater is None or plan.actual is None or trials.alike(plan, plan.actual):
        return None
    if any(names_a_prediction(table.names[j]) or is_score_name(table.names[j]) for j in plan.free):
        return None
    keys = table.body.columns([], dict.fromkeys(plan.of("item"), ids.short_keys_of)).converted.values()
    return plan if any(distinct(ids.codes_of([own])) <= _MOSTLY_REPEATED * len(own) for own in keys) else None


def _others(table: CaseTable, taken: Sequence[int]) -> list[int]:
    return sorted(set(range(len(table.names))).difference(taken))[: trials.MOST_TRIED]


def _labels_in(table: CaseTable, columns: Sequence[int]) -> set[str]:
    return {label_key(cell) for j in columns for cell in set(table.values(j)) if not is_missing(cell)}


def holds_their_labels(table: CaseTable, raters: Sequence[int], values: Sequence[str]) -> bool:
    """Whether most of a column's first values are labels that these raters give."""
    cells = [cell for cell in values if not is_missing(cell)]
    labels = _labels_in(table, raters) if len(set(cells)) <= trials.MOST_SPELLINGS * MAX_GRID_CLASSES else set()
    return 2 * sum(label_key(cell) in labels for cell in cells) > len(cells)


def wide_raters(table: CaseTable) -> list[int]:
    """The columns that are named as a series of raters, and whose labels repeat as those of a matrix do not."""
    for named in series_in(table.names):
        match = lexicon.ONE_RATER.fullmatch(" ".join(words_of(table.names[named[0]])))
        series = _sharing_labels(table, named) if match and match["name"] else named
        labels, ratings = _labels_in(table, series), sum(len(table.values(j)) for j in series)
        most = ratings if match and ratings < _FEW_RATINGS and not any(map(is_number, labels)) else ratings / 2
        if not (series[1:] and 0 < len(labels) <= min(MAX_GRID_CLASSES, most)) or NESTED in labels:
            continue
        # Columns that never agree hold the people's names, or the several tags of one case.
        agreeing, paired = _rows_that_agree(table, series)
        if (agreeing or paired < 3) if match else (len(table.sample) > len(series) and _often_agree(table, series)):
            return series
    return []


def _sharing_labels(table: CaseTable, columns: Sequence[int]) -> list[int]:
    """Those of some columns that hold the labels of the rest, as a column of notes does not."""
    labels = {j: _labels_in(table, [j]) for j in columns}
    users = Counter(label for own in labels.values() for label in own)
    return [j for j, own in labels.items() if 2 * sum(users[label] > 1 for label in own) >= len(own)]


def _rows_that_agree(table: CaseTable, columns: Sequence[int]) -> tuple[int, int]:
    """Of the first rows, how many have two equal labels in these columns, and how many have two labels at all."""
    rows = [
        [label_key(cell) for j in columns if not is_missing(cell := row.at(j))] for row in table.sample[:_ROWS_TRIED]
    ]
    return sum(len(set(cells)) < len(cells) for cells in rows), sum(len(cells) > 1 for cells in rows)


def _often_agree(table: CaseTable, columns: Sequence[int]) -> bool:
    """Whether two of the columns agree in most rows, and not as the 0 and 1 of one-hot classes or tags do."""
    if _labels_in(table, columns) <= {"0", "1"}:
        return all(
            trials.goes_with(table, columns[0], j) and trials.mostly_right(table, columns[0], j) for j in columns[1:3]
        )
    agreeing, paired = _rows_that_agree(table, columns)
    return 2 * agreeing > paired


def likely_long(table: CaseTable) -> Plan | None:
    """The plan of a table whose names fit a row for each rating. It may lack a column of raters."""
    raters = [j for j in _others(table, ()) if names_the_raters(table.names[j])]
    items = _item_columns(table, raters)
    if not items or len(labels := _label_columns(table, [*raters, *items])) != 1:
        return None
    # A column called "judge" names the raters, unless it holds one's labels.
    raters = [
        j for j in raters if not (names_a_judge(table.names[j]) and holds_their_labels(table, labels, table.values(j)))
    ]
    return Plan(table).giving(rater=tuple(raters[:1]), item=tuple(items), actual=labels[0])


def rated_table(grid: Grid) -> CaseTable | None:
    """The table under the first row that names a series of raters, or the columns of long form."""
    for top, row in enumerate(grid.rows[: 1 if grid.headed else _HEADER_SEARCH]):
        if series_in(row) or any(map(names_the_raters, row[: trials.MOST_TRIED])):
            table = CaseTable(grid, top)
            is_long = (plan := likely_long(table)) and plan.rater is not None
            return table if is_long or wide_raters(table) else None
    return None


def _item_columns(table: CaseTable, taken: Sequence[int]) -> list[int]:
    return [j for j in _others(table, taken) if names_an_item(table.names[j])][:_MOST_ITEM_COLUMNS]


def _label_columns(table: CaseTable, taken: Sequence[int]) -> list[int]:
    """The columns that may hold each row's rating: those that are called so, or else all with few values."""
    few = [j for j in _others(table, taken) if len(set(table.values(j))) <= 2 * MAX_GRID_CLASSES]
    few = [j for j in few if table.values(j) and not names_a_judge(table.names[j])]
    few = [j for j in few if not names_an_item(table.names[j]) and "time" not in words_of(table.names[j])]
    named = [j for j in few if not lexicon.RATINGS.isdisjoint(words_of(table.names[j]))]
    return named or [j for j in few if cue_of(table.names[j])] or few


def _long(table: CaseTable, raters: tuple[int, ...], options: ReadOptions) -> Plan:
    actual = [find(table, name) for name in options.columns_for("actual")]
    items = [find(table, name) for name in options.columns_for("item")] or _item_columns(table, [*raters, *actual])
    labels = actual or _label_columns(table, [*raters, *items])
    rest = _others(table, [*raters, *items, *labels[: len(labels) == 1]])
    items = items or (rest if len(rest) == 1 else [])
    plan = Plan(table).giving(rater=raters, item=tuple(items), actual=labels[0] if len(labels) == 1 else None)
    if plan.actual is not None and items and not _is_one_rater(plan):
        return plan
    if not raters or (names_the_raters(table.names[raters[0]]) and not _is_one_rater(plan)):
        role, what = ("actual", "the label") if items else ("item", "the item that was rated")
        names = [table.names[j] for j in (labels if items else rest)[:MOST_CHOICES]]
        choices = [Choice(quoted(name), {role: name}) for name in names]
        raise Question(f"Each row is one rating. Which column holds {what}?", choices)
    raise InputError(
        f"Only one rater was given, {quoted(table.names[raters[0]])}, and agreement needs two or more. Give rater once "
        "for each person's column, or name the column that says who gave each row's label.",
        "rater",
    )


def _is_one_rater(plan: Plan) -> bool:
    """Whether the column that should name the raters holds labels."""
    return (
        plan.rater is not None
        and plan.actual is not None
        and not names_the_raters(plan.table.names[plan.rater])
        and (holds_their_labels(plan.table, [plan.actual], plan.table.values(plan.rater)))
    )


def named_judges(options: ReadOptions) -> list[str]:
    """The judges that the user named, as columns or among the raters of a long table."""
    return [name for role in ("predicted", "second", "model") for name in options.columns_for(role)]


def _may_judge(table: CaseTable, raters: Sequence[int], column: int) -> bool:
    """Whether a column has the raters' labels, or is plainly a judge's and has a few words of its own."""
    is_plain = lexicon.JUDGED.fullmatch(" ".join(words_of(table.names[column])))
    has_few = len(table.classes(column)) <= 2 * len(_labels_in(table, raters))
    return bool(is_plain and has_few) or holds_their_labels(table, raters, table.values(column))


def _with_judges(plan: Plan, options: ReadOptions) -> Plan:
    """With the judges' columns: those that were named, or else any that are called so and hold the labels."""
    table, raters = plan.table, plan.of("rater")
    labels = plan.of("actual") or raters
    if options.predicted is None and not options.model and not options.second:
        called = (j for j in _others(table, plan.of("rater", "actual", "item")) if names_a_judge(table.names[j]))
        return plan.giving(model=tuple(j for j in called if _may_judge(table, labels, j)))
    names = [name for name in named_judges(options) if plan.actual is None or table.place(name) is not None]
    judges = list(dict.fromkeys(find(table, name) for name in names))
    if plan.actual is None and len(people := [j for j in raters if j not in judges]) > 1:
        return plan.giving(rater=tuple(people), model=tuple(judges))
    return plan.giving(model=tuple(j for j in judges if j not in plan.of("rater", "actual", "item")))
