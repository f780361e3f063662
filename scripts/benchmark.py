"""Times the calculator beside other tools and its own targets. Prints the table in docs/performance.md.

    python scripts/benchmark.py [SECTION ...]

A result that misses its target is bold.
"""

import argparse
from importlib.metadata import version

from benchmarks import analyses, commands, files, library, page, site

SECTIONS = {
    "start": commands.start_rows,
    "files": files.file_rows,
    "join": files.join_rows,
    "scores": analyses.score_rows,
    "groups": analyses.group_rows,
    "units": analyses.unit_rows,
    "cell": commands.cell_rows,
    "matrix": commands.matrix_rows,
    "reports": library.report_rows,
    "labels": library.label_rows,
    "frames": library.frame_rows,
    "probabilities": library.probability_rows,
    "raters": library.rater_rows,
    "sets": library.label_set_rows,
    "classes": library.class_rows,
    "page": page.page_rows,
    "site": site.site_rows,
}


def main() -> None:
    """Prints the rows of the chosen sections."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    chosen = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(chosen) - SECTIONS.keys():
        parser.error(f"there is no section called {unknown.pop()}")
    print("| Work | Calculator | Beside | Result | Target |\n|---|---|---|---|---|")
    for section in chosen:
        for row in SECTIONS[section]():
            print(f"| {' | '.join(row)} |", flush=True)
    print("\n" + ", ".join(f"{name} {version(name)}" for name in ("numpy", "pandas", "scikit-learn", "pycm")))


if __name__ == "__main__":
    main()
