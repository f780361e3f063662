"""Which of two tables holds the truth, which columns match their rows, and which holds the actual classes."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.plan import MOST_CHOICES
from confusion_calculator.reading.cases.trials import holds_scores
from confusion_calculator.reading.joining.matching import Key, ids_of, share_matched
from confusion_calculator.reading.joining.sides import Side
from confusion_calculator.reading.messages import listed
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.words import cue_of, is_score_name

BY_POSITION = "(position)"
_MOST_SEARCHED, _MOST_TRIED = 200, 3
# What data frames call the row numbers that they write.
_ROW_NUMBER = re.compile(r"Column 1|Unnamed: \d+|\.\.\.1|X")
_TRUTH_FILES, _PREDICTION_FILES = {"solution", "solutions", "key"}, {"submission", "responses", "results", "scores"}


def in_order(sides: Sequence[Side], options: ReadOptions) -> tuple[Side, Side]:
    """The predictions, and then the truth."""
    one, another = sides
    told = [side.name if one.name != another.name and not side.name.isdecimal() else "" for side in sides]
    told = [name or str(number) for number, name in enumerate(told, 1)]
    if options.truth:
        if (known := {**dict(zip(told, (0, 1), strict=True)), "1": 0, "2": 1}.get(options.truth)) is None:
            raise InputError(f"truth must be {quoted(told[0])} or {quoted(told[1])}: one of the two files.", "truth")
        return sides[1 - known], sides[known]
    signs = {_sign(lean(one) - lean(another)) for lean in (_lean_of_columns, _lean_of_name)} - {0}
    # Two files that each hold predictions are two runs, unless the user says otherwise.
    if len(signs) == 1 and not all(any(map(_names_a_prediction, side.names)) for side in sides):
        return (another, one) if signs == {1} else (one, another)
    raise Question(
        "Two files are read as the actual classes and the predictions for them. Which holds the actual classes?",
        [Choice(f"{s.title}, with {listed(s.names, 4)}", {"truth": name}) for s, name in zip(sides, told, strict=True)],
    )


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _names_a_prediction(name: str) -> bool:
    return bool((cue := cue_of(name)) and cue.axis == "predicted" and cue.strength == 3)


def _lean_of_columns(side: Side) -> int:
    """Above 0 for the truth, and below it for predictions."""
    names = side.names[:_MOST_SEARCHED]
    if any(map(_names_a_prediction, names)):
        return -2
    if any((cue := cue_of(name)) and cue.axis == "actual" and cue.strength == 3 for name in names):
        return 1
    return -any(is_score_name(name) and holds_scores(side.table.values(j)) for j, name in enumerate(names))


def _lean_of_name(side: Side) -> int:
    stem = PurePath(side.name).stem
    cue, words = cue_of(stem), set(words_of(stem))
    if (cue and cue.axis == "predicted") or words & (_PREDICTION_FILES | lexicon.MACHINES):
        return -1
    return bool((cue and cue.strength > 0) or words & _TRUTH_FILES)


def key_of(predictions: Side, truth: Side, options: ReadOptions) -> Key:
    if options.on == (BY_POSITION,):
        return ()
    if any(options.on):
        return tuple(dict.fromkeys(_named(text, predictions, truth) for text in options.on if text))
    names = enumerate(predictions.names[:_MOST_SEARCHED])
    shared = [(j, k) for j, name in names if (k := truth.place(name)) is not None and _may_identify(truth, k)]
    pairs = [(j, k) for j, k in shared if _variety(truth, k) > 0.5]
    pairs = pairs or [(j, k) for j in _ids_in(predictions) for k in _ids_in(truth)]
    sure = [(j, k) for j, k in pairs if _is_an_id(predictions, j) and _is_an_id(truth, k)]
    # Numbers that are not called ids may be no more than places.
    sure = sure or [
        (j, k)
        for j, k in pairs
        if not all(map(str.isdecimal, truth.table.values(k))) or _vouched(predictions, j, truth, k)
    ]
    most = max((_variety(truth, k) for _, k in sure), default=0)
    sure = [(j, k) for j, k in sure if _variety(truth, k) == most][:_MOST_TRIED]
    if len(sure) == 1 and sure[0] in shared:
        return (sure[0],)
    ids = [ids_of(predictions.batches(), truth.batches(), (pair,)) for pair in sure]
    matching = [(pair, own) for pair, own in zip(sure, ids, strict=True) if share_matched(*own) > 0.5]
    if len({tuple(codes.tobytes() for codes in own) for _, own in matching}) == 1:
        return (matching[0][0],)
    raise _which_key(predictions, truth, list(dict.fromkeys([*pairs, *shared])), shared)


def _named(text: str, predictions: Side, truth: Side) -> tuple[int, int]:
    """`text` is a name in both, or two names with = between, in either order."""
    one, _, another = text.partition("=")
    for own, theirs in [(text, text), *[(one, another), (another, one)] * bool(another)]:
        if (j := predictions.place(own)) is not None and (k := truth.place(theirs)) is not None:
            return j, k
    side, name = (predictions, one) if predictions.place(one) is None else (truth, another or one)
    fault = side.lacks(name, "on")
    raise InputError(f"{fault.message} Where the two files call it differently, give both names, as in id=key.", "on")


def _variety(side: Side, column: int) -> float:
    return len(set(side.table.values(column))) / len(side.table.sample)


def _may_identify(side: Side, column: int) -> bool:
    name = side.names[column]
    labelled = (cue := cue_of(name)) and cue.alone
    return not (
        labelled or is_score_name(name) or (holds_scores(side.table.values(column)) and not _is_an_id(side, column))
    )


def _ids_in(side: Side) -> list[int]:
    columns = [j for j in range(min(len(side.names), _MOST_SEARCHED)) if _may_identify(side, j)]
    columns = [j for j in columns if _variety(side, j) > 0.9 or (_is_an_id(side, j) and _variety(side, j) > 0.2)]
    return sorted(columns, key=lambda j: not _is_an_id(side, j))[:_MOST_TRIED]


def _is_an_id(side: Side, column: int) -> bool:
    return not lexicon.IDENTIFIERS.isdisjoint(words_of(side.names[column]))


def _vouched(predictions: Side, own: int, truth: Side, theirs: int) -> bool:
    """Whether both tables give a column one name on purpose, or both have no header and start with it."""
    headed = predictions.table.has_header or truth.table.has_header
    name = predictions.names[own]
    return truth.place(name) == theirs and not (headed and _ROW_NUMBER.fullmatch(name))


def _which_key(predictions: Side, truth: Side, pairs: list[tuple[int, int]], shared: list[tuple[int, int]]) -> Question:
    choices = []
    for j, k in pairs[:MOST_CHOICES]:
        names = list(dict.fromkeys((predictions.names[j], truth.names[k])))
        choices.append(Choice(f"Match by {listed(names)}", {"on": "=".join(names)}))
    if 1 < len(together := [predictions.names[j] for j, _ in shared]) <= _MOST_TRIED:
        choices.append(Choice(f"Match by {listed(together)} together", {"on": together}))
    return Question(
        f"It is not clear which column tells that two rows are the same case. {predictions.title} has "
        f"{listed(predictions.names, 20)}, and {truth.title} has {listed(truth.names, 20)}.",
        [*choices, Choice("The rows are in the same order", {"on": BY_POSITION})],
    )


def actual_in(truth: Side, predictions: Side, key: Key, options: ReadOptions) -> int:
    """The truth's column of classes, by its name and by whether the predictions speak of the same."""
    columns = [k for k in range(min(len(truth.names), _MOST_SEARCHED)) if k not in {k for _, k in key}]
    if not columns:
        raise InputError(f"{truth.title} has only ids. Give it a column of actual classes.", "truth")
    own = [j for j in range(min(len(predictions.names), _MOST_SEARCHED)) if j not in {j for j, _ in key}]
    given = [j for name in (options.predicted, options.score) if name and (j := predictions.place(name)) is not None]
    named = [j for j in own if _names_a_prediction(predictions.names[j]) or is_score_name(predictions.names[j])]
    predicted = set().union(*(predictions.table.classes(j) for j in given or named or own))

    def fit(k: int) -> tuple[bool, bool, int]:
        cue, values = cue_of(truth.names[k]), truth.table.values(k)
        strength = -1 if cue is None else cue.strength if cue.axis == "actual" else -2
        few = len(set(values)) < len(values) or len(values) < 10
        return strength > 0 and few, few and not predicted.isdisjoint(truth.table.classes(k)), strength

    fits = {k: fit(k) for k in columns}
    ranked = sorted(columns, key=fits.__getitem__, reverse=True)
    if len(ranked) == 1 or (fits[ranked[0]] > fits[ranked[1]] and fits[ranked[0]] > (False, False, -1)):
        return ranked[0]
    raise Question(
        f"Which column of {truth.title} holds the actual classes? It has {listed(truth.names, 40)}.",
        [Choice(quoted(truth.names[k]), {"actual": truth.names[k]}) for k in ranked[: 3 * MOST_CHOICES]],
    )
