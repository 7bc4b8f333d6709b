import base64
from pathlib import Path

import numpy as np

BLANK_HTML = (
    b'<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><title>Test</title>'
)


def add_harness(server):
    fixtures = Path(__file__).parent / "fixtures"
    server.replies |= {path.name: path.read_bytes() for path in fixtures.glob("*.js")}
    server.replies["blank.html"] = BLANK_HTML
    return server


def open_harness(page, server):
    page.goto(server.url + "blank.html")
    page.evaluate("import('./harness.js').then(() => {})")


def evaluate_async(page, body, argument=None):
    """Run `body` as an async function with the parameter `input`. Raise after 150 s."""
    timeout = "new Promise((_, reject) => setTimeout(reject, 150000, new Error('script timeout')))"
    return page.evaluate(
        f"(input) => Promise.race([(async () => {{ {body} }})(), {timeout}])", argument
    )


def decode_samples(encoded):
    return np.frombuffer(base64.b64decode(encoded), np.float32)


def find_asset_path(site, name):
    [path] = (site / "assets").glob(name)
    return f"assets/{path.name}"
