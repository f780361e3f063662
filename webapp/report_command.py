"""confusion-calculator report: a file in, a report out."""

import io
import shutil
import sys
import time
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.typed import parse_counts
from confusion_calculator.reading import ClassSizesQuestion, ColumnsQuestion, Reading, ReadOptions, read_file
from webapp import edits, link
from webapp.draft import Draft, whole_scenario
from webapp.exports import FORMATS, documents
from webapp.gates import failure, parse_gate
from webapp.report import build_report
from webapp.scenario import Scenario, find_positive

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


def _read(options: Namespace) -> Reading:
    sizes = options.class_sizes and tuple(parse_counts(options.class_sizes))
    choices = {key: getattr(options, key) for key in ("actual", "predicted", "second", "count", "sheet")}
    how = ReadOptions(
        **choices,
        keep_totals=options.keep_totals,
        exact_names=options.exact_names,
        class_sizes=sizes or None,
        max_bytes=None,
        on_progress=_Progress(),
    )
    try:
        if options.file != "-" and Path(options.file).is_file():
            return read_file(Path(options.file), how)
        # The readers seek, which a pipe cannot.
        with TemporaryDirectory() as folder:
            path = Path(folder, "input")
            source = sys.stdin.fileno() if options.file == "-" else options.file
            with io.FileIO(source, closefd=options.file != "-") as stream, path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            return read_file(path, how)
    except ColumnsQuestion as question:
        way = 'Use --actual COL and --predicted COL, and for counts --count COL or --count "".'
        raise InputError(f"{question.message} {way}") from None
    except ClassSizesQuestion as question:
        wanted = "the total" if question.of == "total" else f"sizes in the order {', '.join(question.labels)}"
        raise InputError(f"{question.message} Use --class-sizes with {wanted}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {options.file}: {error.strerror}.") from None


def _draft(reading: Reading, options: Namespace) -> Draft:
    draft = edits.with_reading(Draft.of(Scenario(reading.matrix)), reading)
    if options.swap_axes:
        draft = edits.swap_axes(draft)
    if options.positive is not None:
        positive = find_positive(tidy_label(options.positive), draft.names)
        draft = replace(draft, positive=positive if draft.size == 2 else None)
    draft = link.with_settings(draft, {key: value for key in link.SETTINGS if (value := getattr(options, key))})
    return draft.opened("all") if options.all else draft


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
    report = build_report(whole_scenario(draft))
    failures = [found for gate in gates if (found := failure(gate, report.results))]
    written = (documents.text if options.format == "text" else FORMATS[options.format].write)(report, draft.view)
    _write(written if isinstance(written, bytes) else written.encode(), options.output)
    swapped = ["Then the axes were swapped, as asked."] if options.swap_axes else []
    for note in (*reading.notes, *edits.roles_of_models(reading), *swapped):
        print(f"Note: {note}", file=sys.stderr)
    for found in failures:
        print(f"Failed{' for A' if reading.second else ''}: {found}", file=sys.stderr)
    return 1 if failures else 0
