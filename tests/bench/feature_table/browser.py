"""The columns that run in Chromium. Each cell starts it anew, with the site's files stored."""

import re
import shutil
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from playwright.sync_api import sync_playwright

from browser.server import StaticServer
from feature_table.jobs import CHUNK_LENGTH, WARM_UP, Cost
from pixeltalk.site import build_site

_TIMEOUT_MS = 3_600_000
_TIME_TO_AUDIO = """() => new Promise((resolve) => {
  const pixel = document.querySelector("talking-pixel"), start = performance.now();
  const check = () => pixel.hasAttribute("speaking") && resolve((performance.now() - start) / 1000);
  new MutationObserver(check).observe(pixel, { attributeFilter: ["speaking"] });
  document.querySelector("#speak").click();
})"""
_TIME_TO_READY = """async () => {
  await (await import("./page/engine.js")).ready;
  return performance.now() / 1000;
}"""


@cache
def _serve_site(directory, stack):
    """Serve `directory`. Return its URL, and a function that opens a tab in a new Chromium."""
    build_site(directory / "site")
    (directory / "index.html").write_text("<!doctype html><title>Features</title>")
    shutil.copy(Path(__file__).with_name("in_library.js"), directory)
    server = StaticServer(directory, decompress=False)
    stack.callback(server.stop)
    chromium = stack.enter_context(sync_playwright()).chromium

    @contextmanager
    def open_tab():
        # A profile on disk, as a visitor has: a private one keeps its files in memory.
        with chromium.launch_persistent_context(
            directory / "profile",
            executable_path=shutil.which("chromium"),
            args=["--autoplay-policy=no-user-gesture-required"],
            service_workers="block",
        ) as context:
            context.set_default_timeout(_TIMEOUT_MS)
            yield context.pages[0]

    with open_tab() as first_visit:
        first_visit.goto(f"{server.url}site/")
        first_visit.evaluate(_TIME_TO_READY)
        first_visit.wait_for_timeout(3000)  # it stores its files and its snapshot after that
    return server.url, open_tab


def _get_peak_bytes(page):
    """Return the peak RSS of the largest renderer, which also runs the tab's workers."""
    session = page.context.browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    statuses = [Path(f"/proc/{p['id']}/status") for p in processes if p["type"] == "renderer"]
    text = "".join(status.read_text() for status in statuses if status.exists())
    return 1024 * max(map(int, re.findall(r"VmHWM:\s+(\d+)", text)))


class _TabInterface:
    def __init__(self, directory, stack):
        self._url, self._open_tab = _serve_site(directory, stack)

    def measure(self, jobs):
        with self._open_tab() as page:
            self._prepare_page(page, jobs[0])
            return [Cost(self._time_job(page, job), _get_peak_bytes(page)) for job in jobs]


class LibraryInterface(_TabInterface):
    def supports_job(self, job):
        return job.kind in ("wav", "vtt", "json")

    def _prepare_page(self, page, job):
        page.goto(self._url)

    def _time_job(self, page, job):
        fields = job._replace(source=job.source and job.source.name)._asdict()
        script = "async (job) => (await import('./in_library.js')).timeJob(job)"
        return page.evaluate(script, fields | {"chunkLength": CHUNK_LENGTH, "warmUp": WARM_UP})


def _click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


class PageInterface(_TabInterface):
    def supports_job(self, job):
        return job.action != "stream" and job.kind not in ("flac", "mp3")

    def _time_visit(self, page):
        page.goto(f"{self._url}site/")
        return page.evaluate(_TIME_TO_READY)

    def _prepare_page(self, page, job):
        if job.action != "load":
            self._time_visit(page)
            if job.vocoder:
                page.locator("#vocoder").select_option(job.vocoder)
            self._time_speech(page, WARM_UP)

    def _time_job(self, page, job):
        if job.action == "load":
            return sum(self._time_visit(page) for _ in range(job.load_count))
        if job.action == "say":
            return self._time_speech(page, job.source.read_text("utf-8"))
        start = time.perf_counter()
        page.locator("#file").set_input_files(job.source)
        page.locator("#pages p").first.wait_for()
        seconds = time.perf_counter() - start
        if job.action != "open":
            seconds = self._time_export(page, job.kind)
        _click_button(page, "Close book")
        return seconds

    def _time_speech(self, page, text):
        page.get_by_role("textbox", name="Text to speak").fill(text)
        seconds = page.evaluate(_TIME_TO_AUDIO)
        _click_button(page, "Stop")
        page.locator("talking-pixel:not([speaking])").wait_for()
        return seconds

    def _time_export(self, page, kind):
        _click_button(page, "Export")
        page.get_by_role("radio", name=kind).first.check()
        start = time.perf_counter()
        with page.expect_download() as download:
            _click_button(page, "Download")
        download.value.path()
        seconds = time.perf_counter() - start
        download.value.delete()
        _click_button(page, "Close")
        return seconds
