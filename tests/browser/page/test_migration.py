"""What the page of commit 1f0a011 stored opens whole, at each site of the origin."""

from pathlib import Path

from playwright.sync_api import expect

from browser.bundled_model import get_native_speaker
from browser.page.conftest import AppPage
from browser.page.storage_snapshot import DRAFT, restore_snapshot

SNAPSHOT_PATH = Path(__file__).parent / "fixtures/storage-1f0a011.zip"
COUNT_BOOK_FILES = """() => new Promise((resolve) => {
  indexedDB.open("pixeltalk-shelf").onsuccess = ({ target: { result: database } }) => {
    const request = database.transaction("files").objectStore("files").count();
    request.onsuccess = () => resolve(request.result);
    database.close();
  };
})"""


def assert_snapshot_opens_whole(app):
    page = app.page
    expect(page.get_by_role("button", name="Model: hum")).to_be_visible()
    expect(page.get_by_label("Seed")).to_have_value("5")
    expect(page.get_by_role("combobox", name="Chapter")).to_have_value("Tides")
    app.wait_for_highlight("Tides")
    app.click_button("Shelf")
    expect(page.get_by_role("listitem")).to_have_text(["Harbour23%", "notes63%"])
    app.click_button("notes")
    app.wait_for_highlight("Water")

    app.click_button("Pronounce")
    expected_rows = ["Siobhan → shiv-AWN", "Job → JOHB", "job → JAHB"]
    expect(page.get_by_role("listitem")).to_have_text(expected_rows)
    app.click_button("Close")

    expect(app.text_box).to_have_value("A later draft.")
    app.text_box.click()
    app.click_button("Back to my text")
    expect(app.text_box).to_have_value(DRAFT)
    app.start_speaking()
    app.click_button("Stop")

    app.click_button("Model: hum")
    page.get_by_role("button", name="built in").click()
    app.expect_text("is in use")
    app.click_button("Close")
    expect(page.get_by_role("radio", name="Max")).to_be_checked()
    expect(page.get_by_role("button", name="Storyteller")).to_have_attribute("aria-pressed", "true")
    default_vocoder = get_native_speaker().abilities.vocoders[0]
    expect(page.get_by_label("Vocoder")).to_have_value(default_vocoder)
    expect(page.get_by_role("alert")).to_have_count(0)


def remove_book(app, title):
    app.page.once("dialog", lambda dialog: dialog.accept())
    app.click_button("Shelf")
    app.click_button(f"Remove {title}")
    app.click_button("Close")


def test_recorded_storage_opens_whole_at_two_sites_that_then_diverge(
    new_app, start_server, site, hub, tmp_path, install_snapshot
):
    for name in "ab":
        (tmp_path / name).symlink_to(site)
    (tmp_path / "blank.html").write_text("<!doctype html>")
    server = start_server(tmp_path)
    url = server.url
    for name in "ab":
        install_snapshot(server, f"{url}{name}/")
    site_a, site_b = new_app, AppPage(new_app.page.context.new_page())
    site_a.page.goto(f"{url}blank.html")
    restore_snapshot(site_a.page, SNAPSHOT_PATH, hub.url)
    # The cache that site B's service worker made before the update.
    site_a.page.evaluate("name => caches.open(name)", f"pixeltalk-page {url}b/ 0")

    site_a.page.goto(f"{url}a/")
    assert_snapshot_opens_whole(site_a)
    site_a.expect_text("Ready offline")
    site_a.text_box.fill("Only at site A.")
    site_a.click_button("Robot")
    site_a.open_book("private.txt", "A book at site A.", "private")
    remove_book(site_a, "notes")

    site_b.page.goto(f"{url}b/")
    assert_snapshot_opens_whole(site_b)
    assert hub.requests == []
    site_b.expect_text("Ready offline")
    assert site_b.page.evaluate(COUNT_BOOK_FILES) == 3
    remove_book(site_b, "notes")
    site_b.wait_until(f"async () => await ({COUNT_BOOK_FILES})() === 2")
    assert site_b.errors == []

    site_a.page.reload()
    expect(site_a.text_box).to_have_value("Only at site A.")
    site_a.click_button("Shelf")
    expect(site_a.page.get_by_role("listitem")).to_have_text(["private0%", "Harbour23%"])
