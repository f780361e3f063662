"""The Python interface, which the package's top level hands out."""

from confusion_calculator.answers.structs import Estimate
from confusion_calculator.library.report import Report
from confusion_calculator.library.sources import from_counts, from_file, from_predictions, from_scores

__all__ = ["Estimate", "Report", "from_counts", "from_file", "from_predictions", "from_scores"]
