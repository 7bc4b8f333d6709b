"""Model downloads from a mock hub, a static host and a local directory."""

import re
from pathlib import Path

import numpy as np
import pytest

import pixeltalk
from browser.conftest import TIMEOUT_MS
from browser.library.support import add_harness, decode_samples, evaluate_async, open_harness
from browser.server import StaticServer
from engines import float_pivo
from signals import compute_spectral_distance_db

GRAPH_PATH = "onnx/vocoder.onnx"
FEATURES_PATH = Path(__file__).parents[2] / "vocoders/fixtures/speech.f32"
SPANISH = "El niño está aquí. Mañana 😀 será otro día."

# The worker's own code with one Python and no engine, so that each case costs milliseconds.
START_SCRIPT = """async () => {
    const [{ PythonRuntime }, models, kept] = await Promise.all(
      ["./python.js", "./models.js", "../library/storage/model-cache.js"]
        .map((p) => import(p)));
    const python = await PythonRuntime.startMinimal();
    let count = 0;
    globalThis.fetchModel = async ({ broken, ...request }) => {
      const open = async () => (broken ? Promise.reject(new Error("unusable")) : {});
      const outcome = await models.openModel(python, request, `/m${count++}`, () => {}, open).then(
        ({ model }) => model.state, ({ code, message }) => `${code}: ${message}`);
      const listed = (await kept.listModels()).find(({ name }) => name === "hum");
      return [outcome, listed?.state ?? "absent"];
    };
}"""
LIST_CACHED_FILES = """async () => {
    const names = (await caches.keys()).filter((name) => name.startsWith("pixeltalk-model"));
    const keys = await Promise.all(names.map(async (name) => (await caches.open(name)).keys()));
    return keys.flat().map(({ url }) => url.split("/").at(-1)).filter((key) => key !== "record");
}"""


@pytest.fixture(scope="module")
def download_page(browser, site):
    server = add_harness(StaticServer(site))
    server.replies["worker/idle.js"] = b"// Nothing."
    with browser.new_context() as context:
        context.set_default_timeout(TIMEOUT_MS)
        page = context.new_page()
        open_harness(page, server)
        with page.expect_worker() as worker:
            page.evaluate("globalThis.idle = new Worker('worker/idle.js', { type: 'module' })")
        worker.value.evaluate(START_SCRIPT)
        yield page
    server.stop()


@pytest.fixture
def fetch_model(download_page, hub):
    """Return a function that gives [outcome, the model's state in listModels]."""

    def fetch_model(model="hf:toy/hum", **request):
        hub.requests.clear()
        request = {"model": model, "hub": hub.url} | request
        return download_page.workers[0].evaluate("(request) => fetchModel(request)", request)

    yield fetch_model
    evaluate_async(
        download_page, "for (const { source } of await listModels()) await deleteModel(source);"
    )
    assert download_page.evaluate(LIST_CACHED_FILES) == []


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("missing", "network: .* HTTP 404"),
        ("error", "network: .* HTTP 500"),
        ("html", "model: .* is an HTML page"),
        ("pointer", "model: .* is a Git LFS pointer"),
        ("cut", "network: .* was cut short"),
        ("short", "model: .* is cut short"),
        ("altered", "model: .* hash"),
        ("long", "model: .* was altered"),
    ],
)
def test_a_failed_download_names_its_file_and_is_not_cached(fetch_model, hub, fault, message):
    hub.faults[GRAPH_PATH] = fault
    outcome, state = fetch_model()
    assert re.match(message, outcome)
    assert GRAPH_PATH in outcome
    assert "\n" not in outcome
    assert state != "kept"
    assert fetch_model(download=False)[0] == "model: hf:toy/hum is not on this device"
    del hub.faults[GRAPH_PATH]
    assert fetch_model() == ["kept", "kept"]
    assert GRAPH_PATH in hub.downloads()
    assert "onnx/text_encoder.onnx" not in hub.downloads()  # cached by the first attempt


def test_two_loads_at_once_download_a_model_once(download_page, fetch_model, hub):
    both = "(request) => Promise.all([fetchModel(request), fetchModel(request)])"
    outcomes = download_page.workers[0].evaluate(both, {"model": "hf:toy/hum", "hub": hub.url})
    assert outcomes == [["kept", "kept"]] * 2
    assert hub.downloads().count(GRAPH_PATH) == 1


def test_a_cached_model_loads_offline_is_repaired_and_updates(
    download_page, fetch_model, hub, supertonic
):
    assert fetch_model() == ["kept", "kept"]
    stored = download_page.evaluate(LIST_CACHED_FILES)
    assert fetch_model(download=False) == ["kept", "kept"]
    assert hub.requests == []
    assert fetch_model() == ["kept", "kept"]
    assert hub.downloads() == ["onnx/tts.json"]
    hub.down = True
    assert fetch_model() == ["kept", "kept"]
    hub.down = False

    corrupt_entry = """
        const cache = await caches.open("pixeltalk-model-v1 hf:toy/hum");
        await cache.put(`https://pixeltalk.invalid/${input}`, new Response("Corrupt"));
    """
    evaluate_async(download_page, corrupt_entry, stored[-1])
    assert "is damaged on this device" in fetch_model(download=False)[0]
    assert fetch_model() == ["kept", "kept"]
    assert len(hub.downloads()) == 2

    # A failed update keeps the old version intact; a successful one deletes it.
    files = {
        path.relative_to(supertonic).as_posix(): path.read_bytes()
        for path in supertonic.glob("*/*")
    }
    hub.add("toy/hum", files | {GRAPH_PATH: files[GRAPH_PATH] + b"new"})
    assert fetch_model(broken=True)[1] == "kept"
    assert sorted(download_page.evaluate(LIST_CACHED_FILES)) == sorted(stored)
    assert fetch_model() == ["kept", "kept"]
    assert len(set(download_page.evaluate(LIST_CACHED_FILES)) ^ set(stored)) == 2


def test_a_failed_load_or_full_storage_leaves_no_cache_entry(download_page, fetch_model, hub):
    url = hub.static("toy/hum")
    assert fetch_model(url, broken=True)[1] == "absent"
    hub.faults[GRAPH_PATH] = "cut"
    assert fetch_model(url)[1] != "kept"
    del hub.faults[GRAPH_PATH]
    hub.fallback_page = True
    assert "an HTML page" in fetch_model(hub.static("toy/other"))[0]
    assert "was not found" in fetch_model("hf:toy/other")[0]

    session = download_page.context.new_cdp_session(download_page)
    origin = {"origin": download_page.evaluate("origin")}
    quota_bytes = session.send("Storage.getUsageAndQuota", origin)["usage"] + 40_000
    session.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": quota_bytes})
    outcome, state = fetch_model(url)
    assert outcome.startswith("storage: this device has no room for")
    assert (state, download_page.evaluate(LIST_CACHED_FILES)) == ("absent", [])
    assert fetch_model(url, keep=False) == ["absent", "absent"]
    session.send("Storage.overrideQuotaForOrigin", origin)
    assert fetch_model(url) == ["kept", "kept"]


def test_supertonic_from_the_hub_and_then_pivo_from_a_directory(
    page, server, run_cold, hub, supertonic, tmp_path
):
    hub.faults[GRAPH_PATH] = "stall"
    cancelled = run_cold(
        """
        globalThis.persistCount = 0;
        navigator.storage.persist = async () => Boolean(++persistCount);
        const stop = new AbortController();
        const onProgress = ({ stage }) => stage === "model" && stop.abort(new Error("enough"));
        const { signal } = stop;
        return catchError(load({ model: "hf:toy/hum", hub: input, signal, onProgress }));
        """,
        hub.url,
    )
    assert cancelled["message"] == "enough"
    assert page.evaluate("persistCount") == 0
    del hub.faults[GRAPH_PATH]

    model, progress, speech, fractions, played, steps = run_cold(
        """
        const progress = [], fractions = [], steps = [], stop = new AbortController();
        globalThis.tts = await load({
          model: "hf:toy/hum", hub: input.hub, voice: "M1", onProgress: (p) => progress.push(p) });
        const options = { lang: "es", steps: 3, seed: 7, onProgress: (s) => fractions.push(s) };
        const speech = await tts.render(input.text, options);
        const played = await tts.speak("Hi.", { speed: 2 });
        globalThis.book = await tts.open("We were here.");
        const onProgress = (fraction) => stop.abort(steps.push(fraction));
        const { signal } = stop;
        await catchError(tts.render("Secret words.", { steps: 100, onProgress, signal }));
        const samples = encodeSamples(speech.samples);
        return [tts.model, progress, { ...speech, samples }, fractions, played, steps];
        """,
        {"hub": hub.url, "text": SPANISH},
    )
    size = sum(path.stat().st_size for path in supertonic.glob("*/*"))
    assert (model["state"], model["size"], model["kind"]) == ("kept", size, "supertonic")
    assert page.evaluate("persistCount") == 1
    loaded = [event["loaded"] for event in progress if event["stage"] == "model"]
    assert loaded == sorted(loaded)
    assert loaded[-1] == size
    expected = pixeltalk.load(supertonic, "M1").render(SPANISH, lang="es", steps=3, seed=7)
    assert speech["sampleRate"] == 44100
    np.testing.assert_allclose(decode_samples(speech["samples"]), expected.samples, atol=1e-3)
    assert [word["word"] for word in speech["words"]] == [word.word for word in expected.words]
    assert all(mark["estimated"] for mark in speech["words"] + speech["visemes"])
    assert len(fractions) > 3
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    assert played["completed"]
    assert len(steps) == 1
    assert not [path for path in server.requests if re.search("gpu|protobuf", path)]
    assert {request.method for request in hub.requests} <= {"GET", "HEAD"}
    assert not [request for request in hub.requests if re.search("Referer|Secret", str(request))]

    directory = float_pivo.write(tmp_path / "raw")
    features = np.fromfile(FEATURES_PATH, "<f4").reshape(-1, 20)
    page.set_content("<input type=file webkitdirectory>")
    page.locator("input").set_input_files(directory)
    use_error, retained_source, stopped, model, samples, completed = run_cold(
        """
        const useError = await catchError(tts.use({ model: "nothing" }));
        const retainedSource = tts.model.source;
        const utterance = tts.speak(new ReadableStream());
        await tts.use({ model: document.querySelector("input").files });
        const samples = encodeSamples(await tts.vocode(Float32Array.from(input)));
        const { completed } = await tts.speak(book, { speed: 3 });
        return [useError, retainedSource, await utterance, tts.model, samples, completed];
        """,
        features.ravel().tolist(),
    )
    assert (use_error["code"], retained_source, stopped["completed"]) == (
        "model",
        "hf:toy/hum",
        False,
    )
    assert (model["name"], model["state"], completed) == ("raw", "kept", True)
    expected_samples = float_pivo.run_graphs(directory, features)
    assert compute_spectral_distance_db(expected_samples, decode_samples(samples)) < 0.6
    assert [path for path in server.requests if "protobuf" in path]
    assert not page.page_errors()
