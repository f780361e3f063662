"""Ids that only ever rise are all different, which can be seen without keeping any of them."""

import numpy as np

from confusion_calculator.reading.bulk.batches import Batch
from confusion_calculator.reading.bulk.gathering import NumberStyle

_LONGEST = 32
_PLAIN = NumberStyle(())


class Rising:
    """Texts rise by their length and then by their bytes, as "9" and "10" do. `stored` says that they are numbers."""

    def __init__(self, column: int, *, stored: bool) -> None:
        self._column, self._stored = column, stored
        self._last_number, self._last_text = -np.inf, (0, b"")

    def goes_on_in(self, batch: Batch) -> bool:
        if not len(batch):
            return True
        if self._stored:
            numbers = np.r_[self._last_number, batch.numbers(self._column, _PLAIN)]
            self._last_number = numbers[-1]
            return bool((numbers[1:] > numbers[:-1]).all())
        cells = batch.cells(self._column)
        texts, steps = cells.fixed(_LONGEST), np.diff(cells.sizes)
        before, self._last_text = self._last_text, (cells.sizes[-1], texts[-1])
        # Eight bytes compare faster as one number.
        keys = texts.view(">u8") if texts.itemsize == 8 else texts
        within = ((steps > 0) | ((steps == 0) & (keys[1:] > keys[:-1]))).all()
        return bool(within) and before < (cells.sizes[0], texts[0])
