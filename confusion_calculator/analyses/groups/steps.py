"""Each group's cases at the steps of the whole's scores, so that the groups can follow the threshold."""

import base64
import zlib
from dataclasses import replace

import numpy as np

from confusion_calculator.core.breakdowns import Groups
from confusion_calculator.core.scores import Integers, Scores
from confusion_calculator.stats.curves import portable


def table_of(groups: Groups) -> Integers | None:
    """By group, then positives and negatives, then step of the whole's portable scores."""
    own = [group.steps for group in groups.groups if group.steps is not None]
    if groups.scores is None or len(own) < len(groups.groups):
        return None
    values = portable(groups.scores).steps.values
    table = np.zeros((len(own), 2, len(values)), dtype=np.int64)
    for sides, steps in zip(table, own, strict=True):
        starts = np.searchsorted(steps.values, values)
        for side, flagged in zip(sides, (steps.hits, steps.alarms), strict=True):
            side[:] = -np.diff(flagged[starts], append=0)
    return table


def with_table(groups: Groups, table: Integers, scores: Scores) -> Groups | None:
    """The groups at the scores' threshold, or None unless the table adds up to the scores at every step."""
    whole = np.array([scores.steps.positives, scores.steps.negatives])
    if table.shape[1:] != whole.shape or (table < 0).any() or (table > whole).any():
        return None
    if (table.sum(axis=0) != whole).any():
        return None
    own = (replace(scores.steps, positives=positives, negatives=negatives) for positives, negatives in table)
    followed = (
        replace(group, steps=steps, counts=steps.counts_at(scores.step, scores.positive))
        for group, steps in zip(groups.groups, own, strict=True)
    )
    return Groups(groups.column, tuple(followed), scores)


def packed(table: Integers) -> str:
    """The lowest byte of every count, then the next byte and so on, deflated and in URL-safe Base64."""
    width = max((int(table.max()).bit_length() + 7) // 8, 1)
    planes = table.astype("<i8").reshape(-1, 1).view(np.uint8)[:, :width].T
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    return base64.urlsafe_b64encode(packer.compress(planes.tobytes()) + packer.flush()).decode().rstrip("=")


def unpacked(text: str, groups: int, steps: int) -> Integers | None:
    """None unless the text holds a table of this shape."""
    cells, unpacker = groups * 2 * steps, zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), 8 * cells)
    except (ValueError, zlib.error):
        return None
    if not unpacker.eof or not data or len(data) % cells:
        return None
    planes = np.zeros((cells, 8), dtype=np.uint8)
    planes[:, : len(data) // cells] = np.frombuffer(data, dtype=np.uint8).reshape(-1, cells).T
    return planes.view("<i8").astype(np.int64).reshape(groups, 2, steps)
