import gc
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from confusion_calculator.reading.sources import packed
from scripts.harness import Server
from webapp.app import create_app

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")
# Hypothesis also draws the literals of whichever of our modules are loaded, so a test's examples would depend on the
# tests that its worker ran before it.
providers._get_local_constants = lambda: providers._local_constants


# With pandas, SciPy and scikit-learn loaded, looking for cycles among their objects takes a quarter of a run.
gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.collect()
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent / "browser"):
            item.add_marker("browser")
        elif "server" in item.fixturenames:
            item.add_marker("system")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "predictions").is_dir():
        pytest.skip("the public test data is not in ../shared")
    return folder


@pytest.fixture(autouse=True)
def _in_this_process(request, monkeypatch):
    """Workbooks and Parquet files are read as in a browser. Only a system test starts a process for them."""
    if not request.node.get_closest_marker("system"):
        monkeypatch.setattr(packed, "HAS_PROCESSES", False)


@pytest.fixture
def client():
    return create_app().test_client()


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running
