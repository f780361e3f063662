import re
from urllib.parse import quote_plus

import pytest
from playwright.sync_api import expect

from confusion_calculator.answers import formatting
from scripts.harness import Server
from tests.support import AWKWARD_NAMES, BIGGEST, SPAM
from webapp.presets import PRESETS


def test_first_load(app):
    for figure in ("90.0%", "60.0%", "90.9%", "83.3%", "0.870", "0.791", "0.789"):
        expect(app.results).to_contain_text(figure)
    app.expect_link(SPAM)


def test_typing_updates_all_but_disturbs_nothing(app):
    app.open("All metrics")
    expect(app.results).to_contain_text("Gwet's AC1")
    box = app.cell("Spam", "Spam")
    box.click()
    app.page.evaluate("scrollTo(0, 120)")
    app.page.keyboard.type("1,24")
    app.page.keyboard.press("ArrowLeft")
    app.page.keyboard.type("0")
    expect(app.summary).to_contain_text("of 1,304 predictions")
    expect(app.page.locator("td.total")).to_have_text(["1,214", "90", "1,209", "95", "1,304"])
    expect(box).to_be_focused()
    assert (box.input_value(), box.evaluate("box => box.selectionStart"), app.page.evaluate("scrollY")) == (
        "1,204",
        4,
        120,
    )
    app.expect_link("label=Spam&label=Not+spam&row=1204,10&row=5,85&open=all")


def test_the_link_survives_a_long_burst_of_keys(app):
    app.cell("Spam", "Spam").click()
    for _ in range(120):
        app.page.keyboard.press("7")
        app.page.keyboard.press("Backspace")
    app.page.keyboard.type("42")
    app.expect_link("label=Spam&label=Not+spam&row=42,10&row=5,85")


def test_a_slow_reply_never_overwrites_a_newer_one(app):
    held = []
    app.page.route("**/metrics", lambda route: route.continue_() if held else held.append((route, route.fetch())))
    with app.page.expect_request("**/metrics"):
        app.cell("Spam", "Spam").fill("1")
    while not held:
        app.page.wait_for_timeout(20)
    app.cell("Spam", "Spam").fill("900")
    expect(app.summary).to_contain_text("of 1,000 predictions")
    held[0][0].fulfill(response=held[0][1])
    app.page.wait_for_timeout(300)
    expect(app.summary).to_contain_text("of 1,000 predictions")


def test_what_is_typed_during_a_redraw_is_kept(app):
    held = []
    app.page.route(
        "**/metrics", lambda route: held.append(route) if "action=" in route.request.post_data else route.continue_()
    )
    app.size.select_option("3")
    app.cell("Spam", "Spam").fill("77")
    expect(app.summary).to_contain_text("of 177 predictions")
    held[0].continue_()
    expect(app.name(3)).to_be_visible()
    app.page.keyboard.type("7")
    app.expect_link("label=Spam&label=Not+spam&label=Class+3&row=777,10,0&row=5,85,0&row=0,0,0")


def test_keys_move_as_in_a_spreadsheet(app):
    app.cell("Spam", "Spam").click()
    for text, key in (
        ("1", "Tab"),
        ("2", "Tab"),
        ("3", "ArrowRight"),
        ("4", "ArrowUp"),
        ("5", "Enter"),
        ("6", "Enter"),
    ):
        app.page.keyboard.type(text)
        app.page.keyboard.press(key)
    app.expect_grid([[1, 5], [3, 6]])
    for key in ("ArrowLeft", "ArrowLeft", "ArrowLeft"):
        app.page.keyboard.press(key)
    expect(app.name(2)).to_be_focused()


def test_renaming_and_the_positive_class(app):
    app.name(1).fill("no")
    app.name(2).fill("yes")
    expect(app.summary).to_contain_text("When it says yes, it is right 89.5%")
    expect(app.cell("yes", "no")).to_have_value("5")
    app.page.get_by_label("Positive class").select_option(label="no")
    app.expect_link("label=no&label=yes&row=50,10&row=5,85&positive=no")
    app.page.reload()
    expect(app.summary).to_contain_text("When it says no, it is right 90.9%")


def test_resize_swap_clear_and_preset_can_each_be_undone(app):
    app.preset("Sentiment")
    sentiment = [[82, 14, 4], [17, 45, 18], [3, 15, 102]]
    app.size.select_option("2")
    app.expect_grid([[82, 14], [17, 45]])
    app.size.select_option("3")
    app.expect_grid(sentiment)
    app.press("Swap axes")
    app.press("Clear")
    expect(app.summary).to_contain_text("Type or paste your counts")
    app.cell("Positive", "Neutral").fill("9")
    for rows in (
        [[""] * 3] * 3,
        list(zip(*sentiment, strict=True)),
        sentiment,
        [[82, 14], [17, 45]],
        sentiment,
        [[50, 10], [5, 85]],
    ):
        app.press("Undo")
        app.expect_grid(rows)
    expect(app.page.get_by_role("button", name="Undo")).to_be_disabled()
    app.expect_link(SPAM)


def test_redo_takes_undone_steps_again_until_something_new_is_done(app):
    app.cell("Spam", "Not spam").fill("7")
    app.press("Swap axes")
    states = [[[50, 10], [5, 85]], [[50, 7], [5, 85]], [[50, 5], [7, 85]]]
    app.expect_grid(states[2])
    undo, redo = "ControlOrMeta+z", "ControlOrMeta+Shift+z"
    for keys, state in ((undo, 1), (undo, 0), (redo, 1), ("Control+y", 2), (undo, 1)):
        app.page.keyboard.press(keys)
        app.expect_grid(states[state])
    app.press("Redo")
    app.expect_link("label=Spam&label=Not+spam&row=50,5&row=7,85")
    app.press("Undo")
    app.expect_grid(states[1])
    app.cell("Spam", "Spam").fill("1")
    expect(app.page.get_by_role("button", name="Redo")).to_be_hidden()


def test_every_preset_says_what_it_shows(app):
    for preset in reversed(PRESETS.values()):
        app.preset(preset.name)
        expect(app.page.get_by_text(preset.shows)).to_be_visible()


@pytest.mark.parametrize(
    ("text", "words"), [("-3", "negative"), ("2.5", "fraction"), ("lots", "not a count"), ("9" * 17, "too large")]
)
def test_bad_input_is_marked_kept_and_mended(app, text, words):
    box = app.cell("Spam", "Not spam")
    box.fill(text)
    expect(box).to_have_attribute("aria-invalid", "true")
    expect(box).to_have_accessible_description(re.compile(words))
    expect(app.results).to_contain_text("out of date")
    expect(app.summary).to_contain_text("90.0%")
    app.press("Swap axes")
    app.expect_grid([[50, 5], [text, 85]])
    app.cell("Not spam", "Spam").fill("")
    expect(app.results).not_to_contain_text("out of date")
    expect(app.page.locator("[aria-invalid]")).to_have_count(0)


def test_a_repeated_name_is_marked(app):
    app.name(2).fill("Spam")
    expect(app.name(2)).to_have_accessible_description(re.compile("both called"))


def test_shares(app):
    app.cell("Spam", "Not spam").click()
    expect(app.page.get_by_text("10 of 60 actual Spam (16.7%), 10 of 95 predicted Not spam (10.5%)")).to_be_visible()
    app.page.get_by_label("Show in the grid").select_option("columns")
    expect(app.page.locator("#grid td span")).to_have_text(["90.9%", "10.5%", "9.1%", "89.5%"])
    app.cell("Spam", "Spam").fill("15")
    expect(app.page.locator("#grid td span")).to_have_text(["75.0%", "10.5%", "25.0%", "89.5%"])


@pytest.mark.parametrize(
    ("part", "rest"), [(1, 15), (9996, 4), (1, 2499), (1, 1004), (BIGGEST, 1), (1, BIGGEST), (0, 3)]
)
def test_the_script_rounds_a_share_as_the_server_does(visit, part, rest):
    app = visit(f"row={part},{rest}&row=1,1")
    app.cell("Class 1", "Class 1").click()
    expect(app.page.locator("#cell-shares")).to_contain_text(
        f"actual Class 1 ({formatting.percent(part / (part + rest))})"
    )


def test_classes_can_be_moved_merged_and_removed(visit):
    app = visit("label=a&label=b&label=c&label=d&row=1,2,3,0&row=4,5,6,0&row=7,8,9,0&row=0,0,0,1")
    app.open("Reorder, merge or remove")
    app.page.get_by_label("Class to change").select_option(label="d")
    app.press("Move up")
    app.press("Move up")
    expect(app.name(2)).to_have_value("d")
    app.press("Remove")
    expect(app.name(4)).to_have_count(0)
    app.page.get_by_label("Class to change").select_option(label="c")
    app.page.get_by_label("Merge it into").select_option(label="a")
    app.press("Merge")
    merged = quote_plus("“a” and “c” were merged into one class")
    app.expect_link(f"label=a+%2B+c&label=b&row=20,10&row=10,5&removed=d&change={merged}")


def test_awkward_names_stay_text_and_survive_the_link(app):
    app.size.select_option("6")
    for i, name in reversed(list(enumerate(AWKWARD_NAMES))):
        app.name(i + 1).fill(name)
    expect(app.page.locator("#grid thead th")).to_have_text([*AWKWARD_NAMES, "Total"])
    expect(app.page).to_have_url(re.compile("label=%3D1%2B1"))
    app.page.reload()
    expect(app.cell("=1+1", "<b>x</b>")).to_have_value("10")
    expect(app.summary).to_contain_text("<b>x</b>")


def test_a_stopped_server_loses_nothing_and_the_results_catch_up(visit):
    with Server() as first:
        app = visit(url=first.url)
    app.cell("Spam", "Spam").fill("900")
    banner = app.page.get_by_text("Cannot reach the server")
    expect(banner).to_be_visible()
    app.size.select_option("4")
    expect(app.size).to_have_value("2")
    app.name(1).fill("Junk")
    with Server(port=first.port):
        expect(banner).to_be_hidden()
        expect(app.summary).to_contain_text("of 1,000 predictions")
        app.expect_link("label=Junk&label=Not+spam&row=900,10&row=5,85")


def test_a_large_matrix_can_be_shrunk_and_grown_back(visit):
    query = "&".join(["row=" + ",".join("1" * 10)] * 10)
    app = visit(query)
    app.size.select_option("8")
    expect(app.notice).to_contain_text("leave out the counts of Class 9 and Class 10")
    app.size.select_option("10")
    expect(app.summary).to_contain_text("of 100 predictions")
    app.expect_link(query)
