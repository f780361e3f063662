import pytest

from confusion_calculator.reading.sources import packed


@pytest.fixture(autouse=True)
def _in_this_process(monkeypatch):
    """Packed files are read as in a browser. The tests of limits and of routes start processes of their own."""
    monkeypatch.setattr(packed, "HAS_PROCESSES", False)
