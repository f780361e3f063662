from tests.browser.site.support import SECRET, SECRET_SUMMARY
from tests.browser.test_firefox import GRID, SUMMARY, main_journey, tab  # noqa: F401


def test_the_main_journey_and_then_a_link_offline(tab, host, tmp_path):  # noqa: F811
    main_journey(tab, host.url, tmp_path)
    tab.click('a[href="#term-macro"]')
    tab.expect("document.getElementById('term-macro').getBoundingClientRect().top < innerHeight", "true")
    tab.expect("location.hash", "row=8,2&row=1,9")

    tab.expect("navigator.serviceWorker.controller?.state", "activated")
    host.stop()
    tab.do("browsingContext.navigate", url="about:blank", wait="complete")
    tab.do("browsingContext.navigate", url=f"{host.url}#{SECRET}", wait="complete")
    tab.expect(SUMMARY, SECRET_SUMMARY)
    tab.expect(GRID, "86421 1357 2468 97531")
