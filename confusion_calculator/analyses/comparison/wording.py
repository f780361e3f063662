"""A comparison's verdict and its grounds, in sentences."""

from collections.abc import Iterator, Sequence

from confusion_calculator.analyses.comparison.differences import Comparison
from confusion_calculator.analyses.comparison.verdict import Ground, Judgement, Shift
from confusion_calculator.answers import formatting
from confusion_calculator.answers.formatting import count
from confusion_calculator.answers.leads import Badge
from confusion_calculator.answers.voice import Voice, prefaced
from confusion_calculator.scenario.comparing import EARLIER_AND_THIS, UNNAMED
from confusion_calculator.stats.contrasts import Gap

# The verdict's sentence for each ground: where the verdict is mixed, and where it names a winner.
_MIXED: dict[Ground, str] = {
    "balance": "It is a trade: {ahead} is more accurate overall, but {behind} is ahead when classes count equally.",
    "given up": "It is a trade: {ahead} is more accurate overall, but finds far fewer {label} cases.",
    "coverage": "It is a trade: {ahead} gets more cases right, but {behind} is right more often when it answers.",
    "balanced": "The result is mixed: {ahead} is ahead when every class counts equally, but no more accurate overall.",
}
_CLEAR: dict[Ground, str] = {
    "accuracy": "{ahead} is better than {behind}: it is more accurate{terms} ({figures}), by more than chance "
    "explains.",
    "balanced": "{ahead} is better than {behind} when every class counts equally, though accuracy is too close "
    "to call.",
    "class": "{ahead} is better than {behind} at finding {label}, though accuracy is too close to call.",
}


def sentences(v: Voice, comparison: Comparison, judged: Judgement) -> Iterator[str]:
    """The verdict, and then its grounds: the classes, unanswered cases, accuracy and the pairing."""
    a, b = comparison.names
    if not comparison.both_have_cases:
        yield v.say(
            "{name} has no cases yet. Type, paste or import its counts.", name=b if comparison.first.total else a
        )
    elif _are_the_same(comparison):
        yield v.say("{a} and {b} have the same counts.", a=a, b=b)
        if comparison.names == UNNAMED:
            yield v.say("Edit the grid, or paste or import the other model's results.")
    elif not judged.accuracy:
        yield v.say("No class has cases in both {a} and {b}, so they cannot be compared.", a=a, b=b)
    else:
        basis = v.say("at the real class sizes") if v.results.population else ""
        yield prefaced(basis, _verdict(v, comparison, judged, judged.accuracy))
        yield from _classes(v, comparison, judged)
        yield from _answered(v, comparison)
        yield _accuracy(v, comparison, judged, judged.accuracy)
        if judged.balanced and judged.ground in ("balance", "balanced"):
            yield f"Balanced accuracy is {_gap(v, comparison, judged.balanced)}."
        if judged.unshared:
            names = v.listed([_label(comparison, i) for i in judged.unshared])
            yield v.say("The verdict leaves out {names}, for which only one of the two has cases.", names=names)
        yield _pairing(v, comparison)


def _are_the_same(comparison: Comparison) -> bool:
    """Whether two unpaired runs have the same counts and figures. With weights, the counts alone do not tell."""
    same_counts = (
        comparison.first == comparison.second and len(set(comparison.unanswered)) < 2 and not comparison.pairing
    )
    return same_counts and all(abs(gap.value or 0) < 1e-9 for _, _, gap in comparison.differences)


def badge(comparison: Comparison, judged: Judgement) -> Badge:
    """The verdict in a few words."""
    if judged.verdict in ("better", "worse"):
        worse_now = judged.verdict == "worse" and comparison.names in (UNNAMED, EARLIER_AND_THIS)
        first, second = comparison.names
        winner = formatting.spoken(second if judged.verdict == "better" else first)
        return Badge("bad" if worse_now else "plain", f"{winner} leads")
    if _are_the_same(comparison):
        return Badge("plain", "No change")
    return Badge("caution", "No clear winner" if judged.accuracy else "Not comparable")


def why_apart(v: Voice, comparison: Comparison, judged: Judgement, gaps: Sequence[float]) -> list[str]:
    """A sentence on why most of the table's differences favour the model that lost. Empty unless they do."""
    if judged.verdict not in ("better", "worse") or 2 * sum(gap * judged.side < 0 for gap in gaps) <= len(gaps):
        return []
    if comparison.unanswered:
        cause = "they count only the cases that each answered, and {behind} left {cases} unanswered"
    elif not judged.same_mix:
        cause = "the two were tested on different class mixes, which moves those figures by itself"
    else:
        cause = "they weigh the kinds of error otherwise than the verdict does"
    behind = 1 if judged.side < 0 else 0
    left = sum(comparison.unanswered[behind]) if comparison.unanswered else 0
    return [
        v.say(
            "Most of the single figures favour {behind}, because " + cause + ".",
            behind=comparison.names[behind],
            cases=v.counted(left, "case"),
        )
    ]


def _label(comparison: Comparison, i: int) -> str:
    """A class's name inside a sentence."""
    return formatting.spoken(comparison.first.labels[i])


def _leader_first(pair: Sequence[str], judged: Judgement) -> Sequence[str]:
    """The two models' names or figures, with that of the model which is ahead first."""
    return pair[::-1] if judged.side > 0 else pair


def _verdict(v: Voice, comparison: Comparison, judged: Judgement, accuracy: Gap) -> str:
    """The verdict in one sentence."""
    shares = formatting.apart(accuracy.first, accuracy.second, "percent")
    if judged.verdict == "unclear":
        return "{} is too close to call between {} and {}.".format(
            "Overall, it" if judged.shifts else "It", *comparison.names
        )
    if judged.ground == "classes":
        return _trade(v, comparison, judged)
    ahead, behind = _leader_first(comparison.names, judged)
    shift = judged.given_up or next(iter(judged.shifts), None)
    terms = "" if judged.same_mix else " at a common class mix"
    terms += " once unanswered cases count as wrong" if comparison.unanswered else ""
    text = (_MIXED if judged.verdict == "mixed" else _CLEAR)[judged.ground]
    return v.say(
        text,
        ahead=ahead,
        behind=behind,
        label=shift and _label(comparison, shift.place),
        terms=v.say(terms),
        figures=" against ".join(_leader_first(shares, judged)),
    )


def _trade(v: Voice, comparison: Comparison, judged: Judgement) -> str:
    """The sentence of a verdict that is mixed because of single classes."""

    def named(side: int) -> str:
        names = [_label(comparison, shift.place) for shift in judged.shifts if shift.side == side]
        return v.listed(names) if names else ""

    if judged.side and (lost := named(-judged.side)):
        text = "It is a trade: {name} is more accurate overall, but finds less of {lost}."
        return v.say(text, name=_leader_first(comparison.names, judged)[0], lost=lost)
    gained, lost = named(1), named(-1)
    if gained and lost:
        text = "It is a trade: {name} finds more of {gained}, but less of {lost}."
    elif lost:
        text = "The result is mixed: {name} finds less of {lost}, but not of the rest."
    else:
        text = "The result is mixed: {name} finds more of {gained}, but is no more accurate overall."
    return v.say(text, name=comparison.names[1], gained=gained, lost=lost)


def _classes(v: Voice, comparison: Comparison, judged: Judgement) -> Iterator[str]:
    """The sentences on a class that was given up, and on those whose recall changed."""
    a, b = comparison.names
    if lost := judged.given_up:
        yield v.say(
            "Of the {label} cases, {a} finds {first} and {b} finds {second}: too few to be sure, but too large a "
            "fall to pass over.",
            label=_label(comparison, lost.place),
            a=a,
            b=b,
            first=f"{count(lost.first.right)} of {count(lost.first.cases)}",
            second=f"{count(lost.second.right)} of {count(lost.second.cases)}",
        )
    if judged.shifts:
        text = "From {a} to {b}, recall {parts}, by more than chance explains."
        parts = [_shifted(v, comparison, [shift for shift in judged.shifts if shift.side == side]) for side in (-1, 1)]
        terms = v.results.apart(unanswered="wrong") if comparison.unanswered else ""
        yield prefaced(terms, v.say(text, a=a, b=b, parts=", and ".join(filter(None, parts))))


def _shifted(v: Voice, comparison: Comparison, shifts: Sequence[Shift]) -> str:
    """A clause such as "rises for Spam (80.0% to 90.0%)", for classes that all changed the same way."""
    if not shifts:
        return ""
    parts = []
    for place, first, second, _ in shifts:
        before, after = formatting.apart(first.share, second.share, "percent")
        parts.append(f"{_label(comparison, place)} ({before} to {after})")
    return f"{'rises' if shifts[0].side > 0 else 'falls'} for {v.listed(parts)}"


def _answered(v: Voice, comparison: Comparison) -> Iterator[str]:
    """A sentence for each model that left cases unanswered, where that bears on the verdict."""
    for name, run in zip(comparison.names, comparison.runs, strict=True):
        if comparison.unanswered and run.unanswered:
            cases = f"{count(sum(run.unanswered))} of {v.counted(sum(run.sizes), 'case')}"
            yield v.say("{name} gave no prediction for {cases}.", name=name, cases=cases)


def _accuracy(v: Voice, comparison: Comparison, judged: Judgement, gap: Gap) -> str:
    """The sentence on the gap in accuracy that the verdict goes by."""
    values = {"name": v.term("accuracy"), "gap": _gap(v, comparison, gap)}
    if comparison.unanswered:
        mix = "" if judged.same_mix else " and the same class mix for both"
        return v.say("With unanswered cases counted as wrong" + mix + ", {name} is {gap}.", **values)
    if judged.same_mix:
        return f"{values['name'].capitalize()} is {values['gap']}."
    plain = formatting.change(comparison.differences.overall["accuracy"].numbers[0], "percent")
    text = "The plain gap of {plain} points partly reflects their class totals. At a common class mix, {name} is {gap}."
    return v.say(text, plain=plain, **values)


def _gap(v: Voice, comparison: Comparison, gap: Gap) -> str:
    """Both models' figures and their difference, with its interval."""
    first, second = formatting.apart(gap.first, gap.second, "percent")
    a, b = comparison.names
    change = formatting.change(gap.difference.numbers[0], "percent")
    return (
        f"{second} for {b} against {first} for {a}, a difference of {change} points "
        f"({v.confidence} interval {formatting.limits(gap.difference, 'percent', signed=True)})"
    )


def _pairing(v: Voice, comparison: Comparison) -> str:
    """McNemar's test where the cases are paired, or else how the two samples were treated."""
    if comparison.pairing and comparison.p_value is not None:
        (a, b), pairing = comparison.names, comparison.pairing
        cases = comparison.first.total + sum(comparison.unanswered[0] if comparison.unanswered else ())
        test = "McNemar's test, allowing for the design" if comparison.has_design else "McNemar's exact test"
        return (
            f"Both judged the same {v.counted(cases, 'case')}: only {a} got "
            f"{count(pairing.only_first_right)} right and only {b} got {count(pairing.only_second_right)} "
            f"({test}, {formatting.p_value(comparison.p_value)})."
        )
    if comparison.shares_units:
        return v.say("They were not given quite the same cases; the intervals allow for the units that they share.")
    text = "They are treated as independent samples"
    if not comparison.p_value_range:
        return f"{text}, each with its own design." if comparison.has_design else f"{text}."
    least, most = map(formatting.p_value, comparison.p_value_range)
    text += ". If both judged the same cases, McNemar's exact test "
    if least == most:
        return v.say(text + "gives {least} however their errors overlap.", least=least)
    text += "could give anything from {least} to {most}. A file with a column for each model would settle it."
    return v.say(text, least=least, most=most)


def method(v: Voice, comparison: Comparison, judged: Judgement) -> Iterator[str]:
    """The comparison's sentences of the methods paragraph."""
    for name, run in zip(comparison.names, comparison.runs, strict=True):
        if name != v.results.subject.model and (missed := sum(run.unanswered)):
            cases = v.counted(sum(run.sizes), "case")
            yield v.say(
                "Of its {cases}, {name} gave no prediction for {missed:,}.", cases=cases, name=name, missed=missed
            )
    if v.results.population:
        yield v.say("Both models were weighted to the same real sizes of the predicted classes.")
    paired, by_class = "Tango's paired interval and McNemar's exact test", "Fisher's exact test"
    if comparison.has_design:
        paired = "Tango's interval and McNemar's score test at its effective size"
        by_class = "a likelihood-ratio test at the effective size, Student's t"
    kind = "that allow for their correlation over the units" if comparison.shares_units else "for independent samples"
    but = f", except accuracy, which has {paired}" if comparison.pairing else ""
    yield v.say(f"Differences between models have square-and-add intervals {kind}{but}.")
    if not judged.same_mix:
        yield v.say("Accuracy was compared at the class mix of both samples together.")
    if comparison.unanswered:
        yield v.say("The verdict counts unanswered cases as wrong.")
    yield v.say(f"The recall of each class was compared with {by_class} and Holm's correction.")
