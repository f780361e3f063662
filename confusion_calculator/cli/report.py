"""confusion-calculator report: a file in, a report out."""

import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from confusion_calculator.cli.arguments import flag
from confusion_calculator.cli.output import tell, write_whole
from confusion_calculator.codecs import link
from confusion_calculator.codecs.baselines import read_baseline
from confusion_calculator.codecs.readings import (
    exported_link,
    names_one_model,
    notes_of,
    scenario_of,
    ways_out,
    with_ways_out,
)
from confusion_calculator.codecs.request import amended
from confusion_calculator.codecs.texts import parse_size, with_settings
from confusion_calculator.core.errors import InputError, Problems
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.queries import Query
from confusion_calculator.core.shell import shell_word
from confusion_calculator.core.typed import parse_count
from confusion_calculator.exports import terminal
from confusion_calculator.exports.formats import FORMATS, as_bytes
from confusion_calculator.reading import OPTIONS, Input, Question, Reading, ReadOptions, read_files
from confusion_calculator.report.gates.baseline import models_of
from confusion_calculator.report.gates.checks import Checks
from confusion_calculator.report.gates.judging import checked_report
from confusion_calculator.report.gates.rules import KINDS, Gate, parse_gate, parse_share
from confusion_calculator.scenario.display import ALL_METRICS
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import SETTINGS

# A read that takes less than this shows no progress.
_QUIET_SECONDS = 1.0


class _Progress:
    """Tells how far the reading has come, unless it is quick.

    A log gets a line each tenth of the way, and a terminal one moving line.
    """

    def __init__(self) -> None:
        self.started = time.monotonic()
        self.shown = -1

    def __call__(self, share: float) -> None:
        is_terminal = bool(sys.stderr and sys.stderr.isatty())
        percent = int(share * 100) if is_terminal else int(share * 10) * 10
        if percent > self.shown and time.monotonic() - self.started > _QUIET_SECONDS:
            self.shown = percent
            tell(f"Reading: {percent}%", "\r" if is_terminal and percent < 100 else "\n")


def _given(options: Namespace, keys: Iterable[str]) -> Query:
    """The texts of those of these flags that were given, as a query."""
    return {key: texts for key in keys if (texts := getattr(options, key))}


def _as_flags(key: str, value: str | list[str]) -> str:
    """A reading option as the user would type it, such as "--actual truth"."""
    if OPTIONS[key].kind == "switch":
        return flag(key if value == "true" else f"no_{key}")
    texts = [value] if isinstance(value, str) else value
    # A value that starts with a dash would be taken for a flag of its own.
    return " ".join(f"{flag(key)}{'=' if text.startswith('-') else ' '}{shell_word(text)}" for text in texts)


def _opened(file: str, stack: ExitStack) -> Input:
    """A file to read. Standard input or a pipe is first copied to a temporary one, which lasts as long as `stack`."""
    if file != "-" and Path(file).is_file():
        return Input(_name(file), Path(file))
    # The readers seek, which a pipe cannot.
    from confusion_calculator.reading.sources.spooling import spooled

    try:
        with open(sys.stdin.fileno() if file == "-" else file, "rb", closefd=file != "-") as stream:
            return Input(_name(file) or "standard input", stack.enter_context(spooled(stream)))
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None


def _read(file: Input, truth: Input | None, read_options: ReadOptions) -> Reading:
    """Read a file, joined to any file of actual classes. A question becomes an error that offers flags."""
    read_options = replace(read_options, max_bytes=None, on_progress=_Progress())
    try:
        return (
            read_files([file, truth], replace(read_options, truth="2"))
            if truth and read_options.truth
            else read_files([file], read_options)
        )
    except Question as question:
        raise InputError(with_ways_out(question, _as_flags, " ")) from None


def _name(file: str) -> str:
    """A file's name as a report shows it. Empty for standard input."""
    return "" if file == "-" else tidy_label(Path(file).name)


def _scenario(reading: Reading, options: Namespace) -> Scenario:
    """The scenario of what was read, with the settings and questions that the flags give."""
    problems = Problems()
    scenario = with_settings(
        scenario_of(reading, _name(options.file), swapped=options.swap_axes), _given(options, SETTINGS), problems
    )
    if problems:
        raise problems[0]
    goal = _goal(options.goal) if options.goal else None
    questions = {"goal": goal, "population": _population(options), "flagged": _flagged(options)}
    return amended(scenario, {"title": options.title, "group_metric": options.group_metric, **questions})


def _population(options: Namespace) -> dict[str, object] | None:
    """Parse --sizes, given in order as "1,99" or once for each class as "Spam=1", with --population."""
    if not options.sizes:
        if options.population:
            raise InputError("--population needs the classes' real sizes. Add --sizes.")
        return None
    named = [text.rpartition("=") for text in options.sizes]
    names = [name for name, _, _ in named]
    if all(names) and len(set(names)) == len(names):
        sizes: object = {name: parse_size(size, "sizes") for name, _, size in named}
    elif any(names):
        raise InputError("Give --sizes once for each class as NAME=SIZE, or once for all in order, as in 1,99.")
    else:
        sizes = [parse_size(size, "sizes") for size in ",".join(options.sizes).split(",")]
    return {"of": options.population or "actual", "sizes": sizes}


def _flagged(options: Namespace) -> dict[str, int] | None:
    """Parse --flagged and --of, which go together."""
    if bool(options.flagged) != bool(options.of):
        raise InputError("The true rate needs both --flagged and --of.")
    return {"count": parse_count(options.flagged), "of": parse_count(options.of)} if options.flagged else None


def _match(texts: Iterable[str]) -> dict[str, str]:
    """Parse each --match, "OLD=NEW", into the earlier run's class and this run's."""
    pairs = [text.partition("=")[::2] for text in texts]
    if not all(map(all, pairs)):
        raise InputError("--match takes the earlier run's class and this run's, as in Ham=\"Not spam\".")
    return dict(pairs)


def _goal(text: str) -> dict[str, str | float]:
    """Parse --goal, such as "recall=0.9" or "miss_cost=10,false_alarm_cost=1"."""
    parts = (part.strip().partition("=") for part in text.lower().split(","))
    return {key: value if key == "best" else parse_share(value, "goal") for key, _, value in parts}


def _write(data: bytes, path: str | None) -> None:
    """Write the report to a file or to standard output. A reader that stops early, as `head` does, is no error."""
    try:
        if path:
            write_whole(Path(path), data)
        else:
            sys.stdout.buffer.write(data)
            sys.stdout.flush()
    except BrokenPipeError:
        pass
    except OSError as error:
        raise InputError(f"Cannot write {path or 'the report'}: {error.strerror}.") from None


def _gates(options: Namespace) -> list[Gate]:
    """Parse the gates, each once, and refuse flags that lack the baseline or the gate that they need."""
    gates = [parse_gate(kind, text, flag(kind)) for kind in KINDS for text in getattr(options, kind)]
    if options.max_drop and options.baseline is None:
        raise InputError("--max-drop needs an earlier run. Give its file with --baseline.")
    for key in ("each_group", "unanswered"):
        if getattr(options, key) and not gates:
            raise InputError(f"{flag(key)} needs a gate to apply to. Add --fail-under, --fail-over or --max-drop.")
    return list(dict.fromkeys(gates))


def _check_files(options: Namespace) -> None:
    """Refuse inputs and outputs that cannot work, before anything is read."""
    if options.format == "xlsx" and not options.output and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown in a terminal. Add --output report.xlsx.")
    if options.baseline == "":
        raise InputError("--baseline is empty. Give it the earlier run's file.")
    if options.truth and not options.truth[-1]:
        raise InputError("--truth is empty. Give it the file of actual classes.")
    files = [options.file, options.baseline, *(options.truth or ())]
    if options.file == options.baseline == "-":
        raise InputError("Standard input can hold this run or the baseline, but not both.")
    if files.count("-") > 1:
        raise InputError("Standard input can hold the predictions or the truth, but not both.")
    if not options.output:
        return
    output = Path(options.output)
    for file in set(files) - {"-", None}:
        if output.exists() and Path(file).exists() and output.samefile(file):
            raise InputError("The report would overwrite a file that it is made from. Choose another --output.")


def _shows_once(options: Namespace) -> bool:
    """Whether the text report, which ends with the failures, goes where standard error does."""
    try:
        out, error = (os.fstat(stream.fileno()) for stream in (sys.stdout, sys.stderr))
        # On Windows, pipes and consoles have no inode number by which to tell them apart.
        together = os.path.samestat(out, error) if out.st_ino else sys.stdout.isatty() and sys.stderr.isatty()
    except (OSError, ValueError, AttributeError):
        return False
    return together and options.format == "text" and not options.output


def run(options: Namespace) -> int:
    """Read the file, judge any gates and write the report. The exit status is 1 if a gate failed, and else 0."""
    read_options, swapped = ReadOptions.from_query(_given(options, OPTIONS)), options.swap_axes
    if options.each_group and options.baseline and read_options.bands not in (None, "0"):
        raise InputError("Two runs would be cut into different bands. Give both files a column of the same bands.")
    if options.each_group and read_options.by and not read_options.bands:
        # A band could hide a failing group.
        read_options = replace(read_options, bands="0")
    judge = options.judge or ("" if names_one_model(read_options) else None)
    skip_unanswered, match = options.unanswered == "skip", _match(options.match)
    checks = Checks(
        _gates(options), None, options.each_group, skip_unanswered, judge, options.baseline_model or None, match
    )
    _check_files(options)
    with ExitStack() as stack:
        truth = _opened(read_options.truth, stack) if read_options.truth else None
        reading = _read(_opened(options.file, stack), truth, read_options)
        scenario, notes = _scenario(reading, options), notes_of(reading, swapped=swapped, judged=options.judge)
        if options.baseline:
            read = partial(_read, _opened(options.baseline, stack), truth)
            baseline, remarks = read_baseline(Path(options.baseline), read_options, read, swapped=swapped)
            checks, notes = replace(checks, baseline=baseline), notes + remarks
    report, remarks = checked_report(scenario, checks)
    display = link.display_in(exported_link(reading) or {})
    display = replace(display, open=display.open | {ALL_METRICS}) if options.all else display
    report, export_format = replace(report, repeatable=True), FORMATS.get(options.format)
    written = export_format.write(report, display) if export_format else terminal.text(report.shown, display)
    choices = dict(reading.doubts)
    for note in notes + remarks:
        tell("\n".join([f"Note: {note}", *ways_out(choices.get(note, ()), _as_flags, " ")]))
    _write(as_bytes(written), options.output)
    failures = [outcome for outcome in report.gates if not outcome.passed]
    model = report.results.scenario.run.name
    opening = f"Failed for {model}" if len(models_of(scenario)) > 1 and model else "Failed"
    if not _shows_once(options):
        for outcome in failures:
            tell(f"{opening}: {outcome.message}")
    return 1 if failures else 0
