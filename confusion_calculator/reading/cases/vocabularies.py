"""Predictions that are no actual class: other words for the classes, or ways to give no answer."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.scales import may_be_codes, order_of
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.ledger import Ledger
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.trials import other_pairs
from confusion_calculator.reading.messages import listed, was
from confusion_calculator.reading.names import class_name, folded, is_among, natural_order
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.words import says_no_answer

Pairs = Counter[tuple[str, str]]
# More labels than this would not fit in a query.
_MOST_PAIRED = 200
# Fewer cases of a label than these do not show that it means another class, or that a column predicts nothing.
_FEWEST_MOVED, _FEWEST_JUDGED = 3, 5
_CODE_FOR_NONE = re.compile(r"-\d+|9{1,4}")


def recode(ledger: Ledger, plan: Plan, options: ReadOptions) -> None:
    """A model that already uses the classes' own names is left alone, while another needs them changed."""
    actual, parts = ledger.labels(0), range(1, len(plan.labels))
    predicted = {part: ledger.labels(part) for part in parts}
    names: dict[str, str] = {}
    present = set().union(*predicted.values())
    for text in options.recode:
        old, new = _sides_of(text, present)
        target = _called(new, actual | set(options.order))
        if not target and len(actual) > 1:
            classes = listed(sorted(actual, key=natural_order), 10)
            raise InputError(f"There is no class {quoted(new)} to recode to. The classes are {classes}.", "recode")
        names |= dict.fromkeys(_called(old, present), target[0] if target else new)
    if not names:
        some = listed(sorted(present, key=natural_order), 10)
        raise InputError(f"recode names none of the predictions, which are {some}.", "recode")
    foreign = [part for part in parts if not (predicted[part] - actual).isdisjoint(names)]
    ledger.rename(names, foreign or parts)
    ledger.notes.append(f"Predictions were recoded: {_told(names)}.")


def _sides_of(text: str, predictions: set[str]) -> tuple[str, str]:
    """Either side may itself hold an equals sign, as "<=50K" does."""
    cuts = [(class_name(text[:at]), class_name(text[at + 1 :])) for at, char in enumerate(text[:200]) if char == "="]
    if not (cuts := [cut for cut in cuts if all(cut)]):
        raise InputError(f"recode takes LABEL=CLASS, such as pass=correct, not {quoted(text)}.", "recode")
    return next((cut for cut in cuts if _called(cut[0], predictions)), cuts[0])


def _called(name: str, labels: set[str]) -> list[str]:
    return [name] if name in labels else sorted(label for label in labels if is_among(label, [name]))


def _told(names: Mapping[str, str]) -> str:
    pairs = [f"{quoted(old)} as {quoted(new)}" for old, new in names.items() if old != new]
    return " and ".join(pairs) if len(pairs) < 3 else f"{', '.join(pairs[:2])} and {len(pairs) - 2:,} more"


def merge_codings(ledger: Ledger, plan: Plan) -> None:
    """A threshold gives True and False where the labels are 1 and 0."""
    actual = {folded(label): label for label in ledger.labels(0)}
    own = next((coding for coding in lexicon.CODINGS if set(coding) == set(actual)), None)
    for part in range(1, len(plan.labels)):
        predicted = {folded(label): label for label in ledger.labels(part)}
        theirs = next((coding for coding in lexicon.CODINGS if set(predicted) <= set(coding)), None)
        if own and theirs and predicted and own != theirs:
            names = {label: actual[own[theirs.index(key)]] for key, label in sorted(predicted.items())}
            ledger.rename(names, [part])
            ledger.notes.append(f"In {plan.title(part)}, the labels were read by meaning: {_told(names)}.")


def settle_strays(ledger: Ledger, plan: Plan, options: ReadOptions) -> None:
    """Asks about the predictions that are no actual class, unless they look like plain mistakes."""
    actual, every, found = sorted(ledger.labels(0), key=natural_order), ledger.pairs(), set()
    for part in range(1, len(plan.labels)):
        pairs: Pairs = Counter()
        for labels, cases in every.items():
            pairs[labels[0], labels[part]] += cases
        own = sorted(ledger.labels(part), key=natural_order)
        strays = [label for label in own if label not in actual]
        found.update(strays)
        strays = [label for label in strays if not is_among(label, (*options.keep, *options.order))]
        foreign = set(actual).isdisjoint(own)
        # Codes for the classes' names have their own code for none, as -1 is beside 0 and 1.
        codes = [label for label in own if label.isdecimal()] if foreign else []
        known = codes if len(codes) == len(actual) else actual
        silent = [label for label in strays if _says_nothing(label, known, options)]
        if silent == own and all(map(says_no_answer, own)):
            keep = Choice("They are classes", options.adding("keep", *silent))
            message = f"{plan.title(part)} gives no answer in any row, only {listed(silent, 3)}. Choose other columns."
            raise plan.question(message, [*other_pairs(plan), keep])
        if strays:
            _ask_about_pairing(plan, part, pairs, actual, own, silent, options)
        if part == 1 and not (foreign or options.predicted or len(plan.of("model")) > 1) and len(actual) > 1:
            _try_the_guess(plan, pairs, set(strays) - set(silent))
        _ask_about_silence(silent, options)
        if foreign and len(actual) + len(own) > 2:
            raise plan.question(
                f"{plan.title(0)} and {plan.title(part)} have no label in common: one has {listed(actual, 3)}, the "
                f"other {listed(own, 3)}. Say with recode which class each prediction means, or choose other columns.",
                other_pairs(plan),
            )
    if strays := sorted(found, key=natural_order):
        silent = sorted(strays, key=lambda label: not _says_nothing(label, actual, options))[:3]
        ledger.doubt(
            f"{listed(strays)} {was(len(strays))} predicted but never the actual class.",
            *(Choice(f"{quoted(label)} is no answer", options.adding("no_answer", label)) for label in silent),
        )


def _says_nothing(label: str, actual: list[str], options: ReadOptions) -> bool:
    """Whether a prediction is a word for no answer, a code far from the classes', or no step of their scale."""
    words = words_of(label)
    if not words:
        return not set(label) <= set("".join(actual))
    if says_no_answer(label, actual):
        return True
    # None is a name like any other, but no third answer beside a yes and a no.
    if words == ["none"] and any(set(map(folded, actual)) == set(coding) for coding in lexicon.CODINGS):
        return True
    if all(name.isdecimal() for name in actual):
        beyond = not label.isdecimal() or int(label) > max(map(int, actual)) + 3
        return beyond and (not is_number(label) or bool(_CODE_FOR_NONE.fullmatch(label)))
    rated = not options.order and len(actual) > 2 and order_of(actual) and not may_be_codes(actual)
    return bool(rated) and not order_of([*actual, label])


def _ask_about_silence(silent: list[str], options: ReadOptions) -> None:
    if silent := silent[:_MOST_PAIRED]:
        these = f"{quoted(silent[0])} is" if len(silent) == 1 else "These are"
        raise Question(
            f"{listed(silent)} {was(len(silent))} predicted but never the actual class, which may mean that the model "
            "gave no answer.",
            [
                Choice(f"{these} no answer", options.adding("no_answer", *silent)),
                Choice(f"{these} to be counted like the classes", options.adding("keep", *silent)),
            ],
        )


def _ask_about_pairing(
    plan: Plan, part: int, pairs: Pairs, actual: list[str], own: list[str], silent: list[str], options: ReadOptions
) -> None:
    strays, unmet = [label for label in own if label not in actual], [label for label in actual if label not in own]
    if not len(strays) <= len(unmet) <= _MOST_PAIRED or len(actual) < 2:
        return

    def right(names: Mapping[str, str]) -> int:
        return sum(pairs[names.get(label, label), label] for label in own)

    ways = list({tuple(sorted(names.items())): names for names in _pairings(pairs, actual, own)}.values())
    # Where the columns share some labels, a pairing must account for most cases of the classes that it fills.
    at_stake = sum(cases for (label, predicted), cases in pairs.items() if label in unmet and predicted)
    best = max((right(names) - right({}) for names in ways), default=0)
    coded = len(actual) == len(own) == 2 and all(map(is_number, (*actual, *own)))
    if len(strays) < len(own) and not coded and best < max(_FEWEST_MOVED * len(strays), at_stake / 2):
        return
    total = sum(cases for (_, predicted), cases in pairs.items() if predicted)
    choices = [
        Choice(
            f"Read {_told(names)} ({right(names):,} of {total:,} right)",
            options.adding("recode", *(f"{old}={new}" for old, new in names.items() if old != new)),
        )
        for names in ways
    ]
    choices += [Choice(f"Take {listed(silent)} as no answer", options.adding("no_answer", *silent))] if silent else []
    apart = [Choice("They are different classes", options.adding("keep", *strays))]
    shared = "no label in common" if len(strays) == len(own) else "different labels"
    raise plan.question(
        f"{plan.title(0)} and {plan.title(part)} have {shared}: one has {listed(unmet, 3)}, the other "
        f"{listed(strays, 3)}. They may be other names for the same classes.",
        [*choices, *(apart if len(strays) < len(own) else other_pairs(plan))],
    )


def _pairings(pairs: Pairs, actual: list[str], own: list[str]) -> Iterator[dict[str, str]]:
    """Ways to give each prediction a class: by meaning, by the order of numbers, and by the most cases in common."""
    matched = {label: label for label in own if label in actual}
    for (label, predicted), _ in pairs.most_common():
        if predicted and predicted not in matched and label not in matched.values():
            matched[predicted] = label
    spare = (label for label in actual if label not in matched.values())
    matched |= dict(zip([label for label in own if label not in matched], spare, strict=False))
    if len(own) != len(actual):
        yield matched
    elif len(own) == 2:
        ways = [dict(zip(own, order, strict=True)) for order in (actual, actual[::-1])]
        ours, theirs = positive_of(actual), positive_of(own)
        # An outlier is -1 as often as it is 1, so numbers have no meaning to go by.
        if ours is not None and theirs is not None and not all(map(is_number, (*own, *actual))):
            yield ways[ours != theirs]
        yield from sorted(ways, key=lambda names: -sum(pairs[label, old] for old, label in names.items()))
    else:
        scales = [[labels[i] for i in order_of(labels) or ()] for labels in (own, actual)]
        ways = [*([dict(zip(*scales, strict=True))] if all(scales) else []), matched]
        yield from sorted(ways, key=lambda names: -sum(pairs[label, old] for old, label in names.items()))


def _try_the_guess(plan: Plan, pairs: Pairs, strays: set[str]) -> None:
    """A column of predictions mostly holds the actual one's values."""
    total = sum(cases for (_, predicted), cases in pairs.items() if predicted)
    astray = sum(cases for (_, predicted), cases in pairs.items() if predicted in strays)
    # Where classes are rare, many that are predicted may just have no case.
    if 2 * astray > total >= _FEWEST_JUDGED * len({label for label, _ in pairs}):
        raise plan.question(
            f"{astray:,} of the {total:,} values in {plan.title(1)} are no class of {plan.title(0)}, so it may not "
            "hold the predictions. Choose the columns.",
            [*other_pairs(plan), plan.as_guessed(f"{plan.title(1)} holds the predictions")],
        )
