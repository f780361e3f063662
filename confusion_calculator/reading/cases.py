"""Counts a table of cases into a matrix, and accounts for every row that is left out."""

import re
from collections import Counter
from dataclasses import dataclass, field

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES, MAX_NAME_LENGTH
from confusion_calculator.core.matrix import Matrix, Pairing
from confusion_calculator.core.phrases import counted
from confusion_calculator.reading.case_table import NESTED, CaseTable, Tally, TooVariedError
from confusion_calculator.reading.columns import Choice, choose, holds_scores
from confusion_calculator.reading.layouts import is_rule
from confusion_calculator.reading.names import class_name, folded, loose, natural_order
from confusion_calculator.reading.notes import listed, shortened, was
from confusion_calculator.reading.numbers import ELLIPSES, decide_style, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading, SecondModel
from confusion_calculator.reading.remarks import lone_rows, remarks_among, repeated_headers
from confusion_calculator.reading.table import cell_at
from confusion_calculator.reading.words import is_rate, is_total

# What databases, data frames and spreadsheets write for no value.
_NO_VALUE = re.compile(r"|NaN|nan|NULL|null|<NA>|\\N|(?i:[(\[<]null[)\]>])|#(?:N/[AD]|NV|[A-Z¡¿/0]{3,12}[!?])")
_NAME_OR_NO_VALUE = frozenset(("NA", "N/A", "n/a", "NAN", "Null"))
_DRESSED = re.compile(r"""tensor\((.+)\)|LABEL_(\d+)|\['?(.+?)'?\]|["'`](.+)["'`]\.?""")
_YES_AND_NO = (
    {"1", "0"},
    {"true", "false"},
    {"yes", "no"},
    {"y", "n"},
    {"t", "f"},
    {"positive", "negative"},
    {"pass", "fail"},
)
_YES = frozenset(("1", "true", "yes", "y", "t", "positive", "pass"))
# Past this many different values, a column is refused without a closer look at each.
_MOST_SPELLINGS = 50 * MAX_CLASSES


@dataclass
class _Cases:
    """How many cases have each combination of labels: actual, predicted, and any second prediction."""

    choice: Choice
    tally: Tally
    notes: list[str] = field(default_factory=list)

    def title(self, part: int) -> str:
        return quoted(self.choice.table.names[self.choice.label_columns[part]])

    @property
    def parts(self) -> range:
        return range(len(self.choice.label_columns))

    def labels(self, part: int) -> set[str]:
        return {key[part] for key in self.tally}

    def rename(self, names: dict[str, str]) -> None:
        renamed: Tally = Counter()
        for key, cases in self.tally.items():
            renamed[tuple([names.get(label, label) for label in key])] += cases
        self.tally = renamed

    def drop(self, keys: list[tuple[str, ...]]) -> int:
        return sum(self.tally.pop(key) for key in keys)


def read_cases(table: CaseTable, options: ReadOptions) -> Reading:
    if not table.sample:
        raise InputError("The table has a header but no rows under it. Give a row for each case.")
    choice = choose(table, options)
    cases = _count(choice)
    cases.rename({label: class_name(label) for part in cases.parts for label in cases.labels(part)})
    _drop_furniture(cases)
    if choice.count is None:
        _drop_remarks(cases)
    skipped = _drop_missing(cases)
    merged = not options.exact_names and _merge_spellings(cases)
    _merge_yes_and_no(cases)
    labels = sorted({label for key in cases.tally for label in key}, key=natural_order)
    _check_labels(cases, labels)

    names = table.names
    taken = f"Actual classes came from {cases.title(0)} and predictions from {cases.title(1)}."
    assumed = not table.has_header and choice.actual == 0
    notes = ["There is no header, so the first column was taken as actual." if assumed else taken]
    if choice.second is not None:
        notes.append(f"{cases.title(2)} was taken as a second model, on the same cases.")
    if choice.count is not None:
        notes.append(f"Each row was counted as many times as {quoted(names[choice.count])} says.")
    if pooled := choice.pooled():
        notes.append(f"Rows with different values of {listed(pooled)} were counted together.")
    if strays := sorted(set(labels) - cases.labels(0), key=natural_order):
        cases.notes.append(f"{listed(strays)} {was(len(strays))} predicted but never the actual class.")
        if len(cases.labels(0)) == len(cases.labels(1)) and all(map(is_number, labels)):
            cases.notes.append("The two columns may number the classes differently. If so, recode one of them.")
    return Reading(
        _matrix(cases, labels, 1),
        (*notes, *table.notes, *cases.notes),
        axes_assumed=assumed,
        merged_spellings=merged,
        skipped=skipped,
        columns=choice.columns(),
        second=None if choice.second is None else SecondModel(_matrix(cases, labels, 2), _pairing(cases)),
    )


def _count(choice: Choice) -> _Cases:
    columns = choice.label_columns + ([] if choice.count is None else [choice.count])
    try:
        cases, whole = _Cases(choice, choice.table.count(columns)), True
    except TooVariedError as stop:
        cases, whole = _Cases(choice, stop.tally), False
    for part in cases.parts:
        if len(labels := cases.labels(part)) > _MOST_SPELLINGS:
            raise _too_many(cases, part, labels, whole)
    if not whole:
        raise choice.question(
            "The chosen columns have too many different combinations of values to be classes and counts. "
            f"A matrix has at most {MAX_CLASSES} classes. Choose other columns."
        )
    if any(not ELLIPSES.isdisjoint(key) for key in cases.tally):
        raise shortened()
    return cases if choice.count is None else _weighted(cases, choice.table.names[choice.count])


def _weighted(cases: _Cases, column: str) -> _Cases:
    decision = decide_style(key[-1] for key in cases.tally)
    weighted = _Cases(cases.choice, Counter(), list(decision.notes))
    if decision.doubt:
        raise InputError(decision.doubt)
    for (*labels, cell), rows in cases.tally.items():
        if cell != column and (cell or any(labels)):
            if not cell:
                raise InputError(f"The row of {listed(labels)} has no count. Fill it in, with 0 for no cases.")
            count = decision.style.count(cell)
            if count is None:
                raise decision.style.fault(cell, f"the row of {listed(labels)}, column {quoted(column)}")
            weighted.tally[tuple(labels)] += rows * count
    return weighted


def _drop_furniture(cases: _Cases) -> None:
    """Headers that come again where files were joined, ruled lines, totals and lines such as "Accuracy, 0.9"."""
    header = tuple(cases.choice.table.names[j] for j in cases.choice.label_columns)
    if headers := repeated_headers(cases.tally, header):
        cases.drop(headers)
        cases.notes.append("The header came again among the rows, and was not counted.")
    cases.drop([key for key in cases.tally if all(map(is_rule, key))])
    predicted = cases.labels(1)
    figures = [key for key, rows in cases.tally.items() if rows == 1 and key[0] not in predicted and is_number(key[1])]
    if rates := [key for key in figures if is_rate(key[0])]:
        cases.drop(rates)
        cases.notes.append(f"{listed([key[0] for key in rates])} {was(len(rates))} left out, as not a case.")
    actual = cases.labels(0)
    if comments := [
        key for key in cases.tally if key[0].startswith("# ") and key[0] not in predicted and key[1] not in actual
    ]:
        cases.drop(comments)
        cases.notes.append("Lines that start with # were left out, as comments.")
    for word in sorted(filter(is_total, cases.labels(0) | cases.labels(1))):
        keys = [key for key in cases.tally if word in key]
        if _are_totals(cases, word, keys):
            cases.drop(keys)
            cases.notes.append("Totals were dropped.")


def _are_totals(cases: _Cases, word: str, keys: list[tuple[str, ...]]) -> bool:
    if len(keys) == 1 and keys[0][0] == word and keys[0][1] not in cases.labels(0):
        return cases.choice.count is not None or cases.tally[keys[0]] == 1
    if cases.choice.count is None or len(cases.parts) > 2:
        return False
    rest = [(key, count) for key, count in cases.tally.items() if word not in key]
    return len(keys) < 2 * MAX_CLASSES + 2 and all(
        cases.tally[actual, predicted]
        == sum(n for (a, p), n in rest if actual in (a, word) and predicted in (p, word, ""))
        for actual, predicted in keys
    )


def _drop_remarks(cases: _Cases) -> None:
    lone, classes = lone_rows(cases.tally)
    lone = [row for row in lone if row[0] and not any(map(_may_be_missing, filter(None, row)))]
    columns = cases.choice.label_columns
    first_rows = [tuple(class_name(cell_at(row, j)) for j in columns) for row in cases.choice.table.sample[:3]]
    remarks = remarks_among(lone, classes, first_rows, cases.tally.total() - len(lone))
    cases.drop(remarks)
    doubtful = [row for row in lone if row in cases.tally and all(row) and row[0] != row[1]]
    for rows, fate in (
        (remarks, "left out, as a heading or remark."),
        (doubtful, "counted as a case, with labels that no other row has. Remove any heading or remark."),
    ):
        if rows:
            cases.notes.append(f"{listed([', '.join(filter(None, row)) for row in rows])} {was(len(rows))} {fate}")


def _may_be_missing(label: str) -> bool:
    return label in _NAME_OR_NO_VALUE or bool(_NO_VALUE.fullmatch(label))


def _drop_missing(cases: _Cases) -> int:
    everywhere = set.intersection(*map(cases.labels, cases.parts))
    present = set.union(*map(cases.labels, cases.parts))
    # NA is a class where both sides use it among other words. Otherwise it is R's mark for no value.
    named = {label for label in present if not _may_be_missing(label)}
    # Among numbers, a lone point is how SAS and Stata write no value.
    if all(map(is_number, named - {"."})):
        named.discard(".")
    coded = all(is_number(label) or folded(label) in ("true", "false") for label in named)
    kept = set() if coded else everywhere & _NAME_OR_NO_VALUE
    marks = present - named - kept
    skipped = cases.drop([key for key in cases.tally if not marks.isdisjoint(key)])
    if skipped:
        noun = "row" if cases.choice.count is None else "case"
        written = f" (blank or {listed(sorted(marks - {''}))})" if marks - {""} else ""
        cases.notes.append(f"{counted(skipped, noun)} with a missing label{written} {was(skipped)} left out.")
    if kept:
        cases.notes.append(f"{listed(sorted(kept))} is in both columns, so it was read as a class, not as missing.")
    if not cases.tally:
        empty = [cases.title(part) for part in cases.parts]
        raise cases.choice.question(f"No row has a label in each of {' and '.join(empty)}. Choose other columns.")
    return skipped


def _spelling(label: str) -> str:
    # Language models often end a one-word answer with a full stop, or set it in bold.
    return re.sub(r"^(?:\*\*|<b>)(.+)(?:\*\*|</b>)(?:&nbsp;)?$", r"\1", folded(label).removesuffix("."))


def _undressed(label: str) -> str:
    """Equal for a label and what code or a language model wraps it in: [1], tensor(1), LABEL_1, +1, 01, "spam"."""
    found = _DRESSED.fullmatch(label)
    bare = found[found.lastindex or 0] if found else label
    return loose(re.sub(r"^\+?0*(?=\d+$)", "", class_name(bare))) or label


def _merge_spellings(cases: _Cases) -> bool:
    uses: Counter[str] = Counter()
    for key, count in cases.tally.items():
        for label in key:
            uses[label] += count
    actual = cases.labels(0)
    commonest: dict[str, str] = {}
    for label in sorted(uses, key=lambda label: (label not in actual, -uses[label], label)):
        commonest.setdefault(_spelling(label), label)
    # A looser likeness counts only for a prediction that is no actual class, and fits just one.
    bare = {label: _undressed(label) for label in commonest.values() if label in actual}
    fits = Counter(bare.values())
    sole = {key: label for label, key in bare.items() if fits[key] == 1}
    commonest = {key: sole.get(_undressed(label), label) for key, label in commonest.items()}
    changed = {label: kept for label in sorted(uses) if (kept := commonest[_spelling(label)]) != label}
    if changed:
        cases.rename(changed)
        cases.notes.append(f"Spellings such as {listed(next(iter(changed.items())))} were taken as one class.")
    return bool(changed)


def _merge_yes_and_no(cases: _Cases) -> None:
    """A threshold gives True and False where the labels are 1 and 0."""
    actual = {folded(label): label for label in cases.labels(0)}
    for part in cases.parts[1:]:
        predicted = {folded(label): label for label in cases.labels(part)}
        coded = set(actual) in _YES_AND_NO and any(set(predicted) <= pair for pair in _YES_AND_NO)
        if coded and actual.keys().isdisjoint(predicted):
            meaning = {key in _YES: label for key, label in actual.items()}
            names = {label: meaning[key in _YES] for key, label in sorted(predicted.items())}
            cases.rename(names)
            pairs = " and ".join(f"{quoted(old)} as {quoted(new)}" for old, new in names.items())
            cases.notes.append(f"In {cases.title(part)}, the labels were read by meaning: {pairs}.")


def _check_labels(cases: _Cases, labels: list[str]) -> None:
    columns = [cases.labels(part) for part in cases.parts]
    rows = sum(cases.tally.values())
    for part, own in enumerate(columns):
        if NESTED in own:
            raise cases.choice.question(
                f"{cases.title(part)} holds lists, but a case has one label. Choose another column."
            )
        strays = own - columns[0 if part else 1]
        scores = holds_scores(list(own)) and (len(own) > 20 or 2 * len(strays) > len(own))
        ids = len(own) == rows > 5 and 2 * len(strays) > len(own) and cases.choice.count is None
        if scores or ids or len(own) > MAX_CLASSES:
            raise _too_many(cases, part, own, True)
        if long := [label for label in sorted(own) if len(label) > MAX_NAME_LENGTH]:
            raise cases.choice.question(
                f"{cases.title(part)} holds text such as {quoted(long[0])}, but a class name has at most "
                f"{MAX_NAME_LENGTH} characters. Shorten the labels or choose another column."
            )
        if garbled := [label for label in sorted(own) if "\ufffd" in label]:
            raise InputError(f"The label {quoted(garbled[0])} has unreadable characters. Save the file as UTF-8.")
    for part in cases.parts[1:]:
        if columns[0].isdisjoint(columns[part]) and len(columns[0] | columns[part]) > 2:
            raise cases.choice.question(
                f"{cases.title(0)} and {cases.title(part)} have no label in common: one has "
                f"{listed(sorted(columns[0]), 3)}, the other {listed(sorted(columns[part]), 3)}. "
                "Use the same labels in both, or choose other columns."
            )
    if len(labels) > MAX_CLASSES:
        raise cases.choice.question(_over_the_limit(f"{len(labels):,}"))
    if len(labels) < 2:
        raise InputError(f"Every label is {quoted(labels[0])}, and a matrix needs at least 2 classes.")


def _over_the_limit(found: str) -> str:
    return f"Found {found} classes, and the limit is {MAX_CLASSES}. Merge or drop some classes first."


def _too_many(cases: _Cases, part: int, labels: set[str], whole: bool) -> InputError:
    some = sorted(labels)[:: max(1, len(labels) // 200)]
    found = f"{len(labels):,}" if whole else f"at least {len(labels):,}"
    if holds_scores(some):
        return cases.choice.question(
            f"{cases.title(part)} holds scores such as {quoted(some[len(some) // 2])}, not class labels. "
            "Turn them into labels first, for example with a threshold, or choose another column."
        )
    if len(labels) > 0.9 * sum(cases.tally.values()):
        return cases.choice.question(
            f"{cases.title(part)} has {found} different values, about one for each row, so it looks like ids "
            f"and not class labels (the limit is {MAX_CLASSES} classes). Choose another column."
        )
    if whole and len(labels) <= _MOST_SPELLINGS:
        found = f"{len({label for key in cases.tally for label in key}):,}"
    return cases.choice.question(_over_the_limit(found))


def _matrix(cases: _Cases, labels: list[str], part: int) -> Matrix:
    place = {label: i for i, label in enumerate(labels)}
    counts = [[0] * len(labels) for _ in labels]
    for key, count in cases.tally.items():
        counts[place[key[0]]][place[key[part]]] += count
    return Matrix.of(counts, labels)


def _pairing(cases: _Cases) -> Pairing:
    return Pairing(
        sum(count for (actual, first, second), count in cases.tally.items() if first == actual != second),
        sum(count for (actual, first, second), count in cases.tally.items() if second == actual != first),
    )
