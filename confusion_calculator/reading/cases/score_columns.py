"""Which columns hold scores, and which class a column's name speaks of."""

from collections import Counter
from collections.abc import Collection, Sequence

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.names import class_name, folded, natural_order
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.trials import holds_scores
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.numbers import is_figure, is_fraction, is_number
from confusion_calculator.reading.outcomes import Choice
from confusion_calculator.reading.words import is_margin, is_score_name

MOST_COLUMNS, _MOST_CHOICES = 300, 8


def holds_numbers(values: Sequence[str]) -> bool:
    others = [value for value in values if not is_number(value)]
    return len(values) - len(others) > sum(not is_figure(value) for value in others)


def class_of(name: str, classes: Collection[str]) -> str | None:
    """The class in a name such as "cat", "prob_cat", ".pred_cat" or "P(cat)"."""
    subject = [word for word in words_of(name) if word not in lexicon.SCORE_FILLER]
    exact = [label for label in classes if folded(label) == folded(name)]
    found = exact or [
        label
        for label in classes
        if subject and subject == [word for word in words_of(label) if word not in lexicon.SCORE_FILLER]
    ]
    return found[0] if len(found) == 1 else None


def actual_classes(table: CaseTable, actual: int) -> list[str]:
    """Those of the first rows, in one spelling each, and without what may be a gap or a closing remark."""
    uses = Counter(table.values(actual))
    names = sorted(class_name(cell) for cell in uses if uses[cell] > 1 or not (is_margin(cell) or len(cell) > 40))
    known = (name for name in names if not is_missing(name))
    return sorted({folded(name).removesuffix("."): name for name in reversed([*known])}.values(), key=natural_order)


def score_columns(table: CaseTable, actual: int, taken: Collection[int | None]) -> tuple[list[int], list[int]]:
    """The columns whose names say that they hold scores, and the other columns of measurements."""
    classes, named, others = actual_classes(table, actual), [], []
    taken = {*taken, *table.grid.truth_columns}
    for j, name in enumerate(table.names[:MOST_COLUMNS]):
        words = words_of(name)
        if j == actual or j in taken or not lexicon.NOT_SCORES.isdisjoint(words) or not holds_numbers(table.values(j)):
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
            others.append(j)
    return named, others


def _is_index(table: CaseTable, column: int) -> bool:
    return not table.header.at(column) and not holds_scores(table.values(column))


def likeliest(table: CaseTable, columns: list[int], classes: list[str], positive: str | None) -> int | None:
    """The one column, or of a column for each class, the positive class's."""
    classed = [j for j in columns if class_of(table.names[j], classes)]
    own = {class_of(table.names[j], classes): j for j in classed}
    if len(own) < max(2, len(classed)):
        return columns[0] if len(columns) == 1 else None
    if positive:
        return own.get(class_of(positive, classes))
    told = positive_of(classes)
    return None if len(classes) > 2 else classed[0] if told is None else own.get(classes[told])


def score_choices(table: CaseTable, actual: int, columns: Sequence[int]) -> list[Choice]:
    classes, choices = actual_classes(table, actual), []
    for name in (table.names[j] for j in columns[:_MOST_CHOICES]):
        text, query = f"Use the scores in {quoted(name)}", {"actual": table.names[actual], "score": name}
        if label := class_of(name, classes):
            text += f": {quoted(label)} against the rest" if len(classes) > 2 else ""
            query["positive"] = label
        choices.append(Choice(text, query))
    return choices
