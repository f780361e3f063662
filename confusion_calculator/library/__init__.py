"""The Python interface, which the package's top level hands out."""

from confusion_calculator.library.report import GateError, Report
from confusion_calculator.library.sources import (
    from_counts,
    from_file,
    from_frame,
    from_label_sets,
    from_predictions,
    from_probabilities,
    from_ratings,
    from_scores,
)
from confusion_calculator.stats.estimate import Estimate

__all__ = [
    "Estimate",
    "GateError",
    "Report",
    "from_counts",
    "from_file",
    "from_frame",
    "from_label_sets",
    "from_predictions",
    "from_probabilities",
    "from_ratings",
    "from_scores",
]
