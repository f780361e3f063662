"""Which class each number of a vector is for: by name, by number, or by the model's own predictions."""

from collections import Counter
from dataclasses import replace

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.names import class_name, folded
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.probability_tables import classes_named
from confusion_calculator.reading.cases.score_columns import actual_classes
from confusion_calculator.reading.cases.vectors import Vector
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question

# A model's own prediction is its likeliest class in at least this share of the rows, ties aside.
_NEARLY_ALWAYS = 0.95
_FEWEST_ROWS = 10


def with_classes(vector: Vector, plan: Plan, options: ReadOptions) -> Vector:
    """The vector with the class of each number, spelled as in the actual column.

    Raises a Question if nothing tells their order, since alphabetical order is never assumed.
    """
    table, size, names = plan.table, len(vector.classes), vector.classes
    classes = actual_classes(table, plan.labels[0])
    if given := options.probability_class:
        if len(given) != size:
            message = f"{quoted(vector.title)} has {size} numbers for a case, but probability_class names {len(given)}."
            raise InputError(f"{message} Give it once for each, in their order.", "probability_class")
        names = tuple(map(class_name, given))
    if not (table.grid.is_short or set(classes_named(names, classes)) <= set(classes)):
        # The first rows may be sorted by class.
        later = {folded(name): name for name in map(class_name, table.body.column(plan.labels[0]).used()) if name}
        classes = list((later | {folded(name): name for name in classes}).values())
    named = classes_named(names, classes)
    if not given and vector.is_list and _falls_in_every_row(vector, plan):
        raise Question(
            f"The lists in {quoted(vector.title)} fall from left to right in every row, so they are sorted by size and "
            "not by class. Give the classes in one order, or a column of predictions with the first number beside it."
        )
    from_one = [str(number) for number in range(1, size + 1)]
    if not given and named[0] == "0" and set(classes) <= set(from_one):
        named = _numbered_from(vector, plan, classes, from_one)
    known = set(classes).intersection(named)
    is_numbered = all(map(str.isdecimal, names))
    if given or len(classes) > size or len(known) == len(classes) or (known and not is_numbered):
        return replace(vector, classes=tuple(named))
    if plan.predicted is not None and (order := _order_by(vector, plan, plan.predicted, classes, _NEARLY_ALWAYS)):
        return replace(vector, classes=tuple(order))
    orders = {"As they agree best with the truth": _order_by(vector, plan, plan.labels[0], classes, 0)}
    if len(classes) == size:
        in_sorted_order = classes if classes[0][-1].isdigit() else sorted(classes)
        other_orders = {text: order for text, order in orders.items() if order != in_sorted_order}
        orders = {"In sorted order, as scikit-learn has them": in_sorted_order} | other_orders
    raise Question(
        f"Nothing tells which of {listed(classes)} each number in {quoted(vector.title)} is for. Give their order.",
        [Choice(f"{text}: {listed(order)}", {"probability_class": order}) for text, order in orders.items() if order],
    )


def _falls_in_every_row(vector: Vector, plan: Plan) -> bool:
    """Whether the lists are sorted, though the first rows have several classes."""
    numbers = vector.in_rows(plan.table.sample)
    varied = len(plan.table.classes(plan.labels[0])) > 1 and len(numbers) >= _FEWEST_ROWS
    return varied and not (numbers[:, 1:] > numbers[:, :-1]).any()


def _numbered_from(vector: Vector, plan: Plan, classes: list[str], from_one: list[str]) -> list[str]:
    """The classes of numbered places where no case is of class 0: counted from 0 or from 1.

    Raises a Question if they fit from 0 but agree better from 1.
    """
    if from_one[-1] in classes:
        return from_one
    orders, rows = {"0": list(vector.classes), "1": from_one}, plan.table.sample
    places = vector.largest_in(rows).codes.tolist()
    cells = [class_name(row.at(plan.labels[-1])) for row in rows]
    hits = {
        start: sum([*order, None][k] == cell for k, cell in zip(places, cells, strict=True))
        for start, order in orders.items()
    }
    if hits["0"] >= hits["1"]:
        return orders["0"]
    raise Question(
        f"No case is of class 0, so the numbers in {quoted(vector.title)} may be for classes from 1 or from 0.",
        [Choice(f"From {start}", {"probability_class": orders[start]}) for start in ("1", "0")],
    )


def _order_by(vector: Vector, plan: Plan, column: int, classes: list[str], least: float) -> list[str]:
    """The classes in the order that makes a column agree most with the largest number.

    The list is empty unless they then agree in at least the share `least` of the rows.
    """
    rows = [row for row in plan.table.sample if row.at(column)]
    cells = sorted({class_name(row.at(column)) for row in rows})
    labels = dict(zip(cells, classes_named(cells, classes), strict=True))
    places = vector.largest_in(rows).codes.tolist()
    pairs = Counter((place, labels[class_name(row.at(column))]) for place, row in zip(places, rows, strict=True))
    order: dict[int, str] = {}
    for (place, label), _ in pairs.most_common():
        if place < len(vector.classes) and place not in order and label not in order.values():
            order[place] = label
    open_places, rest = set(range(len(vector.classes))) - order.keys(), set(classes) - set(order.values())
    if len(open_places) == len(rest) == 1:
        order[open_places.pop()] = rest.pop()
    agrees = sum(pairs[pair] for pair in order.items()) >= least * sum(place < len(vector.classes) for place in places)
    return [order[place] for place in sorted(order)] if agrees and not open_places else []
