"""What a change of state took from the user that they did not ask it to, in words."""

from confusion_calculator.answers import formatting
from confusion_calculator.core.errors import quoted
from webapp.checking import check
from webapp.state import State

# These show the same cases otherwise, and so fill the grid anew.
REFILLING = frozenset(["group", "label", "model", "pair", "raters", "judge", "whole", "threshold", "cut"])


def lost_between(before: State, after: State, *, refilled: bool) -> str:
    """Sentences on the typed counts, hidden classes and title that a change lost.

    `refilled` says that the grid holds the same cases as before, in another view or reading.
    """
    sentences = []
    if refilled and check(before).edited and not check(after).edited:
        sentences.append("The counts that you typed were replaced by those of the cases.")
    if hidden := [name for name in before.draft.hidden_names if name not in after.draft.labels]:
        sentences.append(f"The hidden counts of {formatting.listed(hidden)} are gone.")
    if (title := before.text("title").strip()) and not after.text("title"):
        sentences.append(f"The title {quoted(title)} was cleared.")
    return " ".join(sentences)
