"""Which labels are missing, which are spellings of one class, and whether what is left can be classes."""

import re
from collections import Counter
from collections.abc import Iterable

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES, MAX_NAME_LENGTH
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.scales import may_be_codes, order_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.chosen import Chosen
from confusion_calculator.reading.cases.ledger import Ledger
from confusion_calculator.reading.cases.score_columns import holds_scores, score_choices
from confusion_calculator.reading.grid import NESTED
from confusion_calculator.reading.messages import NEVER_CALCULATED, listed, too_many_classes, was
from confusion_calculator.reading.names import class_name, folded, is_among, loose
from confusion_calculator.reading.numbers import UNCALCULATED, is_fraction, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import APART, Choice, Question

_DRESSED = re.compile(r"""tensor\((.+)\)|LABEL_(\d+)|\['?(.+?)'?\]|["'`](.+)["'`]\.?""")
# With more of the cases than this, NA is too common to be taken for a gap unasked.
_FEW_GAPS = 0.1


def blank_missing(ledger: Ledger, options: ReadOptions, parts: range) -> None:
    """Turns each mark for no value into a blank."""
    present = {label for part in parts for label in ledger.labels(part)}
    marks = {label for label in present if lexicon.NO_VALUE.fullmatch(label)}
    unsure = present & lexicon.NAME_OR_NO_VALUE
    words = {label for label in present - marks - unsure if not is_number(label)}
    # Among numbers, a lone point is how SAS and Stata write no value.
    if present - marks - unsure and (words <= {"."} or set(map(folded, words)) <= {"true", "false"}):
        marks |= unsure | (words & {"."})
    else:
        marks |= {label for label in sorted(unsure) if _is_missing(label, words, ledger, options)}
    marks = {label for label in marks if not is_among(label, options.keep)}
    ledger.rename(dict.fromkeys(marks, ""))
    ledger.rename({label: "" for label in present if is_among(label, options.no_answer)}, parts[1:])
    if marks:
        ledger.notes.append(f"{listed(sorted(marks))} stood for a missing label.")


def _is_missing(label: str, others: set[str], ledger: Ledger, options: ReadOptions) -> bool:
    """NA is R's mark for no value, but also North America and "not applicable"."""
    if is_among(label, (*options.keep, *options.ignore, *options.no_answer)):
        return not is_among(label, options.keep)
    pairs = ledger.pairs()
    actual, predicted = (sum(n for pair, n in pairs.items() if pair[k] == label) for k in (0, 1))
    both = sum(n for pair, n in pairs.items() if pair[:2] == (label, label))
    among_codes = any(name.isupper() and len(name) > 1 for name in others) and all(len(name) <= 5 for name in others)
    if actual and predicted:
        # A class is sometimes found and sometimes confused. A gap is in both columns at once, or by chance.
        if 0 < 2 * both < actual + predicted and positive_of(list(others)) is None:
            ledger.notes.append(f"{quoted(label)} is in both columns, so it was read as a class, not as missing.")
            return False
    elif not among_codes and actual <= _FEW_GAPS * pairs.total():
        return True
    keep = Choice(f"{quoted(label)} is a class", options.adding("keep", label))
    drop = Choice(f"{quoted(label)} means no label", options.adding("ignore" if actual else "no_answer", label))
    message = f"{quoted(label)} may be a class, or stand for a missing label."
    raise Question(message, [keep, drop] if among_codes else [drop, keep])


def _spelling(label: str) -> str:
    # Language models often end a one-word answer with a full stop, or set it in bold.
    return re.sub(r"^(?:\*\*|<b>)(.+)(?:\*\*|</b>)(?:&nbsp;)?$", r"\1", re.sub(r"(?<=\w)\.$", "", folded(label)))


def _undressed(label: str) -> str:
    """Equal for a label and what code or a language model wraps it in: [1], tensor(1), LABEL_1, +1, 01, "spam"."""
    found = _DRESSED.fullmatch(label)
    bare = found[found.lastindex or 0] if found else label
    return loose(re.sub(r"^\+?0*(?=\d+$)", "", class_name(bare))) or label


def merge_spellings(ledger: Ledger, options: ReadOptions) -> bool:
    pairs, actual = ledger.pairs(), ledger.labels(0)
    uses: Counter[str] = Counter()
    for labels, cases in pairs.items():
        uses.update(dict.fromkeys(filter(None, labels), cases))
    commonest: dict[str, str] = {}
    for label in sorted(uses, key=lambda label: (label not in actual, -uses[label], label)):
        commonest.setdefault(_spelling(label), label)
    # A looser likeness counts only for a prediction that is no actual class, and fits just one.
    bare = {label: _undressed(label) for label in commonest.values() if label in actual}
    fits = Counter(bare.values())
    sole = {key: label for label, key in bare.items() if fits[key] == 1}
    commonest = {key: sole.get(_undressed(label), label) for key, label in commonest.items()}
    changed = {label: kept for label in sorted(uses) if (kept := commonest[_spelling(label)]) != label}
    seen = {labels[:2] for labels in pairs}
    for label, kept in changed.items() if options.exact_names is None else ():
        # Two spellings that are each found, and also taken for each other, behave as two classes do.
        crossed = not seen.isdisjoint({(label, kept), (kept, label)})
        if {(label, label), (kept, kept)} <= seen and (crossed or len(set(commonest.values())) < 2):
            raise Question(
                f"Both columns use {listed([kept, label])}. If they are two classes, merging them would turn errors "
                "into hits.",
                [APART, Choice("They are one class", {"exact_names": "false"})],
            )
    ledger.rename(changed)
    if changed:
        ledger.notes.append(f"Spellings such as {listed(next(iter(changed.items())))} were taken as one class.")
    return bool(changed)


def merge_codings(ledger: Ledger, chosen: Chosen) -> None:
    """A threshold gives True and False where the labels are 1 and 0."""
    actual = {folded(label): label for label in ledger.labels(0)}
    own = next((coding for coding in lexicon.CODINGS if set(coding) == set(actual)), None)
    for part in range(1, len(chosen.labels)):
        predicted = {folded(label): label for label in ledger.labels(part)}
        theirs = next((coding for coding in lexicon.CODINGS if set(predicted) <= set(coding)), None)
        if own and theirs and predicted and own != theirs:
            names = {label: actual[own[theirs.index(key)]] for key, label in sorted(predicted.items())}
            ledger.rename(names, [part])
            pairs = " and ".join(f"{quoted(old)} as {quoted(new)}" for old, new in names.items())
            ledger.notes.append(f"In {chosen.title(part)}, the labels were read by meaning: {pairs}.")


def check_classes(ledger: Ledger, chosen: Chosen, options: ReadOptions) -> None:
    columns = [ledger.labels(part) for part in range(len(chosen.labels))]
    everything, rows = set.union(*columns), sum(entry.rows for entry in ledger.kept)

    def question(message: str, *first: Choice) -> Question:
        return chosen.question(message, [*chosen.other_pairs(), *first])

    if UNCALCULATED in everything:
        raise InputError(NEVER_CALCULATED)
    for part, own in enumerate(columns):
        title, strays = chosen.title(part), own - columns[0 if part else 1]
        fractions = sorted(label for label in strays if is_fraction(label) and not is_among(label, options.keep))
        among_whole = part > 0 and all(is_number(label) and not is_fraction(label) for label in columns[0])
        if not own:
            raise question(f"No row has a label in {title}. Choose other columns.")
        if NESTED in own:
            raise question(f"{title} holds lists, but a case has one label. Choose another column.")
        if fractions and (among_whole or (holds_scores(list(own)) and 2 * len(strays) > len(own))):
            keep = [Choice("They are classes", options.adding("keep", *fractions))] if len(fractions) <= 10 else []
            scores = score_choices(chosen.table, chosen.labels[0], chosen.labels[part:][:1]) if part else []
            raise question(_scores(title, fractions), *keep, *scores)
        if len(own) > MAX_CLASSES or (len(own) == rows > 5 and 2 * len(strays) > len(own) and chosen.count is None):
            raise question(too_many(title, own, rows, f"{len(own if len(own) > 0.9 * rows else everything):,}"))
        check_names(chosen, part, own)
    for part, own in enumerate(columns):
        if columns[0].isdisjoint(own) and len(columns[0] | own) > 2:
            raise question(
                f"{chosen.title(0)} and {chosen.title(part)} have no label in common: one has "
                f"{listed(sorted(columns[0]), 3)}, the other {listed(sorted(own), 3)}. "
                "Use the same labels in both, or choose other columns."
            )
    if len(everything) > MAX_CLASSES:
        raise question(too_many_classes(f"{len(everything):,}"))
    if len(everything) < 2:
        raise InputError(f"Every label is {quoted(min(everything))}, and a matrix needs at least 2 classes.")


def check_names(chosen: Chosen, part: int, names: Iterable[str]) -> None:
    if long := [label for label in sorted(names) if len(label) > MAX_NAME_LENGTH]:
        raise chosen.question(
            f"{chosen.title(part)} holds text such as {quoted(long[0])}, but a class name has at most "
            f"{MAX_NAME_LENGTH} characters. Shorten the labels or choose another column.",
            chosen.other_pairs(),
        )


def ask_about_non_ratings(ledger: Ledger, options: ReadOptions) -> None:
    """Among ratings, a prediction that is no step of the scale is more likely no answer than a class."""
    scale = sorted(ledger.labels(0))
    if options.order or len(scale) < 3 or not order_of(scale) or may_be_codes(scale):
        return
    strays = sorted({label for labels in ledger.pairs() for label in labels[1:]} - {"", *scale})
    if odd := [label for label in strays if not order_of([*scale, label]) and not is_among(label, options.keep)]:
        these = quoted(odd[0]) + " is" if len(odd) == 1 else "These are"
        raise Question(
            f"{listed(odd)} {was(len(odd))} predicted, but the actual classes are ratings, among which that has no "
            "place.",
            [
                Choice(f"{these} no answer", options.adding("no_answer", *odd)),
                Choice(f"{these} to be counted like the ratings", options.adding("keep", *odd)),
            ],
        )


def _scores(title: str, some: list[str]) -> str:
    return (
        f"{title} holds scores such as {quoted(some[len(some) // 2])}, not class labels. "
        "Take it as the column of scores, or choose another column."
    )


def too_many(title: str, labels: set[str], rows: int, found: str) -> str:
    if holds_scores(some := sorted(labels)[:: max(1, len(labels) // 200)]):
        return _scores(title, some)
    if len(labels) > 0.9 * rows:
        return (
            f"{title} has {found} different values, about one for each row, so it looks like ids and not class "
            f"labels (the limit is {MAX_CLASSES:,} classes). Choose another column."
        )
    return too_many_classes(found)
