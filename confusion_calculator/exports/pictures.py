"""The heat map and any plots as SVG."""

import math
import re
import unicodedata
from typing import NamedTuple

from confusion_calculator.answers import formatting
from confusion_calculator.answers.heat import STEPS, heat_levels
from confusion_calculator.answers.plots import Plots
from confusion_calculator.core.run import Run
from confusion_calculator.exports.rendering import render
from confusion_calculator.report import about
from confusion_calculator.report.report import ReportContent
from confusion_calculator.scenario.display import Display
from confusion_calculator.scenario.results import Results

_RIGHT, _WRONG = (94, 160, 240), (245, 150, 70)
_MOST_CLASSES_WITH_COUNTS = 30
_MOST_CLASSES_IN_LARGE_TYPE = 12
# For up to so many classes, the size of the font and the least side of a cell.
_SIZES = (
    (3, 14, 96),
    (5, 14, 64),
    (_MOST_CLASSES_IN_LARGE_TYPE, 14, 50),
    (_MOST_CLASSES_WITH_COUNTS, 11, 30),
    (math.inf, 9, 11),
)
_WIDEST_NAME = 190
_LINES_OF_A_NAME = 3
_NARROWEST_PICTURE = 440
_MARGIN = 16


def shade(level: str, *, right: bool) -> str:
    """A fill on which black text stays readable."""
    return "#" + "".join(
        f"{round(255 + (part - 255) * int(level) / STEPS):02x}" for part in (_RIGHT if right else _WRONG)
    )


class PictureLayout(NamedTuple):
    """The sizes and places in a heat map, in pixels."""

    font: int
    cell: int
    left: int
    top: int
    width: int
    height: int
    slanted: bool
    with_counts: bool
    # The lines of each column's name.
    names: list[list[str]]


def _text_width(text: str, font: int) -> int:
    """A text's width in pixels, erring on the wide side, since the reader's font is not known."""
    return math.ceil(sum(map(_ems, text)) * font)


def _ems(char: str) -> float:
    if unicodedata.east_asian_width(char) in "WF" or char in "MWmw@%":
        return 1.0
    return 0.72 if char.isupper() else 0.58


def _words(text: str) -> list[str]:
    return re.split(r"(?<=[ _/-])(?=[^ ])", text)


def _wrapped(text: str, font: int, width: float) -> list[str]:
    """Lines that join to the text again. A word breaks only where it is too long for a line."""
    lines = [""]
    for word in _words(text):
        for piece in [word] if _text_width(word.rstrip(), font) <= width else word:
            if lines[-1] and _text_width((lines[-1] + piece).rstrip(), font) > width:
                lines.append("")
            lines[-1] += piece
    return lines


def _name_lines(label: str, font: int) -> list[str]:
    if _text_width(label, font) <= _WIDEST_NAME:
        return [label]
    longest_word = max(_text_width(word, font) for word in _words(label))
    width = min(max(longest_word, _WIDEST_NAME * 0.6), _WIDEST_NAME)
    while len(lines := _wrapped(label, font, width)) > _LINES_OF_A_NAME:
        width *= 1.1
    return lines


def _layout(run: Run) -> PictureLayout:
    matrix = run.matrix
    with_counts, large = matrix.size <= _MOST_CLASSES_WITH_COUNTS, matrix.size <= _MOST_CLASSES_IN_LARGE_TYPE
    font, least = next((font, least) for classes, font, least in _SIZES if matrix.size <= classes)
    widest_count = _text_width(formatting.count(max(map(max, run.table))), font) + 12
    cell = max(widest_count, least) if with_counts else least
    names = [_name_lines(label, font) if large else [label] for label in run.columns]
    name = max(_text_width(line.rstrip(), font) for lines in names for line in lines)
    cell = max(cell, name + 4) if matrix.size <= 3 and name < 140 else cell
    slanted = name > cell - 4
    left, top, side = name + 48, (name if slanted else font * max(map(len, names))) + 44, cell * matrix.size
    return PictureLayout(
        font, cell, left, top, left + max(cell * len(names), 220) + 16, top + side + 72, slanted, with_counts, names
    )


def heat_map(results: Results) -> str:
    """The matrix as SVG: the counts, shaded by the weights that the figures have."""
    run, levels = results.scenario.run, heat_levels(results.weights)
    return render("heat_map.svg", run=run, layout=_layout(run), levels=levels, shade=shade, weighted=results.weighted)


def svg(report: ReportContent, _display: Display) -> str:
    """The report as one picture: its title and lead, the heat map, any plots, and what it is about."""
    blocks = (block for answer in report.answers.values() for block in answer.blocks(False))
    plots = [plot for block in blocks if isinstance(block, Plots) for plot in block.plots]
    layout = _layout(report.results.scenario.run)
    room = max(layout.width, _NARROWEST_PICTURE) - 2 * _MARGIN
    lead = f"{report.verdict} {report.lead.text}".strip()
    facts = [f"{name}: {text}." for name, text in about.facts(report)]
    return render(
        "pictures.svg",
        name=report.title,
        title=_wrapped(report.title, 18, room),
        lead=_wrapped(lead, 12, room),
        caption=[line for fact in facts for line in _wrapped(fact, 10, room)],
        heat_map=heat_map(report.results),
        plots=plots,
        layout=layout,
        least_width=room + 2 * _MARGIN,
        margin=_MARGIN,
    )
