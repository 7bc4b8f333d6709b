"""axe-core on every view, in both themes."""

import pytest

from browser.page.accessibility import find_violations
from browser.page.books import SHORT_NOVEL


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 390)])
def test_axe_reports_no_violations(app, theme, width):
    page = app.page
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": width, "height": 720})
    app.text_box.fill("")
    app.click_button("Speak")
    app.expect_alert("no text")
    assert find_violations(page) == []
    app.open_book("road.epub", SHORT_NOVEL, "The Long Road")
    assert find_violations(page) == []
    for dialog in ("Shelf", "Pronounce", "Export", "Share"):
        app.click_button(dialog)
        assert find_violations(page) == []
        app.click_button("Close")
