"""A table of cases becomes a matrix: its rows are counted, each finds its place in the ledger, and the rest add up."""

from dataclasses import replace

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import score_text
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import counting, grouping, labels, listing, remarks, selection
from confusion_calculator.reading.cases.adding_up import add_up
from confusion_calculator.reading.cases.chosen import Chosen
from confusion_calculator.reading.cases.columns import choose
from confusion_calculator.reading.cases.ledger import Entry, Ledger
from confusion_calculator.reading.cases.scoring import Scoring
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.grid import MAX_COMBINATIONS, Aside, Row, Tally
from confusion_calculator.reading.messages import listed, shortened
from confusion_calculator.reading.names import class_name, is_among
from confusion_calculator.reading.numbers import ELLIPSES, decide_style
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.ordering import in_order, with_positive
from confusion_calculator.reading.outcomes import APART, Question, Reading
from confusion_calculator.reading.score_cells import SCORED, ScoreCells

# Past this many different values, a column is refused without a closer look at each.
_MOST_SPELLINGS = 50 * MAX_CLASSES
_REASONS = {counting.HEADER: "the header again", counting.HIDDEN: "hidden in the sheet"}


def read_cases(table: CaseTable, options: ReadOptions) -> Reading:
    if not table.sample:
        raise InputError("The table has a header but no rows under it. Give a row for each case.")
    if any(lexicon.SHORTENED.search(row[0]) for row in table.grid.head if type(row) is Aside):
        raise shortened()
    chosen = Chosen(table)
    try:
        chosen = choose(table, options)
        return _read(chosen, options)
    except Question as question:
        question.preview = table.preview(question.columns or chosen.columns, lambda _: "")
        raise


def _read(chosen: Chosen, options: ReadOptions) -> Reading:
    table = chosen.table
    if options.hidden_rows is None:
        selection.ask_about_hidden_rows(table)
    parting = {j for j in (chosen.by, chosen.model_names) if j is not None}
    selecting = {*parting, *selection.conditions(table, options), *selection.run_columns(chosen, options)}
    if chosen.scored and not selecting.isdisjoint(chosen.labels[1:]):
        raise InputError("The column of scores cannot also select or group the rows. Choose another.")
    columns = [*chosen.labels, *(j for j in (chosen.count, chosen.own_label) if j is not None)]
    columns += sorted(selecting - set(columns))
    scores = (cell for j in chosen.labels[1:] for cell in table.values(j))
    cells = ScoreCells(len(chosen.labels) - 1, scores) if chosen.scored else None
    counter = counting.Counter(table, columns, options, cells)
    tally = counter.tally()
    if chosen.by is not None and len(tally) > MAX_COMBINATIONS:
        values = {key[place] for key in tally if len(key) > (place := columns.index(chosen.by))}
        grouping.check_groups(table.names[chosen.by], len(values), len(tally))
    ledger = _ledger(tally, chosen, cells)
    _leave_out_non_cases(ledger, chosen, columns, options)
    labels.blank_missing(ledger, options, range(1 if cells else len(chosen.labels)))
    unlabelled = ledger.leave_out(ledger.where(lambda row: not row[0]), "no actual label")
    merged = not options.exact_names and labels.merge_spellings(ledger, options)
    scoring = Scoring(ledger, chosen, columns, options, cells) if cells else None
    found, entries = scoring.reading() if scoring else add_up(ledger, chosen, columns, options)
    source, reasons = ledger.source(), {entry.key: entry.left_out for entry in ledger.entries}
    left_out = [f"Left out {counted(o.rows, 'row')}, from line {o.first_line:,}: {o.reason}." for o in source.left_out]

    def why_left_out(row: Row) -> str:
        key = tuple(map(row.at, columns))
        return reasons.get(cells.take(key, 0) if cells else key, "not a case")

    wanted = selection.conditions(table, options).items()
    filters = tuple((table.names[j], value) for j, values in wanted for value in values)
    origin = Origin("", chosen.columns.taken, filters, source, found.matrix.total, unlabelled)
    found = replace(
        found,
        run=Run(replace(found.run.cases, origin=origin), found.run.view),
        notes=(*_origin(chosen, found), *ledger.notes, *left_out),
        offers=(*[APART] * merged, *found.offers, *(grouping.group_offers(chosen) if chosen.by is None else ())),
        axes_assumed=not (table.has_header or options.actual or chosen.scored),
        preview=table.preview(chosen.columns, why_left_out),
        columns=chosen.columns,
    )
    found = in_order(with_positive(found, options), options)
    if options.cell:
        return replace(found, cell_rows=listing.cell_rows(counter, entries, chosen, found.run, options.cell, scoring))
    return found


def _leave_out_non_cases(ledger: Ledger, chosen: Chosen, columns: list[int], options: ReadOptions) -> None:
    if chosen.count is None:
        remarks.leave_out_remarks(ledger, options, [row.line for row in chosen.table.sample[:3]])
    else:
        _weigh(ledger, chosen)
        remarks.leave_out_totals(ledger, options)
    selection.select(ledger, chosen, columns, options)
    if options.count is None and chosen.count is None:
        selection.ask_about_weights(chosen)
    for label in sorted(label for label in ledger.labels(0) if is_among(label, options.ignore)):
        ledger.leave_out([entry for entry in ledger.kept if entry.labels[0] == label], f"actual label {label}")


def _ledger(tally: Tally, chosen: Chosen, scores: ScoreCells | None) -> Ledger:
    size, total = len(chosen.labels), sum(rows for rows, _ in tally.values())
    whole = len(tally) <= MAX_COMBINATIONS
    names: dict[str, str] = {}
    for part in range(size):
        cells = {key[part] for key in tally if key not in _REASONS}
        if len(cells) > _MOST_SPELLINGS:
            found = f"{'' if whole else 'at least '}{len(cells):,}"
            raise chosen.question(labels.too_many(chosen.title(part), cells, total, found), chosen.other_pairs())
        names |= {cell: class_name(cell) for cell in cells}
    if not whole:
        raise chosen.question(
            "The chosen columns have too many different combinations of values to be classes and counts. "
            f"A matrix has at most {MAX_CLASSES:,} classes. Choose other columns."
        )
    entries = [
        Entry(tuple(names.get(cell, "") for cell in key[:size]), key, rows, line, rows, _REASONS.get(key, ""))
        for key, (rows, line) in tally.items()
    ]
    if scores:
        # Where remarks are told from cases, a lone row's score stands for its prediction.
        for entry in entries:
            alone = entry.rows == 1 and entry.key[1:2] == (SCORED,)
            entry.labels = entry.labels[0], score_text(scores.first(entry.key)) if alone else entry.labels[1]
    # A print shows a row of dots, once, for the rows that it leaves out.
    dots = [entry for entry in entries if not ELLIPSES.isdisjoint(entry.labels)]
    if len(dots) == 1 == dots[0].rows and ELLIPSES.issuperset(filter(None, dots[0].labels)):
        raise shortened()
    return Ledger(entries)


def _weigh(ledger: Ledger, chosen: Chosen) -> None:
    """In long form, a row stands for as many cases as its count says."""
    place, column = len(chosen.labels), quoted(chosen.columns.count or "")
    style = decide_style(entry.key[place] for entry in ledger.kept)
    if style.doubt:
        raise InputError(style.doubt)
    ledger.notes += style.notes
    known = {label for entry in ledger.kept if entry.key[place] for label in entry.labels}
    for entry in ledger.kept:
        cell, filled = entry.key[place], list(filter(None, entry.key[: place + 1]))
        strange = not cell and known.isdisjoint(entry.labels) and entry.labels[0] != entry.labels[1]
        if strange or (filled == [entry.key[0]] and entry.rows == 1) or all(map(lexicon.TYPE.fullmatch, filled)):
            ledger.leave_out([entry], "a heading or remark")
        elif not cell:
            raise InputError(f"The row of {listed(entry.labels)} has no count. Fill it in, with 0 for no cases.")
        else:
            entry.cases *= style.require_count(cell, f"the row of {listed(entry.labels)}, column {column}")


def _origin(chosen: Chosen, found: Reading) -> list[str]:
    notes = [f"Actual classes came from {chosen.title(0)} and predictions from {chosen.title(1)}."]
    if scoring := found.run.cases.scoring:
        side = "Low" if scoring.low else "High"
        notes = [
            f"Actual classes came from {chosen.title(0)} and scores from {chosen.title(1)}.",
            f"{side} scores were taken to point to {quoted(found.positive or '')}.",
        ]
    elif not chosen.table.has_header and chosen.actual == 0:
        notes = ["There is no header, so the first column was taken as actual."]
    if chosen.second is not None:
        notes.append(f"{chosen.title(2)} was taken as a second model, on the same cases.")
    if found.run.view.ranked:
        notes.append(f"The main results describe {quoted(found.run.name)}, the first of the models.")
    if chosen.columns.count:
        notes.append(f"Each row was counted as many times as {quoted(chosen.columns.count)} says.")
    if chosen.table.fills_down:
        notes.append("A blank in the first column was read as the label above it.")
    return notes
