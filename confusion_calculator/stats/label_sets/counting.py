"""The sums that are kept of cases with sets of labels."""

from collections.abc import Iterator, Sequence

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.kinds import numbered, spans
from confusion_calculator.core.label_sets import LabelCounts, LabelSets
from confusion_calculator.stats.label_sets.effects import effects_of_each_label, effects_over_labels
from confusion_calculator.stats.label_sets.entries import FN, FP, TN, Entries

_MOST_REPLACEMENTS = 3


def counted_sets(names: Sequence[str], every: Entries, answered: Mask, unit: Codes | None, column: str) -> LabelSets:
    """The sums of some entries. `answered` and `unit` have a value for each case, and `column` names the units."""
    entries = every.among(answered)
    cluster = np.arange(entries.cases) if unit is None else numbered([unit[answered]], entries.cases)
    effects = [{} for _ in names] if unit is None else effects_of_each_label(entries, cluster)
    cells, unanswered = entries.cells[:TN].T.tolist(), (every.cells[FN] - entries.cells[FN]).tolist()
    labels = tuple(
        LabelCounts(name, tp, fp, fn, lacking, *replaced, effect)
        for name, (tp, fp, fn), lacking, replaced, effect in zip(
            names, cells, unanswered, _replacements(entries), effects, strict=True
        )
    )
    return LabelSets(
        labels,
        entries.cases,
        every.cases - entries.cases,
        int(entries.is_exact.sum()),
        effects_over_labels(entries, cluster),
        unit_column=column,
        units=0 if unit is None else int(cluster.max()) + 1,
    )


def _replacements(entries: Entries) -> Iterator[tuple[int, tuple[tuple[int, int], ...]]]:
    """Each label's misses with no false alarm beside them, and the commonest false alarms beside its other misses."""
    is_alarm, is_miss = entries.outcome == FP, entries.outcome == FN
    alarms, sizes = entries.label[is_alarm], entries.in_each_case(is_alarm)
    starts = np.cumsum(sizes) - sizes
    missed = entries.case[is_miss][np.argsort(entries.label[is_miss].astype(np.int16), kind="stable")]
    for cases in np.split(missed, np.cumsum(entries.cells[FN])[:-1]):
        counts = np.bincount(alarms[spans(starts[cases], sizes[cases])])
        commonest = np.argsort(-counts, kind="stable")[:_MOST_REPLACEMENTS].tolist()
        yield int((sizes[cases] == 0).sum()), tuple((i, int(counts[i])) for i in commonest if counts[i])
