"""What the scores and a chosen threshold mean, in sentences."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from confusion_calculator.analyses.scores import goals
from confusion_calculator.answers import formatting
from confusion_calculator.answers.designs import roughly
from confusion_calculator.answers.formatting import percent
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.scores import Scores, score_text
from confusion_calculator.scenario.questions import Goal
from confusion_calculator.scenario.subject import headed
from confusion_calculator.stats.scored import Difference

if TYPE_CHECKING:
    from confusion_calculator.analyses.scores.answer import ScoresAnswer


def threshold(scores: Scores, step: int) -> str:
    """Typed back, it gives the same step."""
    value = scores.threshold if step == scores.step else scores.steps.shown_threshold(step)
    return score_text(value)


def sentences(found: "ScoresAnswer") -> Iterator[str]:
    scores, v = found.scores, found.voice
    label, other = v.labels[scores.positive], v.labels[1 - scores.positive]
    side = "at or below" if scores.steps.low else "at or above"
    cut = f"The matrix predicts {label} where {quoted(scores.name)} is {side} {threshold(scores, scores.step)}."
    if not found.auc.defined:
        yield "The cases are all of one class, so nothing shows how the scores tell the classes apart."
        yield cut
        return
    area, limits = formatting.with_limits(found.auc, "score")
    interval = f"{v.confidence} interval {limits}"
    if len(scores.steps) == 1:
        yield f"Every case has the same score, so no threshold tells the classes apart: AUC is {area}."
    elif found.auc.numbers[2] < 0.5:
        end, switch = ("high", "off") if scores.steps.low else ("low", "on")
        yield (
            f"AUC is {area} ({interval}), clearly under the 0.5 of chance, so {end} scores may mean {label}. "
            f"If they do, read the file again with “low scores” {switch}."
        )
    else:
        chance = ", which chance could explain" if found.auc.numbers[1] <= 0.5 else ""
        yield (
            f"AUC is {area} ({interval}): {percent(found.auc.numbers[0])} of the time, "
            f"a case of {label} outranks one of {other}{chance}."
        )
    yield cut
    if found.difference:
        yield difference(found, found.difference)
    if found.goal:
        yield from goal(found, found.goal)
    yield "Figures at a threshold that was tuned on these cases are optimistic: check it on other cases."


def difference(found: "ScoresAnswer", second: Difference) -> str:
    first = found.auc.numbers[0]
    said = f"The AUC of {second.name} is {formatting.score(second.auc)}, "
    said += f"against {formatting.score(first)} for {found.scores.name}"
    if second.p_value is None:
        return f"{said}, but {second.gap.reason}."
    gap, verdict = second.gap.numbers[0], "more than chance explains" if second.is_clear else "too close to call"
    shared = "" if abs(second.auc - first - gap) < 0.001 else ", on the cases that both scored,"
    return (
        f"{said}. The difference of {formatting.change(gap, 'score')}{shared} is {verdict} "
        f"(DeLong's test, {formatting.p_value(second.p_value)})."
    )


def goal(answer: "ScoresAnswer", goal: Goal) -> Iterator[str]:
    found, scores, v = answer.search, answer.search.scores, answer.voice
    steps, real = scores.steps, found.prevalence is not None and not goal.recall and goal.best != "youden"
    where = f"at the real prevalence of {percent(found.prevalence or 0)}" if real else "on these cases"
    where = headed(f"{where}, with {v.labels[scores.positive]} as positive", answer.unscored)
    term, share = v.term("recall" if goal.recall else "precision"), goal.recall or goal.precision
    positives = found.counted.sizes[0]
    unscored = f"{found.counted.unscored[0]:,} of the {counted(positives, 'case')} of {v.labels[scores.positive]}"
    if found.choice is None:
        most = steps.sizes[0] / scores.sizes[0] if goal.recall else goals.precisions(scores, found.prevalence).max()
        why = f", since no score was given for {unscored}" if goal.recall else ""
        yield f"No threshold gives a {term} of {percent(share or 0)} {where}; the most is {percent(float(most))}{why}."
        return
    if share:
        aim = f"a {term} of at least {percent(share)}"
    else:
        aim = {"f1": "the best F1", "youden": "the best Youden's J", None: "the least cost"}[goal.best]
    yield f"For {aim} {where}, take {_outcome(answer, found.choice, real)}."
    if scores.unscored[0]:
        yield f"No score was given for {unscored}, which that counts as missed."
    if not share:
        return
    confidence = v.results.settings.confidence
    if found.safe_choice is not None:
        warning = "On new cases that often falls short. " if found.safe_choice != found.choice else ""
        outcome = _outcome(answer, found.safe_choice, real)
        yield f"{warning}To keep it on new cases with {v.confidence} confidence, take {outcome}."
    elif goal.precision:
        yield f"On new cases that may well fall short, and no threshold keeps it with {v.confidence} confidence."
        if found.times_as_many:
            cases = round(found.times_as_many * sum(found.counted.sizes))
            yield f"That would take about {formatting.about(cases)} cases."
    elif (needed := goals.positives_needed(share, confidence)) and needed <= found.positives_worth:
        yield f"With so many unscored, no threshold keeps it on new cases with {v.confidence} confidence."
    elif needed:
        worth = f", worth about {roughly(found.positives_worth)}" if v.results.extent else ""
        yield (
            f"On new cases that may well fall short. A threshold that keeps it with {v.confidence} confidence needs "
            f"{counted(needed, 'independent case' if v.results.extent else 'case')} of {v.labels[scores.positive]}, "
            f"and there are {positives:,}{worth}."
        )
    else:
        yield "No number of cases can promise that every new one is found."


def _outcome(answer: "ScoresAnswer", step: int, real: bool) -> str:
    found, scores, v = answer.search, answer.search.scores, answer.voice
    steps, shown = scores.steps, answer.threshold_text(step)
    if step == len(steps):
        return f"{shown}, which flags nothing"
    precision = float(goals.precisions(scores, found.prevalence if real else None)[step])
    recall = int(steps.hits[step]) / scores.sizes[0]
    return f"{shown}: {v.term('recall')} {percent(recall)}, {v.term('precision')} {percent(precision)}"
