"""The text box, the buttons and the pixel."""

import json
import re

import pytest
from playwright.sync_api import expect

from browser.page.books import SHORT_NOVEL

LONG_TEXT = "Bob bought a big map of the moon, and we all saw it. " * 12


def test_visemes_animate_and_stop_resets_them(app):
    app.start_speaking(LONG_TEXT)
    app.wait_until("""() => {
      const pixel = document.querySelector("talking-pixel");
      // Only the mouth's own pixels, so that a blink does not count.
      const canvas = pixel.shadowRoot.querySelector("canvas").getContext("2d");
      const mouth = canvas.getImageData(14, 21, 12, 10);
      (window.mouths ??= new Set()).add(mouth.data.join());
      return mouths.size >= 6 && pixel.getAttribute("viseme") === "aa";
    }""")
    assert app.page.evaluate("""() => {
      document.getElementById("stop").click();
      const pixel = document.querySelector("talking-pixel");
      return [pixel.hasAttribute("speaking"), pixel.getAttribute("viseme")];
    }""") == [False, "sil"]
    assert app.get_highlights() == []
    app.start_speaking()
    expect(
        app.page.get_by_text(re.compile(r"First audio in \d+ ms · [\d.]+× real"))
    ).to_be_visible()


@pytest.mark.parametrize("size", [(320, 568), (844, 390), (1280, 720)])
def test_the_primary_controls_are_unique_and_in_the_viewport(app, size):
    app.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    app.open_book("road.epub", SHORT_NOVEL, "The Long Road")
    app.start_speaking()
    for name in ("Speak", "Stop"):
        expect(app.page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
    expect(app.page.get_by_role("textbox")).to_be_editable()
    expect(app.text_box).to_be_in_viewport()
    assert app.page.evaluate("document.documentElement.scrollWidth") <= size[0]


def test_the_highlight_is_on_the_text_as_it_was_written(app):
    app.start_speaking("😀😀 It costs **$1,234.56** today.")
    app.wait_for_highlight("$1,234.56")
    app.wait_for_silence()
    assert app.get_highlights() == []


def test_a_click_in_the_text_box_seeks_and_typing_does_not_interrupt(app):
    app.start_speaking(f"{LONG_TEXT} Zebras roam here. {LONG_TEXT}")
    app.page.mouse.click(*app.scroll_to_word("Zebras", "#mirror"))
    app.wait_for_highlight("Zebras roam", kind="sentence")
    app.page.keyboard.type("ab")
    expect(app.pixel).to_have_attribute("speaking", "")
    assert app.get_highlights() == []


def test_the_keyboard_plays_pauses_and_stops(app):
    app.text_box.fill(f"{LONG_TEXT[:-2]}, always. Quiet now.".replace(". Bob", ", Bob"))
    app.page.keyboard.press("Control+Enter")
    expect(app.pixel).to_have_attribute("speaking", "")
    app.text_box.blur()
    app.page.keyboard.press("Space")
    app.expect_text("Paused")
    expect(app.pixel).to_have_attribute("viseme", "sil")
    app.page.keyboard.press("Space")
    expect(app.pixel).to_have_attribute("speaking", "")
    app.page.keyboard.press("Escape")
    app.expect_text("What shall I read?")


def test_empty_text_is_an_error_and_foreign_text_is_reported(app):
    app.text_box.fill("  ")
    app.click_button("Speak")
    app.expect_alert("no text")
    app.start_speaking("He wrote 你好世界 on the wall.")
    app.expect_text("Not read aloud: “你好世界”")
    assert app.get_highlights("skipped") == ["你好世界"]
    expect(app.page.get_by_role("alert")).to_have_count(0)


def test_a_sample_text_preserves_the_draft(app):
    app.text_box.fill("My own words.")
    app.click_button("Story")
    expect(app.pixel).to_have_attribute("speaking", "")
    app.click_button("Numbers")
    app.click_button("Back to my text")
    expect(app.text_box).to_have_value("My own words.")


def test_a_respelling_changes_what_is_said(app):
    page = app.page
    app.text_box.fill("Ask Featherstonehaugh, please.")
    app.text_box.evaluate("box => box.setSelectionRange(8, 8)")
    app.click_button("Pronounce")
    expect(page.get_by_label("Word", exact=True)).to_have_value("Featherstonehaugh")
    app.expect_text("featherstonehaugh: F ")
    page.get_by_label("Say it as").fill("%%%")
    app.click_button("Save")
    app.expect_alert(re.compile("."))
    page.get_by_label("Say it as").fill("FAN-shaw")
    app.click_button("Save")
    app.expect_text(re.compile(r"F AE1 N SH AO\d"))
    app.click_button("Close")

    app.click_button("Export")
    marks = json.loads(app.download_export("JSON").path().read_text())
    assert "F AE N SH AO" in re.sub(r"\d", "", " ".join(v["phone"] for v in marks["visemes"]))
    app.click_button("Close")
    app.click_button("Pronounce")
    app.click_button("Remove Featherstonehaugh")
    expect(page.get_by_role("listitem")).to_have_count(0)


def test_media_keys_control_playback_in_a_hidden_tab(app):
    page = app.page
    app.open_book("road.epub", SHORT_NOVEL, "The Long Road")
    page.get_by_role("combobox", name="Chapter").select_option("Apples")
    app.start_speaking()
    app.wait_until("() => !document.querySelector('audio').paused")
    app.wait_until("() => document.querySelector('audio').duration > 5")
    page.evaluate("mediaHandlers.nexttrack()")
    app.wait_until("() => navigator.mediaSession.metadata.title === 'Bridges'")
    assert page.evaluate("navigator.mediaSession.metadata.album") == "The Long Road"
    page.evaluate("mediaHandlers.pause()")
    app.wait_for_silence()
    assert page.evaluate("navigator.mediaSession.playbackState") == "paused"

    # Playwright's tabs never hide, so simulate it by disabling animation frames and timers.
    assert page.evaluate("""async () => {
      const { requestAnimationFrame, setTimeout } = window;
      window.requestAnimationFrame = window.setTimeout = () => 0;
      mediaHandlers.play();
      mediaHandlers.nexttrack();
      const reached = () => String([...CSS.highlights.get("sentence")][0]).startsWith("Greta");
      for (let tries = 0; tries < 2000 && !reached(); tries++) {
        await new Promise((resolve) => setTimeout(resolve, 30));
      }
      Object.assign(window, { requestAnimationFrame, setTimeout });
      return reached();
    }""")


def test_a_load_failure_is_shown_and_speak_waits_for_the_next_try(warm_app, site_url):
    page = warm_app.page
    page.context.route("**/*.{gz,xz}", lambda route: route.fulfill(status=404))
    page.goto(site_url)
    expect(page.get_by_role("alert")).to_contain_text("404")
    page.context.unroute("**/*.{gz,xz}")
    warm_app.click_button("Try again")
    expect(page.get_by_role("progressbar", name="Loading")).to_be_visible()
    warm_app.start_speaking("Pressed while loading, and heard all the same.")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_input_before_the_scripts_load_is_preserved(warm_app, site_url):
    page, held = warm_app.page, []
    page.route("**/page/main.js", lambda route: route.abort(), times=1)
    page.goto(site_url)
    warm_app.expect_alert("could not be loaded")

    page.route("**/page/main.js", lambda route: held.append(route))
    page.goto(site_url, wait_until="commit")
    warm_app.text_box.fill("Early birds are heard.")
    warm_app.click_button("Speak")
    held[0].continue_()
    warm_app.wait_for_highlight("Early birds", kind="sentence")
