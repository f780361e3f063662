"""All that a run is held to, and the report that carries the outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from confusion_calculator.report.gates.baseline import Baseline, compared_with
from confusion_calculator.report.gates.judging import judge
from confusion_calculator.report.gates.rules import Gate
from confusion_calculator.report.report import Report, build_report
from confusion_calculator.scenario.scenario import Scenario


@dataclass(frozen=True)
class Checks:
    gates: Sequence[Gate] = ()
    baseline: Baseline | None = None
    each_group: bool = False
    skip_unanswered: bool = False

    def report_on(self, scenario: Scenario) -> tuple[Report, list[str]]:
        """The report, and notes on the comparison."""
        baseline = self.baseline
        outcomes = judge(
            self.gates, scenario, baseline, each_group=self.each_group, skip_unanswered=self.skip_unanswered
        )
        scenario, notes = compared_with(scenario, baseline) if baseline else (scenario, [])
        return replace(build_report(scenario), gates=outcomes, earlier_run=baseline.name if baseline else ""), notes
