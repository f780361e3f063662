"""The licences of what the site carries, as one text."""

import json
from collections.abc import Iterable, Iterator
from email import message_from_bytes
from pathlib import Path
from zipfile import ZipFile

from site_build import pins

# Pyodide's and arro3's packages come without their licences' texts.
TEXTS = Path(__file__).parent / "licences"


def _section(title: str, *texts: str) -> str:
    return "\n\n".join([f"{'=' * 80}\n{title}\n{'=' * 80}", *(text.strip("\n") for text in texts)])


def _components(bill: bytes) -> str:
    """What a wheel's bill of materials says was compiled into it."""
    lines = (
        f"{part['name']} {part['version']}: {', '.join(licence['expression'] for licence in part.get('licenses', ()))}"
        for part in json.loads(bill)["components"]
    )
    return "It is built from these Rust crates:\n" + "\n".join(lines)


def _of_wheel(wheel: Path) -> str:
    with ZipFile(wheel) as archive:
        records = {name: archive.read(name) for name in sorted(archive.namelist()) if ".dist-info/" in name}
    about = message_from_bytes(next(data for name, data in records.items() if name.endswith("/METADATA")))
    texts = [
        _components(data) if "/sboms/" in name else f"--- {name.partition('/')[2]}\n\n{data.decode()}"
        for name, data in records.items()
        if data and ("/sboms/" in name or "licen" in name.lower())
    ]
    terms = about["License-Expression"]
    return _section(f"{about['Name']} {about['Version']}" + (f" ({terms})" if terms else ""), *texts)


def _sections(root: Path, wheels: Iterable[Path]) -> Iterator[str]:
    yield "This site carries the software below, each part under its own licence."
    yield _section("htmx", (root / "static/vendor/htmx.LICENSE").read_text("utf-8"))
    yield _section(f"Pyodide {pins.PYODIDE} (MPL-2.0)", (TEXTS / "Pyodide.txt").read_text("utf-8"))
    yield _section(f"Python {pins.PYTHON}", (TEXTS / "Python.txt").read_text("utf-8"))
    yield from map(_of_wheel, wheels)
    for name in ("MPL-2.0", "Apache-2.0"):
        yield _section(f"The text of {name}", (TEXTS / f"{name}.txt").read_text("utf-8"))


def licences(root: Path, wheels: Iterable[Path]) -> bytes:
    """The site's licences.txt."""
    # A file host names no encoding, so the mark does.
    return "\n\n".join(_sections(root, wheels)).encode("utf-8-sig") + b"\n"
