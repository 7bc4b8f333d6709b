"""Reads a book aloud on the page with Chromium throttled, and counts underruns in the worklet.

It takes as long as it plays. The exit status is 1 if there was an underrun.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from throttling import AUDIO_SLICE_SECONDS, measure_slowdown, throttle_browser

from pixeltalk.site import build_site

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from browser.server import StaticServer

INSTALL_PROBE = """async () => {
  const { tts } = await import("./page/engine.js");
  let words = 0, minBuffered = Infinity;
  tts.addEventListener("word", () => {
    words++;
    const buffered = tts.stats.audioSeconds - tts.currentTime;
    if (tts.currentTime > 10) minBuffered = Math.min(minBuffered, buffered);
  });
  globalThis.getStats = () =>
    ({ ...tts.stats, state: tts.state, time: tts.currentTime, words, minBuffered });
}"""


def play_book(browser, page, minutes, factor):
    page.evaluate(INSTALL_PROBE)
    [worker] = [worker for worker in page.workers if worker.url.endswith("main.js")]
    slowdown = measure_slowdown(browser, worker, factor, AUDIO_SLICE_SECONDS)
    with throttle_browser(browser, factor, AUDIO_SLICE_SECONDS):
        page.get_by_role("button", name="Speak").click()
        page.locator("talking-pixel[speaking]").wait_for()
        while (stats := page.evaluate("getStats()"))["time"] < 60 * minutes:
            if stats["state"] not in ("speaking", "waiting"):
                sys.exit(f"The speaker is {stats['state']}: the book is too short, or it failed.")
            page.wait_for_timeout(2000)
    return slowdown, stats


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--slowed", type=float, default=4, help="slowdown factor")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as site, sync_playwright() as playwright:
        build_site(Path(site))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(StaticServer(site).url)
        page.locator("#file").set_input_files(arguments.book)
        page.locator("#pages p").first.wait_for()
        page.get_by_text("Ready offline").wait_for()
        factor, stats = play_book(browser, page, arguments.minutes, arguments.slowed)
        print(f"Chromium {browser.version}\n")
    print(
        "| Worker slowed | Minutes played | Words | Underruns | Minimum buffered audio, s "
        "| First audio, ms | Times real time |\n|" + "---:|" * 7 + "\n"
        f"| {factor:.1f} times | {stats['time'] / 60:.1f} | {stats['words']} "
        f"| {stats['underruns']} "
        f"| {stats['minBuffered']:.1f} | {stats['firstAudioMs']:.0f} "
        f"| {1000 * stats['audioSeconds'] / stats['workMs']:.1f} |"
    )
    return stats["underruns"] > 0


if __name__ == "__main__":
    sys.exit(main())
