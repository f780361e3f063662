"""Chooses the columns of a table of cases by their names, or asks."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.reading.case_table import CaseTable
from confusion_calculator.reading.long_form import lists_every_pair
from confusion_calculator.reading.names import class_name, folded
from confusion_calculator.reading.notes import listed
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Columns, ColumnsQuestion
from confusion_calculator.reading.table import cell_at
from confusion_calculator.reading.words import Cue, Role, cue_of, polarity, words_of

_PREVIEW_ROWS = 5
_NOT_LABELS = re.compile(
    r"prob|proba|probs|probability|probabilities|score|scores|confidence|conf|logit|logits|time|timestamp"
    r"|date|at|correct|match|version|count|path|file|filename|url|reason|reasoning|rationale|explanation|tokens|latency"
)
_COUNT = re.compile(r"(?:count|counts|cnt|n|freq|frequency|anzahl|effectif|nombre)(?: star| 1)?")
_MAYBE_COUNT = re.compile(
    r"(?:.* )?(?:count|cnt|n|num|number|total|cases|size|len|rows|records|sum|value)(?: .*)?"
    r"|f 0|col \d|column(?: \d)?|no column name|0"
)
_WORDED_COUNT = re.compile(r"\d[\d,]{0,20} ?\(?[a-z]{1,12}\)?|[a-zN] ?= ?\d[\d,]{0,20}")
_SHARE = re.compile(r"proportion|prop|percent|percentage|pct|share|fraction")
_GROUP = re.compile(r"(?:model|classifier|split|set|subset|partition|dataset|run|epoch|threshold)(?: name| id)?")
_GRADER = re.compile(
    r"verdict|(?:llm |auto )?(?:judge|grader|autograder)"
    r"|(?:llm |auto )?(?:judge|grader|llm|ai|gpt(?: \d+)?) (?:label|verdict|grade|rating|judge?ment|pass|score)"
)
_EARLIER = frozenset(("old", "baseline", "base", "before", "current", "champion", "previous"))
_LATER = frozenset(("new", "candidate", "after", "challenger"))


@dataclass(frozen=True)
class Choice:
    table: CaseTable
    actual: int | None = None
    predicted: int | None = None
    second: int | None = None
    count: int | None = None

    @property
    def label_columns(self) -> list[int]:
        return [j for j in (self.actual, self.predicted, self.second) if j is not None]

    def columns(self) -> Columns:
        names = self.table.names
        preview = tuple(
            tuple(class_name(cell_at(row, j)[:80]) for j in range(len(names)))
            for row in self.table.sample[:_PREVIEW_ROWS]
        )
        taken = (self.actual, self.predicted, self.second, self.count)
        return Columns(names, preview, *(None if j is None else names[j] for j in taken))

    def pooled(self) -> list[str]:
        """The other columns that tell models or data sets apart, and hold more than one."""
        table = self.table
        return [
            name
            for j, name in enumerate(table.names)
            if j not in self.label_columns
            and _GROUP.fullmatch(" ".join(words_of(name)))
            and len(set(table.values(j))) > 1
        ]

    def question(self, message: str) -> ColumnsQuestion:
        return ColumnsQuestion(f"{message} The columns are {listed(self.table.names, 40)}.", self.columns())


def choose(table: CaseTable, options: ReadOptions) -> Choice:
    wanted = (options.actual, options.predicted, options.second, options.count)
    choice = Choice(table, *(_find(table, name) if name else None for name in wanted))
    taken = [j for j in (*choice.label_columns, choice.count) if j is not None]
    if len(set(taken)) < len(taken):
        raise choice.question("One column was chosen twice. Choose a different column for each part.")
    choice = _with_labels(choice, options) if table.has_header else _by_position(choice, options)
    if choice.actual is None or choice.predicted is None:
        _refuse_worded_counts(table)
        lacking = [role for role, j in (("actual", choice.actual), ("predicted", choice.predicted)) if j is None]
        raise choice.question(
            f"The column names do not tell which holds the {' and which the '.join(lacking)} classes. "
            f"Choose {'them' if len(lacking) > 1 else 'it'}."
        )
    return _with_count(choice) if options.count is None else choice


def _refuse_worded_counts(table: CaseTable) -> None:
    """A matrix whose counts come with words, as in "a = 50" or "50 cases", has no columns of labels to choose."""
    cells = [cell for row in table.sample[:MAX_CLASSES] for cell in row[1:MAX_CLASSES] if cell]
    worded = list(filter(_WORDED_COUNT.fullmatch, cells))
    square = len(table.sample) <= len(table.names) + 1 and len(set(cells)) > 3
    if square and worded and len(worded) + sum(map(is_number, cells)) == len(cells):
        raise InputError(f"The cell {quoted(worded[0])} holds more than a count. Leave only the number in each cell.")


def _find(table: CaseTable, name: str) -> int:
    if name in table.names:
        return table.names.index(name)
    alike = [j for j, known in enumerate(table.names) if folded(known) == folded(class_name(name))]
    if len(alike) != 1:
        raise Choice(table).question(f"There is no column called {quoted(name)}. Choose another.")
    return alike[0]


def holds_scores(values: list[str]) -> bool:
    fractions = {value for value in set(values) if is_number(value) and re.search(r"[.,]\d*[1-9]|e-", value)}
    return 2 * len({value for value in fractions if not class_name(value).isdecimal()}) > len(set(values))


def _candidates(choice: Choice, role: Role) -> list[int]:
    """The free columns whose names best fit a role."""
    table, ranks = choice.table, {}
    known = table.classes(choice.label_columns[0]) if choice.label_columns else None
    cues = list(map(cue_of, table.names))
    if role == "predicted":
        cues = _with_graders(table, cues)
    for j, (name, cue) in enumerate(zip(table.names, cues, strict=True)):
        if cue is None or cue.role != role or j in (*choice.label_columns, choice.count):
            continue
        labels = not any(map(_NOT_LABELS.fullmatch, words_of(name))) and not holds_scores(table.values(j))
        # "pred" and "pred_new" rank alike, since they may be two models.
        shares = known is None or not known.isdisjoint(table.classes(j))
        ranks[j] = labels, shares, cue.strength, cue.alone and role == "actual"
    best = max(ranks.values(), default=None)
    return [j for j, rank in ranks.items() if rank == best]


def _with_graders(table: CaseTable, cues: list[Cue | None]) -> list[Cue | None]:
    """A grader's label is the prediction where a person's is the truth, and no other column is surely one."""
    graders = {j for j, name in enumerate(table.names) if _GRADER.fullmatch(" ".join(words_of(name)))}
    others = {j: cue for j, cue in enumerate(cues) if graders and cue and j not in graders}
    judged = any(cue.role == "actual" and cue.strength + cue.alone > 1 for cue in others.values())
    predicted = any(
        cue.role == "predicted" and (cue.strength == 3 or set(map(polarity, table.classes(j))) == {True, False})
        for j, cue in others.items()
    )
    if predicted or not judged:
        return cues
    return [Cue("predicted", 1, False) if j in graders else cue for j, cue in enumerate(cues)]


def _with_labels(choice: Choice, options: ReadOptions) -> Choice:
    table = choice.table
    if choice.actual is None:
        # Predictions are judged against the actual classes and the reverse, so a first look settles one side.
        found = _candidates(choice, "predicted") if choice.predicted is None else []
        actuals = _candidates(replace(choice, predicted=found[0]) if len(found) == 1 else choice, "actual")
        surest = _candidates(replace(choice, predicted=None), "actual")
        if len(actuals) == 1 and (actuals[0] in surest or choice.predicted is not None):
            choice = replace(choice, actual=actuals[0])
        elif len(surest) == 1 and surest[0] != choice.predicted:
            choice = replace(choice, actual=surest[0])
    models = sorted(_candidates(choice, "predicted"), key=lambda j: _age(table.names[j]))
    if choice.predicted is None and 1 <= len(models) <= 2:
        choice = replace(choice, predicted=models[0])
        models = models[1:]
    elif choice.predicted is not None:
        cue = cue_of(table.names[choice.predicted])
        models = [j for j in models if cue and cue.role == "predicted" and _as_sure(table.names[j], cue.strength)]
    if choice.actual is None and len(namesakes := _namesakes(choice)) == 1:
        choice = replace(choice, actual=namesakes[0])
    open_to_second = options.second is None and choice.actual is not None
    if open_to_second and len(models) == 1 and _is_second_model(choice, models[0]):
        choice = replace(choice, second=models[0])
    if len(table.names) == 2 and (options.actual or options.predicted) and len(choice.label_columns) == 1:
        rest = 1 - choice.label_columns[0]
        choice = replace(choice, actual=rest) if choice.actual is None else replace(choice, predicted=rest)
    return choice


def _namesakes(choice: Choice) -> list[int]:
    """The columns named for what was predicted, as "species" is beside "predicted_species"."""
    if choice.predicted is None:
        return []
    table = choice.table
    subjects = [[word for word in words_of(name) if word != "is"] for name in table.names]
    subject = [word for word in subjects[choice.predicted] if not _as_sure(word, 2)]
    return [j for j, words in enumerate(subjects) if subject and words == subject and j not in choice.label_columns]


def _as_sure(name: str, strength: int) -> bool:
    cue = cue_of(name)
    return cue is not None and cue.strength >= strength


def _age(name: str) -> int:
    words = set(words_of(name))
    return bool(words & _LATER) - bool(words & _EARLIER)


def _is_second_model(choice: Choice, column: int) -> bool:
    table = choice.table
    named_otherwise = any(map(_NOT_LABELS.fullmatch, words_of(table.names[column])))
    if named_otherwise or holds_scores(table.values(column)):
        return False
    shares = not table.classes(choice.label_columns[0]).isdisjoint(table.classes(column))
    return shares or {polarity(v) for v in table.values(column)} == {True, False}


def _by_position(choice: Choice, options: ReadOptions) -> Choice:
    """Two columns of words that share some, and perhaps their counts, need no header."""
    table = choice.table
    if choice.label_columns or len(table.names) not in (2, 3):
        return choice
    if options.count is None and lists_every_pair(table.sample):
        return replace(choice, actual=0, predicted=1, count=2)
    if all(map(is_number, table.values(0))) or table.classes(0).isdisjoint(table.classes(1)):
        return choice
    paired = replace(choice, actual=0, predicted=1)
    return paired if len(table.names) == 2 or _pairs_are_unique(paired) else choice


def _pairs_are_unique(choice: Choice) -> bool:
    sample = choice.table.sample
    return len({tuple(cell_at(row, j) for j in choice.label_columns) for row in sample}) == len(sample)


def _with_count(choice: Choice) -> Choice:
    """Finds the column of counts in long form, where a row stands for many cases."""
    table = choice.table
    free = {j: " ".join(words_of(name)) for j, name in enumerate(table.names) if j not in choice.label_columns}
    named = [j for j, name in free.items() if _COUNT.fullmatch(name)]
    whole = [j for j in free if _could_count(table.values(j))]
    numeric = [j for j in whole if "id" not in free[j].split() or "count" in free[j].split()]
    likely = [j for j in numeric if _MAYBE_COUNT.fullmatch(free[j])]
    if not named and _pairs_are_unique(choice):
        if shares := [table.names[j] for j, name in free.items() if _SHARE.fullmatch(name)]:
            raise InputError(f"{quoted(shares[0])} holds shares, not counts. Give the count of each pair.")
        narrow = len(free) <= 2
        named = likely if narrow else []
        # Cases soon repeat a pair, so whole numbers may be counts under any name: a count of ids is headed "id".
        doubtful = [j for j in whole if j in numeric or not _rises(table.values(j))]
        doubtful = [j for j in doubtful if not table.classes(j) <= {"0", "1"}]
        if not named and (likely or doubtful) and (narrow or len(table.sample) > 3):
            raise _count_question(choice, likely or doubtful)
    elif named and not _pairs_are_unique(choice) and not _is_grouped(choice, named[0]):
        raise _count_question(choice, named)
    elif not named and likely and len(free) > 1 and _is_grouped(choice, likely[0]):
        raise _count_question(choice, likely)
    if len(named) > 1:
        raise _count_question(choice, named)
    return replace(choice, count=named[0]) if named else choice


def _could_count(values: list[str]) -> bool:
    """Whole numbers, unless they rise as row numbers and ids do."""
    if not values or not all(re.fullmatch(r"\d{1,19}(?:\.0+)?|\d{1,3}(?:[,.\s]\d{3})+", v) for v in values):
        return False
    numbers = [int(re.sub(r"\.0{1,2}$|\D", "", value)[:30]) for value in values]
    return numbers != list(range(numbers[0], numbers[0] + len(numbers)))


def _rises(values: list[str]) -> bool:
    return all((len(one), one) < (len(after), after) for one, after in pairwise(values))


def _is_grouped(choice: Choice, count: int) -> bool:
    """Whether pairs repeat only because they were also grouped by something else, such as a fold."""
    table = choice.table
    others = [j for j in range(len(table.names)) if j != count and j not in choice.label_columns]
    groups = [j for j in others[:20] if 2 * len(set(table.values(j))) <= len(table.sample)]
    rows = {tuple(cell_at(row, j) for j in (*choice.label_columns, *groups)) for row in table.sample}
    return len(rows) == len(table.sample) or len(others) == 0


def _count_question(choice: Choice, columns: list[int]) -> ColumnsQuestion:
    names = listed([choice.table.names[j] for j in columns])
    return choice.question(
        f"{names} may say how many cases each row stands for. Choose the count column, or none if each row is one case."
    )
