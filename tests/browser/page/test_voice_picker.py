"""The list of voices and their previews."""

import pytest
from playwright.sync_api import expect

SHOW_VOICES = """async (voices) => {
  const { tts } = await import("./page/engine.js");
  (await import("./page/voice-picker.js")).showVoices(voices ?? tts.voices);
}"""


def test_a_preview_keeps_the_selection_and_the_position(app):
    page = app.page
    page.get_by_role("radio", name="Pia", exact=True).check()
    app.start_speaking("Bob bought a big map of the moon, and we all saw it. " * 12)
    app.wait_for_highlight("Bob bought", kind="sentence")
    app.click_button("Preview Max")
    expect(app.pixel).to_have_attribute("voice", "Max")
    expect(app.pixel).to_have_attribute("speaking", "")
    paused_word = app.get_highlights()
    app.expect_text("Paused")
    expect(app.pixel).to_have_attribute("voice", "Pia")
    expect(page.get_by_role("radio", name="Pia", exact=True)).to_be_checked()
    assert app.get_highlights() == paused_word != []
    app.click_button("Resume")
    app.wait_for_highlight("Bob bought", kind="sentence")


@pytest.mark.parametrize("width", [320, 375, 1280])
def test_voice_names_do_not_overflow(app, width):
    page = app.page
    page.set_viewport_size({"width": width, "height": 720})
    for voices in (
        "Pia Max Ava Zoe Leo Eli Ivy Tom".split(),
        [f"{sex}{number}" for sex in "FM" for number in range(1, 6)],
        ["Alba", "Maximiliana", "Jo"],
    ):
        page.evaluate(SHOW_VOICES, voices)
        assert page.locator("#voices label").all_inner_texts() == voices
        assert page.locator("#voices, #voices span").evaluate_all(
            """(elements) => elements.every((element) =>
              element.scrollWidth <= element.clientWidth
                && element.scrollHeight <= element.clientHeight)"""
        )
    page.evaluate(SHOW_VOICES, None)
