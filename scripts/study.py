"""Measure by simulation how often intervals hold the truth, and how often claims are made.

    python scripts/study.py [--all] [--only WORD ...] [--samples 100] [--jobs 4]

It prints a line for each kind of sample, from a few of its settings. With --all it runs every setting, which takes
hours, and prints a line for each figure.
"""

import argparse
import itertools
import random
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

from simulation.rates import Setting, Target, rates
from simulation.settings import SETTINGS
from simulation.tables import Rate, table

SETTINGS_IN_SUMMARY = 8


def chosen(words: list[str], *, every: bool) -> dict[Target, list[Setting]]:
    """The settings whose table or row has one of these words: all of them, or a few from each row."""
    rows: dict[tuple[Target, str], list[Setting]] = defaultdict(list)
    for setting in SETTINGS:
        if any(word.casefold() in f"{setting.target.title} {setting.row}".casefold() for word in words):
            rows[setting.target, setting.row].append(setting)
    tables: dict[Target, list[Setting]] = defaultdict(list)
    for (target, row), settings in rows.items():
        few = random.Random(row).sample(settings, min(len(settings), SETTINGS_IN_SUMMARY))
        tables[target] += settings if every else few
    return tables


def main() -> None:
    """Runs the chosen settings and prints their tables."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--all", action="store_true", help="every setting, and a line for each figure")
    parser.add_argument("--only", nargs="+", default=[""], metavar="WORD", help="tables or rows with one of these")
    parser.add_argument("--samples", type=int, help="samples in each setting, in place of its own number")
    parser.add_argument("--jobs", type=int, help="processes to use; by default one for each processor")
    options = parser.parse_args()
    if not (tables := chosen(options.only, every=options.all)):
        parser.error("no table or row has one of those words")
    with ProcessPoolExecutor(options.jobs) as pool:
        for target, listed in tables.items():
            settings = [setting._replace(samples=options.samples or setting.samples) for setting in listed]
            measured = (
                [Rate(setting, *pair) for pair in outcomes.items()]
                for setting, outcomes in zip(settings, pool.map(rates, settings), strict=True)
            )
            print(*table(target, itertools.chain(*measured), each_outcome=options.all), sep="\n", flush=True)


if __name__ == "__main__":
    main()
