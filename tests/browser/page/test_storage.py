"""Settings, positions, pronunciations and the shelf, across tabs, links and malformed values."""

import json
import random
import re

from playwright.sync_api import expect

from browser.page.books import NOVEL
from browser.page.conftest import AppPage

GET_ITEM = "(key) => import('./page/store.js').then(({ getItem }) => getItem(key))"
# Suspends each tts.open until finishOpening(), which resolves once the result has been handled.
DELAY_OPENING = """async () => {
  const { tts } = await import("./page/engine.js");
  const { promise, resolve } = Promise.withResolvers();
  let parsing;
  tts.open = (...parameters) => {
    delete tts.open;
    parsing = tts.open(...parameters);
    window.finishOpening = async () => {
      await parsing;
      resolve();
      await new Promise((resolve) => setTimeout(resolve, 200));
      delete window.finishOpening;
    };
    return promise.then(() => parsing);
  };
}"""
VALID_VALUES = {
    "settings": {"voice": "Max", "speed": 1.5, "seed": 3},
    "model": {"source": "hf:toy/hum", "name": "hum"},
    "hub": "http://127.0.0.1/",
    "gpu": False,
    "draft": {"text": "Mine.", "own": True, "earlier": ["Older."]},
    "lexicon": [["Siobhan", "shiv-AWN"]],
    "pane": "book",
    "open": "0a",
    "place": {"text": "Mine.", "offset": 2},
    "position": {"id": "0a", "place": 2, "length": 9},
    "book:0a": {"name": "a.txt", "title": "a", "place": 2, "length": 9, "opened": 1},
}
MALFORMED_VALUES = None, True, -1, 1.5, "", " ", "x", [], [None], [[1, 2]], {}, {"text": 5}


def get_chapter_list(tab):
    return tab.page.get_by_role("combobox", name="Chapter")


def test_two_tabs_keep_each_others_settings_and_positions(warm_app, site_url):
    first, second = warm_app, AppPage(warm_app.page.context.new_page())
    for tab in (first, second):
        tab.page.goto(site_url)
        tab.open_book("road.epub", NOVEL, "The Long Road")
    first.page.get_by_role("radio", name="Max").check()
    second.page.get_by_role("slider", name="Speed").fill("2")
    first.wait_until(f"async () => (await ({GET_ITEM})('settings')).speed")
    assert first.page.evaluate(GET_ITEM, "settings") == {"voice": "Max", "speed": 2}

    get_chapter_list(first).select_option("Bridges")
    expect(get_chapter_list(second)).to_have_value("Bridges")
    get_chapter_list(second).select_option("Candles")
    first.expect_text("Another tab has saved a different place")
    first.page.get_by_role("slider", name="Pitch").fill("2")
    first.click_button("Stop")
    first.page.reload()
    expect(get_chapter_list(first)).to_have_value("Bridges")
    first.click_button("Shelf")
    expect(first.page.get_by_role("listitem")).to_contain_text("66%")
    first.click_button("Close")
    first.click_button("Go there")
    first.wait_for_highlight("Candles")

    second.page.once("dialog", lambda dialog: dialog.accept())
    second.click_button("Shelf")
    second.click_button("Remove The Long Road")
    expect(first.book).to_be_hidden()
    first.click_button("Shelf")
    expect(first.page.get_by_role("listitem")).to_have_count(0)
    assert second.errors == []


def test_only_chosen_settings_are_saved(app):
    page = app.page
    page.evaluate("import('./page/store.js').then(({ setItem }) => setItem('settings', {}))")
    page.evaluate("location.hash = 'text=Hi&voice=Max&pitch=7&vocoder=fargan'")
    expect(page.get_by_role("slider", name="Pitch")).to_have_value("7")
    page.get_by_role("slider", name="Speed").fill("1.5")
    assert page.evaluate(GET_ITEM, "settings") == {"speed": 1.5}
    page.get_by_label("Vocoder").select_option("fargan")
    assert page.evaluate(GET_ITEM, "settings") == {"speed": 1.5, "vocoder": "fargan"}
    page.evaluate("""async () => {
      const { tts } = await import("./page/engine.js");
      const { saveSettings } = await import("./page/settings.js");
      saveSettings({ voice: tts.voices[0], vocoder: tts.abilities.vocoders[0] });
    }""")


def replace_random_part(value, rng):
    if not isinstance(value, list | dict) or rng.random() < 0.25:
        return rng.choice(MALFORMED_VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy = value.copy()
    copy[key] = replace_random_part(value[key], rng)
    return copy


def test_the_page_starts_and_speaks_with_malformed_stored_values(warm_app, site_url):
    page, rng = warm_app.page, random.Random(12)

    def load_with(values):
        page.goto(f"{site_url}NOTICES.txt")
        page.evaluate(
            """(entries) => [localStorage, sessionStorage].forEach((storage) => {
              storage.clear();
              Object.assign(storage, entries);
            })""",
            {
                f"pixeltalk:{key}": json.dumps({"version": 1, "value": value})
                for key, value in values.items()
            },
        )
        page.goto(site_url)

    # These loads check the page's own start, so they skip the engine's.
    page.route("**/worker/**", lambda route: route.abort())
    for _ in range(12):
        load_with({key: replace_random_part(value, rng) for key, value in VALID_VALUES.items()})
        page.evaluate("document.getElementById('show-shelf').click()")
        assert not re.search("NaN|undefined|object", page.get_by_role("dialog").inner_text())
        assert warm_app.errors == []
    page.unroute("**/worker/**")

    load_with(
        {
            "settings": {"voice": 7, "speed": "fast", "pitch": 3, "vocoder": [], "seed": {}},
            "model": {"source": 5},
            "hub": 5,
            "gpu": "yes",
            "draft": {"text": "Ask Siobhan.", "earlier": 5},
            "lexicon": [None, ["a"], [" ", "x"], [1, 2], ["Siobhan", "shiv-AWN"]],
            "pane": "attic",
        }
    )
    expect(warm_app.text_box).to_have_value("Ask Siobhan.")
    expect(page.get_by_role("slider", name="Pitch")).to_have_value("3")
    warm_app.start_speaking()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert page.evaluate(GET_ITEM, "lexicon") == [["Siobhan", "shiv-AWN"]]


def test_a_blank_word_is_refused_and_another_spelling_replaces_the_entry(app):
    page = app.page
    app.text_box.fill("Tomato, tomato, TOMATO.")
    app.click_button("Pronounce")
    app.expect_text("Read as")

    def save_entry(word, respelling):
        page.get_by_label("Word", exact=True).fill(word)
        page.get_by_label("Say it as").fill(respelling)
        app.click_button("Save")

    save_entry("  ", "hello")
    app.expect_alert("The word is blank")
    for word, respelling, expected_word in (
        ("Tomato", "ONE", "Tomato"),
        ("TOMATO", "TOO", "Tomato"),
        ("tomato", "THREE", "tomato"),
        ("Tomáto", "ZOO", "tomato"),
    ):
        save_entry(word, respelling)
        expect(page.get_by_role("listitem")).to_have_text([f"{expected_word} → {respelling}"])
    app.click_button("Close")
    app.click_button("Export")
    visemes = json.loads(app.download_export("JSON").path().read_text())["visemes"]
    assert [viseme["phone"] for viseme in visemes].count("Z") == 3
    app.click_button("Close")
    app.click_button("Pronounce")
    app.click_button("Remove tomato")
    expect(page.get_by_role("listitem")).to_have_count(0)


def test_a_book_that_is_removed_while_it_opens_stays_removed(app):
    page = app.page
    for source in ("shelf", "file"):
        app.open_book("doomed.txt", "A doomed book.", "doomed")
        app.open_book("other.txt", "The other book.", "other")
        page.evaluate(DELAY_OPENING)
        if source == "shelf":
            app.click_button("Shelf")
            app.click_button("doomed")
        else:
            app.choose_file("doomed.txt", "A doomed book.")
        app.wait_until("() => 'finishOpening' in window")
        page.once("dialog", lambda dialog: dialog.accept())
        app.click_button("Shelf")
        app.click_button("Remove doomed")
        app.click_button("Close")
        page.evaluate("finishOpening()")
        expect(page.get_by_role("heading", name="other", exact=True)).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)
        app.click_button("Shelf")
        expect(page.get_by_role("dialog")).not_to_contain_text("doomed")
        app.click_button("Close")


def test_a_finished_book_shows_100_percent_and_speak_restarts_it(app):
    page = app.page
    app.open_book("brief.txt", "Alpha begins this rather brief book.\n\nOmega.", "brief")
    page.get_by_role("slider", name="Place").press("End")
    app.click_button("Speak")
    expect(page.locator("#percent")).to_have_text("100%")
    app.click_button("Close book")
    app.click_button("Shelf")
    expect(page.get_by_role("listitem").filter(has_text="brief")).to_contain_text("100%")
    app.click_button("brief")
    app.expect_text("Omega")
    expect(page.locator("#percent")).to_have_text("100%")
    app.click_button("Speak")
    app.wait_for_highlight("Alpha", kind="sentence")


def test_a_position_is_found_again_after_the_extracted_text_changes(app):
    old_text = "".join(f"Paragraph {index} is here.\n\n" for index in range(100))
    new_text = old_text.replace("is here", "is now here", 30) + "The end."
    old_offset, new_offset = old_text.index("Paragraph 40"), new_text.index("Paragraph 40")
    blocks = [{"start": match.start()} for match in re.finditer("Paragraph", new_text)]
    with_excerpt, without_excerpt, finished = app.page.evaluate(
        """async ([text, offset, document]) => {
          const { createPosition, resolvePosition } = await import("./page/reader/position.js");
          return [
            createPosition(text, offset),
            { place: offset, length: text.length },
            createPosition(text, text.length),
          ].map((position) => resolvePosition(position, document));
        }""",
        [old_text, old_offset, {"text": new_text, "blocks": blocks}],
    )
    assert (with_excerpt, finished) == (new_offset, len(new_text))
    assert {"start": without_excerpt} in blocks
    assert abs(without_excerpt - new_offset) <= len(new_text) - len(old_text)


def test_a_book_keeps_the_language_that_selected_its_encoding(app):
    page, text = app.page, "Старый смотритель маяка никогда не отвечал морю."
    page.evaluate("""async () => {
      const { tts } = await import("./page/engine.js");
      const value = { ...tts.abilities, languages: ["ru", "en"] };
      Object.defineProperty(tts, "abilities", { value, configurable: true });
    }""")
    app.open_book("mayak.txt", text.encode("cp1251"), "mayak")
    page.evaluate("import('./page/engine.js').then(({ tts }) => delete tts.abilities)")
    expect(app.book).to_have_text(text)
    app.click_button("Close book")
    app.click_button("Shelf")
    app.click_button("mayak")
    expect(app.book).to_have_text(text)
