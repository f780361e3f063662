"""Lists that each follow a name: `y_true = [0, 1, 1]` with `y_pred = [0, 1, 0]`, or `cat: 50, 10` for each class."""

import re

from confusion_calculator.reading import case_table, four_counts
from confusion_calculator.reading.arrays import without_scalar_types
from confusion_calculator.reading.cases import read_cases
from confusion_calculator.reading.matrices import read_table
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.reading.table import Table
from confusion_calculator.reading.words import cue_of

_LIST = re.compile(
    r"^ *+(?P<name>[^\W\d][\w .+-]{0,60}+)(?:[:=]|<-|(?P<separator>[,;\t]))[ \t]*+"
    r"(?:\n?(?:[\w.]{0,20}\(?\[(?P<square>[^\[\]]*+)\](?:, ?\w+=[\w.':]+)*+\)?|c\((?P<round>[^()]*+)\));? *+$"
    r"|(?P<bare>[^\n\[\](){}]++)$)",
    re.MULTILINE,
)
_QUOTED = re.compile(r"'([^']*+)'|\"([^\"]*+)\"|([^\s,]++)")
_FEWEST_CASES = 4


def read_named_lists(text: str, options: ReadOptions) -> Reading | None:
    lines = sum(1 for line in text.split("\n") if line.strip())
    # In a longer table, a row that starts with "real" or "model" is a class of a faulty matrix.
    lists = [
        (found["name"].strip(), _values(found))
        for found in _LIST.finditer(without_scalar_types(text))
        if not found["separator"] or lines <= 3
    ]
    roles = [(cue.role, name, values) for name, values in lists if (cue := cue_of(name)) and cue.alone]
    if not roles:
        return _read_rows(lists, options) if len(lists) == lines and not four_counts.mentioned(text) else None
    roles = [role for role in roles if len(role[2]) >= _FEWEST_CASES]
    if sorted(role for role, _, _ in roles) != ["actual", "predicted"]:
        return None
    (_, one, first), (_, another, second) = roles
    # Labels repeat, unlike the sizes of classes.
    if len(first) != len(second) or len({*first, *second}) >= len(first) or set(first).isdisjoint(second):
        return None
    return read_cases(case_table.from_grid([(one, another), *zip(first, second, strict=True)], 0), options)


def _values(found: re.Match[str]) -> list[str]:
    text = found["square"] or found["round"] or found["bare"] or ""
    mark = next((mark for mark in "\t;," if mark in text), None)
    if mark and not text.lstrip().startswith(("'", '"')):
        return [value.strip() for value in text.strip().removesuffix(mark).split(mark)]
    return ["".join(groups) for groups in _QUOTED.findall(text)]


def _read_rows(lists: list[tuple[str, list[str]]], options: ReadOptions) -> Reading | None:
    if len(lists) < 2 or any(len(values) != len(lists) or not all(map(is_number, values)) for _, values in lists):
        return None
    return read_table(Table([values for _, values in lists], [name for name, _ in lists]), options)
