"""Trials with units, weights and strata. Each unit has a skill and a taste for classes of its own."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from confusion_calculator.analyses.groups.answer import GroupsAnswer
from confusion_calculator.analyses.models.answer import ModelsAnswer
from confusion_calculator.codecs.reply import as_dict, reply_of
from confusion_calculator.core.cases import Cases, Design, Grouping, Model, Scoring
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.view import View
from confusion_calculator.report.findings import supported
from confusion_calculator.report.report import build_report
from confusion_calculator.scenario.questions import Flagged, Goal, Population
from confusion_calculator.scenario.results import calculate
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.special import normal_below

from .intervals import Key, estimates, judged
from .product import Json, Outcomes, holds, reply
from .scores import Scores, true_areas

_RECALL, _AREA, _TRUE_RATE, _NEW_CASES = 0.8, 0.85, 0.2, 5000
# The share of cases whose class is their unit's own.
_TASTE = 0.3


class Study(NamedTuple):
    """A true design and model, from which samples are drawn."""

    units: int
    # The units' sizes: "even" is 2 to 29 rows, "skewed" is lognormal with a mean of 9, and "single" is one row.
    sizes: str
    # The intraclass correlation of being right, between two cases of one unit.
    correlation: float = 0.2
    # The standard deviation of the logs of the units' weights.
    spread: float = 0.0
    accuracy: float = 0.85
    classes: int = 2
    strata: int = 1

    @property
    def mix(self) -> Floats:
        """Each class's share of the cases, falling evenly: 3, 2 and 1 sixths for three classes."""
        sizes = np.arange(self.classes, 0, -1.0)
        return sizes / float(sizes.sum())

    def shares(self, accuracy: float | None = None) -> Floats:
        """The true matrix as shares of all cases, at the study's accuracy or at this one."""
        right = accuracy or self.accuracy
        return self.mix[:, None] * np.where(np.eye(self.classes), right, (1 - right) / (self.classes - 1))

    def __str__(self) -> str:
        units = {"even": "units of 2 to 29", "skewed": "units of skewed size", "single": "cases"}[self.sizes]
        parts = [f"{self.units} {units}", f"{self.classes} classes", f"{self.accuracy:.0%} right"]
        if self.sizes != "single":
            parts.append(f"correlation {self.correlation}")
        if self.spread:
            parts.append(f"weights spread {self.spread}")
        if self.strata > 1:
            parts.append(f"{self.strata} strata")
        return ", ".join(parts)


class Sample:
    """One draw of a study's units, with their actual classes and design."""

    def __init__(self, study: Study, random: Generator) -> None:
        self.study, self.random, units = study, random, study.units
        sizes = random.integers(2, 30, units) if study.sizes == "even" else np.ceil(random.lognormal(1.7, 0.9, units))
        self.unit = np.repeat(np.arange(units), 1 if study.sizes == "single" else sizes.astype(np.int64))
        independent, shared = (random.choice(study.classes, size, p=study.mix) for size in (len(self.unit), units))
        self.actual = np.where(random.random(len(independent)) < _TASTE, shared[self.unit], independent)
        used = {"unit": study.sizes != "single", "weight": study.spread, "stratum": study.strata > 1}
        arrays: dict[str, Any] = {
            "unit": self.unit,
            "weight": random.lognormal(0, study.spread, units)[self.unit],
            "stratum": self.unit % study.strata,
        }
        roles = [role for role in used if used[role]]
        self.design = Design({role: role for role in roles}, **{role: arrays[role] for role in roles})

    def skill(self, accuracy: float | None = None) -> Floats:
        """Each row's chance of being right. It is drawn for each unit, so as to give the study's correlation."""
        study, mean = self.study, accuracy or self.study.accuracy
        size = 1 / max(study.correlation, 1e-9) - 1
        return self.random.beta(mean * size, (1 - mean) * size, study.units)[self.unit]

    def model(self, skill: Floats, name: str = "model") -> Model:
        """A model that gets each row right by this chance, and otherwise gives a wrong class at random."""
        rows, classes = len(self.unit), self.study.classes
        wrong = (self.actual + self.random.integers(1, classes, rows)) % classes
        return Model(name, np.where(self.random.random(rows) < skill, self.actual, wrong))

    def rivals(self, number: int, handicap: float = 0.0) -> list[Model]:
        """Models that agree on every second case, and have their own skills on the rest. The first has the handicap."""
        common, models = self.model(self.skill()), []
        for i in range(number):
            separate = self.model(self.skill(self.study.accuracy - (2 * handicap if i == 0 else 0)))
            models.append(Model(f"m{i}", np.where(np.arange(len(self.unit)) % 2, common.predicted, separate.predicted)))
        return models

    def scenario(self, *models: Model, view: View | None = None, more: Any = None, **asked: Any) -> Scenario:
        """The scenario of these models. `more` has further fields of the cases, and `asked` those of the scenario."""
        labels, count = tuple("ABCDEFGH"[: self.study.classes]), np.ones(len(self.unit), dtype=np.int64)
        cases = Cases(labels, self.actual, count, models, design=self.design, **more or {})
        return Scenario(Run(cases, view or View()), **asked)


def answer_of(key: str, scenario: Scenario) -> Json:
    """One analysis's part of the reply to a scenario."""
    return as_dict(build_report(scenario, brief=True, questions=[key]).answers[key].reply())


@lru_cache(maxsize=4)
def _truth(study: Study, sizes: tuple[float, ...] = ()) -> dict[Key, float]:
    """The true value of every figure, at these real class sizes if any are given."""
    shares = study.shares() * (np.array(sizes) / study.mix)[:, None] if sizes else study.shares()
    body = reply(np.rint(shares / shares.sum() * 1e15).astype(np.int64), labels=list("ABCDEFGH"[: study.classes]))
    return {key: figure["value"] for key, figure in estimates(body) if figure["defined"]}


def one_matrix(study: Study, random: Generator) -> Outcomes:
    """Whether the intervals of one sample hold the truth."""
    sample = Sample(study, random)
    return judged(as_dict(reply_of(build_report(sample.scenario(sample.model(sample.skill()))))), _truth(study))


def real_use(study: Study, random: Generator) -> Outcomes:
    """Whether the intervals hold at real class sizes, where the first class is nine times each other."""
    sample, sizes = Sample(study, random), (9.0, *[1.0] * (study.classes - 1))
    scenario = sample.scenario(sample.model(sample.skill()), population=Population("actual", sizes))
    return (
        judged(answer_of("population", scenario)["population"], _truth(study, sizes)) if all(scenario.run.sizes) else ()
    )


def map_sample(study: Study, random: Generator) -> Outcomes:
    """Whether the intervals hold for a map's sample, where one class fills most of the map.

    It has as many cases from each predicted class, with that as their stratum.
    """
    shares = study.shares() * (np.array([9.0, *[1.0] * (study.classes - 1)]) / study.mix)[:, None]
    areas, per_stratum, size = shares.sum(axis=0), study.units // study.classes, study.classes
    counts = np.array([random.multinomial(per_stratum, column / column.sum()) for column in shares.T])
    predicted, actual = counts.nonzero()
    design = Design({"weight": "weight", "stratum": "stratum"}, None, areas[predicted], predicted)
    cases = Cases(tuple("ABCDEFGH"[:size]), actual, counts[counts > 0], (Model("map", predicted),), design=design)
    return judged(as_dict(reply_of(build_report(Scenario(Run(cases))))), _truth(study, (9.0, *[1.0] * (size - 1))))


def difference(study: Study, random: Generator) -> Outcomes:
    """Whether the intervals of two equal models' differences hold 0."""
    sample = Sample(study, random)
    body = answer_of("compare", sample.scenario(*sample.rivals(2), view=View(rival=1)))["comparison"]
    return judged(body, dict.fromkeys(_truth(study), 0.0))


def true_rate(study: Study, random: Generator) -> Outcomes:
    """Whether the true rate's interval holds, where one is given."""
    sample, share = Sample(study, random), _TRUE_RATE * study.accuracy + (1 - _TRUE_RATE) * (1 - study.accuracy)
    flagged = Flagged(int(random.binomial(_NEW_CASES, share)), _NEW_CASES)
    rate = answer_of("flagged", sample.scenario(sample.model(sample.skill()), view=View(positive=1), flagged=flagged))
    if rate["true_rate"]["defined"]:
        yield "true rate", holds(rate["true_rate"], _TRUE_RATE)


def scores(study: Study, random: Generator) -> Outcomes:
    """Whether the areas' intervals and the safe threshold hold, for two equal models.

    Part of each one's noise is the unit's, and pushes its two classes together or apart.
    """
    sample, truth = Sample(study, random), Scores(0, float(study.mix[1]), _AREA, rated=False)
    rows, sign = len(sample.unit), 2 * sample.actual - 1
    noise = study.correlation**0.5 * sign * random.normal(size=(2, study.units))[:, sample.unit]
    noise += (1 - study.correlation) ** 0.5 * random.normal(size=(2, rows))
    drawn = np.array([noise[0], 0.6 * noise[0] + 0.8 * noise[1]]) + truth.shift * sample.actual
    models = [Model(f"m{i}", np.zeros(rows, dtype=np.int8), model_scores) for i, model_scores in enumerate(drawn)]
    scenario = sample.scenario(*models, more={"scoring": Scoring(1)}, goal=Goal(recall=_RECALL))
    body, (auc, precision) = answer_of("scores", scenario)["scores"], true_areas(truth)
    yield "AUC", holds(body["auc"], auc)
    yield "average precision", holds(body["average_precision"], precision)
    if body.get("delong_p_value") is not None:
        yield "difference in AUC", holds(body["auc_difference"], 0)
    if body.get("safe_choice"):
        yield "recall for new cases", normal_below(truth.shift - body["safe_choice"]["threshold"]) >= _RECALL


def summary(study: Study, random: Generator) -> Outcomes:
    """The claims about a model that is as accurate as guessing the biggest class, and finds each class as often."""
    sample = Sample(study, random)
    kinds = {
        finding.kind for finding in supported(calculate(sample.scenario(sample.model(sample.skill(study.mix[0])))))
    }
    yield "beats the baseline", "beats_baseline" in kinds
    yield "below the baseline", "below_baseline" in kinds
    yield "weakest class", "weakest_class" in kinds


def verdict(study: Study, random: Generator, handicap: float = 0.0) -> Outcomes:
    """The verdict on two models, which are equal but for the first's handicap."""
    sample = Sample(study, random)
    body = answer_of("compare", sample.scenario(*sample.rivals(2, handicap), view=View(rival=1)))["comparison"]
    yield "better or worse", body["verdict"] in ("better", "worse")
    yield "a class changed", bool(body["changed_classes"])


def ranking(study: Study, random: Generator) -> Outcomes:
    """Whether any of four equal models is said to be behind."""
    sample = Sample(study, random)
    answer = build_report(sample.scenario(*sample.rivals(4), view=View(ranked=(0, 1, 2, 3)))).answers["models"]
    assert isinstance(answer, ModelsAnswer)
    yield "one like the rest is named", any(row.behind_best for row in answer.rows)


def groups(study: Study, random: Generator, number: int, *, nested: bool, handicap: float = 0.0) -> Outcomes:
    """The claims about months, which hold whole units or cut across them. The first has the handicap."""
    sample = Sample(study, random)
    codes = sample.unit * number // study.units if nested else random.integers(number, size=len(sample.unit))
    grouping = Grouping("month", tuple(f"2025-{i + 1:02}" for i in range(number)), codes)
    skill = np.where((codes == 0) & (handicap > 0), sample.skill(study.accuracy - handicap), sample.skill())
    scenario = sample.scenario(sample.model(skill), more={"grouping": grouping})
    answer = build_report(scenario, brief=True).answers["groups"]
    assert isinstance(answer, GroupsAnswer)
    named = [row.name for row in answer.breakdown.rows if row.stands_out]
    yield "one like the rest is named", any(name != "2025-01" or not handicap for name in named)
    yield "the one that differs is named", "2025-01" in named
    yield "a trend", answer.breakdown.drifts
    for rate, *_, gap in answer.breakdown.largest_gaps:
        yield f"a gap in {rate}", gap.numbers[1] > 0
