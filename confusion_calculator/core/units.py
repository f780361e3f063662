"""The units (clusters) that were drawn, and how much a sum over them would vary from one sample to the next."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from confusion_calculator.core.cases import Cases, Codes, Design, examples_of
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.kinds import added, looked_up, numbered
from confusion_calculator.core.scores import Floats, Integers


@dataclass(frozen=True, eq=False)
class Units:
    """The units of a sample, with their strata and the rows that belong to each.

    An array of sums has the units on its last axis. Units that were drawn and have no row here count with sums of 0.
    """

    # For each row, its unit and the weight that it adds to it.
    of_row: Codes
    added_weight: Floats
    # For each unit, its stratum and how many it stands for.
    stratum: Codes
    copies: Floats
    # For each stratum, how many units were drawn.
    drawn: Floats

    @classmethod
    def of(cls, cases: Cases) -> "Units":
        """The units of some cases. Without a column of units, each case is one.

        In a compact form, the rows of totals make one more unit, which has no copies and so adds no variance.
        """
        design, rows = cases.design or Design({}), len(cases)
        added_weight, copies = design.added_weight, design.copies
        if design.unit is None:
            of_row: Codes = np.arange(rows, dtype=np.int32)
            examples = of_row
            added_weight, copies = single_cases(cases)
        else:
            of_row = numbered([design.unit if copies is None else np.where(copies > 0, design.unit, -1)], rows)
            examples = examples_of(of_row)
            added_weight = weights_of(cases) if added_weight is None else added_weight
            copies = np.ones(len(examples)) if copies is None else copies[examples]
        strata = np.zeros(len(examples), dtype=np.int32) if design.stratum is None else design.stratum[examples]
        places = numbered([strata], len(strata))
        return cls(
            of_row,
            added_weight,
            places,
            np.ascontiguousarray(copies),
            np.array(cases.drawn, dtype=np.float64)[strata[examples_of(places)]],
        )

    def __len__(self) -> int:
        return len(self.copies)

    def sums(self, values: Floats) -> Floats:
        """Each unit's weighted sum of a value for each row."""
        return added(self.of_row, values * self.added_weight, len(self))

    def sums_by(self, codes: Codes, values: Floats) -> Floats:
        """Each unit's weighted sum of `values[codes]`, without building that array."""
        return added(self.of_row, lambda block: values[codes[block]] * self.added_weight[block], len(self))

    def by_stratum(self, sums: Floats) -> Floats:
        """The units' sums added up within each stratum, counting their copies."""
        if len(self.drawn) == 1:
            return (sums @ self.copies)[..., None]
        totals = [
            np.bincount(self.stratum, by_unit * self.copies, len(self.drawn)) for by_unit in sums.reshape(-1, len(self))
        ]
        return np.reshape(totals, (*sums.shape[:-1], -1))

    @cached_property
    def _factors(self) -> Floats:
        """The scale of each deviation: the square root of its copies times n / (n - 1), for a stratum of n units.

        There is one for each unit, and then one for each stratum's units that have no row.
        """
        unbiased = self.drawn / np.maximum(self.drawn - 1, 1)
        unseen = self.drawn - np.bincount(self.stratum, self.copies, len(self.drawn))
        unseen[unseen < 1e-9 * self.drawn] = 0
        factors: Floats = np.sqrt(np.r_[unbiased[self.stratum] * self.copies, unbiased * unseen])
        return factors

    def deviations(self, sums: Floats) -> Floats:
        """Each unit's scaled deviation from its stratum's mean.

        Their squares add up to the variance of the total, for units drawn with replacement within strata.
        """
        means = self.by_stratum(sums) / np.maximum(self.drawn, 1)
        unit_means = means if len(self.drawn) == 1 else means[..., self.stratum]
        deviations = np.concatenate([sums - unit_means, -means], axis=-1)
        deviations *= self._factors
        return deviations

    def variance(self, sums: Floats) -> Floats:
        """The variance of the total of these sums."""
        deviations = self.deviations(sums)
        variance: Floats = np.einsum("...i,...i", deviations, deviations)
        return variance

    def effective_units(self, sums: Floats) -> Floats:
        """The number of equal units that would spread a total as thinly as these do (Kish)."""
        number: Floats = (sums @ self.copies) ** 2 / np.maximum((sums * sums) @ self.copies, 1e-300)
        return number


def weights_of(cases: Cases) -> Floats:
    """The weight that each row adds to the totals: its count times its cases' sampling weight."""
    count = _as_floats(cases.count)
    if cases.design is None or cases.design.weight is None:
        return count
    # A broadcast count is all ones.
    return cases.design.weight if count.strides == (0,) else count * cases.design.weight


def single_cases(cases: Cases) -> tuple[Floats, Floats]:
    """Each row as units of one case: the weight of one, and how many the row stands for."""
    design = cases.design or Design({})
    if design.added_weight is not None and design.copies is not None:
        return design.added_weight, design.copies
    return np.broadcast_to(1.0, len(cases)) if design.weight is None else design.weight, _as_floats(cases.count)


def _as_floats(count: Integers) -> Floats:
    """The counts as floats. If all are 1, they are broadcast and take no memory."""
    all_one = count.min(initial=1) == 1 == count.max(initial=1)
    return np.broadcast_to(1.0, len(count)) if all_one else count.astype(np.float64)


def whole_numbers(weights: Floats) -> Integers:
    """Integers in proportion to the weights, to 15 digits of their total, for arithmetic written for counts."""
    _, exponent = np.frexp(weights.sum())
    return np.ceil(np.ldexp(weights, 52 - int(exponent))).astype(np.int64)


def check_design(cases: Cases) -> Cases:
    """Return the cases, unless their design breaks a rule.

    The errors are general. A reader can say more, since it knows the lines and the names.
    """
    design = cases.design
    if design is None:
        return cases
    if (design.added_weight is None) != (design.copies is None):
        raise InputError("The design is incomplete. Import the file again.", "design")
    for amounts in (design.weight, design.added_weight, design.copies):
        if amounts is not None and not ((amounts >= 0) & (amounts <= 1e100)).all():
            raise InputError("Each weight must be a number from 0 to 1e100.", "weight")
    for codes in (design.unit, design.stratum):
        if codes is not None and not ((codes >= 0) & (codes < 2**24 + len(codes))).all():
            raise InputError("The design names a unit or a stratum that it does not have.", "design")
    if not weights_of(cases).any():
        raise InputError("Every weight is 0. Give some cases a weight above 0.", "weight")
    if design.unit is not None and design.stratum is not None:
        units = Units.of(cases)
        strata = looked_up(design.stratum[examples_of(units.of_row)], units.of_row)
        if (strata != design.stratum).any():
            raise InputError("A unit lies in two strata. Each must lie in one.", "stratum")
    if sum(cases.drawn) < 2:
        raise InputError("All cases are from one unit, so nothing shows how units differ.", "unit")
    if 1 in cases.drawn:
        raise InputError("A stratum has only one unit. Merge it with a similar stratum.", "stratum")
    return cases
