"""An earlier run, and the comparison with it."""

from dataclasses import dataclass, field, replace

from confusion_calculator.analyses.comparison.question import COMPARISON
from confusion_calculator.analyses.comparison.rival import Rival
from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.report.gates.runs import Areas, spelt_like
from confusion_calculator.scenario.scenario import Scenario

# "The baseline" alone already means always guessing the biggest class.
_NAMES = "Earlier run", "This run"


@dataclass(frozen=True)
class Baseline:
    scenario: Scenario
    # Its file's name or its title, if it has one.
    name: str = ""
    # The areas under its curves, as an export states them.
    areas: Areas = field(default_factory=dict)


def compared_with(scenario: Scenario, baseline: Baseline) -> tuple[Scenario, list[str]]:
    """The scenario with the earlier run as model A, and notes on what that took."""
    own, earlier = scenario.matrix.labels, baseline.scenario.matrix
    names = spelt_like(earlier.labels, own)
    new = [label for label in own if label not in names]
    if len(new) == len(own):
        return scenario, ["The earlier run has no class name in common with this one, so they are not compared."]
    if len(names) + len(new) > MAX_CLASSES:
        return scenario, [f"The two runs have over {MAX_CLASSES} classes between them, so they are not compared."]
    zeros, unanswered = (0,) * len(new), baseline.scenario.uncounted.unanswered
    counts = (*(row + zeros for row in earlier.counts), *[(0,) * (len(names) + len(new))] * len(new))
    rival = Rival(Matrix((*names, *new), counts), "a", None, unanswered + zeros if unanswered else (), _NAMES)
    notes = ["The earlier run takes the place of the file's own second model."] * (COMPARISON.key in scenario.asked)
    return replace(scenario, asked={**scenario.asked, COMPARISON.key: rival}), notes
