"""Links between the site, the server and Python, and what the file host gets to see."""

import re

from playwright.sync_api import expect

import confusion_calculator as cc
from scripts.harness import Server
from tests.browser.site.support import SECRET, SECRET_GRID, SECRET_SUMMARY, download, expect_ready
from tests.support import SPAM

# Notes the first example's figures if they are ever in sight.
WATCH = """(function watch() {
    if (document.body?.innerText.includes("of 150")) sessionStorage.flashed = true;
    requestAnimationFrame(watch);
})()"""


def test_the_hosts_log_has_no_name_or_count(visit, host):
    app = visit(SECRET, offline=True)
    page = app.page
    app.expect_grid(SECRET_GRID)
    app.cell("Okapi", "Okapi").fill("75319")
    app.cell("Okapi", "Okapi").press("Enter")
    app.expect_link("label=Zebrafish&label=Okapi&row=86421,1357&row=2468,75319")
    assert b"75319" in download(app, "JSON")
    assert not page.locator('[href*="Okapi"]:not([href^="#"])').count()
    app.press("Copy link")
    assert app.clipboard() == f"{host.url}#{SECRET.replace('97531', '75319')}"
    page.reload()
    expect_ready(page)
    app.upload("actual,predicted\n" + "Narwhal,Narwhal\n" * 3 + "Quokka,Narwhal\n", "Pangolin.csv")
    app.expect_grid([[3, 0], [1, 0]])

    page.get_by_role("link", name="One cell's shares").click()
    for name, count in (("Cell count", "246813"), ("Row total", "493626"), ("Column total", "987252")):
        page.get_by_label(name).fill(count)
    app.press("Calculate")
    expect(page.locator(".big")).to_have_text(["50.0%", "25.0%"])
    page.reload()
    expect(page.locator(".big")).to_have_text(["50.0%", "25.0%"])

    # Once the site is kept, even a server's link is opened without telling the host.
    page.wait_for_function("() => navigator.serviceWorker.controller")
    page.goto(f"{host.url}?{SECRET}")
    expect_ready(page)
    app.expect_grid(SECRET_GRID)

    assert len(host.log) > 30
    for entry in host.log:
        path = re.match(r"GET (\S+) ", entry)[1].removeprefix("/tools/confusion/")
        assert (host.folder / path).exists()
        assert not re.search(r"Zebrafish|Okapi|Narwhal|Quokka|Pangolin|\b(?:86421|75319|246813)\b", entry)


def test_a_stored_links_query_opens_and_is_not_repeated(visit, host):
    app = visit(SECRET, after="?")
    expect(app.summary).to_contain_text(SECRET_SUMMARY)
    expect(app.page).to_have_url(f"{host.url}#{SECRET}")
    assert ["Okapi" in entry for entry in host.log[:1]] == [True]
    assert not any("Okapi" in entry for entry in host.log[1:])


def test_a_link_never_shows_the_matrix_that_was_there(visit, host, slow_download):
    app = visit(wait=False)
    app.expect_link(SPAM)
    app.cell("Spam", "Spam").fill("7")
    app.page.add_init_script(WATCH)
    # Only the fragment changes, as when a link is pasted into the address bar.
    app.page.evaluate("link => (location.hash = link)", SECRET)
    expect(app.results).to_be_hidden()
    expect(app.page.get_by_text("Loading the calculator")).to_be_visible()
    slow_download()
    expect_ready(app.page)
    expect(app.page).to_have_url(f"{host.url}#{SECRET}")
    app.cell("Okapi", "Okapi").fill("97532")
    expect(app.summary).to_contain_text("of 187,778")
    assert app.page.evaluate("sessionStorage.flashed") is None
    app.page.go_back()
    app.expect_grid([[7, 10], [5, 85]])


def test_a_jump_to_the_glossary_keeps_the_link(visit, host):
    app = visit(SECRET)
    app.results.locator('a[href="#term-macro"]').click()
    expect(app.page.locator("#term-macro")).to_be_in_viewport()
    expect(app.page).to_have_url(f"{host.url}#{SECRET}")
    app.page.go_back()
    expect(app.page.locator("#term-macro")).not_to_be_in_viewport()
    app.expect_grid(SECRET_GRID)


def test_python_and_a_server_that_knows_the_site_give_its_links(visit, visit_server, host):
    with Server("--site", host.url.rstrip("/")) as server:
        app = visit_server(SECRET, url=server.url)
        app.press("Copy link")
        assert app.clipboard() == f"{host.url}#{SECRET}"
        expect(app.page.get_by_text("opens only on this computer")).to_be_hidden()
    link = cc.from_counts(SECRET_GRID, labels=["Zebrafish", "Okapi"]).link(site=host.url)
    assert link.startswith(f"{host.url}#")
    expect(visit(link.partition("#")[2]).summary).to_contain_text(SECRET_SUMMARY)


def test_a_sites_link_opens_on_the_server(visit_server, server):
    app = visit_server()
    app.page.add_init_script(WATCH)
    app.page.evaluate("link => (location.hash = link)", SECRET)
    expect(app.summary).to_contain_text(SECRET_SUMMARY)
    app.page.goto("about:blank")
    app.page.goto(f"{server.url}#{SECRET}", wait_until="commit")
    expect(app.summary).to_contain_text(SECRET_SUMMARY)
    expect(app.page).to_have_url(f"{server.url}?{SECRET}")
    assert app.page.evaluate("sessionStorage.flashed") is None
