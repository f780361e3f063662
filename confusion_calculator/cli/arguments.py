"""The command's flags. Those for reading and for settings follow from their records."""

import argparse
from typing import NoReturn

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_UPLOAD_BYTES, MEGABYTE
from confusion_calculator.core.version import VERSION
from confusion_calculator.exports.formats import FORMATS
from confusion_calculator.reading import OPTIONS
from confusion_calculator.scenario.settings import SETTINGS


class _Parser(argparse.ArgumentParser):
    """A parser that raises its errors, so that they are told as all others are."""

    def error(self, message: str) -> NoReturn:
        """Raise an `InputError` in place of printing the usage and exiting."""
        raise InputError(f"{message}. See {self.prog} --help.")


def _within(low: int, high: int, what: str, text: str) -> int:
    """Parse a whole number from `low` to `high`. `what` names it in the error."""
    if not (text.isascii() and text.isdigit() and low <= int(text) <= high):
        raise argparse.ArgumentTypeError(f"{what} is a whole number from {low} to {high}")
    return int(text)


def flag(key: str) -> str:
    """The flag for an option's key: "max_drop" gives "--max-drop"."""
    return f"--{key.replace('_', '-')}"


def _help(text: str) -> str:
    """A sentence in argparse's style: no capital, no full stop, and "%" escaped."""
    return text[0].lower() + text[1:].removesuffix(".").replace("%", "%%")


def parser() -> argparse.ArgumentParser:
    """The parser of the command, which serves the page, and of its subcommand `report`."""
    most_megabytes = MAX_UPLOAD_BYTES // MEGABYTE
    top = _Parser(prog="confusion-calculator", description="Serves the calculator and opens it in your browser.")
    add = top.add_argument
    add("--version", action="version", version=VERSION)
    add("--host", default="127.0.0.1", help="address to listen on (default: 127.0.0.1)")
    add("--port", type=lambda text: _within(0, 65535, "a port", text), help="default: 8000, or the next free one")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--allow-host", action="append", default=[], metavar="NAME", help="also answer to this host name")
    add("--url-prefix", default="", metavar="/PATH", help="serve under this path, behind a proxy")
    add("--site", metavar="URL", help="have Copy link point at the static site there, so that others can open it")
    add(
        "--max-upload-mb",
        type=lambda text: _within(1, most_megabytes, "the limit", text),
        default=most_megabytes,
        metavar="MB",
        help=f"lower the upload limit (default: {most_megabytes})",
    )

    about = "Reads a matrix, or predictions with one row for each case, and prints a report."
    add = (
        top.add_subparsers(dest="command").add_parser("report", help="report on a file", description=about).add_argument
    )
    add("file", metavar="FILE", help="any file that the page reads, or - for standard input")
    add("--format", choices=("text", *FORMATS), default="text", help="the kind of report (default: text)")
    add("--output", "-o", metavar="PATH", help="write to this file instead of standard output")
    add("--title", metavar="TEXT", help="a name for the report")
    add(
        "--fail-under",
        action="append",
        default=[],
        metavar="METRIC=VALUE",
        help="exit 1 if a figure is lower or undefined: macro_f1=0.8, recall:Spam=0.9, accuracy.low=85%%",
    )
    add(
        "--fail-over",
        action="append",
        default=[],
        metavar="METRIC=VALUE",
        help="exit 1 if a figure is higher or undefined: false_positive_rate=0.05, false_negative_rate.high:Spam=10%%",
    )
    add("--baseline", metavar="FILE", help="compare with an earlier run: its JSON export, or any file that can be read")
    add(
        "--max-drop",
        action="append",
        default=[],
        metavar="METRIC=VALUE",
        help="exit 1 if a figure is lower than the baseline's by more than this: macro_f1=0.02, recall:Spam=1%%",
    )
    add("--judge", metavar="MODEL", help="of several models, the one that gates and --baseline are about")
    add("--baseline-model", metavar="MODEL", help="of the earlier run's models, the one to compare with")
    add("--match", action="append", default=[], metavar="OLD=NEW", help="the earlier run's class OLD is this run's NEW")
    add("--each-group", action="store_true", help="with --by, every gate also judges each group")
    add(
        "--unanswered",
        choices=("error", "skip"),
        help="how gates take cases without a prediction (default: error)",
    )
    add("--all", action="store_true", help="give every metric and the full methods in text, md, tex and html")
    # Each reading option collects a list of texts, so that the code which parses a URL's query parses these too.
    for key, option in OPTIONS.items():
        if option.kind == "switch":
            add(flag(key), action="append_const", const="true", help=_help(option.meaning))
            if option.meaning.startswith("Whether"):
                add(flag(f"no_{key}"), action="append_const", const="false", dest=key, help="the opposite")
        else:
            add(flag(key), action="append", metavar=option.placeholder, help=_help(option.meaning))
    add("--swap-axes", action="store_true", help="swap actual and predicted after reading")
    add(
        "--goal",
        metavar="GOAL",
        help="with scores, find the threshold for recall=0.9, precision=0.8, miss_cost=10,false_alarm_cost=1, "
        "best=f1 or best=youden; with probabilities, the cut under which to hand cases over for error=1%%",
    )
    add("--group-metric", metavar="METRIC", help="with --by, show and order the groups by this (default: accuracy)")
    add(
        "--population",
        choices=("actual", "predicted"),
        help="the axis that --sizes are for, by which the cases were picked (default: actual)",
    )
    add(
        "--sizes",
        action="append",
        metavar="N,N",
        help="the real size of each class, in any unit: in order, or once for each class as NAME=SIZE",
    )
    add("--flagged", metavar="N", help="how many new cases the checker flagged, for the true rate")
    add("--of", metavar="N", help="how many new cases there were in all")
    for key, setting in SETTINGS.items():
        add(
            flag(key),
            action="append",
            choices=None if setting.range else list(setting.choices),
            metavar="NUMBER" if setting.range else None,
            help=f"{_help(setting.meaning)} (default: {setting.default_text})",
        )
    return top
