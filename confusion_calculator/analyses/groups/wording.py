"""The sentences about groups."""

from collections.abc import Iterator

from confusion_calculator.analyses.groups.breakdown import Breakdown, GroupRow
from confusion_calculator.answers import formatting
from confusion_calculator.answers.designs import unit_nouns
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.limits import MAX_NAME_LENGTH
from confusion_calculator.core.phrases import counted
from confusion_calculator.stats.outliers import Outlier
from confusion_calculator.stats.trend import Trend

_MOST_EXPLAINED = 3


def _named(name: str) -> str:
    """A group's or a column's name in quotation marks."""
    return quoted(name, MAX_NAME_LENGTH)


def sentences(breakdown: Breakdown) -> Iterator[str]:
    """Any trend, which groups stand out and why, and the range of the chosen metric."""
    v, rows, column = breakdown.voice, breakdown.rows, _named(breakdown.column)
    if len(rows) == 1:
        yield v.say("All cases have the same {column}, so there are no groups to compare.", column=column)
        return
    noun = "fold" if breakdown.are_folds else "group"
    groups = f"{counted(len(rows), noun)} by {column}"
    standing_out = sorted((row for row in rows if row.stands_out), key=lambda row: row.standing == "better")
    if breakdown.trend and breakdown.drifts:
        yield _trend(breakdown, breakdown.trend)
    if breakdown.differ_widely:
        weakest = [
            f"{_named(row.name)} ({formatting.figure(row.value, breakdown.figure.metric.style)})" for row in rows
        ]
        named, term = formatting.listed(weakest[:_MOST_EXPLAINED]), v.term(breakdown.figure.metric.key)
        term += f" ({breakdown.figure.of})" if breakdown.figure.of else ""
        yield f"The {groups} differ widely. The weakest in {term} are {named}."
    elif standing_out:
        clauses = []
        for standing, phrase in (("worse", "worse"), ("mixed", "making other errors"), ("better", "better")):
            if names := [_named(row.name) for row in standing_out if row.standing == standing]:
                verb = "stands" if len(names) == 1 else "stand"
                clauses.append(f"{formatting.listed(names, 4, 'others')} {verb} out as {phrase}")
        yield f"Of the {groups}, {'. '.join(clauses)}."
        yield from (_why(v, row, len(rows)) for row in standing_out[:_MOST_EXPLAINED])
    elif breakdown.drifts or breakdown.lone_units == len(rows):
        yield f"No single one of the {groups} stands out."
    else:
        yield f"Of the {groups}, none stands out by more than chance could explain."
    if breakdown.trend and not breakdown.drifts:
        yield f"There is no clear rise or fall over time ({formatting.p_value(breakdown.trend.p_value)})."
    if (design := breakdown.run.cases.design) and (lone := breakdown.lone_units):
        yield (
            f"{counted(lone, 'group has', 'groups have')} only one {unit_nouns(design)[0]}, too few to tell the "
            "group's effect from chance."
        )
    yield from _range(breakdown)
    if unanswered := sum(sum(row.run.unanswered) for row in rows):
        yield v.say(
            "The tests count the {cases} without a prediction as wrong, though the figures leave them out.",
            cases=v.counted(unanswered, "case"),
        )


def _trend(breakdown: Breakdown, trend: Trend) -> str:
    """The sentence on a clear rise or fall over time."""
    first, *_, last = map(_named, breakdown.times)
    return breakdown.voice.say(
        "{name} {moves} over time, by about {points} points from {first} to {last} at a steady class mix ({p}).",
        name=breakdown.voice.term("accuracy").capitalize(),
        moves="falls" if trend.change < 0 else "rises",
        points=formatting.change(abs(trend.change), "percent").lstrip("+"),
        first=first,
        last=last,
        p=formatting.p_value(trend.p_value),
    )


def method(breakdown: Breakdown) -> str:
    """The groups' part of the methods paragraph."""
    tests = "Fisher's exact test within each actual class, and by the exact stratified test over all classes"
    if breakdown.run.cases.design:
        tests = "likelihood-ratio tests at the effective size with Student's t, within each actual class and over all"
    text = (
        f"Each group was compared with the others by {tests}, with Bonferroni's correction; a group that stood out was "
        "set aside before the rest were compared again."
    )
    if breakdown.tests_distance:
        text += " Agreement within one step was tested in the same way."
    if breakdown.trend:
        text += " The trend over time has the Cochran-Armitage test, stratified by actual class."
    if breakdown.largest_gaps:
        text += " The largest gaps have square-and-add intervals with Bonferroni's correction for all pairs."
    if breakdown.spreads:
        text += " The spread over folds is the sample standard deviation."
    return breakdown.voice.say(text)


def _why(v: Voice, row: GroupRow, groups: int) -> str:
    """The sentence on why a group stands out, from one or two of its findings."""
    by_class = [finding for finding in row.findings if finding.place is not None]
    worse, better = ([finding for finding in by_class if finding.worse == side] for side in (True, False))
    shown = [*worse[:1], *better[:1]] if worse and better else by_class[:2]
    if not shown or shown[0].worse != row.findings[0].worse:
        shown = [row.findings[0]]
    rest = "the other groups" if shown[0].other_groups == groups - 1 else "the remaining groups"
    if groups == 2:
        rest = "the other group"
    parts = (_finding(v, finding, rest) for finding in shown)
    return v.say("In {name} the model gets {parts}.", name=_named(row.name), parts=", and ".join(parts))


def _finding(v: Voice, finding: Outlier, rest: str) -> str:
    """One finding as a clause: the group's share that is right, against that in the `rest`."""
    share, expected = formatting.apart(finding.hits.share, finding.expected, "percent")
    basis = f"{formatting.count(finding.hits.right)} of {formatting.count(finding.hits.cases)}"
    basis += " before weighting" if v.results.weighted else ""
    right = "within one step" if finding.near else "right"
    values = {"share": share, "basis": basis, "expected": expected, "rest": rest, "right": right}
    if finding.place is None:
        return v.say("{share} {right} ({basis}) against {expected} in {rest} at the same class mix", **values)
    text = "{share} of actual {label} {right} ({basis}) against {expected} in {rest}"
    return v.say(text, label=v.labels[finding.place], **values)


def _range(breakdown: Breakdown) -> Iterator[str]:
    """The chosen metric from its worst group to its best, or its mean and spread over folds."""
    figure, defined = breakdown.figure, [row for row in breakdown.rows if row.value.defined]
    if len(defined) < 2:
        return
    style = figure.metric.style
    whole = formatting.figure(breakdown.whole[figure], style)
    if spread := breakdown.spreads.get(figure):
        deviation = formatting.number(spread.standard_deviation, style).replace("%", " points")
        yield (
            f"{figure.title} has a mean of {formatting.number(spread.mean, style)} over {spread.folds} folds, with a "
            f"standard deviation of {deviation}; pooled, it is {whole}."
        )
        return
    first, last = (f"{formatting.figure(row.value, style)} in {_named(row.name)}" for row in (defined[0], defined[-1]))
    if defined[0].value.value == defined[-1].value.value:
        where = " where it is defined" if len(defined) < len(breakdown.rows) else ""
        yield f"{figure.title} is {formatting.figure(defined[0].value, style)} in each{where}."
    else:
        yield f"{figure.title} runs from {first} to {last}, and is {whole} for the whole."
