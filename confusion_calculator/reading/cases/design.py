"""Which columns tell how the cases were drawn: their weights and strata, and the unit that several rows share."""

import re
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.kinds import distinct
from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.plan import MOST_CHOICES, Plan
from confusion_calculator.reading.messages import listed
from confusion_calculator.reading.numbers import Style, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question

# Gives each row's actual class and its prediction, as codes.
Labels = Callable[[], Iterable[Codes]]

INDEPENDENT = Choice("The rows are independent", {"unit": ""})
_MOST_IDS = 4
_NUMBERED = re.compile(r"\D{0,12}\d\S*")
# With fewer values than the first, a column may as well name groups. With the second, it surely names units.
_FEWEST_UNITS, _MANY_UNITS = 5, 20


def with_weights_settled(plan: Plan, options: ReadOptions) -> Plan:
    """Weights change every figure, so a column that looks like them is neither used nor ignored unasked."""
    names = plan.table.names
    strata = [names[j] for j, name in plan.free.items() if options.stratum is None and lexicon.STRATUM.fullmatch(name)]
    weights = [j for j, name in plan.free.items() if options.weight is None and _holds_weights(plan, j, name)]
    uses = [Choice(f"Weight the cases by {quoted(names[j])}", {"weight": names[j]}) for j in weights[:MOST_CHOICES]]
    if weights and options.count == "":
        return plan.doubting(f"{listed([names[j] for j in weights])} may hold weights, which were not used.", *uses)
    if weights:
        name, values = names[weights[0]], set(plan.table.values(weights[0]))
        within = [Choice(f"{uses[0].text}, within {quoted(s)}", {"weight": name, "stratum": s}) for s in strata[:1]]
        counts = plan.count is None and None not in map(Style().count, values)
        raise Question(
            f"{quoted(name)} looks like a weight for each row, and weighted figures can differ much from plain ones.",
            [
                *within,
                *uses,
                Choice("Ignore the weights", {"weight": ""}),
                *[Choice(f"Each row is as many separate cases as {quoted(name)} says", {"count": name})] * counts,
            ],
        )
    if strata and plan.weight is not None:
        within = [Choice(f"The cases were drawn within {quoted(strata[0])}", {"stratum": strata[0]})]
        return plan.doubting(f"{quoted(strata[0])} was not taken as strata, so intervals may be too wide.", *within)
    return plan


def _holds_weights(plan: Plan, column: int, name: str) -> bool:
    values = (
        set(plan.table.values(column)) if lexicon.WEIGHT.fullmatch(name) and not lexicon.MASS.search(name) else set()
    )
    numbers = sum(map(is_number, values))
    if not numbers or 2 * numbers < len(values):
        return False
    return len(values) > 1 or not values.issuperset(filter(None, plan.table.body.column(column).used()))


def id_columns(plan: Plan, options: ReadOptions) -> list[int]:
    """The columns that may name a unit, or the case that several models were given."""
    long = plan.model_names is not None
    if options.unit is not None and not long:
        return []
    words = _open_columns(plan)
    return [j for j in words if _names_units(words[j]) or (long and lexicon.CASE.fullmatch(words[j]))][:_MOST_IDS]


def _open_columns(plan: Plan) -> dict[int, str]:
    """Those that are free, with their names' words. Patients are still units when the results are shown for each."""
    free = {j: name for j, name in plan.giving(by=None).free.items() if j != plan.by or _surely_names_units(name)}
    maybe = (j for j, name in free.items() if name in lexicon.MAYBE_UNITS)
    return free | {j: f"{free[j]} id" for j in maybe if all(map(_NUMBERED.fullmatch, plan.table.values(j)))}


def _names_units(name: str) -> bool:
    return bool(lexicon.UNIT.fullmatch(name)) and lexicon.NOT_UNITS.isdisjoint(name.split())


def with_unit(plan: Plan, ids: Mapping[int, Codes], labels: Labels, models: Codes | None) -> Plan:
    """Takes the column of ids whose values repeat, for one model. Each array has a code for each row that counts."""
    names, words = plan.table.names, _open_columns(plan)
    sizes = {j: _units_in(codes, labels, models) for j, codes in ids.items() if _names_units(words.get(j, ""))}
    repeating = sorted((j for j in sizes if sizes[j]), key=sizes.__getitem__)
    grouplike = [j for j in repeating if sizes[j] < _FEWEST_UNITS and not _surely_names_units(words[j])]
    units = [j for j in repeating if j not in grouplike]
    choices = {
        j: Choice(f"Rows with the same {quoted(names[j])} belong together", {"unit": names[j]}) for j in repeating
    }
    if not units:
        for j in grouplike[:1]:
            text = f"The rows were taken as independent, though {quoted(names[j])} has only {sizes[j]} values."
            plan = plan.doubting(text, choices[j])
        return plan
    # Images of one patient are alike, so of ids that lie within each other the widest is the unit.
    widest, *others = units
    nested = all(_distinct(ids[widest], ids[j], known=ids[j] >= 0) == sizes[j] for j in others)
    fewest = 2 if words[widest] == "id" else _FEWEST_UNITS
    if not nested or sizes[widest] < (_MANY_UNITS if sizes[units[-1]] > sizes[widest] else fewest):
        raise Question(
            f"Several rows share a value of {listed([names[j] for j in units])}. If such rows are alike, as those of "
            "one patient or prompt are, counting them as independent would make the intervals too narrow.",
            [*(choices[j] for j in sorted(units, key=lambda j: not _surely_names_units(words[j]))), INDEPENDENT],
            plan.columns,
        )
    text = f"Rows with the same {quoted(names[widest])} were taken to belong together, in {sizes[widest]:,} units."
    return plan.giving(unit=widest).doubting(text, INDEPENDENT, *(choices[j] for j in others))


def _surely_names_units(name: str) -> bool:
    return name == "id" or ("id" in name.split() and not lexicon.UNITS.isdisjoint(name.split()))


def _units_in(ids: Codes, labels: Labels, models: Codes | None) -> int:
    """How many different ids there are, or 0 if none repeats, or if they only code the class or the model."""
    known = ids >= 0
    used = np.zeros(ids.max() + 2, dtype=np.bool_)
    used[ids] = True
    units = int(np.count_nonzero(used[:-1]))
    each, runs = (units, 1) if models is None else (_distinct(ids, models, known=known), _distinct(models, known=known))
    if not runs < each < np.count_nonzero(known):
        return 0
    coding = (own for own in (labels() if units <= MAX_CLASSES else ()) if _distinct(own, known=known) == units)
    return 0 if any(_distinct(ids, own, known=known) == units for own in coding) else units


def _distinct(*columns: Codes, known: Mask) -> int:
    return distinct(*(columns if known.all() else (column[known] for column in columns)))
