"""Each label's figures, and those over all labels, with their intervals."""

from collections.abc import Container
from dataclasses import replace
from functools import cached_property

import numpy as np

from confusion_calculator.core.cases import Mask
from confusion_calculator.core.label_sets import LabelSets
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.vocabulary import Vocabulary
from confusion_calculator.stats.binomial import share, wilson
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.delta import delta_limits
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, undefined
from confusion_calculator.stats.jackknife import Correction, corrections, single_deletions
from confusion_calculator.stats.label_sets.averages import independent_variances, over_labels
from confusion_calculator.stats.label_sets.catalogue import EXACT_MATCH, HAMMING_LOSS
from confusion_calculator.stats.label_sets.effects import CAUTIOUS
from confusion_calculator.stats.metrics import AVERAGES, Estimates, why_undefined
from confusion_calculator.stats.sampling import class_estimate
from confusion_calculator.stats.tally import Cells, Tally

_METHOD = "Delta method with Wilson limits, clustered by {}"
# Spread over the labels' cells, so that no variance is 0.
_PSEUDO_COUNT = 0.5


def cautious_level(sets: LabelSets, level: Level) -> Level:
    """The level for a figure of one label that has no design effect of its own."""
    return replace(level, design_effect=sets.effects.get(CAUTIOUS, 1.0)) if sets.units else level


class SetFigures:
    """The figures of some sets of labels. As in scikit-learn, every label counts in an average."""

    def __init__(self, sets: LabelSets, beta: float, level: Level, vocabulary: Vocabulary = "ml") -> None:
        self.sets, self.beta, self.level, self.vocabulary = sets, beta, level, vocabulary
        self._cells = Cells(*np.array(list(map(sets.cells_of, sets.labels)), dtype=np.float64).T)

    def of_label(self, place: int, wanted: Container[str] = CLASS_METRICS) -> Estimates:
        """The figures of one label's two-by-two."""
        label = self.sets.labels[place]
        tp, fp, fn, tn = self.sets.cells_of(label)
        cells = Tally([[tp, fn], [fp, tn]], self.beta).cells[0]
        effects = {"f_beta": max(label.effects.values()), **label.effects} if label.effects else {}
        figures: Estimates = {}
        for key in filter(wanted.__contains__, CLASS_METRICS):
            level = cautious_level(self.sets, self.level)
            level = replace(level, design_effect=effects[key]) if key in effects else level
            metric = CLASS_METRICS[key]
            lacking = why_undefined(metric, cells, label.name, self.vocabulary)
            figures[key] = lacking or class_estimate(metric, cells, level)
        if self.beta == 1 and "f_beta" in figures:
            figures["f_beta"] = figures["f1"]
        return figures

    @cached_property
    def whole(self) -> Estimates:
        """The exact match and the Hamming loss."""
        level = replace(self.level, design_effect=self._effect(EXACT_MATCH)) if self.sets.units else self.level
        exact = share(self.sets.exact, self.sets.answered, level)
        return {EXACT_MATCH: exact, HAMMING_LOSS: self._over_labels[HAMMING_LOSS]}

    @cached_property
    def averages(self) -> dict[str, Estimates]:
        """Each metric under each average's name."""
        return {average: {key: self._noted(average, key) for key in AVERAGED} for average in AVERAGES}

    def _effect(self, name: str) -> float:
        """A figure's design effect. Rare labels hide a macro average's, so it is at least the micro average's."""
        name = name.replace("f_beta", "f1")
        return max(self.sets.effects.get(figure, 1.0) for figure in (name, name.replace("macro", "micro")))

    def _is_undefined(self, key: str) -> Mask:
        """Whether this metric is undefined, for each label."""
        is_undefined: Mask = AVERAGED[key].parts(self._cells)[1] == 0
        return is_undefined

    def _for_rare_labels(self, high: float, key: str) -> float:
        """A macro average's upper limit. A label that counts 0 or has one case may be better than it seems."""
        high = min(high + float(self._is_undefined(key).mean()), 1.0)
        return high + (1 - high) * float((self._cells.support == 1).mean())

    def _noted(self, average: str, key: str) -> Estimate:
        """An average, which says for how many labels it counts 0."""
        figure, is_undefined = self._over_labels[f"{average} {key}"], self._is_undefined(key)
        if average == "weighted":
            is_undefined = is_undefined[self._cells.support > 0]
        if is_undefined.all():
            return undefined("it is undefined for every label")
        zeros = 0 if average == "micro" else int(is_undefined.sum())
        return figure.noted(f"counts 0 for {counted(zeros, 'label')}, where it is undefined" if zeros else None)

    @cached_property
    def _over_labels(self) -> Estimates:
        """Every average and the Hamming loss by name, with delta-method limits at their design effects."""
        cells, smoothing = np.array(self._cells.counts), _PSEUDO_COUNT / len(self.sets.labels)
        plain, smoothed = over_labels(cells, self.beta), over_labels(cells, self.beta, smoothing)
        jackknifed = dict.fromkeys(plain, Correction(0.0, 0.0, 0.0))
        if self._cells.support.any():
            jackknifed |= corrections(single_deletions(cells), self.beta)
        variances = [
            independent_variances(cells + smoothing, gradient).sum() * self._effect(name)
            for name, (_, gradient) in smoothed.items()
        ]
        limits = delta_limits(
            [min(max(figure.value - jackknifed[name].bias, 0.0), 1.0) for name, figure in plain.items()],
            [0.0] * len(plain),
            [figure.value for figure in smoothed.values()],
            np.array(variances),
            [jackknifed[name].added_variance * self._effect(name) for name in plain],
            np.array([figure.gradient.ravel() for figure in smoothed.values()]),
            self.level.z,
            wilson,
        )
        method, figures = _METHOD.format("unit" if self.sets.units else "case"), {}
        for name, interval in zip(plain, limits, strict=True):
            average, _, key = name.partition(" ")
            high = (
                self._for_rare_labels(interval.high, key)
                if average == "macro"
                else interval.high + jackknifed[name].unknown
            )
            figures[name] = estimate(plain[name].value, Limits(interval.low, high, method))
        return figures
