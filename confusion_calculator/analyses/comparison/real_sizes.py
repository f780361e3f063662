"""Two models at the real class sizes, where their cases were picked by prediction."""

from confusion_calculator.core.errors import Problems
from confusion_calculator.scenario.comparing import Compared
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.samples import at_sizes
from confusion_calculator.stats.sampling import Sampling


def on_the_basis_of(results: Results, compared: Compared) -> tuple[Compared, list[Sampling]] | None:
    """Both runs weighted as the report's figures are, and any samples to measure in place of theirs.

    Models of one table share the main one's strata, and a run on cases of its own was picked by its own predictions.
    None where a run cannot be weighted: its pairing is only stated, it has unanswered cases, or the sizes do not fit.
    """
    population, runs = results.population, compared[:2]
    if population is None:
        return compared, []
    if compared.pairing:
        first, second = map(results.alike, runs)
        return (compared._replace(first=first, second=second), []) if first and second else None
    if any(run.unanswered or not Problems().attempt(population.checked, run) for run in runs):
        return None
    first, second = (at_sizes(run, population.of, population.sizes) for run in runs)
    return Compared(first, second, compared.names), [results.scenario.sample_of(run, population) for run in runs]
