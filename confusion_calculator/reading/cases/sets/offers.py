"""Asks whether a table holds sets of labels, where its layout suggests that and the user has not said."""

from contextlib import suppress

from confusion_calculator.core.errors import InputError, TooLargeError, quoted
from confusion_calculator.core.kinds import distinct
from confusion_calculator.core.names import class_name
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading.cases.by_name import by_name
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.sets.as_classes import sets_among, sets_question
from confusion_calculator.reading.cases.sets.fetching import SetRows
from confusion_calculator.reading.cases.sets.layouts import Layout, id_columns, is_flagged, series_pairs, tag_columns
from confusion_calculator.reading.cases.sets.series import FLAG_COLUMNS_TRIED, Series, flag_of, holds_flags
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.numbers import is_fraction
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import EACH_LABEL, Choice, Question

# With more cases for each row than this, the ids that repeat are more likely slips.
_MOST_CASES_A_ROW = 0.9
NO_SETS = Choice("Each row is a case with one class", {"sets": "false"})


def ask_about_series(table: CaseTable, options: ReadOptions, *, or_one_hot: bool = False) -> None:
    """Ask where each label has an actual and a predicted column of flags.

    Rows with exactly one 1 on each side are ordinary classes, and bring no question without `or_one_hot`.
    """
    named = options.given(["actual", "predicted", "score", "model", "rater", "probability"])
    if options.sets is not None or named or not table.has_header or len(table.names) < 4:
        return
    for actual, predicted in series_pairs(Plan(table), {})[:1]:
        sides = actual.shared_columns(predicted), predicted.shared_columns(actual)
        if not (actual.axis or predicted.axis) or not all(holds_flags(table, j) for j in sides[1][:FLAG_COLUMNS_TRIED]):
            return
        flags = ([flag_of(row.at(j)) for j in columns] for row in table.sample for columns in sides)
        if or_one_hot or any(row.count(1) != 1 and row.count(0) for row in flags):
            raise series_question(actual, predicted)


def series_question(actual: Series, predicted: Series) -> Question:
    """Asks whether two series of flags are sets of labels."""
    return Question(
        f"Each of {listed(actual.shared(predicted))} has an actual and a predicted column of 0 and 1, so a case can "
        "have several labels.",
        [EACH_LABEL, Choice("Choose one pair of columns", NO_SETS.query)],
    )


def with_long_form_doubted(plan: Plan, options: ReadOptions) -> Plan:
    """Ask where rows of flags are each about one case and label, as in id,tag,actual,predicted.

    If the column of labels has no such name as "tag", and was only chosen for groups, the plan gets a doubt instead.
    """
    if options.sets is not None or plan.actual is None or plan.predicted is None or plan.is_by_row or plan.labels[2:]:
        return plan
    table, layout = plan.table, Layout.of(Plan(plan.table), actual=plan.actual, predicted=plan.predicted)
    tags = tag_columns(layout.plan)
    label = plan.by if plan.by is not None and plan.by not in plan.labels else next(iter(tags), None)
    if label is None or plan.table.as_written is not table or not is_flagged(layout):
        return plan
    # The whole table is gone through only if its first rows leave long form open.
    ids = [j for j in id_columns(layout.plan) or layout.plan.free if j != label][:4]
    may_be_long = any(table.repeats([j]) > 1 or len(table.classes(label)) == 1 for j in ids)
    if not (may_be_long and _is_long(layout, label, options)):
        return plan
    text = f"Each case has a row for several values of {quoted(table.names[label])}, as it has with a set of labels."
    if label in tags:
        raise Question(text, [EACH_LABEL, NO_SETS])
    return plan.doubting(f"{text} The figures pool them.", EACH_LABEL)


def _is_long(layout: Layout, label: int, options: ReadOptions) -> bool:
    """Whether some column of ids repeats, but never with one label, and a case's rows differ in their truth."""
    with suppress(InputError):
        set_rows = SetRows.of(layout._replace(plan=layout.plan.giving(label=label)), options)
        case = set_rows.cases(options)
        truth = set_rows.rows.converted[set_rows.plan.of("actual")[0]][set_rows.rows.kept]
        return distinct(case) <= _MOST_CASES_A_ROW * len(case) and distinct(case, truth) > distinct(case)
    return False


def with_sets_on_offer(fault: InputError, table: CaseTable, options: ReadOptions) -> InputError:
    """The question about sets in place of a fault that they would explain, or else the fault itself."""
    is_offered = isinstance(fault, Question) and EACH_LABEL in fault.choices
    if (
        is_offered
        or options.sets is not None
        or options.keep
        or isinstance(fault, TooLargeError)
        or not table.has_header
    ):
        return fault
    try:
        ask_about_series(table, options, or_one_hot=True)
    except Question as question:
        return question
    named = {axis: table.place(name) for axis, name in options.named_sides.items()}
    plan = by_name(Plan(table).giving(**named), options)
    if plan.actual is None or plan.predicted is None or None in named.values() or options.wants_scores:
        return fault
    actual, predicted = (set(map(class_name, table.values(j))) for j in plan.labels[:2])
    sets = sets_among(actual, actual | predicted)
    if not sets or any(is_fraction(member) for members in sets.values() for member in members):
        return fault
    return sets_question(plan, min(actual.intersection(sets)), options)
