"""A run's probabilities as an assessment: worked out from its rows, or as stored cases state it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from confusion_calculator.core.assessments import Assessed, Assessment, Average, FigureKey, Standing, Standings
from confusion_calculator.core.cases import Mask
from confusion_calculator.core.pooling import condensed
from confusion_calculator.core.run import Run
from confusion_calculator.core.units import weights_of
from confusion_calculator.stats.means import Sample
from confusion_calculator.stats.probabilities import calibration, losses

_PAIRED: tuple[FigureKey, ...] = ("brier", "log_loss", "auc")


def has_probabilities(run: Run) -> bool:
    """Whether its rows have probabilities or a confidence, or had them before they were stored."""
    return any(run.name in assessed.models for assessed in run.cases.stated.assessed) or _is_whole(run)


def _is_whole(run: Run) -> bool:
    """Whether its rows have the probabilities, or the confidence, just as the model gave them."""
    is_rounded = bool(run.cases.stated.assessed)
    return (run.model.confidence is not None and not is_rounded) or run.holds_probabilities


def assessment_of(run: Run) -> Assessment | None:
    """The model's probabilities before any hand-over. None if it has none here, or only the file has them."""
    if stated := _stated(run):
        return stated.models.get(run.name)
    return _assessment(condensed(run.before_handover)) if _is_whole(run) else None


def standings_of(run: Run) -> Standings | None:
    """The ranked models, on the cases that all of them scored. None unless all have probabilities or scores."""
    if run.regroups_classes or not run.view.ranked:
        return None
    if run.cases.stated.assessed:
        stated = _stated(run)
        standings = stated.standings if stated else None
        return standings if standings and len(standings.models) == len(run.view.ranked) else None
    runs = [run.before_handover.of_model(place) for place in run.view.ranked]
    return _standings(runs) if all(model.model.scores is not None or model.probabilities for model in runs) else None


def assessed_in(run: Run) -> Assessed:
    """All that stored cases must state of the group that this run shows."""
    runs = map(run.of_model, range(len(run.cases.models)))
    models = {model.name: assessment for model in runs if (assessment := assessment_of(model))}
    return Assessed(run.view.group, models, standings_of(run))


def _stated(run: Run) -> Assessed | None:
    """What stored cases state of the group that this run shows, if anything."""
    return next((assessed for assessed in run.cases.stated.assessed if assessed.group == run.view.group), None)


def _answered(run: Run) -> Mask:
    """The rows that count, and that the model gave a prediction for."""
    rows: Mask = (run.predicted >= 0) & (weights_of(run.cases) > 0)
    return rows


def _scored(run: Run) -> Mask:
    """The answered rows that have probabilities, a confidence or a score."""
    confidence = run.model.confidence
    return _answered(run) if confidence is None else _answered(run) & ~np.isnan(confidence)


def _values(run: Run, sample: Sample) -> tuple[dict[FigureKey, NDArray[Any]], float]:
    """Each row's value for every figure that is a mean, and the share of cases that the AUC's positives are worth."""
    cases, given, scores = run.cases, run.probabilities, run.model.scores
    values: dict[FigureKey, NDArray[Any]] = {}
    actual, ranks = cases.actual[sample.rows], None
    if given:
        table = given.table if len(actual) == len(cases) else given.table[sample.rows]
        places = {name: place for place, name in enumerate(given.classes)}
        codes = {name: code for code, name in enumerate(cases.classes)}
        actual_column = np.array([places.get(name, 0) for name in cases.classes], np.int16)[actual]
        values = losses.losses(
            table, actual_column, np.array([codes.get(name, -1) for name in given.classes], np.int16)
        )
        if scores is None:
            ranks = losses.ranks(((table[:, j], actual_column == j) for j in range(len(places))), sample.shares)
    if scores is not None and (scoring := cases.scoring):
        signed = -scores[sample.rows] if scoring.low else scores[sample.rows]
        ranks = losses.ranks([(signed, actual == scoring.positive)], sample.shares)
    return (values | {"auc": ranks.values}, ranks.share_of_positives) if ranks else (values, 0.0)


def _averages(values: dict[FigureKey, NDArray[Any]], sample: Sample) -> dict[FigureKey, Average]:
    """The mean of each figure's values, with the AUC held between 0 and 1."""
    averages = {key: sample.mean(row_values) for key, row_values in values.items()}
    if area := averages.get("auc"):
        averages["auc"] = structs.replace(area, value=min(max(area.value, 0.0), 1.0))
    return averages


def _assessment(run: Run) -> Assessment | None:
    """Assess a model's probabilities from its rows. None if no row has any."""
    if not len(rows := np.flatnonzero(_scored(run))):
        return None
    cases, given, sample = run.cases, run.probabilities, Sample(run, rows)
    values, share_of_positives = _values(run, sample)
    averages, positive = _averages(values, sample), None
    if given and len(given.classes) == 2 and {*given.classes} == {*cases.classes}:
        positive = cases.scoring.positive if cases.scoring else 1
        probability = given.table[rows, given.classes.index(cases.classes[positive])]
        outcome = cases.actual[rows] == positive
        if slope := calibration.slope_of(sample, probability, outcome):
            averages["slope"] = slope
    else:
        assert run.confidence is not None
        probability, outcome = run.confidence[rows], run.right[rows]
    emphasis = calibration.emphasis_of(probability, two_classes=positive is not None)
    zeros = values["log_loss"] >= losses.LOSS_OF_ZERO if given else np.zeros(len(rows), dtype=np.bool_)
    scored = int(sample.counts.sum())
    return Assessment(
        scored,
        int(cases.count[_answered(run)].sum()) - scored,
        int(sample.counts[zeros].sum()),
        min(float(sample.shares[zeros].sum()), 1.0),
        positive,  # type: ignore[arg-type]
        *calibration.bins_of(sample, probability, outcome),
        calibration.score_test(sample, probability, outcome, emphasis),
        calibration.score_test(sample, probability, outcome, 1.0),
        averages,
        share_of_positives,
    )


def _standings(runs: Sequence[Run]) -> Standings | None:
    """Compare models on the rows that all of them scored. None if they have no row or no figure in common."""
    if not len(rows := np.flatnonzero(np.logical_and.reduce(list(map(_scored, runs))))):
        return None
    sample, tables = Sample(runs[0], rows), [run.probabilities for run in runs]
    measured = [_values(run, sample) for run in runs]
    keys = [key for key in _PAIRED if all(key in values for values, _ in measured)]
    if not keys:
        return None
    models = [{key: values[key] for key in keys} for values, _ in measured]
    averages = [_averages(values, sample) for values in models]
    best = models[min(range(len(runs)), key=lambda i: loss_of(averages[i]))]
    standings = [
        Standing(figures, {key: sample.mean(values[key] - best[key]) for key in keys})
        for figures, values in zip(averages, models, strict=True)
    ]
    by: Any = "accuracy" if any(given and not given.predicts for given in tables) else keys[0]
    two_classes = all(given is None or len(given.classes) == 2 for given in tables)
    return Standings(by, int(sample.counts.sum()), measured[0][1], two_classes, standings)


def loss_of(averages: dict[FigureKey, Average]) -> float:
    """What orders models, the best first: the Brier score or, for scores that are no probabilities, minus the AUC."""
    return round(averages["brier"].value if "brier" in averages else -averages["auc"].value, 13)
