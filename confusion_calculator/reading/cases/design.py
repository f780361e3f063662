"""Which columns hold the weights and the strata of the cases."""

from confusion_calculator.core.errors import quoted
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases.plan import MOST_CHOICES, Plan
from confusion_calculator.reading.cases.trials import MOST_TRIED
from confusion_calculator.reading.numbers import Notation, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question


def with_weights_settled(plan: Plan, options: ReadOptions) -> Plan:
    """Ask about a column that looks like weights, and add a doubt about strata that are unused or lack weights.

    Weights change every figure, so they are neither used nor ignored without the user's word.
    """
    names = plan.table.names
    strata = [names[j] for j, name in plan.free.items() if options.stratum is None and lexicon.STRATUM.fullmatch(name)]
    weights = [j for j, name in plan.free.items() if options.weight is None and _holds_weights(plan, j, name)]
    uses = [Choice(f"Weight the cases by {quoted(names[j])}", {"weight": names[j]}) for j in weights[:MOST_CHOICES]]
    if weights and options.count == "":
        return plan.doubting(f"{listed([names[j] for j in weights])} may hold weights, which were not used.", *uses)
    if weights:
        name, values = names[weights[0]], set(plan.table.values(weights[0]))
        within = [Choice(f"{uses[0].text}, within {quoted(s)}", {"weight": name, "stratum": s}) for s in strata[:1]]
        could_be_counts = plan.count is None and None not in map(Notation().count, values)
        as_counts = Choice(f"Each row is as many separate cases as {quoted(name)} says", {"count": name})
        raise Question(
            f"{quoted(name)} looks like a weight for each row, and weighted figures can differ much from plain ones.",
            [*within, *uses, Choice("Ignore the weights", {"weight": ""}), *([as_counts] if could_be_counts else [])],
        )
    if plan.weight is None and (strata or plan.stratum is not None):
        return _without_weights(plan, names.index(strata[0]) if plan.stratum is None else plan.stratum)
    if strata:
        within = [Choice(f"The cases were drawn within {quoted(strata[0])}", {"stratum": strata[0]})]
        return plan.doubting(f"{quoted(strata[0])} was not taken as strata, so intervals may be too wide.", *within)
    return plan


def _without_weights(plan: Plan, strata: int) -> Plan:
    """Add a doubt that strata alone give the sample's figures. Offer the columns with one number for each stratum."""
    table, name, choices = plan.table, plan.table.names[strata], []
    for j in (j for j in list(plan.free)[:MOST_TRIED] if j != strata):
        pairs = {(row.at(strata), row.at(j)) for row in table.sample if row.at(strata)}
        if len(dict(pairs)) == len(pairs) > 1 and all(is_number(cell) for _, cell in pairs):
            query: dict[str, str | list[str]] = {"weight": table.names[j], "stratum": name}
            choices.append(Choice(f"Weight the cases by {quoted(table.names[j])}", query))
    return plan.doubting(
        f"{quoted(name)} holds strata, but the cases have no weights, so the figures are the sample's. For the "
        "population's, weight each case by its stratum's real size over its cases. If the strata are classes, give "
        "the real class sizes instead.",
        *choices[:MOST_CHOICES],
    )


def _holds_weights(plan: Plan, column: int, name: str) -> bool:
    """Whether a column is named as a sampling weight, and not as a mass, and holds numbers that vary."""
    if not lexicon.WEIGHT.fullmatch(name) or lexicon.MASS.search(name):
        return False
    values = set(plan.table.values(column))
    numbers = sum(map(is_number, values))
    if not numbers or 2 * numbers < len(values):
        return False
    # Equal weights change nothing, but later rows may have others.
    return len(values) > 1 or not values.issuperset(filter(None, plan.table.body.column(column).used()))
