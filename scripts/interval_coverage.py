"""Measure how often the 95% intervals hold the true value. Prints the tables in docs/coverage.md.

python scripts/interval_coverage.py [--settings few many ...] [--only matrix pycm ...] [--no-classes] [--jobs 4]
"""

import argparse
import itertools
import sys
from concurrent.futures import ProcessPoolExecutor

from coverage_study.experiments import EXPERIMENTS
from coverage_study.settings import FAMILIES
from coverage_study.study import FLOOR_TARGET, Coverage, run_family

ONLY_FOR_FEW = ("pycm", "true-rate")


def cell(found: Coverage | None, *, judge: bool) -> str:
    if found is None:
        return ""
    text = f"{found.mean * 100:.1f} / {found.lowest * 100:.1f}"
    return f"**{text}**" if judge and not found.on_target else text


def show(results: dict[str, dict[str, Coverage]]) -> None:
    print("| Metric |", " | ".join(results), "|")
    print("|---" * (len(results) + 1) + "|")
    for figure in dict.fromkeys(itertools.chain(*results.values())):
        cells = (cell(found.get(figure), judge=name != "pycm") for name, found in results.items())
        print(f"| `{figure}` |", " | ".join(cells), "|", flush=True)
    for name, found in results.items():
        for figure, (_, lowest, setting) in found.items():
            if lowest < FLOOR_TARGET and name != "pycm":
                print(f"{name}, {figure}: {lowest:.1%} at {setting}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--settings", nargs="+", choices=FAMILIES, default=list(FAMILIES), help="the tables")
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=list(EXPERIMENTS), help="the columns")
    parser.add_argument("--no-classes", action="store_true", help="judge only the figures for the whole matrix")
    parser.add_argument("--samples", type=int, help="samples in each setting, in place of the table's own number")
    parser.add_argument("--jobs", type=int, default=1, help="processes to use")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        mapper = pool.map if options.jobs > 1 else map
        for title in options.settings:
            family = FAMILIES[title]._replace(samples=options.samples or FAMILIES[title].samples)
            names = [name for name in options.only if title == "few" or name not in ONLY_FOR_FEW]
            print(f"\n{title}\n")
            show({name: run_family(name, family, not options.no_classes, mapper) for name in names})


if __name__ == "__main__":
    main()
