"""The study's rates as Markdown tables, in percent. A figure that misses its target is bold."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .rates import Setting, Target


class Rate(NamedTuple):
    setting: Setting
    outcome: str
    value: float


def table(target: Target, rates: Iterable[Rate], *, each_outcome: bool) -> Iterator[str]:
    rows: dict[str, list[Rate]] = defaultdict(list)
    for rate in rates:
        rows[f"{rate.setting.row}: {rate.outcome}" if each_outcome else rate.setting.row].append(rate)
    yield f"\n## {target.title}\n"
    yield f"| What | Settings | Mean | {'Highest' if target.side > 0 else 'Lowest'} | Where |"
    yield "|---|---|---|---|---|"
    for row, found in rows.items():
        mean = statistics.fmean(rate.value for rate in found)
        cells = [row, str(len({rate.setting.name for rate in found}))]
        cells.append(_percent(mean, missed=not target.mean[0] <= round(mean, 3) <= target.mean[1]))
        held = [rate for rate in found if rate.setting.held_to_limit]
        if worst := max(held, key=lambda rate: rate.value * target.side, default=None):
            cells.append(_percent(worst.value, missed=target.excess(round(worst.value, 3)) > 0))
            cells.append(worst.setting.name if each_outcome else f"{worst.outcome}; {worst.setting.name}")
        yield f"| {' | '.join(cells)} |"


def _percent(share: float, *, missed: bool) -> str:
    return f"**{share * 100:.1f}**" if missed else f"{share * 100:.1f}"
