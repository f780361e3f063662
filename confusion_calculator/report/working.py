"""A metric's working: its formula with the user's own numbers, and the cells that go into it."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from confusion_calculator.answers import formatting
from confusion_calculator.answers.figures import metric_name
from confusion_calculator.core.vocabulary import translated
from confusion_calculator.report.wording import kappa_band
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Metric
from confusion_calculator.stats.metrics import AVERAGES, EVERY_METRIC, Scope
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS, Term
from confusion_calculator.stats.ratings import RATING_METRICS
from confusion_calculator.stats.tally import Cells, Tally

_TERM = re.compile(r"\{([^}]+)\}")
_MOST_TERMS = 12
# A cell's part in a working: in the numerator or otherwise leading, also used, or not used.
LEADS, USED, UNUSED = "2", "1", "0"
# What a cell is to one class, by whether it lies in that class's row and in its column.
_OUTCOMES = {(True, True): "TP", (True, False): "FN", (False, True): "FP", (False, False): "TN"}


@dataclass(frozen=True)
class Working:
    """How one figure was worked out: its meaning, its formula, and the formula with the user's numbers."""

    metric: Metric
    title: str
    meaning: str
    formula: str
    numbers: str
    figure: Estimate
    # One character for each cell, row by row.
    cells: str


def working(results: Results, request: str) -> Working | None:
    """The working of the figure that `request` names, such as overall.mcc, 0.recall or macro.f1, if there is one."""
    name, _, key = request.partition(".")
    scopes: dict[str, Scope] = {
        str(scope): scope for scope in ("overall", "ratings", *results.metrics.over_classes, *range(results.tally.size))
    }
    scope = scopes.get(name)
    if scope is None or key not in results.metrics.of(scope) or not results.sample.tally.total:
        return None
    steps = _working(results, scope, key)
    notes = [steps.figure.note] if steps.figure.note else []
    if (results.extent or results.population) and (error := steps.figure.standard_error) is not None:
        notes.append(f"has a standard error of {formatting.significant(error)} under the design")
    elif scope == "overall" and steps.figure.standard_error is not None:
        notes.append(
            f"has a standard error of {formatting.score(steps.figure.standard_error)} (Fleiss, Cohen and Everitt)"
        )
    if results.weighted:
        notes.append(translated("counts the cases by weight, scaled to a round total", results.settings.vocabulary))
    if results.population and (raw := results.in_sample.metrics.of(scope)[key]).defined:
        notes.append(f"is {formatting.figure(raw, steps.metric.style)} in this sample")
    return replace(steps, figure=steps.figure.noted(", and ".join(notes) or None))


def _readable(results: Results) -> Tally:
    """The tally to show in a formula.

    Weights become whole numbers, out of a power of ten at which the smallest cell keeps three digits.
    """
    if not results.weighted:
        return results.tally
    shares = [[cell / results.sample.tally.total for cell in row] for row in results.sample.tally.counts]
    whole = 10 ** min(math.ceil(2 - math.log10(min(share for row in shares for share in row if share))), 15)
    counts = [[max(round(share * whole), int(share > 0)) for share in row] for row in shares]
    return Tally(counts, results.settings.beta, results.scenario.ordering.order)


def _working(results: Results, scope: Scope, key: str) -> Working:
    tally = _readable(results)
    metric, size = EVERY_METRIC[key], range(tally.size)
    vocabulary = results.settings.vocabulary
    title, meaning, formula = (
        metric_name(key, results.scenario),
        translated(metric.meaning, vocabulary),
        metric.plain_formula,
    )
    leading = [i == j for i in size for j in size]
    if isinstance(scope, int):
        title = f"{title} of {results.labels[scope]}"
        numbers = _filled(metric.formula, _class_terms(tally.cells[scope], tally.beta))
        cells = "".join(_part_in(metric.formula, _OUTCOMES[i == scope, j == scope]) for i in size for j in size)
        figure = results.metrics.classes[scope][key]
        return Working(metric, title, meaning, translated(formula, vocabulary), numbers, figure, cells)
    if scope == "overall":
        record = OVERALL_METRICS[key]
        numbers = _filled(metric.formula, record.terms(tally))
        if record.leads == "errors":
            leading = [not right for right in leading]
        elif record.leads == "biggest row":
            biggest = tally.rows.index(max(tally.rows))
            leading = [i == biggest for i in size for _ in size]
    elif scope == "ratings":
        numbers = _filled(metric.formula, RATING_METRICS[key].terms(tally))
        leading = RATING_METRICS[key].leads(tally).ravel().tolist()
    else:
        title, meaning = f"{title}, {scope} average", f"{meaning} {translated(AVERAGES[scope], vocabulary)}"
        formula, numbers = _average(results, tally, scope, metric)
    cells = "".join(LEADS if leads else USED for leads in leading)
    figure = results.metrics.of(scope)[key]
    if key == "kappa" and figure.defined:
        meaning += f" Landis and Koch call this much agreement {kappa_band(figure.numbers[0])}."
    return Working(metric, title, meaning, translated(formula, vocabulary), numbers, figure, cells)


def _part_in(formula: str, outcome: str) -> str:
    """The part that TP, FP, FN or TN has in a formula."""
    if outcome in formula.partition(" / ")[0]:
        return LEADS
    return USED if outcome in formula else UNUSED


def _class_terms(cells: Cells, beta: float) -> dict[str, Term]:
    counts = dict(zip(("TP", "FP", "FN", "TN"), cells.counts, strict=True))
    return {**counts, "β": beta, "classes with cases": cells.classes_with_cases}


def _average(results: Results, tally: Tally, average: str, metric: Metric) -> tuple[str, str]:
    """An average's formula, in words and with its numbers."""
    if average == "micro":
        pooled = Cells(*(sum(tally.cells[i].counts[part] for i in tally.in_use) for part in range(4)))
        return metric.plain_formula, _filled(metric.formula, _class_terms(pooled, tally.beta))
    values = {i: _shown(results.metrics.classes[i][metric.key].value or 0.0) for i in tally.in_use}
    if average == "macro":
        return "(sum of the classes' values) / classes", f"({_added([*values.values()])}) / {len(values)}"
    terms = [f"{formatting.count(tally.rows[i])} × {values[i]}" for i in tally.with_cases]
    return "(sum of support × value) / total", f"({_added(terms)}) / {formatting.count(tally.total)}"


def _filled(formula: str, terms: Mapping[str, Term]) -> str:
    return _TERM.sub(lambda match: _shown(terms[match[1]]), formula)


def _shown(term: Term) -> str:
    """A term of a formula as text."""
    if isinstance(term, tuple):
        return _added([_shown(part) for part in term])
    if isinstance(term, int):
        return formatting.count(term)
    # Enough digits that 1 minus the term still has three of its own.
    texts = (f"{term:.{digits}g}" for digits in range(4, 18))
    return next(text for text in texts if abs(float(text) - term) <= abs(1 - term) / 2000)


def _added(terms: list[str]) -> str:
    return " + ".join(terms if len(terms) <= _MOST_TERMS else [*terms[:4], "…", terms[-1]])
