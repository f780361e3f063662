"""An earlier run from its file, for the command and the library."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from confusion_calculator.codecs.readings import scenario_of
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.reading import Reading, ReadOptions
from confusion_calculator.report.gates.baseline import Baseline
from confusion_calculator.report.gates.figures import Areas
from confusion_calculator.report.gates.rules import AREAS


def read_baseline(
    path: Path, how: ReadOptions, read: Callable[[ReadOptions], Reading], *, swapped: bool = False
) -> tuple[Baseline, list[str]]:
    """Cases are read as this run's were. A finished matrix has no columns for those options to choose among."""
    try:
        reading = read(how)
    except InputError as problem:
        reading = _as_a_matrix(read, problem)
    name = "standard input" if str(path) == "-" else tidy_label(path.name)
    swapped = swapped and bool(reading.axes_assumed or reading.columns)
    scenario = scenario_of(reading, path.name, swapped=swapped)
    notes = [*reading.notes, *["Then the axes were swapped, as asked."] * swapped]
    baseline = Baseline(scenario, name, _stated_areas(path) if reading.link else {})
    return baseline, [f"In the baseline: {note}" for note in notes]


def _as_a_matrix(read: Callable[[ReadOptions], Reading], problem: InputError) -> Reading:
    with suppress(InputError):
        if (reading := read(ReadOptions(max_bytes=None))).columns is None:
            return reading
    raise InputError(f"In the baseline: {problem.message}", "baseline")


def _stated_areas(path: Path) -> Areas:
    with suppress(OSError, ValueError, LookupError, TypeError):
        body = json.loads(path.read_bytes() if path.is_file() else b"")
        stated = {"": {key: body["scores"][key]["value"] for key in AREAS}} | body.get("group_areas", {})
        return {name: {key: float(own[key]) for key in AREAS if 0 <= own[key] <= 1} for name, own in stated.items()}
    return {}
