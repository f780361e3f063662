"""Chooses the columns of a table of cases by their names and what they hold, or asks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, permutations
from typing import NamedTuple

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES, MAX_MODELS
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.score_columns import (
    actual_classes,
    holds_numbers,
    holds_scores,
    likeliest,
    score_choices,
    score_columns,
)
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.messages import listed
from confusion_calculator.reading.names import class_name, folded
from confusion_calculator.reading.numbers import is_fraction, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Axis, Choice, Columns, Question
from confusion_calculator.reading.words import Cue, cue_of, method_axis

_MOST_CHOICES = 8
_MOST_JOINED = 5
_WORDED_COUNT = re.compile(r"\d[\d,]{0,20} ?\(?[a-z]{1,12}\)?|[a-zN] ?= ?\d[\d,]{0,20}")
_WHOLE = re.compile(r"\d{1,19}(?:\.0+)?|\d{1,3}(?:[,.\s]\d{3})+")


@dataclass(frozen=True)
class Chosen:
    table: CaseTable
    actual: int | None = None
    predicted: int | None = None
    second: int | None = None
    count: int | None = None
    # Whether `predicted` and `second` hold scores, and then any column of labels that the model predicted too.
    scored: bool = False
    own_label: int | None = None
    # The other models of a ranking: a column for each, or one that names each row's model.
    ranked: tuple[int, ...] = ()
    model_names: int | None = None
    by: int | None = None

    @property
    def labels(self) -> list[int]:
        return [j for j in (self.actual, self.predicted, self.second, *self.ranked) if j is not None]

    @property
    def free(self) -> dict[int, str]:
        """The other columns, each with its name's words."""
        names = enumerate(self.table.names)
        return {j: " ".join(words_of(name)) for j, name in names if j not in (*self.labels, self.count, self.own_label)}

    @property
    def columns(self) -> Columns:
        names = self.table.names
        actual, first, second, count, by = (
            None if j is None else names[j] for j in (self.actual, self.predicted, self.second, self.count, self.by)
        )
        if self.scored:
            return Columns(names, actual, count=count, score=first, second_score=second, by=by)
        return Columns(names, actual, first, second, count, by=by, ranked=tuple(names[j] for j in self.ranked))

    def title(self, part: int) -> str:
        return quoted(self.table.names[self.labels[part]])

    def question(self, message: str, choices: Sequence[Choice] = ()) -> Question:
        return Question(f"{message} The columns are {listed(self.table.names, 40)}.", choices, self.columns)

    def other_pairs(self) -> list[Choice]:
        """The pairs of columns that hold some of the same few labels, the likeliest first."""
        table, names = self.table, self.table.names
        classes = {j: table.classes(j) for j in range(min(len(names), 60)) if not holds_scores(table.values(j))}
        few = [j for j in classes if len(classes[j]) <= min(MAX_CLASSES, max(5, len(table.sample) - 1))]

        def merit(pair: tuple[int, ...]) -> tuple[float, ...]:
            one, another = (classes[j] for j in pair)
            axes = [cue.axis if (cue := cue_of(names[j])) else method_axis(names[j]) for j in pair]
            fit = (axes[0] == "actual") + (axes[1] == "predicted") - (axes[0] == "predicted") - (axes[1] == "actual")
            kept = (pair[0] == self.actual) + (pair[1] == self.predicted)
            return kept, 2 * len(one & another) >= len(one | another), fit, pair[0] < pair[1]

        pairs = [pair for pair in permutations(few, 2) if classes[pair[0]] & classes[pair[1]]]
        best = [(names[a], names[p]) for a, p in sorted(pairs, key=merit, reverse=True)[:_MOST_CHOICES]]
        others = [pair for pair in best if pair != (self.columns.actual, self.columns.predicted)]
        return [
            Choice(f"{quoted(a)} is actual, {quoted(p)} predicted", {"actual": a, "predicted": p}) for a, p in others
        ]


def choose(table: CaseTable, options: ReadOptions) -> Chosen:
    wanted = (options.actual, options.predicted, options.second, options.count, options.by)
    actual, predicted, second, count, by = (find(table, name) if name else None for name in wanted)
    chosen = _with_models(Chosen(table, actual, predicted, second, count, by=by), options)
    options = replace(options, second="") if options.model else options
    taken = [j for j in (*chosen.labels, chosen.count) if j is not None]
    if len(set(taken)) < len(taken):
        raise chosen.question("One column was chosen twice. Choose a different column for each part.")
    chosen = _by_names(chosen, options) if table.has_header else _by_position(chosen, options)
    if not options.model and (scored := _with_scores(chosen, options)):
        return scored
    if chosen.actual is None or chosen.predicted is None:
        _refuse_worded_counts(table)
        lacking = [axis for axis, j in (("actual", chosen.actual), ("predicted", chosen.predicted)) if j is None]
        pairs, scores = chosen.other_pairs(), _ways_to_scores(chosen)
        raise chosen.question(
            f"The column names do not tell which holds the {' and which the '.join(lacking)} classes. "
            f"Choose {'them' if len(lacking) > 1 else 'it'}{', or a column of scores' if scores else ''}.",
            [*_ranking_on_offer(chosen), *pairs, *scores],
        )
    return replace(chosen, count=_count_column(chosen)) if options.count is None and chosen.count is None else chosen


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


def _actual_beside_scores(chosen: Chosen, score: int | None) -> int | None:
    """The one that is named so, or else the only column with two labels."""
    table = chosen.table
    if chosen.actual is not None and chosen.actual != score:
        return chosen.actual
    free = [j for j in range(min(len(table.names), 60)) if j not in (score, chosen.predicted, chosen.count)]
    two = [j for j in free if len(actual_classes(table, j)) == 2 and not holds_scores(table.values(j))]
    return two[0] if len(two) == 1 and len(table.sample) > 3 else None


def _ways_to_scores(chosen: Chosen) -> list[Choice]:
    if (actual := _actual_beside_scores(chosen, None)) is None:
        return []
    named, others = score_columns(chosen.table, actual, [chosen.count])
    few = len(actual_classes(chosen.table, actual)) <= 2
    return score_choices(chosen.table, actual, [*named, *others] if few else named)


def _with_scores(chosen: Chosen, options: ReadOptions) -> Chosen | None:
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
        raise _which_count(found, counts, likely=True)
    return found


def _is_scored(table: CaseTable, column: int, classes: list[str]) -> bool:
    """Whether a column of predictions for two classes holds scores, though it may have been cut to few digits."""
    values = set(table.values(column))
    strays = [value for value in values if is_fraction(value) and class_name(value) not in classes]
    return len(classes) <= 2 and holds_numbers(list(values)) and bool(strays) and len(values) > len(classes)


def find(table: CaseTable, name: str) -> int:
    alike = [j for j, known in enumerate(table.names) if folded(known) == folded(class_name(name))]
    if name not in table.names and len(alike) != 1:
        raise Chosen(table).question(f"There is no column called {quoted(name)}. Choose another.")
    return table.names.index(name) if name in table.names else alike[0]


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


class CodedPairs(NamedTuple):
    """Rows of three bare whole numbers that could be two labels and their count."""

    count_column: int
    rows: int
    # Whether every pair of the codes is listed.
    complete: bool


def coded_pairs(table: CaseTable) -> CodedPairs | None:
    # A line of words that is too short for a row is a remark.
    rows = [row for row in table.sample if is_number(row[0]) or len(row) - row.count("") > 2]
    if table.has_header or not all(len(row) == 3 and all(cell.lstrip("-").isdecimal() for cell in row) for row in rows):
        return None
    for count, a, p in ((2, 0, 1), (0, 1, 2)):
        codes = {row[j] for row in rows for j in (a, p)}
        if len({(row[a], row[p]) for row in rows}) < len(rows) or all(row[count] in codes for row in rows):
            continue
        small = codes <= set("0123") and (len(codes) == 2 or {row[a] for row in rows} == {row[p] for row in rows})
        dense = len(rows) > 3 and 2 * len(rows) > len(codes) ** 2
        if dense or (len(rows) == 3 and small and all(int(row[count]) for row in rows)):
            return CodedPairs(count, len(rows), len(rows) == len(codes) ** 2)
    return None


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


def _count_column(chosen: Chosen) -> int | None:
    """Finds the column of counts in long form, where a row stands for many cases."""
    table, free, repeats = chosen.table, chosen.free, chosen.table.repeats(chosen.labels)
    if named := [j for j, name in free.items() if lexicon.COUNT.fullmatch(name)]:
        if len(named) == 1 and (repeats == 1 or _is_grouped(chosen, named[0])):
            return named[0]
        raise _which_count(chosen, named, likely=True)
    likely = [j for j, name in free.items() if lexicon.LIKELY_COUNT.fullmatch(name) and _could_count(table.values(j))]
    # A first column without a name is a data frame's index, in any order once the rows were shuffled.
    likely = [j for j in likely if j or table.header.at(0) or not table.has_header]
    # Whole numbers may be counts under any name: a count of ids is headed "id".
    whole = (j for j in free if _could_count(values := table.values(j)) and not _are_ids(free[j], values))
    if repeats > 1:
        # A few long forms may have been joined, each of which lists a pair once.
        if likely and (_is_grouped(chosen, likely[0]) if len(free) > 1 else repeats <= _MOST_JOINED):
            raise _which_count(chosen, likely, likely=True)
        if len(free) <= 4 and (stacked := [j for j in whole if _is_stacked(chosen, j)]):
            raise _which_count(chosen, stacked, likely=True)
        return None
    if shares := [table.names[j] for j, name in free.items() if lexicon.SHARE.fullmatch(name)]:
        raise InputError(f"{quoted(shares[0])} holds shares, not counts. Give the count of each pair.")
    if len(likely) == 1 and len(free) <= 2:
        return likely[0]
    # Cases would soon repeat a pair.
    named = [j for j, name in free.items() if j and lexicon.LIKELY_COUNT.fullmatch(name) and table.values(j)]
    numbered = [j for j in named if all(map(_WHOLE.fullmatch, table.values(j)))]
    if (len(free) <= 2 or len(table.sample) > 3) and (doubtful := likely or list(whole) or numbered):
        raise _which_count(chosen, doubtful, bool(likely))
    return None


def _which_count(chosen: Chosen, columns: list[int], likely: bool) -> Question:
    names, none = [chosen.table.names[j] for j in columns[:_MOST_CHOICES]], Choice("One case a row", {"count": ""})
    choices = [Choice(f"{quoted(name)} counts the cases", {"count": name}) for name in names]
    return chosen.question(
        f"{listed(names)} may say how many cases each row stands for. "
        "Choose the count column, or none if each row is one case.",
        [*choices, none] if likely else [none, *choices],
    )


def _could_count(values: list[str]) -> bool:
    """Whole numbers, unless they run on as row numbers do."""
    if not values or not all(map(_WHOLE.fullmatch, values)):
        return False
    numbers = [int(re.sub(r"\.0{1,2}$|\D", "", value)[:30]) for value in values]
    return numbers != list(range(numbers[0], numbers[0] + len(numbers)))


def _are_ids(name: str, values: list[str]) -> bool:
    rising = all((len(one), one) < (len(after), after) for one, after in pairwise(values))
    return set(values) <= {"0", "1"} or ("id" in name.split() and rising)


def _is_stacked(chosen: Chosen, count: int) -> bool:
    """Whether all the other columns part the rows into tables, each of which lists several pairs once."""
    table, others = chosen.table, [j for j in chosen.free if j != count]
    tables = {tuple(map(row.at, others)) for row in table.sample}
    return len(table.sample) > 2 * len(tables) and table.repeats([*chosen.labels, *others]) == 1


def _is_grouped(chosen: Chosen, count: int) -> bool:
    """Whether pairs repeat only because they were also grouped by something else, such as a fold."""
    table, others = chosen.table, [j for j in chosen.free if j != count]
    groups = [j for j in others[:20] if 2 * len(set(table.values(j))) <= len(table.sample)]
    return not others or table.repeats([*chosen.labels, *groups]) == 1
