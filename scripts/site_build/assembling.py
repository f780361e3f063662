"""Puts the site together, and in its folder."""

import gzip
import hashlib
import html
import json
import shutil
from pathlib import Path

from site_build.fetching import RUNTIME_FILES, BuildError, integrity

SERVICE_WORKER = Path(__file__).parent / "service-worker.js"
PLACEHOLDER = "SITE_BUILD"
# All that a build writes in its folder. Anything else there, such as .git or CNAME, is left alone.
OURS = ("index.html", "cell-share.html", "licences.txt", SERVICE_WORKER.name, ".nojekyll", "static", "python")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _add_part(site: Path, name: str, data: bytes) -> dict[str, object]:
    # A host would unpack a name that ends in .gz, or not, as it saw fit.
    path = f"python/{name}.{_digest(data)}.bin"
    (site / path).write_bytes(data)
    return {"path": path, "bytes": len(data)}


def assemble(site: Path, runtime: Path, archives: Path) -> None:
    """Adds the parts to the pages and assets in `site`, and tells the pages and the service worker of them."""
    (site / "python").mkdir()
    (site / ".nojekyll").touch()
    first = {name: runtime / name for name in RUNTIME_FILES} | {path.name: path for path in archives.glob("*.zip")}
    build: dict[str, object] = {
        "first": {
            name: _add_part(site, name, gzip.compress(path.read_bytes(), mtime=0))
            for name, path in sorted(first.items())
        },
        "later": {
            path.stem: _add_part(site, path.name, path.read_bytes()) for path in sorted(archives.glob("later/*"))
        },
    }
    pages = sorted(site.glob("*.html"))
    files = {
        path.relative_to(site).as_posix(): integrity(path.read_bytes())
        for path in sorted(site.glob("*/**/*"))
        if path.is_file()
    }
    build["id"] = _digest(b"".join([json.dumps(files).encode(), *map(Path.read_bytes, [*pages, SERVICE_WORKER])]))
    for page in pages:
        page.write_bytes(page.read_bytes().replace(PLACEHOLDER.encode(), html.escape(json.dumps(build)).encode()))
    kept = {"id": build["id"], "pages": [page.name for page in pages], "files": files}
    script = SERVICE_WORKER.read_text("utf-8").replace(PLACEHOLDER, json.dumps(kept))
    (site / SERVICE_WORKER.name).write_text(script, "utf-8")


def check_folder(folder: Path) -> None:
    """Refuses a folder in which a build would replace anything but an earlier build."""
    if folder.exists() and not folder.is_dir():
        raise BuildError(f"{folder} is a file. Name a folder.")
    earlier = folder / SERVICE_WORKER.name
    if earlier.is_file() and earlier.read_bytes().startswith(SERVICE_WORKER.read_bytes().splitlines()[0]):
        return
    for name in OURS:
        if (folder / name).exists() and name != ".nojekyll":
            raise BuildError(f"{folder} already holds {name}, which no build wrote. Name a new or empty folder.")


def publish(site: Path, folder: Path) -> None:
    """Copies the built site into the folder, in place of any earlier build."""
    for name in OURS:
        if (folder / name).is_dir():
            shutil.rmtree(folder / name)
    # Copied by content alone, since what Pyodide wrote is open to all.
    for path in filter(Path.is_file, site.rglob("*")):
        target = folder / path.relative_to(site)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
