"""Which rows belong together. Splits and models are not pooled unasked, nor is a sheet's filter ignored."""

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


def conditions(table: CaseTable, options: ReadOptions) -> dict[int, list[str]]:
    """The values that `where` allows in each of its columns."""
    found: dict[int, list[str]] = {}
    for text in options.where:
        name = next((name for name in table.names if text.startswith(f"{name}=")), text.partition("=")[0])
        if name == text:
            raise InputError(f"where takes COLUMN=VALUE, such as split=test, not {quoted(text)}.", "where")
        found.setdefault(find(table, name), []).append(text[len(name) + 1 :])
    return found


def filters_of(table: CaseTable, options: ReadOptions) -> tuple[tuple[str, str], ...]:
    """Each condition of `where`, as a column's name and a value."""
    return tuple((table.names[j], value) for j, values in conditions(table, options).items() for value in values)


def model_filters(plan: Plan, options: ReadOptions) -> list[int]:
    """The columns in which `where` picks one model or run."""
    wanted, names = conditions(plan.table, options), plan.table.names
    return [j for j in wanted if len(wanted[j]) == 1 and lexicon.MODEL.fullmatch(" ".join(words_of(names[j])))]


def run_columns(plan: Plan, options: ReadOptions) -> list[int]:
    """The columns that may tell splits or models apart. The first rows may all be of one, so the count decides."""
    table, pooled = plan.table, {find(plan.table, name) for name in options.pool}

    def may_part(j: int, name: str) -> bool:
        values = {row.at(j) for row in table.sample}
        named = lexicon.MODEL.fullmatch(name) or lexicon.SPLIT_FLAG.fullmatch(name) or "split" in name.split()
        splits = len(values) <= 6 and 2 * sum(_split(value) is not None for value in values) >= len(values - {""}) > 0
        return splits or (bool(named) and len(values) <= min(_MOST_RUNS, len(table.sample) / 2))

    few = (j for j in list(plan.free)[:200] if j not in pooled and len(set(table.values(j))) <= _MOST_RUNS)
    return [j for j in few if may_part(j, plan.free[j])]


def _split(value: str) -> int | None:
    words = [word for word in words_of(value) if word not in ("set", "data", "split")]
    return lexicon.SPLITS.index(words[0]) if len(words) == 1 and words[0] in lexicon.SPLITS else None


def select(ledger: Ledger, table: Counted, plan: Plan, options: ReadOptions) -> None:
    """Leaves out the rows that the filters do not want, and asks unless the rest are of one run."""
    names, wanted = plan.table.names, conditions(plan.table, options)
    models = model_filters(plan, options)
    # A filter on the model comes last, so that it sees only the other models' rows of the same cases.
    for j in sorted(wanted, key=models.__contains__):
        place, values = ledger.columns.index(j), wanted[j]
        present = {entry.key[place] for entry in ledger.kept}
        check_present(names[j], values, present)
        unwanted = {cell for cell in present if not is_among(class_name(cell), values)}
        reason = f"{names[j]} is not {' or '.join(values)}"
        others = [entry for entry in ledger.kept if entry.key[place] in unwanted]
        # A case that the model failed on may lack this column too, and then nothing says that it is not wanted.
        failed = {entry for entry in others if is_missing(entry.key[place]) and not _has_a_prediction(entry)}
        ledger.leave_out((entry for entry in others if entry not in failed), reason)
        if j in models and plan.model is None:
            add_lacking_cases(ledger, table, plan, j, [entry for entry in others if entry not in failed])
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
    return len(pairs) == len({model for model, _ in pairs}) and _split(min(pairs)[1]) is None


def _has_a_prediction(entry: Entry) -> bool:
    return not all(map(is_missing, entry.key[1 : len(entry.labels)]))


def _leave_out_untried_splits(ledger: Ledger, column: int, plan: Plan, options: ReadOptions) -> None:
    """Training rows that no model was given are not unanswered. Of a test set that may be the very fault."""
    place, name = ledger.columns.index(column), plan.table.names[column]
    tried = {entry.key[place] for entry in ledger.where(lambda labels: any(labels[1:]))}
    if len(tried) != 1 or _split(own := tried.pop()) is None:
        return
    untried = [entry for entry in ledger.kept if entry.key[place] != own and _split(entry.key[place]) is not None]
    training = [entry for entry in untried if "train" in folded(entry.key[place])]
    ledger.leave_out(training, "training rows with no prediction")
    if others := sorted({entry.key[place] for entry in untried if not entry.left_out}):
        ledger.doubt(
            f"No row of {listed(others)} in {quoted(name)} has a prediction, and they all count as unanswered.",
            Choice(f"Only {quoted(own)}", options.adding("where", f"{name}={own}")),
        )


def ask_unless_one_run(name: str, rows: Counter[str], plan: Plan, options: ReadOptions) -> None:
    """Asks where a column parts splits or models. `rows` has the number of rows for each of its values."""
    words = " ".join(words_of(name))
    flag, splits = lexicon.SPLIT_FLAG.fullmatch(words), any(_split(value) is not None for value in rows)
    flagged = flag and any(set(map(folded, rows)) == set(coding) for coding in lexicon.CODINGS[:5])
    if len(rows) < 2 or not (splits or flagged or lexicon.MODEL.fullmatch(words)):
        return
    ways, parts = ways_to_part(name, rows, plan, options), splits or flagged
    what = "training or tuning rows with test rows" if parts else "several models or runs"
    raise Question(
        f"{quoted(name)} holds {listed(ways.values)}, and counting them together would mix {what}.",
        [*ways.each_alone, ways.pooled, *(ways.grouped if parts else ways.ranked)],
    )


class Ways(NamedTuple):
    """The choices for a column whose values may be runs. One that cannot be taken is an empty list."""

    values: list[str]
    each_alone: list[Choice]
    pooled: Choice
    ranked: list[Choice]
    grouped: list[Choice]


def ways_to_part(name: str, rows: Counter[str], plan: Plan, options: ReadOptions) -> Ways:
    """`rows` has the number of rows for each value of the column. The likeliest test set comes first."""
    values = sorted(rows, key=lambda value: (_split(value) is None, _split(value), natural_order(value)))
    words = " ".join(words_of(name))
    if lexicon.SPLIT_FLAG.fullmatch(words) and "train" not in words and _split(values[0]) is None:
        values.reverse()
    each_alone = [
        Choice(f"Only {quoted(value)} ({counted(rows[value], 'row')})", options.adding("where", f"{name}={value}"))
        for value in values[:_MOST_CHOICES]
    ]
    few = len(values) <= MAX_MODELS and not plan.of("rater", "item")
    return Ways(
        values,
        each_alone,
        Choice(f"All {counted(rows.total(), 'row')} together", options.adding("pool", name)),
        [Choice("Rank them", {"model": name})] if few and not plan.of("second_score", "second", "model") else [],
        [Choice("Each as a group", {"by": name})] if few and plan.by is None else [],
    )


def ask_about_hidden_rows(table: CaseTable) -> None:
    hidden = int(np.isin(table.body.lines, list(table.grid.hidden_lines)).sum()) if table.grid.hidden_lines else 0
    if hidden:
        in_view = Choice("Count only the rows in view", {"hidden_rows": "false"})
        every = Choice("Count every row", {"hidden_rows": "true"})
        raise Question(f"The sheet hides {counted(hidden, 'row')}, as a filter does.", [in_view, every])
