"""Fuzzes the text readers with atheris: any input must give a Reading or an InputError, and quickly.

    python scripts/fuzz_reading.py [--seconds 120]

It starts from the samples in tests. An input that fails is saved as crash-* or timeout-* in the
current folder: add it to tests/reading/test_any_input.py.
"""

import argparse
import io
import json
import shutil
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["confusion_calculator", "webapp"]):
    from confusion_calculator.core.errors import InputError
    from confusion_calculator.core.matrix import Matrix
    from confusion_calculator.reading import Input, ReadOptions, WantedCell, read_block, read_files, read_text
    from confusion_calculator.reading.decide import read_any_length
    from confusion_calculator.reading.tokens import separated
    from confusion_calculator.tables.text import Text

PASTES = Path(__file__).parents[1] / "tests" / "pastes"
OPTIONS = (
    ReadOptions(),
    ReadOptions(cell=WantedCell("a", "b")),
    ReadOptions(weight="n", stratum="label", recode=("a=b",)),
    ReadOptions(keep_totals=True, exact_names=True, class_sizes=(10, 20)),
    ReadOptions(actual="actual", predicted="predicted", class_sizes=(5, 6, 7)),
    ReadOptions(ignore=("a", "0"), no_answer=("b", "1"), where=("split=test",), rows="predicted", quotes=False),
    ReadOptions(ignore=("a",), no_answer=("1",), keep=("Total",), margin=("b",), table="2", shares=True),
)
TRUTH = b"id,label\n1,a\n2,b\n3,b\n4,a\n"
ON = ((), (), (), ("id",), ("(position)",), ("id", "model"), ())
# Any of the first rows may be a header that was given a blank corner.
_HEADER_ROWS = 3
MORE_SEEDS = (
    "id,pred,model\n1,a,x\n2,a,x\n1,b,y\n5,b,y\n",
    '{"1": "a", "2": "b"}\fid\tgold\tsplit\n1\ta\ttest\n2\tb\ttest\n2\ta\ttrain\n',
    'id,score,text\n1,0.2,"x"\n2,0.7,"y\nz"\n3,0.9,""""\n4,0.1,\n',
    json.dumps({"labels": ["a", "b"], "counts": [[5, 1], [2, 7]]}),
    json.dumps({"a": {"a": 5, "b": 1}, "b": {"a": 2, "b": 7}}),
    json.dumps({"y_true": [0, 1, 1], "y_pred": [0, 1, 0]}),
    json.dumps({"columns": ["a", "b"], "index": ["a", "b"], "data": [[5, 1], [2, 7]]}),
    '{"actual": "a", "predicted": "b"}\n{"actual": "b", "predicted": "b"}\n',
    "Counter({('a', 'b'): 5, ('b', 'b'): 2})",
    "label,pred_a,pred_b,n\na,a,b,3\nb,NA,b,2\nb,b,b,1\n",
    "patient_id,label,score,n\n1,0,0.2,3\n1,1,0.9,2\n2,1,0.4,1\n3,0,0.6,2\n",
    "actual  predicted\na       a            5\n        b            1\ndtype: int64",
)


def read_every_way(data: bytes) -> None:
    """Reads the input as a text, a block, a long file and two files. Only an InputError may stop it."""
    text = data.decode(errors="replace")
    options = OPTIONS[len(data) % len(OPTIONS)]
    with suppress(InputError):
        reading = read_text(text, options)
        matrix, source = reading.matrix, reading.run.source
        if source and source.rows != source.counted + sum(out.rows for out in source.left_out):
            raise AssertionError("a row is not accounted for")
        if Matrix.of(matrix.counts, matrix.labels) != matrix:
            raise AssertionError("the matrix is outside the limits")
    with suppress(InputError):
        if len(set(map(len, read_block(text)))) != 1:
            raise AssertionError("the block is not a rectangle")
    with suppress(InputError):
        read_any_length(Text(lambda: [data[:100], data[100:]]), options)
    with suppress(InputError):
        check_bulk(Text(lambda: (data[at : at + 40] for at in range(0, len(data), 40))), options)
    # A form feed parts two files. Any other input is matched with a small truth.
    predictions, _, truth = data.partition(b"\f")
    files = [Input("run", io.BytesIO(predictions)), Input("labels", io.BytesIO(truth or TRUTH))]
    with suppress(InputError):
        read_files(files, replace(options, on=ON[len(data) % len(ON)]))


def check_bulk(text: Text, options: ReadOptions) -> None:
    """Checks that cutting many rows at a time, as long files are, gives the cells that one row at a time does."""
    for grid in separated.grids(text, options):
        cut = [i for i, row in enumerate(grid.rows) if len(row) > 1]
        if grid.table and len(cut) > _HEADER_ROWS:
            rows, names = grid.rows[cut[_HEADER_ROWS] :], grid.rows[cut[0]]
            in_bulk = [row for row in grid.table(names, rows[0].line).rows(range(2 * len(grid.head))) if any(row)]
            if [(row.line, row) for row in in_bulk] != [
                (row.line, row[: len(names)]) for row in rows if any(row[: len(names)])
            ]:
                raise AssertionError("the rows differ in bulk")


def main() -> None:
    """Fuzzes from the sample inputs."""
    parser = argparse.ArgumentParser(description="Fuzz the text readers.")
    parser.add_argument("--seconds", type=int, default=120)
    seconds = parser.parse_args().seconds
    # libFuzzer ends the process itself, so a folder with a fixed name is cleared on the next run instead.
    corpus = Path(tempfile.gettempdir()) / "confusion-calculator-fuzz-reading"
    shutil.rmtree(corpus, ignore_errors=True)
    shutil.copytree(PASTES, corpus, ignore=shutil.ignore_patterns("*.xlsx", "*.json", ".*"))
    for folder in map(PASTES.with_name, ("awkward", "misread")):
        shutil.copytree(folder, corpus, ignore=shutil.ignore_patterns("*.xlsx", "*.parquet", ".*"), dirs_exist_ok=True)
    for number, seed in enumerate(MORE_SEEDS):
        (corpus / f"seed-{number}").write_text(seed, encoding="utf-8")
    flags = [f"-max_total_time={seconds}", "-timeout=10", "-max_len=1500", "-rss_limit_mb=1500"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], read_every_way)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
