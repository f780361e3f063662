"""A long file, which is streamed, reads as a short one does. All counts are made up."""

import json

import pytest

from confusion_calculator.core.limits import MAX_PASTE_BYTES
from confusion_calculator.reading import read_file
from tests.reading.support import counts_of

PAIRS = [(0, 0), (0, 0), (0, 1), (1, 1)]
TEXTS = {
    "texts with line breaks and semicolons": (
        "text,actual,predicted\n",
        "".join(f'"one; two;\nthree; four; five\nsix;{" so" * 40}",{a},{p}\n' for a, p in PAIRS),
    ),
    "the same under names that tell little": (
        "text,label,guess\n",
        "".join(f'"a;b;c\nd;e;f\ng;h;{"i" * 100}",{a},{p}\n' for a, p in PAIRS),
    ),
    "every cell quoted": (
        '"id","actual","predicted"\r\n',
        "".join(f'"a,{"b" * 99}","{a}","{p}"\r\n' for a, p in PAIRS),
    ),
    "negative zero": ("", "".join(json.dumps({"label": a, "pred": p or -0.0, "x": "y" * 99}) + "\n" for a, p in PAIRS)),
    "nested fields": ("", "".join(json.dumps({"a": {"label": a}, "pred": p, "x": "y" * 99}) + "\n" for a, p in PAIRS)),
}


@pytest.mark.parametrize("size", [1, 2**20 + 1, MAX_PASTE_BYTES + 1])
@pytest.mark.parametrize("kind", TEXTS)
def test_any_size(tmp_path, kind, size):
    header, block = TEXTS[kind]
    times = size // len(block) + 1
    (tmp_path / "cases").write_bytes((header + block * times).encode())
    reading = read_file(tmp_path / "cases")
    assert (reading.matrix.labels, counts_of(reading)) == (("0", "1"), [[2 * times, times], [0, times]])
    assert reading.run.source.rows == 4 * times


def test_a_line_is_found_deep_in_a_long_file(tmp_path):
    rows = MAX_PASTE_BYTES // 50
    block = "".join(f"{'x' * 60},{a},{p}\r\n" for a, p in PAIRS) * (rows // 4)
    (tmp_path / "cases").write_bytes(f"Run 3\n\ntext,actual,predicted\n{block}\n,,\nx,1,\n{block}".encode())
    (out,) = read_file(tmp_path / "cases").run.source.left_out
    assert (out.rows, out.first_line) == (1, 3 + rows // 4 * 4 + 3)
