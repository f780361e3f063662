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
from confusion_calculator.reading.words import cue_of, is_score_name, names_a_prediction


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
    if len(signs) == 1 and not all(any(map(names_a_prediction, side.names)) for side in sides):
        return (another, one) if signs == {1} else (one, another)
    raise Question(
        "Two files are read as the actual classes and the predictions for them. Which holds the actual classes?",
        [Choice(f"{s.title}, with {listed(s.names, 4)}", {"truth": name}) for s, name in zip(sides, told, strict=True)],
    )


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _lean_of_columns(side: Side) -> int:
    """Above 0 for the truth, and below it for predictions."""
    names = side.names[:MOST_SEARCHED]
    if any(map(names_a_prediction, names)):
        return -2
    if any((cue := cue_of(name)) and cue.axis == "actual" and cue.strength == 3 for name in names):
        return 1
    return -any(is_score_name(name) and holds_scores(side.table.values(j)) for j, name in enumerate(names))


def _lean_of_name(side: Side) -> int:
    stem = PurePath(side.name).stem
    cue, words = cue_of(stem), set(words_of(stem))
    if (cue and cue.axis == "predicted") or words & (lexicon.PREDICTION_FILES | lexicon.MACHINES):
        return -1
    return bool((cue and cue.strength > 0) or words & lexicon.TRUTH_FILES)
