"""What the scores and a chosen threshold mean, in sentences."""

from collections.abc import Iterator

from confusion_calculator.analyses.scores import goals
from confusion_calculator.analyses.scores.findings import ScoreFindings
from confusion_calculator.answers import formatting
from confusion_calculator.answers.designs import roughly
from confusion_calculator.answers.formatting import percent
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.scores import Scores, score_text
from confusion_calculator.scenario.questions import Goal
from confusion_calculator.scenario.subject import headed
from confusion_calculator.stats.scored import Difference


def threshold(scores: Scores, step: int) -> str:
    """Typed back, it gives the same step."""
    value = scores.threshold if step == scores.step else scores.steps.shown_threshold(step)
    return score_text(value)


def sentences(findings: ScoreFindings) -> Iterator[str]:
    scores, auc, v = findings.curves.scores, findings.curves.auc, findings.voice
    label, other = v.labels[scores.positive], v.labels[1 - scores.positive]
    side = "at or below" if scores.steps.low else "at or above"
    cut = f"The matrix predicts {label} where {quoted(scores.name)} is {side} {threshold(scores, scores.step)}."
    if not auc.defined:
        yield "The cases are all of one class, so nothing shows how the scores tell the classes apart."
        yield cut
        return
    area, limits = formatting.with_limits(auc, "score")
    interval = f"{v.confidence} interval {limits}"
    if len(scores.steps) == 1:
        yield f"Every case has the same score, so no threshold tells the classes apart: AUC is {area}."
    elif auc.numbers[2] < 0.5:
        end, switch = ("high", "off") if scores.steps.low else ("low", "on")
        yield (
            f"AUC is {area} ({interval}), clearly under the 0.5 of chance, so {end} scores may mean {label}. "
            f"If they do, read the file again with “low scores” {switch}."
        )
    else:
        chance = ", which chance could explain" if auc.numbers[1] <= 0.5 else ""
        yield (
            f"AUC is {area} ({interval}): {percent(auc.numbers[0])} of the time, "
            f"a case of {label} outranks one of {other}{chance}."
        )
    yield cut
    if findings.difference:
        yield difference(findings, findings.difference)
    if findings.search.goal:
        yield from goal(findings, findings.search.goal)
    yield "Figures at a threshold that was tuned on these cases are optimistic: check it on other cases."


def difference(findings: ScoreFindings, second: Difference) -> str:
    first = findings.curves.auc.numbers[0]
    said = f"The AUC of {second.name} is {formatting.score(second.auc)}, "
    said += f"against {formatting.score(first)} for {findings.curves.scores.name}"
    if second.p_value is None:
        return f"{said}, but {second.gap.reason}."
    gap, verdict = second.gap.numbers[0], "more than chance explains" if second.is_clear else "too close to call"
    shared = "" if abs(second.auc - first - gap) < 0.001 else ", on the cases that both scored,"
    return (
        f"{said}. The difference of {formatting.change(gap, 'score')}{shared} is {verdict} "
        f"(DeLong's test, {formatting.p_value(second.p_value)})."
    )


def goal(findings: ScoreFindings, goal: Goal) -> Iterator[str]:
    search, scores, v = findings.search, findings.search.scores, findings.voice
    steps, real = scores.steps, search.prevalence is not None and not goal.recall and goal.best != "youden"
    where = f"at the real prevalence of {percent(search.prevalence or 0)}" if real else "on these cases"
    where = headed(f"{where}, with {v.labels[scores.positive]} as positive", findings.unscored_phrase)
    term, share = v.term("recall" if goal.recall else "precision"), goal.recall or goal.precision
    positives = search.counted.sizes[0]
    unscored = f"{search.counted.unscored[0]:,} of the {counted(positives, 'case')} of {v.labels[scores.positive]}"
    if search.choice is None:
        most = steps.sizes[0] / scores.sizes[0] if goal.recall else goals.precisions(scores, search.prevalence).max()
        why = f", since no score was given for {unscored}" if goal.recall else ""
        yield f"No threshold gives a {term} of {percent(share or 0)} {where}; the most is {percent(float(most))}{why}."
        return
    if share:
        aim = f"a {term} of at least {percent(share)}"
    else:
        aim = {"f1": "the best F1", "youden": "the best Youden's J", None: "the least cost"}[goal.best]
    yield f"For {aim} {where}, take {_outcome(findings, search.choice, real)}."
    if scores.unscored[0]:
        yield f"No score was given for {unscored}, which that counts as missed."
    if not share:
        return
    confidence = v.results.settings.confidence
    if search.safe_choice is not None:
        warning = "On new cases that often falls short. " if search.safe_choice != search.choice else ""
        outcome = _outcome(findings, search.safe_choice, real)
        yield f"{warning}To keep it on new cases with {v.confidence} confidence, take {outcome}."
    elif goal.precision:
        yield f"On new cases that may well fall short, and no threshold keeps it with {v.confidence} confidence."
        if search.times_as_many:
            cases = round(search.times_as_many * sum(search.counted.sizes))
            yield f"That would take about {formatting.about(cases)} cases."
    elif (needed := goals.positives_needed(share, confidence)) and needed <= search.effective_positives:
        yield f"With so many unscored, no threshold keeps it on new cases with {v.confidence} confidence."
    elif needed:
        worth = f", worth about {roughly(search.effective_positives)}" if v.results.extent else ""
        yield (
            f"On new cases that may well fall short. A threshold that keeps it with {v.confidence} confidence needs "
            f"{counted(needed, 'independent case' if v.results.extent else 'case')} of {v.labels[scores.positive]}, "
            f"and there are {positives:,}{worth}."
        )
    else:
        yield "No number of cases can promise that every new one is found."


def _outcome(findings: ScoreFindings, step: int, real: bool) -> str:
    search, scores, v = findings.search, findings.search.scores, findings.voice
    steps, shown = scores.steps, threshold(findings.curves.scores, search.own_step(step))
    if step == len(steps):
        return f"{shown}, which flags nothing"
    precision = float(goals.precisions(scores, search.prevalence if real else None)[step])
    recall = int(steps.hits[step]) / scores.sizes[0]
    return f"{shown}: {v.term('recall')} {percent(recall)}, {v.term('precision')} {percent(precision)}"
