"""Takes a column of scores in place of predictions, or offers one."""

from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.chosen import Chosen, find
from confusion_calculator.reading.cases.count_column import which_count
from confusion_calculator.reading.cases.score_columns import (
    actual_classes,
    holds_numbers,
    holds_scores,
    likeliest,
    score_choices,
    score_columns,
)
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.names import class_name
from confusion_calculator.reading.numbers import is_fraction
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice


def _actual_beside_scores(chosen: Chosen, score: int | None) -> int | None:
    """The one that is named so, or else the only column with two labels."""
    table = chosen.table
    if chosen.actual is not None and chosen.actual != score:
        return chosen.actual
    free = [j for j in range(min(len(table.names), 60)) if j not in (score, chosen.predicted, chosen.count)]
    two = [j for j in free if len(actual_classes(table, j)) == 2 and not holds_scores(table.values(j))]
    return two[0] if len(two) == 1 and len(table.sample) > 3 else None


def ways_to_scores(chosen: Chosen) -> list[Choice]:
    if (actual := _actual_beside_scores(chosen, None)) is None:
        return []
    named, others = score_columns(chosen.table, actual, [chosen.count])
    few = len(actual_classes(chosen.table, actual)) <= 2
    return score_choices(chosen.table, actual, [*named, *others] if few else named)


def with_scores(chosen: Chosen, options: ReadOptions) -> Chosen | None:
    """None unless scores were asked for, or are plainly all that the model gave."""
    table, asked = chosen.table, options.wants_scores
    score, second = (find(table, name) if name else None for name in (options.score, options.second_score))
    actual = _actual_beside_scores(chosen, score)
    if actual is None:
        if asked:
            raise chosen.question("The column names do not tell which holds the actual classes. Choose it.")
        return None
    classes, own = actual_classes(table, actual), chosen.predicted
    if own is not None and (own in (score, second) or _is_scored(table, own, classes)):
        score, own = own if score is None and own != second else score, None
    if not asked and (own is not None or options.keep or holds_scores(classes)):
        return None
    named, others = score_columns(table, actual, [chosen.count, chosen.by, own, second])
    if score is None:
        measured = others if len(others) == 1 and (asked or holds_scores(table.values(others[0]))) else []
        score = likeliest(table, named or measured, classes, options.positive)
        # Labels that may be the model's own come first, and many classes are not made two unasked.
        alike = any(set() < table.classes(j) <= table.classes(actual) for j in list(chosen.free)[:60] if j != actual)
        if not asked and (alike or (len(classes) > 2 and not options.positive)):
            return None
    if score is None:
        if asked:
            raise chosen.question("Choose the column of scores.", score_choices(table, actual, [*named, *others]))
        return None
    if not (asked or chosen.actual is not None or named or len(table.names) == 2):
        return None
    if len({actual, score, second}) < 3:
        raise chosen.question("One column was chosen twice. Choose a different column for each part.")
    found = Chosen(table, actual, score, second, chosen.count, scored=True, own_label=own, by=chosen.by)
    counts = [j for j, name in found.free.items() if lexicon.COUNT.fullmatch(name)]
    if options.count is None and counts:
        raise which_count(found, counts, likely=True)
    return found


def _is_scored(table: CaseTable, column: int, classes: list[str]) -> bool:
    """Whether a column of predictions for two classes holds scores, though it may have been cut to few digits."""
    values = set(table.values(column))
    strays = [value for value in values if is_fraction(value) and class_name(value) not in classes]
    return len(classes) <= 2 and holds_numbers(list(values)) and bool(strays) and len(values) > len(classes)
