"""An earlier run from its file, for the command and the library."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from confusion_calculator.codecs.readings import SWAPPED_NOTE, scenario_of
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.reading import Reading, ReadOptions
from confusion_calculator.report.gates.baseline import Baseline
from confusion_calculator.report.gates.figures import Exported
from confusion_calculator.report.gates.rules import AREAS


def read_baseline(
    path: Path, how: ReadOptions, read: Callable[[ReadOptions], Reading], *, swapped: bool = False
) -> tuple[Baseline, list[str]]:
    """Read an earlier run, and return it with notes on the reading.

    Cases are read with this run's options. If that fails, the file is tried as a finished matrix, which has no columns
    for those options to choose among.
    """
    try:
        reading = read(how)
    except InputError as problem:
        reading = _as_a_matrix(read, problem)
    name = "standard input" if str(path) == "-" else tidy_label(path.name)
    swapped = swapped and bool(reading.axes_assumed or reading.columns)
    scenario = scenario_of(reading, path.name, swapped=swapped)
    notes = [*reading.notes, SWAPPED_NOTE] if swapped else reading.notes
    baseline = Baseline(scenario, name, _exported(path) if reading.link else Exported())
    return baseline, [f"In the baseline: {note}" for note in notes]


def _as_a_matrix(read: Callable[[ReadOptions], Reading], problem: InputError) -> Reading:
    """Read the file without options, and raise the first reading's problem unless it is a finished matrix."""
    with suppress(InputError):
        if (reading := read(ReadOptions(max_bytes=None))).columns is None:
            return reading
    raise InputError(f"In the baseline: {problem.message}", "baseline")


def _exported(path: Path) -> Exported:
    """The figures that a JSON export states for gates. Any other file gives an empty record."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        body = json.loads(path.read_bytes() if path.is_file() else b"")
        if "scores" in body:
            areas = {key: body["scores"][key]["value"] for key in AREAS}
            body["group_areas"] = {"": areas} | body.get("group_areas", {})
        return msgspec.convert(body, Exported)
    return Exported()
