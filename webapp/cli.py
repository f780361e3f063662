"""The confusion-calculator command: serve the page, or report on a file."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_UPLOAD_BYTES, MEGABYTE

REPORT_FORMATS = ("text", "json", "csv", "xlsx", "md", "tex", "svg", "html")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def _within(low: int, high: int, what: str, text: str) -> int:
    if not (text.isascii() and text.isdigit() and low <= int(text) <= high):
        raise argparse.ArgumentTypeError(f"{what} is a whole number from {low} to {high}")
    return int(text)


def parser() -> argparse.ArgumentParser:
    most = MAX_UPLOAD_BYTES // MEGABYTE
    top = _Parser(prog="confusion-calculator", description="Serves the calculator and opens it in your browser.")
    add = top.add_argument
    add("--version", action="version", version=version("confusion-calculator"))
    add("--host", default="127.0.0.1", help="address to listen on (default: 127.0.0.1)")
    add("--port", type=lambda text: _within(0, 65535, "a port", text), help="default: 8000, or the next free one")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--allow-host", action="append", default=[], metavar="NAME", help="also answer to this host name")
    add("--url-prefix", default="", metavar="/PATH", help="serve under this path, behind a proxy")
    add(
        "--max-upload-mb",
        type=lambda text: _within(1, most, "the limit", text),
        default=most,
        metavar="MB",
        help=f"lower the upload limit (default: {most})",
    )

    about = "Reads a matrix, or predictions with one row for each case, and prints a report."
    add = (
        top.add_subparsers(dest="command").add_parser("report", help="report on a file", description=about).add_argument
    )
    add("file", metavar="FILE", help="any file that the page reads, or - for standard input")
    add("--format", choices=REPORT_FORMATS, default="text")
    add("--output", "-o", metavar="PATH", help="write to this file instead of standard output")
    add(
        "--fail-under",
        action="append",
        default=[],
        metavar="METRIC=VALUE",
        help="exit 1 if a figure is lower or undefined: macro_f1=0.8, recall:Spam=0.9, accuracy.low=85%%",
    )
    add("--all", action="store_true", help="list every metric in text, md, tex and html")
    add("--actual", metavar="COL", help="the column of actual labels")
    add("--predicted", metavar="COL", help="the column of predicted labels")
    add("--second", metavar="COL", help="a second model's column, for a paired comparison")
    add("--count", metavar="COL", help="the column that says how many cases a row stands for")
    add("--sheet", metavar="NAME", help="the workbook's sheet")
    add("--class-sizes", metavar="N,N", help="cases in each class, for a matrix of shares")
    add("--keep-totals", action="store_true", help="keep a last row and column that look like totals")
    add("--exact-names", action="store_true", help="keep names apart that differ only in case or spacing")
    add("--swap-axes", action="store_true", help="swap actual and predicted after reading")
    add("--positive", metavar="NAME", help="the positive class of two")
    add("--beta", help="for F-beta (default: 1)")
    add("--confidence", help="default: 0.95")
    add("--interval", choices=("wilson", "exact"))
    add("--margin-points", metavar="POINTS", help="the margin that more cases should reach (default: 5)")
    add("--vocabulary", choices=("ml", "medicine", "mapping"))
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    # Imports come late so that --help answers at once and a report never loads Flask.
    try:
        options = parser().parse_args(arguments)
        if options.command == "report":
            from webapp.report_command import run

            return run(options)
        from webapp.web.server import serve

        serve(
            options.host,
            options.port,
            open_browser=not options.no_browser,
            allowed_hosts=options.allow_host,
            url_prefix=options.url_prefix,
            max_upload=options.max_upload_mb * MEGABYTE,
        )
    except InputError as error:
        print(f"confusion-calculator: {error.message}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
