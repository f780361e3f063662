"""Predictions that are no actual class: other words for the classes, or ways to give no answer."""

import re
from collections import Counter
from typing import NamedTuple

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.names import folded, is_among, natural_order
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.scales import may_be_codes, order_of
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon, recoding
from confusion_calculator.reading.cases.choices import other_pairs
from confusion_calculator.reading.cases.ledger import Entry, Ledger
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.messages import was
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question, Recoding
from confusion_calculator.reading.words import says_no_answer

# Fewer cases for each class than these do not show that a column predicts nothing.
_FEWEST_JUDGED = 5
# Numbers that often stand for no answer, such as -1 and 99.
_CODE_FOR_NONE = re.compile(r"-\d+|9{1,4}")


class _Answers(NamedTuple):
    """One model's predictions: their part among the labels, the entries that have them, and their distinct words."""

    title: str
    part: int
    entries: list[Entry]
    words: set[str]

    @classmethod
    def of(cls, title: str, part: int, entries: list[Entry]) -> "_Answers":
        return cls(title, part, entries, {entry.labels[part] for entry in entries} - {""})


def _answers_by_model(ledger: Ledger, plan: Plan) -> list[_Answers]:
    """The answers of each model as they stand now, whether it has a column or some of the rows."""
    kept = ledger.kept
    if plan.model_names is None:
        return [_Answers.of(plan.title(part), part, kept) for part in range(1, len(plan.labels))]
    entries: dict[str, list[Entry]] = {}
    for entry, name in zip(kept, ledger.names_in(plan.model_names, kept), strict=True):
        entries.setdefault(name, []).append(entry)
    return [_Answers.of(quoted(name), 1, of_model) for name, of_model in entries.items()]


def recode(ledger: Ledger, plan: Plan, options: ReadOptions) -> None:
    """Gives the predicted words their classes, as the user says or as a known coding does."""
    actual, models = ledger.labels(0), _answers_by_model(ledger, plan)
    every = set().union(*(model.words for model in models))
    given = recoding.as_given(options.recode, every, actual | set(options.order))
    for model in models:
        words = model.words
        meanings = _by_coding(words, actual, options)
        # A model that already uses the classes' own names is left alone, while another needs them changed.
        if not (words - actual).isdisjoint(given) or (every - actual).isdisjoint(given):
            meanings |= {word: given[word] for word in given if word in words}
        ledger.rename(meanings, [model.part], model.entries)
        if meanings or ledger.meanings or not words <= actual:
            ledger.meanings = {word: word for word in words} | ledger.meanings | meanings
        if changed := recoding.in_words(dict(sorted(meanings.items()))):
            ledger.notes.append(f"In {model.title}, the labels were read as classes: {changed}.")


def recoding_of(ledger: Ledger) -> Recoding | None:
    """What the predicted words were taken to mean, unless they all are the classes' own names."""
    if not ledger.meanings:
        return None
    classes = ledger.labels(0).union(label for word, label in ledger.meanings.items() if label not in (word, ""))
    return Recoding(sorted(classes, key=natural_order), ledger.meanings)


def _by_coding(words: set[str], actual: set[str], options: ReadOptions) -> dict[str, str]:
    """Each word's class, where the two sides use different known codings, as True and False beside 1 and 0."""
    classes = {folded(label): label for label in actual}
    actual_coding = next((coding for coding in lexicon.CODINGS if set(coding) == set(classes)), None)
    predicted_coding = next((coding for coding in lexicon.CODINGS if set(map(folded, words)) <= set(coding)), None)
    if not actual_coding or not predicted_coding or actual_coding == predicted_coding:
        return {}
    return {
        word: classes[actual_coding[predicted_coding.index(folded(word))]]
        for word in words
        if not is_among(word, options.keep)
    }


def settle_strays(ledger: Ledger, plan: Plan, options: ReadOptions) -> None:
    """Asks about the predictions that are no actual class, unless they look like plain mistakes."""
    actual, all_strays = sorted(ledger.labels(0), key=natural_order), set()
    for model in _answers_by_model(ledger, plan):
        pairs: recoding.LabelPairs = Counter()
        for entry in model.entries:
            pairs[entry.labels[0], entry.labels[model.part]] += entry.cases
        words = sorted(model.words, key=natural_order)
        strays = [label for label in words if label not in actual]
        all_strays.update(strays)
        strays = [label for label in strays if not is_among(label, (*options.keep, *options.order))]
        foreign = bool(words) and set(actual).isdisjoint(words)
        # Codes for the classes' names have their own code for none, as -1 is beside 0 and 1.
        codes = [label for label in words if label.isdecimal()] if foreign else []
        known = codes if len(codes) == len(actual) else actual
        silent = [label for label in strays if _says_nothing(label, known, options)]
        if plan.model_names is None and silent == words and all(map(says_no_answer, words)):
            keep = Choice("They are classes", options.adding("keep", *silent))
            message = f"{model.title} gives no answer in any row, only {listed(silent, 3)}. Choose other columns."
            raise plan.question(message, [*other_pairs(plan), keep])
        if len(actual) > 1 and (strays or foreign):
            _ask_about_pairing(plan, model, pairs, silent, ledger, options)
        if model.part == 1 and not (foreign or options.predicted or plan.of("model")) and len(actual) > 1:
            _check_predicted_column(plan, pairs, set(strays) - set(silent))
        _ask_about_silence(silent, options)
        if foreign and len(actual) + len(words) > 2:
            raise plan.question(
                f"{plan.title(0)} and {model.title} have no label in common: one has {listed(actual, 3)}, the "
                f"other {listed(words, 3)}. Say with recode which class each prediction means, or choose other "
                "columns.",
                other_pairs(plan),
            )
    if strays := sorted(all_strays, key=natural_order):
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
    """Ask whether these predictions mean that the model gave no answer, if there are any."""
    if silent := silent[: recoding.MOST_PAIRED]:
        subject = f"{quoted(silent[0])} is" if len(silent) == 1 else "These are"
        raise Question(
            f"{listed(silent)} {was(len(silent))} predicted but never the actual class, which may mean that the model "
            "gave no answer.",
            [
                Choice(f"{subject} no answer", options.adding("no_answer", *silent)),
                Choice(f"{subject} to be counted like the classes", options.adding("keep", *silent)),
            ],
        )


def _ask_about_pairing(
    plan: Plan, model: _Answers, pairs: recoding.LabelPairs, silent: list[str], ledger: Ledger, options: ReadOptions
) -> None:
    """Asks for a pairing if words that only the predictions have may name the classes that they lack."""
    classes, words = (sorted(names, key=natural_order) for names in (ledger.labels(0), model.words))
    strays, unmet = [word for word in words if word not in classes], [c for c in classes if c not in words]
    if not (strays and unmet) or max(len(strays), len(unmet)) > recoding.MOST_PAIRED:
        return
    # A word that only fails to fit, as "four" does among numbers, is no answer if the classes have words enough.
    unanswered = silent if len(words) - len(silent) >= len(classes) else filter(says_no_answer, silent)
    ways = recoding.guesses(pairs, classes, words, dict.fromkeys(unanswered, ""))
    foreign, coded = strays == words, len(classes) == len(words) == 2 and all(map(is_number, (*classes, *words)))
    if not (foreign or coded or recoding.fills(pairs, ways, strays, unmet)):
        return
    message = (
        f"{plan.title(0)} and {model.title} have {'no label in common' if foreign else 'different labels'}: one "
        f"has {listed(unmet, 3)}, the other {listed(strays, 3)}."
    )
    if any(word not in ledger.meanings and word != label for word, label in ways[0].items()):
        raise plan.question(
            f"{message} Its cases do not fit the classes that recode gives its other words, and a word has one meaning "
            "in all models. Correct recode, or read each model alone."
        )
    if foreign and any(is_among(word, options.keep) for word in words):
        message += " Unless one of those is given a class, no prediction can be right."
    question = recoding.question(message, pairs, classes, ways, options)
    question.columns = plan.columns
    question.choices += tuple(other_pairs(plan) if foreign else ())
    raise question


def _check_predicted_column(plan: Plan, pairs: recoding.LabelPairs, strays: set[str]) -> None:
    """Ask about a column that was guessed to hold predictions, if most of its values are no actual class."""
    total = sum(cases for (_, predicted), cases in pairs.items() if predicted)
    astray = sum(cases for (_, predicted), cases in pairs.items() if predicted in strays)
    # Where classes are rare, many that are predicted may just have no case.
    if 2 * astray > total >= _FEWEST_JUDGED * len({label for label, _ in pairs}):
        raise plan.question(
            f"{astray:,} of the {total:,} values in {plan.title(1)} are no class of {plan.title(0)}, so it may not "
            "hold the predictions. Choose the columns.",
            [*other_pairs(plan), plan.as_guessed(f"{plan.title(1)} holds the predictions")],
        )
