"""Each finding in words that a manager can read."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from confusion_calculator.answers import formatting
from confusion_calculator.answers.formatting import count, listed, percent, score
from confusion_calculator.answers.voice import Voice, opening
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.typed import plain
from confusion_calculator.report.findings import FEW_CASES, Finding, Kind
from confusion_calculator.scenario.results import Results

CAUTIONS: frozenset[Kind] = frozenset(
    [
        "background",
        "worse_than_chance",
        "swapped_pair",
        "flattered",
        "never_predicted",
        "never_occurs",
        "few_cases",
        "skipped_rows",
    ]
)
_SLIGHT_GAIN = 0.1
_LANDIS_KOCH = ("slight", "fair", "moderate", "substantial", "almost perfect")
_EVANS = ("very weak", "weak", "moderate", "strong", "very strong")


class Sentence(NamedTuple):
    kind: Kind
    text: str

    @property
    def caution(self) -> bool:
        return self.kind in CAUTIONS


class _Voice(Voice):
    def names(self, finding: Finding) -> str:
        return listed([self.labels[i] for i in finding.classes])

    def baseline(self, finding: Finding) -> str:
        share = percent(self.overall["baseline_accuracy"].numbers[0], self.baseline_digits)
        return f"the {share} baseline of always guessing {self.labels[finding.classes[-1]]}"

    @property
    def baseline_digits(self) -> int:
        accuracy, baseline = (self.overall[key].numbers[0] for key in ("accuracy", "baseline_accuracy"))
        return formatting.digits_apart(accuracy, baseline, "percent")


def worded(findings: Iterable[Finding], results: Results) -> tuple[Sentence, ...]:
    voice = _Voice(results)
    return tuple(Sentence(finding.kind, opening(_WORDS[finding.kind](finding, voice))) for finding in findings)


def _accuracy(_: Finding, v: _Voice) -> str:
    value, limits = formatting.with_limits(v.overall["accuracy"], "percent", v.baseline_digits)
    predictions, answered = counted(v.tally.total, "prediction"), v.tally.total
    if (cases := answered + sum(v.results.scenario.uncounted.unanswered)) > answered:
        return (
            f"The {v.subject} answered {count(answered)} of {count(cases)} cases ({percent(answered / cases)}) and got "
            f"{percent(v.tally.correct / cases)} of all of them right, or {value} of those that it answered "
            f"({v.confidence} interval {limits}), which the other figures describe."
        )
    return f"The {v.subject} got {value} of {predictions} right ({v.confidence} interval {limits})."


def _background(f: Finding, v: _Voice) -> str:
    return (
        f"The {v.names(f)} class has an empty diagonal cell, as in an object detector's results, where true "
        "negatives are not counted. That makes accuracy, specificity, MCC and kappa misleading: go by the "
        f"other classes' {v.term('precision')} and {v.term('recall')}."
    )


def _beats_baseline(f: Finding, v: _Voice) -> str:
    gain, room = v.tally.correct - max(v.tally.rows), v.tally.total - max(v.tally.rows)
    slight = f", though it makes only {percent(gain / room)} fewer errors" if gain < _SLIGHT_GAIN * room else ""
    return f"That beats {v.baseline(f)}{slight}."


def _cannot_tell(f: Finding, v: _Voice) -> str:
    if v.tally.correct == max(v.tally.rows):
        return f"That equals {v.baseline(f)}, so we cannot tell yet whether it is any better."
    side = "above" if v.tally.correct > max(v.tally.rows) else "below"
    return f"That is {side} {v.baseline(f)}, but with these cases we cannot tell yet whether the gap is real."


def _one_prediction(f: Finding, v: _Voice) -> str:
    guess, biggest = f.classes
    always = f"It predicts {v.labels[guess]} every time, so it does not tell the classes apart"
    if v.tally.rows[guess] == v.tally.rows[biggest]:
        return f"{always} and only equals the {percent(v.overall['baseline_accuracy'].numbers[0])} baseline."
    return f"{always}."


def _worse_than_chance(_: Finding, v: _Voice) -> str:
    text = "The results are worse than chance, which suggests swapped labels"
    if len(v.tally.in_use) > 2:
        return f"{text}: check that rows and columns list the classes in the same order."
    flipped = percent((v.tally.total - v.tally.correct) / v.tally.total)
    return f"{text}: the opposite of each prediction would be right {flipped} of the time."


def _finds_rare_class(f: Finding, v: _Voice) -> str:
    recall = percent(v.results.metrics.classes[f.classes[0]]["recall"].numbers[0])
    balanced = percent(v.overall["balanced_accuracy"].numbers[0])
    return (
        f"Still, it finds {recall} of the rarer {v.names(f)} cases, where the baseline finds none, so "
        f"balanced accuracy ({balanced}) is the fairer measure."
    )


def _flattered(f: Finding, v: _Voice) -> str:
    share, balanced = (percent(v.overall[key].numbers[0]) for key in ("baseline_accuracy", "balanced_accuracy"))
    return (
        f"Imbalance flatters the accuracy: {share} of cases are {v.names(f)}, and with every class counted "
        f"equally (balanced accuracy) it falls to {balanced}."
    )


def _never_predicted(f: Finding, v: _Voice) -> str:
    was, its = ("was", "its") if len(f.classes) == 1 else ("were", "their")
    missed = sum(v.tally.rows[i] for i in f.classes)
    cases = f"{its} one case was" if missed == 1 else f"all {count(missed)} of {its} cases were"
    return f"{v.names(f)} {was} never predicted, so {cases} missed and {its} {v.term('precision')} is undefined."


def _never_occurs(f: Finding, v: _Voice) -> str:
    was, has, its = ("was", "has", "its") if len(f.classes) == 1 else ("were", "have", "their")
    predictions = sum(v.tally.columns[i] for i in f.classes)
    times = "once" if predictions == 1 else f"{count(predictions)} times"
    return f"{v.names(f)} {was} predicted {times} but {has} no actual cases, so {its} {v.term('recall')} is undefined."


def _few_cases(f: Finding, v: _Voice) -> str:
    if len(f.classes) == 1:
        return f"{v.names(f)} has only {counted(v.tally.rows[f.classes[0]], 'case')}, too few to judge it."
    return f"{v.names(f)} have under {FEW_CASES} cases each, too few to judge them."


def _positive_class(f: Finding, v: _Voice) -> str:
    figures = v.results.metrics.classes[f.classes[0]]
    precision, recall, f1 = (figures[key].numbers[0] for key in ("precision", "recall", "f1"))
    predictions = v.tally.columns[f.classes[0]]
    thin = f", from only {counted(predictions, 'prediction')}" if predictions < FEW_CASES else ""
    return (
        f"When it says {v.names(f)}, it is right {percent(precision)} of the time ({v.term('precision')}{thin}), "
        f"and it finds {percent(recall)} of the actual {v.names(f)} cases ({v.term('recall')}); F1, which balances "
        f"the two, is {score(f1)}."
    )


def _both_classes(f: Finding, v: _Voice) -> str:
    def figures(i: int) -> str:
        precision, recall = (
            formatting.figure(v.results.metrics.classes[i][key], "percent") for key in ("precision", "recall")
        )
        return f"for {v.labels[i]}, {v.term('precision')} is {precision} and {v.term('recall')} {recall}"

    return f"No positive class has been chosen: {'; '.join(map(figures, f.classes))}."


def _skipped_rows(_: Finding, v: _Voice) -> str:
    uncounted = v.results.scenario.uncounted
    if not uncounted.source or not uncounted.source.left_out:
        rows = uncounted.skipped - sum(uncounted.unanswered)
        return f"These figures leave out {counted(rows, 'row')} with a missing label."
    parts = sorted(uncounted.source.left_out, key=lambda out: -out.rows)
    reasons = [f"{count(out.rows)} ({out.reason})" for out in parts[:3]]
    reasons += [f"{count(sum(out.rows for out in parts[3:]))} more"] if parts[3:] else []
    return f"These figures count {uncounted.source.share}, and leave out {listed(reasons, 4)}."


def _weakest_class(f: Finding, v: _Voice) -> str:
    first = f.classes[0]
    f1 = score(v.results.metrics.classes[first]["f1"].numbers[0])
    names = listed([v.results.labels[i] for i in f.classes])
    if len(f.classes) > 1:
        return f"The weakest classes are {names}, each with an F1 of {f1}."
    found = f"{count(v.tally.cells[first].tp)} of its {counted(v.tally.rows[first], 'case')} found"
    return f"The weakest class is {names}, with an F1 of {f1} and {found}."


def _commonest_confusion(_: Finding, v: _Voice) -> str:
    top, *rest = v.results.confusions
    tied = ", tied with at least one other" if rest and rest[0].cases == top.cases else ""
    return (
        f"The commonest confusion is {v.labels[top.actual]} predicted as "
        f"{v.labels[top.predicted]} ({counted(top.cases, 'case')}{tied})."
    )


def _agreement(_: Finding, v: _Voice) -> str:
    mcc, mcc_low, mcc_high = v.overall["mcc"].numbers
    kappa = v.overall["kappa"].numbers[0]
    if mcc == 0:
        return "MCC and kappa are both 0: the predictions agree with the truth no more than chance would."
    doubt = ", though MCC's interval still reaches 0" if mcc_low <= 0 <= mcc_high else ""
    if mcc < 0:
        return (
            f"MCC ({score(mcc)}) and kappa ({score(kappa)}) are below 0, where Landis and Koch's scale calls "
            f"agreement poor{doubt}."
        )
    if mcc == 1:
        return f"MCC and kappa are both 1: perfect agreement here, the top of Landis and Koch's scale{doubt}."
    # Bands follow the digits shown, so that 0.800 is never in two bands.
    correlation = _EVANS[min(round(mcc * 1000) // 200, 4)]
    agreement = _LANDIS_KOCH[max(round(kappa * 1000) - 1, 0) // 200]
    return (
        f"MCC is {score(mcc)}, a {correlation} correlation on Evans's scale, and kappa is {score(kappa)}, "
        f"{agreement} agreement on Landis and Koch's scale{doubt}."
    )


def _more_cases(f: Finding, v: _Voice) -> str:
    margin = v.results.settings.margin_points
    what = f"the {v.term(f.metric)} of {v.names(f)}" if f.classes else v.term(f.metric)
    return (
        f"About {formatting.about(f.cases)} more {'case' if f.cases == 1 else 'cases'} like these would narrow "
        f"{what} to ±{plain(margin)} {'point' if margin == 1 else 'points'}."
    )


def _left_out(f: Finding, v: _Voice) -> str:
    has, it = ("has", "it is") if len(f.classes) == 1 else ("have", "they are")
    return f"{v.names(f)} {has} no cases and no predictions, so {it} left out of the averages."


_WORDS: dict[Kind, Callable[[Finding, _Voice], str]] = {
    "empty": lambda f, v: "There are no cases yet. Type or paste your counts, or try an example.",
    "accuracy": _accuracy,
    "background": _background,
    "one_class": lambda f, v: (
        f"Every case is {v.names(f)}, so this cannot show whether the {v.subject} tells classes apart: "
        "add cases of another class."
    ),
    "one_prediction": _one_prediction,
    "beats_baseline": _beats_baseline,
    "swapped_pair": lambda f, v: f"{v.names(f)} are mostly predicted as each other, which suggests swapped labels.",
    "cannot_tell": _cannot_tell,
    "below_baseline": lambda f, v: f"That is worse than {v.baseline(f)}.",
    "worse_than_chance": _worse_than_chance,
    "finds_rare_class": _finds_rare_class,
    "flattered": _flattered,
    "never_predicted": _never_predicted,
    "never_occurs": _never_occurs,
    "few_cases": _few_cases,
    "positive_class": _positive_class,
    "weakest_class": _weakest_class,
    "commonest_confusion": _commonest_confusion,
    "agreement": _agreement,
    "more_cases": _more_cases,
    "left_out": _left_out,
    "skipped_rows": _skipped_rows,
    "both_classes": _both_classes,
}
