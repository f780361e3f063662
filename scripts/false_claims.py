"""Measure how often each kind of claim is made. Prints the tables in docs/claims.md.

python scripts/false_claims.py [--samples 200]
"""

import argparse
import statistics
import sys

from claims_study.study import CLEAR, MOST_FALSE, NO_DIFFERENCE, rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--samples", type=int, default=200, help="samples in each round of each setting")
    samples = parser.parse_args().samples
    print("| Truth | Claim | Found |\n|---|---|---|")
    for truth, design in CLEAR.items():
        for claim, rate in rates(design, design.settings[0], samples).items():
            print(f"| {truth} | {claim.capitalize()} | {rate * 100:.0f} |", flush=True)
    print("\n| Truth | Claim | Mean | Highest |\n|---|---|---|---|")
    for truth, design in NO_DIFFERENCE.items():
        found = {setting: rates(design, setting, samples) for setting in design.settings}
        for claim in design.claims:
            highest, worst = max((each[claim], setting) for setting, each in found.items())
            mean, mark = statistics.fmean(each[claim] for each in found.values()), "**" * (highest > MOST_FALSE)
            print(
                f"| {truth} | {claim.capitalize()} | {mean * 100:.1f} | {mark}{highest * 100:.1f}{mark} |", flush=True
            )
            if highest > MOST_FALSE:
                print(f"{truth}, {claim}: {highest:.1%} at {worst}", file=sys.stderr)


if __name__ == "__main__":
    main()
