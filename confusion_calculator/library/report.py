"""The report as Python users hold it."""

import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from msgspec import UNSET, Struct, structs

from confusion_calculator.answers.structs import AverageEstimates, ClassEstimates, EstimateRecord
from confusion_calculator.cli.output import write_whole
from confusion_calculator.cli.serving import background_address, open_browser
from confusion_calculator.codecs import link
from confusion_calculator.codecs.reply import ANSWER_KEYS, ReportReply, as_dict, reply_of
from confusion_calculator.core.addresses import site_address
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.exports import terminal
from confusion_calculator.exports.formats import FORMATS, as_bytes
from confusion_calculator.library.checks import gates_of
from confusion_calculator.library.files import FileOrigin, baseline_in
from confusion_calculator.report.gates import wording
from confusion_calculator.report.gates.baseline import Baseline
from confusion_calculator.report.gates.checks import Checks
from confusion_calculator.report.gates.judging import checked_report
from confusion_calculator.report.gates.rules import KINDS
from confusion_calculator.report.methods import methods_paragraph
from confusion_calculator.scenario.display import ALL_METRICS, Display
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.tables.values import name_of


class Classes(Mapping[object, ClassEstimates]):
    """Each class's figures by its label, and never by position: with labels 1 to 3, [1] is the class called 1."""

    def __init__(self, classes: Sequence[ClassEstimates]) -> None:
        self._by_name = {figures.label: figures for figures in classes}

    def __getitem__(self, label: object) -> ClassEstimates:
        return self._by_name[name_of(label)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def __repr__(self) -> str:
        return f"Classes({list(self)})"


def _with_nones(value: Any) -> Any:
    """The value with None for each key that the JSON would leave out, at any depth."""
    if isinstance(value, list):
        return list(map(_with_nones, value))
    if isinstance(value, Struct) and not isinstance(value, Estimate | EstimateRecord):
        return structs.replace(value, **{key: _with_nones(part) for key, part in structs.asdict(value).items()})
    return None if value is UNSET else value


class Report:
    """The figures, intervals and summary for one confusion matrix. Make one with a `from_...` function.

    Every key of the API's reply is an attribute. That of a question which was not asked is None.
    """

    labels: list[str]
    counts: list[list[int]]
    total: int
    positive: str | None
    title: str | None
    lead: str
    summary: str
    findings: list[str]
    baseline_p_value: float | None
    baseline_paired_p_value: float | None
    overall: EstimateRecord
    ratings: EstimateRecord | None
    averages: AverageEstimates

    if TYPE_CHECKING:
        # The settings and answers, which follow from their own records.
        def __getattr__(self, key: str) -> Any: ...

    def __init__(
        self,
        scenario: Scenario,
        notes: Sequence[str] = (),
        origin: FileOrigin | None = None,
        checks: Checks | None = None,
    ) -> None:
        self._scenario, self._given_notes, self._origin, self._checks = scenario, notes, origin or FileOrigin(), checks
        self._report, remarks = checked_report(scenario, checks or Checks())
        self._reply = reply_of(self._report)
        for key in ReportReply.__struct_fields__:
            value = getattr(self._reply, key)
            setattr(self, key, _with_nones(value) if value is UNSET or key in ANSWER_KEYS else value)
        self.classes = Classes(self._reply.classes)
        self.notes = (*notes, *remarks)
        self.gates = self._report.gates

    def __reduce__(self) -> tuple[Any, ...]:
        return Report, (self._scenario, self._given_notes, self._origin, self._checks)

    @property
    def methods(self) -> str:
        """A paragraph on how the figures were made."""
        return methods_paragraph(self._report)

    def check(
        self,
        *,
        fail_under: Mapping[str, float | str] | None = None,
        fail_over: Mapping[str, float | str] | None = None,
        max_drop: Mapping[str, float | str] | None = None,
        baseline: "Report | str | os.PathLike[str] | None" = None,
        each_group: bool = False,
        unanswered: Literal["error", "skip"] = "error",
        judge: str | None = None,
        baseline_model: str | None = None,
        match: Mapping[object, object] | None = None,
    ) -> "Report":
        """Apply the command's gates, as in `check(fail_under={"recall:spam": 0.8})`. Raises GateError if one fails.

        Of several models, `judge` names the one to judge and `baseline_model` the earlier run's. `match` gives this
        run's name for each class that the earlier one calls otherwise.
        Returns this report with the gates' outcomes, and with the comparison if there is a baseline.
        """
        __tracebackhide__ = True
        limits = zip(KINDS, (fail_under, fail_over, max_drop), strict=True)
        gates = list(dict.fromkeys(gate for kind, given in limits for gate in gates_of(kind, given)))
        if not gates and (baseline is None or each_group):
            raise InputError("There is nothing to check. Give fail_under, fail_over or max_drop.", "fail_under")
        if unanswered not in ("error", "skip"):
            raise InputError('unanswered is "error" or "skip".', "unanswered")
        earlier, notes = None, list(self._given_notes)
        if isinstance(baseline, Report):
            earlier = Baseline(baseline._scenario, baseline._origin.name or baseline._scenario.title)
        elif baseline is not None:
            earlier, remarks = baseline_in(baseline, self._origin)
            notes += remarks
        if judge is None and self._origin.names_its_model(self._scenario):
            judge = ""
        names = {name_of(old): name_of(new) for old, new in dict(match or {}).items()}
        checks = Checks(gates, earlier, each_group, unanswered == "skip", judge, baseline_model, names, in_python=True)
        checked = Report(self._scenario, notes, self._origin, checks)
        if failures := [outcome.message for outcome in checked.gates if not outcome.passed]:
            raise GateError("\n".join([f"{wording.tally(checked.gates)}:", *failures]), checked)
        return checked

    def to_dict(self) -> dict[str, Any]:
        """The reply of /api/v1/report."""
        return as_dict(self._reply)

    def save(self, path: str | os.PathLike[str], *, all: bool = False) -> Path:
        """Write the export that the suffix names. `all` puts every metric in the rounded formats."""
        file = Path(path).expanduser()
        chosen = FORMATS.get(file.suffix.removeprefix(".").lower())
        if chosen is None:
            suffixes = ", ".join(f".{suffix}" for suffix in FORMATS)
            raise InputError(f"The name {quoted(file.name)} tells no format. End it with one of {suffixes}.", "path")
        write_whole(file, as_bytes(chosen.write(self._report, Display(open=frozenset([ALL_METRICS] if all else [])))))
        return file

    def link(self, base: str = "http://127.0.0.1:8000/", *, site: str | None = None) -> str:
        """The address of this report in a calculator that runs at `base`, or else on the static site at `site`.

        A site's link holds the report in its fragment, which the site's host is never sent.
        """
        query = link.marked(link.shareable(self._report.shown.results.scenario))
        if site is not None:
            return f"{site_address(site)}#{query}"
        return f"{base.partition('?')[0].rstrip('/')}/?{query}"

    def show(self, *, wait: bool | None = None) -> str:
        """Open the report in the calculator, which runs on this machine until Python exits. Returns its address.

        With `wait`, it returns on Ctrl+C. That is the default for a script in a terminal, which would else end at once.
        """
        address = self.link(background_address())
        open_browser(address)
        if _is_script_in_a_terminal() if wait is None else wait:
            print(f"Confusion matrix calculator: {address}\nPress Ctrl+C to go on.", flush=True)
            with suppress(KeyboardInterrupt):
                # On Windows, only a wait with a time limit can be interrupted.
                while not threading.Event().wait(0.5):
                    pass
        return address

    def __str__(self) -> str:
        return "\n".join([*(f"Note: {note}\n" for note in self.notes), terminal.text(self._report.shown, Display())])

    def __repr__(self) -> str:
        return f"<Report on {len(self.labels)} classes. {self.lead}>"

    def _repr_html_(self) -> str:
        from confusion_calculator.exports import pages

        return pages.notebook(self._report.shown, Display(), self.notes)


class GateError(AssertionError):
    """A gate failed. `report` has every gate's outcome, and can be saved."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message, report)
        self.report = report

    def __str__(self) -> str:
        return str(self.args[0])


def _is_script_in_a_terminal() -> bool:
    interactive = hasattr(sys, "ps1") or sys.flags.interactive
    return not interactive and sys.stdin is not None and sys.stdin.isatty()
