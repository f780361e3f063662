"""A comparison's verdict, and its sentences."""

from collections.abc import Iterator
from typing import Literal

from confusion_calculator.analyses.comparison.differences import Comparison
from confusion_calculator.answers import formatting
from confusion_calculator.answers.formatting import count
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.phrases import counted
from confusion_calculator.stats.estimate import Level


def leader(comparison: Comparison, key: str, level: Level) -> Literal["A", "B"] | None:
    """The model that the evidence puts ahead on an overall metric, if it puts either."""
    difference = comparison.differences.overall[key]
    if not difference.defined:
        return None
    if key == "accuracy" and comparison.p_value is not None and comparison.p_value >= 2 * level.significance:
        return None
    value, low, high = difference.numbers
    stretch = max(Level(1 - 2 * level.significance).z / level.z, 1)
    return "B" if value > (value - low) * stretch else "A" if -value > (high - value) * stretch else None


def sentences(v: Voice, found: Comparison, unanswered: tuple[int, int]) -> Iterator[str]:
    level = v.results.settings.level
    if not found.first.total or not found.second.total:
        yield f"{'B' if found.first.total else 'A'} has no cases yet. Type, paste or import its counts."
        return
    if any(unanswered) and not found.pairing:
        yield _answered(found, unanswered)
    if found.first == found.second and not found.pairing:
        yield "A and B have the same counts. Edit the grid, or paste or import the other model's results."
        return
    accuracy, balanced = (leader(found, key, level) for key in ("accuracy", "balanced_accuracy"))
    if accuracy and balanced and accuracy != balanced:
        yield f"It is a trade: {accuracy} is more accurate overall, but {balanced} is ahead when classes count equally."
    elif accuracy:
        yield f"{accuracy} is better: it is more accurate, by more than chance explains."
    elif balanced:
        yield f"Accuracy is too close to call, but {balanced} is ahead when every class counts equally."
    else:
        yield "It is too close to call."
    yield _gap(v, found, "accuracy")
    if balanced and balanced != accuracy:
        yield _gap(v, found, "balanced_accuracy")
    yield from _pairing(found)


def _answered(found: Comparison, unanswered: tuple[int, int]) -> str:
    parts = [
        f"{name} answered {count(side.total)} of {count(side.total + missing)} and got "
        f"{formatting.percent(side.correct / (side.total + missing))} of all of them right"
        for name, side, missing in zip("AB", (found.first, found.second), unanswered, strict=True)
    ]
    return f"{'; '.join(parts)}. What follows compares only the cases that each answered."


def _gap(v: Voice, found: Comparison, key: str) -> str:
    first, second = (side.overall[key].numbers[0] for side in (found.first_metrics, found.second_metrics))
    a, b = formatting.apart(first, second, "percent")
    gap = found.differences.overall[key]
    return (
        f"B's {v.term(key)} is {b} against A's {a}, a difference of {formatting.change(gap.numbers[0], 'percent')} "
        f"points ({v.confidence} interval {formatting.limits(gap, 'percent', signed=True)})."
    )


def _pairing(found: Comparison) -> Iterator[str]:
    if found.pairing and found.p_value is not None:
        yield (
            f"Both judged the same {counted(found.first.total, 'case')}: only A got "
            f"{count(found.pairing.only_first_right)} right and only B got {count(found.pairing.only_second_right)} "
            f"(McNemar's exact test, {formatting.p_value(found.p_value)})."
        )
        yield "The interval for accuracy uses that pairing; the others treat A and B as independent samples."
        return
    yield "Two matrices do not say which cases both got wrong, so they are treated as independent samples."
    if not found.p_value_range:
        yield "Their class totals differ, so part of any gap may come from the cases and not the models."
        return
    least, most = map(formatting.p_value, found.p_value_range)
    if least == most:
        yield f"If both judged the same cases, McNemar's exact test gives {least} however their errors overlap."
    else:
        yield (
            f"If both judged the same cases, McNemar's exact test could give anything from {least} to {most}; "
            "import a file with both prediction columns to settle it."
        )
