"""A study's design in words."""

from confusion_calculator.answers.formatting import count, listed
from confusion_calculator.core.cases import Design
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.wordlists import NAMING, words_of

_IRREGULAR = {"person": "people", "child": "children", "series": "series"}


def unit_nouns(design: Design) -> tuple[str, str]:
    """What one unit and several are called: "patient" for a column patient_id, or "unit" where a name gives none."""
    words = [word for word in words_of(design.columns.get("unit", "")) if word not in NAMING]
    if not 0 < len(words) <= 2 or not all(word.isascii() and word.isalpha() for word in words) or len(words[-1]) < 4:
        return "unit", "units"
    *first, last = words
    if last.endswith("s") and not last.endswith(("ss", "us")) and last not in _IRREGULAR:
        return "unit", " ".join(words)
    if last.endswith("id") or last in ("case", "sample", "point", "model", "class", "group"):
        return "unit", "units"
    if last.endswith("y") and last[-2] not in "aeiou":
        plural = f"{last[:-1]}ies"
    else:
        plural = _IRREGULAR.get(last, last + ("es" if last.endswith(("s", "x", "z", "ch", "sh")) else "s"))
    return " ".join(words), " ".join([*first, plural])


def units_counted(design: Design, number: int) -> str:
    """A number of the design's units, as in "40 patients"."""
    return counted(number, *unit_nouns(design))


def columns_of(design: Design) -> str:
    """The columns that a design comes from, as in "units from “patient” and sampling weights from “w”"."""
    names = {
        "unit": "units",
        "weight": "sampling weights",
        "stratum": "strata",
        "repeat": "repeats of a cross-validation",
    }
    return listed(
        [f"{name} from {quoted(design.columns[key])}" for key, name in names.items() if key in design.columns]
    )


def roughly(number: float) -> str:
    """A number as a count of at least 1, rounded to two significant digits."""
    return count(max(round(float(f"{number:.2g}")), 1))
