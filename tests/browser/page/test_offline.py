"""The service worker and storage: offline use, updates, corruption and denied access."""

import json
import re

import pytest
from playwright.sync_api import expect

from browser.faults import publish_version
from browser.page.books import NOVEL
from pixeltalk.site.compression import SUFFIXES

STRICT_CSP = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self';"
    " connect-src 'self'; style-src 'self'; img-src 'self'; media-src blob:; manifest-src 'self'"
)

CACHE_NAMES = "async () => (await caches.keys()).filter((name) => name.includes('page'))"

CORRUPT_PAGE_CACHE = """async () => {
  const cache = await caches.open((await caches.keys()).find((name) => name.includes("page")));
  await cache.put("page/main.js", new Response("<html>Sign in to the Wi-Fi</html>"));
  await cache.delete("page/icons/512.png");
}"""

UPDATE_SERVICE_WORKER = """async () => {
  const registration = await navigator.serviceWorker.ready;
  // The first call may join a check of the browser's own that began before the publication.
  await registration.update().catch(() => {});
  await registration.update();
  const worker = registration.installing ?? registration.waiting;
  while (worker?.state === "installing") await new Promise((r) => (worker.onstatechange = r));
  return worker?.state ?? "redundant";
}"""

DENY_STORAGE = """
  const throwSecurityError = () => { throw new DOMException("Denied", "SecurityError"); };
  for (const name of ["localStorage", "indexedDB", "caches"]) {
    Object.defineProperty(window, name, { get: throwSecurityError });
  }
  for (const name of ["serviceWorker", "storage"]) {
    Object.defineProperty(navigator, name, { get: throwSecurityError });
  }"""


def add_host_markup(path):
    """The page with additions of the kinds that static hosts and proxies make."""
    html = path.read_text().replace("<html ", '<html data-host="space" ')
    html = html.replace("<head>", '<head><meta property="og:title" content="Café">')
    html = html.replace("</head>", '<meta name="twitter:card" content="summary"></head>')
    html = html.replace("</body>", '<script defer src="/analytics.js"></script></body>')
    return f"{html}<!-- served in 3 ms -->".replace("\n", "\r\n").encode()


def test_the_page_repairs_its_cache_and_works_offline(new_app, start_server, site):
    page, server = (
        new_app.page,
        start_server(site, headers={"Content-Security-Policy": STRICT_CSP}),
    )
    server.replies[""] = server.replies["index.html"] = add_host_markup(site / "index.html")
    csp_messages = []
    page.on(
        "console", lambda message: "Policy" in message.text and csp_messages.append(message.text)
    )
    page.goto(server.url)
    new_app.expect_text("Ready offline")
    devtools = page.context.new_cdp_session(page)
    assert devtools.send("Page.getAppManifest")["errors"] == []
    install_errors = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {install_error["errorId"] for install_error in install_errors} <= {"in-incognito"}

    page.evaluate(CORRUPT_PAGE_CACHE)
    page.reload()
    new_app.expect_text("Ready offline")

    server.stop()
    devtools.send("Network.clearBrowserCache")
    page.goto(f"{server.url}?from=launcher")
    new_app.start_speaking("There is no server now.")
    new_app.open_book("road.epub", NOVEL, "The Long Road")
    new_app.start_speaking()
    new_app.wait_for_highlight("Alice woke", kind="sentence")
    new_app.open_book("notes.md", "# Notes\n\nSome *Markdown*.", "Notes")
    new_app.click_button("Export")
    assert new_app.download_export("Ogg").path().read_bytes().startswith(b"OggS")
    new_app.expect_text("Ready offline")
    assert page.evaluate("async () => (await fetch('page/icons/512.png')).ok")
    assert csp_messages == []


def test_an_update_is_atomic_and_preserves_models_and_books(
    new_app, start_server, site, install_snapshot
):
    page, server = new_app.page, start_server(site)
    install_snapshot(server)
    [version] = re.findall(r'version = "(\w+)"', (site / "site-files.js").read_text())
    # Chromium fails to update a worker when only its imports have changed.
    assert version in (site / "sw.js").read_text()

    page.goto(server.url)
    new_app.open_book("kept.txt", "A book that must be kept.", "kept")
    new_app.expect_text("Ready offline")
    [first] = page.evaluate(CACHE_NAMES)
    server.requests.clear()

    publish_version(server, site, "half")
    server.replies["page/main.js"] = b"// of some other version"
    assert page.evaluate(UPDATE_SERVICE_WORKER) == "redundant"
    assert "<title>pixeltalk" in page.evaluate("async () => (await fetch('./')).text()")

    for name, html in [
        ("truncated", (site / "index.html").read_bytes()[:-1000]),
        ("portal", b"<html><body>Sign in to the Wi-Fi</body></html>"),
    ]:
        server.replies.clear()
        publish_version(server, site, name)
        server.replies["index.html"] = html
        assert page.evaluate(UPDATE_SERVICE_WORKER) == "redundant"

    server.replies.clear()
    publish_version(server, site, "second")
    assert page.evaluate(UPDATE_SERVICE_WORKER) == "installed"
    assert "<title>pixeltalk" in page.evaluate("async () => (await fetch('./')).text()")
    new_app.click_button("Update")
    expect(page).to_have_title("second")
    new_app.expect_text("Ready offline")

    publish_version(server, site, "third")
    assert page.evaluate(UPDATE_SERVICE_WORKER) == "installed"
    server.stop()
    page.evaluate("location.hash = 'kept'")
    page.reload()
    expect(page).to_have_title("third")
    assert page.url.endswith("#kept")
    expect(new_app.book).to_have_text("A book that must be kept.")
    new_app.start_speaking()
    [last] = page.evaluate(CACHE_NAMES)
    assert last != first
    assert [path for path in server.requests if path.endswith(SUFFIXES)] == []


@pytest.mark.parametrize("storage", ["denied", "full"])
def test_it_still_speaks_and_reads_books_without_storage(
    new_app, site_server, storage, install_snapshot
):
    page = new_app.page
    if storage == "denied":
        install_snapshot(site_server)  # the script denies storage to the page, not the worker
        page.add_init_script(DENY_STORAGE)
    else:
        quota = {"origin": site_server.origin, "quotaSize": 1}
        page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    page.goto(site_server.url)
    new_app.start_speaking("Nothing can be stored.")
    new_app.open_book("one.txt", "The first book.", "one")
    new_app.expect_text("storage is full or blocked")
    new_app.open_book("two.txt", "The second book.", "two")
    new_app.click_button("Shelf")
    new_app.click_button("one")
    expect(new_app.book).to_have_text("The first book.")
    new_app.expect_text("Online only")
    new_app.click_button("Export")
    assert len(json.loads(new_app.download_export("JSON").path().read_text())["words"]) == 3
