"""The parts of a report that is to be read, rounded as on the page, for Markdown, LaTeX and the terminal."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.answers import formatting
from confusion_calculator.answers.blocks import (
    Block,
    Cell,
    MatrixPair,
    Name,
    Remark,
    TableBlock,
    Value,
    class_table,
    name_of,
    value_of,
)
from confusion_calculator.answers.figures import distinct, figures_of, tiles
from confusion_calculator.answers.sheets import Sheet
from confusion_calculator.core.vocabulary import translated
from confusion_calculator.exports.tables import baseline_tests, counts_table, matrix_table
from confusion_calculator.report.methods import methods_paragraph
from confusion_calculator.report.report import ReportContent
from confusion_calculator.scenario.headline import f_key
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.class_metrics import CLASS_METRICS
from confusion_calculator.stats.metrics import CATALOGUE
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS

_MAIN_COLUMNS = ("precision", "recall", "f1", "specificity", "f_beta", "balanced_accuracy_contribution")
_MAIN_OVERALL = ("balanced_accuracy", "mcc", "kappa")
_COLUMNS_IN_A_TABLE = 3
_MOST_COLUMNS_ALIGNED = 101


class Part(NamedTuple):
    """A heading with a paragraph, a table, or both. The table's first row is its header."""

    title: str
    text: str = ""
    rows: Sequence[Sequence[str]] = ()
    notes: Sequence[str] = ()
    is_matrix: bool = False


def _value_text(cell: Value) -> str:
    figure, style, signed = cell.estimate, cell.style, cell.form == "change"
    if not figure.defined or cell.form == "alone":
        return formatting.figure(figure, style)
    value = formatting.change(figure.numbers[0], style) if signed else formatting.figure(figure, style)
    unit = " points" if signed and style == "percent" else ""
    details = "; ".join(filter(None, [cell.counts, formatting.limits(figure, style, signed=signed)]))
    return f"{value}{'*' if figure.note else ''}{unit} ({details})"


def _cell_text(cell: Cell) -> str:
    if isinstance(cell, Name):
        return " ".join([cell.text, *(f"({part})" for part in (cell.of, cell.remark.lower()) if part)])
    return _value_text(cell) if isinstance(cell, Value) else cell


def _table(table: TableBlock) -> Part:
    """A table block as text, with the reasons for its undefined and starred figures as notes."""
    figures = [cell.estimate for row in table.rows for cell in row if isinstance(cell, Value) and cell.form != "alone"]
    notes = [
        f"Undefined because {figure.reason}." if figure.reason else f"* It {figure.note}."
        for figure in figures
        if figure.reason or figure.note
    ]
    rows = [list(map(_cell_text, row)) for row in (table.header, *table.rows)]
    return Part(table.title, "", rows, list(dict.fromkeys(notes)))


def _counts(sheet: Sheet) -> Part:
    return Part(
        sheet.title,
        rows=[sheet.header, *([str(cell) for cell in row] for row in sheet.rows)],
        is_matrix=bool(sheet.shades),
    )


def _block(block: Block, matrices: bool) -> Iterator[Part]:
    match block:
        case TableBlock():
            for i, part in enumerate(map(_table, block.in_parts(_COLUMNS_IN_A_TABLE))):
                yield part._replace(title="") if i else part
        case MatrixPair() if matrices:
            yield from map(_counts, block.sheets())
        case Remark():
            yield Part("", block.text)


def _figures_header(results: Results) -> list[str]:
    value = translated("At the real class sizes", results.settings.vocabulary) if results.population else "Value"
    return ["Metric", f"{value} ({formatting.confidence(results.settings.confidence)} interval)"]


def _main_tables(results: Results, everything: bool) -> Iterator[TableBlock]:
    scenario = results.scenario
    figures = tiles(scenario)
    overall = figures_of(scenario, "overall", OVERALL_METRICS if everything else _MAIN_OVERALL)
    figures += [figure for figure in overall if figure not in figures]
    rows: list[list[Cell]] = [[name_of(f), value_of(f.within(results.metrics), f.metric)] for f in figures]
    for figure in figures:
        if figure.scope == "overall" and (error := figure.within(results.metrics).standard_error) is not None:
            rows.append([f"{figure.name}, standard error", formatting.score(error)])
    rows += [[f"Accuracy {against}", formatting.p_value(p)] for against, _, p in baseline_tests(results)]
    yield TableBlock("Main figures", _figures_header(results), rows)
    rest = [key for key in CLASS_METRICS if everything and key not in _MAIN_COLUMNS]
    columns = distinct([*_MAIN_COLUMNS, *rest], scenario)
    for i in range(0, len(columns), _COLUMNS_IN_A_TABLE):
        yield class_table("" if i else "Each class", scenario, results.metrics, columns[i : i + _COLUMNS_IN_A_TABLE])


def matrix(report: ReportContent) -> Part:
    """The matrix of counts."""
    return _counts(matrix_table(report.results))


def figures(report: ReportContent, everything: bool) -> Iterator[Part]:
    """The whole matrix's table, then those of the classes."""
    return map(_table, _main_tables(report.results, everything))


def main_figures(report: ReportContent) -> Iterator[Part]:
    """The short form of `figures`: the headline figures, and three for each class."""
    scenario, metrics = report.results.scenario, report.results.metrics
    rows: list[list[Cell]] = [[name_of(f), value_of(f.within(metrics), f.metric)] for f in tiles(scenario)]
    main = _table(TableBlock("", _figures_header(report.results), rows))
    keys = ["precision", "recall", "specificity" if scenario.settings.vocabulary == "medicine" else f_key(scenario)]
    table = class_table("", scenario, metrics, keys)
    classes = _table(replace(table, rows=table.rows[: scenario.matrix.size]))
    yield main._replace(notes=())
    yield classes._replace(notes=list(dict.fromkeys([*main.notes, *classes.notes])))


def counts(report: ReportContent) -> Part:
    """The table of each class's TP, FP, FN and TN."""
    return _counts(counts_table(report.results))


def answers(report: ReportContent, everything: bool, *, matrices: bool = True) -> Iterator[Part]:
    """Each answer's paragraph and tables, the main one first."""
    for answer in report.main_answer_first:
        yield Part(answer.title, answer.text)
        yield from tables_of(answer, everything, matrices=matrices)


def tables_of(answer: Answer, everything: bool, *, matrices: bool = True) -> Iterator[Part]:
    """One answer's tables and remarks."""
    return (part for block in answer.headed_blocks(everything) for part in _block(block, matrices))


def methods(report: ReportContent, everything: bool) -> Part:
    """The paragraph on methods."""
    return Part("Methods", methods_paragraph(report, CATALOGUE if everything else _MAIN_OVERALL))


def padded(rows: Sequence[Sequence[str]], escape: Callable[[str], str]) -> list[list[str]]:
    """The cells, escaped and padded so that their columns line up."""
    cells = [[escape(cell) for cell in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    # Nobody reads so wide a table as text, and the spaces would make the file too large to read back.
    widths = widths if len(widths) <= _MOST_COLUMNS_ALIGNED else [2] * len(widths)
    return [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in cells]


def joined(blocks: Iterable[str]) -> str:
    """The blocks of text with an empty line between them, less any that are empty."""
    return "\n\n".join(filter(None, blocks)) + "\n"
