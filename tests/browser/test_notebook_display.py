"""A report's display inside a page that has styles of its own, with scripts off."""

import confusion_calculator as cc

HOST = """<!doctype html><style>
html { font-size: 10px; } .output table { background: red; } .output table td { text-align: center; }
</style><h2>Mine</h2><p class="card">Mine</p><table class="data"><tr><td>Mine</td></tr></table>"""
STYLES = """() => [...document.querySelectorAll("html, body, body > :not(div), body > table td")].map((element) => {
    const style = getComputedStyle(element);
    const names = ["font", "color", "background", "margin", "padding", "border", "box-sizing"];
    return names.map((name) => style.getPropertyValue(name));
})"""
LOOK = """(element) => {
    const style = getComputedStyle(element);
    const names = ["font-size", "font-weight", "color", "background-color", "text-align", "padding"];
    return names.map((name) => style.getPropertyValue(name));
}"""


def test_it_looks_like_the_page_and_leaves_the_notebook_alone(browser, app):
    display = cc.from_counts([[50, 10], [5, 85]], ["Spam", "Not spam"])._repr_html_()
    with browser.new_context(java_script_enabled=False) as context:
        notebook = context.new_page()
        notebook.set_content(HOST)
        before = notebook.evaluate(STYLES)
        notebook.set_content(f'{HOST}<div class="output">{display}</div>')
        assert notebook.evaluate(STYLES) == before
        for part in (".lead", ".verdict", ".tiles b", "table.even", ".even thead th", ".flows b"):
            assert notebook.locator(part).first.evaluate(LOOK) == app.page.locator(part).first.evaluate(LOOK), part
