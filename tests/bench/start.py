"""Times pixeltalk's start in Chromium beside the stock runtimes', and sizes a first visit.

About six minutes. "First audio" is of a sentence requested as soon as `load()` resolves.
"""

import argparse
import gzip
import shutil
import tempfile
import threading
import time
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from pathlib import Path
from statistics import median

import onnx
from playwright.sync_api import sync_playwright
from throttling import measure_slowdown, throttle_browser

from pixeltalk.site import build_site, runtime
from pixeltalk.site.server import SiteHandler, SiteServer

HERE = Path(__file__).parent
COMPRESSED = (".gz", ".xz", ".whl", ".zip", ".png")
SETTLE_MS = 1500  # for what a visit stores after it is ready
PAGE_READY = "import('./page/engine.js').then(({ ready }) => ready).then(() => performance.now())"
COLD_VISITS = {  # by title: Mbit/s, and how many times slower the CPU is
    "First visit": (0, 1),
    "First visit at 20 Mbit/s": (20, 1),
    "First visit at 20 Mbit/s, CPU slowed four times": (20, 4),
}


@cache
def encode_response(path):
    content = path.read_bytes()
    return content if path.suffix in COMPRESSED else gzip.compress(content, 6)


class ThrottledServer:
    """Gzips and allows caching, as GitHub Pages does. All responses share the bandwidth."""

    def __init__(self, root):
        self.bytes_sent, self.mbits = 0, 0
        self._lock, self._idle_time = threading.Lock(), 0
        owner = self

        class Handler(SiteHandler):
            def do_GET(self):
                path = Path(self.translate_path(self.path))
                if not path.is_file():
                    return self.send_error(404)
                body = encode_response(path)
                self.send_response(200)
                self.send_header("Content-Type", self.guess_type(path))
                self.send_header("Content-Length", len(body))
                self.send_header("Cache-Control", "max-age=600")
                if path.suffix not in COMPRESSED:
                    self.send_header("Content-Encoding", "gzip")
                super(SiteHandler, self).end_headers()
                for start in range(0, len(body), 32768):
                    self.wfile.write(owner._transmit_chunk(body[start : start + 32768]))

        server = SiteServer(("127.0.0.1", 0), partial(Handler, directory=str(root)))
        self.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()

    def _transmit_chunk(self, chunk):
        with self._lock:
            self.bytes_sent += len(chunk)
            seconds = 8 * len(chunk) / (self.mbits * 1e6) if self.mbits else 0
            self._idle_time = arrival_time = max(self._idle_time, time.monotonic()) + seconds
        time.sleep(max(arrival_time - time.monotonic(), 0))
        return chunk


def prepare_files(root):
    build_site(root / "site")
    (root / "blank.html").write_text('<!doctype html><link rel="icon" href="data:,">')
    shutil.copy(HERE / "start.js", root)
    for name in ("pyodide", "onnxruntime-web"):
        shutil.copytree(runtime.install_node_modules() / name, root / "stock" / name)
    [wheel] = runtime.download_wheels(runtime.NUMPY)
    shutil.copy(wheel, root)
    worker = (HERE / "start_stock.js").read_text()
    (root / "stock.js").write_text(worker.replace("WHEEL", wheel.name))
    graph = '<ir_version: 8, opset_import: ["": 17]> g (float x) => (float y) { y = Identity(x) }'
    onnx.save(onnx.parser.parse_model(graph), root / "identity.onnx")
    for path in root.rglob("*"):
        if path.is_file() and "asyncify" not in path.name:
            encode_response(path)


@contextmanager
def open_profile(playwright, server):
    """A profile on disk, since a private one keeps neither large files nor compiled code."""
    with tempfile.TemporaryDirectory() as directory:
        launch = playwright.chromium.launch_persistent_context
        with launch(directory, executable_path=shutil.which("chromium")) as context:
            context.set_default_timeout(120_000)
            context.pages[0].goto(server.url + "blank.html")
            yield context.pages[0]


def time_visit(page, server, subject, slowdown=1):
    """Milliseconds to ready, and for pixeltalk, the first-audio latency of two sentences."""
    page.goto(server.url + "blank.html")
    page.wait_for_timeout(500)  # for the last visit's worker to end
    with throttle_browser(page.context.browser, slowdown) if slowdown > 1 else nullcontext():
        return page.evaluate(f"async () => (await import('./start.js')).start{subject.title()}()")


def time_page_visit(page, server):
    """Milliseconds from navigation until it can speak."""
    page.goto(server.url + "blank.html")
    page.wait_for_timeout(500)
    page.goto(server.url + "site/index.html", wait_until="commit")
    return page.evaluate(PAGE_READY)


def print_row(title, pixeltalk_runs, stock):
    ready, first, second = map(median, zip(*pixeltalk_runs, strict=True))
    stock_ms = median(times[0] for times in stock)
    cells = f"{stock_ms:.0f} | {ready:.0f} | {ready / stock_ms:.0%} | {first:.0f} | {second:.0f}"
    print(f"| {title} | {cells} |", flush=True)


def time_warm_starts(playwright, server, round_count):
    with open_profile(playwright, server) as page:
        for subject in ("pixeltalk", "stock"):
            time_visit(page, server, subject)
            page.wait_for_timeout(SETTLE_MS)
        runs = [
            [time_visit(page, server, subject) for subject in ("pixeltalk", "stock")]
            for _ in range(round_count)
        ]
        print_row("Later visits", *zip(*runs, strict=True))
        runs = [[time_visit(page, server, subject, 4)] for subject in ("pixeltalk", "stock")]
        print_row("Later visits, CPU slowed four times", *runs)
        [worker] = [worker for worker in page.workers if worker.url.endswith("stock.js")]
        return measure_slowdown(page.context.browser, worker)


def time_warm_page(playwright, server, round_count):
    with open_profile(playwright, server) as page:
        time_page_visit(page, server)
        page.get_by_text("Ready offline").wait_for()
        time_visit(page, server, "stock")
        page.wait_for_timeout(SETTLE_MS)
        runs = [
            (time_page_visit(page, server), *time_visit(page, server, "stock"))
            for _ in range(round_count)
        ]
    ready, stock_ms = map(median, zip(*runs, strict=True))
    print(
        f"| Later visits to the page | {stock_ms:.0f} | {ready:.0f} | {ready / stock_ms:.0%} | | |"
    )


def time_cold_starts(playwright, server):
    for title, (server.mbits, slowdown) in COLD_VISITS.items():
        runs = []
        for subject in ("pixeltalk", "stock"):
            with open_profile(playwright, server) as page:
                runs.append([time_visit(page, server, subject, slowdown)])
        print_row(title, *runs)
    server.mbits = 0


def measure_download_sizes(playwright, server):
    visits = {
        "Stock runtimes, with no voice": lambda page: time_visit(page, server, "stock"),
        "`pixeltalk.js`, until it has spoken": lambda page: time_visit(page, server, "pixeltalk"),
        "The page, until it can speak": lambda page: time_page_visit(page, server),
    }
    print("| A first visit | MB |\n|---|---:|")
    for title, run_visit in visits.items():
        with open_profile(playwright, server) as page:
            server.bytes_sent = 0
            run_visit(page)
            print(f"| {title} | {server.bytes_sent / 1e6:.2f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["size", "warm", "cold"])
    parser.add_argument("--rounds", type=int, default=7, help="of later visits")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        prepare_files(Path(directory))
        server = ThrottledServer(directory)
        if arguments.only in (None, "size"):
            measure_download_sizes(playwright, server)
        if arguments.only != "size":
            print("\n| ms | Stock | pixeltalk | Ratio | First audio | Of the next sentence |")
            print("|---|---:|---:|---:|---:|---:|")
        if arguments.only in (None, "cold"):
            time_cold_starts(playwright, server)
        if arguments.only in (None, "warm"):
            slowdown = time_warm_starts(playwright, server, arguments.rounds)
            time_warm_page(playwright, server, arguments.rounds)
            print(f"\nWhen slowed, a fixed loop in the worker takes {slowdown:.1f} times as long.")


if __name__ == "__main__":
    main()
