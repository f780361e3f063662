"""Which columns hold scores, and which class a column's name speaks of."""

from collections import Counter
from collections.abc import Collection, Sequence

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.names import class_name, folded, natural_order
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.plan import MOST_CHOICES
from confusion_calculator.reading.cases.table import CaseTable, the_only
from confusion_calculator.reading.cases.trials import holds_scores
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.numbers import is_figure, is_fraction, is_number
from confusion_calculator.reading.outcomes import Choice
from confusion_calculator.reading.words import is_margin, is_score_name

# Only this many of the first columns are searched for scores or labels.
MOST_COLUMNS = 300
# A longer text that comes only once is a remark under the table.
_LONGEST_LONE_CLASS = 40


def holds_numbers(values: Sequence[str]) -> bool:
    """Whether more of the values are numbers than are words."""
    non_numbers = [value for value in values if not is_number(value)]
    return len(values) - len(non_numbers) > sum(not is_figure(value) for value in non_numbers)


def class_of(name: str, classes: Collection[str]) -> str | None:
    """The class in a name such as "cat", "prob_cat", ".pred_cat" or "P(cat)"."""
    matches = [label for label in classes if folded(label) == folded(name)]
    if not matches and (subject := _subject(name)):
        matches = [label for label in classes if _subject(label) == subject]
    return the_only(matches)


def _subject(name: str) -> list[str]:
    """A name's words, less those such as "prob" that only say that it is a score."""
    return [word for word in words_of(name) if word not in lexicon.SCORE_FILLER]


def actual_classes(table: CaseTable, actual: int) -> list[str]:
    """The classes in the first rows of a column, in one spelling each, without gaps or closing remarks."""
    uses = Counter(table.values(actual))
    names = sorted(
        class_name(cell) for cell in uses if uses[cell] > 1 or not (is_margin(cell) or len(cell) > _LONGEST_LONE_CLASS)
    )
    known = (name for name in names if not is_missing(name))
    return sorted({folded(name).removesuffix("."): name for name in reversed([*known])}.values(), key=natural_order)


def score_columns(table: CaseTable, actual: int, taken: Collection[int | None]) -> tuple[list[int], list[int]]:
    """The columns whose names say that they hold scores, and the other columns of measurements."""
    classes, named, measured = actual_classes(table, actual), [], []
    taken = {actual, *taken, *table.grid.truth_columns}
    for j, name in enumerate(table.names[:MOST_COLUMNS]):
        words = words_of(name)
        if j in taken or not lexicon.NOT_SCORES.isdisjoint(words) or not holds_numbers(table.values(j)):
            continue
        values = table.values(j)
        if is_score_name(name) or (class_of(name, classes) and any(map(is_fraction, values))):
            named.append(j)
        elif (
            len(set(values)) > 2
            and lexicon.TRAITS.isdisjoint(words)
            and not lexicon.WEIGHT.fullmatch(" ".join(words))
            and not _is_index(table, j)
        ):
            measured.append(j)
    return named, measured


def _is_index(table: CaseTable, column: int) -> bool:
    """Whether a column has no name and holds no scores, like a data frame's index."""
    return not table.header.at(column) and not holds_scores(table.values(column))


def likeliest(table: CaseTable, columns: list[int], classes: list[str], positive: str | None) -> int | None:
    """The column of scores to take: the only one, or the positive class's where each class has one."""
    classed = [j for j in columns if class_of(table.names[j], classes)]
    column_of = {class_of(table.names[j], classes): j for j in classed}
    if len(column_of) < max(2, len(classed)):
        return the_only(columns)
    if positive:
        return column_of.get(class_of(positive, classes))
    if len(classes) > 2:
        return None
    sought = positive_of(classes)
    return classed[0] if sought is None else column_of.get(classes[sought])


def score_choices(table: CaseTable, actual: int, columns: Sequence[int]) -> list[Choice]:
    """An offer to use each of these columns as scores."""
    classes, choices = actual_classes(table, actual), []
    for name in (table.names[j] for j in columns[:MOST_CHOICES]):
        text, query = f"Use the scores in {quoted(name)}", {"actual": table.names[actual], "score": name}
        if label := class_of(name, classes):
            query["positive"] = label
            if len(classes) > 2:
                text += f": {quoted(label)} against the rest"
        choices.append(Choice(text, query))
    return choices
