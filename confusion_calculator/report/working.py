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


@dataclass(frozen=True)
class Working:
    metric: Metric
    title: str
    meaning: str
    formula: str
    numbers: str
    figure: Estimate
    # One character for each cell, row by row.
    cells: str


def working(results: Results, request: str) -> Working | None:
    """`request` is a scope and a key, such as overall.mcc, 0.recall or macro.f1."""
    name, _, key = request.partition(".")
    scopes: dict[str, Scope] = {
        str(scope): scope for scope in ("overall", "ratings", *results.metrics.over_classes, *range(results.tally.size))
    }
    scope = scopes.get(name)
    if scope is None or key not in results.metrics.of(scope) or not results.sample.tally.total:
        return None
    found = _working(results, scope, key)
    notes = [found.figure.note] if found.figure.note else []
    if (results.extent or results.population) and (error := found.figure.standard_error) is not None:
        notes.append(f"has a standard error of {formatting.significant(error)} under the design")
    elif scope == "overall" and found.figure.standard_error is not None:
        notes.append(
            f"has a standard error of {formatting.score(found.figure.standard_error)} (Fleiss, Cohen and Everitt)"
        )
    if results.weighted:
        notes.append(translated("counts the cases by weight, scaled to a round total", results.settings.vocabulary))
    if results.population and (raw := results.in_sample.metrics.of(scope)[key]).defined:
        notes.append(f"is {formatting.figure(raw, found.metric.style)} in this sample")
    return replace(found, figure=found.figure.noted(", and ".join(notes) or None))


def _readable(results: Results) -> Tally:
    """Weights as whole numbers, out of a power of ten at which the smallest cell keeps three digits."""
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
        numerator = metric.formula.partition(" / ")[0]
        parts = (("TN", "FP", "FN", "TP")[2 * (i == scope) + (j == scope)] for i in size for j in size)
        cells = "".join(LEADS if part in numerator else USED if part in metric.formula else UNUSED for part in parts)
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


def _class_terms(cells: Cells, beta: float) -> dict[str, Term]:
    counts = dict(zip(("TP", "FP", "FN", "TN"), cells.counts, strict=True))
    return {**counts, "β": beta, "classes with cases": cells.classes_with_cases}


def _average(results: Results, tally: Tally, average: str, metric: Metric) -> tuple[str, str]:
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
    if isinstance(term, tuple):
        return _added([_shown(part) for part in term])
    if isinstance(term, int):
        return formatting.count(term)
    # Enough digits that 1 minus the term still has three of its own.
    texts = (f"{term:.{digits}g}" for digits in range(4, 18))
    return next(text for text in texts if abs(float(text) - term) <= abs(1 - term) / 2000)


def _added(terms: list[str]) -> str:
    return " + ".join(terms if len(terms) <= _MOST_TERMS else [*terms[:4], "…", terms[-1]])
