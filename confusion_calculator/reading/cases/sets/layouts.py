"""Which columns hold each side's sets of labels.

A side is one column of cells, or a series of columns of flags. In long form, a `case` column tells which rows belong
together, and a side is either one label in each row, or a flag for the label in the `label` column.
"""

from typing import NamedTuple

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.names import is_among
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import unit_columns
from confusion_calculator.reading.cases.by_name import by_name
from confusion_calculator.reading.cases.plan import MOST_CHOICES, Plan, find
from confusion_calculator.reading.cases.sets.series import (
    Series,
    best_pairs,
    holds_flags,
    of_flags_alone,
    pairs_within,
    series_called,
)
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.options import FOR_ONE_TRUTH, ReadOptions
from confusion_calculator.reading.outcomes import Choice, Columns, Question

# The options that sets do not combine with, and what each stands for.
REFUSED = {
    **FOR_ONE_TRUTH,
    **dict.fromkeys(["rater", "item", "pair"], "raters"),
    **dict.fromkeys(["model", "second"], "several models"),
    "order": "a scale",
    "positive": "a positive class",
}
_MOST_IDS = 4

# One column by its place, or a series.
SideColumns = int | Series


class Layout(NamedTuple):
    """The columns of a table that holds one side or both, by axis. The plan has them too, with every other role."""

    plan: Plan
    sides: dict[str, SideColumns]

    @classmethod
    def of(cls, plan: Plan, **sides: SideColumns) -> "Layout":
        """The layout whose plan gives these sides their roles."""
        places = {axis: side if isinstance(side, int) else tuple(side.columns.values()) for axis, side in sides.items()}
        return cls(plan.giving(**places), sides)

    @property
    def columns(self) -> Columns:
        """The columns as the user names them, with a pattern for a series."""
        columns, taken = self.plan.columns, set(self.plan.of(*self.sides))
        patterns = {axis: (side.pattern,) for axis, side in self.sides.items() if isinstance(side, Series)}
        names = [name for j, name in enumerate(columns.names) if not (patterns and j in taken)]
        values = {name: columns.values[name] for name in names if name in columns.values}
        return Columns((*sum(patterns.values(), ()), *names), {**columns.roles, **patterns}, values, has_sets=True)


def refusal_of(key: str) -> InputError:
    """Why sets do not combine with one of the REFUSED options."""
    return InputError(
        f"Sets of labels cannot be read with {REFUSED[key]}: one model's labels are judged as given or not, with "
        f"every case counting alike. Leave {key} out. "
        "Use where for some cases, and a baseline for another model.",
        key,
    )


def chosen_plan(table: CaseTable, options: ReadOptions) -> Plan:
    """The plan with the columns that the user named, but for the sides."""
    roles = ("case", "label", "unit", "count")
    return Plan(table).giving(**{role: find(table, name) for role in roles for name in options.columns_for(role)})


def side_called(plan: Plan, name: str) -> SideColumns:
    """The column that the user named, or the series if the name is a pattern."""
    if plan.table.place(name) is None and "*" in name:
        series = series_called(plan.table, name, plan.free)
        if series.columns:
            return series
    return find(plan.table, name)


def layout_of(table: CaseTable, options: ReadOptions) -> Layout:
    """The layout of a table that holds both sides. Raises a Question where the names do not tell it."""
    plan = chosen_plan(table, options)
    given = options.named_sides
    named = Layout(plan, {})
    # A bare * comes last, and takes the columns that the other side leaves.
    for axis in sorted(given, key=lambda axis: given[axis] == "*"):
        named = Layout.of(named.plan, **named.sides, **{axis: side_called(named.plan, given[axis])})
    if len(given) == 2:
        if named.sides["actual"] == named.sides["predicted"]:
            raise plan.question("One column was chosen twice. Choose a different column for each part.")
        return named
    if not any(isinstance(side, int) for side in named.sides.values()) and (pairs := series_pairs(plan, given)):
        actual, predicted = pairs[0]
        if len(pairs) == 1 and (given or actual.axis or predicted.axis):
            return Layout.of(plan, actual=actual, predicted=predicted)
        choices = [
            Choice(
                f"{quoted(a.pattern)} is actual, {quoted(p.pattern)} predicted",
                {"actual": a.pattern, "predicted": p.pattern},
            )
            for a, p in pairs
        ]
        raise Question("The column names do not tell which are the actual labels and which the predicted.", choices)
    plan = by_name(named.plan, options) if table.has_header else named.plan
    if plan.actual is None or plan.predicted is None or plan.second is not None:
        raise Question(
            "Choose the column of actual labels and that of predicted ones. For a column of 0 and 1 for each label, "
            f"give a pattern such as pred_*. The columns are {listed(table.names, 40)}.",
            columns=Layout(plan.giving(second=None), named.sides).columns,
        )
    return Layout.of(plan, **{"actual": plan.actual, "predicted": plan.predicted, **named.sides})


def series_pairs(plan: Plan, given: dict[str, str]) -> list[tuple[Series, Series]]:
    """The likeliest pairs of an actual and a predicted series, among those with the `given` patterns.

    Pairs whose predicted pattern names its side are preferred, and then those whose actual one does.
    """
    fitting = (
        (actual, predicted)
        for actual, predicted in pairs_within(plan.table, plan.free)
        if given.items() <= {("actual", actual.pattern), ("predicted", predicted.pattern)}
    )
    pairs = best_pairs(plan.table, fitting)
    return [pair for pair in pairs if pair[1].axis] or [pair for pair in pairs if pair[0].axis] or pairs


def with_labels_paired(
    actual: Series, predicted: Series, tables: tuple[CaseTable, CaseTable], options: ReadOptions
) -> list[Series]:
    """Both series without the columns that are no labels. Under a bare *, one without a partner brings a question."""
    settled, actual = [], of_flags_alone(tables[0], actual)
    for series, other, table in zip((actual, predicted), (predicted, actual), tables, strict=True):
        columns = {label: j for label, j in series.columns.items() if not is_among(label, options.ignore)}
        paired = set(series.shared(other))
        for label in [label for label in columns if series.pattern == "*" and label not in paired]:
            if is_among(label, options.filtered) or not (
                table.values(columns[label]) and holds_flags(table, columns[label])
            ):
                del columns[label]
            elif not is_among(label, options.keep):
                raise Question(
                    f"{quoted(label)} holds 0 and 1 as a label's column does, but the other side has none for it.",
                    [
                        Choice("It is no label", options.adding("ignore", label)),
                        Choice("It is a label that the other side never gives", options.adding("keep", label)),
                    ],
                )
        settled.append(Series(series.pattern, columns))
    return settled


def is_flagged(layout: Layout) -> bool:
    """Whether each side is one column of flags, as in long form."""
    return all(isinstance(side, int) and holds_flags(layout.plan.table, side) for side in layout.sides.values())


def tag_columns(plan: Plan) -> list[int]:
    """The free columns that are named as if they held each row's label."""
    return [j for j, name in plan.free.items() if lexicon.TAGS.fullmatch(name) and not holds_flags(plan.table, j)]


def id_columns(plan: Plan) -> list[int]:
    """The free columns that are named as if they told a case or a unit."""
    return sorted(unit_columns.case_columns(plan).intersection(plan.free))[:_MOST_IDS]


def with_label_column(layout: Layout, options: ReadOptions) -> Layout:
    """The layout with the column that names each row's label, where each side is one column of flags."""
    plan = layout.plan
    if plan.label is not None or not is_flagged(layout):
        return layout
    if options.by:
        likely = [find(plan.table, options.by)]
    else:
        likely = tag_columns(plan) or sorted(plan.free.keys() - id_columns(plan))
    if len(likely) != 1:
        choices = [
            Choice(f"The label is in {quoted(plan.table.names[j])}", {"label": plan.table.names[j]})
            for j in likely[:MOST_CHOICES]
        ]
        message = "The rows hold 0 and 1, so another column must name each row's label."
        raise Question(f"{message} {'Choose it' if likely else 'Add one'}.", choices, layout.columns)
    return layout._replace(plan=plan.giving(label=likely[0]))
