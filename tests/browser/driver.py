"""The page as a user meets it: by accessible names, keys and the real clipboard."""

import re

from playwright.sync_api import expect

from confusion_calculator.codecs.link import marked
from tests.support import PASTES

# The reply, and the change of address that it brings, come while the page is being fetched again.
TYPE_AND_RELOAD = """{
    const box = Object.assign(document.getElementById("counts-0-0"), { value: 42 });
    box.dispatchEvent(new Event("input", { bubbles: true }));
    setTimeout(() => location.reload());
}"""


class Calculator:
    def __init__(self, page):
        self.page = page
        self.results = page.get_by_role("region", name="Results")
        self.summary = self.results.get_by_role("region", name="Summary")
        self.notice = page.locator("#notice")
        self.reading = page.locator("#reading")
        self.size = page.get_by_label("Number of classes")

    def cell(self, actual, predicted):
        return self.page.get_by_label(f"Actual {actual}, predicted {predicted}", exact=True)

    def name(self, number):
        return self.page.get_by_label(f"Class {number} name")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def preset(self, name):
        link = self.page.get_by_role("link", name=name, exact=True, include_hidden=True)
        if not link.is_visible():
            self.open("More examples")
        link.click()
        expect(link).to_have_attribute("aria-current", "true")

    def open(self, title):
        self.page.locator("summary", has_text=title).click()

    def setting(self, name):
        box = self.page.get_by_label(name)
        if not box.is_visible():
            self.open("Settings")
        return box

    def open_reading(self):
        self.reading.locator("summary").click()

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.keyboard.press("ControlOrMeta+v")

    def paste_sample(self, name):
        self.paste((PASTES / f"{name}.txt").read_bytes().decode())

    def upload(self, text, name="cases.csv"):
        self.press("Import")
        self.page.get_by_label("Choose a file").set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        )

    def clipboard(self):
        expect(self.page.locator("#toast")).to_contain_text(re.compile("[Cc]opied"))
        return self.page.evaluate("document.getElementById('toast').textContent = '', navigator.clipboard.readText()")

    def expect_link(self, query):
        expect(self.page).to_have_url(re.compile(rf"[?#]{re.escape(marked(query))}(#.*)?$"))

    def expect_grid(self, rows):
        texts = [str(count) for row in rows for count in row]
        boxes = self.page.locator('input[name="cell"]')
        expect(boxes).to_have_count(len(texts))
        for i, text in enumerate(texts):
            expect(boxes.nth(i)).to_have_value(text)
