"""Fixtures for browser tests: one built site, static servers and one Chromium process."""

import shutil
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from browser.server import StaticServer
from engines import toy_supertonic
from pixeltalk.site import build_site

CHROMIUM_NAMES = "chromium", "chromium-browser", "google-chrome"
TIMEOUT_MS = 90_000  # covers an engine start under CPU contention
# Most test workers run for seconds, so V8's optimizing compiler costs more than it saves.
V8_FLAGS = "--js-flags=--wasm-tiering-budget=1000000000 --wasm-lazy-validation"


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.native)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    directory = tmp_path_factory.mktemp("site")
    build_site(directory)
    return directory


@pytest.fixture(scope="session")
def site_server(site):
    server = StaticServer(site)
    yield server
    server.stop()


@pytest.fixture(scope="session")
def site_url(site_server):
    return site_server.url


@pytest.fixture
def start_server():
    """Return a factory of servers that stop at teardown. It takes the server's parameters."""
    with ExitStack() as servers:

        def start_server(*arguments, **options):
            server = StaticServer(*arguments, **options)
            servers.callback(server.stop)
            return server

        yield start_server


@pytest.fixture(scope="session")
def supertonic(tmp_path_factory):
    return toy_supertonic.write(tmp_path_factory.mktemp("models") / "hum")


@pytest.fixture
def hub(running_hub, supertonic):
    """A mock hub that serves hf:toy/hum."""
    running_hub.reset()
    running_hub.add("toy/hum", supertonic)
    yield running_hub
    running_hub.resume.set()


@pytest.fixture(scope="package")
def launch_chromium():
    """Return a function that launches the first executable of `names` on PATH with `flags`."""

    def launch_chromium(*flags, names=CHROMIUM_NAMES):
        executable = next(filter(None, map(shutil.which, names)), None)
        return playwright.chromium.launch(executable_path=executable, args=[V8_FLAGS, *flags])

    with sync_playwright() as playwright:
        yield launch_chromium


@pytest.fixture(scope="package")
def browser(launch_chromium):
    # The headless shell renders no browser UI, which saves a quarter of the run time.
    names = "chromium-headless-shell", *CHROMIUM_NAMES
    with launch_chromium("--autoplay-policy=no-user-gesture-required", names=names) as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        context.set_default_timeout(TIMEOUT_MS)
        yield context.new_page()


@pytest.fixture
def install_snapshot(page, startup_snapshot):
    """Return `install(server, site_url=None)`, after which the engine starts warm in `page`.

    Each directory defines `startup_snapshot` from the page that its tests share.
    """
    return partial(startup_snapshot.install_in, page)
