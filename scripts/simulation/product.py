"""The product as the trials see it: a request in, a reply out."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from confusion_calculator.codecs.reply import as_dict, reply_of
from confusion_calculator.codecs.request import scenario_from
from confusion_calculator.report.report import ReportContent, build_report

Json = dict[str, Any]
# What came of one sample: each figure or claim by name, and whether it held or was made. A name may recur.
Outcomes = Iterable[tuple[str, bool]]


def report(counts: Any, *, brief: bool = False, **request: Any) -> ReportContent:
    """The report on a matrix, with any other keys of the API's request."""
    return build_report(scenario_from({"counts": np.asarray(counts).tolist(), **request}), brief=brief)


def reply(counts: Any, **request: Any) -> Json:
    """The API's reply about a matrix."""
    return as_dict(reply_of(report(counts, **request)))


def answer(key: str, counts: Any, **request: Any) -> Json:
    """One analysis's part of the reply, without the cost of the rest."""
    return as_dict(report(counts, brief=True, **request).answers[key].reply())


def holds(estimate: Json, truth: float) -> bool:
    """Whether an estimate's interval holds the truth. One that is undefined holds nothing."""
    return bool(estimate["defined"] and estimate["low"] - 1e-12 <= truth <= estimate["high"] + 1e-12)
