"""Which columns tell that a row of each table is the same case."""

import numpy as np

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.kinds import distinct
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.plan import MOST_CHOICES
from confusion_calculator.reading.cases.trials import holds_scores
from confusion_calculator.reading.joining.matching import JoinKey, ids_of, share_matched
from confusion_calculator.reading.joining.sides import MOST_SEARCHED, Side
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.words import cue_of, is_score_name

BY_POSITION = "(position)"
_MOST_TRIED = 3


def key_of(predictions: Side, truth: Side, options: ReadOptions) -> JoinKey:
    if options.on == (BY_POSITION,):
        return ()
    if any(options.on):
        return tuple(dict.fromkeys(_named(text, predictions, truth) for text in options.on if text))
    names = enumerate(predictions.names[:MOST_SEARCHED])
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
    ids = [ids_of(predictions, truth, (pair,)) for pair in sure]
    matching = [(pair, np.concatenate(own)) for pair, own in zip(sure, ids, strict=True) if share_matched(*own) > 0.5]
    # Two columns that part the rows alike are as good as each other.
    if matching and len({distinct(*(own for _, own in matching)), *(distinct(own) for _, own in matching)}) == 1:
        return (matching[0][0],)
    raise _which_key(predictions, truth, pairs or [(j, k) for j, k in shared if _variety(truth, k) > 0.1], shared)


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
    columns = [j for j in range(min(len(side.names), MOST_SEARCHED)) if _may_identify(side, j)]
    columns = [j for j in columns if _variety(side, j) > 0.9 or (_is_an_id(side, j) and _variety(side, j) > 0.2)]
    return sorted(columns, key=lambda j: not _is_an_id(side, j))[:_MOST_TRIED]


def _is_an_id(side: Side, column: int) -> bool:
    return not lexicon.IDENTIFIERS.isdisjoint(words_of(side.names[column]))


def _vouched(predictions: Side, own: int, truth: Side, theirs: int) -> bool:
    """Whether both tables give a column one name on purpose, or both have no header and start with it."""
    headed = predictions.table.has_header or truth.table.has_header
    name = predictions.names[own]
    return truth.place(name) == theirs and not (headed and lexicon.ROW_NUMBER.fullmatch(name))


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
