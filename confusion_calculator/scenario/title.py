"""The name that a user gives a report."""

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import tidy_label

MAX_TITLE_LENGTH = 200


def check_title(text: str) -> str:
    """Return the title tidied, unless it is too long."""
    title = tidy_label(text)
    if len(title) > MAX_TITLE_LENGTH:
        raise InputError(
            f"The title has {len(title):,} characters. Shorten it to {MAX_TITLE_LENGTH} or fewer.", "title"
        )
    return title
