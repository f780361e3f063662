"""The study's rates as Markdown tables, in percent. A figure that misses its target is bold."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .rates import Setting, Target


class Rate(NamedTuple):
    """How often one outcome came about in one setting."""

    setting: Setting
    outcome: str
    value: float


def table(target: Target, rates: Iterable[Rate], *, each_outcome: bool) -> Iterator[str]:
    """The lines of one target's table, with each row's mean and worst rate. `each_outcome` gives each its own row."""
    rows: dict[str, list[Rate]] = defaultdict(list)
    for rate in rates:
        rows[f"{rate.setting.row}: {rate.outcome}" if each_outcome else rate.setting.row].append(rate)
    yield f"\n## {target.title}\n"
    yield f"| What | Settings | Mean | {'Highest' if target.side > 0 else 'Lowest'} | Where |"
    yield "|---|---|---|---|---|"
    for row, row_rates in rows.items():
        mean = statistics.fmean(rate.value for rate in row_rates)
        cells = [row, str(len({rate.setting.name for rate in row_rates}))]
        cells.append(_percent(mean, missed=not target.mean[0] <= round(mean, 3) <= target.mean[1]))
        held = [rate for rate in row_rates if rate.setting.held_to_limit]
        if worst := max(held, key=lambda rate: rate.value * target.side, default=None):
            cells.append(_percent(worst.value, missed=target.excess(round(worst.value, 3)) > 0))
            cells.append(worst.setting.name if each_outcome else f"{worst.outcome}; {worst.setting.name}")
        yield f"| {' | '.join(cells)} |"


def _percent(share: float, *, missed: bool) -> str:
    return f"**{share * 100:.1f}**" if missed else f"{share * 100:.1f}"
