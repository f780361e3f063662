"""Labels that stand for no label, such as NaN, NA and a bare dash."""

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.names import folded, is_among
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.ledger import Ledger
from confusion_calculator.reading.numbers import is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question

# In a larger share of the cases than this, NA is too common to be taken for a gap unasked.
_FEW_GAPS = 0.1
# Classes whose names are all this short, with one in capitals, are codes, and NA may be one of them.
_LONGEST_CODE = 5


def blank_missing(ledger: Ledger, options: ReadOptions, parts: range) -> None:
    """Turn each mark for no value into a blank, in these parts of the ledger's labels."""
    present = {label for part in parts for label in ledger.labels(part)}
    marks = set(filter(lexicon.NO_VALUE.fullmatch, present))
    names = present & lexicon.NAME_OR_NO_VALUE
    unsure = bare_marks(ledger.labels(0).union(options.ignore), present - marks - names)
    ordinary = present - marks - names - unsure
    words = {label for label in ordinary if not is_number(label)}
    # NA is also a name, but not among numbers. There, a lone point is how SAS and Stata write no value.
    if ordinary and (words <= {"."} or set(map(folded, words)) <= {"true", "false"}):
        marks |= names | (words & {"."})
    else:
        unsure |= names
    marks |= {label for label in sorted(unsure) if _stands_for_a_gap(label, words, ledger, options)}
    marks = {label for label in marks if not is_among(label, options.keep)}
    ledger.rename(dict.fromkeys(marks, ""))
    if not marks:
        return
    text = f"{listed(sorted(marks))} stood for a missing label."
    guessed = [label for label in sorted(marks & unsure) if not is_among(label, (*options.ignore, *options.no_answer))]
    if guessed:
        ledger.doubt(text, *(Choice(f"{quoted(name)} is a class", options.adding("keep", name)) for name in guessed))
    else:
        ledger.notes.append(text)


def bare_marks(actual: set[str], labels: set[str]) -> set[str]:
    """The actual labels that may be gaps, given the other labels: a dash, a question mark, or None among numbers."""
    marks = set(filter(lexicon.BARE_MARK.fullmatch, actual & labels))
    if all(map(is_number, labels - marks - {"None"})):
        marks |= actual & labels & {"None"}
    # Beside a plus, or beside a lone class, such a mark is a class.
    return marks if len(labels - marks) > 1 and not any("+" in label for label in labels) else set()


def _stands_for_a_gap(label: str, words: set[str], ledger: Ledger, options: ReadOptions) -> bool:
    """Whether a label that could be a name stands for none. NA is R's mark for no value, but also North America."""
    if is_among(label, (*options.keep, *options.ignore, *options.no_answer)):
        return not is_among(label, options.keep)
    pairs = ledger.pairs()
    actual, predicted = (sum(n for pair, n in pairs.items() if pair[k] == label) for k in (0, 1))
    both = sum(n for pair, n in pairs.items() if pair[:2] == (label, label))
    among_codes = any(name.isupper() and len(name) > 1 for name in words) and all(
        len(name) <= _LONGEST_CODE for name in words
    )
    keep = Choice(f"{quoted(label)} is a class", options.adding("keep", label))
    drop = Choice(f"{quoted(label)} means no label", options.adding("ignore" if actual else "no_answer", label))
    common = actual > _FEW_GAPS * pairs.total()
    if actual and predicted:
        # A class is sometimes found and sometimes confused. A gap is rare, and in both columns at once or by chance.
        if 0 < 2 * both < actual + predicted and positive_of(list(words)) is None and (common or among_codes):
            ledger.doubt(f"{quoted(label)} is in both columns, so it was read as a class, not as missing.", drop)
            return False
    elif not among_codes and not common:
        return True
    message = f"{quoted(label)} may be a class, or stand for a missing label."
    raise Question(message, [keep, drop] if among_codes else [drop, keep])
