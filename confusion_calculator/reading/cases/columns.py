"""Chooses the columns of a table of cases by their names and what they hold, or asks."""

import re
from dataclasses import replace

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES, MAX_MODELS
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.chosen import Chosen, find
from confusion_calculator.reading.cases.count_column import CodedPairs, coded_pairs, count_column
from confusion_calculator.reading.cases.score_choice import ways_to_scores, with_scores
from confusion_calculator.reading.cases.score_columns import (
    holds_scores,
)
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.messages import listed
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Axis, Choice
from confusion_calculator.reading.words import Cue, cue_of

_WORDED_COUNT = re.compile(r"\d[\d,]{0,20} ?\(?[a-z]{1,12}\)?|[a-zN] ?= ?\d[\d,]{0,20}")


def choose(table: CaseTable, options: ReadOptions) -> Chosen:
    wanted = (options.actual, options.predicted, options.second, options.count, options.by)
    actual, predicted, second, count, by = (find(table, name) if name else None for name in wanted)
    chosen = _with_models(Chosen(table, actual, predicted, second, count, by=by), options)
    options = replace(options, second="") if options.model else options
    taken = [j for j in (*chosen.labels, chosen.count) if j is not None]
    if len(set(taken)) < len(taken):
        raise chosen.question("One column was chosen twice. Choose a different column for each part.")
    chosen = _by_names(chosen, options) if table.has_header else _by_position(chosen, options)
    if not options.model and (scored := with_scores(chosen, options)):
        return scored
    if chosen.actual is None or chosen.predicted is None:
        _refuse_worded_counts(table)
        lacking = [axis for axis, j in (("actual", chosen.actual), ("predicted", chosen.predicted)) if j is None]
        pairs, scores = chosen.other_pairs(), ways_to_scores(chosen)
        raise chosen.question(
            f"The column names do not tell which holds the {' and which the '.join(lacking)} classes. "
            f"Choose {'them' if len(lacking) > 1 else 'it'}{', or a column of scores' if scores else ''}.",
            [*_ranking_on_offer(chosen), *pairs, *scores],
        )
    return replace(chosen, count=count_column(chosen)) if options.count is None and chosen.count is None else chosen


def _with_models(chosen: Chosen, options: ReadOptions) -> Chosen:
    models = list(dict.fromkeys(find(chosen.table, name) for name in options.model))
    if models and (options.second or options.wants_scores):
        raise InputError("A ranking takes predicted labels, and neither scores nor a second column.", "model")
    if len(models) == 1:
        return replace(chosen, model_names=models[0])
    models = list(dict.fromkeys([*([] if chosen.predicted is None else [chosen.predicted]), *models]))
    if len(models) > MAX_MODELS:
        raise InputError(f"A ranking takes at most {MAX_MODELS} models, not {len(models):,}.", "model")
    return replace(chosen, predicted=models[0], ranked=tuple(models[1:])) if models else chosen


def _ranking_on_offer(chosen: Chosen) -> list[Choice]:
    """For the columns that hold the same labels as the actual one."""
    if chosen.actual is None:
        return []
    table, classes = chosen.table, chosen.table.classes(chosen.actual)
    alike = (j for j in list(chosen.free)[:200] if 2 * len(classes & (own := table.classes(j))) > len(classes | own))
    names = [table.names[j] for j in alike if _holds_labels(table, j)]
    query: dict[str, str | list[str]] = {"actual": table.names[chosen.actual], "model": names}
    return [Choice(f"Rank {listed(names)} as models", query)] if 2 < len(names) <= MAX_MODELS else []


def _refuse_worded_counts(table: CaseTable) -> None:
    """A matrix whose counts come with words, as in "a = 50" or "50 cases", has no columns of labels to choose."""
    cells = [cell for row in table.sample[:MAX_CLASSES] for cell in row[1:MAX_CLASSES] if cell]
    worded = list(filter(_WORDED_COUNT.fullmatch, cells))
    square = len(table.sample) <= len(table.names) + 1 and len(set(cells)) > 3
    if square and worded and len(worded) + sum(map(is_number, cells)) == len(cells):
        raise InputError(f"The cell {quoted(worded[0])} holds more than a count. Leave only the number in each cell.")


def _holds_labels(table: CaseTable, column: int) -> bool:
    return lexicon.NOT_LABELS.isdisjoint(words_of(table.names[column])) and not holds_scores(table.values(column))


def _fitting(chosen: Chosen, axis: Axis) -> list[int]:
    """The free columns whose names best fit an axis."""
    table, ranks = chosen.table, {}
    known = table.classes(chosen.labels[0]) if chosen.labels else None
    graders = _graders(table) if axis == "predicted" else set()
    for j, name in enumerate(table.names):
        cue = Cue("predicted", 1, False) if j in graders else cue_of(name)
        if cue and cue.axis == axis and j not in (*chosen.labels, chosen.count):
            # "pred" and "pred_new" rank alike, since they may be two models.
            shares = known is None or not known.isdisjoint(table.classes(j))
            ranks[j] = _holds_labels(table, j), shares, cue.strength, cue.alone and axis == "actual"
    return [j for j, rank in ranks.items() if rank == max(ranks.values())]


def _graders(table: CaseTable) -> set[int]:
    """A grader's label is the prediction where a person's is the truth, and no other column is surely one."""
    graders = {j for j, name in enumerate(table.names) if lexicon.GRADER.fullmatch(" ".join(words_of(name)))}
    others = {j: cue for j, name in enumerate(table.names) if graders and j not in graders and (cue := cue_of(name))}
    if any(cue.axis == "predicted" and (cue.strength == 3 or _is_yes_or_no(table, j)) for j, cue in others.items()):
        return set()
    return graders if any(cue.axis == "actual" and cue.strength + cue.alone > 1 for cue in others.values()) else set()


def _is_yes_or_no(table: CaseTable, column: int) -> bool:
    return positive_of(list(table.classes(column))) is not None


def _by_names(chosen: Chosen, options: ReadOptions) -> Chosen:
    table = chosen.table
    if chosen.actual is None:
        actuals, models = _fitting(chosen, "actual"), _fitting(chosen, "predicted")
        if len(actuals) > 1 and chosen.predicted is None and len(models) == 1:
            # Between names that fit equally well, the labels of the predictions decide.
            actuals = [j for j in _fitting(replace(chosen, predicted=models[0]), "actual") if j in actuals]
        chosen = replace(chosen, actual=actuals[0]) if len(actuals) == 1 else chosen
    models = sorted(_fitting(chosen, "predicted"), key=lambda j: _age(table.names[j]))
    if chosen.predicted is None and 1 <= len(models) <= 2:
        chosen, models = replace(chosen, predicted=models[0]), models[1:]
    elif chosen.predicted is not None:
        cue = cue_of(table.names[chosen.predicted])
        models = [j for j in models if cue and cue.axis == "predicted" and _strength(table.names[j]) >= cue.strength]
    if chosen.actual is None and chosen.predicted is not None:
        # "species" beside "predicted_species" is named for what was predicted.
        subject = [word for word in words_of(table.names[chosen.predicted]) if _strength(word) < 2 and word != "is"]
        namesakes = [j for j, name in chosen.free.items() if subject and name.removeprefix("is ").split() == subject]
        chosen = replace(chosen, actual=namesakes[0]) if len(namesakes) == 1 else chosen
    if options.second is None and chosen.actual is not None and len(models) == 1 and _holds_labels(table, models[0]):
        alike = table.classes(chosen.actual) & table.classes(models[0]) or _is_yes_or_no(table, models[0])
        chosen = replace(chosen, second=models[0]) if alike else chosen
    if len(table.names) == 2 and (options.actual or options.predicted) and len(chosen.labels) == 1:
        rest = 1 - chosen.labels[0]
        chosen = replace(chosen, actual=rest) if chosen.actual is None else replace(chosen, predicted=rest)
    return chosen


def _strength(name: str) -> int:
    return cue.strength if (cue := cue_of(name)) else -1


def _age(name: str) -> int:
    words = set(words_of(name))
    return bool(words & lexicon.LATER) - bool(words & lexicon.EARLIER)


def _by_position(chosen: Chosen, options: ReadOptions) -> Chosen:
    """Two columns of words that share some, and perhaps their counts, need no header."""
    table = chosen.table
    if chosen.labels or len(table.names) not in (2, 3):
        return chosen
    coded = CodedPairs(2, len(table.sample), complete=True) if table.grid.pairs else coded_pairs(table)
    if options.count is None and coded and (coded.rows == 3 or (coded.count_column == 2 and coded.complete)):
        return Chosen(table, 0, 1, count=2) if coded.count_column == 2 else Chosen(table, 1, 2, count=0)
    if all(map(is_number, table.values(0))) or table.classes(0).isdisjoint(table.classes(1)):
        return chosen
    paired = replace(chosen, actual=0, predicted=1)
    return paired if len(table.names) == 2 or table.repeats(paired.labels) == 1 else chosen
