"""Names keep their letters wherever in a file they first come. All counts are made up."""

import gzip

import pytest

import confusion_calculator as cc
from confusion_calculator.core.limits import MAX_PASTE_BYTES
from confusion_calculator.reading import Question, ReadOptions, WantedCell, read_file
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


LINES = {
    "csv": ("text,actual,prédit\n", "{},{},{}\n"),
    "json lines": ("", '{{"text": "{}", "actual": "{}", "prédit": "{}"}}\n'),
}


@pytest.mark.parametrize("kind", LINES)
@pytest.mark.parametrize("place", [0, -1])
@pytest.mark.parametrize("repeats", [5, 4000])
def test_a_stray_byte_in_an_unused_column_garbles_no_name(tmp_path, kind, place, repeats):
    header, line = LINES[kind]
    pairs = [("négatif", "négatif"), ("négatif", "très bien"), ("très bien", "très bien")] * repeats
    rows = [line.format("x" * 1000, *pair).encode() for pair in pairs]
    rows[place] = rows[place].replace(b"xx", b"\x92", 1)
    (tmp_path / "cases").write_bytes(header.encode() + b"".join(rows))
    reading = read_file(tmp_path / "cases", ReadOptions(predicted="prédit"))
    assert (reading.matrix.labels, reading.matrix.counts) == (
        ("négatif", "très bien"),
        ((repeats, repeats), (0, repeats)),
    )


def test_an_unused_column_keeps_its_accents_beside_plain_labels(tmp_path):
    (tmp_path / "cases").write_bytes((HEADER + "Zürich,a,a\nGenève,a,b\nSion,b,b\n").encode("cp1252"))
    rows = read_file(tmp_path / "cases", ReadOptions(cell=WantedCell("a", "b", 1))).cell_rows.first
    assert rows == ((3, ("Genève", "a", "b")),)


def test_each_of_two_files_has_its_own_encoding(tmp_path):
    (tmp_path / "truth").write_bytes("id,actual\nZoé,thé\nJosé,thé\nAnn,café\n".encode("cp1252"))
    (tmp_path / "run").write_bytes("id,predicted\nJosé,café\nAnn,café\nZoé,thé\n".encode())
    report = cc.from_file(tmp_path / "run", truth=tmp_path / "truth")
    assert (report.labels, report.counts) == (["café", "thé"], [[1, 0], [1, 1]])


def test_a_stray_byte_may_come_long_before_the_first_accent(tmp_path):
    rows = (HEADER + "?" + ROW * (MAX_PASTE_BYTES // len(ROW) + 1) + "x,café,tea\n").encode()
    (tmp_path / "cases").write_bytes(rows.replace(b"?", b"\x92"))
    assert read_file(tmp_path / "cases").matrix.labels == ("café", "tea")


def test_wide_characters_are_not_taken_for_the_utf_8_that_their_bytes_spell(tmp_path):
    (tmp_path / "cases").write_bytes(("actual,predicted\n" + "是,是\n是,觃\n觃,觃\n" * 3).encode("utf-16"))
    assert read_file(tmp_path / "cases").matrix.labels == ("是", "觃")
