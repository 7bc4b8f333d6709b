"""Engine startup: lazy loading, the asset cache, snapshots and load errors."""

import gzip
import lzma
import re

import pytest

from browser.library.support import BLANK_HTML, find_asset_path, open_harness
from pixeltalk.site.compression import SUFFIXES

SPEAK_SCRIPT = "return (await speak('Hi.', { speed: 3 })).completed;"


def list_downloads(server):
    return sorted(path for path in server.requests if path.endswith(SUFFIXES))


def test_first_load_is_lazy_small_and_local_and_refetches_a_corrupt_entry(
    page, server, site, run_cold
):
    urls, server.decompress = [], False
    page.context.on("request", lambda request: urls.append(request.url))
    assert run_cold("return createSpeaker().state;") == "idle"
    assert not [path for path in server.requests if path.startswith(("assets/", "worker/"))]

    progress, completed = run_cold("""
        const progress = [], tts = createSpeaker({ onProgress: (event) => progress.push(event) });
        return [progress, (await tts.speak("Hi.", { speed: 3 })).completed];
    """)
    assert completed
    assert all(url.startswith(server.url) for url in urls)
    files = [site / path for path in server.requests if (site / path).is_file()]
    sizes = [
        f.stat().st_size if f.suffix in SUFFIXES else len(gzip.compress(f.read_bytes()))
        for f in files
    ]
    assert sum(sizes) < 12e6
    assert find_asset_path(site, "bundle-chardet*") not in server.requests
    on_demand_pattern = r"bundle-(?!chardet)|fwgan|gpu|model-cache|worker/models"
    assert not [path for path in server.requests if re.search(on_demand_pattern, path)]
    loaded = [event["loaded"] for event in progress]
    assert loaded == sorted(loaded)
    assert loaded[-1] == sum((site / path).stat().st_size for path in list_downloads(server))
    assert [*dict.fromkeys(event["stage"] for event in progress)] == ["download", "start", "ready"]

    numpy, other_site = find_asset_path(site, "numpy*"), "/elsewhere/assets/old.gz"
    assert run_cold(
        """
        const stored = await keepOffline(), cache = await caches.open("pixeltalk-assets-v1");
        const [numpy, ...others] = input;
        for (const url of others) await cache.put(url, new Response("<!doctype html>"));
        const response = await cache.match(numpy);
        const bytes = new Uint8Array(await response.arrayBuffer());
        bytes[1e6] ^= 1;
        await cache.put(numpy, new Response(bytes, response));
        return stored;
        """,
        [numpy, "assets/old.gz", other_site],
    )
    assert not [path for path in server.requests if re.search(on_demand_pattern, path)]
    server.requests.clear()
    open_harness(page, server)
    assert run_cold(
        "await sharedSpeaker().open(new Uint8Array([99, 97, 102, 233]));" + SPEAK_SCRIPT
    )
    assert list_downloads(server) == [numpy]
    assert run_cold(
        """
        const [repaired, old, other] = await Promise.all(input.map((url) => caches.match(url)));
        const { core } = await import("./library/manifest.js");
        const digest = await (await import("./library/digests.js")).sha256(await repaired.bytes());
        return digest === core.numpy.sha256 && !old && Boolean(other);
        """,
        [numpy, "assets/old.gz", other_site],
    )


def test_reload_restores_the_snapshot_and_replaces_an_invalid_one(page, server, run_cold):
    def hash_rendered_audio():
        """Reload, and hash audio that needs NumPy, the text rules and on-demand bundles."""
        open_harness(page, server)
        return run_cold("""
            const tts = await load(), line = "<speak>Zorbix read 3/4 of it.</speak>";
            const { sha256 } = await import("./library/digests.js");
            const hashAudio = async (vocoder) =>
              sha256((await tts.render(line, { vocoder })).samples);
            const hashes = [];
            for (const vocoder of tts.abilities.vocoders) hashes.push(await hashAudio(vocoder));
            return hashes;
        """)

    def mark_snapshot(change=""):
        """Wait for an unmarked snapshot, which only a cold start stores, and mark it."""
        run_cold(f"""
            const {{ snapshotUrl }} = await import("./library/manifest.js");
            const {{ openCache }} = await import("./library/assets.js");
            const {{ checksum }} = await import("./library/digests.js");
            let stored;
            while (!(stored = await caches.match(snapshotUrl)) || stored.headers.has("Mark"))
                await new Promise((resolve) => setTimeout(resolve, 50));
            const bytes = new Uint8Array(await stored.arrayBuffer());
            const headers = {{ Seal: stored.headers.get("Seal"), Mark: "1" }};
            {change}
            await (await openCache()).put(snapshotUrl, new Response(bytes, {{ headers }}));
        """)

    first = hash_rendered_audio()
    mark_snapshot("bytes.fill(7, 1e6, 9e6);")
    assert hash_rendered_audio() == first
    # A valid checksum, but a header that Pyodide rejects.
    mark_snapshot("""
        bytes[12]++;
        headers.Seal = headers.Seal.replace(/^[^ ]+/, checksum(bytes.buffer));
    """)
    assert hash_rendered_audio() == first
    mark_snapshot()
    assert hash_rendered_audio() == first
    assert run_cold("""
        const { snapshotUrl } = await import("./library/manifest.js");
        return (await caches.match(snapshotUrl)).headers.has("Mark");
    """)


def test_a_truncated_download_is_an_error_and_is_not_cached(server, site, run_warm):
    def send_truncated_body(handler):
        content = (site / handler.path[1:]).read_bytes()
        handler.send_response(200)
        handler.send_header("Content-Length", len(content))
        handler.end_headers()
        handler.wfile.write(content[: len(content) // 2])

    run_warm("globalThis.tts = createSpeaker();")
    for path in (find_asset_path(site, "python*.xz"), find_asset_path(site, "model*")):
        server.replies[path] = send_truncated_body
        error = run_warm("return catchError(tts.load());")
        assert error["code"] == "network"
        assert f"{path} was cut short: the device is offline" in error["message"]
        assert run_warm("return !(await caches.match(input));", path)
        del server.replies[path]
    assert run_warm("return (await tts.speak('Hi.', { speed: 3 })).completed;")


def test_it_speaks_with_storage_full_and_files_that_the_host_inflates(page, server, site, run_cold):
    session = page.context.new_cdp_session(page)
    session.send("Storage.overrideQuotaForOrigin", {"origin": server.origin, "quotaSize": 100_000})
    english = find_asset_path(site, "english*")
    server.replies[english] = gzip.decompress((site / english).read_bytes())
    assert run_cold(SPEAK_SCRIPT)
    assert run_cold("return keepOffline();") is False


@pytest.mark.parametrize(
    ("name", "reply", "code"),
    [
        ("python*.xz", 404, "network"),
        ("model*", BLANK_HTML, "network"),
        ("english*", b"\x1f\x8b\x08\x00", "network"),
        ("stdlib*", lzma.compress(bytes(9999), check=lzma.CHECK_NONE)[:-30], "network"),
        ("python*.js", 404, "runtime"),
        ("ort*.js", b"export syntax error", "runtime"),
        ("worker/job.js", 404, "runtime"),
    ],
    ids=[
        "missing",
        "fallback page",
        "short gz",
        "short xz",
        "no Pyodide",
        "bad onnxruntime",
        "no worker",
    ],
)
def test_a_file_that_fails_is_an_error_for_every_call(server, site, run_cold, name, reply, code):
    server.replies[name if "/" in name else find_asset_path(site, name)] = reply
    errors, state = run_cold("""
        const tts = createSpeaker();
        const calls = [tts.speak("One."), tts.speak("Two."), tts.render("Three."), tts.load()];
        return [await Promise.all(calls.map(catchError)), [tts.state, tts.error.code]];
    """)
    assert [error["code"] for error in errors] == [code] * 4
    assert not [error for error in errors if "TypeError" in error["message"]]
    assert state == ["error", code]
    assert server.requests.count("worker/main.js") == 1


def test_a_policy_that_forbids_webassembly_is_an_error(page, start_server, site, server, run_cold):
    strict = start_server(site, {"Content-Security-Policy": "script-src 'self'"})
    strict.replies = server.replies
    open_harness(page, strict)
    error = run_cold("return catchError(load());")
    assert error["code"] == "runtime"
    assert "WebAssembly" in error["message"]


def test_the_engine_recovers_from_a_terminated_worker(page, run_warm):
    run_warm("""
        globalThis.tts = createSpeaker();
        globalThis.book = await tts.open("Where we were.");
        globalThis.pending = catchError(tts.render(new ReadableStream()));
    """)
    page.workers[-1].evaluate("setTimeout(close)")
    assert run_warm("return [(await pending).code, tts.state];") == ["runtime", "error"]
    assert run_warm("return (await tts.speak(book, { speed: 3 })).completed;")

    with page.workers[-1].expect_event("close"):
        outcomes = run_warm("""
            const [utterance, render] = [tts.speak(book), catchError(tts.render(book))];
            tts.dispose();
            const loadError = await catchError(tts.load());
            return [(await utterance).completed, (await render).code, loadError.code];
        """)
    assert outcomes == [False, "disposed", "disposed"]
    # A start that rejected the installed snapshot would have replaced it.
    assert run_warm("""
        const { snapshotUrl } = await import("./library/manifest.js");
        return (await caches.match(snapshotUrl)).headers.has("Installed");
    """)


def test_blocked_autoplay_is_reported_and_a_click_resumes_it(launch_chromium, server):
    # The page calls speak itself, because page.evaluate counts as a user activation.
    server.replies["auto.html"] = (
        BLANK_HTML
        + b"""<script type="module">
        import { sharedSpeaker, speak } from "./pixeltalk.js";
        sharedSpeaker().addEventListener("statechange", ({ detail }) => console.log(detail));
        speak("Hi.");
        </script>"""
    )
    with launch_chromium("--autoplay-policy=document-user-activation-required") as browser:
        page = browser.new_page()
        states = []
        page.on("console", lambda message: message.type == "log" and states.append(message.text))
        with page.expect_console_message(lambda message: message.text == "blocked", timeout=90_000):
            page.goto(server.url + "auto.html")
        with page.expect_console_message(lambda message: message.text == "idle"):
            page.mouse.click(10, 10)
    assert [state for state in states if state != "waiting"] == [
        "loading",
        "blocked",
        "speaking",
        "idle",
    ]
