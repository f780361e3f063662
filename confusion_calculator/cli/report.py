"""confusion-calculator report: a file in, a report out."""

import io
import shlex
import shutil
import sys
import time
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile

from confusion_calculator.cli.arguments import flag
from confusion_calculator.cli.gates import failures_of, parse_gate, parse_share
from confusion_calculator.codecs.draft import Draft
from confusion_calculator.codecs.readings import draft_of, exact_scenario, notes_of, with_ways_out
from confusion_calculator.codecs.request import amended
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.queries import Query
from confusion_calculator.exports import documents
from confusion_calculator.exports.formats import FORMATS, as_bytes
from confusion_calculator.reading import OPTIONS, Question, Reading, ReadOptions, read_file
from confusion_calculator.report.report import build_report
from confusion_calculator.scenario.settings import SETTINGS
from confusion_calculator.scenario.view import ALL_METRICS

_QUIET_SECONDS = 1.0


class _Progress:
    """Silent for a quick read. A log gets a line each tenth of the way, and a terminal one moving line."""

    def __init__(self) -> None:
        self.started = time.monotonic()
        self.shown = -1

    def __call__(self, share: float) -> None:
        live = sys.stderr.isatty()
        percent = int(share * 100) if live else int(share * 10) * 10
        if percent > self.shown and time.monotonic() - self.started > _QUIET_SECONDS:
            self.shown = percent
            print(f"Reading: {percent}%", end="\r" if live and percent < 100 else "\n", file=sys.stderr, flush=True)


def _given(options: Namespace, keys: Iterable[str]) -> Query:
    return {key: texts for key in keys if (texts := getattr(options, key))}


def _as_flags(key: str, value: str | list[str]) -> str:
    if OPTIONS[key].kind == "switch":
        return flag(key if value == "true" else f"no_{key}")
    texts = [value] if isinstance(value, str) else value
    # A value that starts with a dash would be taken for a flag of its own.
    return " ".join(f"{flag(key)}{'=' if text.startswith('-') else ' '}{shlex.quote(text)}" for text in texts)


def _read(options: Namespace) -> Reading:
    how = replace(ReadOptions.from_query(_given(options, OPTIONS)), max_bytes=None, on_progress=_Progress())
    try:
        if options.file != "-" and Path(options.file).is_file():
            return read_file(Path(options.file), how)
        # The readers seek, which a pipe cannot.
        source = sys.stdin.fileno() if options.file == "-" else options.file
        with io.FileIO(source, closefd=options.file != "-") as stream, TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            return read_file(copy, how)
    except Question as question:
        raise InputError(with_ways_out(question, _as_flags, " ")) from None
    except OSError as error:
        raise InputError(f"Cannot read {options.file}: {error.strerror}.") from None


def _draft(reading: Reading, options: Namespace) -> Draft:
    name = None if options.file == "-" else Path(options.file).name
    draft = draft_of(reading, name, swapped=options.swap_axes).with_settings(_given(options, SETTINGS))
    if options.positive:
        draft = draft.with_positive(reading.positive or "")
    return draft.opened(ALL_METRICS) if options.all else draft


def _goal(text: str) -> dict[str, str | float]:
    parts = (part.strip().partition("=") for part in text.lower().split(","))
    return {key: value if key == "best" else parse_share(value, "goal") for key, _, value in parts}


def _write(data: bytes, path: str | None) -> None:
    try:
        if path:
            Path(path).write_bytes(data)
        else:
            sys.stdout.buffer.write(data)
            sys.stdout.flush()
    except BrokenPipeError:
        pass
    except OSError as error:
        raise InputError(f"Cannot write {path or 'the report'}: {error.strerror}.") from None


def run(options: Namespace) -> int:
    gates = [parse_gate(text) for text in options.fail_under]
    if options.format == "xlsx" and not options.output and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown in a terminal. Add --output report.xlsx.")
    reading = _read(options)
    if (
        options.output
        and Path(options.output).exists()
        and options.file != "-"
        and Path(options.output).samefile(options.file)
    ):
        raise InputError("The report would overwrite the file that it is made from. Choose another --output.")
    draft = _draft(reading, options)
    scenario = exact_scenario(draft, reading)
    report = build_report(amended(scenario, {"goal": _goal(options.goal)}) if options.goal else scenario)
    failures = failures_of(gates, report.results, skip_unanswered=options.unanswered == "skip")
    written = (documents.text if options.format == "text" else FORMATS[options.format].write)(report, draft.view)
    _write(as_bytes(written), options.output)
    for note in notes_of(reading, swapped=options.swap_axes):
        print(f"Note: {note}", file=sys.stderr)
    for found in failures:
        print(f"Failed{' for A' if reading.second else ''}: {found}", file=sys.stderr)
    return 1 if failures else 0
