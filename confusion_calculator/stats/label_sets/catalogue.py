"""The metrics that only sets of labels have."""

from confusion_calculator.stats.metric import Metric

EXACT_MATCH, HAMMING_LOSS = "exact_match", "hamming_loss"
_RECORDS = (
    Metric(
        key=EXACT_MATCH,
        name="Exact match",
        meaning="The share of cases whose whole set of labels was right. Also the subset accuracy.",
        formula="cases with no miss and no false alarm / cases",
    ),
    Metric(
        key=HAMMING_LOSS,
        name="Hamming loss",
        meaning="Of all pairs of a case and a label, the share that were wrong.",
        formula="(misses + false alarms) / (cases × labels)",
        direction=-1,
    ),
)
SET_METRICS = {metric.key: metric for metric in _RECORDS}
