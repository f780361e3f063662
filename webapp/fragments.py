"""The rows and figures that a reply to typing repeats. In Jinja they would take most of its time."""

from collections.abc import Iterable
from html import escape

from markupsafe import Markup

from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Metric
from confusion_calculator.stats.metrics import AVERAGES, Scope
from webapp import charts, figures, formatting
from webapp.results import Results
from webapp.scenario import Scenario

_PART = CLASS_METRICS["balanced_accuracy_contribution"]
_UNUSED = f'<td colspan="{len(AVERAGED)}" class="muted">No cases and no predictions: left out of the averages.</td>'


def _figure(estimate: Estimate, metric: Metric, scope: Scope | None) -> str:
    if estimate.reason:
        zero = "" if estimate.value is None else "0, "
        inner = f'<b class="undefined">{zero}undefined</b> <small class="reason">{escape(estimate.reason)}</small>'
    else:
        value, limits = formatting.with_limits(estimate, metric.style)
        # A rounded figure can start with < or >.
        value, limits = value.replace("<", "&lt;") + ("*" if estimate.note else ""), limits.replace("<", "&lt;")
        at, low, high = charts.bar(estimate, metric)
        inner = f'<b>{value} </b><i class="bar v{at} l{low} h{high}"></i><small>{limits}</small>'
    if scope is None:
        return f'<span class="figure">{inner}</span>'
    return f'<button class="figure" name="explain" value="{scope}.{metric.key}">{inner}</button>'


def figure(estimate: Estimate, metric: Metric, scope: Scope | None = None) -> Markup:
    """A value with its interval's bar and limits. With a scope, it is a button that shows the working."""
    return Markup(_figure(estimate, metric, scope))


def term(key: str, name: str, linked: bool) -> Markup:
    return Markup(_term(key, name, linked))


def _term(key: str, name: str, linked: bool) -> str:
    return f'<a class="term" href="#term-{key}">{escape(name)}</a>' if linked else escape(name)


def tiles(results: Results, live: bool) -> Markup:
    return Markup("".join(_tile(tile, results, live) for tile in figures.headline(results.scenario)))


def _tile(tile: figures.Figure, results: Results, live: bool) -> str:
    estimate = tile.within(results.metrics)
    basis = f"<small>{escape(figures.basis(tile, results) or estimate.note or '')}</small>" if estimate.defined else ""
    return (
        f'<div><dt>{_term(tile.metric.key, tile.name, live)} <span class="muted">{escape(tile.of)}</span></dt>'
        f"<dd>{_figure(estimate, tile.metric, tile.scope if live else None)} {basis}</dd></div>"
    )


def _heading(key: str, name: str, sort: str | None, glossary: str | None = None) -> str:
    """A column's heading. Its button goes from unsorted to smallest first, largest first, and back."""
    title = _term(glossary or "", name, sort is not None and glossary is not None)
    if sort is None:
        return f'<th scope="col">{title}</th>'
    order = ' aria-sort="ascending"' if sort == key else ' aria-sort="descending"' if sort == f"-{key}" else ""
    following = f"-{key}" if sort == key else "" if order else key
    button = f'<button class="sort" name="sort" value="{following}" aria-label="Sort by {escape(name)}"></button>'
    return f'<th scope="col" class="sortable"{order}>{title}{button}</th>'


def metric_headings(scenario: Scenario, sort: str | None) -> Markup:
    cells = "".join(_heading(key, figures.metric_name(key, scenario), sort, key) for key in AVERAGED)
    return Markup(f"<tr>{_heading('label', 'Class', sort)}{cells}</tr>")


def count_headings(sort: str | None) -> Markup:
    cells = "".join(_heading(key, name, sort, "counts") for key, name in figures.CLASS_COUNTS.items())
    return Markup(f'<tr><th scope="col">Class</th>{cells}{_heading(_PART.key, _PART.name, sort, _PART.key)}</tr>')


def _row(heading: str, cells: str) -> str:
    return f'<tr><th scope="row">{heading}</th>{cells}</tr>'


def _class_name(results: Results, index: int) -> str:
    tag = ' <span class="tag">positive</span>' if index == results.scenario.positive else ""
    return escape(results.labels[index]) + tag


def _figure_cells(results: Results, scope: Scope, live: bool) -> str:
    row, button = results.metrics.of(scope), scope if live else None
    return "".join([f"<td>{_figure(row[key], metric, button)}</td>" for key, metric in AVERAGED.items()])


def class_rows(results: Results, order: Iterable[int], live: bool) -> Markup:
    used = results.tally.in_use
    rows = (_row(_class_name(results, i), _figure_cells(results, i, live) if i in used else _UNUSED) for i in order)
    return Markup("".join(rows))


def average_rows(results: Results, live: bool) -> Markup:
    names = {average: _term(average, f"{average.capitalize()} average", live) for average in AVERAGES}
    return Markup("".join(_row(name, _figure_cells(results, average, live)) for average, name in names.items()))


def count_rows(results: Results, order: Iterable[int]) -> Markup:
    return Markup("".join(_row(_class_name(results, i), _count_cells(results, i)) for i in order))


def _count_cells(results: Results, index: int) -> str:
    cells, part = results.tally.cells[index], results.metrics.classes[index][_PART.key]
    texts = [formatting.count(getattr(cells, key)) for key in figures.CLASS_COUNTS]
    texts.append(escape(formatting.figure(part, _PART.style)) if part.defined else "undefined: no actual cases")
    return f"<td>{'</td><td>'.join(texts)}</td>"
