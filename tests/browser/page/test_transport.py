"""Pausing, resuming, error notices and small viewports."""

import re

import pytest
from playwright.sync_api import expect

from browser.bundled_model import get_native_speaker
from browser.page.books import SHORT_NOVEL

FILLER = "Bob bought a big map of the moon, and we all saw it. " * 12
TEXT = f"{FILLER}Zebras roam here. {FILLER}"


def assert_paused(app):
    expect(app.page.get_by_role("button", name="Resume")).to_be_enabled()
    app.expect_text("Paused")
    assert app.pixel.get_attribute("speaking") is None


def assert_playing(app):
    expect(app.page.get_by_role("button", name="Pause")).to_be_enabled()
    expect(app.pixel).to_have_attribute("speaking", "")


def insert_text(app, text, start, end=None):
    app.text_box.focus()
    app.text_box.evaluate("(box, span) => box.setSelectionRange(...span)", [start, end or start])
    app.page.keyboard.insert_text(text)


def test_space_pauses_after_a_click_on_any_control(app):
    page = app.page
    app.open_book("road.epub", SHORT_NOVEL, "The Long Road")
    controls = [
        ("button", "Speak"),
        ("radio", "Pia"),
        ("button", "Brisk"),
        ("slider", "Speed"),
        ("button", "Next sentence"),
        ("combobox", "Chapter"),
    ]
    for role, name in controls:
        control = page.get_by_role(role, name=name, exact=True)
        control.click()
        if role == "combobox":
            page.keyboard.press("Enter")
        expect(control).to_be_focused()
        assert_playing(app)
        page.keyboard.press("Space")
        assert_paused(app)
        page.keyboard.press("Space")
        assert_playing(app)

    # A button that is reached by Tab keeps Space.
    app.click_button("Natural")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Storyteller")).to_have_attribute("aria-pressed", "true")
    assert_playing(app)


def test_clicks_and_edits_keep_the_pause_and_resume_reads_the_new_text(app):
    app.start_speaking(TEXT)
    app.click_button("Pause")
    app.page.mouse.click(*app.scroll_to_word("Zebras", "#mirror"))
    assert_paused(app)
    insert_text(app, "graze", TEXT.index("roam"), TEXT.index(" here"))
    insert_text(app, "A new first sentence. ", 0)
    assert_paused(app)
    assert app.get_highlights() == ["Zebras"]
    app.click_button("Resume")
    app.wait_for_highlight("Zebras graze here", kind="sentence")

    # An edit during speech applies at the next pause. A replaced text is read from its start.
    app.text_box.fill(f"Bob sold it. {FILLER}")
    app.click_button("Pause")
    assert app.get_highlights() == ["Bob"]
    app.click_button("Resume")
    app.wait_for_highlight("Bob sold it", kind="sentence")
    app.click_button("Pause")
    app.text_box.fill("")
    expect(app.page.get_by_role("button", name="Pause")).to_be_disabled()


def test_offsets_outside_an_edit_keep_their_character(app):
    assert app.page.evaluate("""async () => {
      const { findEdit, mapOffset } = await import("./library/reader/edits.js");
      const texts = Array.from({ length: 63 }, (_, index) => (index + 1).toString(2).slice(1));
      return texts.every((before) => texts.every((after) => {
        const edit = findEdit(before, after);
        const inserted = after.slice(edit.start, edit.start + edit.insertedLength);
        return before.slice(0, edit.start) + inserted + before.slice(edit.end) === after
          && [...before].every((character, offset) =>
            (offset >= edit.start && offset <= edit.end)
              || after[mapOffset(offset, edit)] === character);
      }));
    }""")


def test_a_click_in_a_book_plays_unless_it_is_paused(app):
    app.open_book("road.epub", SHORT_NOVEL, "The Long Road")
    app.page.get_by_role("combobox", name="Chapter").select_option("Apples")
    app.page.mouse.click(*app.scroll_to_word("Bruno"))
    assert_playing(app)
    app.click_button("Pause")
    app.page.mouse.click(*app.scroll_to_word("nobody"))
    app.wait_for_highlight("nobody")
    assert_paused(app)


def test_chapter_skips_pass_entries_that_have_no_words(app):
    assert app.page.evaluate("""async () => {
      const { PlayableText } = await import("./library/reader/playable-text.js");
      const text = "Front. One. * * * Two. Three.";
      const chapters = [7, 7, 12, 17, 18, 18, 23, 23].map((start) => ({ start }));
      const script = new PlayableText({ text, chapters }, "", null);
      return [-1, -1, -1, -1, 1].map((step, index) => {
        script.markWord(index ? script.offset : 25);
        script.markWord(script.findChapterStart(step));
        return text.slice(script.offset).split(".")[0];
      });
    }""") == ["Two", "One", "Front", "Front", "One"]


@pytest.mark.parametrize(
    ("width", "height"), [(667, 375), (568, 320), (932, 430), (1280, 400), (375, 667), (320, 568)]
)
def test_small_viewports_show_the_book_and_its_controls(app, width, height):
    page = app.page
    page.set_viewport_size({"width": width, "height": height})
    app.text_box.fill("My own words.")
    app.click_button("Tongue twister")
    expect(page.get_by_role("button", name="Back to my text")).to_be_in_viewport(ratio=0.99)
    app.click_button("Back to my text")
    app.open_book("road.epub", SHORT_NOVEL, "The Long Road")
    page.evaluate("scrollTo(0, 0)")
    assert app.book.bounding_box()["height"] >= 140
    for control in [app.book, *page.locator("#sheet :is(button, select, input):visible").all()]:
        expect(control).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_notices_clear_when_the_text_changes(app):
    notices = app.page.locator(".notice")
    for text, button, message in [
        ("", "Speak", "no text"),
        ("👍", "Speak", re.compile("no words|nothing to|not read aloud", re.IGNORECASE)),
        ("He wrote 你好 there.", "Speak", "Not read aloud"),
        ("é" * 11_000, "Share", "too long for a link"),
    ]:
        app.text_box.fill(text)
        app.click_button(button)
        expect(notices).to_contain_text(message)
        app.text_box.fill("Corrected.")
        expect(notices).to_have_count(0)


def test_network_errors_clear_and_a_pause_during_loading_resumes(warm_app, site_url):
    page, alert, pending_routes = warm_app.page, warm_app.page.get_by_role("alert"), []
    page.add_init_script("delete Navigator.prototype.serviceWorker")
    page.context.route("**/*.{gz,xz}", lambda route: route.abort())
    page.goto(site_url)
    expect(alert).to_contain_text("offline")
    assert "Error" not in alert.inner_text()

    page.context.route("**/*.{gz,xz}", lambda route: pending_routes.append(route))
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(alert).to_have_count(0)
    warm_app.text_box.fill(TEXT)
    warm_app.click_button("Speak")
    warm_app.click_button("Pause")
    warm_app.click_button("Resume")
    warm_app.click_button("Pause")
    expect(page.get_by_role("progressbar", name="Loading")).to_be_visible()
    page.context.route("**/*.{gz,xz}", lambda route: route.continue_())
    for route in pending_routes:
        route.continue_()
    assert_paused(warm_app)
    warm_app.click_button("Resume")
    warm_app.wait_for_highlight("Bob bought", kind="sentence")
    warm_app.click_button("Stop")

    page.context.route("**/fwgan*", lambda route: route.abort())
    page.get_by_label("Vocoder").select_option("FWGAN")
    expect(alert).to_contain_text("offline")
    page.get_by_label("Vocoder").select_option(get_native_speaker().abilities.vocoders[0])
    expect(alert).to_have_count(0)
