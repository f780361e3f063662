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

_QUIET_SECONDS = 1.0


class _Progress:
    """Silent for a quick read. A log gets a line each tenth of the way, and a terminal one moving line."""

    def __init__(self) -> None:
        self.started = time.monotonic()
        self.shown = -1

    def __call__(self, share: float) -> None:
        live = bool(sys.stderr and sys.stderr.isatty())
        percent = int(share * 100) if live else int(share * 10) * 10
        if percent > self.shown and time.monotonic() - self.started > _QUIET_SECONDS:
            self.shown = percent
            tell(f"Reading: {percent}%", "\r" if live and percent < 100 else "\n")


def _given(options: Namespace, keys: Iterable[str]) -> Query:
    return {key: texts for key in keys if (texts := getattr(options, key))}


def _as_flags(key: str, value: str | list[str]) -> str:
    if OPTIONS[key].kind == "switch":
        return flag(key if value == "true" else f"no_{key}")
    texts = [value] if isinstance(value, str) else value
    # A value that starts with a dash would be taken for a flag of its own.
    return " ".join(f"{flag(key)}{'=' if text.startswith('-') else ' '}{shell_word(text)}" for text in texts)


def _opened(file: str, stack: ExitStack) -> Input:
    if file != "-" and Path(file).is_file():
        return Input(_name(file), Path(file))
    # The readers seek, which a pipe cannot.
    from confusion_calculator.reading.sources.spooling import spooled

    try:
        with open(sys.stdin.fileno() if file == "-" else file, "rb", closefd=file != "-") as stream:
            return Input(_name(file) or "standard input", stack.enter_context(spooled(stream)))
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None


def _read(file: Input, truth: Input | None, how: ReadOptions) -> Reading:
    how = replace(how, max_bytes=None, on_progress=_Progress())
    try:
        return read_files([file, truth], replace(how, truth="2")) if truth and how.truth else read_files([file], how)
    except Question as question:
        raise InputError(with_ways_out(question, _as_flags, " ")) from None


def _name(file: str) -> str:
    return "" if file == "-" else tidy_label(Path(file).name)


def _scenario(reading: Reading, options: Namespace) -> Scenario:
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
    if not options.sizes:
        if options.population:
            raise InputError("--population needs the classes' real sizes. Add --sizes.")
        return None
    named = [text.rpartition("=") for text in options.sizes]
    if all(name for name, _, _ in named) and len({name for name, _, _ in named}) == len(named):
        sizes: object = {name: parse_size(size, "sizes") for name, _, size in named}
    elif any(name for name, _, _ in named):
        raise InputError("Give --sizes once for each class as NAME=SIZE, or once for all in order, as in 1,99.")
    else:
        sizes = [parse_size(size, "sizes") for size in ",".join(options.sizes).split(",")]
    return {"of": options.population or "actual", "sizes": sizes}


def _flagged(options: Namespace) -> dict[str, int] | None:
    if bool(options.flagged) != bool(options.of):
        raise InputError("The true rate needs both --flagged and --of.")
    return {"count": parse_count(options.flagged), "of": parse_count(options.of)} if options.flagged else None


def _match(texts: Iterable[str]) -> dict[str, str]:
    pairs = [text.partition("=")[::2] for text in texts]
    if not all(map(all, pairs)):
        raise InputError("--match takes the earlier run's class and this run's, as in Ham=\"Not spam\".")
    return dict(pairs)


def _goal(text: str) -> dict[str, str | float]:
    parts = (part.strip().partition("=") for part in text.lower().split(","))
    return {key: value if key == "best" else parse_share(value, "goal") for key, _, value in parts}


def _write(data: bytes, path: str | None) -> None:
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
    gates = [parse_gate(kind, text, flag(kind)) for kind in KINDS for text in getattr(options, kind)]
    if options.max_drop and options.baseline is None:
        raise InputError("--max-drop needs an earlier run. Give its file with --baseline.")
    for key in (key for key in ("each_group", "unanswered") if getattr(options, key) and not gates):
        raise InputError(f"{flag(key)} needs a gate to apply to. Add --fail-under, --fail-over or --max-drop.")
    return list(dict.fromkeys(gates))


def _check_files(options: Namespace) -> None:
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
    for file in set(files) - {"-", None} if options.output else ():
        if Path(options.output).exists() and Path(file).exists() and Path(options.output).samefile(file):
            raise InputError("The report would overwrite a file that it is made from. Choose another --output.")


def _shows_once(options: Namespace) -> bool:
    """Whether the text report, which ends with the failures, goes where standard error does."""
    try:
        out, error = (os.fstat(stream.fileno()) for stream in (sys.stdout, sys.stderr))
        # On Windows, no pipe or console has a number of its own to be told by.
        together = os.path.samestat(out, error) if out.st_ino else sys.stdout.isatty() and sys.stderr.isatty()
    except (OSError, ValueError, AttributeError):
        return False
    return together and options.format == "text" and not options.output


def run(options: Namespace) -> int:
    how, swapped = ReadOptions.from_query(_given(options, OPTIONS)), options.swap_axes
    if options.each_group and options.baseline and how.bands not in (None, "0"):
        raise InputError("Two runs would be cut into different bands. Give both files a column of the same bands.")
    if options.each_group and how.by and not how.bands:
        # A band could hide a failing group.
        how = replace(how, bands="0")
    judge = options.judge or ("" if names_one_model(how) else None)
    skip, match = options.unanswered == "skip", _match(options.match)
    checks = Checks(_gates(options), None, options.each_group, skip, judge, options.baseline_model or None, match)
    _check_files(options)
    with ExitStack() as stack:
        truth = _opened(how.truth, stack) if how.truth else None
        reading = _read(_opened(options.file, stack), truth, how)
        scenario, notes = _scenario(reading, options), notes_of(reading, swapped=swapped, judged=options.judge)
        if options.baseline:
            read = partial(_read, _opened(options.baseline, stack), truth)
            baseline, remarks = read_baseline(Path(options.baseline), how, read, swapped=swapped)
            checks, notes = replace(checks, baseline=baseline), notes + remarks
    report, remarks = checked_report(scenario, checks)
    display = link.display_in(exported_link(reading) or {})
    display = replace(display, open=display.open | {ALL_METRICS}) if options.all else display
    report, chosen = replace(report, repeatable=True), FORMATS.get(options.format)
    written = chosen.write(report, display) if chosen else terminal.text(report.shown, display)
    choices = dict(reading.doubts)
    for note in notes + remarks:
        tell("\n".join([f"Note: {note}", *ways_out(choices.get(note, ()), _as_flags, " ")]))
    _write(as_bytes(written), options.output)
    failures = [outcome for outcome in report.gates if not outcome.passed]
    several = len(models_of(scenario)) > 1 and report.results.scenario.run.name
    for outcome in () if _shows_once(options) else failures:
        tell(f"Failed{f' for {several}' if several else ''}: {outcome.message}")
    return 1 if failures else 0
