"""After a failure, the text and position persist, and playback resumes or shows an error."""

from playwright.sync_api import expect

from browser.faults import WORKER_SPY_SCRIPT, publish_version
from browser.library.support import find_asset_path
from browser.page.conftest import AppPage

NAMES = "Alice Bruno Clara Dmitri Elena Farid Greta Hugo Irene Jonas Karin Lucas".split()
TEXT = " ".join(f"{name} walked {n} miles." for n in range(2, 9) for name in NAMES)
GET_WORD_OFFSET = "() => [...CSS.highlights.get('word')][0]?.startOffset"


def get_word_offset(app):
    return app.wait_until(GET_WORD_OFFSET)


def assert_resumes_from(app, offset):
    """Assert that the next highlighted word starts within 200 characters after `offset`."""
    assert (
        offset
        < app.wait_until(f"(old) => ({GET_WORD_OFFSET})() > old && ({GET_WORD_OFFSET})()", offset)
        < offset + 200
    )


def test_reading_and_exporting_survive_crashes_a_closed_context_and_an_update(
    new_app, start_server, site, install_snapshot
):
    page, server = new_app.page, start_server(site)
    install_snapshot(server)
    page.add_init_script(WORKER_SPY_SCRIPT)
    page.goto(server.url)
    new_app.expect_text("Ready offline")
    new_app.click_button("Brisk")

    new_app.text_box.fill(TEXT)
    new_app.click_button("Export")
    page.evaluate("""() => new MutationObserver((_, observer) => {
      if (exported.value > 0.1) observer.disconnect(), killWorker();
    }).observe(exported, { attributes: true })""")
    cues = new_app.download_export("SRT").path().read_text()
    assert page.evaluate("instances.Worker.length") == 2
    assert [word for word in cues.split() if word in NAMES] == NAMES * 7
    new_app.click_button("Close")

    new_app.start_speaking()
    page.evaluate("instances.AudioContext.at(-1).suspend()")
    new_app.expect_text("Tap anywhere")
    new_app.pixel.click()
    assert_resumes_from(new_app, get_word_offset(new_app))
    page.evaluate("instances.AudioContext.at(-1).close()")
    assert_resumes_from(new_app, get_word_offset(new_app))
    expect(page.get_by_role("alert")).to_have_count(0)

    page.evaluate("window.killTimer = setInterval(killWorker, 20)")
    new_app.expect_alert("worker died")
    page.evaluate("clearInterval(killTimer), killWorker()")
    new_app.expect_text("something broke")
    offset = get_word_offset(new_app)
    new_app.click_button("Try again")
    assert_resumes_from(new_app, offset)

    # An update removes this version's FWGAN asset from the server during playback.
    publish_version(server, site, "second", [find_asset_path(site, "fwgan*")])
    page.get_by_label("Vocoder").select_option("FWGAN")
    new_app.expect_alert("404")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    offset = get_word_offset(new_app)
    new_app.click_button("Update")
    expect(page).to_have_title("second")
    expect(new_app.text_box).to_have_value(TEXT)
    assert get_word_offset(new_app) == offset
    new_app.click_button("Resume")
    assert_resumes_from(new_app, offset)


def test_two_tabs_keep_their_own_texts_and_books(warm_app, site_url):
    first, second = tabs = warm_app, AppPage(warm_app.page.context.new_page())
    for tab in tabs:
        tab.page.goto(site_url)
    for text in ("Draft", "Draft of", "Draft of tab"):
        for number, tab in enumerate(tabs):
            tab.text_box.fill(f"{text} {number}")
    second.click_button("Back to my text")
    expect(second.text_box).to_have_value("Draft of tab 0")
    second.click_button("Back to my text")
    expect(second.text_box).to_have_value("Draft of tab 1")

    for number, tab in enumerate(tabs):
        tab.open_book(f"book{number}.txt", f"Book {number}. {TEXT}", f"book{number}")
    second.start_speaking()
    first.page.reload()
    expect(first.text_box).to_have_value("Draft of tab 0")
    expect(first.book).to_contain_text("Book 0.")
    assert second.errors == []
