"""Trials in which a sample can miss the errors that matter most: those of heavy cases, or of a few failing units."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from confusion_calculator.codecs.reply import as_dict, reply_of
from confusion_calculator.core.cases import Cases, Codes, Design, Model, Scoring
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.view import View
from confusion_calculator.report.findings import supported
from confusion_calculator.report.report import build_report
from confusion_calculator.scenario.questions import Goal
from confusion_calculator.scenario.results import calculate
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.special import normal_below

from .designs import answer_of
from .intervals import Key, estimates, judged
from .product import Outcomes, holds, reply

_RECALL, _SHIFT = 0.9, 3.0
_FOLDS, _FEATURES = 5, 10


class Survey(NamedTuple):
    """A design that draws as many units from each stratum, though the last is `ratio` times as big as the first."""

    # What the strata are: the "actual" classes, the "predicted" ones, or two levels of "difficulty".
    by: str
    units: int
    ratio: float
    # The error rates of the first stratum and of the last.
    errors: tuple[float, float]
    classes: int = 2
    rows: int = 1
    # The share of units that get every case wrong.
    failing: float = 0.0
    # The standard deviation of the log of a factor on each unit's weight.
    spread: float = 0.0
    # Whether the file has a column of strata, or the weights alone.
    stratified: bool = False

    @property
    def sizes(self) -> Floats:
        """Each stratum's share of the population."""
        sizes = np.geomspace(1, self.ratio, 2 if self.by == "difficulty" else self.classes)
        return np.asarray(sizes / sizes.sum(), dtype=np.float64)

    def tables(self, errors: Any) -> Floats:
        """Each stratum's matrix of shares, at these error rates."""
        right, rates = np.eye(self.classes), np.broadcast_to(errors, len(self.sizes))[:, None, None]
        tables = right * (1 - rates) + (1 - right) * rates / (self.classes - 1)
        if self.by == "difficulty":
            return np.asarray(tables / self.classes, dtype=np.float64)
        return np.asarray(tables * (right[:, :, None] if self.by == "actual" else right[:, None, :]), dtype=np.float64)

    @property
    def usual_tables(self) -> Floats:
        """Each stratum's matrix of shares, for the units that do not fail."""
        return self.tables(np.geomspace(*self.errors, len(self.sizes)))

    def __str__(self) -> str:
        parts = [f"{self.units} a stratum by {self.by}", f"1:{self.ratio:g}", f"{self.classes} classes"]
        parts.append(f"{self.errors[0]:.1%} and {self.errors[1]:.1%} wrong")
        if self.rows > 1:
            parts.append(f"units of {self.rows}, {self.failing:.0%} failing")
        if self.spread:
            parts.append(f"weights spread {self.spread}")
        if self.stratified:
            parts.append("strata")
        return ", ".join(parts)


def random_survey(seed: int) -> Survey:
    """A survey whose every field is drawn from this seed."""
    random = np.random.default_rng(seed)

    def between(low: float, high: float) -> float:
        return float(f"{np.exp(random.uniform(np.log(low), np.log(high))):.2g}")

    rows = int(random.choice([1, 1, 4, 15]))
    return Survey(
        str(random.choice(["actual", "predicted", "difficulty"])),
        round(between(20, 400 / rows**0.5)),
        between(1, 100),
        (between(0.02, 0.4), between(0.005, 0.2)),
        int(random.choice([2, 2, 3, 5])),
        rows,
        # It is drawn for single rows too, so that each seed keeps its survey.
        float(random.choice([0, 0.02, 0.1])) * (rows > 1),
        float(random.choice([0, 0, 0.3, 0.8])),
        bool(random.integers(2)),
    )


class Sample:
    """One draw of a survey's units, with their classes, predictions and design."""

    def __init__(self, survey: Survey, random: Generator) -> None:
        self.survey, units = survey, survey.units * len(survey.sizes)
        unit = np.repeat(np.arange(units), survey.rows)
        self.stratum = unit // survey.units
        failed = (random.random(units) < survey.failing)[unit, None, None]
        tables = np.where(failed, survey.tables(1.0)[self.stratum], survey.usual_tables[self.stratum])
        cells = (tables.reshape(len(unit), -1).cumsum(axis=1)[:, :-1] <= random.random((len(unit), 1))).sum(axis=1)
        self.actual, self.predicted = np.divmod(cells, survey.classes)
        weight = survey.sizes[self.stratum] * random.lognormal(0, survey.spread, units)[unit]
        used = {"unit": survey.rows > 1, "weight": survey.ratio > 1 or survey.spread, "stratum": survey.stratified}
        arrays: dict[str, Any] = {"unit": unit, "weight": weight, "stratum": self.stratum}
        roles = [role for role in used if used[role]]
        self.design = Design({role: role for role in roles}, **{role: arrays[role] for role in roles})

    def run(self, *models: Model, view: View | None = None, scoring: Scoring | None = None) -> Run:
        """The run of these models on the sample."""
        labels, count = tuple("ABCDEFGH"[: self.survey.classes]), np.ones(len(self.actual), dtype=np.int64)
        return Run(Cases(labels, self.actual, count, models, design=self.design, scoring=scoring), view or View())

    def model(self, name: str, errors: tuple[float, float], random: Generator) -> Model:
        """A model of two classes that errs at these rates in the two strata."""
        return Model(name, self.actual ^ (random.random(len(self.actual)) < np.array(errors)[self.stratum]))


@lru_cache(maxsize=2)
def _truth(survey: Survey) -> dict[Key, float]:
    """The true value of every figure, with the failing units included."""
    tables = (1 - survey.failing) * survey.usual_tables + survey.failing * survey.tables(1.0)
    counts = np.rint(np.tensordot(survey.sizes, tables, 1) * 1e15).astype(np.int64)
    body = reply(counts, labels=list("ABCDEFGH"[: survey.classes]))
    return {key: figure["value"] for key, figure in estimates(body) if figure["defined"]}


def one_matrix(survey: Survey, random: Generator) -> Outcomes:
    """Whether the intervals of one sample hold the truth."""
    sample = Sample(survey, random)
    body = as_dict(reply_of(build_report(Scenario(sample.run(Model("model", sample.predicted))))))
    return judged(body, _truth(survey))


def verdict(survey: Survey, random: Generator) -> Outcomes:
    """Whether equal accuracies are said to differ. The second model gains in the light stratum what it loses in the
    heavy.
    """
    sample, (light, heavy) = Sample(survey, random), survey.errors
    second = 0.1 * light, heavy + 0.9 * light / survey.ratio
    models = sample.model("first", survey.errors, random), sample.model("second", second, random)
    body = answer_of("compare", Scenario(sample.run(*models, view=View(rival=1))))["comparison"]
    yield "accuracy differs", not holds(body["overall"]["accuracy"], 0) or body["mcnemar_p_value"] < 0.05


def summary(survey: Survey, random: Generator) -> Outcomes:
    """Whether a model is said to beat the baseline, when it finds as much weight in the small class as it loses in the
    big.
    """
    sample, light = Sample(survey, random), survey.errors[0]
    run = sample.run(sample.model("model", (light, (1 - light) / survey.ratio), random))
    yield "beats the baseline", any(finding.kind == "beats_baseline" for finding in supported(calculate(Scenario(run))))


def scores(survey: Survey, random: Generator) -> Outcomes:
    """Whether the areas' intervals and the safe threshold hold.

    A stratum's error rate is the share of its positives that score as negatives do.
    """
    sample = Sample(survey, random)
    usual = random.random(len(sample.actual)) >= np.array(survey.errors)[sample.stratum]
    drawn = random.normal(size=len(usual)) + _SHIFT * sample.actual * usual
    run = sample.run(Model("model", np.zeros(len(drawn), dtype=np.int8), drawn), scoring=Scoring(1))
    body = answer_of("scores", Scenario(run.viewed(threshold=_SHIFT / 2), goal=Goal(recall=_RECALL)))["scores"]
    positives = survey.sizes * survey.usual_tables[:, 1].sum(axis=1)
    hidden = float(positives @ survey.errors / positives.sum())

    def recall(threshold: float) -> float:
        return hidden * normal_below(-threshold) + (1 - hidden) * normal_below(_SHIFT - threshold)

    cuts = np.linspace(9, -6, 1500)
    hits, alarms = np.array([(recall(cut), normal_below(-cut)) for cut in cuts]).T
    precisions = hits / (hits + alarms * (1 / positives.sum() - 1))
    yield "AUC", holds(body["auc"], hidden / 2 + (1 - hidden) * normal_below(_SHIFT / 2**0.5))
    yield "average precision", holds(body["average_precision"], float(np.diff(hits) @ precisions[1:]))
    safe = body.get("safe_choice")
    yield "recall for new cases", not safe or recall(safe["threshold"]) >= _RECALL


class Repeats(NamedTuple):
    """Repeated cross-validation of a rule that gives each case the class with the nearer mean."""

    cases: int
    repeats: int
    # Between the two classes' means, in standard deviations.
    distance: float

    def __str__(self) -> str:
        return f"{self.repeats} repeats of {self.cases} cases, {self.distance} apart"


def repeated_folds(truth: Repeats, random: Generator) -> Outcomes:
    """Whether the intervals of repeated cross-validation hold the fitted rules' accuracy on new cases."""
    actual = random.integers(2, size=truth.cases)
    features = random.normal(size=(truth.cases, _FEATURES))
    features[:, 0] += truth.distance * actual
    predicted, accuracies = np.zeros((truth.repeats, truth.cases), dtype=np.int64), []
    for row in predicted:
        folds = random.permutation(truth.cases) % _FOLDS
        for fold in range(_FOLDS):
            means = [features[(folds != fold) & (actual == side)].mean(axis=0) for side in (0, 1)]
            direction = (means[1] - means[0]) / np.linalg.norm(means[1] - means[0])
            cut = direction @ (means[0] + means[1]) / 2
            row[folds == fold] = features[folds == fold] @ direction > cut
            accuracies.append((normal_below(cut) + normal_below(direction[0] * truth.distance - cut)) / 2)
    unit: Codes = np.tile(np.arange(truth.cases), truth.repeats)
    design, count = Design({"unit": "row", "repeat": "fold"}, unit), np.ones(len(unit), dtype=np.int64)
    cases = Cases(("A", "B"), actual[unit], count, (Model("model", predicted.ravel()),), design=design)
    overall = as_dict(reply_of(build_report(Scenario(Run(cases)))))["overall"]
    for key in ("accuracy", "balanced_accuracy"):
        yield key, holds(overall[key], float(np.mean(accuracies)))
