"""The summary in two or three words."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from confusion_calculator.report.findings import Kind
from confusion_calculator.report.wording import Sentence


class Verdict(NamedTuple):
    tone: Literal["good", "caution", "bad"]
    text: str


# The first that applies is the verdict.
_VERDICTS: dict[Kind, Verdict] = {
    "background": Verdict("caution", "Detector results"),
    "worse_than_chance": Verdict("bad", "Worse than chance"),
    "swapped_pair": Verdict("caution", "Check the labels"),
    "finds_rare_class": Verdict("caution", "Look past accuracy"),
    "flattered": Verdict("caution", "Look past accuracy"),
    "below_baseline": Verdict("bad", "Below the baseline"),
    "beats_baseline": Verdict("good", "Beats the baseline"),
    "cannot_tell": Verdict("caution", "Cannot tell yet"),
}
# Beside an earlier run, "the baseline" would be taken for that run.
_BESIDE_A_RUN: dict[Kind, Verdict] = {
    **_VERDICTS,
    "below_baseline": Verdict("bad", "Below guessing the biggest class"),
    "beats_baseline": Verdict("good", "Beats guessing the biggest class"),
}


def verdict_of(sentences: Sequence[Sentence], *, beside_a_run: bool) -> Verdict | None:
    kinds = {sentence.kind for sentence in sentences}
    verdicts = _BESIDE_A_RUN if beside_a_run else _VERDICTS
    return next((verdict for kind, verdict in verdicts.items() if kind in kinds), None)
