"""Runs the site in Chromium, Firefox and WebKitGTK: its speeds, its samples, and the page aloud.

    xvfb-run -a python tests/bench/browsers.py

It needs Selenium, geckodriver on PATH, and Debian's firefox-esr, webkit2gtk-driver,
gstreamer1.0-plugins-good, pulseaudio, pulseaudio-utils, xvfb and xauth. It takes about two minutes.
The exit status is 1 if a browser's samples differ from Chromium's or its page does not speak.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from playwright.sync_api import sync_playwright
from selenium import webdriver

from pixeltalk.site import build_site

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))
from browser.library.support import BLANK_HTML, decode_samples  # noqa: E402
from browser.server import StaticServer  # noqa: E402
from signals import compute_spectral_distance_db  # noqa: E402

LINE = "Hello from this browser. The train to Leeds leaves at 9:45, and a ticket costs $12."
MAX_DISTANCE_DB = 1.5  # between spectra; the products round differently
MIN_CORRELATION = 0.9  # between the amplitude envelopes of the rendered and the recorded audio

# Wraps Pyodide's loader, and reports which matrix product the probe selects.
PROBE = """
import * as loader from "./%s?original";
export async function loadPyodide(options) {
  const pyodide = await loader.loadPyodide(options), channel = new BroadcastChannel("probe");
  channel.onmessage = () => {
    const { instantiate } = pyodide.pyimport("pixeltalk.hosts").current();
    channel.postMessage(pyodide.pyimport("pixeltalk.kernel.probe").select_product(instantiate).name);
  };
  return pyodide;
}
"""
# Through an element, since Firefox gives a driver's own imports second copies of the modules.
CALL = """
return (async (name, argument) => {
  if (!window.bench) {
    const textContent = "window.bench = import('./browsers.js')";
    document.head.append(Object.assign(document.createElement("script"), { textContent }));
  }
  return (await window.bench)[name](argument);
})(...arguments);
"""
OFFLINE_FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}


class Browser(NamedTuple):
    version: str
    visit: object
    call: object  # a function of browsers.js, by name
    click: object
    screenshot: object


@contextmanager
def launch_chromium():
    with sync_playwright() as playwright:
        program = shutil.which("chromium")
        with playwright.chromium.launch(
            executable_path=program, ignore_default_args=["--mute-audio"]
        ) as browser:
            page = browser.new_page()
            script = "async ([name, argument]) => (await import('./browsers.js'))[name](argument)"
            yield Browser(
                browser.version,
                page.goto,
                lambda name, argument=None: page.evaluate(script, [name, argument]),
                page.click,
                lambda path: page.screenshot(path=path),
            )


@contextmanager
def _wrap_selenium_driver(driver):
    with driver:
        driver.set_script_timeout(240)
        driver.command_executor.client_config.timeout = 250
        driver.set_window_size(1280, 800)
        yield Browser(
            driver.capabilities["browserVersion"],
            driver.get,
            lambda name, argument=None: driver.execute_script(CALL, name, argument),
            lambda selector: driver.find_element("css selector", selector).click(),
            driver.save_screenshot,
        )


def _find_program(name):
    return shutil.which(name) or sys.exit(f"{name} is not on PATH")


def launch_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _find_program("firefox-esr")
    for name, value in OFFLINE_FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(_find_program("geckodriver"))
    return _wrap_selenium_driver(webdriver.Firefox(options, service))


def launch_webkitgtk():
    service = webdriver.WebKitGTKService(_find_program("WebKitWebDriver"))
    return _wrap_selenium_driver(webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service))


BROWSERS = {"Chromium": launch_chromium, "Firefox": launch_firefox, "WebKitGTK": launch_webkitgtk}


@contextmanager
def run_in_background(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield
        finally:
            process.terminate()


def wait_until(condition):
    for _ in range(300):
        time.sleep(0 if condition() else 0.1)


@contextmanager
def start_audio_server(directory):
    """Start a private PulseAudio with a null sink. Without one, Firefox's audio never starts."""
    socket = directory / "sound"
    os.environ["PULSE_SERVER"] = f"unix:{socket}"
    modules = [f"module-native-protocol-unix auth-anonymous=1 socket={socket}", "module-null-sink"]
    command = [_find_program("pulseaudio"), "-n", "--exit-idle-time=-1", "--use-pid-file=no"]
    home = {
        "HOME": str(directory),
        "XDG_RUNTIME_DIR": str(directory),
        "XDG_CONFIG_HOME": str(directory),
    }
    with run_in_background(*command, "--log-level=0", *(f"--load={m}" for m in modules), env=home):
        wait_until(socket.exists)
        yield


def correlate_envelopes(rendered, recorded, sample_rate):
    """Return the peak cross-correlation of the amplitude envelopes, at a hop of 10 ms."""
    hop = sample_rate // 100
    rendered, recorded = (
        np.abs(x[: len(x) // hop * hop]).reshape(-1, hop).mean(1)
        for x in (rendered, np.pad(recorded, len(rendered)))
    )
    windows = np.lib.stride_tricks.sliding_window_view(recorded, len(rendered))
    return max((np.corrcoef(rendered, w)[0, 1] for w in windows if w.std()), default=0.0)


def measure_browser(browser, server, directory, screenshot):
    browser.visit(server.url + "blank.html")
    [loader] = (directory / "site").glob("assets/pyodide-*.js")
    server.replies[f"assets/{loader.name}"] = (PROBE % loader.name).encode()
    metrics = browser.call("measureLibrary", LINE)
    del server.replies[f"assets/{loader.name}"]  # the service worker would refuse it
    metrics["samples"] = decode_samples(metrics["samples"])
    browser.visit(server.url)
    browser.call("preparePage", LINE)
    recorder = ["parec", "-d", "null.monitor", "--latency-msec=50", "--format=float32le"]
    recorder += ["--channels=1", f"--rate={metrics['sampleRate']}"]
    with (directory / "recording").open("wb") as file, run_in_background(*recorder, stdout=file):
        wait_until(file.tell)  # an idle null device records nothing for up to two seconds
        browser.click("#speak")
        metrics |= browser.call("observePlayback")
    recorded = np.fromfile(directory / "recording", np.float32)
    metrics["correlation"] = correlate_envelopes(
        metrics["samples"], recorded, metrics["sampleRate"]
    )
    if screenshot:
        browser.click("#speak")
        browser.call("waitForHighlight", "train")
        browser.screenshot(screenshot)
    return metrics | {"version": browser.version}


def compute_distance_db(one, other):
    return compute_spectral_distance_db(one, other) if len(one) == len(other) else np.inf


def print_report(results):
    """Print the table, and return whether every check passed."""
    reference = results["Chromium"]
    for result in results.values():
        result["distance"] = compute_distance_db(result["samples"], reference["samples"])
    rows = {
        "Version": "{version}",
        "SIMD product": "{product}",
        "First start, ms": "{coldMs:.0f}",
        "Second start, ms": "{warmMs:.0f}",
        "First audio, ms": "{firstAudioMs:.0f}",
        "Text to audio, times real time": "{speech:.0f}",
        "FARGAN, times real time": "{fargan:.0f}",
        "FWGAN, times real time": "{fwgan:.0f}",
        "Spectral distance from Chromium's samples, dB": "{distance:.2f}",
        "On the page: words highlighted": "{highlighted} of {words}",
        "On the page: distinct visemes": "{shapes}",
        "On the page: underruns": "{underruns}",
        "On the page: correlation of the recorded sound": "{correlation:.2f}",
        "On the page: storage": "{badge}",
    }
    print(f"| | {' | '.join(results)} |\n|---|{'---:|' * len(results)}")
    for title, cell in rows.items():
        print(f"| {title} | {' | '.join(cell.format(**result) for result in results.values())} |")
    return all(
        result["distance"] < MAX_DISTANCE_DB
        and result["correlation"] > MIN_CORRELATION
        and result["highlighted"] == result["words"]
        and result["shapes"] > 5
        for result in results.values()
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--screenshots", type=Path, help="a directory for a screenshot of each page"
    )
    arguments = parser.parse_args()
    os.environ |= {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}
    results = {}
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        start_audio_server(directory := Path(temporary_directory)),
    ):
        build_site(site := directory / "site")
        for name, launch_browser in BROWSERS.items():
            server = StaticServer(site, decompress=False)
            server.replies |= {
                "blank.html": BLANK_HTML,
                "browsers.js": Path(__file__).with_suffix(".js").read_bytes(),
                "speech.f32": (TESTS / "vocoders/fixtures/speech.f32").read_bytes(),
            }
            screenshot = arguments.screenshots and arguments.screenshots / f"{name}.png"
            with launch_browser() as browser:
                results[name] = measure_browser(browser, server, directory, screenshot)
    return not print_report(results)


if __name__ == "__main__":
    sys.exit(main())
