"""Streams a book many times over in Chromium, and checks memory and marks.

Ten copies of a novel of 170 kB are 27 hours of speech, and take about 20 minutes. The exit status
is 1 if a check fails.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from pixeltalk.site import build_site

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from browser.library.support import add_harness, open_harness
from browser.memory import MemoryMeter, instrument_loader
from browser.server import StaticServer

MB = 1e6
MAX_WASM_BYTES = 160 * MB
MAX_GROWTH_BYTES = 2 * MB  # of each heap, and of the wasm memories together
MAX_NEW_PROXIES = 20  # those of a chunk in flight
WORD = re.compile(r"[^\W_]+(?:['\u2019][^\W_]+)*")

# One stream for the whole text. Marks are returned at each checkpoint, to free the page's heap.
START = """async (text) => {
  const chunks = (await load()).stream(text);
  let seconds = 0, latest = 0;
  globalThis.streamTo = async (offset) => {
    const spans = [];
    for (let chunk; !(spans.at(-1) >= offset) && (chunk = (await chunks.next()).value); ) {
      if (Math.abs(chunk.time - seconds) > 1e-4) throw new Error(`a gap at ${seconds} s`);
      seconds += chunk.samples.length / chunk.sampleRate;
      if (!chunk.samples.every((x) => Math.abs(x) <= 1)) throw new Error(`|x| > 1 at ${seconds}`);
      for (const { start, end, time } of chunk.words) {
        if (time < latest || time > seconds) throw new Error(`bad mark at ${seconds} s`);
        latest = time;
        spans.push(start, end);
      }
    }
    return JSON.stringify({ spans, seconds });
  };
}"""


def find_unmarked_words(text, spans):
    """Tokenize independently of the engine, into runs of letters and digits."""
    marked = bytearray(len(text))
    for start, end in zip(spans[::2], spans[1::2], strict=True):
        marked[start:end] = b"\1" * (end - start)
    return [word for word in WORD.finditer(text) if not all(marked[word.start() : word.end()])]


def compute_growth(usages, get_size):
    return max(map(get_size, usages)) - get_size(usages[0])


def evaluate_checks(usages, missing):
    return {
        "The page's heap is flat": compute_growth(usages, lambda u: u.page_heap_bytes)
        < MAX_GROWTH_BYTES,
        "The worker's heap is flat": compute_growth(usages, lambda u: u.worker_heap_bytes)
        < MAX_GROWTH_BYTES,
        "The wasm memories are flat": compute_growth(usages, lambda u: sum(u.wasm_bytes))
        < MAX_GROWTH_BYTES,
        "They stay within 160 MB": max(sum(u.wasm_bytes) for u in usages) <= MAX_WASM_BYTES,
        "Proxies do not accumulate": all(
            compute_growth(usages, get_count) <= MAX_NEW_PROXIES
            for get_count in (lambda u: u.js_proxy_count, lambda u: u.python_proxy_count)
        ),
        "Every word has a mark": not missing,
    }


def run_soak(page, text, checkpoints):
    """Print a row per checkpoint. Return the memory usage at each, and every mark's offsets."""
    page.evaluate(START, text)
    meter, usages, spans, start_time = MemoryMeter(page), [], [], time.monotonic()
    print(
        "| After | Hours of speech | Minutes | Page heap, MB | Worker heap, MB | Wasm memories, MB "
        "| Proxies in JavaScript | Proxies in Python | Python objects |\n|---|" + "---:|" * 8
    )
    for name, offset in checkpoints.items():
        result = json.loads(page.evaluate("(offset) => streamTo(offset)", offset))
        spans += result["spans"]
        usages.append(usage := meter.read_usage())
        print(
            f"| {name} | {result['seconds'] / 3600:.1f} "
            f"| {(time.monotonic() - start_time) / 60:.1f} "
            f"| {usage.page_heap_bytes / MB:.1f} | {usage.worker_heap_bytes / MB:.1f} "
            f"| {' + '.join(f'{size / MB:.1f}' for size in usage.wasm_bytes)} "
            f"| {usage.python_proxy_count} | {usage.js_proxy_count} "
            f"| {usage.python_object_count} |",
            flush=True,
        )
    return usages, spans


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path, help="a plain text file in UTF-8")
    parser.add_argument("--copies", type=int, default=10)
    arguments = parser.parse_args()
    # Without wide characters, Python's offsets are JavaScript's.
    book = re.sub("[\U00010000-\U0010ffff]", "", arguments.book.read_text("utf-8-sig")) + "\n\n"
    text = book * arguments.copies
    second_chapters = [*re.finditer(r"^CHAPTER II\b", book, re.MULTILINE)]
    checkpoints = {"Chapter 1": second_chapters[-1].start() if second_chapters else len(book) // 12}
    checkpoints |= {f"Copy {n}": n * len(book) for n in range(1, arguments.copies + 1)}
    with tempfile.TemporaryDirectory() as site, sync_playwright() as playwright:
        build_site(Path(site))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"Chromium {browser.version}, {len(text):,} characters\n")
        page = browser.new_page()
        server = add_harness(StaticServer(site))
        instrument_loader(server, site)
        open_harness(page, server)
        usages, spans = run_soak(page, text, checkpoints)
    missing = find_unmarked_words(text, spans)
    print(f"\n{len(WORD.findall(text)):,} written words, {len(spans) // 2:,} marks")
    for word in missing[:20]:
        print(f"No mark for {word[0]!r} in {text[max(word.start() - 30, 0) : word.end() + 30]!r}")
    results = evaluate_checks(usages, missing)
    print("", *(f"- {name}: {'yes' if ok else 'NO'}" for name, ok in results.items()), sep="\n")
    return not all(results.values())


if __name__ == "__main__":
    sys.exit(main())
