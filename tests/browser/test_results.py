"""The sections, settings and ways to take results away."""

import re

from playwright.sync_api import expect

from tests.support import SPAM, report


def test_settings_change_words_and_intervals(app):
    app.setting("Vocabulary").select_option("medicine")
    app.setting("Confidence").select_option("0.99")
    app.page.get_by_label("Beta", exact=True).fill("2")
    app.setting("Margin").fill("1")
    app.expect_link(f"{SPAM}&beta=2&confidence=0.99&margin_points=1&vocabulary=medicine")
    expected = report(
        [[50, 10], [5, 85]],
        labels=["Spam", "Not spam"],
        beta=2,
        confidence=0.99,
        margin_points=1,
        vocabulary="medicine",
    )
    expect(app.summary).to_have_text(expected["summary"])
    expect(app.page.locator('.tiles [value="0.f_beta"]')).to_contain_text("0.847")


def test_a_figure_shows_its_working_and_its_glossary_entry(app):
    app.page.locator('.tiles [value="0.precision"]').click()
    expect(app.page.get_by_role("region", name="Working")).to_contain_text("= 50 / (50 + 5)")
    expect(app.page.locator('[data-lit="2"] input')).to_have_value("50")
    expect(app.page.locator('[data-lit="1"] input')).to_have_value("5")
    app.page.get_by_role("link", name="In the glossary").click()
    expect(app.page.locator("#term-precision")).to_be_in_viewport()
    app.press("Close the working")
    expect(app.page.locator("[data-lit]")).to_have_count(0)
    app.cell("Spam", "Spam").fill("7")
    app.expect_link("label=Spam&label=Not+spam&row=7,10&row=5,85")
    app.page.go_back()
    app.expect_link("label=Spam&label=Not+spam&row=7,10&row=5,85")


def test_real_use(app):
    app.preset("Liver scans")
    app.open("What will I see in real use?")
    app.page.get_by_label("Real size of Abnormal").fill("25")
    app.page.get_by_label("Real size of Normal").fill("75")
    section = app.page.locator("#population")
    expect(section).to_contain_text("PPV of Abnormal would be 44.5%")
    expect(section.get_by_role("img")).to_have_accessible_name(re.compile("As the prevalence of Abnormal rises"))
    app.page.get_by_role("slider").press("Home")
    expect(section).to_contain_text("1 in 100,000")
    expect(app.page).to_have_url(re.compile("sizes=0.001,99.999"))
    app.page.reload()
    expect(section).to_contain_text("Of 1,000,000 cases it flags")
    app.page.get_by_label("By predicted class").check()
    expect(section).to_contain_text("its true size is about")


def test_comparison(app):
    app.open("Is the new model better?")
    app.press("Keep this matrix as A")
    section = app.page.locator("#compare")
    expect(section).to_contain_text("A and B have the same counts")
    app.paste("\tNot spam\tSpam\nNot spam\t89\t1\nSpam\t1\t59\n")
    expect(section).to_contain_text("B is better")
    expect(app.page).to_have_url(re.compile("row=89,1&row=1,59.*&a=50,10&a=5,85"))
    app.page.reload()
    expect(section).to_contain_text("+8.7 points")
    expect(section.locator(".gain")).to_have_text(["89 +4", "1 -4", "1 -9", "59 +9"])
    app.name(1).fill("Ham")
    expect(app.page).to_have_url(re.compile("label=Ham&label=Spam.*&a=85,5&a=10,50&end"))
    expect(section).to_contain_text("B is better")
    app.press("Clear")
    app.paste("\tGood\tSpam\nGood\t89\t1\nSpam\t1\t59\n")
    expect(section).to_contain_text("only one matrix has “Ham”")
    expect(section).not_to_contain_text("B is better")
    expect(app.page.locator("#beside-grid")).to_contain_text("Matrix A is kept")
    app.name(1).fill("Ham")
    expect(section).to_contain_text("B is better")


def test_a_file_with_two_models_is_paired_until_the_grid_changes(app):
    app.upload("actual,pred_a,pred_b\n" + "x,x,x\n" * 80 + "x,y,x\n" * 8 + "y,y,y\n" * 87 + "y,x,x\n" * 25)
    section = app.page.locator("#compare")
    expect(app.page).to_have_url(re.compile("paired=0,8"))
    app.page.reload()
    expect(section).to_contain_text("McNemar's exact test, p = 0.0078")
    app.name(2).fill("z")
    expect(app.page).to_have_url(re.compile("label=z.*paired=0,8"))
    app.cell("x", "x").fill("81")
    expect(section).to_contain_text("pairing no longer applies")
    expect(app.page).not_to_have_url(re.compile("paired"))


def test_models_are_called_by_their_columns_until_their_file_goes(app):
    app.upload("actual,pred_old,pred_new\n" + "x,x,x\n" * 8 + "x,y,x\n" * 3 + "y,y,y\n" * 9)
    expect(app.page.locator("#matrix-title")).to_have_text("Matrix pred_old")
    expect(app.page.locator(".small-matrix caption")).to_have_text(["pred_old", "pred_new, with its changes"])
    app.press("Put pred_new in the grid")
    expect(app.page.locator("#matrix-title")).to_have_text("Matrix pred_new")
    app.press("Clear")
    expect(app.page.locator("#matrix-title")).to_have_text("Matrix B")
    expect(app.page.get_by_role("button", name="Put pred_old in the grid")).to_be_visible()


def test_the_true_rate(visit):
    app = visit("label=pos&label=neg&row=84,43&row=13,96")
    app.open("What is the true rate?")
    app.page.get_by_label("New cases flagged").fill("259")
    app.page.get_by_label("Out of how many").fill("509")
    expect(app.page).to_have_url(re.compile("flagged=259&of=509"))
    app.page.reload()
    expect(app.page.locator("#flagged")).to_contain_text(
        re.compile(r"about 71\.9% \(95% interval 5[78]\.\d% to 8[67]\.\d%\)")
    )
    app.open("What is the true rate?")
    app.expect_link("label=pos&label=neg&row=84,43&row=13,96")


def test_a_section_closed_before_the_scripts_run_leaves_the_link(visit):
    app, held = visit(f"{SPAM}&flagged=200&of=1000"), []
    app.page.route("**/sections.js*", lambda route: held.append(route))
    with app.page.expect_request("**/sections.js*"):
        app.page.reload(wait_until="commit")
    app.open("What is the true rate?")
    held[0].continue_()
    app.expect_link(SPAM)


def test_a_flagged_count_stays_with_its_class(visit):
    app = visit(f"{SPAM}&flagged=200&of=1000")
    app.page.get_by_label("Positive class").select_option("Not spam")
    # Rogan-Gladen: (0.8 + 50/60 - 1) / (85/90 + 50/60 - 1).
    expect(app.page.locator("#flagged")).to_contain_text("the true rate of Not spam is about 81.4%")
    expect(app.page.get_by_label("New cases flagged")).to_have_value("800")
    app.paste("\tcat\tdog\ncat\t9\t1\ndog\t2\t8\n")
    app.expect_link("label=cat&label=dog&row=9,1&row=2,8&open=flagged")


def test_the_rearranging_controls_stay_closed(app):
    for _ in range(2):
        app.open("Reorder, merge")
    app.preset("Sentiment")
    expect(app.page.get_by_role("button", name="Move up")).to_be_hidden()


def test_what_a_large_paste_assumed_is_in_sight(app):
    app.paste("\n".join("\t".join(str(50 * (i == j) + i) for j in range(30)) for i in range(30)))
    expect(app.reading.locator("summary")).to_be_in_viewport(ratio=1)


def test_copy_buttons(app, server):
    app.cell("Spam", "Spam").fill("51")
    app.press("Copy link")
    assert app.clipboard() == f"{server.url}?begin=1&label=Spam&label=Not+spam&row=51,10&row=5,85&end=1"
    for name, part in (
        ("Copy summary", "90.1% of 151"),
        ("Copy methods paragraph", "Wilson"),
        ("Copy all tables", "Spam\t51\t10"),
    ):
        app.open("Export")
        app.press(name)
        assert part in app.clipboard()


def test_a_png_and_a_json_file_that_opens_whole(app, tmp_path):
    app.preset("Grader audit")
    for name, file in (("PNG heat map", "map.png"), ("JSON", "all.json")):
        app.open("Export")
        with app.page.expect_download() as download:
            app.page.locator("#sharing .menu").get_by_text(name, exact=True).click()
        download.value.save_as(tmp_path / file)
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    app.preset("Sentiment")
    app.upload((tmp_path / "all.json").read_text("utf-8"))
    app.expect_link("label=Unsafe&label=Safe&row=176,24&row=48,752&flagged=600&of=5000")


def test_faulty_input_is_not_exported(app):
    app.cell("Spam", "Spam").fill("-1")
    app.press("Copy link")
    expect(app.page.locator("#toast")).to_contain_text("Not copied. A count cannot be negative")


def test_an_open_section_stays_live_after_undo(app):
    app.preset("Screening test")
    app.press("Undo")
    section = app.page.locator("#population")
    expect(section).not_to_contain_text("Disease")
    app.page.get_by_label("Real size of Spam").fill("30")
    app.page.get_by_label("Real size of Not spam").fill("70")
    expect(section).to_contain_text("precision of Spam would be 86.5%")


def test_undo_keeps_the_settings_and_sections_that_came_after(app):
    app.press("Swap axes")
    app.expect_grid([[50, 5], [10, 85]])
    app.open("All metrics")
    app.setting("Confidence").select_option("0.99")
    app.press("Undo")
    app.expect_link(f"{SPAM}&confidence=0.99&open=all")
    expect(app.page.locator('#all [value="0.precision"]')).to_contain_text("90.9%")


def test_a_reopened_section_never_shows_old_figures(app):
    app.open("All metrics")
    expect(app.page.locator("#all")).to_contain_text("90.9%")
    app.open("All metrics")
    app.cell("Spam", "Spam").fill("x")
    app.open("All metrics")
    expect(app.page.locator("#all")).not_to_contain_text("90.9%")
