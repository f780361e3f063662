"""A report as the JSON that the API, the JSON export and the command give."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from confusion_calculator.analyses.comparison.differences import Comparison
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metrics import Estimates, Metrics
from webapp.figures import CLASS_COUNTS
from webapp.report import Report
from webapp.results import Adjusted

Json = dict[str, Any]


def report_json(report: Report) -> Json:
    results = report.results
    scenario, tally = results.scenario, results.tally
    body = {
        "labels": results.labels,
        "counts": tally.counts,
        "total": tally.total,
        "positive": None if scenario.positive is None else results.labels[scenario.positive],
        "beta": scenario.beta,
        "confidence": scenario.confidence,
        "interval": scenario.interval,
        "summary": report.summary,
        "findings": [sentence.kind for sentence in report.sentences],
        "baseline_p_value": results.baseline_p_value,
        **_metrics(results.metrics, results.labels),
    }
    for row, cells in zip(body["classes"], tally.cells, strict=True):
        row.update({key: getattr(cells, key) for key in CLASS_COUNTS})
    if results.adjusted:
        body["population"] = _population(results.adjusted, results.labels, report.population_answer)
    if results.comparison:
        body["comparison"] = _comparison(results.comparison, report.comparison_answer)
    if results.true_rate:
        body["true_rate"] = _estimate(results.true_rate.rate)
        body["true_rate_summary"] = " ".join(report.true_rate_answer)
    return body


def _estimate(figure: Estimate, with_error: bool = False) -> Json:
    value, low, high, method, standard_error, reason, note = figure
    body: Json = {"value": value, "defined": reason is None, "low": low, "high": high, "method": method}
    if reason:
        body["reason"] = reason
    if note:
        body["note"] = note
    if with_error:
        body["standard_error"] = standard_error
    return body


def _metrics(metrics: Metrics, labels: Sequence[str], *, with_error: bool = False) -> Json:
    def group(figures: Estimates) -> Json:
        return {key: _estimate(figure, with_error) for key, figure in figures.items()}

    return {
        "overall": group(metrics.overall),
        "classes": [{"label": label, **group(row)} for label, row in zip(labels, metrics.classes, strict=True)],
        "averages": {name: group(figures) for name, figures in metrics.averages.items()},
    }


def _population(adjusted: Adjusted, labels: Sequence[str], answer: Sequence[str]) -> Json:
    body = _metrics(adjusted.metrics, labels, with_error=True)
    for row, size in zip(body["classes"], adjusted.sizes, strict=True):
        row["size"] = _estimate(size, with_error=True)
    return {**asdict(adjusted.population), "summary": " ".join(answer), **body}


def _comparison(comparison: Comparison, answer: Sequence[str]) -> Json:
    return {
        "labels": comparison.first.labels,
        "first_counts": comparison.first.counts,
        "second_counts": comparison.second.counts,
        "paired": comparison.pairing and asdict(comparison.pairing),
        "mcnemar_p_value": comparison.p_value,
        "mcnemar_p_value_range": comparison.p_value_range,
        "summary": " ".join(answer),
        **_metrics(comparison.differences, comparison.first.labels),
    }
