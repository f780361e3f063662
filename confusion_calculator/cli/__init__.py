"""The confusion-calculator command: serve the page, or report on a file.

`arguments` declares the flags. `report` and `serving` each run one of the two jobs, and `output` writes.
"""

import atexit
import gc
from collections.abc import Sequence

from confusion_calculator.cli.output import tell
from confusion_calculator.core.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status: 0, or 1 if a gate failed, 2 for bad input and 130 after Ctrl+C."""
    # On its way out Python would take every loaded module apart, which is a sixth of a small report's time.
    atexit.register(gc.freeze)
    try:
        # Loading takes a moment, in which Ctrl+C should end the command as quietly as it does later.
        from confusion_calculator.cli import report, serving
        from confusion_calculator.cli.arguments import parser

        options = parser().parse_args(arguments)
        return report.run(options) if options.command == "report" else serving.run(options)
    except InputError as error:
        tell(f"confusion-calculator: {error.message}")
        return 2
    except KeyboardInterrupt:
        return 130
