"""Gates put to a run, to its groups, and to its change since an earlier run."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from msgspec import structs

from confusion_calculator.answers import formatting
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matching import spelt_like
from confusion_calculator.core.names import find_class
from confusion_calculator.core.origin import FAILED_RECORD
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.run import Run
from confusion_calculator.report.gates.baseline import compared_with, design_text, differences
from confusion_calculator.report.gates.checks import Checks
from confusion_calculator.report.gates.figures import GatedFigure, RunFigures
from confusion_calculator.report.gates.rules import (
    ANSWERED,
    AREAS,
    EVERY_CLASS,
    OF_PROBABILITIES,
    OF_RATERS,
    Gate,
    Outcome,
    range_of,
)
from confusion_calculator.report.report import ReportContent, build_report
from confusion_calculator.scenario.comparing import Kept
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.differences import difference
from confusion_calculator.stats.metrics import AVERAGES
from confusion_calculator.stats.probabilities.assessing import has_probabilities

# Floating point puts a mean such as (0.7 + 0.9) / 2 a hair under the 0.8 that it equals.
_ROUNDING = 1e-15
# An export adds its weights up in another order than a file does.
_UNCHANGED = 1e-11


def checked_report(scenario: Scenario, checks: Checks) -> tuple[ReportContent, list[str]]:
    """The report with the gates' outcomes and the comparison with an earlier run, and notes on that."""
    scenario, notes = checks.judged(scenario), list[str]()
    earlier = checks.earlier(scenario)
    outcomes = tuple(_outcomes(scenario, earlier, checks))
    if earlier:
        designs = [design_text(side.run) for side in (earlier, scenario)]
        scenario, notes = _beside(scenario, earlier.run, checks)
        if designs[0] != designs[1]:
            notes.append(f"The runs differ in their design. The earlier has {designs[0]}, and this one {designs[1]}.")
    name = checks.baseline.name or "untitled" if checks.baseline else ""
    return replace(build_report(scenario), gates=outcomes, earlier_run=name), notes


def _beside(scenario: Scenario, earlier: Run, checks: Checks) -> tuple[Scenario, list[str]]:
    """The scenario set beside the earlier run, or a note on how to match their classes."""
    try:
        Kept(earlier).beside(scenario.run)
    except InputError as problem:
        labels, earlier_labels = scenario.run.labels, earlier.labels
        pairs = zip(
            (name for name in earlier_labels if name not in labels),
            (name for name in labels if name not in earlier_labels),
            strict=False,
        )
        way = checks.matching(dict(islice(pairs, 3)))
        cause = problem.message.partition(" Classes are matched")[0]
        return scenario, [f"The runs are not compared. {cause} If those are the same classes, match them: {way}"]
    return compared_with(scenario, earlier)


def _outcomes(scenario: Scenario, baseline: Scenario | None, checks: Checks) -> Iterator[Outcome]:
    """Each gate's outcome for all the cases, and then for each group."""
    now, before, apart = RunFigures(scenario, checks.skip_unanswered), None, ""
    if baseline and checks.baseline:
        before = RunFigures(baseline, checks.skip_unanswered, checks.baseline.exported)
        if unlike := differences(scenario, baseline):
            apart = f" The runs differ in their {formatting.listed(unlike, len(unlike))}."
    if checks.each_group and not now.groups:
        raise InputError(f"Gates for each group need groups. Name their column with {checks.option('by')}.", "by")
    for gate in dict.fromkeys(single for given in checks.gates for single in _for_each_class(given, now, before)):
        earlier = _earlier(gate, now, before, checks)
        label = _class_of(gate, now, earlier, checks)
        way_out = f"; {checks.option('unanswered', 'skip')} judges only the answered ones"
        outcome = _with_unanswered(_outcome(gate, label, now, earlier, whole=True), gate, now, earlier, way_out)
        basis = " That is at the real class sizes." if now.at_real_sizes(gate) else " That is in the sample."
        remarks = (basis if scenario.population else "") + _left_out(now) + (apart if earlier else "")
        yield structs.replace(outcome, message=outcome.message + remarks)
        yield from _for_groups(gate, label, now, earlier) if checks.each_group else ()


def _for_each_class(gate: Gate, now: RunFigures, before: RunFigures | None) -> list[Gate]:
    """A gate on every class, as one for each that has cases in either of the runs that it judges."""
    if gate.label != EVERY_CLASS or EVERY_CLASS in now.run.gated_labels:
        return [gate]
    labels = [*now.classes, *(before.classes if before and gate.kind == "max_drop" else ())] or now.run.gated_labels
    return [gate._replace(title=gate.title.removesuffix(EVERY_CLASS) + label, label=label) for label in labels]


def _left_out(now: RunFigures) -> str:
    """A sentence that counts the file's rows which the gate did not judge, unless they are other models'."""
    source = now.run.cases.origin.source
    rows = source.set_aside if source else ()
    reasons = [f"{out.rows:,} ({out.reason})" for out in rows if out.reason != FAILED_RECORD]
    return f" Of the file's rows, it leaves out {formatting.listed(reasons, len(reasons))}." if reasons else ""


def _earlier(gate: Gate, now: RunFigures, before: RunFigures | None, checks: Checks) -> RunFigures | None:
    """The earlier run's figures, for a gate on a drop. Refuses runs that cannot be compared on it."""
    if gate.kind != "max_drop":
        return None
    if before is None:
        raise InputError(
            f"A limit on a drop needs an earlier run. Give it with {checks.option('baseline')}.", "baseline"
        )
    if now.run.cases.weighted != before.run.cases.weighted and gate.key != ANSWERED:
        which = (
            "This run is weighted and the baseline"
            if now.run.cases.weighted
            else "The baseline is weighted and this run"
        )
        raise InputError(
            f"{which} is not, so their figures are of different things. Give both runs their weights, with "
            f"{checks.option('weight')}, or give the baseline's cases and weight neither.",
            "baseline",
        )
    for lacking, what, key in (
        (checks.each_group and not before.groups, "groups", "by"),
        (gate.key in AREAS and now.run.scores and not before.run.scores, "scores", "score"),
        (_is_on_probabilities(gate, now) and not has_probabilities(before.run), "probabilities", "probability"),
    ):
        if lacking:
            message = f"The baseline has no {what}. Give its cases, or a JSON export made with {checks.option(key)}."
            raise InputError(message, "baseline")
    return before


def _is_on_probabilities(gate: Gate, now: RunFigures) -> bool:
    """Whether a gate judges probabilities. Without scores, AUC is that of each class's probabilities."""
    return gate.key in OF_PROBABILITIES or (gate.key == "auc" and not now.run.scores and has_probabilities(now.run))


def _check_sets(gate: Gate, now: RunFigures, checks: Checks) -> None:
    """Refuses a gate that only sets of labels have, or one that they do not."""
    sets = now.run.cases.sets
    if sets is None and gate.scope == "sets":
        way = f"Read them with {checks.option('sets')}, or gate on accuracy."
        raise InputError(f"A gate on {gate.key} needs sets of labels, and each of these cases has one class. {way}")
    if sets and not (gate.label or gate.scope in (*AVERAGES, "sets", "cases")):
        raise InputError(
            f"Sets of labels have no single {gate.key}. Gate on an average such as macro_f1, on exact_match, or on a "
            f"label, as in recall:{sets.names[0]} or recall:*."
        )


def _class_of(gate: Gate, now: RunFigures, before: RunFigures | None, checks: Checks) -> str | None:
    """The class that a gate is about, if any. Refuses a gate that this run has no figure for."""
    labels, scenario, ratings = now.run.gated_labels, now.scenario, now.run.cases.ratings
    _check_sets(gate, now, checks)
    if gate.key in OF_RATERS and ratings is None:
        raise InputError(f"A gate on {gate.key} needs several raters. Name them with {checks.option('rater')}.")
    if gate.key == "kappa_gap" and ratings and not ratings.judges:
        raise InputError(f"A gate on kappa_gap needs a judge. Name it with {checks.option('predicted')}.")
    if _is_on_probabilities(gate, now):
        if not has_probabilities(now.run):
            raise InputError(
                f"A gate on {gate.key} needs probabilities. Name them with {checks.option('probability')}."
            )
        return None
    if gate.key in AREAS:
        if not now.run.scores:
            raise InputError(f"A gate on {gate.key} needs scores. Name their column with {checks.option('score')}.")
        return labels[now.run.scores.positive]
    if gate.scope:
        return None
    if gate.label:
        known = list(dict.fromkeys([*labels, *(before.run.gated_labels if before else ())]))
        label, _, part = gate.label.rpartition(".")
        if part in ("low", "high") and label and gate.label not in known:
            raise InputError(f"Put .{part} before the class: {gate.key}.{part}:{label}={gate.limit:g}.")
        return known[find_class(gate.label, known)]
    if scenario.positive is None:
        raise InputError(f"With more than two classes, name one: {gate.key}:{labels[0]}={gate.limit:g}.")
    if not scenario.positive_is_known:
        raise InputError(
            f"A gate on {gate.title} needs the positive class, and {' and '.join(map(quoted, labels))} "
            f"do not tell which it is. Add {checks.option('positive', 'NAME')}, "
            f"or write {gate.title}:NAME={gate.limit:g}."
        )
    return labels[scenario.positive]


def _for_groups(gate: Gate, label: str | None, now: RunFigures, before: RunFigures | None) -> Iterator[Outcome]:
    """A gate's outcome in each group of either run."""
    earlier = before.groups if before else {}
    earlier = dict(zip(spelt_like(list(earlier), list(now.groups)), earlier.values(), strict=True))
    for name in {**now.groups, **earlier}:
        if name not in now.groups:
            outcome = _result(gate, False, None, "cannot be compared: the group has vanished since the baseline.")
        elif before and name not in earlier:
            figure = now.groups[name].figure(gate, label)
            value = _value(gate, figure)
            text = _undefined(figure) if value is None else f"is {value:.4g}. The group is new, so nothing fell."
            outcome = _result(gate, value is not None, value, text)
        else:
            runs = now.groups[name], earlier.get(name)
            outcome = _with_unanswered(_outcome(gate, label, *runs, whole=False), gate, *runs)
        yield structs.replace(outcome, group=name, message=f"In the group {quoted(name, 80)}, {outcome.message}")


def _outcome(gate: Gate, label: str | None, now: RunFigures, before: RunFigures | None, *, whole: bool) -> Outcome:
    return _drop(gate, label, now, before, whole) if before else _bound(gate, now.figure(gate, label))


def _with_unanswered(
    outcome: Outcome, gate: Gate, now: RunFigures, before: RunFigures | None, way_out: str = ""
) -> Outcome:
    """The outcome, with a sentence on any unanswered cases that it counts as wrong."""
    missed = [run.counted_wrong(gate.key) if run else 0 for run in (now, before)]
    if _is_on_probabilities(gate, now) and now.run.view.cut and not now.run.before_handover.unanswered:
        return outcome
    if not any(missed):
        return outcome
    cases = counted(missed[0], "unanswered case") + (f", and {missed[1]:,} in the baseline," if missed[1] else "")
    return structs.replace(
        outcome, message=f"{outcome.message} That counts {cases} as wrong{'' if outcome.passed else way_out}."
    )


def _result(gate: Gate, passed: bool, value: float | None, text: str, earlier: float | None = None) -> Outcome:
    return Outcome(gate.kind, gate.title, gate.limit, passed, value, f"{gate.title} {text}", earlier)


def _value(gate: Gate, figure: GatedFigure) -> float | None:
    """The number that a gate judges: the figure's value, or one of its limits."""
    return float(figure.estimate.numbers[("", ".low", ".high").index(gate.part)]) if figure.estimate.defined else None


def _undefined(figure: GatedFigure, where: str = "") -> str:
    return f"is undefined{where}: {figure.estimate.reason}."


def _apart(value: float, limit: float) -> str:
    """The value as text, with enough digits to keep it on its side of the limit."""
    if abs(value - limit) <= _ROUNDING:
        return f"{limit:.15g}"
    texts = (f"{value:.{digits}g}" for digits in range(4, 18))
    return next(text for text in texts if (float(text) - limit) * (value - limit) > 0)


def _bound(gate: Gate, figure: GatedFigure) -> Outcome:
    """The outcome of a floor or a ceiling."""
    value = _value(gate, figure)
    if value is None:
        return _result(gate, False, None, _undefined(figure))
    if gate.kind == "fail_under":
        side = "at least" if (passed := value >= gate.limit - _ROUNDING) else "under"
    else:
        side = "at most" if (passed := value <= gate.limit + _ROUNDING) else "over"
    text = f"is {_apart(value, gate.limit)}, {side} {gate.limit:.15g}."
    return _result(gate, passed, value, text)


def _drop(gate: Gate, label: str | None, now: RunFigures, before: RunFigures, whole: bool) -> Outcome:
    """The outcome of a limit on a figure's fall since the earlier run."""
    first, second = before.figure(gate, label), now.figure(gate, label)
    earlier, value = _value(gate, first), _value(gate, second)
    # Losing a hard class raises a figure of the whole matrix. A small group often lacks a class by chance.
    gone = [name for name in before.classes if name not in now.classes and (name == label or (whole and gate.scope))]
    if gone:
        names = formatting.listed([quoted(name, 80) for name in gone])
        text = f"cannot be compared: {names} {'has' if len(gone) == 1 else 'have'} vanished since the baseline."
        return _result(gate, False, value, text, earlier)
    if value is None:
        was = "" if earlier is None else f" It was {earlier:.4g} in the baseline."
        return _result(gate, False, None, _undefined(second) + was, earlier)
    if earlier is None:
        return _result(gate, False, value, _undefined(first, " in the baseline"))
    fall = earlier - value
    # An export of many cases keeps their variances only nearly, which must not move the limits of the same results.
    same = now.run.matrix == before.run.matrix and now.run.cases.drawn == before.run.cases.drawn
    if abs(fall) <= _ROUNDING or (same and abs(first.estimate.numbers[0] - second.estimate.numbers[0]) <= _UNCHANGED):
        return _result(gate, True, value, f"is {value:.4g}, as in the baseline.", earlier)
    digits = next(digits for digits in range(4, 18) if f"{earlier:.{digits}g}" != f"{value:.{digits}g}")
    move = f"from {earlier:.{digits}g} to {value:.{digits}g}"
    if fall < 0:
        return _result(gate, True, value, f"rose {move}.", earlier)
    passed = fall <= gate.limit + _ROUNDING
    size = f"by {_apart(fall, gate.limit)}, {'within' if passed else 'more than'} the {gate.limit:.15g} allowed"
    return _result(gate, passed, value, f"fell {move}: {size}. {_chance(gate, first, second, now)}", earlier)


def _chance(gate: Gate, first: GatedFigure, second: GatedFigure, now: RunFigures) -> str:
    """A sentence on whether chance could explain a fall."""
    bottom, top = range_of(gate.key)
    _, low, high = difference(first.estimate, second.estimate, top - bottom, (first.unbiased, second.unbiased)).numbers
    return (
        f"{'Chance is unlikely to explain' if high < 0 else 'Chance could explain'} the fall "
        f"({formatting.confidence(now.scenario.settings.confidence)} interval of the change, for independent samples: "
        f"{formatting.change(low, 'score')} to {formatting.change(high, 'score')})."
    )
