"""What the scores and a chosen threshold mean, in sentences."""

from collections.abc import Iterator

from confusion_calculator.analyses.scores import goals
from confusion_calculator.analyses.scores.findings import ScoreFindings
from confusion_calculator.answers import formatting
from confusion_calculator.answers.designs import roughly
from confusion_calculator.answers.formatting import percent
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.scores import Scores
from confusion_calculator.core.typed import plain
from confusion_calculator.scenario.questions import Goal
from confusion_calculator.scenario.subject import headed
from confusion_calculator.stats.scored import Difference

# AUCs are shown to three decimals, so a smaller mismatch with their difference needs no explaining.
_LAST_DIGIT = 0.001


def threshold(scores: Scores, step: int) -> str:
    """The threshold at a step, as text that gives the same step when it is typed back."""
    value = scores.threshold if step == scores.step else scores.steps.shown_threshold(step)
    return plain(value)


def rule(scores: Scores) -> str:
    """The scores that are flagged at present, as in "at or above 0.5"."""
    side = "at or below" if scores.steps.low else "at or above"
    return f"{side} {threshold(scores, scores.step)}"


def sentences(findings: ScoreFindings) -> Iterator[str]:
    """What the AUC means, the threshold in use, any second score, and any goal."""
    scores, auc, v = findings.curves.scores, findings.curves.auc, findings.voice
    label, other = v.labels[scores.positive], v.labels[1 - scores.positive]
    cut = f"The matrix predicts {label} where {quoted(scores.name)} is {rule(scores)}."
    if not auc.defined:
        yield "The cases are all of one class, so nothing shows how the scores tell the classes apart."
        yield cut
        return
    area = v.with_limits(auc, "score")
    if len(scores.steps) == 1:
        value = formatting.figure(auc, "score")
        yield f"Every case has the same score, so no threshold tells the classes apart: AUC is {value}."
    elif auc.numbers[2] < 0.5:
        end, switch = ("high", "off") if scores.steps.low else ("low", "on")
        yield (
            f"AUC is {area}, clearly under the 0.5 of chance, so {end} scores may mean {label}. "
            f"If they do, read the file again with “low scores” {switch}."
        )
    else:
        chance = ", which chance could explain" if auc.numbers[1] <= 0.5 else ""
        yield (
            f"AUC is {area}: {percent(auc.numbers[0])} of the time, a case of {label} outranks one of {other}{chance}."
        )
    yield cut
    if findings.difference:
        yield difference(findings, findings.difference)
    if findings.search.goal:
        yield from goal(findings, findings.search.goal)
    yield "Figures at a threshold that was tuned on these cases are optimistic: check it on other cases."


def difference(findings: ScoreFindings, second: Difference) -> str:
    """How a second score's AUC compares with the first's."""
    first_auc = findings.curves.auc.numbers[0]
    areas = f"The AUC of {second.name} is {formatting.score(second.auc)}, "
    areas += f"against {formatting.score(first_auc)} for {findings.curves.scores.name}"
    if second.p_value is None:
        return f"{areas}, but {second.gap.reason}."
    gap, verdict = second.gap.numbers[0], "more than chance explains" if second.is_clear else "too close to call"
    shared = "" if abs(second.auc - first_auc - gap) < _LAST_DIGIT else ", on the cases that both scored,"
    return (
        f"{areas}. The difference of {formatting.change(gap, 'score')}{shared} is {verdict} "
        f"(DeLong's test, {formatting.p_value(second.p_value)})."
    )


def goal(findings: ScoreFindings, goal: Goal) -> Iterator[str]:
    """The threshold that meets a goal on these cases and the one that keeps it on new ones, or why there is none."""
    search, scores, v = findings.search, findings.search.scores, findings.voice
    label, positives = v.labels[scores.positive], search.counted.sizes[0]
    # Recall and Youden's J do not depend on the prevalence.
    at_real_prevalence = search.prevalence is not None and not goal.recall and goal.best != "youden"
    where = f"at the real prevalence of {percent(search.prevalence or 0)}" if at_real_prevalence else "on these cases"
    where = headed(f"{where}, with {label} as positive", findings.unscored_phrase)
    term, target = v.term("recall" if goal.recall else "precision"), goal.recall or goal.precision
    unscored = f"{search.counted.unscored[0]:,} of the {counted(positives, 'case')} of {label}"
    if search.choice is None:
        if goal.recall:
            most, why = scores.steps.sizes[0] / scores.sizes[0], f", since no score was given for {unscored}"
        else:
            most, why = goals.precisions(scores, search.prevalence).max(), ""
        yield f"No threshold gives a {term} of {percent(target or 0)} {where}; the most is {percent(float(most))}{why}."
        return
    if target:
        aim = f"a {term} of at least {percent(target)}"
    else:
        aim = {"f1": "the best F1", "youden": "the best Youden's J", None: "the least cost"}[goal.best]
    yield f"For {aim} {where}, take {_outcome(findings, search.choice, at_real_prevalence)}."
    if scores.unscored[0]:
        yield f"No score was given for {unscored}, which that counts as missed."
    if target:
        yield from _on_new_cases(findings, goal, target, at_real_prevalence)


def _on_new_cases(findings: ScoreFindings, goal: Goal, target: float, at_real_prevalence: bool) -> Iterator[str]:
    """The threshold that keeps a recall or a precision on new cases, or why there is none."""
    search, v = findings.search, findings.voice
    confidence = v.results.settings.confidence
    if search.safe_choice is not None:
        warning = "On new cases that often falls short. " if search.safe_choice != search.choice else ""
        outcome = _outcome(findings, search.safe_choice, at_real_prevalence)
        yield f"{warning}To keep it on new cases with {v.confidence} confidence, take {outcome}."
    elif goal.precision:
        yield f"On new cases that may well fall short, and no threshold keeps it with {v.confidence} confidence."
        if search.times_as_many:
            cases = round(search.times_as_many * sum(search.counted.sizes))
            yield f"That would take about {formatting.about(cases)} cases."
    elif (needed := goals.positives_needed(target, confidence)) and needed <= search.effective_positives:
        yield f"With so many unscored, no threshold keeps it on new cases with {v.confidence} confidence."
    elif needed:
        worth = f", worth about {roughly(search.effective_positives)}" if v.results.extent else ""
        yield (
            f"On new cases that may well fall short. A threshold that keeps it with {v.confidence} confidence needs "
            f"{counted(needed, 'independent case' if v.results.extent else 'case')} of "
            f"{v.labels[search.scores.positive]}, and there are {search.counted.sizes[0]:,}{worth}."
        )
    else:
        yield "No number of cases can promise that every new one is found."


def _outcome(findings: ScoreFindings, step: int, at_real_prevalence: bool) -> str:
    """A step's threshold and what it gives, as in "0.31: recall 90.0%, precision 62.5%"."""
    search, scores, v = findings.search, findings.search.scores, findings.voice
    steps, shown = scores.steps, threshold(findings.curves.scores, search.run_step(step))
    if step == len(steps):
        return f"{shown}, which flags nothing"
    precision = float(goals.precisions(scores, search.prevalence if at_real_prevalence else None)[step])
    recall = int(steps.hits[step]) / scores.sizes[0]
    return f"{shown}: {v.term('recall')} {percent(recall)}, {v.term('precision')} {percent(precision)}"
