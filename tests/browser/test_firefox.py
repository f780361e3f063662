import pytest

from scripts.harness import Server
from tests.browser.driver import TYPE_AND_RELOAD
from tests.browser.firefox import CONTROL, ESCAPE, TAB, firefox
from tests.support import program

GRID = "[...document.getElementsByName('cell')].map((box) => box.value).join(' ')"
CHOOSE_SIZE = "Object.assign(size, { value: %d }).dispatchEvent(new Event('input', { bubbles: true }))"
SUMMARY = "document.querySelector('.summary')?.innerText"


@pytest.fixture
def tab(tmp_path):
    (tmp_path / "profile").mkdir()
    with firefox(program("firefox-esr"), tmp_path / "profile") as opened:
        yield opened


def hide_the_third_class(tab, url):
    tab.do("browsingContext.navigate", url=f"{url}?row=9,1,2&row=3,8,4&row=5,6,7", wait="complete")
    tab.evaluate(CHOOSE_SIZE % 2)
    tab.expect("location.search", "row=9,1&row=3,8&end")
    tab.click("#counts-0-0")


def expect_all_to_be_kept(tab):
    tab.expect(GRID, "42 1 3 8")
    tab.evaluate(CHOOSE_SIZE % 3)
    tab.expect(GRID, "42 1 2 3 8 4 5 6 7")


def test_a_reload_while_the_server_is_down(tab):
    with Server() as first:
        hide_the_third_class(tab, first.url)
    tab.type("42")
    tab.evaluate("setTimeout(() => location.reload())")
    tab.expect("document.documentURI", "neterror")
    with Server(port=first.port):
        tab.do("browsingContext.reload", wait="complete")
        expect_all_to_be_kept(tab)


def test_a_reload_while_a_reply_is_on_its_way(tab, server):
    hide_the_third_class(tab, server.url)
    tab.evaluate(TYPE_AND_RELOAD)
    tab.expect("performance.getEntriesByType('navigation')[0].type + document.readyState", "reloadcomplete")
    expect_all_to_be_kept(tab)


def test_the_main_journey(tab, server, tmp_path):
    main_journey(tab, server.url, tmp_path)


def main_journey(tab, url, folder):
    """The static site's tests take it too."""
    cases = folder / "cases.csv"
    cases.write_text("actual,predicted\n" + "cat,cat\n" * 7 + "cat,dog\n" * 2 + "dog,dog\n" * 11)
    tab.do("browsingContext.navigate", url=url, wait="complete")
    tab.expect("location.href", "row=50,10")
    tab.click("#counts-0-0")
    tab.type(f"900{TAB}20{TAB}30{TAB}50")
    tab.expect(SUMMARY, "95.0%")
    tab.expect("location.href", "row=900,20&row=30,50&end=1")

    tab.type("x")
    tab.do("browsingContext.reload", wait="complete")
    tab.expect(GRID, "900 20 30 50x")
    tab.expect("document.querySelector('[aria-invalid]')?.id", "counts-1-1")
    tab.click('[data-preset="sentiment"]')
    tab.expect(GRID, "82 14 4 17")
    tab.do("browsingContext.traverseHistory", delta=-1)
    tab.expect(GRID, "900 20 30 50x")

    tab.click("#import-button")
    tab.click("#text")
    tab.type("[[8, 2], [1, 9]]")
    tab.type("ax", holding=CONTROL)
    tab.click("#counts-0-1")
    tab.type("v", holding=CONTROL)
    tab.expect(GRID, "8 2 1 9")

    tab.click("#import-button")
    tab.do("input.setFiles", element=tab.element("#file"), files=[str(cases)])
    tab.expect(GRID, "7 2 0 11")
    tab.click('.tiles [value="overall.accuracy"]')
    tab.expect("document.getElementById('working')?.innerText", "90.0%")
    tab.type(ESCAPE)
    tab.expect("document.getElementById('working')", "null")
    tab.click("#undo")
    tab.expect(GRID, "8 2 1 9")
    tab.click("#copy-link")
    tab.expect("document.getElementById('toast').innerText", "Link copied")
    assert tab.errors == []
