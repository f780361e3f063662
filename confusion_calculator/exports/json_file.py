"""The JSON export: the API's reply with its link, a key to a line."""

import json

import msgspec

from confusion_calculator.codecs import link
from confusion_calculator.codecs.reply import as_dict, reply_of
from confusion_calculator.report.gates.figures import exported
from confusion_calculator.report.report import ReportContent
from confusion_calculator.scenario.display import Display


def json_file(report: ReportContent, display: Display) -> str:
    """The report as JSON, with what it takes to open it again or use it as a baseline."""
    body = {"format": 1, "link": link.encode(report.results.scenario, display), **as_dict(reply_of(report))}
    body |= {"gates": msgspec.to_builtins(report.gates)} if report.gates else {}
    body |= msgspec.to_builtins(exported(report.results.scenario))
    lines = (
        f" {json.dumps(key)}: {json.dumps(value, allow_nan=False, ensure_ascii=False)}" for key, value in body.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"
