"""The kinds of finding that a summary can have, and the order in which it tells them."""

from typing import Literal, NamedTuple, get_args

# In the order in which they are told, which is also the order in which they get a place.
FindingKind = Literal[
    "empty",
    "background",
    "one_class",
    "worse_than_chance",
    "swapped_pair",
    "one_prediction",
    "all_labels",
    "shown_label",
    "pair",
    "commonest_difference",
    "accuracy",
    "weakest_class",
    "unanswered_class",
    "most_missed",
    "false_alarms",
    "positive_class",
    "precision",
    "other_weak_classes",
    "flattered",
    "beats_baseline",
    "cannot_tell",
    "below_baseline",
    "finds_rare_class",
    "scale_agreement",
    "rating_bias",
    "f_score",
    "never_predicted",
    "few_cases",
    "never_occurs",
    "more_cases",
    "agreement",
    "unanswered",
    "both_classes",
    "design",
    "unanswered_sets",
    "units_of_sets",
    "left_out",
    "removed_classes",
    "skipped_rows",
]

RANKS = {kind: rank for rank, kind in enumerate(get_args(FindingKind))}
# These say what the figures are of. They stand on a line of their own, and take no finding's place.
BOOKKEEPING: frozenset[FindingKind] = frozenset(get_args(FindingKind)[RANKS["unanswered"] :])
# These are told in the order in which they were found, which is the worst first.
FAILURES: frozenset[FindingKind] = frozenset(
    get_args(FindingKind)[RANKS["weakest_class"] : RANKS["other_weak_classes"]]
)
RANKS |= dict.fromkeys(FAILURES, RANKS["weakest_class"])


class Finding(NamedTuple):
    """One thing that the summary may say, before it is put in words."""

    kind: FindingKind
    classes: tuple[int, ...] = ()
    metric: str = ""
    cases: int = 0
    # Whether the evidence allows the stronger of its two wordings.
    strong: bool = False
    # It gets a place before its turn, as a verdict, a caution and the worst failure do.
    wanted: bool = False
