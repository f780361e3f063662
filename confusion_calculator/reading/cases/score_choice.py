"""Takes a column of scores in place of predictions, or offers one."""

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.names import class_name
from confusion_calculator.reading.cases import trials
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.score_columns import (
    actual_classes,
    class_of,
    holds_numbers,
    likeliest,
    score_choices,
    score_columns,
)
from confusion_calculator.reading.cases.table import CaseTable, the_only
from confusion_calculator.reading.cases.trials import holds_scores
from confusion_calculator.reading.numbers import is_fraction
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.words import cue_of

# With fewer cases than this, a threshold of 0.5 may separate the classes perfectly by luck.
_TOO_MANY_FOR_LUCK = 30


def _actual_beside_scores(plan: Plan) -> int | None:
    """The plan's actual column, or else the only free column with two labels."""
    table = plan.table
    if plan.actual is not None:
        return plan.actual
    free = list(plan.free)[: trials.MOST_TRIED]
    two = [j for j in free if len(actual_classes(table, j)) == 2 and not holds_scores(table.values(j))]
    return the_only(two) if len(table.sample) > 3 else None


def with_scores(plan: Plan, options: ReadOptions) -> Plan:
    """The plan with a column of scores, if scores were asked for or are plainly all that the model gave."""
    table, asked = plan.table, options.wants_scores
    if (actual := _actual_beside_scores(plan)) is None:
        if asked:
            raise plan.question("The column names do not tell which holds the actual classes. Choose it.")
        return plan
    classes, predicted, score = actual_classes(table, actual), plan.predicted, plan.score
    if predicted is not None and (predicted in (score, plan.second_score) or _is_scored(table, predicted, classes)):
        # The column that was taken for predictions holds scores.
        if score is None and predicted != plan.second_score:
            score = predicted if options.predicted else _of_the_positive_class(plan, actual, predicted, options)
        predicted = None
    if not asked and (predicted is not None or options.keep or holds_scores(classes)):
        return plan
    named, unnamed = score_columns(
        table, actual, [predicted, *plan.of("count", "by", "second_score", "unit", "weight")]
    )
    alike = [j for j in trials.alike(plan, actual) if not trials.is_named_for_numbering(plan.free[j])]
    if score is None:
        measured = unnamed if len(unnamed) == 1 and (asked or holds_scores(table.values(unnamed[0]))) else []
        score = likeliest(table, named or measured, classes, options.positive)
        # Unless scores were asked for, a column that may be the model's labels wins, and classes are not merged.
        labelled = any(len(table.classes(j)) > 1 and table.classes(j) <= table.classes(actual) for j in alike)
        if not asked and (labelled or (len(classes) > 2 and not options.positive)):
            return plan
    if score is None and asked:
        raise plan.question("Choose the column of scores.", score_choices(table, actual, [*named, *unnamed]))
    if score is None or not (asked or plan.actual is not None or named or len(table.names) == 2):
        return plan
    for key in ("second", "recode"):
        if getattr(options, key):
            raise InputError(f"{key} is for predicted labels, but these results come from scores. Leave it out.", key)
    if predicted is None:
        predicted = the_only([j for j in alike if j != score and _may_be_predictions(table, actual, j)])
    scored = plan.giving(actual=actual, score=score, predicted=predicted, second=None)
    actual_unnamed, score_unnamed = plan.actual is None, score not in (*named, plan.score, plan.predicted)
    if table.has_header and (actual_unnamed or score_unnamed):
        return _with_guesses_checked(scored, actual_unnamed, score_unnamed)
    return scored


def with_ranked_scores(plan: Plan, options: ReadOptions) -> Plan:
    """The plan with the ranked models' columns as scores, if they hold scores and not labels."""
    table, models = plan.table, tuple(plan.of("model"))
    classes = [] if plan.actual is None else actual_classes(table, plan.actual)
    if not (options.wants_scores or (classes and any(_is_scored(table, j, classes) for j in models))):
        return plan
    for j in models:
        if not holds_numbers(table.values(j)):
            message = f"{quoted(table.names[j])} holds labels, and a ranking takes labels or scores, but not both."
            raise InputError(f"{message} Choose columns of one kind.", "model")
    return plan.giving(score=models, predicted=None)


def _of_the_positive_class(plan: Plan, actual: int, column: int, options: ReadOptions) -> int:
    """The positive class's column if each class has one, as in ".pred_0" and ".pred_1", and otherwise this one."""
    table, classes = plan.table, actual_classes(plan.table, actual)
    named = score_columns(table, actual, ())[0] if class_of(table.names[column], classes) else []
    likely = likeliest(table, named, classes, options.positive)
    return column if likely is None else likely


def _may_be_predictions(table: CaseTable, actual: int, column: int) -> bool:
    """Whether a column of labels is named for an axis, or goes with the actual classes."""
    told = cue_of(table.names[column]) or trials.goes_with(table, actual, column)
    return bool(told) and trials.holds_labels(table, column)


def _with_guesses_checked(plan: Plan, actual_unnamed: bool, score_unnamed: bool) -> Plan:
    """Check that columns taken only for want of others behave as classes and their scores, and add a doubt for each."""
    actual, score = plan.title(0), plan.title(1)
    sides = sorted(trials.numbers_by_class(plan.table, *plan.labels[:2]), key=max)
    confirmed = [plan.as_guessed(f"{actual} is actual, and {score} holds the scores")]
    if len(sides) == 2 and not trials.tells_apart(*sides):
        message = f"The names do not say that {score} is a score for {actual}, and it does not tell its classes apart."
        raise plan.question(f"{message} Choose the columns.", confirmed)
    is_cut_at_half = (
        len(sides) == 2 and 0 <= min(sides[0]) <= max(sides[0]) <= 0.5 <= min(sides[1]) <= max(sides[1]) <= 1
    )
    if actual_unnamed and is_cut_at_half and sum(map(len, sides)) >= _TOO_MANY_FOR_LUCK:
        message = f"{actual} is just {score} cut at a half, so it may be the prediction and not the truth."
        raise plan.question(f"{message} Choose the column of actual classes.", confirmed)
    if actual_unnamed:
        plan = plan.doubting(f"No column is named as the truth. {actual} was taken, as the only one with two labels.")
    if score_unnamed:
        plan = plan.doubting(f"No column is named as a score. {score} was taken, as the only one of measurements.")
    return plan


def _is_scored(table: CaseTable, column: int, classes: list[str]) -> bool:
    """Whether a column of predictions for two classes holds scores, though it may have been cut to few digits."""
    values = set(table.values(column))
    strays = [value for value in values if is_fraction(value) and class_name(value) not in classes]
    return len(classes) <= 2 and holds_numbers(list(values)) and bool(strays) and len(values) > len(classes)
