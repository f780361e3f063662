"""Correct metrics, honest intervals and a plain summary for any confusion matrix.

    import confusion_calculator as cc

    report = cc.from_predictions(y_true, y_pred, positive="spam")
    print(report.summary, report.overall.mcc.low)

Only the names in `__all__` are promised.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from confusion_calculator.core.errors import InputError

__all__ = [
    "Estimate",
    "GateError",
    "InputError",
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

if TYPE_CHECKING:
    from confusion_calculator.library import (
        Estimate,
        GateError,
        Report,
        from_counts,
        from_file,
        from_frame,
        from_label_sets,
        from_predictions,
        from_probabilities,
        from_ratings,
        from_scores,
    )
else:

    def __getattr__(name):
        # The reader's child processes import this package too, and need none of the statistics.
        if name in __all__:
            return getattr(import_module("confusion_calculator.library"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
