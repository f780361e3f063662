"""Each finding in words that a manager can read."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from confusion_calculator.answers import formatting
from confusion_calculator.answers.designs import roughly, unit_nouns, units_counted
from confusion_calculator.answers.figures import confusion_text
from confusion_calculator.answers.formatting import count, listed, percent, score
from confusion_calculator.answers.voice import Voice, opening
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.typed import plain
from confusion_calculator.report.findings import FEW_CASES, Finding, Kind
from confusion_calculator.scenario.headline import f_key
from confusion_calculator.scenario.ordering import step_length
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.class_metrics import CLASS_METRICS
from confusion_calculator.stats.hits import class_hits, pooled
from confusion_calculator.stats.tally import Tally

CAUTIONS: frozenset[Kind] = frozenset(
    [
        "background",
        "worse_than_chance",
        "swapped_pair",
        "flattered",
        "never_predicted",
        "never_occurs",
        "few_cases",
        "removed_classes",
        "skipped_rows",
    ]
)
_SLIGHT_GAIN = 0.1
_LANDIS_KOCH = ("slight", "fair", "moderate", "substantial", "almost perfect")


class Sentence(NamedTuple):
    kind: Kind
    text: str

    @property
    def caution(self) -> bool:
        return self.kind in CAUTIONS


class _Voice(Voice):
    @property
    def shares(self) -> Tally:
        """With the weights in it. `tally` has the numbers of cases."""
        return self.results.sample.tally

    def names(self, finding: Finding) -> str:
        return self.listed([self.labels[i] for i in finding.classes])

    def of_class(self, i: int, key: str) -> str:
        return formatting.figure(self.results.metrics.classes[i][key], CLASS_METRICS[key].style)

    def baseline(self, finding: Finding) -> str:
        share = percent(self.overall["baseline_accuracy"].numbers[0], self.baseline_digits)
        name = self.labels[finding.classes[-1]]
        return self.say("the {share} baseline of always guessing {name}", share=share, name=name)

    @property
    def baseline_digits(self) -> int:
        accuracy, baseline = (self.overall[key].numbers[0] for key in ("accuracy", "baseline_accuracy"))
        return formatting.digits_apart(accuracy, baseline, "percent")

    @property
    def f_keys(self) -> list[str]:
        """F1 is machine learning's figure. The other fields get an F score only by setting beta."""
        key = f_key(self.results.scenario)
        return [key] if self.vocabulary == "ml" or key == "f_beta" else []


def worded(findings: Iterable[Finding], results: Results) -> tuple[Sentence, ...]:
    voice = _Voice(results)
    return tuple(Sentence(finding.kind, opening(_WORDS[finding.kind](finding, voice))) for finding in findings)


def _accuracy(_: Finding, v: _Voice) -> str:
    value, limits = formatting.with_limits(v.overall["accuracy"], "percent", v.baseline_digits)
    interval, answered = f"{v.confidence} interval {limits}", v.tally.total
    if v.results.population:
        return v.say(
            "{subject} gets {value} right at the real class sizes ({interval}), "
            "from {total} picked by predicted class.",
            subject=v.subject,
            value=value,
            interval=interval,
            total=v.counted(answered, "case"),
        )
    if (cases := answered + sum(v.results.scenario.run.unanswered)) > answered:
        return v.say(
            "{subject} answered {answered} of {cases} cases ({share}) and got {right} of all of them right, or "
            "{value} of those that it answered ({interval}), which the other figures describe.",
            subject=v.subject,
            answered=count(answered),
            cases=count(cases),
            share=percent(answered / cases),
            right=percent(pooled(class_hits(v.results.scenario.run)).share),
            value=value,
            interval=interval,
        )
    total = v.counted(answered, "prediction")
    return v.say(
        "{subject} got {value} of {total} right{weighted} ({interval}).",
        weighted=" once they are weighted" if v.results.weighted else "",
        subject=v.subject,
        value=value,
        total=total,
        interval=interval,
    )


def _design(_: Finding, v: _Voice) -> str:
    design, extent, total = v.results.scenario.run.cases.design, v.results.extent, v.tally.total
    assert design
    assert extent
    cases = v.counted(total, "weighted case" if extent.weighted else "case")
    cases += f" from {units_counted(design, extent.units)}" if design.unit is not None else ""
    cases += f" in {count(extent.strata)} strata" if extent.strata > 1 else ""
    noun = v.say("case" if extent.effective_cases < 1.5 else "cases")
    worth = f", worth about {roughly(extent.effective_cases)} independent {noun}"
    few = design.unit is not None and extent.units < FEW_CASES
    if extent.effective_cases > total:
        # A few units can agree by chance, which says nothing of their worth.
        worth = "" if few else v.say(", worth no less than as many independent cases")
    rough = f"; so few {unit_nouns(design)[1]} make every interval rough" if few else ""
    if extent.strata > 1 and not v.results.weighted:
        rough += "; without weights or real class sizes, they are the sample's"
    return f"The figures rest on {cases}{worth}{rough}."


def _background(f: Finding, v: _Voice) -> str:
    return v.say(
        "The {name} class has an empty diagonal cell, as in an object detector's results, where true negatives are "
        "not counted. That makes accuracy, specificity, MCC and kappa misleading: go by the precision and recall of "
        "the other classes.",
        name=v.names(f),
    )


def _one_class(f: Finding, v: _Voice) -> str:
    return v.say(
        "Every case is {name}, so this cannot show whether the model tells classes apart: add cases of another class.",
        name=v.names(f),
    )


def _against_baseline(f: Finding, v: _Voice) -> str:
    gain, room = v.shares.correct - max(v.shares.rows), v.shares.total - max(v.shares.rows)
    if f.kind == "below_baseline":
        return f"That is worse than {v.baseline(f)}."
    if f.kind == "beats_baseline":
        slight = f", though it makes only {percent(gain / room)} fewer errors" if gain < _SLIGHT_GAIN * room else ""
        return f"That beats {v.baseline(f)}{slight}."
    if not gain:
        return f"That equals {v.baseline(f)}, so we cannot tell yet whether it is any better."
    return v.say(
        "That is {side} {baseline}, but with these cases we cannot tell yet whether the gap is real.",
        side="above" if gain > 0 else "below",
        baseline=v.baseline(f),
    )


def _one_prediction(f: Finding, v: _Voice) -> str:
    guess, biggest = f.classes
    always = v.say("The model predicts {name} every time, so it does not tell the classes apart", name=v.labels[guess])
    if v.shares.rows[guess] != v.shares.rows[biggest]:
        return f"{always}."
    share = percent(v.overall["baseline_accuracy"].numbers[0])
    return always + v.say(" and only equals the {share} baseline.", share=share)


def _worse_than_chance(_: Finding, v: _Voice) -> str:
    text = "The results are worse than chance, which suggests swapped labels"
    if len(v.tally.in_use) > 2:
        return v.say(f"{text}: check that rows and columns list the classes in the same order.")
    flipped = percent((v.shares.total - v.shares.correct) / v.shares.total)
    return v.say(text + ": the opposite answer would be right {flipped} of the time.", flipped=flipped)


def _swapped_pair(f: Finding, v: _Voice) -> str:
    return v.say("{names} are mostly predicted as each other, which suggests swapped labels.", names=v.names(f))


def _finds_rare_class(f: Finding, v: _Voice) -> str:
    return v.say(
        "Still, it finds {recall} of the rarer {name} cases, where that guess finds none, so balanced accuracy "
        "({balanced}) is the fairer measure.",
        recall=v.of_class(f.classes[0], "recall"),
        name=v.names(f),
        balanced=percent(v.overall["balanced_accuracy"].numbers[0]),
    )


def _flattered(f: Finding, v: _Voice) -> str:
    share, balanced = (percent(v.overall[key].numbers[0]) for key in ("baseline_accuracy", "balanced_accuracy"))
    biggest, rare = f.classes
    text = (
        "The model misses most {rare} cases, and imbalance flatters its accuracy: "
        if f.strong
        else "Imbalance flatters the accuracy: "
    )
    return v.say(
        text + "{share} of cases are {biggest}, and with every class counted equally (balanced accuracy) it falls to "
        "{balanced}.",
        rare=v.labels[rare],
        share=share,
        biggest=v.labels[biggest],
        balanced=balanced,
    )


def _never_predicted(f: Finding, v: _Voice) -> str:
    was, its = ("was", "its") if len(f.classes) == 1 else ("were", "their")
    missed = sum(v.tally.rows[i] for i in f.classes)
    cases = "{its} one case was" if missed == 1 else "all {missed} of {its} cases were"
    text = "{names} {was} never predicted, so " + cases + " missed and {its} precision is undefined."
    return v.say(text, names=v.names(f), was=was, its=its, missed=count(missed))


def _never_occurs(f: Finding, v: _Voice) -> str:
    was, has, its = ("was", "has", "its") if len(f.classes) == 1 else ("were", "have", "their")
    predictions = sum(v.tally.columns[i] for i in f.classes)
    times = "once" if predictions == 1 else f"{count(predictions)} times"
    text = "{names} {was} predicted {times} but {has} no actual cases, so {its} recall is undefined."
    return v.say(text, names=v.names(f), was=was, times=times, has=has, its=its)


def _few_cases(f: Finding, v: _Voice) -> str:
    if len(f.classes) == 1:
        return f"{v.names(f)} has only {v.counted(v.tally.rows[f.classes[0]], 'case')}, too few to judge it."
    return f"{v.names(f)} have under {v.counted(FEW_CASES, 'case')} each, too few to judge them."


def _positive_class(f: Finding, v: _Voice) -> str:
    [i] = f.classes
    predictions = v.tally.columns[i]
    values = {key: v.of_class(i, key) for key in ("precision", "recall")}
    values["thin"] = f", from only {v.counted(predictions, 'prediction')}" if predictions < FEW_CASES else ""
    if v.vocabulary == "medicine":
        values |= {key: v.of_class(i, key) for key in ("specificity", "npv")}
        values["prevalence"] = v.of_class(i, "prevalence")
        text = (
            "It finds {recall} of the {name} cases (sensitivity) and clears {specificity} of the others "
            "(specificity); at this prevalence of {prevalence}, a positive result is right {precision} of the time "
            "(PPV{thin})"
        )
        text += " and a negative one {npv} (NPV)" if predictions < v.tally.total else ""
    else:
        text = (
            "When it says {name}, it is right {precision} of the time (precision{thin}), and it finds {recall} of the "
            "actual {name} cases (recall)"
        )
    said = v.say(text, name=v.names(f), **values)
    for key in v.f_keys:
        said += f"; {v.term(key)}, {_balance(v)}, is {v.of_class(i, key)}"
    return f"{said}."


def _balance(v: _Voice) -> str:
    beta = v.results.settings.beta
    if beta == 1:
        return "which balances the two"
    return v.say("which favours recall" if beta > 1 else "which favours precision")


def _both_classes(f: Finding, v: _Voice) -> str:
    def figures(i: int) -> str:
        first, *rest = ["precision", "recall", *(key for key in v.f_keys if key == "f_beta")]
        parts = [f"{v.term(first)} is {v.of_class(i, first)}", *(f"{v.term(k)} {v.of_class(i, k)}" for k in rest)]
        return f"for {v.labels[i]}, {listed(parts)}"

    return v.say("No positive class has been chosen: {both}.", both="; ".join(map(figures, f.classes)))


def _f_score(_: Finding, v: _Voice) -> str:
    figure = v.with_limits(v.results.metrics.averages["macro"]["f_beta"], "score")
    text = "Averaged over the classes, {name}, {balance}, is {figure}."
    return v.say(text, name=v.term("f_beta"), balance=_balance(v), figure=figure)


def _skipped_rows(_: Finding, v: _Voice) -> str:
    run = v.results.scenario.run
    if not run.source or not run.source.left_out:
        rows = counted(run.skipped - sum(run.unanswered), "row")
        return v.say("These figures leave out {rows} with a missing label.", rows=rows)
    parts = sorted(run.source.left_out, key=lambda out: -out.rows)
    reasons = [f"{count(out.rows)} ({out.reason})" for out in parts[:3]]
    reasons += [f"{count(sum(out.rows for out in parts[3:]))} more"] if parts[3:] else []
    return f"These figures count {run.source.share}, and leave out {listed(reasons, 4)}."


def _removed_classes(_: Finding, v: _Voice) -> str:
    names = list(map(formatting.spoken, v.results.scenario.run.removed))
    was, its, it = ("was", "its", "it") if len(names) == 1 else ("were", "their", "them")
    text = "{names} {was} removed, with {its} cases and all that were predicted as {it}, which changes every figure."
    return v.say(text, names=v.listed(names), was=was, its=its, it=it)


def _weakest_class(f: Finding, v: _Voice) -> str:
    recalls = v.results.recalls
    own = pooled([recalls[i] for i in f.classes])
    others = [recalls[i] for i in v.tally.with_cases if i not in f.classes and i != v.results.background]
    its = "its" if len(f.classes) == 1 else "their"
    text = "{names} is among the weakest classes" if len(f.classes) == 1 else "{names} are among the weakest classes"
    text = "The weakest class is {names}" if f.strong else text
    if v.results.weighted:
        text += f": from {its} {{cases}}, a weighted recall of {{own}}"
    else:
        text += f": {{found}} of {its} {{cases}} found, a recall of {{own}}"
    shares = formatting.apart(own.share, pooled(others).share, "percent")
    return v.say(
        text + " against {rest} for the rest.",
        names=v.names(f),
        found=count(own.found),
        cases=v.counted(own.cases, "case"),
        own=shares[0],
        rest=shares[1],
    )


def _commonest_confusion(_: Finding, v: _Voice) -> str:
    top, *rest = v.results.confusions
    cases = confusion_text(top, v.results) if v.results.weighted else v.counted(top.weight, "case")
    return v.say(
        "The commonest confusion here is {actual} predicted as {predicted} ({cases}{tied}).",
        actual=v.labels[top.actual],
        predicted=v.labels[top.predicted],
        cases=cases,
        tied=", tied with at least one other" if rest and rest[0].weight == top.weight else "",
    )


def kappa_band(kappa: float) -> str:
    """Landis and Koch's word for it. Bands follow the digits shown, so that 0.800 is never in two bands."""
    return "poor" if kappa < 0 else _LANDIS_KOCH[max(round(kappa * 1000) - 1, 0) // 200]


def _agreement(_: Finding, v: _Voice) -> str:
    kappa, low, high = v.overall["kappa"].numbers
    strength = f"{kappa_band(kappa)} agreement"
    if kappa in (0, 1):
        strength = "perfect agreement here" if kappa else "no more agreement than chance would give"
    doubt = ", though its interval still reaches 0" if kappa and low <= 0 <= high else ""
    if v.vocabulary != "ml":
        return f"Kappa is {v.with_limits(v.overall['kappa'], 'score')}, {strength}."
    return f"MCC is {score(v.overall['mcc'].numbers[0])}, and kappa is {score(kappa)}, {strength}{doubt}."


def _scale_agreement(_: Finding, v: _Voice) -> str:
    kappa = v.with_limits(v.overall["kappa_quadratic"], "score")
    said = f"On this scale, quadratic weighted kappa is {kappa}"
    near = v.results.metrics.ratings["within_one_step"]
    if not near.defined:
        return f"{said}."
    value, limits = formatting.with_limits(near, "percent")
    step = step_length(v.results.labels, v.results.scenario.ordering.order)
    length = f", where a step is {plain(step)}" if step else ""
    return f"{said}, and {value} of ratings ({limits}) are within one step of the reference{length}."


def _rating_bias(f: Finding, v: _Voice) -> str:
    figure, marks = v.results.metrics.ratings["mean_signed_difference"], v.tally.scale.marks
    value = figure.numbers[0]
    gap = f"{formatting.change(value, 'score')} steps on average"
    gap += f" ({v.confidence} interval {formatting.limits(figure, 'score', signed=True)})"
    if not f.strong:
        return f"It does not clearly rate higher or lower than the reference: {gap}."
    side, end = ("higher", max(marks)) if value > 0 else ("lower", min(marks))
    return f"It rates {side} than the reference, towards {v.labels[marks.index(end)]}: {gap}."


def _more_cases(f: Finding, v: _Voice) -> str:
    margin = v.results.settings.margin_points
    what = f"the {v.term(f.metric)} of {v.names(f)}" if f.classes else v.term(f.metric)
    design = v.results.scenario.run.cases.design
    one, several = unit_nouns(design) if design and design.unit is not None else (v.say("case"), v.say("cases"))
    return (
        f"About {formatting.about(f.cases)} more {one if f.cases == 1 else several} like these would narrow "
        f"{what} to ±{plain(margin)} {'point' if margin == 1 else 'points'}."
    )


def _left_out(f: Finding, v: _Voice) -> str:
    has, it = ("has", "it is") if len(f.classes) == 1 else ("have", "they are")
    text = "{names} {has} no actual or predicted cases, so {it} left out of the averages."
    return v.say(text, names=v.names(f), has=has, it=it)


_WORDS: dict[Kind, Callable[[Finding, _Voice], str]] = {
    "empty": lambda f, v: v.say("There are no cases yet. Type or paste your counts, or try an example."),
    "background": _background,
    "one_class": _one_class,
    "worse_than_chance": _worse_than_chance,
    "swapped_pair": _swapped_pair,
    "one_prediction": _one_prediction,
    "accuracy": _accuracy,
    "beats_baseline": _against_baseline,
    "cannot_tell": _against_baseline,
    "below_baseline": _against_baseline,
    "finds_rare_class": _finds_rare_class,
    "flattered": _flattered,
    "design": _design,
    "scale_agreement": _scale_agreement,
    "rating_bias": _rating_bias,
    "never_predicted": _never_predicted,
    "positive_class": _positive_class,
    "both_classes": _both_classes,
    "weakest_class": _weakest_class,
    "few_cases": _few_cases,
    "never_occurs": _never_occurs,
    "f_score": _f_score,
    "commonest_confusion": _commonest_confusion,
    "agreement": _agreement,
    "more_cases": _more_cases,
    "left_out": _left_out,
    "removed_classes": _removed_classes,
    "skipped_rows": _skipped_rows,
}
