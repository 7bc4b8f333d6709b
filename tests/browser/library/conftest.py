from functools import partial

import pytest

from browser.conftest import TIMEOUT_MS
from browser.library.support import add_harness, evaluate_async, open_harness
from browser.server import StaticServer
from browser.warm_start import StartupSnapshot


@pytest.fixture(scope="package")
def engine_page(browser, site):
    server = add_harness(StaticServer(site))
    with browser.new_context() as context:
        context.set_default_timeout(TIMEOUT_MS)
        page = context.new_page()
        open_harness(page, server)
        evaluate_async(page, "globalThis.tts = await load();")
        yield page
    server.stop()


@pytest.fixture(scope="package")
def startup_snapshot(engine_page):
    return StartupSnapshot.read_from(engine_page)


@pytest.fixture
def run_script(engine_page):
    """Return a function that runs a script in the shared page, where `tts` is loaded."""
    yield partial(evaluate_async, engine_page)
    evaluate_async(engine_page, "tts.stop();")
    assert not engine_page.page_errors()


@pytest.fixture
def server(start_server, site):
    return add_harness(start_server(site))


@pytest.fixture
def run_cold(page, server):
    """Return a function that runs a script in a new page with empty storage."""
    open_harness(page, server)
    return partial(evaluate_async, page)


@pytest.fixture
def run_warm(page, server, install_snapshot):
    """Like `run_cold`, but the engine starts from a snapshot."""
    install_snapshot(server)
    open_harness(page, server)
    return partial(evaluate_async, page)
