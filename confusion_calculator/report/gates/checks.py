"""All that a run is held to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from confusion_calculator.answers import formatting
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.label_runs import with_label_names
from confusion_calculator.core.limits import MAX_MODELS, MAX_NAME_LENGTH
from confusion_calculator.core.matching import spelt_like
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.names import find_class
from confusion_calculator.core.run import Run
from confusion_calculator.core.shell import shell_word
from confusion_calculator.report.gates.baseline import Baseline, models_of
from confusion_calculator.report.gates.rules import Gate
from confusion_calculator.scenario.comparing import Kept
from confusion_calculator.scenario.scenario import Scenario


@dataclass(frozen=True)
class Checks:
    """The gates, any earlier run, and the options that say how they are judged."""

    gates: Sequence[Gate] = ()
    baseline: Baseline | None = None
    each_group: bool = False
    skip_unanswered: bool = False
    # Of several models, the one to judge, and the earlier run's. Empty says that the user chose the main one already.
    judge: str | None = None
    baseline_model: str | None = None
    # For a class of the earlier run, its name in this one.
    match: Mapping[str, str] = field(default_factory=dict)
    in_python: bool = False

    def option(self, key: str, value: str = "") -> str:
        """An option as the user would write it: a keyword in Python, and otherwise a flag."""
        if self.in_python:
            return f'{key}="{value}"' if value else f"{key}="
        return f"--{key.replace('_', '-')} {value}".strip()

    def matching(self, names: Mapping[str, str]) -> str:
        """The option that matches these old class names to new ones, as the user would write it."""
        if self.in_python:
            return f"match={dict(names)!r}"
        return " ".join(f"--match={shell_word(f'{old}={new}')}" for old, new in names.items())

    def judged(self, scenario: Scenario) -> Scenario:
        """The scenario with the model that is to be judged as its main one."""
        if not (self.gates or self.baseline or self.judge):
            return scenario
        scenario = replace(scenario, unchosen=frozenset())
        run = self._chosen(models_of(scenario), self.judge, "judge", "This run")
        if run is scenario.run:
            return scenario
        if (kept := scenario.kept) and run is kept.run:
            other = Kept(scenario.run, not kept.first, kept.names)
            return replace(scenario, run=run, kept=other.paired(kept.pairing, run) if kept.pairing else other)
        view = scenario.run.view
        rival = view.model if view.rival == run.view.model else view.rival
        return replace(scenario, run=run.viewed(rival=rival, cut=view.cut if run.has_confidence else 0.0))

    def earlier(self, now: Scenario) -> Scenario | None:
        """The earlier run's model, with this run's settings and its names for the same classes."""
        if self.baseline is None:
            if self.baseline_model or self.match:
                key = "baseline_model" if self.baseline_model else "match"
                raise InputError(
                    f"{self.option(key)} needs an earlier run. Give it with {self.option('baseline')}.", key
                )
            return None
        models, name = models_of(self.baseline.scenario), self.baseline_model
        if name is None and self.judge is not None and now.run.name in models:
            name = now.run.name
        run = self._chosen(models, name, "baseline_model", "The earlier run")
        if bool(run.cases.sets) != bool(now.run.cases.sets):
            with_sets, without = ("This run", "the baseline") if now.run.cases.sets else ("The baseline", "this run")
            raise InputError(
                f"{with_sets} has sets of labels and {without} has not, so they cannot be compared.", "baseline"
            )
        before, after = run.gated_labels, now.run.gated_labels
        names = list(before)
        for old, new in self.match.items():
            names[find_class(old, before, "match")] = after[find_class(new, after, "match")]
        if len(set(names)) < len(names):
            raise InputError(f"{self.option('match')} gives two of the earlier run's classes one name.", "match")
        names = list(spelt_like(names, after))
        return Scenario(with_label_names(run, names) if run.cases.sets else run.renamed(names), now.settings)

    def _chosen(self, models: Mapping[str, Run], name: str | None, key: str, whose: str) -> Run:
        """The model of that name, or the only one. `key` is the option that names it, for the error."""
        if name == "" or (name is None and len(models) == 1):
            return next(iter(models.values()))
        if name is not None and (model := models.get(spelt_like([tidy_label(name)], list(models))[0])):
            return model
        names = formatting.listed([quoted(known, MAX_NAME_LENGTH) for known in models], MAX_MODELS)
        if name is None:
            raise InputError(
                f"{whose} holds {len(models)} models, {names}. Say which with {self.option(key, 'NAME')}.", key
            )
        raise InputError(
            f"{whose} has no model called {quoted(name)}" + (f", only {names}." if any(models) else "."), key
        )
