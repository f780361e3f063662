"""How scores and a goal come in: from a request, the form or a link."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar

import msgspec
import numpy as np
from msgspec import Meta

from confusion_calculator.analyses.analysis import Analysis, Answer, ClassChange
from confusion_calculator.analyses.scores.answer import ScoresAnswer, ScoresReport, Thresholding
from confusion_calculator.analyses.scores.goals import Goal
from confusion_calculator.core.errors import InputError, Problems
from confusion_calculator.core.limits import MAX_COUNT, MAX_NAME_LENGTH, MAX_SCORE
from confusion_calculator.core.matrix import Matrix, tidy_label
from confusion_calculator.core.queries import Pairs, Query, last, parse_query, query_string
from confusion_calculator.core.schema import Count, Record, Share
from confusion_calculator.core.scores import Scores, SecondScore, Steps, score_text
from confusion_calculator.core.typed import parse_number
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.curves import portable

_Score = Annotated[float, Meta(ge=-2 * MAX_SCORE, le=2 * MAX_SCORE)]
GOALS = {
    "": "No goal",
    "recall": "Recall of at least",
    "precision": "Precision of at least",
    "cost": "The least cost",
    "f1": "The best F1",
    "youden": "The best Youden's J",
}
_DATA_KEYS = ("scores", "score_class", "steps", "score_kind", "second_score")
_TYPED_KEYS = ("threshold", "goal", "goal_share", "miss_cost", "false_alarm_cost")


class Second(Record, frozen=True):
    name: str
    auc: Share
    standard_error: Annotated[float, Meta(ge=0, le=2)]


class ScoresRequest(Record, frozen=True, omit_defaults=True):
    """The cases of each class at each step of score, from the least to the most positive, as a read gives them."""

    steps: list[_Score]
    positives: list[Count]
    negatives: list[Count]
    threshold: _Score
    # The place in `labels` of the class that the scores point to.
    positive: int
    name: str = "score"
    low_scores: bool = False
    pooled: bool = False
    second: Second | None = None


class Choosing(Analysis[Thresholding]):
    key = "scores"
    question = "Which threshold?"
    hint = "Curves, AUC, and the cut that meets a goal"
    needs_a_file = True
    request_type = ScoresRequest
    request_example: ClassVar[Mapping[str, Any]] = {
        "steps": [0.2, 0.8],
        "positives": [10, 50],
        "negatives": [85, 5],
        "threshold": 0.5,
        "positive": 0,
    }
    more_request_types: ClassVar[Mapping[str, Any]] = {"goal": Goal}
    reply_types: ClassVar[Mapping[str, Any]] = {"scores": ScoresReport}
    link_keys = (*_DATA_KEYS, *_TYPED_KEYS)
    # The scores as in a link, and the boxes.
    fields = ("scores", *_TYPED_KEYS)
    box_names: ClassVar[Mapping[str, str]] = {"scores.threshold": "Threshold"}

    def answer(self, given: Thresholding, results: Results) -> Answer:
        return ScoresAnswer(given, results)

    def from_request(self, request: ScoresRequest, matrix: Matrix) -> Thresholding:
        scores = _checked(request)
        if matrix.counts != scores.counts:
            raise InputError(
                "The counts are not those of the scores at their threshold. Change both, or neither.", "scores"
            )
        return Thresholding(scores)

    def with_more(self, given: Thresholding | None, more: Mapping[str, Any]) -> Thresholding:
        if given is None:
            raise InputError("A goal needs scores. Read a file with a column of them.", "goal")
        return replace(given, goal=more["goal"].checked())

    def to_request(self, given: Thresholding, matrix: Matrix) -> ScoresRequest:
        scores = portable(given.scores)
        steps, second = scores.steps, Second(*scores.second) if scores.second else None
        lists = (steps.sign * steps.values + 0.0).tolist(), steps.positives.tolist(), steps.negatives.tolist()
        return ScoresRequest(*lists, scores.threshold, scores.positive, scores.name, steps.low, steps.pooled, second)

    def from_fields(self, fields: Query, matrix: Matrix, problems: Problems) -> Thresholding | None:
        """A grid that no longer holds the scores' counts is detached from them."""
        scores = typed_scores(fields)
        if scores is None or scores.counts != matrix.counts:
            return None
        return Thresholding(scores, problems.attempt(_typed_goal, fields))

    def to_fields(self, given: Thresholding, matrix: Matrix) -> Query:
        return self.link_fields(parse_query(query_string(self.to_link(given, matrix))), (), None, Problems())

    def is_filled(self, fields: Query) -> bool:
        return bool(last(fields, "scores"))

    def link_fields(self, link: Query, names: tuple[str, ...], matrix: Matrix | None, problems: Problems) -> Query:
        data = query_string((key, last(link, key)) for key in _DATA_KEYS if key in link)
        if "steps" not in link or problems.attempt(_decoded, data) is None:
            return {}
        return {"scores": [data], **{key: [last(link, key)] for key in _TYPED_KEYS}}

    def to_link(self, given: Thresholding, matrix: Matrix) -> Pairs:
        found = self.to_request(given, matrix)
        parts = zip(found.steps, found.positives, found.negatives, strict=True)
        kind = ",".join(word for word, applies in (("low", found.low_scores), ("pooled", found.pooled)) if applies)
        other = found.second
        second = f"{other.auc!r},{other.standard_error!r},{other.name}" if other else ""
        data = (
            found.name,
            str(found.positive),
            ",".join(f"{score_text(s)}_{p}_{n}" for s, p, n in parts),
            kind,
            second,
        )
        pairs = [
            *zip(_DATA_KEYS, data, strict=True),
            ("threshold", score_text(found.threshold)),
            *_goal_pairs(given.goal),
        ]
        return [(key, text) for key, text in pairs if text]

    def follow(self, fields: Query, change: ClassChange) -> Query:
        """Other counts bring no scores with them. When the two classes trade places, the scores follow theirs."""
        if not self.is_filled(fields) or (change.positive == "other" and not change.regrouped):
            return {}
        if not change.regrouped or len(change.before) != 2:
            return dict.fromkeys(self.fields, ("",))
        data = {key: texts[-1] for key, texts in parse_query(last(fields, "scores")).items()}
        place = next(i for i, sources in enumerate(change.sources) if int(data["score_class"]) in sources)
        return {"scores": [query_string({**data, "score_class": str(place)}.items())]}


def _checked(request: ScoresRequest) -> Scores:
    sign, name = -1 if request.low_scores else 1, tidy_label(request.name[:MAX_NAME_LENGTH])
    values = sign * np.array(request.steps, dtype=np.float64)
    if not 0 < len(values) == len(request.positives) == len(request.negatives) or (np.diff(values) <= 0).any():
        raise InputError("The steps must run from the least to the most positive, with two counts for each.", "scores")
    if not 0 < sum(request.positives) + sum(request.negatives) <= MAX_COUNT or request.positive not in (0, 1):
        raise InputError("The scores need some cases, and a positive class of 0 or 1.", "scores")
    counts = (np.array(side, dtype=np.int64) for side in (request.positives, request.negatives))
    steps, other = Steps(values, next(counts), next(counts), request.low_scores, request.pooled), request.second
    second = SecondScore(tidy_label(other.name[:MAX_NAME_LENGTH]), other.auc, other.standard_error) if other else None
    return at_threshold(Scores(name or "score", steps, request.positive, 0.0, second), request.threshold)


def at_threshold(scores: Scores, threshold: float) -> Scores:
    """Between pooled steps the counts are not known, so the threshold moves on to the next."""
    steps = scores.steps
    return replace(scores, threshold=steps.threshold_of(steps.step_at(threshold)) if steps.pooled else threshold)


def _decoded(data: str) -> Scores:
    query = parse_query(data)
    try:
        parts = [step.split("_") for step in last(query, "steps").split(",")]
        body: dict[str, Any] = dict(zip(("steps", "positives", "negatives"), zip(*parts, strict=True), strict=True))
        kind = last(query, "score_kind")
        body |= {"threshold": 0, "positive": last(query, "score_class"), "name": last(query, "scores")}
        body |= {"low_scores": "low" in kind, "pooled": "pooled" in kind}
        if "second_score" in query:
            body["second"] = dict(
                zip(("auc", "standard_error", "name"), last(query, "second_score").split(",", 2), strict=True)
            )
        return _checked(msgspec.convert(body, ScoresRequest, strict=False))
    except (ValueError, msgspec.ValidationError):
        raise InputError("The link's scores are broken. Copy it again, or import the file.", "link") from None


def kept_scores(fields: Query) -> Scores | None:
    """Whatever the threshold's box holds."""
    return _decoded(data) if (data := last(fields, "scores")) else None


def typed_scores(fields: Query) -> Scores | None:
    scores = kept_scores(fields)
    if scores is None:
        return None
    threshold = parse_number(last(fields, "threshold"), "scores.threshold")
    if abs(threshold) > 2 * MAX_SCORE:
        raise InputError("That is past any score.", "scores.threshold")
    return at_threshold(scores, threshold)


def _goal_pairs(goal: Goal | None) -> Pairs:
    if goal is None:
        return []
    if share := goal.recall or goal.precision:
        return [("goal", "recall" if goal.recall else "precision"), ("goal_share", f"{100 * share:.15g}")]
    if goal.miss_cost and goal.false_alarm_cost:
        return [
            ("goal", "cost"),
            ("miss_cost", score_text(goal.miss_cost)),
            ("false_alarm_cost", score_text(goal.false_alarm_cost)),
        ]
    return [("goal", goal.best or "")]


def _typed_goal(fields: Query) -> Goal | None:
    """None while its boxes are empty."""
    kind = last(fields, "goal")
    if kind in ("f1", "youden"):
        return Goal(best="f1" if kind == "f1" else "youden")
    keys = {"recall": ["goal_share"], "precision": ["goal_share"], "cost": ["miss_cost", "false_alarm_cost"]}.get(
        kind, []
    )
    texts = {key: last(fields, key).strip().removesuffix("%") for key in keys}
    if not texts or not all(texts.values()):
        return None
    numbers = [parse_number(text, f"scores.{key}") for key, text in texts.items()]
    if kind == "cost":
        if not all(1e-9 <= cost <= 1e15 for cost in numbers):
            raise InputError(
                "A cost is a number above 0, such as 10 for a miss and 1 for a false alarm.", "scores.miss_cost"
            )
        return Goal(miss_cost=numbers[0], false_alarm_cost=numbers[1])
    if not 1 <= numbers[0] <= 100:
        raise InputError("Give the goal in percent, from 1 to 100, such as 90.", "scores.goal_share")
    return Goal(recall=numbers[0] / 100) if kind == "recall" else Goal(precision=numbers[0] / 100)


SCORES = Choosing()
