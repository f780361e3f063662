"""Sets up and runs every test, on all processors. --quick leaves out the browser and system tests.

Other arguments go to pytest, where -n 0 keeps to one process.
"""

import os
import sys

from environment import ROOT, run_module, set_up

IN_PARALLEL = ["--numprocesses", "logical", "--maxprocesses", "8", "--dist", "worksteal"]
QUICK = ["-m", "not browser and not system"]

if __name__ == "__main__":
    set_up("test")
    os.chdir(ROOT)
    # Every processor has a worker, so numpy's own threads would only take time from the others.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = [part for argument in sys.argv[1:] for part in (QUICK if argument == "--quick" else [argument])]
    run_module("pytest", *IN_PARALLEL, *arguments)
