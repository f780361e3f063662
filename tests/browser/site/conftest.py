"""The built site on a plain file server. `visit` and `app` open that, so the page's own tests run here unchanged."""

import threading

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from scripts.file_host import FileHost, built_site
from tests.browser.conftest import PATIENCE_MS as USUAL_PATIENCE_MS
from tests.browser.site.support import PATIENCE_MS, expect_ready


@pytest.fixture(scope="session")
def site(tmp_path_factory, request):
    """One build for the run, however many processes share it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if hasattr(request.config, "workerinput") else base) / "site"
    with FileLock(folder.with_suffix(".lock")):
        return built_site(folder)


@pytest.fixture(autouse=True)
def patience():
    """Any step may be the one that waits for Python to start."""
    expect.set_options(timeout=PATIENCE_MS)
    yield
    expect.set_options(timeout=USUAL_PATIENCE_MS)


@pytest.fixture
def host(site):
    with FileHost(site) as running:
        yield running


@pytest.fixture
def slow_download(host):
    """Holds Python back until this is called."""
    released = threading.Event()
    host.serves = lambda path: "wasm" not in path or released.wait()
    yield released.set
    released.set()


@pytest.fixture
def visit_server(visit):
    return visit.on_server


@pytest.fixture
def visit(visit, host):
    def visit_site(query="", *, wait=True, offline=False, **options):
        """Only with `offline` may the service worker fetch the whole site."""
        options = {"url": host.url, "after": "#", "service_workers": "allow" if offline else "block", **options}
        app = visit(query, **options)
        if wait:
            expect_ready(app.page)
        return app

    visit_site.on_server = visit
    return visit_site
