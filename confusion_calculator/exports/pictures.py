"""The heat map and any plots as SVG."""

import math
import unicodedata
from typing import NamedTuple

from confusion_calculator.answers import formatting
from confusion_calculator.answers.heat import STEPS, heat_levels
from confusion_calculator.answers.plots import Plots
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.exports.rendering import render
from confusion_calculator.report.report import Report
from confusion_calculator.scenario.view import View

_RIGHT, _WRONG = (94, 160, 240), (245, 150, 70)
_MOST_CLASSES_WITH_COUNTS = 30


def shade(level: str, *, right: bool) -> str:
    """A fill on which black text stays readable."""
    return "#" + "".join(
        f"{round(255 + (part - 255) * int(level) / STEPS):02x}" for part in (_RIGHT if right else _WRONG)
    )


class Layout(NamedTuple):
    font: int
    cell: int
    left: int
    top: int
    width: int
    height: int
    slanted: bool
    with_counts: bool


def _text_width(text: str, font: int) -> int:
    """Errs on the wide side, since the reader's font is not known."""
    wide = (
        1.0 if unicodedata.east_asian_width(c) in "WF" or c in "MWmw@%" else 0.72 if c.isupper() else 0.58 for c in text
    )
    return math.ceil(sum(wide) * font)


def _layout(matrix: Matrix) -> Layout:
    with_counts = matrix.size <= _MOST_CLASSES_WITH_COUNTS
    font = 14 if matrix.size <= 12 else 11 if with_counts else 9
    widest_count = _text_width(formatting.count(max(map(max, matrix.counts))), font) + 12
    cell = max(widest_count, 96 if matrix.size <= 3 else 64 if matrix.size <= 12 else 30) if with_counts else 11
    name = max(_text_width(label, font) for label in matrix.labels)
    slanted = name > cell - 4
    left, top, side = name + 48, (name if slanted else font) + 44, cell * matrix.size
    return Layout(font, cell, left, top, left + max(side, 220) + 16, top + side + 88, slanted, with_counts)


def heat_map(matrix: Matrix, remark: str = "") -> str:
    levels = heat_levels(matrix.counts)
    return render("heat_map.svg", matrix=matrix, layout=_layout(matrix), levels=levels, shade=shade, remark=remark)


def svg(report: Report, _view: View) -> str:
    scenario = report.results.scenario
    source = scenario.uncounted.source
    picture = heat_map(scenario.matrix, source.share if source and source.left_out else "")
    blocks = (block for answer in report.answers.values() for block in answer.blocks(False))
    plots = [plot for block in blocks if isinstance(block, Plots) for plot in block.plots]
    return render("pictures.svg", heat_map=picture, plots=plots, layout=_layout(scenario.matrix)) if plots else picture
