"""The two runs of a comparison: two models of one table, or a run and another that was kept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_NAME_LENGTH
from confusion_calculator.core.matching import side_by_side, spelt_like
from confusion_calculator.core.matrix import Pairing, tidy_label
from confusion_calculator.core.run import Run

Names = tuple[str, str]
UNNAMED: Names = ("A", "B")
# "The baseline" alone already means always guessing the biggest class.
EARLIER_AND_THIS: Names = ("Earlier run", "This run")


class Compared(NamedTuple):
    """Models A and B, with the same classes. Differences are B minus A."""

    first: Run
    second: Run
    names: Names = UNNAMED
    pairing: Pairing | None = None

    @classmethod
    def of(cls, first: Run, second: Run) -> "Compared":
        """The comparison of two models of one table, under their own names if those tell them apart."""
        named = first.name != second.name and first.name and second.name
        return cls(first, second, (first.name, second.name) if named else UNNAMED, first.pairing(second))


@dataclass(frozen=True)
class Kept:
    """A run on cases of its own, to compare with."""

    run: Run
    # Whether it is model A.
    first: bool = True
    names: Names = UNNAMED
    # What a stored summary says of both, and the main run's `_standing` that it was counted for.
    pairing: Pairing | None = None
    paired_with: Sequence[tuple[int, int]] = ()

    @property
    def name(self) -> str:
        """What the comparison calls the kept run."""
        return self.names[0 if self.first else 1]

    def paired(self, pairing: Pairing, run: Run) -> "Kept":
        """The kept run with a stated pairing with the main one, which must fit both matrices.

        If only the main run tells of unanswered cases, and the rest agree, they count for both.
        """
        kept = self
        if run.unanswered and (self.run.labels, tuple(self.run.sizes)) == (run.labels, run.matrix.row_totals):
            kept = replace(self, run=Run.of(self.run.matrix, run.unanswered))
        if not fits(pairing, *self._a_and_b(*side_by_side(run, kept.run))):
            raise InputError(
                "The paired counts do not fit these two matrices. Correct them or leave them out.", "compare.paired"
            )
        return replace(kept, pairing=pairing, paired_with=_standing(run))

    def for_group(self, group: str | None) -> Run | None:
        """The kept run to compare with a run that shows this group. None if it has no such group."""
        if group is None or self.run.view.group is not None:
            return self.run
        name = spelt_like([group], list(self.run.groups))[0]
        return self.run.viewed(group=name) if name in self.run.groups else None

    def beside(self, run: Run) -> Compared | None:
        """The comparison with the main run. None if that shows a group which the kept run lacks."""
        if (other := self.for_group(run.view.group)) is None:
            return None
        if run.cases.sets and other.cases.sets:
            # Their labels are matched by name, whichever each has in its matrix.
            return Compared(*self._a_and_b(run, other), self.names)
        runs = self._a_and_b(*side_by_side(run, other))
        pairing = self.pairing if self.pairing and list(self.paired_with) == _standing(run) else None
        return Compared(*runs, self.names, pairing)

    def _a_and_b(self, main: Run, kept: Run) -> tuple[Run, Run]:
        return (kept, main) if self.first else (main, kept)


def _standing(run: Run) -> list[tuple[int, int]]:
    """The hits and cases of each class, which is all that a pairing depends on. Names and order play no part."""
    return sorted((hits, cases) for hits, cases in zip(run.hits, run.sizes, strict=True) if cases)


def possible_pairings(first: Run, second: Run) -> tuple[Pairing, Pairing] | None:
    """The pairings with the fewest and the most disagreements, or None if the cases cannot be the same."""
    if first.sizes != second.sizes or not any(first.sizes):
        return None
    fewest = sum(max(0, a - b) for a, b in zip(first.hits, second.hits, strict=True))
    most = sum(min(a, cases - b) for a, b, cases in zip(first.hits, second.hits, first.sizes, strict=True))
    gain = sum(second.hits) - sum(first.hits)
    return Pairing(fewest, fewest + gain), Pairing(most, most + gain)


def fits(pairing: Pairing, first: Run, second: Run) -> bool:
    """Whether two runs with these matrices could have this pairing."""
    if (possible := possible_pairings(first, second)) is None:
        return False
    fewest, most = possible
    extra = pairing.only_first_right - fewest.only_first_right
    return (
        pairing.only_first_right <= most.only_first_right
        and 0 <= extra == pairing.only_second_right - fewest.only_second_right
    )


def check_names(names: Sequence[str]) -> Names:
    """Return the two models' names tidied, unless they are equal, empty or too long."""
    tidy = [tidy_label(name) for name in names]
    if len(tidy) != 2 or tidy[0] == tidy[1] or not all(0 < len(name) <= MAX_NAME_LENGTH for name in tidy):
        raise InputError(f"Give the two models different names, of 1 to {MAX_NAME_LENGTH} characters.", "compare.names")
    return tidy[0], tidy[1]
