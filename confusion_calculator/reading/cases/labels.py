"""Which labels are spellings of one class, and whether what is left can be classes."""

from collections import Counter

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES, MAX_NAME_LENGTH
from confusion_calculator.core.names import class_name, is_among
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading.cases import gaps, vocabularies
from confusion_calculator.reading.cases.choices import other_pairs
from confusion_calculator.reading.cases.ledger import NO_LABEL, Ledger
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.score_columns import score_choices
from confusion_calculator.reading.cases.sets.as_classes import settle_sets
from confusion_calculator.reading.cases.trials import holds_scores
from confusion_calculator.reading.messages import NEVER_CALCULATED, too_many_classes
from confusion_calculator.reading.names import spelling, unwrapped
from confusion_calculator.reading.numbers import UNCALCULATED, is_fraction, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.ordering import ask_about_unrated
from confusion_calculator.reading.outcomes import APART, Choice, Question
from confusion_calculator.tables.rows import NESTED

# A column with more distinct values than this share of its rows looks like ids.
_ONE_FOR_EACH_ROW = 0.9
# Up to so many fractions may be the points of a scale, so they can be kept as classes.
_MOST_FRACTIONS = 10
# Up to so many rows may all have different labels without those being ids.
_FEW_ROWS = 5


def settle(ledger: Ledger, plan: Plan, options: ReadOptions) -> None:
    """Make each label in the ledger a class, or a blank for no answer. Asks or refuses where that cannot be done."""
    parts = range(1 if plan.scored else len(plan.labels))
    if not ledger.as_given:
        gaps.blank_missing(ledger, options, parts)
    ledger.leave_out(ledger.where(lambda row: not row[0]), NO_LABEL)
    silent = set(map(spelling, map(class_name, options.no_answer)))
    ledger.meanings = {label: "" for k in parts[1:] for label in ledger.labels(k) if spelling(label) in silent}
    ledger.rename(ledger.meanings, parts[1:])
    if not ledger.exact:
        _merge_spellings(ledger, options)
    if not plan.scored:
        vocabularies.recode(ledger, plan, options)
    _check_classes(ledger, plan, options, parts)
    if not plan.scored:
        settle_sets(ledger, plan, options)
        vocabularies.settle_strays(ledger, plan, options)
        ask_about_unrated(sorted(ledger.labels(0)), options)


def _merge_spellings(ledger: Ledger, options: ReadOptions) -> None:
    """Rename each label to the main spelling of its class: an actual label first, and then the commonest."""
    pairs, actual = ledger.pairs(), ledger.labels(0)
    uses: Counter[str] = Counter()
    for labels, cases in pairs.items():
        uses.update(dict.fromkeys(filter(None, labels), cases))
    commonest: dict[str, str] = {}
    for label in sorted(uses, key=lambda label: (label not in actual, -uses[label], label)):
        commonest.setdefault(spelling(label), label)
    # A wrapped prediction, such as "[1]" or "LABEL_1", is merged with an actual class only if it fits just one.
    bare = {label: unwrapped(label) for label in commonest.values() if label in actual}
    fits = Counter(bare.values())
    sole = {key: label for label, key in bare.items() if fits[key] == 1}
    commonest = {key: sole.get(unwrapped(label), label) for key, label in commonest.items()}
    changed = {label: kept for label in sorted(uses) if (kept := commonest[spelling(label)]) != label}
    seen = {labels[:2] for labels in pairs}
    for label, kept in changed.items():
        # Two spellings that are each predicted rightly, and also mistaken for each other, behave as two classes do.
        crossed = not seen.isdisjoint({(label, kept), (kept, label)})
        both_found = {(label, label), (kept, kept)} <= seen
        if options.exact_names is None and both_found and (crossed or len(set(commonest.values())) < 2):
            raise Question(
                f"Both columns use {listed([kept, label])}. If they are two classes, merging them would turn errors "
                "into hits.",
                [APART, Choice("They are one class", {"exact_names": "false"})],
            )
    ledger.rename(changed)
    if changed:
        ledger.notes.append(f"Spellings such as {listed(next(iter(changed.items())))} were taken as one class.")
        ledger.offers.append(APART)


def _check_classes(ledger: Ledger, plan: Plan, options: ReadOptions, parts: range) -> None:
    """Refuse labels that cannot be classes: none at all, lists, scores, ids, long texts, or too many or too few."""
    columns = [ledger.labels(part) for part in parts]
    everything, rows = set.union(*columns), sum(entry.rows for entry in ledger.kept)

    def question(message: str, *more: Choice) -> Question:
        return plan.question(message, [*other_pairs(plan), *more])

    if UNCALCULATED in everything:
        raise InputError(NEVER_CALCULATED)
    for part, labels in enumerate(columns):
        title, strays = plan.title(part), labels
        if not plan.scored:
            # The labels that the other side lacks.
            strays = labels - columns[0 if part else 1]
        fractions = sorted(label for label in strays if is_fraction(label) and not is_among(label, options.keep))
        among_whole = part > 0 and all(is_number(label) and not is_fraction(label) for label in columns[0])
        if not labels:
            raise question(f"No row has a label in {title}. Choose other columns.")
        if NESTED in labels:
            raise question(f"{title} holds lists, but a case has one label. Choose another column.")
        if (
            fractions
            and not plan.scored
            and (among_whole or (holds_scores(list(labels)) and 2 * len(strays) > len(labels)))
        ):
            keep = (
                [Choice("They are classes", options.adding("keep", *fractions))]
                if len(fractions) <= _MOST_FRACTIONS
                else []
            )
            scores = score_choices(plan.table, plan.labels[0], plan.labels[part:][:1]) if part else []
            raise question(_holds_scores_message(title, fractions), *keep, *scores)
        if len(labels) > MAX_CLASSES or (
            len(labels) == rows > _FEW_ROWS and 2 * len(strays) > len(labels) and plan.count is None
        ):
            raise question(
                too_many_values_message(
                    title, labels, rows, f"{len(labels if len(labels) > _ONE_FOR_EACH_ROW * rows else everything):,}"
                )
            )
        if long := [label for label in sorted(labels) if len(label) > MAX_NAME_LENGTH]:
            raise question(
                f"{title} holds text such as {quoted(long[0])}, but a class name has at most {MAX_NAME_LENGTH} "
                "characters. Shorten the labels or choose another column."
            )
    if len(everything) > MAX_CLASSES:
        raise question(too_many_classes(f"{len(everything):,}"))
    if len(everything) < 2 and not plan.scored:
        raise InputError(f"Every label is {quoted(min(everything))}, and a matrix needs at least 2 classes.")


def _holds_scores_message(title: str, some: list[str]) -> str:
    return (
        f"{title} holds scores such as {quoted(some[len(some) // 2])}, not class labels. "
        "Take it as the column of scores, or choose another column."
    )


def too_many_values_message(title: str, labels: set[str], rows: int, number: str) -> str:
    """Say why a column has too many values: it holds scores, ids or too many classes. `number` says how many."""
    if holds_scores(some := sorted(labels)[:: max(1, len(labels) // 200)]):
        return _holds_scores_message(title, some)
    if len(labels) > _ONE_FOR_EACH_ROW * rows:
        return (
            f"{title} has {number} different values, about one for each row, so it looks like ids and not class "
            f"labels (the limit is {MAX_CLASSES:,} classes). Choose another column."
        )
    return too_many_classes(number)
