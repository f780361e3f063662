"""Names keep their letters wherever in a file they first come. All counts are made up."""

import gzip

import pytest

from confusion_calculator.core.limits import MAX_PASTE_BYTES
from confusion_calculator.reading import Question, ReadOptions, read_file
from confusion_calculator.tables.text import CHUNK
from tests.reading.support import answers

HEADER = "note,actual,predicted\n"
ROW = "x" * 991 + ",tea,tea\n"


@pytest.mark.parametrize(("encoding", "pack"), [("utf-8", bytes), ("cp1252", bytes), ("utf-8", gzip.compress)])
def test_the_first_accent_may_come_late(tmp_path, encoding, pack):
    text = HEADER + ROW * (MAX_PASTE_BYTES // len(ROW) + 1) + "x,café,tea\n"
    (tmp_path / "cases").write_bytes(pack(text.encode(encoding)))
    assert read_file(tmp_path / "cases").matrix.labels == ("café", "tea")


def test_the_only_accent_may_lie_across_two_chunks(tmp_path):
    start = HEADER + ROW * (3 * CHUNK // len(ROW) - 1)
    (tmp_path / "cases").write_text((start.ljust(3 * CHUNK - 5, "x") + ",café,tea\n"), "utf-8")
    assert read_file(tmp_path / "cases").matrix.labels == ("café", "tea")


@pytest.mark.parametrize("option", ["by", "model"])
def test_garbled_names_of_groups_and_models_bring_a_question(tmp_path, option):
    rows = "".join(f"{a},{p},{city}\n" for city in ("Москва", "Казань") for a, p in ("aa", "ab", "bb") * 2)
    (tmp_path / "cases").write_bytes(f"actual,predicted,city\n{rows}".encode("cp1251"))
    with pytest.raises(Question, match="garbled"):
        read_file(tmp_path / "cases", ReadOptions.from_query({option: ["city"]}))
    assert "Казань" in repr(next(answers(tmp_path / "cases", {option: "city"}, read_file)))
    assert read_file(tmp_path / "cases").matrix.total == 12
