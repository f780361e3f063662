"""Which of two tables holds the truth."""

from collections.abc import Sequence
from pathlib import PurePath

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.trials import holds_scores
from confusion_calculator.reading.joining.sides import MOST_SEARCHED, Side
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.words import CERTAIN, HINT, axis_suggested, is_score_name, names_a_prediction


def in_order(sides: Sequence[Side], options: ReadOptions) -> tuple[Side, Side]:
    """The predictions, and then the truth. Asks unless the user, the columns or the file names tell which is which."""
    first, second = sides
    # What the option `truth` calls each file: its name, or its number where the name could be mistaken.
    handles = [
        side.name if side.name and first.name != second.name and not side.name.isdecimal() else str(number)
        for number, side in enumerate(sides, 1)
    ]
    if options.truth in ("1", handles[0]):
        return second, first
    if options.truth in ("2", handles[1]):
        return first, second
    if options.truth:
        raise InputError(f"truth must be {quoted(handles[0])} or {quoted(handles[1])}: one of the two files.", "truth")
    leans = [(lean(first), lean(second)) for lean in (_lean_of_columns, _lean_of_name)]
    # Whether the first file is the truth, by each sign that tells the two apart.
    verdicts = {of_first > of_second for of_first, of_second in leans if of_first != of_second}
    # Two files that each hold predictions are two runs, unless the user says otherwise.
    if len(verdicts) == 1 and not all(any(map(names_a_prediction, side.names)) for side in sides):
        return (second, first) if verdicts.pop() else (first, second)
    raise Question(
        "Two files are read as the actual classes and the predictions for them. Which holds the actual classes?",
        [
            Choice(f"{side.title}, with {listed(side.names, 4)}", {"truth": handle})
            for side, handle in zip(sides, handles, strict=True)
        ],
    )


def _lean_of_columns(side: Side) -> int:
    """What a file's columns suggest: above 0 for the truth, and below it for predictions."""
    names = side.names[:MOST_SEARCHED]
    if any(map(names_a_prediction, names)):
        return -2
    if any(axis_suggested(name, CERTAIN) == "actual" for name in names):
        return 1
    has_scores = any(is_score_name(name) and holds_scores(side.table.values(j)) for j, name in enumerate(names))
    return -1 if has_scores else 0


def _lean_of_name(side: Side) -> int:
    """What a file's name suggests: 1 for the truth, as with "solution.csv", and -1 for predictions."""
    stem = PurePath(side.name).stem
    axis, words = axis_suggested(stem, HINT), set(words_of(stem))
    if axis == "predicted" or words & (lexicon.PREDICTION_FILES | lexicon.MACHINES):
        return -1
    return 1 if axis or words & lexicon.TRUTH_FILES else 0
