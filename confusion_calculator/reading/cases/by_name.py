"""Guesses the actual and the predicted columns from a header."""

import re
from itertools import groupby

from confusion_calculator.core.matrix import Axis
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import trials
from confusion_calculator.reading.cases.plan import MOST_CHOICES, Plan
from confusion_calculator.reading.cases.score_columns import holds_numbers, score_columns
from confusion_calculator.reading.cases.table import CaseTable, the_only
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.words import (
    CERTAIN,
    HINT,
    LIKELY,
    Cue,
    axis_named,
    cue_of,
    is_score_name,
    says_no_answer,
)

# For each column whose name suggests an axis, its cue.
Cues = dict[int, Cue]
# In fewer rows than this, a column of classes may have as few repeats as one of ids.
_FEWEST_ROWS = 10


def by_name(plan: Plan, options: ReadOptions) -> Plan:
    """Give the actual, predicted and second columns that are still open their roles, going by the header."""
    table, cues = plan.table, _cues(plan.table)
    cues = {j: cue for j, cue in cues.items() if cue.axis == "actual" or j not in table.grid.truth_columns}
    # A record with a type and its values, as Spark saves a vector, holds no label.
    cues = {
        j: cue for j, cue in cues.items() if re.sub(r"\.type$", ".values", table.names[j]) not in table.names[j + 1 :]
    }
    if plan.actual is None:
        plan = plan.giving(actual=_actual_column(plan, cues))
    if plan.actual is not None:
        failed = _not_predictions(plan, plan.actual, cues)
        cues = {j: cue for j, cue in cues.items() if j not in failed}
    # Of an old and a new model, the old one comes first.
    models = sorted(_best_named(plan, cues, "predicted"), key=lambda j: _age(table.names[j]))
    if plan.predicted is not None:
        cue = cue_of(table.names[plan.predicted])
        models = [j for j in models if cue and cue.axis == "predicted" and _strength(table.names[j]) >= cue.strength]
    elif 1 <= len(models) <= 2 and (options.actual or not _could_be_the_truth(plan, models[0], cues)):
        plan = plan.giving(predicted=models[0])
        later = _best_named(plan, {j: cue for j, cue in cues.items() if _age(table.names[j]) > 0}, "predicted")
        models = models[1:] or [j for j in later if trials.goes_with(table, plan.labels[0], j)]
    if plan.actual is None and plan.predicted is not None:
        plan = plan.giving(actual=the_only(_namesakes(plan, plan.predicted)))
    if (
        options.second is None
        and plan.model is None
        and len(plan.labels) == 2
        and len(models) == 1
        and _is_second_model(plan, models[0])
    ):
        plan = plan.giving(second=models[0])
    if len(table.names) == 2 and (options.actual or options.predicted) and len(plan.labels) == 1:
        # The user chose one of two columns, so the other takes the role that is left.
        rest = 1 - plan.labels[0]
        plan = plan.giving(actual=rest) if plan.actual is None else plan.giving(predicted=rest)
    return plan


def _namesakes(plan: Plan, predicted: int) -> list[int]:
    """The columns named for what was predicted, as "species" is beside "predicted_species"."""
    subject = [word for word in words_of(plan.table.names[predicted]) if _strength(word) < 2 and word != "is"]
    return [j for j, name in plan.free.items() if subject and name.removeprefix("is ").split() == subject]


def check_actual_column(plan: Plan) -> None:
    """Ask if another column behaves more like the truth than the one that was taken by its name.

    Beside "label", a name such as "is_gold" or "true_positive" may be only a flag's.
    """
    table, (actual, model) = plan.table, plan.labels[:2]
    if (cue := cue_of(table.names[actual])) is None or cue.alone:
        return

    def behaves_as_truth(j: int) -> bool:
        if not plan.scored:
            return trials.fits(table, j, model) and trials.goes_with(table, j, model)
        sides = trials.numbers_by_class(table, j, model) if len(table.classes(j)) == 2 else []
        return len(sides) == 2 and trials.tells_apart(*sides)

    # With scores, a column called "label" may have been taken for the model's prediction, so it is tried too.
    free = plan.giving(predicted=None).free if plan.scored else plan.free
    plainly_named = [j for j in free if axis_named(table.names[j]) == "actual"]
    for rival in filter(behaves_as_truth, [*_namesakes(plan, model), *plainly_named][:MOST_CHOICES]):
        if not behaves_as_truth(actual) or (not plan.scored and trials.follows_from(table, actual, rival, model)):
            both = plan.giving(actual=rival), plan
            raise plan.question(
                f"{plan.title(0)} is named like the truth, but {both[0].title(0)} behaves more like it. "
                "Choose the column of actual classes.",
                [option.as_guessed(f"{option.title(0)} is actual") for option in both],
            )


def _cues(table: CaseTable) -> Cues:
    """What each column's name suggests about its axis.

    Who gave a label tells more than what it is called: a person's is the truth, and a machine's the prediction.
    """
    names = {j: words_of(name) for j, name in enumerate(table.names)}
    cues = {j: cue for j, name in enumerate(table.names) if (cue := cue_of(name))}
    weak = {j: names[j] for j, cue in cues.items() if cue.strength < (3 if cue.axis == "predicted" else 2)}
    machines = {j for j, words in weak.items() if lexicon.MACHINES.intersection(words)}
    people = {j for j, words in weak.items() if lexicon.PEOPLE.intersection(words)} - machines
    if not any(cue.axis == "actual" and cue.strength >= LIKELY for cue in cues.values()):
        cues |= {j: Cue("actual", HINT, False) for j in people if cues[j].axis == "predicted"}
    graders = {j for j in machines if cues[j].axis == "actual"}
    graders |= {j for j, words in names.items() if lexicon.JUDGED.fullmatch(" ".join(words))}
    non_graders = {j: cue for j, cue in cues.items() if j not in graders}
    if any(
        cue.axis == "predicted" and (cue.strength == CERTAIN or _is_yes_or_no(table, j))
        for j, cue in non_graders.items()
    ):
        return cues
    has_truth = any(
        cue.axis == "actual" and (cue.strength >= LIKELY or (cue.strength == HINT and cue.alone) or j in people)
        for j, cue in non_graders.items()
    )
    return cues | dict.fromkeys(graders, Cue("predicted", HINT, False)) if has_truth else cues


def _actual_column(plan: Plan, cues: Cues) -> int | None:
    """The one column that is best named as the truth, or None if the names leave that open."""
    cues = {j: cue for j, cue in cues.items() if cue.axis == "predicted" or not _holds_ids(plan, j, cue)}
    actuals, models = _best_named(plan, cues, "actual"), _best_named(plan, cues, "predicted")
    if len(actuals) > 1 and plan.predicted is None and len(models) == 1:
        # Between names that fit equally well, the labels of the predictions decide.
        actuals = [j for j in _best_named(plan.giving(predicted=models[0]), cues, "actual") if j in actuals]
    if len(actuals) == 1 and not models and not plan.labels:
        # In a software test, what was expected is the truth, and the actual result is what the program gave.
        twin = " ".join("expected" if word == "actual" else word for word in words_of(plan.table.names[actuals[0]]))
        twins = [j for j, name in plan.free.items() if name == twin and trials.fits(plan.table, actuals[0], j)]
        actuals = twins or actuals
    if len(actuals) == 2 and trials.are_codes_and_names(plan.table, *actuals):
        actuals = [j for j in actuals if not holds_numbers(plan.table.values(j))]
    return the_only(actuals)


def _holds_ids(plan: Plan, column: int, cue: Cue) -> bool:
    """Whether a column such as "obs" or "reference" only tells the rows apart: its values seldom come again."""

    def has_many(j: int) -> bool:
        return 2 * len(plan.table.classes(j)) > len(plan.table.sample) >= _FEWEST_ROWS

    # Many rare classes look the same, but then their predictions are as varied.
    plainly_named = cue.alone and cue.strength != 2
    return has_many(column) and not plainly_named and not any(map(has_many, trials.alike(plan, column)))


def _best_named(plan: Plan, cues: Cues, axis: Axis) -> list[int]:
    """The free columns that best fit an axis: first by holding labels, then by sharing classes, then by name."""
    table, known = plan.table, plan.labels[0] if plan.labels else None
    ranks, counterparts = {}, _counterparts(table, known)
    for j in (j for j in (*plan.free, *plan.of("by", "stratum")) if j in cues and cues[j].axis == axis):
        shares_classes = known is None or not table.classes(known).isdisjoint(table.classes(j)) or j in counterparts
        numbering = _identifies(table, j) and table.repeats([j]) == 1 and len(table.sample) > 3
        # "pred" and "pred_new" rank alike, since they may be two models.
        ranks[j] = (
            trials.holds_labels(table, j) and not numbering,
            shares_classes,
            cues[j].strength,
            cues[j].alone and axis == "actual",
        )
    best = max(ranks.values(), default=None)
    return [j for j, rank in ranks.items() if rank == best and j not in plan.labels]


def _identifies(table: CaseTable, column: int) -> bool:
    """Whether a column's name has a word such as "id"."""
    return not lexicon.IDENTIFIERS.isdisjoint(words_of(table.names[column]))


def _not_predictions(plan: Plan, actual: int, cues: Cues) -> set[int]:
    """The columns that are named like predictions but do not behave so, such as "model_id" or "prediction_correct"."""
    table, free = plan.table, plan.free
    named = {j: cue for j, cue in cues.items() if cue.axis == "predicted" and j in free}
    numbering = {j for j in named if trials.is_named_for_numbering(free[j])}
    remarks = lexicon.NOT_LABELS - lexicon.SCORES - set(words_of(table.names[actual]))
    about = {j for j, cue in named.items() if cue.strength == CERTAIN and remarks.intersection(free[j].split())}
    about -= {j for j in about if is_score_name(free[j])}
    suspects = [j for j, cue in named.items() if j in numbering | about or (cue.strength == LIKELY and not cue.alone)]
    if not suspects:
        return set()
    # Rows that are sorted by class may all be of one at first, and then they show nothing.
    untried, counterparts = len(table.classes(actual)) < 2, _counterparts(table, actual)
    alike = [j for j in trials.alike(plan, actual) if trials.holds_labels(table, j)]
    rivals = {j: trials.goes_with(table, actual, j) for j in alike if j not in cues}
    scores = set(score_columns(table, actual, ())[0])

    def may_predict(j: int) -> bool:
        fits, telling = trials.fits(table, actual, j), trials.goes_with(table, actual, j)
        if j in about:
            return untried or (trials.mostly_right(table, actual, j) and not any(rivals.values()))
        if cues[j].strength == CERTAIN:
            return telling or (table.repeats([j]) > 1 and (untried or (fits and len(table.classes(j)) > 1)))
        if _identifies(table, j):
            return fits and telling
        if untried or telling or j in counterparts:
            return True
        # A model that only guesses is still one beside other models, or where there is nothing better.
        if fits and j not in numbering:
            return any(k != j and k in named for k in alike) or not (any(rivals.values()) or scores - {j})
        return not (rivals or scores - {j})

    return {j for j in suspects[: trials.MOST_TRIED] if not may_predict(j)}


def _could_be_the_truth(plan: Plan, predicted: int, cues: Cues) -> bool:
    """Whether the names leave open which column is the truth, as "label" beside "classification" does."""
    words = set(words_of(plan.table.names[predicted]))
    truth_is_clear = plan.actual is None or plan.actual not in cues or cues[plan.actual].strength >= LIKELY
    may_be_a_persons = not cues[predicted].alone and words.isdisjoint(lexicon.MACHINES | lexicon.PREDICTED)
    return not truth_is_clear and may_be_a_persons and not words.isdisjoint(lexicon.ANYONES_LABEL)


def _is_second_model(plan: Plan, column: int) -> bool:
    """Whether a column that is named like predictions holds a second model's labels."""
    table, actual = plan.table, plan.labels[0]
    shares_classes = not table.classes(actual).isdisjoint(table.classes(column))
    return trials.holds_labels(table, column) and (
        shares_classes or _is_yes_or_no(table, column) or column in _counterparts(table, actual)
    )


def _counterparts(table: CaseTable, actual: int | None) -> set[int]:
    """The columns whose names pair them with another model's, such as "old_model" and "new_model", or "pred_a" and
    "pred_b".

    Such a column is taken for a model, however wrong its predictions are.
    """
    aged = {
        j: (frozenset(words_of(name)) - lexicon.EARLIER - lexicon.LATER, _age(name))
        for j, name in enumerate(table.names)
    }
    known = set(aged.values())
    old_and_new = {j for j, (subject, age) in aged.items() if age and (subject, -age) in known}
    predictions = {j: name for j, name in enumerate(table.names) if (cue := cue_of(name)) and cue.axis == "predicted"}
    stems = {
        j: tag[1] for j, name in predictions.items() if (tag := lexicon.TAGGED.fullmatch(" ".join(words_of(name))))
    }
    tried = list(stems)[: trials.MOST_TRIED]
    sound = {stems[j] for j in tried if actual is not None and trials.fits(table, actual, j)}
    return old_and_new | {j for j in tried if stems[j] in sound} | _silent_models(table, actual, list(predictions))


def _silent_models(table: CaseTable, actual: int | None, predictions: list[int]) -> set[int]:
    """The columns of models that failed on every case, as a "claude_pred" of blanks and errors beside "gpt_pred"."""
    if actual is None or len(predictions) < 2:
        return set()
    shapes = {j: _shape(table.names[j], table.names[actual]) for j in predictions[: trials.MOST_TRIED]}
    # "pred_error" is where a model's failures are logged.
    named = [j for j, shape in shapes.items() if "" in shape and not says_no_answer(table.names[j])]
    silent = {j for j in named if all(is_missing(v) or says_no_answer(v) for v in set(table.values(j)))}
    answering = [j for j in named if j not in silent] if silent else []
    sound = {shapes[j] for j in answering if trials.holds_labels(table, j) and trials.fits(table, actual, j)}
    return {j for j in silent if shapes[j] in sound and trials.holds_labels(table, j)}


def _shape(name: str, actual: str) -> tuple[str, ...]:
    """A name's words, with a blank in place of those that may be a model's own name."""
    common = lexicon.PREDICTED | lexicon.LIKELY_PREDICTED | lexicon.FILLER | set(words_of(actual))
    return tuple(word for word, _ in groupby(word if word in common else "" for word in words_of(name)))


def _is_yes_or_no(table: CaseTable, column: int) -> bool:
    return positive_of(list(table.classes(column))) is not None


def _strength(name: str) -> int:
    """The strength of a name's cue, or -1 if it has none."""
    return cue.strength if (cue := cue_of(name)) else -1


def _age(name: str) -> int:
    """1 for a name such as "new_model", -1 for one such as "old_model", and otherwise 0."""
    words = set(words_of(name))
    is_later, is_earlier = bool(words & lexicon.LATER), bool(words & lexicon.EARLIER)
    if is_later == is_earlier:
        return 0
    return 1 if is_later else -1
