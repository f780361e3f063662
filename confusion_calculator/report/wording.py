"""Each finding in words that a manager can read."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from confusion_calculator.answers import formatting
from confusion_calculator.answers.designs import roughly, unit_nouns, units_counted
from confusion_calculator.answers.formatting import count, listed, percent, score
from confusion_calculator.answers.voice import Voice, opening, prefaced
from confusion_calculator.core.cases import Design
from confusion_calculator.core.escapes import ALLOWED_FOR
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.typed import plain
from confusion_calculator.report.findings import FEW_CASES
from confusion_calculator.report.kinds import FAILURES, Finding, FindingKind
from confusion_calculator.scenario.headline import f_key
from confusion_calculator.scenario.ordering import step_length
from confusion_calculator.scenario.results import Results
from confusion_calculator.scenario.settings import SETTINGS
from confusion_calculator.stats.class_metrics import CLASS_METRICS
from confusion_calculator.stats.hits import class_hits, pooled
from confusion_calculator.stats.tally import Tally

_CAUTIONS: frozenset[FindingKind] = frozenset(
    ["background", "worse_than_chance", "swapped_pair", "never_predicted", "never_occurs", "few_cases"]
)
# A gain over the baseline is slight if it removes less than this share of the baseline's errors.
_SLIGHT_GAIN = 0.1
# The effective size is mentioned only where it is under this share of the cases.
_ABOUT_ALL = 0.95
_LANDIS_KOCH = ("slight", "fair", "moderate", "substantial", "almost perfect")


class Sentence(NamedTuple):
    """One finding of the summary in words, and whether it is shown as a caution."""

    kind: FindingKind
    text: str
    caution: bool = False


class _Voice(Voice):
    """The report's voice, with the phrases that several findings share."""

    # How a sentence opens that is about the model: with its name at first, and later with this.
    it = "It"

    @property
    def shares(self) -> Tally:
        """The weighted tally, from which shares are taken. `tally` has the numbers of cases."""
        return self.results.sample.tally

    @property
    def answered(self) -> str:
        """The word that goes before "cases" where others went unanswered."""
        return "answered " if self.results.scenario.run.unanswered else ""

    def names(self, finding: Finding) -> str:
        """The finding's classes, listed by name."""
        return self.listed([self.labels[i] for i in finding.classes])

    def of_class(self, i: int, key: str) -> str:
        """One class's figure, formatted."""
        return formatting.figure(self.results.metrics.classes[i][key], CLASS_METRICS[key].style)

    def baseline(self, finding: Finding) -> str:
        """The phrase for always guessing the biggest class, with its accuracy."""
        share = percent(self.overall["baseline_accuracy"].numbers[0], self.baseline_digits)
        name = self.labels[finding.classes[-1]]
        return self.say("the {share} baseline of always guessing {name}", share=share, name=name)

    @property
    def baseline_digits(self) -> int:
        """The digits that it takes to tell the accuracy from the baseline's."""
        accuracy, baseline = (self.overall[key].numbers[0] for key in ("accuracy", "baseline_accuracy"))
        return formatting.digits_apart(accuracy, baseline, "percent")


def worded(findings: Iterable[Finding], results: Results) -> tuple[Sentence, ...]:
    """Each finding as a sentence. The first names the model."""
    voice, sentences = _Voice(results), list[Sentence]()
    for finding in findings:
        named = any(sentence.kind == "accuracy" or sentence.kind in FAILURES for sentence in sentences)
        voice.it = "It" if named else voice.subject
        caution = finding.kind in _CAUTIONS or (finding.kind in FAILURES and finding.strong)
        sentences.append(Sentence(finding.kind, opening(_WORDS[finding.kind](finding, voice)), caution))
    return tuple(sentences)


def _accuracy(_: Finding, v: _Voice) -> str:
    value, limits = formatting.with_limits(v.overall["accuracy"], "percent", v.baseline_digits)
    if v.results.settings.confidence != SETTINGS["confidence"].default:
        limits = f"{v.confidence} interval {limits}"
    answered, missed = v.tally.total, sum(v.results.scenario.run.unanswered)
    weighted = " once weighted" if v.results.weighted else ""
    text = "{it} got {value} of {predictions} right{weighted} ({limits})."
    if v.results.population:
        text = "{it} gets {value} right at the real class sizes ({limits}), judged by {cases}."
    elif missed and v.results.scenario.run.view.cut:
        text = "{it} leaves {missed} of {cases} to a person. It was right on {value} of the rest{weighted} ({limits})."
    elif missed:
        text = (
            "{it} gave no prediction for {missed} of {cases}. It was right on {value} of the rest{weighted} ({limits})."
        )
    counts = {"predictions": v.counted(answered, "prediction"), "cases": v.counted(answered + missed, "case")}
    return v.say(text, it=v.it, value=value, limits=limits, weighted=weighted, missed=count(missed), **counts)


def _pair(_: Finding, v: _Voice) -> str:
    run = v.results.scenario.run
    assert run.cases.ratings
    value, limits = formatting.with_limits(v.overall["accuracy"], "percent")
    items, names = counted(v.tally.total, "item"), run.cases.ratings.pair_names
    if len(names) == 2:
        return f"In the matrix, {names[0]} and {names[1]} agree on {value} of the {items} that both rated ({limits})."
    which = f"the {items} that have one" + (" and that it answered" if run.unanswered else "")
    return f"In the matrix, {run.name} agrees with the people's majority on {value} of {which} ({limits})."


def _all_labels(_: Finding, v: _Voice) -> str:
    figures, key = v.results.scenario.set_figures, f_key(v.results.scenario)
    assert figures
    sets, (micro, macro) = figures.sets, (figures.averages[name][key] for name in ("micro", "macro"))
    exact = (
        f"whole set is right in {percent(sets.exact / sets.answered)} of {counted(sets.answered, v.answered + 'case')}"
    )
    if not micro.defined:
        return f"The {exact}."
    scores = (formatting.figure(figure, "score") for figure in (micro, macro))
    return "Over {}, micro {term} is {} and macro {term} is {}. The {exact}.".format(
        counted(len(sets.labels), "label"), *scores, term=v.term(key), exact=exact
    )


def _shown_label(_: Finding, v: _Voice) -> str:
    run = v.results.scenario.run
    cells = v.tally.cells[run.place_of(0)]
    return (
        f"The matrix shows one label, {run.cases.classes[0]}. It is found in {count(cells.tp)} of "
        f"{counted(cells.support, 'case')}, and wrongly given in {count(cells.fp)}."
    )


def _units_of_sets(_: Finding, v: _Voice) -> str:
    sets = v.results.scenario.run.cases.sets
    assert sets
    design = Design({"unit": sets.unit_column})
    return f"{ALLOWED_FOR} several cases from one {unit_nouns(design)[0]}, in {units_counted(design, sets.units)}."


def _commonest_difference(f: Finding, v: _Voice) -> str:
    run, (first, second) = v.results.scenario.run, (v.labels[i] for i in f.classes)
    assert run.cases.ratings
    row_rater, column_rater = ["the majority", *run.cases.ratings.pair_names][-2:]
    items = counted(f.cases, "item")
    return f"They differ most often where {row_rater} says {first} and {column_rater} says {second}: {items}."


def _misses(f: Finding, v: _Voice) -> str:
    """How many of a class's cases are missed, and where most of those go."""
    [i], weighted = f.classes, v.results.weighted
    row, support = v.shares.counts[i], v.tally.rows[i]
    missed, mistaken_for = sum(row) - row[i], max(range(len(row)), key=lambda j: 0 if j == i else row[j])
    whole = f"{v.answered}{v.labels[i]} {v.say('case' if support == 1 else 'cases')}"
    if weighted:
        part, how_many = (
            f"{percent(missed / sum(row))} of {whole} once weighted",
            percent(row[mistaken_for] / (missed or 1)),
        )
    else:
        part = (
            f"{count(missed)} of {count(support)} {whole}"
            if missed < support or support == 1
            else f"all {count(support)} {whole}"
        )
        how_many = count(row[mistaken_for])
    if len(row) > 2:
        if missed == 1:
            how_many = "it"
        elif row[mistaken_for] == missed:
            how_many = "each of those"
        else:
            how_many += " of them"
        return f"{v.it} misses {part}, and calls {how_many} {v.labels[mistaken_for]}."
    key = "specificity" if f.kind == "false_alarms" else "recall"
    figure = f"({v.term(key)} {v.of_class(i, 'recall')})"
    if f.kind == "false_alarms":
        return f"{v.it} wrongly flags {part} {figure}."
    return f"{v.it} misses {part} {figure}." if missed else f"{v.it} finds every one of {count(support)} {whole}."


def _unanswered_class(f: Finding, v: _Voice) -> str:
    [i], run = f.classes, v.results.scenario.run
    part = f"{count(run.unanswered[i])} of" if v.tally.rows[i] or run.view.cut else "any of"
    values = {"it": v.it, "part": part, "size": count(run.sizes[i]), "name": v.labels[i]}
    if run.view.cut:
        return v.say("{it} leaves {part} the {size} {name} cases to a person.", **values)
    return v.say("{it} gave no prediction for {part} the {size} {name} cases.", **values)


def _empty(_: Finding, v: _Voice) -> str:
    if v.results.scenario.run.cases.ratings:
        return "No item has a label from both sides of the matrix, so it is empty."
    if v.answered and v.results.scenario.run.view.cut:
        return v.say("Every case is handed over to a person, so there is nothing to measure.")
    if v.answered:
        return v.say("The model gave no prediction for any case, so there is nothing to measure.")
    return v.say("There are no cases yet. Type or paste your counts, or try an example.")


def _other_weak_classes(f: Finding, v: _Voice) -> str:
    names = [f"{v.labels[i]} ({v.of_class(i, 'recall')})" for i in f.classes]
    return v.say("Recall is also low for {names}.", names=v.listed(names))


def _unanswered(_: Finding, v: _Voice) -> str:
    right = percent(pooled(class_hits(v.results.scenario.run)).share)
    return prefaced(v.results.apart(unanswered="wrong"), f"{v.term('accuracy')} is {right}.")


def _design(_: Finding, v: _Voice) -> str:
    design, extent, total = v.results.scenario.run.cases.design, v.results.extent, v.tally.total
    assert design
    assert extent
    unit, units = unit_nouns(design)
    parts, cases = ["the weights"] if extent.weighted else [], v.counted(total, "case")
    if extent.strata > 1:
        parts.append(f"{count(extent.strata)} strata")
    if design.unit is not None:
        parts.append(v.say("several cases from one {unit}", unit=unit))
        cases += f" from {units_counted(design, extent.units)}"
    sentences = [f"{ALLOWED_FOR} {listed(parts or ['the design'])}."]
    if extent.effective_cases < _ABOUT_ALL * total:
        sentences.append(f"The {cases} are worth about {roughly(extent.effective_cases)} independent ones.")
    elif design.unit is not None:
        sentences.append(f"There are {cases}.")
    if design.unit is not None and extent.units < FEW_CASES:
        sentences.append(f"So few {units} make every interval rough.")
    if extent.strata > 1 and not v.results.weighted:
        sentences.append(v.say("Without weights or real class sizes, the figures are the sample's."))
    return " ".join(sentences)


def _background(f: Finding, v: _Voice) -> str:
    return v.say(
        "This looks like an object detector's matrix, which counts no right {name}. Go by the precision and recall of "
        "the other classes, since accuracy, specificity, MCC and kappa mislead here.",
        name=v.names(f),
    )


def _one_class(f: Finding, v: _Voice) -> str:
    text = f"Every {v.answered}case is {{name}}, so this cannot show whether the model tells classes apart"
    return v.say(text + ("." if v.answered else ": add cases of another class."), name=v.names(f))


def _against_baseline(f: Finding, v: _Voice) -> str:
    gain, room = v.shares.correct - max(v.shares.rows), v.shares.total - max(v.shares.rows)
    if f.kind == "below_baseline":
        return f"Its accuracy is worse than {v.baseline(f)}."
    if f.kind == "beats_baseline":
        slight = f", with only {percent(gain / room)} fewer errors" if gain < _SLIGHT_GAIN * room else ""
        return f"Its accuracy beats {v.baseline(f)}{slight}."
    return f"We cannot tell yet whether its accuracy is {'above' if gain >= 0 else 'below'} {v.baseline(f)}."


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
        "Balanced accuracy ({balanced}) is the fairer measure, since that guess finds no {name} case.",
        name=v.names(f),
        balanced=percent(v.overall["balanced_accuracy"].numbers[0]),
    )


def _flattered(f: Finding, v: _Voice) -> str:
    warning = v.say("Imbalance flatters the accuracy, since {rare} cases are few.", rare=v.labels[f.classes[1]])
    balanced = percent(v.overall["balanced_accuracy"].numbers[0])
    return f"{warning} Balanced accuracy is {balanced}." if v.tally.size == 2 else warning


def _never_predicted(f: Finding, v: _Voice) -> str:
    was, its = ("was", "its") if len(f.classes) == 1 else ("were", "their")
    return v.say("{names} {was} never predicted, so {its} precision is undefined.", names=v.names(f), was=was, its=its)


def _never_occurs(f: Finding, v: _Voice) -> str:
    was, has = ("was", "has") if len(f.classes) == 1 else ("were", "have")
    predictions = sum(v.tally.columns[i] for i in f.classes)
    times = "once" if predictions == 1 else f"{count(predictions)} times"
    text = "{names} {has} no {kind}cases, but {was} predicted {times}."
    return v.say(text, names=v.names(f), kind=v.answered or v.say("actual "), was=was, times=times, has=has)


def _few_cases(f: Finding, v: _Voice) -> str:
    if len(f.classes) == 1:
        return (
            f"{v.names(f)} has only {v.counted(v.tally.rows[f.classes[0]], f'{v.answered}case')}, too few to judge it."
        )
    return f"{v.names(f)} have under {v.counted(FEW_CASES, f'{v.answered}case')} each, too few to judge them."


def _precision(f: Finding, v: _Voice) -> str:
    [i] = f.classes
    predictions = v.tally.columns[i]
    values = {"name": v.names(f), "precision": v.of_class(i, "precision")}
    values["thin"] = f", from only {v.counted(predictions, 'prediction')}" if predictions < FEW_CASES else ""
    if v.vocabulary != "medicine" or f.kind != "positive_class":
        return v.say("When it says {name}, it is right {precision} of the time (precision{thin}).", **values)
    text = "At this prevalence of {prevalence}, a positive result is right {precision} of the time (PPV{thin})"
    text += ", and a negative one {npv} (NPV)." if predictions < v.tally.total else "."
    return v.say(text, prevalence=v.of_class(i, "prevalence"), npv=v.of_class(i, "npv"), **values)


def _f_score(_: Finding, v: _Voice) -> str:
    positive, metrics = v.results.scenario.known_positive, v.results.metrics
    figure = metrics.of("macro" if positive is None else positive)["f_beta"]
    return v.say(
        "{of}, {name}, which favours {side}, is {figure}.",
        of=v.say("Averaged over the classes") if positive is None else f"For {v.labels[positive]}",
        name=v.term("f_beta"),
        side=v.term("recall" if v.results.settings.beta > 1 else "precision"),
        figure=v.with_limits(figure, "score") if figure.defined else "undefined",
    )


def _skipped_rows(_: Finding, v: _Voice) -> str:
    run = v.results.scenario.run
    if not run.source or not (parts := run.source.set_aside):
        rows = counted(run.skipped - sum(run.unanswered), "row")
        return v.say("These figures leave out {rows} with a missing label.", rows=rows)
    reasons = [f"{count(out.rows)} ({out.reason})" for out in parts]
    return f"These figures count {run.source.share}, and leave out {listed(reasons, 4, 'other kinds')}."


def _removed_classes(_: Finding, v: _Voice) -> str:
    names = list(map(formatting.spoken, v.results.scenario.run.removed))
    was, its, it = ("was", "its", "it") if len(names) == 1 else ("were", "their", "them")
    text = "{names} {was} removed, with {its} cases and all that were predicted as {it}."
    return v.say(text, names=v.listed(names), was=was, its=its, it=it)


def kappa_band(kappa: float) -> str:
    """Landis and Koch's word for a kappa. Bands follow the digits shown, so that 0.800 is never in two bands."""
    return "poor" if kappa < 0 else _LANDIS_KOCH[max(round(kappa * 1000) - 1, 0) // 200]


def _agreement(_: Finding, v: _Voice) -> str:
    kappa, low, high = v.overall["kappa"].numbers
    strength = f"{kappa_band(kappa)} agreement"
    if kappa in (0, 1):
        strength = "perfect agreement here" if kappa else "no more agreement than chance would give"
    doubt = ", though its interval still reaches 0" if kappa and low <= 0 <= high else ""
    return f"Kappa is {score(kappa)}, {strength}{doubt}."


def _scale_agreement(_: Finding, v: _Voice) -> str:
    kappa = f"Quadratic weighted kappa is {v.with_limits(v.overall['kappa_quadratic'], 'score')}."
    near = v.results.metrics.ratings["within_one_step"]
    if not near.defined:
        return kappa
    step = step_length(v.results.labels, v.results.scenario.ordering.order)
    length = f", where a step is {plain(step)}" if step else ""
    return f"It is within one step of the reference on {percent(near.numbers[0])} of ratings{length}. {kappa}"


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
    singular, plural = unit_nouns(design) if design and design.unit is not None else (v.say("case"), v.say("cases"))
    return (
        f"About {formatting.about(f.cases)} more {singular if f.cases == 1 else plural} like these would narrow "
        f"{what} to ±{plain(margin)} {'point' if margin == 1 else 'points'}."
    )


def _left_out(f: Finding, v: _Voice) -> str:
    has, it = ("has", "it is") if len(f.classes) == 1 else ("have", "they are")
    text = "{names} {has} no {kind}or predicted cases, so {it} left out of the averages."
    return v.say(text, names=v.names(f), kind=v.answered or v.say("actual "), has=has, it=it)


_WORDS: dict[FindingKind, Callable[[Finding, _Voice], str]] = {
    "empty": _empty,
    "background": _background,
    "one_class": _one_class,
    "worse_than_chance": _worse_than_chance,
    "swapped_pair": _swapped_pair,
    "one_prediction": _one_prediction,
    "all_labels": _all_labels,
    "shown_label": _shown_label,
    "unanswered_sets": lambda f, v: f"The figures leave out {counted(f.cases, 'case')} that got no answer.",
    "units_of_sets": _units_of_sets,
    "pair": _pair,
    "commonest_difference": _commonest_difference,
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
    "positive_class": _precision,
    "precision": _precision,
    "both_classes": lambda f, v: v.say("No positive class has been chosen, so the main figures average both."),
    "weakest_class": _misses,
    "unanswered_class": _unanswered_class,
    "most_missed": _misses,
    "false_alarms": _misses,
    "other_weak_classes": _other_weak_classes,
    "unanswered": _unanswered,
    "few_cases": _few_cases,
    "never_occurs": _never_occurs,
    "f_score": _f_score,
    "agreement": _agreement,
    "more_cases": _more_cases,
    "left_out": _left_out,
    "removed_classes": _removed_classes,
    "skipped_rows": _skipped_rows,
}
