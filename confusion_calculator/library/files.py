"""Reading for Python: a question comes back as an error that names the keywords which answer it."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from confusion_calculator.codecs.baselines import read_baseline
from confusion_calculator.codecs.readings import names_one_model, with_ways_out
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.reading import OPTIONS, Input, Question, Reading, ReadOptions, read_files
from confusion_calculator.report.gates.baseline import Baseline
from confusion_calculator.scenario.scenario import Scenario


@dataclass(frozen=True)
class FileOrigin:
    """A report's file and how it was read, which is how its baseline will be."""

    name: str = ""
    how: ReadOptions = field(default_factory=ReadOptions)
    swapped: bool = False
    truth: Input | None = None

    def names_its_model(self, scenario: Scenario) -> bool:
        """Whether it is settled which model the gates judge.

        The options may name it. Counts that were given as the report's own, beside others to compare with, need no
        name.
        """
        return names_one_model(self.how) or not (
            self.name or scenario.run.cases.origin.columns or len(scenario.run.cases.models) > 1
        )


def existing_file(path: str | os.PathLike[str], keyword: str) -> Path:
    """The path of a file that exists. Errors call it by `keyword`."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{keyword} must name a file, and this is a {type(path).__name__}.", keyword)
    file = Path(path).expanduser()
    if not file.is_file():
        raise InputError(f"There is no file at {file}.", keyword)
    return file


Read = Callable[[ReadOptions], Reading]


def truth_in(truth: object) -> Input:
    """The actual classes, in a file or a data frame."""
    if isinstance(truth, str | os.PathLike):
        file = existing_file(truth, "truth")
        return Input(tidy_label(file.name), file)
    from confusion_calculator.library.frames import grid_of

    return Input("truth", grid_of(truth, "truth"))


def read_whole(file: Path, truth: Input | None, how: ReadOptions) -> Reading:
    """Read a file of any size, with the actual classes from `truth` if the options ask for them."""
    inputs = [Input(tidy_label(file.name), file), *([truth] if truth and how.truth else [])]
    return read_files(inputs, replace(how, max_bytes=None))


def read_in_memory(frame: object, truth: Input | None, how: ReadOptions) -> Reading:
    """Read a data frame of any size, as `read_whole` reads a file."""
    from confusion_calculator.library.frames import read_frame

    return read_frame(frame, truth, replace(how, max_bytes=None))


def answered(read: Read, how: ReadOptions) -> Reading:
    """Read with these options. A question becomes an InputError that lists the keywords which answer it."""
    try:
        return read(how)
    except Question as question:
        raise _as_error(question) from None


def sized_classes(read: Read, how: ReadOptions) -> tuple[str, ...]:
    """The classes of a matrix of shares, in the order in which their sizes are asked for."""
    try:
        read(replace(how, shares=True))
    except Question as question:
        if question.sizes:
            return question.sizes.labels
        raise _as_error(question) from None
    except InputError as fault:
        if fault.field != "shares":
            raise
    raise InputError("class_sizes needs a matrix of shares that does not give its sizes. Leave it out.", "class_sizes")


def baseline_in(path: str | os.PathLike[str], origin: FileOrigin) -> tuple[Baseline, list[str]]:
    """Read an earlier run from a file as the report's own was read, and return it with notes."""
    file = existing_file(path, "baseline")
    read = partial(answered, partial(read_whole, file, origin.truth))
    return read_baseline(file, origin.how, read, swapped=origin.swapped)


def _as_error(question: Question) -> InputError:
    return InputError(with_ways_out(question, _keyword, ", "), question.field)


def _keyword(key: str, value: str | list[str]) -> str:
    """One reading option as a Python keyword, such as actual='truth' or shares=True."""
    return f"{key}={value == 'true' if OPTIONS[key].kind == 'switch' else value!r}"
