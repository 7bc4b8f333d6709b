"""Checks that the npm package speaks in a server-rendered Next.js app, in Chromium.

    python tests/bench/next_js.py [MODE ...]

It installs the latest Next.js from npm. The exit status is 1 if any mode fails.
"""

import argparse
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import sync_playwright

from pixeltalk.site import build_site

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))
from browser.conftest import CHROMIUM_NAMES, V8_FLAGS  # noqa: E402

MODES = ("turbopack-build", "webpack-build", "turbopack-dev", "webpack-dev")
NEXT = ("node", "node_modules/next/dist/bin/next")
ENVIRONMENT = os.environ | {"NEXT_TELEMETRY_DISABLED": "1"}
TIMEOUT_MS = 180_000
EXPECTED = {
    "words": "a day pass costs four dollars and fifty cents".split(),
    "completed": True,
    "state": "bundled",
}


def run_command(*arguments, cwd):
    subprocess.run(arguments, cwd=cwd, env=ENVIRONMENT, check=True)


def create_app(directory):
    app_directory = shutil.copytree(TESTS / "bench/next_app", directory / "app")
    build_site(directory / "site")
    run_command("npm", "pack", "--loglevel=error", directory / "site", cwd=directory)
    [archive] = directory.glob("*.tgz")
    run_command("npm", "install", "--no-audit", "--no-fund", archive, cwd=app_directory)
    return app_directory


@contextmanager
def serve_app(app_directory, mode):
    """Yields the app's URL."""
    bundler, command = mode.split("-")
    arguments = ["dev", f"--{bundler}"]
    if command == "build":
        run_command(*NEXT, "build", f"--{bundler}", cwd=app_directory)
        arguments = ["start"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with subprocess.Popen(
        [*NEXT, *arguments, "--hostname", "127.0.0.1", "--port", str(port)],
        cwd=app_directory,
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as server:
        try:
            if not any("Ready" in line for line in server.stdout):
                raise subprocess.CalledProcessError(server.wait(), server.args)
            yield f"http://127.0.0.1:{port}/"
        finally:
            if server.poll() is None:
                os.killpg(server.pid, signal.SIGKILL)


def check_page(browser, url):
    """Returns the failures."""
    with browser.new_context() as context:
        context.set_default_timeout(TIMEOUT_MS)
        page = context.new_page()
        response = page.goto(url)
        if not response.ok or "<talking-pixel" not in response.text():
            return [f"the server did not render the page: HTTP {response.status}"]
        button = page.get_by_role("button", name="Ask")
        is_hydrated = "(button) => Object.keys(button).some((key) => key.startsWith('__react'))"
        page.wait_for_function(is_hydrated, arg=button.element_handle())
        button.click()
        result = json.loads(page.locator("output:not(:empty)").text_content())
        failures = [str(error) for error in page.page_errors()]
        failures += [each.text for each in page.console_messages() if "hydrat" in each.text]
        return failures if result == EXPECTED else [*failures, f"the result is {result}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modes", nargs="*", choices=MODES, help="the default is all of them")
    modes = parser.parse_args().modes or MODES
    has_failed = False
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        app_directory = create_app(Path(directory))
        program = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
        with playwright.chromium.launch(executable_path=program, args=[V8_FLAGS]) as browser:
            for mode in modes:
                try:
                    with serve_app(app_directory, mode) as url:
                        failures = check_page(browser, url)
                except (subprocess.CalledProcessError, PlaywrightError) as error:
                    failures = [str(error)]
                print(f"{mode}: {'; '.join(failures) or 'speaks'}", flush=True)
                has_failed |= bool(failures)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
