"""Single values from Python, numpy, pandas or polars. The last two are never imported here."""

import sys
from datetime import datetime, time
from enum import Enum
from typing import Any

import numpy as np

from confusion_calculator.core.matrix import tidy_label


def is_a(value: object, module: str, *kinds: str) -> bool:
    """Whether a value is of one of a library's types, without importing the library.

    Such a value can exist only once someone has imported it.
    """
    library = sys.modules.get(module)
    return library is not None and isinstance(value, tuple(getattr(library, kind) for kind in kinds))


def native(value: Any) -> Any:
    """A numpy scalar as Python's own value. Any other value stays as it is."""
    return value.item() if isinstance(value, np.generic) else value


def is_missing(value: object) -> bool:
    """Whether a value is None, NaN, masked, or pandas' NA or NaT."""
    pandas = sys.modules.get("pandas")
    return value is None or value is np.ma.masked or (pandas is not None and value is pandas.NA) or bool(value != value)


def name_of(label: object) -> str:
    """What a class is called. 1.0 is called 1, since a column of integers turns to floats when one is missing."""
    label = native(label)
    if isinstance(label, Enum):
        return tidy_label(label.value if isinstance(label.value, str) else label.name)
    if isinstance(label, float) and label.is_integer():
        return str(int(label))
    if isinstance(label, datetime) and label.tzinfo is None and label.time() == time():
        return label.date().isoformat()
    return tidy_label(label.decode(errors="backslashreplace") if isinstance(label, bytes) else str(label))
