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
from confusion_calculator.reading.words import axis_named, is_score_name

BY_POSITION = "(position)"
_MOST_TRIED = 3
# The variety above which a column looks like ids. Its name can make up for many repeats.
_VARIETY_OF_IDS, _VARIETY_OF_NAMED_IDS = 0.9, 0.2
# A column that both files have is still a choice in the question, if its variety is above this.
_VARIED_ENOUGH_TO_OFFER = 0.1


def key_of(predictions: Side, truth: Side, options: ReadOptions) -> JoinKey:
    """The columns that match the rows: those that `on` names, or else the one that is plainly the id. Else it asks."""
    if options.on == (BY_POSITION,):
        return ()
    if any(options.on):
        return tuple(dict.fromkeys(_named(text, predictions, truth) for text in options.on if text))
    names = enumerate(predictions.names[:MOST_SEARCHED])
    shared = [(j, k) for j, name in names if (k := truth.place(name)) is not None and _may_identify(truth, k)]
    pairs = [(j, k) for j, k in shared if _variety(truth, k) > 0.5]
    if not pairs:
        pairs = [(j, k) for j in _ids_in(predictions) for k in _ids_in(truth)]
    likeliest = _likeliest(predictions, truth, pairs)
    if len(likeliest) == 1 and likeliest[0] in shared:
        return (likeliest[0],)
    ids = {pair: ids_of(predictions, truth, (pair,)) for pair in likeliest}
    matching = {pair: np.concatenate(codes) for pair, codes in ids.items() if share_matched(*codes) > 0.5}
    # Two columns that part the rows alike are as good as each other.
    if matching and set(map(distinct, matching.values())) == {distinct(*matching.values())}:
        return (next(iter(matching)),)
    offered = pairs or [(j, k) for j, k in shared if _variety(truth, k) > _VARIED_ENOUGH_TO_OFFER]
    raise _which_key(predictions, truth, offered, shared)


def _likeliest(predictions: Side, truth: Side, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most varied of some pairs of columns. Those that are called ids are preferred."""
    likely = [(j, k) for j, k in pairs if _is_an_id(predictions, j) and _is_an_id(truth, k)]
    if not likely:
        # Numbers that are not called ids may be no more than row numbers.
        likely = [
            (j, k)
            for j, k in pairs
            if not all(map(str.isdecimal, truth.table.values(k))) or _are_named_alike(predictions, j, truth, k)
        ]
    most = max((_variety(truth, k) for _, k in likely), default=0)
    return [(j, k) for j, k in likely if _variety(truth, k) == most][:_MOST_TRIED]


def _named(text: str, predictions: Side, truth: Side) -> tuple[int, int]:
    """The columns that a value of `on` names: one name that both files have, or two in either order, as in id=key."""
    left, _, right = text.partition("=")
    readings = [(text, text), (left, right), (right, left)] if right else [(text, text)]
    for in_predictions, in_truth in readings:
        if (j := predictions.place(in_predictions)) is not None and (k := truth.place(in_truth)) is not None:
            return j, k
    fault = predictions.lacks(left, "on") if predictions.place(left) is None else truth.lacks(right or left, "on")
    raise InputError(f"{fault.message} Where the two files call it differently, give both names, as in id=key.", "on")


def _variety(side: Side, column: int) -> float:
    """A column's distinct values as a share of the first rows: 1 if none repeats."""
    return len(set(side.table.values(column))) / len(side.table.sample)


def _may_identify(side: Side, column: int) -> bool:
    """Whether a column could hold ids, as one of labels or scores could not."""
    name = side.names[column]
    if axis_named(name) or is_score_name(name):
        return False
    return _is_an_id(side, column) or not holds_scores(side.table.values(column))


def _ids_in(side: Side) -> list[int]:
    """A few columns that look like ids, for files that share no such name. Those that are called ids come first."""
    columns = [
        j
        for j in side.searched
        if _may_identify(side, j)
        and _variety(side, j) > (_VARIETY_OF_NAMED_IDS if _is_an_id(side, j) else _VARIETY_OF_IDS)
    ]
    return sorted(columns, key=lambda j: not _is_an_id(side, j))[:_MOST_TRIED]


def _is_an_id(side: Side, column: int) -> bool:
    """Whether a column is called an id."""
    return not lexicon.IDENTIFIERS.isdisjoint(words_of(side.names[column]))


def _are_named_alike(predictions: Side, j: int, truth: Side, k: int) -> bool:
    """Whether both tables give a column one name on purpose, or both have no header and start with it."""
    headed = predictions.table.has_header or truth.table.has_header
    name = predictions.names[j]
    return truth.place(name) == k and not (headed and lexicon.ROW_NUMBER.fullmatch(name))


def _which_key(predictions: Side, truth: Side, pairs: list[tuple[int, int]], shared: list[tuple[int, int]]) -> Question:
    """The question of how to match the rows: by one of the `pairs`, by all `shared` columns, or by position."""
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
