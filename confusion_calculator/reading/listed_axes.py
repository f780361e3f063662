"""A bare block of counts with its names listed apart: once for both axes or, as in Orfeo ToolBox, once for each."""

import re

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.phrases import counted
from confusion_calculator.reading.axes import text_signs
from confusion_calculator.reading.matrices import read_table
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.reading.table import Table
from confusion_calculator.reading.words import words_of

_LIST = re.compile(r"#? *+(?P<caption>[^\W\d][\w ()]{0,60}+)[:=] *+\[?(?P<names>[^\[\]():=]++)\]?")
_COUNTS = re.compile(r"(?:- (?=\[))?\[*+ *+(?P<cells>\d[\d.eE+, ]*+)\]*+")
_BOTH = (["labels"], ["classes"], ["class", "names"], ["class", "labels"])


def read_listed_axes(text: str, options: ReadOptions) -> Reading | None:
    if not re.search("[:=]", text):
        return None
    lists: dict[str, list[str]] = {}
    captions: list[str] = []
    block: list[list[str]] = []
    # A spreadsheet that the file has passed through may have quoted its cells, and padded or parted them its own way.
    lines = (re.sub("[,;\t]", ",", line.replace('"', "")).strip(", ") for line in text.split("\n"))
    for line in filter(None, lines):
        if found := _COUNTS.fullmatch(line):
            block.append(found["cells"].replace(",", " ").split())
        elif (found := _LIST.fullmatch(line)) and (axis := _axis(found["caption"])) and axis not in lists:
            lists[axis] = [name.strip(" '") for name in found["names"].split(",")]
            captions.append(found["caption"])
        elif not block and (line.endswith(":") or not lists):
            captions.append(line)
        else:
            return None
    if set(lists) not in ({"both"}, {"rows", "columns"}) or not block or min(map(len, lists.values())) < 2:
        return None
    rows, columns = (lists.get("both") or lists[axis] for axis in ("rows", "columns"))
    if len(block) == len(rows) and all(len(cells) == len(columns) for cells in block):
        return read_table(Table(block, rows, columns), options, text_signs("\n".join(captions)))
    if "both" in lists:
        return None
    raise InputError(
        f"The names are for {counted(len(rows), 'row')} and {counted(len(columns), 'column')}, "
        "but the counts do not have that shape. Copy the whole matrix."
    )


def _axis(caption: str) -> str | None:
    words = words_of(caption)
    axes = [axis for axis in ("rows", "columns") if axis in words]
    return "both" if words in _BOTH else axes[0] if len(axes) == 1 else None
