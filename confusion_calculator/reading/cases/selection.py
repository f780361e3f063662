"""Selects the rows to count. It applies `where`, and asks before it pools splits or models, or counts hidden rows."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_MODELS
from confusion_calculator.core.names import class_name, folded, is_among, natural_order
from confusion_calculator.core.phrases import counted, listed
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.counting import Counted
from confusion_calculator.reading.cases.lacking import add_lacking_cases
from confusion_calculator.reading.cases.ledger import Entry, Ledger
from confusion_calculator.reading.cases.plan import Plan, find
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question

# A column with more values than this among the first rows describes the cases, and does not part them into runs.
_MOST_RUNS = 50
_MOST_CHOICES = 12
# A column of splits, such as train and test, has only a few values.
_MOST_SPLITS = 6


def conditions(table: CaseTable, options: ReadOptions) -> dict[int, list[str]]:
    """The values that `where` allows in each of its columns."""
    allowed: dict[int, list[str]] = {}
    for text in options.where:
        name = next((name for name in table.names if text.startswith(f"{name}=")), text.partition("=")[0])
        if name == text:
            raise InputError(f"where takes COLUMN=VALUE, such as split=test, not {quoted(text)}.", "where")
        allowed.setdefault(find(table, name), []).append(text[len(name) + 1 :])
    return allowed


def filters_of(table: CaseTable, options: ReadOptions) -> tuple[tuple[str, str], ...]:
    """Each condition of `where`, as a column's name and a value."""
    return tuple((table.names[j], value) for j, values in conditions(table, options).items() for value in values)


def model_filters(plan: Plan, options: ReadOptions) -> list[int]:
    """The columns in which `where` picks one model or run."""
    wanted, names = conditions(plan.table, options), plan.table.names
    return [j for j in wanted if len(wanted[j]) == 1 and lexicon.MODEL.fullmatch(" ".join(words_of(names[j])))]


def run_columns(plan: Plan, options: ReadOptions) -> list[int]:
    """The columns that may tell splits or models apart. The first rows may all be of one, so all rows decide later."""
    table, pooled = plan.table, {find(plan.table, name) for name in options.pool}

    def may_part(j: int, name: str) -> bool:
        values = {row.at(j) for row in table.sample}
        named = lexicon.MODEL.fullmatch(name) or lexicon.SPLIT_FLAG.fullmatch(name) or "split" in name.split()
        splits = (
            len(values) <= _MOST_SPLITS
            and 2 * sum(_split_rank(value) is not None for value in values) >= len(values - {""}) > 0
        )
        return splits or (bool(named) and len(values) <= min(_MOST_RUNS, len(table.sample) / 2))

    few = (j for j in list(plan.free)[:200] if j not in pooled and len(set(table.values(j))) <= _MOST_RUNS)
    return [j for j in few if may_part(j, plan.free[j])]


def _split_rank(value: str) -> int | None:
    """The place of a value such as "test" or "train set" among the known splits, or None if it names none."""
    words = [word for word in words_of(value) if word not in ("set", "data", "split")]
    return lexicon.SPLITS.index(words[0]) if len(words) == 1 and words[0] in lexicon.SPLITS else None


def select(ledger: Ledger, table: Counted, plan: Plan, options: ReadOptions) -> None:
    """Leave out the rows that the filters do not want, and ask unless the rest are of one split and one model."""
    names, wanted = plan.table.names, conditions(plan.table, options)
    models = model_filters(plan, options)
    # A filter on the model comes last, so that it sees only the other models' rows of the same cases.
    for j in sorted(wanted, key=models.__contains__):
        place, values = ledger.columns.index(j), wanted[j]
        present = {entry.key[place] for entry in ledger.kept}
        check_present(names[j], values, present)
        unwanted = {cell for cell in present if not is_among(class_name(cell), values)}
        reason = f"{names[j]} is not {' or '.join(values)}"
        unmatched = [entry for entry in ledger.kept if entry.key[place] in unwanted]
        # A case that the model failed on may lack this column too, and then nothing says that it is not wanted.
        failed = {entry for entry in unmatched if is_missing(entry.key[place]) and not _has_a_prediction(entry)}
        dropped = [entry for entry in unmatched if entry not in failed]
        ledger.leave_out(dropped, reason)
        if j in models and plan.model is None:
            add_lacking_cases(ledger, table, plan, j, dropped)
        if number := sum(entry.rows for entry in failed):
            ledger.doubt(
                f"{counted(number, 'row')} without a prediction had nothing in {quoted(names[j])} either, so they "
                "count as unanswered, though the filter may not want them. To tell which it wants, give that column "
                "with the actual classes."
            )
    for j in (j for j in run_columns(plan, options) if j not in wanted and not _follows_the_model(ledger, j, plan)):
        rows: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        for entry in ledger.where(all):
            value = class_name(entry.key[ledger.columns.index(j)])
            rows[spellings.setdefault(folded(value), value)] += entry.rows
        ask_unless_one_run(names[j], rows, plan, options)
        _leave_out_untried_splits(ledger, j, plan, options)


def check_present(name: str, wanted: Sequence[str], present: Collection[str]) -> None:
    """Refuses a filter on a value that its column does not have."""
    if lacking := [value for value in wanted if not any(is_among(class_name(cell), [value]) for cell in present)]:
        message = f"No row has {quoted(lacking[0])} in {quoted(name)}. It holds {listed(sorted(present), 10)}."
        raise InputError(message, "where")


def _follows_the_model(ledger: Ledger, column: int, plan: Plan) -> bool:
    """Whether each model in long form has one value of a column, such as the name of its settings."""
    if plan.model_names is None:
        return False
    pairs = set(zip(*(ledger.names_in(j, ledger.kept) for j in (plan.model_names, column)), strict=True))
    return len(pairs) == len({model for model, _ in pairs}) and _split_rank(min(pairs)[1]) is None


def _has_a_prediction(entry: Entry) -> bool:
    return not all(map(is_missing, entry.key[1 : len(entry.labels)]))


def _leave_out_untried_splits(ledger: Ledger, column: int, plan: Plan, options: ReadOptions) -> None:
    """Leave out training rows with no prediction, where only one split has any.

    Other splits count as unanswered, with a doubt, since missing predictions there may be the very fault to find.
    """
    place, name = ledger.columns.index(column), plan.table.names[column]
    tried = {entry.key[place] for entry in ledger.where(lambda labels: any(labels[1:]))}
    if len(tried) != 1:
        return
    tried_split = tried.pop()
    if _split_rank(tried_split) is None:
        return
    untried = [
        entry for entry in ledger.kept if entry.key[place] != tried_split and _split_rank(entry.key[place]) is not None
    ]
    training = [entry for entry in untried if "train" in folded(entry.key[place])]
    ledger.leave_out(training, "training rows with no prediction")
    if untried_splits := sorted({entry.key[place] for entry in untried if not entry.left_out}):
        ledger.doubt(
            f"No row of {listed(untried_splits)} in {quoted(name)} has a prediction, and they all count as unanswered.",
            Choice(f"Only {quoted(tried_split)}", options.adding("where", f"{name}={tried_split}")),
        )


def ask_unless_one_run(name: str, rows: Counter[str], plan: Plan, options: ReadOptions) -> None:
    """Asks where a column parts splits or models. `rows` has the number of rows for each of its values."""
    words = " ".join(words_of(name))
    flag, splits = lexicon.SPLIT_FLAG.fullmatch(words), any(_split_rank(value) is not None for value in rows)
    flagged = flag and any(set(map(folded, rows)) == set(coding) for coding in lexicon.CODINGS[:5])
    if len(rows) < 2 or not (splits or flagged or lexicon.MODEL.fullmatch(words)):
        return
    ways, parts = ways_to_part(name, rows, plan, options), splits or flagged
    what = "training or tuning rows with test rows" if parts else "several models or runs"
    raise Question(
        f"{quoted(name)} holds {listed(ways.values)}, and counting them together would mix {what}.",
        [*ways.each_alone, ways.pooled, *(ways.grouped if parts else ways.ranked)],
    )


class RunChoices(NamedTuple):
    """The choices for a column whose values may be splits or models. One that cannot be taken is an empty list."""

    values: list[str]
    each_alone: list[Choice]
    pooled: Choice
    ranked: list[Choice]
    grouped: list[Choice]


def ways_to_part(name: str, rows: Counter[str], plan: Plan, options: ReadOptions) -> RunChoices:
    """The choices for a column whose values may be splits or models, with the likeliest test set first.

    `rows` has the number of rows for each value.
    """
    values = sorted(rows, key=lambda value: (_split_rank(value) is None, _split_rank(value), natural_order(value)))
    words = " ".join(words_of(name))
    if lexicon.SPLIT_FLAG.fullmatch(words) and "train" not in words and _split_rank(values[0]) is None:
        values.reverse()
    each_alone = [
        Choice(f"Only {quoted(value)} ({counted(rows[value], 'row')})", options.adding("where", f"{name}={value}"))
        for value in values[:_MOST_CHOICES]
    ]
    few = len(values) <= MAX_MODELS and not plan.of("rater", "item")
    return RunChoices(
        values,
        each_alone,
        Choice(f"All {counted(rows.total(), 'row')} together", options.adding("pool", name)),
        [Choice("Rank them", {"model": name})] if few and not plan.of("second_score", "second", "model") else [],
        [Choice("Each as a group", {"by": name})] if few and plan.by is None else [],
    )


def ask_about_hidden_rows(table: CaseTable) -> None:
    """Ask whether to count the rows that a sheet hides, if it hides any."""
    hidden = int(np.isin(table.body.lines, list(table.grid.hidden_lines)).sum()) if table.grid.hidden_lines else 0
    if hidden:
        in_view = Choice("Count only the rows in view", {"hidden_rows": "false"})
        every = Choice("Count every row", {"hidden_rows": "true"})
        raise Question(f"The sheet hides {counted(hidden, 'row')}, as a filter does.", [in_view, every])
