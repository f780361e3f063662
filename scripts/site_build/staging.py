"""Lays out the browser's site-packages: the wheels without what never runs, and this project as a wheel holds it."""

import shutil
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

_UNUSED_FOLDERS = {"tests", "testing", "f2py", "include", "_pyinstaller", "__pycache__"}
_UNUSED_SUFFIXES = {".pyi", ".pxd", ".pyx", ".a", ".c", ".h", ".typed", ".ini", ".pc"}
_PROJECT = {
    "confusion_calculator": "confusion_calculator",
    "webapp": "webapp",
    "templates": "webapp/templates",
    "static": "webapp/static",
}


def _is_used(path: PurePosixPath) -> bool:
    if path.parts[0].endswith((".dist-info", ".data")):
        return False
    if path.suffix == ".so":
        return "wasm32" in path.name and "_tests." not in path.name
    return path.suffix not in _UNUSED_SUFFIXES and _UNUSED_FOLDERS.isdisjoint(path.parts)


def stage(root: Path, wheels: Iterable[Path], folder: Path) -> None:
    """Unpacks the wheels and copies the project into the folder."""
    for wheel in wheels:
        with ZipFile(wheel) as archive:
            archive.extractall(folder, [name for name in archive.namelist() if _is_used(PurePosixPath(name))])
    for source, place in _PROJECT.items():
        shutil.copytree(root / source, folder / place, ignore=shutil.ignore_patterns("__pycache__", ".*"))
