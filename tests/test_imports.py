"""Imports point down the list of folders in docs/architecture.md."""

import ast
import re
import subprocess
import sys
from collections import Counter, defaultdict
from graphlib import TopologicalSorter

import pytest

from tests.support import ROOT

LIBRARY = ROOT / "confusion_calculator"
LAYERS = re.findall(r"^\| `(?:confusion_calculator/)?(\w+)/`", (ROOT / "docs/architecture.md").read_text("utf-8"), re.M)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_every_folder_is_in_the_list():
    assert {"webapp", *(path.parent.name for path in LIBRARY.glob("*/__init__.py"))} == set(LAYERS)


def test_imports_point_down():
    upward = set()
    for path in LIBRARY.glob("*/**/*.py"):
        place = path.relative_to(LIBRARY)
        below = LAYERS[LAYERS.index(place.parts[0]) :]
        for top, *rest in imports(path):
            if top in ("webapp", "flask", "werkzeug", "waitress"):
                upward.add((place.as_posix(), top))
            elif top == LIBRARY.name and not (rest and rest[0] in below):
                upward.add((place.as_posix(), ".".join(rest)))
    assert upward == {("cli/serving.py", "webapp")}


def test_imports_within_the_reader_point_one_way():
    """No two modules import each other, however indirectly, and no two of the reader's folders do."""
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for folder in ("reading", "tables")
        for path in (LIBRARY / folder).rglob("*.py")
    }
    # The package itself only hands out the reader's names.
    del modules["confusion_calculator.reading"]
    for depth in (None, 3):
        graph = defaultdict(set)
        for name, path in modules.items():
            own = tuple(name.split(".")[:depth])
            for parts in imports(path):
                if used := next((parts[:k] for k in (5, 4, 3) if ".".join(parts[:k]) in modules), None):
                    graph[own] |= {tuple(used[:depth])} - {own}
        assert len(list(TopologicalSorter(graph).static_order())) > 30


def test_an_analysis_imports_only_one_that_it_builds_on():
    builds_on = {"models": {"comparison"}, "comparison": {"label_sets"}}
    folders = {path.parent.name for path in LIBRARY.glob("analyses/*/__init__.py")}
    for folder in folders:
        used = {
            parts[2]
            for path in LIBRARY.glob(f"analyses/{folder}/*.py")
            for parts in imports(path)
            if parts[1:2] == ["analyses"]
        }
        assert used & folders == {folder, *builds_on.get(folder, ())}


@pytest.mark.system
def test_the_command_loads_no_export_or_analysis_that_it_does_not_use(tmp_path):
    (tmp_path / "cases.csv").write_text("actual,predicted\n" + "a,a\na,b\nb,b\n" * 3000)
    code = "import sys, confusion_calculator.cli as cli; cli.main(['report', sys.argv[1]]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, tmp_path / "cases.csv"], encoding="utf-8").split()
    assert "confusion_calculator.exports.terminal" in loaded
    unused = r"(jinja2|flask|polars|xlsxwriter|importlib.metadata|confusion_calculator\..*\.(answer|latex|pages))"
    assert not [name for name in loaded if re.fullmatch(unused, name)]


@pytest.mark.system
def test_a_report_loads_neither_the_web_app_nor_a_data_frame_library():
    code = """
import sys, confusion_calculator as cc, confusion_calculator.cli.report
cc.from_predictions(["a", "b", None], ["a", "a", "b"])._repr_html_()
print(sorted(sys.modules.keys() & {"flask", "webapp", "pandas", "polars", "scipy", "sklearn"}))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


SOURCE = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in (LIBRARY, ROOT / "webapp")
    for path in folder.rglob("*.py")
}


def test_no_two_modules_import_each_other():
    """The two packages that hand out their modules' names on first use are left out."""
    lazy = {"confusion_calculator", "confusion_calculator.reading"}

    def module_of(parts):
        return ".".join(parts) if ".".join(parts) in SOURCE else ".".join(parts[:-1])

    graph = {name: set(map(module_of, imports(path))) & SOURCE.keys() - lazy - {name} for name, path in SOURCE.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(SOURCE)


def test_a_types_name_is_given_to_one_type():
    names = Counter(
        name
        for path in SOURCE.values()
        for name in re.findall(
            r"^(?:class (?=[A-Z])|(?=\w+(?:: TypeAlias)? = ))([A-Z][a-z]\w*)", path.read_text("utf-8"), re.M
        )
    )
    assert len(names) > 200
    assert [name for name, uses in names.items() if uses > 1] == []
