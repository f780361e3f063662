"""An earlier run, and the comparison with it."""

from dataclasses import dataclass, field, replace

from confusion_calculator.answers.designs import columns_of
from confusion_calculator.core.cases import MAJORITY, Design
from confusion_calculator.core.confidence import cut_text
from confusion_calculator.core.errors import quoted
from confusion_calculator.core.phrases import conditions_text
from confusion_calculator.core.raters import with_pair
from confusion_calculator.core.run import Run
from confusion_calculator.core.typed import plain
from confusion_calculator.report.gates.figures import Exported
from confusion_calculator.scenario.comparing import EARLIER_AND_THIS, Kept
from confusion_calculator.scenario.scenario import Scenario

SECOND_MODEL_REPLACED = "The earlier run takes the place of the file's own second model."


@dataclass(frozen=True)
class Baseline:
    """The earlier run that this one is held against."""

    scenario: Scenario
    # Its file's name or its title, if it has one.
    name: str = ""
    exported: Exported = field(default_factory=Exported)


def models_of(scenario: Scenario) -> dict[str, Run]:
    """A scenario's models by name, the main one first. An earlier run that it was once set against is not one."""
    run, kept = scenario.run, scenario.kept
    if (ratings := run.cases.ratings) and ratings.shows_a_judge:
        judges = dict.fromkeys([ratings.pair[1], *range(ratings.people, len(ratings.raters))])
        return {
            ratings.raters[judge]: with_pair(run, MAJORITY, judge) if judge != ratings.pair[1] else run
            for judge in judges
        }
    places = [*run.view.ranked, *([] if run.view.rival is None else [run.view.rival])]
    if kept and kept.names != EARLIER_AND_THIS and not places:
        return {kept.names[kept.first]: run, kept.name: kept.run}
    return {model.name: model for model in map(run.of_model, [run.view.model, *places])}


def compared_with(scenario: Scenario, earlier: Run) -> tuple[Scenario, list[str]]:
    """The scenario with the earlier run as model A, and a note if that replaces a second model."""
    has_second = scenario.run.view.rival is not None or scenario.kept
    notes = [SECOND_MODEL_REPLACED] if has_second else []
    return replace(scenario, kept=Kept(earlier, True, EARLIER_AND_THIS)), notes


def design_text(run: Run) -> str:
    """A run's design in words, by which two runs' designs are also compared."""
    if (sets := run.cases.sets) and sets.units:
        return columns_of(Design({"unit": sets.unit_column}))
    return columns_of(run.cases.design) if run.cases.design else "independent cases"


def differences(now: Scenario, before: Scenario) -> list[str]:
    """What sets two runs apart besides their predictions, each as it was and as it is."""

    def facts(scenario: Scenario) -> dict[str, str | None]:
        run = scenario.run
        picked = conditions_text(sorted(run.conditions))
        return {
            "threshold": plain(run.view.threshold) if run.scores else None,
            "cut for handing over": cut_text(run.view.cut) if run.view.cut else "none",
            "positive class": quoted(run.labels[scenario.positive or 0])
            if scenario.positive_is_known and not run.cases.sets
            else None,
            # A matrix does not say how its cases were picked.
            "filter": picked or ("none" if run.cases.origin.columns else None),
            "design": design_text(run),
            "number of cases": f"{sum(run.sizes):,}",
        }

    was = facts(before)
    return [
        f"{name} ({was[name]}, now {text})"
        for name, text in facts(now).items()
        if text and was[name] not in (None, text)
    ]
