"""The part of the build that runs in Pyodide: it draws the pages, and compiles for that Python.

It reads /mounted/staged, and writes the pages and assets to /mounted/site and the archives to /mounted/archives.
"""

import marshal
import pkgutil
import re
import shutil
import site
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib import import_module, invalidate_caches
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

WORK = Path("/mounted")
PACKAGES = Path(site.getsitepackages()[0])
PAGES = {"index.html": "/", "cell-share.html": "/cell-share"}
OURS = ("confusion_calculator", "webapp")
# Each is fetched when it is first imported, unless the first page needs it.
LATER = (
    *("arro3.compute", "arro3.core", "arro3.io", "chardet", "python_calamine", "xlrd", "xlsxwriter"),
    *("numpy.fft", "numpy.ma", "numpy.polynomial", "numpy.random"),
)
# The standard library's tools for programmers, and its clients for a network that is not there.
UNUSED = re.compile(
    r"(?:_pyrepl|bdb|cProfile|doctest|ftplib|imaplib|mailbox|pdb|pickletools|poplib|profile|pstats|pydoc|pydoc_data"
    r"|smtplib|sqlite3|trace|unittest|wsgiref|xmlrpc)[./]"
)


def draw(folder: Path) -> None:
    """Writes the first pages and the assets, and compiles every template."""
    from webapp import rendering
    from webapp.in_browser import request_to, site_app

    app = site_app()
    assets = str(app.static_url_path).lstrip("/")
    shutil.copytree(str(app.static_folder), folder / assets)
    for path, address in {**PAGES, f"{assets}/styles.css": f"/{assets}/styles.css"}.items():
        reply = request_to(app, "GET", address)
        if reply.status_code != 200:
            raise RuntimeError(f"{address} gave status {reply.status_code}.")
        (folder / path).write_bytes(reply.get_data())
    templates = rendering._environment()
    for name in templates.list_templates(extensions=["html", "svg"]):
        templates.get_template(name)


def import_ours() -> None:
    """Imports the project, to show which of the standard library is worth compiling.

    What serves only the server or the command may fail to import.
    """
    for package in OURS:
        for module in pkgutil.walk_packages([str(PACKAGES / package)], f"{package}."):
            if not module.name.endswith("__main__"):
                with suppress(ImportError):
                    import_module(module.name)


def compiled(name: str, source: bytes) -> tuple[str, bytes]:
    """A module's compiled name and bytes. Compiling at each start would take three times as long as the rest of it."""
    code = compile(source, name, "exec", dont_inherit=True)
    # The rest of the header describes a source file, and none is kept.
    return f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def write(name: str, files: Iterable[tuple[str, bytes]], compression: int = ZIP_STORED) -> None:
    """Writes these files as one archive."""
    path = WORK / "archives" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(path, "w") as archive:
        for file, data in sorted(files):
            archive.writestr(ZipInfo(file), data, compression)


def write_packages(later: Iterable[str]) -> None:
    """Writes the archives of the app, of its libraries, and of each package that is fetched later."""
    homes = {f"{name.replace('.', '/')}/": f"later/{name}.zip" for name in later} | dict.fromkeys(OURS, "app.zip")
    archives: dict[str, list[tuple[str, bytes]]] = {}
    for path in PACKAGES.rglob("*"):
        name = path.relative_to(PACKAGES).as_posix()
        if path.is_file():
            home = next((home for start, home in homes.items() if name.startswith(start)), "libraries.zip")
            file = compiled(name, path.read_bytes()) if path.suffix == ".py" else (name, path.read_bytes())
            archives.setdefault(home, []).append(file)
    # A namespace package has no file of its own, but must be found before its parts are asked for.
    archives["libraries.zip"].append(("arro3/", b""))
    for home, files in archives.items():
        write(home, files, ZIP_DEFLATED if home.startswith("later/") else ZIP_STORED)


def write_standard_library(modules: Mapping[str, object]) -> None:
    """Writes the standard library's archive, with the used modules compiled and the useless ones left out."""
    used = {str(getattr(module, "__file__", "")).partition(".zip/")[2] for module in modules.values()}
    with ZipFile(WORK / "pyodide/python_stdlib.zip") as archive:
        files = [(name, archive.read(name)) for name in archive.namelist()]
    kept = (file for file in files if file[0] in used or not UNUSED.match(file[0]))
    write("python_stdlib.zip", (compiled(*file) if file[0] in used else file for file in kept))


def main() -> None:
    """Draws the pages and writes the archives."""
    sys.dont_write_bytecode = True
    shutil.copytree(WORK / "staged", PACKAGES, dirs_exist_ok=True)
    invalidate_caches()
    draw(WORK / "site")
    later = [name for name in LATER if name not in sys.modules]
    import_ours()
    write_packages(later)
    write_standard_library(dict(sys.modules))


if __name__ == "__main__":
    main()
