"""Reading a file for Python: a question comes back as an error that names the keywords which answer it."""

import os
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from confusion_calculator.codecs.baselines import read_baseline
from confusion_calculator.codecs.readings import with_ways_out
from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import OPTIONS, Question, Reading, ReadOptions, read_file
from confusion_calculator.report.gates.baseline import Baseline


@dataclass(frozen=True)
class Origin:
    """A report's file and how it was read, which is how its baseline will be."""

    name: str = ""
    how: ReadOptions = field(default_factory=ReadOptions)
    swapped: bool = False


def existing_file(path: str | os.PathLike[str], keyword: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{keyword} must name a file, and this is a {type(path).__name__}.", keyword)
    file = Path(path).expanduser()
    if not file.is_file():
        raise InputError(f"There is no file at {file}.", keyword)
    return file


def read(file: Path, how: ReadOptions) -> Reading:
    try:
        return read_file(file, replace(how, max_bytes=None))
    except Question as question:
        raise InputError(with_ways_out(question, _keyword, ", "), question.field) from None


def baseline_in(path: str | os.PathLike[str], origin: Origin) -> tuple[Baseline, list[str]]:
    file = existing_file(path, "baseline")
    return read_baseline(file, origin.how, partial(read, file), swapped=origin.swapped)


def _keyword(key: str, value: str | list[str]) -> str:
    return f"{key}={value == 'true' if OPTIONS[key].kind == 'switch' else value!r}"
