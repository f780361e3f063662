"""What a report opens with: the answer in a sentence, and in two or three words."""

from typing import Literal, NamedTuple

# How the second of two runs stands against the first.
Verdict = Literal["better", "worse", "mixed", "unclear"]


class Badge(NamedTuple):
    """The answer in two or three words. Its tone chooses its colour."""

    tone: Literal["good", "caution", "bad", "plain"]
    text: str


class Lead(NamedTuple):
    """The sentences that a report opens with, and their badge."""

    text: str
    badge: Badge | None = None
    # The analysis that it comes from. Empty for the summary's own first sentence.
    key: str = ""
