"""Records what the page of commit 1f0a011 stores, and restores it for migration tests.

A snapshot is a zip of `storage.json` and the binary values that it names. To record it again,
build the site at 1f0a011 and run this in tests/:

    python -m browser.page.storage_snapshot SITE_DIRECTORY OUTPUT.zip
"""

import base64
import hashlib
import json
import shutil
import sys
import zipfile

from playwright.sync_api import expect, sync_playwright

from browser.conftest import CHROMIUM_NAMES
from browser.page.conftest import AppPage
from browser.server import StaticServer
from engines import toy_supertonic
from mock_hub import MockHub

DRAFT = "Ask Siobhan about the café 😀\n\n  Second paragraph."
HARBOUR = (
    "# Harbour\n\nAlice woke early.\n\n# Tides\n\nDmitri crossed the river. Elena followed him.\n\n"
    "# Lamps\n\nFarid lit the lamp. Greta closed the door.\n"
)
NOTES = "Buy flour today.\n\nCall the plumber tomorrow.\n\nWater the ferns on Sunday.\n"

_DUMP = """async () => {
  const encode = (buffer) => new Uint8Array(buffer).toBase64();
  const toPromise = (request) => new Promise((resolve) => {
    request.onsuccess = () => resolve(request.result);
  });
  const database = await toPromise(indexedDB.open("pixeltalk-shelf"));
  const store = database.transaction("files").objectStore("files");
  const [ids, files] = await Promise.all([store.getAllKeys(), store.getAll()].map(toPromise));
  const binary = { files: Object.fromEntries(ids.map((id, index) => [id, encode(files[index])])) };
  for (const name of await caches.keys()) {
    if (!name.startsWith("pixeltalk-model")) continue;
    const cache = await caches.open(name);
    binary[name] = {};
    for (const { url } of await cache.keys()) {
      binary[name][url] = encode(await (await cache.match(url)).arrayBuffer());
    }
  }
  return { local: { ...localStorage }, session: { ...sessionStorage }, binary };
}"""

_RESTORE = """async ({ local, session, binary: { files, ...modelCaches } }) => {
  Object.assign(localStorage, local);
  Object.assign(sessionStorage, session);
  const request = indexedDB.open("pixeltalk-shelf", 1);
  request.onupgradeneeded = () => {
    const store = request.result.createObjectStore("files");
    for (const id in files) store.put(Uint8Array.fromBase64(files[id]).buffer, id);
  };
  await new Promise((resolve) => (request.onsuccess = resolve));
  request.result.close();
  for (const [name, entries] of Object.entries(modelCaches)) {
    const cache = await caches.open(name);
    for (const url in entries) {
      await cache.put(url, new Response(Uint8Array.fromBase64(entries[url])));
    }
  }
}"""


def restore_snapshot(page, path, hub_url):
    """Fills the storage of `page`'s origin. `hub_url` replaces the recorded hub's address."""
    with zipfile.ZipFile(path) as archive:
        snapshot = json.loads(archive.read("storage.json"))
        recorded_url = snapshot["hub_url"]
        for entries in snapshot["binary"].values():
            for key, name in entries.items():
                content = archive.read(name).replace(recorded_url.encode(), hub_url.encode())
                entries[key] = base64.b64encode(content).decode()
    for key, value in snapshot["local"].items():
        snapshot["local"][key] = value.replace(recorded_url, hub_url)
    page.evaluate(_RESTORE, snapshot)


def _save_snapshot(page, path, hub_url):
    snapshot = page.evaluate(_DUMP) | {"hub_url": hub_url}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for entries in snapshot["binary"].values():
            for key, encoded in entries.items():
                content = base64.b64decode(encoded)
                entries[key] = hashlib.sha256(content).hexdigest()
                archive.writestr(entries[key], content)
        archive.writestr("storage.json", json.dumps(snapshot, indent=1))


def _use_every_feature(app, hub_url):
    page = app.page
    app.expect_text("What shall I read?")
    page.get_by_role("radio", name="Max").check()
    app.click_button("Storyteller")
    app.text_box.fill(DRAFT)
    app.click_button("Numbers")
    app.click_button("Stop")
    app.text_box.fill("A later draft.")

    app.click_button("Pronounce")
    app.expect_text("Read as")
    for word, respelling in {"Siobhan": "shiv-AWN", "Job": "JOHB", "job": "JAHB", " ": "x"}.items():
        row_count = page.get_by_role("listitem").count()
        page.get_by_label("Word", exact=True).fill(word)
        page.get_by_label("Say it as").fill(respelling)
        app.click_button("Save")
        expect(page.get_by_role("listitem")).to_have_count(row_count + 1)
    app.click_button("Close")

    app.open_book("notes.txt", NOTES, "notes")
    page.get_by_role("slider", name="Place").fill("67")
    app.wait_for_highlight("Water")
    app.open_book("harbour.md", HARBOUR, "Harbour")
    page.get_by_role("combobox", name="Chapter").select_option("Tides")
    app.wait_for_highlight("Tides")

    app.click_button("Model: pixel")
    page.get_by_text("Advanced").click()
    page.get_by_label("Hub address").fill(hub_url)
    page.get_by_label("Another model").fill("toy/hum")
    page.keyboard.press("Enter")
    app.click_button("Download")
    app.expect_text("hum is in use")
    app.click_button("Close")
    page.get_by_label("Seed").fill("5")
    page.get_by_label("Seed").blur()


def record_snapshot(site_directory, output_path):
    server = StaticServer(site_directory)
    program = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    with MockHub() as hub, sync_playwright() as playwright:
        hub.add("toy/hum", toy_supertonic.files())
        with playwright.chromium.launch(executable_path=program) as browser:
            page = browser.new_page(service_workers="block")
            page.goto(server.url)
            _use_every_feature(AppPage(page), hub.url)
            _save_snapshot(page, output_path, hub.url)
    server.stop()


if __name__ == "__main__":
    record_snapshot(*sys.argv[1:])
