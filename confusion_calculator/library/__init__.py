"""The Python interface, which the package's top level hands out.

Start with these:

- `sources`: the `from_...` functions that users call.
- `report`: the `Report` that they return. `checks` turns the keywords of its `check` into gates.

Each function has a module that turns its input into a run or a scenario:

- `labels` for `from_predictions`, `scores` for `from_scores`, and `probabilities` for `from_probabilities`.
- `counts` for `from_counts`, `label_sets` for `from_label_sets`, and `ratings` for `from_ratings`.
- `files` for `from_file`, and `frames` for `from_frame`. Both hand over to the reader.

They share `arrays`, which checks that arrays line up and adds groups and a design, and `values`, which makes keywords
into the plain data of a request.
"""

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
