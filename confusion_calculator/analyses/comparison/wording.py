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


def sentences(v: Voice, found: Comparison, judged: Judgement) -> Iterator[str]:
    (a, b), unanswered = found.names, list(map(sum, found.unanswered))
    if not found.first.total or not found.second.total:
        yield v.say("{name} has no cases yet. Type, paste or import its counts.", name=b if found.first.total else a)
    elif _are_the_same(found):
        yield v.say("{a} and {b} have the same counts.", a=a, b=b)
        if found.names == UNNAMED:
            yield v.say("Edit the grid, or paste or import the other model's results.")
    elif not judged.accuracy:
        yield v.say("No class has cases in both {a} and {b}, so they cannot be compared.", a=a, b=b)
    else:
        basis = v.say("at the real class sizes") if v.results.population else ""
        yield prefaced(basis, _verdict(v, found, judged, judged.accuracy))
        yield from _classes(v, found, judged)
        yield from _answered(v, found)
        yield _accuracy(v, found, judged, judged.accuracy, any(unanswered))
        if judged.balanced and judged.ground in ("balance", "balanced"):
            yield f"Balanced accuracy is {_gap(v, found, judged.balanced)}."
        if judged.unshared:
            names = v.listed([_label(found, i) for i in judged.unshared])
            yield v.say("The verdict leaves out {names}, for which only one of the two has cases.", names=names)
        yield _pairing(v, found)


def _are_the_same(found: Comparison) -> bool:
    """With weights, the same counts need not give the same figures."""
    counts = found.first == found.second and len(set(found.unanswered)) < 2 and not found.pairing
    return counts and all(abs(gap.value or 0) < 1e-9 for _, _, gap in found.differences)


def badge(found: Comparison, judged: Judgement) -> Badge:
    if judged.verdict in ("better", "worse"):
        worse_now = judged.verdict == "worse" and found.names in (UNNAMED, EARLIER_AND_THIS)
        winner = formatting.spoken(found.names[judged.verdict == "better"])
        return Badge("bad" if worse_now else "plain", f"{winner} leads")
    if _are_the_same(found):
        return Badge("plain", "No change")
    return Badge("caution", "No clear winner" if judged.accuracy else "Not comparable")


def why_apart(v: Voice, found: Comparison, judged: Judgement, gaps: Sequence[float]) -> list[str]:
    """A sentence, where there is a winner and most of the table's differences favour the other."""
    if judged.verdict not in ("better", "worse") or 2 * sum(gap * judged.side < 0 for gap in gaps) <= len(gaps):
        return []
    if found.unanswered:
        cause = "they count only the cases that each answered, and {behind} left {cases} unanswered"
    elif not judged.same_mix:
        cause = "the two were tested on different class mixes, which moves those figures by itself"
    else:
        cause = "they weigh the kinds of error otherwise than the verdict does"
    behind, left = found.names[judged.side < 0], sum(found.unanswered[judged.side < 0]) if found.unanswered else 0
    return [
        v.say(
            "Most of the single figures favour {behind}, because " + cause + ".",
            behind=behind,
            cases=v.counted(left, "case"),
        )
    ]


def _label(found: Comparison, i: int) -> str:
    return formatting.spoken(found.first.labels[i])


def _verdict(v: Voice, found: Comparison, judged: Judgement, accuracy: Gap) -> str:
    shares = formatting.apart(accuracy.first, accuracy.second, "percent")
    if judged.verdict == "unclear":
        return "{} is too close to call between {} and {}.".format(
            "Overall, it" if judged.shifts else "It", *found.names
        )
    if judged.ground == "classes":
        return _trade(v, found, judged)
    behind, ahead = found.names[:: judged.side]
    subject = judged.given_up or next(iter(judged.shifts), None)
    terms = "" if judged.same_mix else " at a common class mix"
    terms += " once unanswered cases count as wrong" if found.unanswered else ""
    text = (_MIXED if judged.verdict == "mixed" else _CLEAR)[judged.ground]
    return v.say(
        text,
        ahead=ahead,
        behind=behind,
        label=subject and _label(found, subject.place),
        terms=v.say(terms),
        figures=" against ".join(shares[:: -judged.side]),
    )


def _trade(v: Voice, found: Comparison, judged: Judgement) -> str:
    def named(side: int) -> str:
        names = [_label(found, shift.place) for shift in judged.shifts if shift.side == side]
        return v.listed(names) if names else ""

    if judged.side and (lost := named(-judged.side)):
        text = "It is a trade: {name} is more accurate overall, but finds less of {lost}."
        return v.say(text, name=found.names[judged.side > 0], lost=lost)
    gained, lost = named(1), named(-1)
    if gained and lost:
        text = "It is a trade: {name} finds more of {gained}, but less of {lost}."
    elif lost:
        text = "The result is mixed: {name} finds less of {lost}, but not of the rest."
    else:
        text = "The result is mixed: {name} finds more of {gained}, but is no more accurate overall."
    return v.say(text, name=found.names[1], gained=gained, lost=lost)


def _classes(v: Voice, found: Comparison, judged: Judgement) -> Iterator[str]:
    a, b = found.names
    if lost := judged.given_up:
        yield v.say(
            "Of the {label} cases, {a} finds {first} and {b} finds {second}: too few to be sure, but too large a "
            "fall to pass over.",
            label=_label(found, lost.place),
            a=a,
            b=b,
            first=f"{count(lost.first.right)} of {count(lost.first.cases)}",
            second=f"{count(lost.second.right)} of {count(lost.second.cases)}",
        )
    if judged.shifts:
        text = "From {a} to {b}, recall {parts}, by more than chance explains."
        parts = [_shifted(v, found, [shift for shift in judged.shifts if shift.side == side]) for side in (-1, 1)]
        terms = v.results.apart(unanswered="wrong") if found.unanswered else ""
        yield prefaced(terms, v.say(text, a=a, b=b, parts=", and ".join(filter(None, parts))))


def _shifted(v: Voice, found: Comparison, shifts: Sequence[Shift]) -> str:
    """For classes that all changed the same way."""
    parts = []
    for place, first, second, _ in shifts:
        before, after = formatting.apart(first.share, second.share, "percent")
        parts.append(f"{_label(found, place)} ({before} to {after})")
    return f"{'rises' if shifts[0].side > 0 else 'falls'} for {v.listed(parts)}" if parts else ""


def _answered(v: Voice, found: Comparison) -> Iterator[str]:
    for name, run in zip(found.names, found.runs, strict=True):
        if found.unanswered and run.unanswered:
            cases = f"{count(sum(run.unanswered))} of {v.counted(sum(run.sizes), 'case')}"
            yield v.say("{name} gave no prediction for {cases}.", name=name, cases=cases)


def _accuracy(v: Voice, found: Comparison, judged: Judgement, gap: Gap, with_unanswered: bool) -> str:
    values = {"name": v.term("accuracy"), "gap": _gap(v, found, gap)}
    if with_unanswered:
        mix = "" if judged.same_mix else " and the same class mix for both"
        return v.say("With unanswered cases counted as wrong" + mix + ", {name} is {gap}.", **values)
    if judged.same_mix:
        return f"{values['name'].capitalize()} is {values['gap']}."
    plain = formatting.change(found.differences.overall["accuracy"].numbers[0], "percent")
    text = "The plain gap of {plain} points partly reflects their class totals. At a common class mix, {name} is {gap}."
    return v.say(text, plain=plain, **values)


def _gap(v: Voice, found: Comparison, gap: Gap) -> str:
    first, second = formatting.apart(gap.first, gap.second, "percent")
    change = formatting.change(gap.difference.numbers[0], "percent")
    return (
        f"{second} for {found.names[1]} against {first} for {found.names[0]}, a difference of {change} points "
        f"({v.confidence} interval {formatting.limits(gap.difference, 'percent', signed=True)})"
    )


def _pairing(v: Voice, found: Comparison) -> str:
    if found.pairing and found.p_value is not None:
        (a, b), cases = found.names, found.first.total + sum(found.unanswered[0] if found.unanswered else ())
        test = "McNemar's test, allowing for the design" if found.has_design else "McNemar's exact test"
        return (
            f"Both judged the same {v.counted(cases, 'case')}: only {a} got "
            f"{count(found.pairing.only_first_right)} right and only {b} got {count(found.pairing.only_second_right)} "
            f"({test}, {formatting.p_value(found.p_value)})."
        )
    if found.shares_units:
        return v.say("They were not given quite the same cases; the intervals allow for the units that they share.")
    text = "They are treated as independent samples"
    if not found.p_value_range:
        return f"{text}, each with its own design." if found.has_design else f"{text}."
    least, most = map(formatting.p_value, found.p_value_range)
    text += ". If both judged the same cases, McNemar's exact test "
    if least == most:
        return v.say(text + "gives {least} however their errors overlap.", least=least)
    text += "could give anything from {least} to {most}. A file with a column for each model would settle it."
    return v.say(text, least=least, most=most)


def method(v: Voice, found: Comparison, judged: Judgement) -> Iterator[str]:
    """The comparison's sentences of the methods paragraph."""
    for name, run in zip(found.names, found.runs, strict=True):
        if name != v.results.subject.model and (missed := sum(run.unanswered)):
            cases = v.counted(sum(run.sizes), "case")
            yield v.say(
                "Of its {cases}, {name} gave no prediction for {missed:,}.", cases=cases, name=name, missed=missed
            )
    if v.results.population:
        yield v.say("Both models were weighted to the same real sizes of the predicted classes.")
    paired, by_class = "Tango's paired interval and McNemar's exact test", "Fisher's exact test"
    if found.has_design:
        paired = "Tango's interval and McNemar's score test at its effective size"
        by_class = "a likelihood-ratio test at the effective size, Student's t"
    kind = "that allow for their correlation over the units" if found.shares_units else "for independent samples"
    but = f", except accuracy, which has {paired}" if found.pairing else ""
    yield v.say(f"Differences between models have square-and-add intervals {kind}{but}.")
    if not judged.same_mix:
        yield v.say("Accuracy was compared at the class mix of both samples together.")
    if found.unanswered:
        yield v.say("The verdict counts unanswered cases as wrong.")
    yield v.say(f"The recall of each class was compared with {by_class} and Holm's correction.")
