"""Gives the columns of a table of cases their roles: as the user chose, or by their names and what they hold."""

import re

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES, MAX_MODELS
from confusion_calculator.reading.cases import design
from confusion_calculator.reading.cases.by_name import by_name, check_actual_column
from confusion_calculator.reading.cases.choices import other_pairs, ranking_on_offer
from confusion_calculator.reading.cases.count_column import CodedPairs, coded_pairs, count_column
from confusion_calculator.reading.cases.plan import Plan, find
from confusion_calculator.reading.cases.probability_choice import with_probabilities
from confusion_calculator.reading.cases.raters.offers import long_form_on_offer, raters_on_offer
from confusion_calculator.reading.cases.raters.wide_form import wide_raters
from confusion_calculator.reading.cases.score_choice import with_ranked_scores, with_scores
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.widened import for_columns_of
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ROLES, ReadOptions
from confusion_calculator.reading.outcomes import Question

# A count with a word or a letter, as in "50 cases" and "a = 50".
_WORDED_COUNT = re.compile(r"\d[\d,]{0,20} ?\(?[a-z]{1,12}\)?|[a-zN] ?= ?\d[\d,]{0,20}")


def infer(table: CaseTable, options: ReadOptions) -> Plan:
    """Give a table's columns their roles. Raises a Question where the first rows leave a role open."""
    given, options = options, for_columns_of(table, options)
    plan = _checked(_as_chosen(table, options))
    plan = by_name(plan, options) if table.has_header else _by_position(plan, options)
    plan = with_probabilities(plan, given)
    if not plan.vectors:
        plan = _checked(with_ranked_scores(plan, options) if plan.of("model")[1:] else with_scores(plan, options))
    if plan.actual is None or not plan.of("predicted", "score"):
        _refuse_worded_counts(table)
        raise _which_columns(plan)
    if not options.actual and plan.table is table:
        check_actual_column(plan)
    plan = design.with_weights_settled(plan, options)
    if options.count is None and plan.count is None:
        return plan.giving(count=count_column(plan))
    return plan


def _which_columns(plan: Plan) -> Question:
    """The question which columns to read. Its field names the missing side, if the table may be one of two files."""
    lacking, choices = [axis for axis in ("actual", "predicted") if not plan.of(axis)], other_pairs(plan, scores=True)
    scores = ", or a column of scores" if any("score" in choice.query for choice in choices) else ""
    raters, are_named = raters_on_offer(plan) + long_form_on_offer(plan), bool(wide_raters(plan.table))
    question = plan.question(
        f"The column names do not tell which holds the {' and which the '.join(lacking)} classes. "
        f"Choose {'them' if len(lacking) > 1 else 'it'}{scores}.",
        [*ranking_on_offer(plan), *(raters + choices if are_named else choices + raters)],
    )
    question.field = None if any("predicted" in choice.query for choice in choices) else lacking[0]
    return question


def _as_chosen(table: CaseTable, options: ReadOptions) -> Plan:
    """A plan with only the roles that the user gave."""
    chosen = {role: tuple(dict.fromkeys(find(table, name) for name in options.columns_for(role))) for role in ROLES}
    plan = Plan(table).giving(**chosen)
    if plan.model is not None and (options.second or options.second_score or (options.score and chosen["model"][1:])):
        raise InputError("A ranking takes each model's column as model, and no second column or other score.", "model")
    if len(chosen["model"]) < 2:
        return plan
    models = tuple(dict.fromkeys(plan.of("predicted", "model")))
    if len(models) > MAX_MODELS:
        raise InputError(f"A ranking takes at most {MAX_MODELS} models, not {len(models):,}.", "model")
    return plan.giving(predicted=models[0], model=models)


def _checked(plan: Plan) -> Plan:
    """The plan, unless a column has two roles that clash. A column of labels may also be the groups or the strata."""
    labels = [*plan.labels, *plan.of("count", "weight")]
    if plan.model_names is not None:
        labels.append(plan.model_names)
    numbers = plan.of("score", "second_score", "count", "weight", "probability")
    if len(set(labels)) < len(labels) or not set(numbers).isdisjoint(plan.of("by", "unit", "stratum")):
        raise plan.question("One column was chosen twice. Choose a different column for each part.")
    return plan


def _refuse_worded_counts(table: CaseTable) -> None:
    """Refuse a matrix whose counts come with words, as in "a = 50" or "50 cases". It has no columns to choose."""
    cells = [cell for row in table.sample[:MAX_CLASSES] for cell in row[1:MAX_CLASSES] if cell]
    worded = list(filter(_WORDED_COUNT.fullmatch, cells))
    square = len(table.sample) <= len(table.names) + 1 and len(set(cells)) > 3
    if square and worded and len(worded) + sum(map(is_number, cells)) == len(cells):
        raise InputError(f"The cell {quoted(worded[0])} holds more than a count. Leave only the number in each cell.")


def _by_position(plan: Plan, options: ReadOptions) -> Plan:
    """Give roles without a header: to two columns that share labels, and perhaps to a third of counts."""
    table = plan.table
    if plan.labels or len(table.names) not in (2, 3):
        return plan
    coded = CodedPairs(2, len(table.sample), complete=True) if table.grid.pairs else coded_pairs(table)
    if options.count is None and coded and (coded.rows == 3 or (coded.count_column == 2 and coded.complete)):
        first = 0 if coded.count_column == 2 else 1
        return plan.giving(actual=first, predicted=first + 1, count=coded.count_column)
    if all(map(is_number, table.values(0))) or table.classes(0).isdisjoint(table.classes(1)):
        return plan
    paired = plan.giving(actual=0, predicted=1)
    return paired if len(table.names) == 2 or table.repeats(paired.labels) == 1 else plan
