from playwright.sync_api import expect

PATIENCE_MS = 90_000
SECRET = "begin=1&label=Zebrafish&label=Okapi&row=86421,1357&row=2468,97531&end=1"
SECRET_GRID = [[86421, 1357], [2468, 97531]]
# (86,421 + 97,531) / 187,777
SECRET_SUMMARY = "98.0% of 187,777"


def expect_ready(page):
    expect(page.locator("html[data-stage='ready'][data-drawn]")).to_be_attached()


def drop(page, name, text):
    files = page.evaluate_handle(
        """([name, text]) => {
            const files = new DataTransfer();
            files.items.add(new File([text], name));
            return files;
        }""",
        [name, text],
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})


def download(app, name):
    app.open("Export")
    with app.page.expect_download() as started:
        app.page.locator("#sharing .menu").get_by_text(name, exact=True).click()
    return started.value.path().read_bytes()
