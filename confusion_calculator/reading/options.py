"""The ways to steer a read. Each is one record, from which the query, the flags and Python's keywords follow."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, cast, get_args

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_UPLOAD_BYTES
from confusion_calculator.core.queries import Query
from confusion_calculator.core.raters import ItemList
from confusion_calculator.core.typed import parse_count
from confusion_calculator.core.view import View

# One text; true or false; texts that may be repeated; counts with commas between.
OptionKind = Literal["text", "switch", "texts", "counts"]

_LONGEST_QUERY = 20_000
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")


# The kind of table that an option has an effect on.
Needs = Literal["cases", "matrix", None]
_TABLES: dict[Needs, str] = {"cases": "a table with a row for each case", "matrix": "a matrix of counts"}


class Option(NamedTuple):
    """How one of the `ReadOptions` is typed and described, in queries, flags and the manual."""

    kind: OptionKind
    # What stands for the value in the command's help.
    placeholder: str
    meaning: str
    needs: Needs = None


class ColumnRole(NamedTuple):
    """What a column of a table of cases can be taken for. The option that names the column has the same key."""

    # The heading of its menu on the page.
    title: str
    # What notes call it, as does a report's list of columns.
    noun: str
    meaning: str
    # The roles that cannot be filled beside it.
    excludes: tuple[str, ...] = ()
    # Whether the page shows its menu at once, even if no column has the role.
    in_sight: bool = False
    # Whether it can have several columns.
    several: bool = False


ROLES = {
    "actual": ColumnRole("Actual", "actual", "The column of actual labels.", in_sight=True),
    "predicted": ColumnRole("Predicted", "predicted", "The column of predicted labels.", in_sight=True),
    "by": ColumnRole("Group by", "group", "Break the results down by the groups in this column.", in_sight=True),
    "second": ColumnRole(
        "Second model",
        "second model",
        "A second model's column. Leave it empty for none.",
        ("score", "second_score", "model"),
    ),
    "model": ColumnRole(
        "Models to rank",
        "model",
        "Rank the models whose labels or scores are in these columns, or those that one column names.",
        ("second", "score", "second_score"),
        several=True,
    ),
    "score": ColumnRole(
        "Scores",
        "score",
        "The column of scores, which takes the place of predicted labels.",
        ("second", "model", "probability"),
    ),
    "second_score": ColumnRole(
        "Second scores", "second score", "A second model's scores for the same cases.", ("second", "model")
    ),
    "probability": ColumnRole(
        "Probabilities",
        "probabilities",
        "Each class's column of probabilities or logits, a column of lists, or a confidence. Leave it empty for none.",
        ("score", "second_score"),
        several=True,
    ),
    "rater": ColumnRole(
        "Raters",
        "rater",
        "Each rater's column of labels, or the one column that names each row's rater. Leave it empty for none.",
        ("second", "score", "second_score", "probability", "by", "weight", "stratum"),
        several=True,
    ),
    "item": ColumnRole(
        "Item", "item", "With several raters, the columns that tell which item a row is about.", several=True
    ),
    "case": ColumnRole("Case", "case", "With sets in long form, the column that tells which case a row is about."),
    "label": ColumnRole("Label", "label", "With sets in long form, the column that names each row's label."),
    "count": ColumnRole("Count", "count", "The column that says how many cases a row stands for, or empty."),
    "unit": ColumnRole(
        "Unit",
        "unit",
        "The column whose rows belong together, such as a patient. Leave it empty for independent rows.",
    ),
    "weight": ColumnRole("Weight", "weight", "The column of sampling weights. Leave it empty for none."),
    "stratum": ColumnRole("Stratum", "stratum", "The column within whose values the cases were drawn separately."),
}
# The options that name scores, or say how they are read.
FOR_SCORES = ("score", "second_score", "threshold", "low_scores", "own_confidence")
# The options that neither raters nor sets of labels combine with, and what each stands for.
FOR_ONE_TRUTH = {
    **dict.fromkeys(["by", "bands"], "groups"),
    **dict.fromkeys(FOR_SCORES, "scores"),
    **dict.fromkeys(["probability", "probability_class", "handover"], "probabilities"),
    "weight": "weights",
    "stratum": "strata",
}


class WantedCell(NamedTuple):
    """A cell whose rows are wanted. An empty `predicted` is no answer, and an empty `actual` is every mistake."""

    actual: str
    predicted: str
    # How many rows to give as cells. None asks for all of them, as CSV.
    first: int | None = None
    # The view whose classes those names are. None is the reading's own.
    view: View | None = None
    # With several raters, in place of a cell: the items on which people differ, or on which only the judge does.
    items: ItemList | None = None

    @classmethod
    def of_items(cls, name: str) -> "WantedCell":
        """A request for a list of rated items, "disputed" or "missed", in place of a cell."""
        if name not in get_args(ItemList):
            raise InputError(f"items must be {' or '.join(get_args(ItemList))}, not {quoted(name)}.", "items")
        return cls("", "", items=cast(ItemList, name))


def _option(kind: OptionKind, placeholder: str, meaning: str, needs: Needs = None) -> Any:
    """A field of `ReadOptions` that is unset by default, and carries its `Option`."""
    option = Option(kind, placeholder, meaning, needs)
    return field(default=() if kind == "texts" else None, metadata={"option": option})


def _role(key: str) -> Any:
    """The field of `ReadOptions` that names the column for one of the ROLES."""
    return _option("texts" if ROLES[key].several else "text", "COL", ROLES[key].meaning, "cases")


@dataclass(frozen=True)
class ReadOptions:
    """The user's answers to earlier questions. The default asks the reader to work everything out."""

    actual: str | None = _role("actual")
    predicted: str | None = _role("predicted")
    second: str | None = _role("second")
    count: str | None = _role("count")
    score: str | None = _role("score")
    second_score: str | None = _role("second_score")
    probability: tuple[str, ...] = _role("probability")
    by: str | None = _role("by")
    model: tuple[str, ...] = _role("model")
    rater: tuple[str, ...] = _role("rater")
    item: tuple[str, ...] = _role("item")
    pair: tuple[str, ...] = _option(
        "texts", "RATER", "The two raters in the matrix, or one judge to set against the people's majority.", "cases"
    )
    sets: bool | None = _option("switch", "", "Whether each case has a set of labels.", "cases")
    case: str | None = _role("case")
    label: str | None = _role("label")
    separator: str | None = _option(
        "text", "MARK", "The separator between a cell's labels. Leave it empty for none.", "cases"
    )
    show_label: str | None = _option("text", "LABEL", "With sets, the label whose two-by-two is the matrix.", "cases")
    unit: str | None = _role("unit")
    weight: str | None = _role("weight")
    stratum: str | None = _role("stratum")
    truth: str | None = _option("text", "FILE", "The file that holds the actual classes, where that is a second one.")
    on: tuple[str, ...] = _option("texts", "COL", "Match the two files' rows by this column, or by COL=COL.")
    positive: str | None = _option("text", "NAME", "The positive class of two, or the one that high scores point to.")
    threshold: str | None = _option("text", "NUMBER", "The cut. A score at it or above is positive.", "cases")
    low_scores: bool | None = _option("switch", "", "Scores at the cut or below it are positive.", "cases")
    own_confidence: bool | None = _option(
        "switch", "", "Whether the score is the confidence in the predicted class.", "cases"
    )
    probability_class: tuple[str, ...] = _option(
        "texts", "LABEL", "The class of each probability in turn, where no names tell.", "cases"
    )
    handover: str | None = _option(
        "text", "NUMBER", "Hand the cases with less confidence than this to a person, as unanswered.", "cases"
    )
    order: tuple[str, ...] = _option("texts", "LABEL", "The classes are a scale: give each, from lowest to highest.")
    where: tuple[str, ...] = _option(
        "texts", "COL=VALUE", "Count only the rows with this value in this column.", "cases"
    )
    bands: str | None = _option(
        "text", "N", "Cut the numbers of the groups' column into so many quantiles. 0 keeps each value.", "cases"
    )
    pool: tuple[str, ...] = _option("texts", "COL", "Count the splits or models in this column together.", "cases")
    ignore: tuple[str, ...] = _option("texts", "LABEL", "Leave out the cases with this actual label.")
    no_answer: tuple[str, ...] = _option("texts", "LABEL", "This prediction or score means that the model gave none.")
    recode: tuple[str, ...] = _option("texts", "LABEL=CLASS", "This prediction means that class.")
    keep: tuple[str, ...] = _option("texts", "LABEL", "This is a class, though it looks like a total, remark or gap.")
    margin: tuple[str, ...] = _option("texts", "NAME", "This row or column of a matrix is a total or a rate.", "matrix")
    sheet: tuple[str, ...] = _option(
        "texts", "NAME", "The workbook's sheet. With two files, it can be given for each in turn."
    )
    table: str | None = _option("text", "N", "Which of several readings to take, counted from 1.")
    rows: str | None = _option("text", "AXIS", "What a matrix's rows hold: actual or predicted.", "matrix")
    encoding: str | None = _option("text", "NAME", "The text's encoding, such as windows-1251.")
    class_sizes: tuple[int, ...] | None = _option(
        "counts", "N,N", "For a matrix of shares: the cases in each class.", "matrix"
    )
    shares: bool | None = _option("switch", "", "Whether whole numbers that add up to 100 are percentages.", "matrix")
    keep_totals: bool | None = _option(
        "switch", "", "Keep an unmarked last row and column that look like totals.", "matrix"
    )
    exact_names: bool | None = _option("switch", "", "Whether to keep names apart that differ in case or spacing.")
    hidden_rows: bool | None = _option("switch", "", "Whether to count the rows that a sheet hides.")
    quotes: bool | None = _option("switch", "", "Whether quotation marks enclose a cell, or are only text.")
    # The cell whose rows are to be listed too.
    cell: WantedCell | None = None
    # The most bytes that a file may hold, packed or unpacked. None is no limit.
    max_bytes: int | None = MAX_UPLOAD_BYTES
    # Called now and then during a long read with the share done, from 0 to 1.
    on_progress: Callable[[float], None] | None = None

    @classmethod
    def from_query(cls, query: Query) -> "ReadOptions":
        """The options in a query. Refuses an unknown key or a malformed value."""
        for key in query.keys() - OPTIONS.keys():
            raise InputError(f"Unknown parameter {quoted(key)}. The parameters are {', '.join(OPTIONS)}.", key)
        if sum(len(text) + 10 for texts in query.values() for text in texts) > _LONGEST_QUERY:
            raise InputError(f"The options are longer than {_LONGEST_QUERY:,} characters. Give fewer.")
        return cls(**{key: _parsed(key, texts) for key, texts in query.items() if texts})

    def __post_init__(self) -> None:
        if self.rows not in (None, "", "actual", "predicted"):
            raise InputError(f"rows must be actual or predicted, not {quoted(self.rows)}.", "rows")

    @property
    def wants_scores(self) -> bool:
        """Whether the user named a column of scores, or gave an option that only scores have."""
        return bool(self.given(FOR_SCORES))

    @property
    def wants_sets(self) -> bool:
        """Whether the user said that each case has a set of labels, or gave an option that only those have."""
        if self.sets is not None:
            return self.sets
        return any((self.case, self.label, self.separator, self.show_label))

    @property
    def named_sides(self) -> dict[str, str]:
        """The columns that the user named as actual and as predicted, by axis."""
        return {axis: getattr(self, axis) for axis in self.given(["actual", "predicted"])}

    @property
    def filtered(self) -> list[str]:
        """The name of the column in each condition of `where`."""
        return [text.partition("=")[0] for text in self.where]

    def given(self, keys: Iterable[str]) -> list[str]:
        """Those of these options that are set. An empty text or false does not count."""
        values = {key: getattr(self, key) for key in keys}
        return [key for key, value in values.items() if (any(value) if OPTIONS[key].kind == "texts" else value)]

    def columns_for(self, role: str) -> tuple[str, ...]:
        """The names of the columns that the user gave for a role, without blanks."""
        given = getattr(self, role)
        return tuple(filter(None, given if ROLES[role].several else [given]))

    def check_effect(self, table: Needs) -> None:
        """Refuses an option that is for the other kind of table."""
        for key in self.given(OPTIONS):
            if (needs := OPTIONS[key].needs) not in (None, table):
                raise InputError(f"{key} needs {_TABLES[needs]}, but this is {_TABLES[table]}. Leave it out.", key)

    def adding(self, key: str, *values: str) -> dict[str, str | list[str]]:
        """A query that gives these values of a repeated option, and loses none that was given before."""
        texts = list(dict.fromkeys([*getattr(self, key), *values]))
        return {key: texts if len(texts) > 1 else texts[0]}


OPTIONS: dict[str, Option] = {entry.name: entry.metadata["option"] for entry in fields(ReadOptions) if entry.metadata}


def _parsed(key: str, texts: Sequence[str]) -> Any:
    """An option's value, from the texts that a query has for it."""
    match OPTIONS[key].kind:
        case "text":
            if key in ROLES and len(names := [*dict.fromkeys(filter(None, texts))]) > 1:
                message = f"{key} takes one column, but was given {quoted(names[0])} and {quoted(names[1])}."
                way = "give each as model, to rank them" if key == "score" else "join them into one column first"
                raise InputError(f"{message} Choose one, or {way}.", key)
            return texts[-1]
        case "texts":
            return tuple(texts)
        case "switch":
            if texts[-1] not in ("true", "false"):
                raise InputError(f"{key} must be true or false.", key)
            return texts[-1] == "true"
        case "counts":
            parts = [part for text in texts for part in _listed_counts(text, alone=len(texts) == 1)]
            if not all(map(str.strip, parts)):
                raise InputError("A class size is missing. Give a number for each class.", key)
            return tuple(parse_count(part, key) for part in parts)


def _listed_counts(text: str, alone: bool) -> list[str]:
    """Cut a text into its counts. `alone` says that the query has no other text of counts.

    Commas part the counts, as in "60,90". They group thousands where something else parts the counts, as in "1,500,
    900" or with a box for each.
    """
    parts = re.split(r",\s|;", text)
    if alone and len(parts) == 1:
        return text.split(",")
    return [count for part in parts for count in ([part] if _THOUSANDS.fullmatch(part.strip()) else part.split(","))]
