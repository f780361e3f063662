"""The date on a report."""

import os
from datetime import UTC, date, datetime

from confusion_calculator.core.errors import InputError, quoted


def fixed_date() -> date | None:
    """The day that SOURCE_DATE_EPOCH names, the usual way to make a build's output repeat."""
    if not (text := os.environ.get("SOURCE_DATE_EPOCH", "").strip()):
        return None
    try:
        return datetime.fromtimestamp(int(text), UTC).date()
    except (ValueError, OverflowError, OSError):
        raise InputError(f"SOURCE_DATE_EPOCH is {quoted(text)}. Set it to the seconds since 1970.") from None


def date_of_writing(*, repeatable: bool) -> date | None:
    """The date to put on a report: the fixed one if there is one, or else today's, unless the output must repeat."""
    return fixed_date() or (None if repeatable else date.today())
