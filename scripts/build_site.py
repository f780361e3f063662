"""Builds the static site, in which the calculator runs in the visitor's browser. Any file host can serve it.

It needs Python 3.11 or later, and fetches the rest through pip and npm. docs/hosting.md has the steps.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("confusion-calculator needs Python 3.11 or later.")

from site_build import assembling, fetching
from site_build.licences import licences
from site_build.staging import stage

ROOT = Path(__file__).resolve().parents[1]


def build(folder: Path, work: Path) -> None:
    """Builds the site in the folder `work`, and copies it to `folder`."""
    print("Fetching Pyodide and the libraries.", flush=True)
    node = fetching.find_node(work)
    runtime, wheels = fetching.runtime(work, node), fetching.wheels(work)
    print("Drawing the pages and compiling.", flush=True)
    stage(ROOT, wheels, work / "staged")
    fetching.run("The app in Pyodide", [node.node, ROOT / "scripts/site_build/inside.mjs"], work)
    site = work / "site"
    (site / "licences.txt").write_bytes(licences(ROOT, wheels))
    assembling.assemble(site, runtime, work / "archives")
    assembling.publish(site, folder)


def main() -> None:
    """Builds the site in the folder that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="where to write it; an earlier build is replaced")
    folder = parser.parse_args().folder
    try:
        assembling.check_folder(folder)
        with TemporaryDirectory() as work:
            build(folder, Path(work))
    except (fetching.BuildError, OSError) as error:
        sys.exit(str(error))
    print(f'The site is in {folder}. To try it: python -m http.server --bind 127.0.0.1 --directory "{folder}"')


if __name__ == "__main__":
    main()
