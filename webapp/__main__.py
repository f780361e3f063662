"""Runs the command as `python -m webapp`."""

import sys

from confusion_calculator.cli import main

if __name__ == "__main__":
    sys.exit(main())
