"""Books: opening, navigation and position restoration."""

import json
import random

from playwright.sync_api import expect

from browser.page.books import NOVEL, SHORT_NOVEL, build_epub

DISPATCH_TRANSFER_EVENT = """([type, name, text]) => {
  const data = new DataTransfer();
  if (name) data.items.add(new File([text], name));
  else data.setData("text/plain", text);
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  const event = new (type === "drop" ? DragEvent : ClipboardEvent)(type, options);
  return document.getElementById("text").dispatchEvent(event);
}"""


def test_skipping_by_sentence_and_chapter(app):
    app.open_book("road.epub", NOVEL, "The Long Road")
    chapters = app.page.get_by_role("combobox", name="Chapter")
    chapters.select_option("Candles")
    app.click_button("Previous chapter")
    app.wait_for_highlight("Bridges")
    app.click_button("Previous sentence")
    app.wait_for_highlight("The")
    expect(chapters).to_have_value("Apples")
    for _ in range(3):
        app.click_button("Next sentence")
    app.wait_for_highlight("Elena")
    app.click_button("Resume")
    app.wait_for_highlight("Elena followed", kind="sentence")
    app.click_button("Next chapter")
    app.wait_for_highlight("Farid lit", kind="sentence")
    expect(app.pixel).to_have_attribute("speaking", "")
    app.page.mouse.click(*app.scroll_to_word("nobody"))
    app.wait_for_highlight("nobody")


def test_scrolling_renders_every_segment_in_order_with_a_bounded_dom(app):
    lines = [f"Line {n} of the list." for n in range(1000)]
    app.open_book("list.txt", "\n\n".join(lines), "list")
    seen, max_count = app.book.evaluate("""async (view) => {
      const seen = new Set();
      let maxCount = 0;
      for (let frames = 0; frames < 500 && !seen.has("Line 999 of the list."); frames++) {
        for (const segment of view.children) seen.add(segment.textContent);
        maxCount = Math.max(maxCount, view.children.length);
        view.scrollTop = view.scrollHeight;
        await new Promise(requestAnimationFrame);
      }
      return [[...seen], maxCount];
    }""")
    assert seen == lines
    assert max_count < 150


def test_manual_scrolling_suspends_auto_scroll_until_requested(app):
    app.open_book("road.epub", NOVEL, "The Long Road")
    app.start_speaking()
    app.book.hover()
    app.page.mouse.wheel(0, 1500)
    app.click_button("Back to the voice")
    app.wait_for_highlight("")


def test_a_long_paragraph_is_split_losslessly(app):
    assert app.page.evaluate("""async () => {
      const { splitSegments } = await import("./library/reader/segments.js");
      return ["a b. ", "word ", "x", "😀"].every((unit) => {
        const text = "y" + unit.repeat(50_000);
        const blocks = [{ kind: "paragraph", start: 0, end: text.length }];
        const pieces = splitSegments({ text, blocks })
          .map(({ start, end }) => text.slice(start, end));
        return pieces.join("") === text
          && pieces.every((p) => p.length <= 3000 && p.isWellFormed());
      });
    }""")


def test_files_are_dropped_and_long_text_is_pasted(app):
    page = app.page
    app.text_box.fill("Mine.")
    page.evaluate(
        DISPATCH_TRANSFER_EVENT, ["drop", "notes.md", "# Dropped\n\nSome **bold** words."]
    )
    expect(app.book).to_contain_text("bold")
    page.evaluate(
        DISPATCH_TRANSFER_EVENT,
        ["paste", "", "<!doctype html><title>Web</title><p>A pasted page.</p>"],
    )
    expect(app.book).to_have_text("A pasted page.")
    page.evaluate(DISPATCH_TRANSFER_EVENT, ["paste", "", "A very long paste.\n\n" * 2000])
    expect(app.book).to_contain_text("A very long paste.")
    assert page.evaluate(DISPATCH_TRANSFER_EVENT, ["paste", "", "A short one goes to the box."])
    expect(app.text_box).to_have_value("Mine.")


def test_a_broken_file_is_an_error_and_the_open_book_stays(app):
    app.open_book("good.txt", "A good book.", "good")
    app.choose_file("bad.epub", b"PK not a zip")
    app.expect_alert("Could not open bad.epub")
    expect(app.book).to_have_text("A good book.")
    app.start_speaking()


def test_markup_stays_text(app):
    page = app.page
    markup = '<img src=x onerror="window.ran=1"><b id=made>hi</b>'
    app.start_speaking(f"Say {markup} 你{markup}好 now.")
    app.open_book(f"{markup}.txt", f"Text {markup}", markup)
    expect(app.book).to_have_text(f"Text {markup}")
    app.open_book("page.html", f"<title>Page</title>{markup}<script>ran=1</script>", "Page")
    app.choose_file(f"{markup}.epub", b"broken")
    app.expect_alert(markup)
    app.open_book("book.epub", build_epub(markup, {markup: [markup], "Two": ["More."]}), markup)
    app.start_speaking()
    app.click_button("Shelf")
    expect(page.get_by_role("dialog")).to_contain_text(markup)
    app.click_button("Close")
    app.click_button("Export")
    assert app.download_export("VTT").suggested_filename.startswith("img-src-x-onerror-window-ran")
    app.click_button("Close")
    page.evaluate("text => location.hash = new URLSearchParams({ text, voice: text })", markup)
    expect(app.text_box).to_have_value(markup)
    app.start_speaking()
    assert page.locator("img, #made").count() == 0
    assert page.evaluate("window.ran") is None


def test_book_and_position_persist_across_reloads_and_share_links(warm_app, app, site_url):
    app.text_box.fill("From a friend: 100% & more #1 😀")
    app.click_button("Robot")
    app.click_button("Share")
    link = app.page.get_by_role("textbox", name="Link").input_value()
    assert link.startswith(f"{site_url}#")

    page = warm_app.page
    page.goto(site_url)
    warm_app.text_box.fill("My draft.")
    warm_app.click_button("Storyteller")
    warm_app.open_book("road.epub", SHORT_NOVEL, "The Long Road")
    page.get_by_role("combobox", name="Chapter").select_option("Bridges")
    warm_app.start_speaking()
    warm_app.wait_for_highlight("Elena followed", kind="sentence")
    warm_app.click_button("Pause")
    sentence = warm_app.get_highlights("sentence")[0]

    page.goto("about:blank")
    page.goto(link)
    expect(warm_app.text_box).to_have_value("From a friend: 100% & more #1 😀")
    expect(page.get_by_role("slider", name="Pitch")).to_have_value("-5")
    warm_app.click_button("Back to my text")
    expect(warm_app.text_box).to_have_value("My draft.")
    warm_app.click_button("Show book")

    page.reload()
    expect(page.get_by_role("button", name="Storyteller")).to_have_attribute("aria-pressed", "true")
    warm_app.click_button("Speak")
    warm_app.wait_for_highlight(sentence, kind="sentence")
    warm_app.click_button("Stop")

    warm_app.open_book("other.txt", "Another book.", "other")
    warm_app.click_button("Shelf")
    warm_app.click_button("The Long Road")
    expect(page.get_by_role("combobox", name="Chapter")).to_have_value("Bridges")
    page.on("dialog", lambda dialog: dialog.accept())
    warm_app.click_button("Shelf")
    warm_app.click_button("Remove other")
    expect(page.get_by_role("listitem")).to_have_count(1)
    stored = page.evaluate("Object.values(localStorage)")
    assert {json.loads(value)["version"] for value in stored} == {1}


def test_data_in_a_newer_format_is_not_overwritten(app):
    newer = json.dumps({"version": 2, "value": "of another shape"})
    app.page.evaluate("value => localStorage.setItem('pixeltalk:settings', value)", newer)
    app.click_button("Giant")
    app.expect_text("A newer pixeltalk")
    assert app.page.evaluate("localStorage.getItem('pixeltalk:settings')") == newer
    app.page.evaluate("localStorage.removeItem('pixeltalk:settings')")


def test_no_task_is_long_while_a_book_is_read(app, browser):
    app.open_book("road.epub", NOVEL, "The Long Road")
    app.page.get_by_role("combobox", name="Chapter").select_option("Apples")
    browser.start_tracing(page=app.page, categories=["toplevel", "blink.user_timing"])
    app.page.evaluate("performance.mark('main thread')")
    app.page.evaluate("document.getElementById('speak').click()")
    for sentence in ("Alice", "Dmitri", "Greta"):
        app.wait_for_highlight(sentence, kind="sentence")
        app.page.evaluate("document.getElementById('next-chapter').click()")
    events = json.loads(browser.stop_tracing())["traceEvents"]
    main = next((e["pid"], e["tid"]) for e in events if e["name"] == "main thread")
    # The thread's own CPU time, which other work on the machine does not inflate.
    tasks_ms = [e["tdur"] / 1000 for e in events if (e["pid"], e["tid"]) == main and "tdur" in e]
    print(f"longest of {len(tasks_ms)} tasks: {max(tasks_ms):.1f} ms")
    assert len(tasks_ms) > 100
    assert max(tasks_ms) < 50


def test_a_position_after_the_last_word_completes_without_error(app):
    app.open_book("end.txt", "These are all of the words.\n\n😀 😀 😀 😀", "end")
    app.page.get_by_role("slider", name="Place").press("End")
    expect(app.page.locator("#percent")).not_to_have_text("0%")
    app.click_button("Speak")
    expect(app.page.locator("#percent")).to_have_text("100%")
    expect(app.page.get_by_role("alert")).to_have_count(0)


def test_random_commands_never_hang_playback(app):
    app.open_book("road.epub", NOVEL, "The Long Road")
    rng = random.Random(4)
    buttons = "speak stop pause pause next-sentence previous-sentence next-chapter previous-chapter"
    steps = [[rng.choice(buttons.split()), rng.choice([0, 0, 5, 60])] for _ in range(200)]
    app.page.evaluate(
        """async (steps) => {
          for (const [id, wait] of steps) {
            document.getElementById(id).click();
            if (wait) await new Promise((resolve) => setTimeout(resolve, wait));
          }
        }""",
        steps,
    )
    app.click_button("Stop")
    app.page.wait_for_timeout(500)
    assert app.pixel.get_attribute("speaking") is None
    assert app.pixel.get_attribute("viseme") == "sil"
    app.start_speaking()
    expect(app.page.get_by_role("alert")).to_have_count(0)
