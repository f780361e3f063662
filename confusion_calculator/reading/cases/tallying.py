"""The main steps of reading a table of cases: infer a plan, count the rows into a ledger, and assemble the cases."""

from dataclasses import replace

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.names import class_name, is_among
from confusion_calculator.core.origin import ignored
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.typed import plain
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import counting, labels, lacking, remarks, selection, unit_columns
from confusion_calculator.reading.cases.assembling import assemble
from confusion_calculator.reading.cases.building import check_groups
from confusion_calculator.reading.cases.choices import other_pairs
from confusion_calculator.reading.cases.counting import MAX_COMBINATIONS
from confusion_calculator.reading.cases.inference import infer
from confusion_calculator.reading.cases.ledger import Entry, Ledger
from confusion_calculator.reading.cases.offers import offers_of
from confusion_calculator.reading.cases.one_hot import with_one_hot_classes
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.probability_choice import with_scores_on_offer
from confusion_calculator.reading.cases.raters.layouts import rater_plan
from confusion_calculator.reading.cases.raters.offers import ask_if_circular, with_disagreement_doubted
from confusion_calculator.reading.cases.raters.reading import read_ratings
from confusion_calculator.reading.cases.sets.offers import ask_about_series, with_long_form_doubted, with_sets_on_offer
from confusion_calculator.reading.cases.sets.reading import read_sets
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.vocabularies import recoding_of
from confusion_calculator.reading.messages import shortened
from confusion_calculator.reading.numbers import ELLIPSES, decide_style
from confusion_calculator.reading.options import ROLES, ReadOptions
from confusion_calculator.reading.outcomes import Question, Reading
from confusion_calculator.tables.rows import NESTED, Aside

# Past this many different values, a column is refused without a closer look at each.
_MOST_SPELLINGS = 50 * MAX_CLASSES
# Why the rows with these keys are left out.
_REASONS = {counting.HEADER: "the header again", counting.HIDDEN: "hidden in the sheet"}
# The roles whose notes say more than which column was taken.
_NOTES = {
    "second": "{} was taken as a second model, on the same cases.",
    "count": "Each row was counted as many times as {} says.",
    "weight": "Each case was weighted by {}.",
    "stratum": "The cases were taken to be drawn within each value of {}.",
}


def read_cases(table: CaseTable, options: ReadOptions) -> Reading:
    """Read a table of cases, raters or sets. A question or a refusal comes with its columns and first rows."""
    if not table.sample:
        raise InputError("The table has a header but no rows under it. Give a row for each case.")
    if any(lexicon.SHORTENED.search(row[0]) for row in table.grid.head if type(row) is Aside):
        raise shortened()
    plan = Plan(table)
    if options.wants_sets:
        return read_sets(table, options)
    try:
        ask_about_series(table, options)
        if of_raters := rater_plan(table, options):
            # A fault is shown with this plan's columns.
            plan = of_raters
            return read_ratings(plan, options)
        table, options = with_one_hot_classes(table, options)
        plan = infer(table, options)
        ask_if_circular(plan, options)
        plan = with_disagreement_doubted(with_long_form_doubted(plan, options), options)
        table = plan.table
        return count(plan, options)
    except InputError as fault:
        offering = with_sets_on_offer(with_scores_on_offer(fault, plan, options), table.as_written, options)
        raise table.shown_with(offering, plan.columns) from None


def count(plan: Plan, options: ReadOptions) -> Reading:
    """Read all of a table's rows by its plan. Raises a Question where the labels or later rows leave a doubt."""
    table = plan.table
    if options.hidden_rows is None:
        selection.ask_about_hidden_rows(table)
    selecting = [
        *plan.of("by", "stratum"),
        *selection.conditions(table, options),
        *selection.run_columns(plan, options),
    ]
    scores = plan.of("score", "second_score")
    if not set(selecting).isdisjoint([*scores, *plan.of("weight", "probability")]):
        raise InputError("A column of scores or weights cannot also select or group the rows. Choose another.")
    columns = list(dict.fromkeys([*plan.labels, *plan.of("count", "predicted", "model"), *selecting]))
    numbers = [*scores, *plan.of("weight")]
    ids = [
        *plan.of("unit"),
        *unit_columns.columns_to_try(plan, options, picks_a_model=bool(selection.model_filters(plan, options))),
    ]
    uncounted = [j for j in ids if j not in columns]
    units, possible_ids = [j for j in uncounted if j == plan.unit], [j for j in uncounted if j != plan.unit]
    rows = counting.count(table, columns, options, numbers, units, possible_ids, filter(None, plan.vectors))
    _refuse_lists(rows, selecting, table)
    ledger = _ledger(rows, plan, options)
    _leave_out_non_cases(ledger, rows, plan, options)
    # A class that has a column of probabilities is a class, even if no case has it.
    named = [name for vector in plan.vectors if vector and vector.classes[1:] for name in vector.classes]
    labels.settle(ledger, plan, replace(options, keep=(*options.keep, *named)))
    lacking.mark_failed_records(ledger, rows, plan)
    recoding = recoding_of(ledger)
    reading, plan = assemble(ledger, rows, plan, options, ids)

    reasons = (ledger.entries[entry].left_out for entry in rows.tally.first_entries(len(table.grid.head)).tolist())
    doubts = (*plan.doubts, *ledger.doubts)
    return replace(
        reading,
        notes=(
            *_role_notes(plan, reading),
            *(doubt.text for doubt in plan.doubts),
            *ledger.notes,
            *ledger.source().notes,
            *reading.notes,
        ),
        offers=(
            *(choice for doubt in doubts for choice in doubt.choices),
            *ledger.offers,
            *offers_of(plan, reading.run),
        ),
        doubts=doubts,
        axes_assumed=not (table.has_header or options.actual or plan.scored),
        preview=table.preview(plan.columns, zip(rows.lines, reasons, strict=False)),
        columns=plan.columns,
        recoding=recoding,
    )


def _cells_in(rows: counting.Counted, column: int) -> set[str]:
    """The distinct cells of a counted column, leaving out repeated headers and hidden rows."""
    place = rows.columns.index(column)
    return {key[place] for key in rows.keys if key not in _REASONS}


def _refuse_lists(rows: counting.Counted, selecting: list[int], table: CaseTable) -> None:
    """Refuse a column of lists among those that group or select the rows."""
    for j in selecting:
        if any(cell.startswith((NESTED, '["')) for cell in _cells_in(rows, j)):
            raise InputError(
                f"{quoted(table.names[j])} holds lists, but a case is in one group. Choose another column."
            )


def _leave_out_non_cases(ledger: Ledger, rows: counting.Counted, plan: Plan, options: ReadOptions) -> None:
    """Leave out totals, remarks, rows that a filter does not want, and labels that the user ignores."""
    if plan.count is not None:
        _apply_counts(ledger, plan.count, plan)
        remarks.leave_out_totals(ledger, options)
    elif not ledger.as_given:
        remarks.leave_out_remarks(ledger, plan, options)
    selection.select(ledger, rows, plan, options)
    for label in sorted(label for label in ledger.labels(0) if is_among(label, options.ignore)):
        ledger.leave_out([entry for entry in ledger.kept if entry.labels[0] == label], f"actual label {label}")
        ledger.changes.append(ignored(label))
    if plan.scored:
        # The scores stood in for predictions only while remarks were told from cases.
        for entry in ledger.entries:
            entry.labels = entry.labels[0], ""


def _ledger(rows: counting.Counted, plan: Plan, options: ReadOptions) -> Ledger:
    """A ledger with an entry for each distinct row. Refuses a table with too many, or a shortened print of one."""
    size, as_given = len(plan.labels), plan.table.grid.as_given
    sizes, lines = rows.tally.sizes[: len(rows.keys)].tolist(), rows.lines[rows.tally.firsts].tolist()
    total, whole = sum(sizes), rows.is_whole
    names: dict[str, str] = {}
    for part, column in enumerate(plan.labels):
        cells = _cells_in(rows, column)
        if len(cells) > _MOST_SPELLINGS:
            how_many = f"{'' if whole else 'at least '}{len(cells):,}"
            raise plan.question(
                labels.too_many_values_message(plan.title(part), cells, total, how_many), other_pairs(plan)
            )
        names |= {cell: tidy_label(cell) if as_given else class_name(cell) for cell in cells}
    if not whole:
        raise _too_many_combinations(rows, plan)
    entries = [
        Entry(tuple(names.get(cell, "") for cell in key[:size]), key, number, line, number, _REASONS.get(key, ""))
        for key, number, line in zip(rows.keys, sizes, lines, strict=True)
    ]
    if plan.score is not None:
        # Where remarks are told from cases, a lone row's score stands for its prediction.
        scores = rows.numbers[plan.score][rows.tally.firsts]
        for entry, score in zip(entries, scores.tolist(), strict=True):
            if entry.rows == 1 and not entry.left_out and entry.key[1]:
                entry.labels = entry.labels[0], plain(score)
    # A print shows a row of dots, once, for the rows that it leaves out.
    dots = [entry for entry in entries if not ELLIPSES.isdisjoint(entry.labels)]
    if len(dots) == 1 and dots[0].rows == 1 and ELLIPSES.issuperset(filter(None, dots[0].labels)) and not as_given:
        raise shortened()
    return Ledger(entries, rows.columns, as_given, as_given or bool(options.exact_names))


def _too_many_combinations(rows: counting.Counted, plan: Plan) -> Question:
    names = plan.table.names
    if plan.by is not None:
        check_groups(names[plan.by], len(_cells_in(rows, plan.by)), len(rows.keys))
    return plan.question(
        f"The values of {listed([names[j] for j in rows.columns])} come in more than {MAX_COMBINATIONS:,} different "
        "combinations, which is the limit. Take fewer models or groups at a time, merge some classes, or give the "
        "matrix of counts."
    )


def _apply_counts(ledger: Ledger, column: int, plan: Plan) -> None:
    """Make each row stand for as many cases as its count says. A row that is only a heading is left out."""
    place, title = ledger.columns.index(column), quoted(plan.table.names[column])
    style = decide_style(entry.key[place] for entry in ledger.kept)
    if style.doubt:
        raise InputError(style.doubt)
    ledger.notes += style.notes
    known = {label for entry in ledger.kept if entry.key[place] for label in entry.labels}
    for entry in ledger.kept:
        cell, filled = entry.key[place], list(filter(None, entry.key[: place + 1]))
        strange = not cell and known.isdisjoint(entry.labels) and entry.labels[0] != entry.labels[1]
        if strange or (filled == [entry.key[0]] and entry.rows == 1) or all(map(lexicon.TYPE.fullmatch, filled)):
            ledger.leave_out([entry], remarks.REMARK)
        elif not cell:
            raise InputError(f"The row of {listed(entry.labels)} has no count. Fill it in, with 0 for no cases.")
        else:
            entry.cases *= style.require_count(cell, f"the row of {listed(entry.labels)}, column {title}")


def _role_notes(plan: Plan, reading: Reading) -> list[str]:
    """The notes that say which columns were taken for what."""
    table, scoring = plan.table, reading.run.cases.scoring
    given = "scores" if plan.scored else "predictions"
    notes = [f"Actual classes came from {plan.title(0)} and {given} from {plan.title(1)}."]
    if scoring and reading.positive:
        notes.append(f"{'Low' if scoring.low else 'High'} scores were taken to point to {quoted(reading.positive)}.")
    elif not table.has_header and plan.actual == 0:
        notes = ["There is no header, so the first column was taken as actual."]
    notes += [_NOTES[role].format(quoted(table.names[j])) for role in ROLES if role in _NOTES for j in plan.of(role)]
    return [*notes, "A blank in the first column was read as the label above it."] if table.fills_down else notes
