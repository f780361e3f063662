"""What a name says about ratings: that it is a person's, a judge's, an item's, or that of the column of raters."""

from collections import defaultdict
from collections.abc import Sequence

from confusion_calculator.core.limits import MAX_NAME_LENGTH
from confusion_calculator.core.names import class_name
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.trials import meaning
from confusion_calculator.reading.names import spelling
from confusion_calculator.reading.words import axis_suggested, remembered

_MOST_COLUMNS = 5_000
# A series that names no people, as label1 and label2 do not, needs so many columns.
_FEWEST_UNNAMED = 3


def _words(name: str) -> str:
    """A name's words with spaces between, as the lexicon's patterns expect. Empty for too long a name."""
    return " ".join(words_of(name)) if len(name) <= MAX_NAME_LENGTH else ""


@remembered
def label_key(label: str) -> str:
    """A key that is equal for the ways in which a person and a judge may write one label."""
    return meaning(spelling(class_name(label)))


def names_a_judge(name: str) -> bool:
    """Whether a rater has a program's name, such as "judge" or "gpt4". "Human judge" and "judge reasoning" are not."""
    words = words_of(name)
    is_machine = (
        bool(lexicon.ONE_JUDGE.fullmatch(_words(name)))
        or not lexicon.JUDGES.isdisjoint(words)
        or axis_suggested(name) == "predicted"
    )
    return is_machine and lexicon.PEOPLE.isdisjoint(words) and (lexicon.NOT_LABELS - {"score"}).isdisjoint(words)


def names_the_raters(name: str) -> bool:
    """Whether a column's name, such as "annotator", says that it holds who gave each row's label."""
    return bool(lexicon.RATER_COLUMN.fullmatch(_words(name)))


def names_an_item(name: str) -> bool:
    """Whether a column's name, such as "task" or "question id", says that it holds each row's item."""
    words = _words(name)
    fits = lexicon.CASE.fullmatch(words) or lexicon.UNIT.fullmatch(words) or lexicon.ITEM.fullmatch(words)
    return bool(fits) and not names_the_raters(name)


def series_in(names: Sequence[str]) -> list[list[int]]:
    """The places of names that differ only in a number or a letter, as rater1 and rater2 do, or in a person's name.

    Each series is of people, or of three or more labels. Those of people come first.
    """
    # Each key says whether a series is of labels and not of people, and what its names have in common.
    series: dict[tuple[bool, str], list[int]] = defaultdict(list)
    for place, name in enumerate(names[:_MOST_COLUMNS]):
        if (match := lexicon.ONE_RATER.fullmatch(_words(name))) and match["name"] not in lexicon.NO_ONE:
            series[False, f"{match['before']} {bool(match['name'])} {match['after']}"].append(place)
        elif match := lexicon.ONE_RATING.fullmatch(_words(name)):
            series[True, match[1]].append(place)
    return [
        places
        for (of_labels, _), places in sorted(series.items())
        if len(places) >= (_FEWEST_UNNAMED if of_labels else 2)
    ]
