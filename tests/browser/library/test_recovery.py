"""Recovery from terminated workers, closed audio contexts and network errors."""

from functools import partial

import numpy as np
import pytest

from browser.conftest import TIMEOUT_MS
from browser.faults import WORKER_SPY_SCRIPT
from browser.library.support import (
    add_harness,
    decode_samples,
    evaluate_async,
    find_asset_path,
    open_harness,
)
from browser.memory import MemoryMeter, instrument_loader
from browser.server import StaticServer

STORY = (
    '<speak>One bird <mark name="a"/>sang. It cost $5, or 你好 so they said.<break time="3s"/>'
    '<mark name="b"/>Nobody paid. ' + "We knew. " * 12
) + "</speak>"


@pytest.fixture(scope="module")
def instrumented_page(browser, site):
    server = add_harness(StaticServer(site))
    instrument_loader(server, site)
    with browser.new_context() as context:
        context.set_default_timeout(TIMEOUT_MS)
        context.add_init_script(WORKER_SPY_SCRIPT)
        page = context.new_page()
        open_harness(page, server)
        evaluate_async(page, "globalThis.tts = await load();")
        yield page, server
    server.stop()


@pytest.fixture
def run_script(instrumented_page):
    page, _ = instrumented_page
    yield partial(evaluate_async, page)
    evaluate_async(page, "tts.stop();")
    assert not page.page_errors()


def test_tasks_leak_no_proxy_or_wasm_memory(instrumented_page, run_script):
    task_script = """
        const book = await tts.open(new Blob([input]), { name: "story.txt" });
        await tts.read(book);
        await tts.render(book, { subtitles: "json", onProgress() {} });
        await tts.render(["In ", "pieces."]);
        await tts.vocode(new Float32Array(200));
        for await (const _ of tts.stream(book)) break;
        await catchError(tts.render("Hi.", { voice: "nobody" }));
        book.close();
        await tts.read("The others have ended by now.");
    """
    meter, usages = MemoryMeter(instrumented_page[0]), []
    for rounds in (1, 3):
        for _ in range(rounds):
            run_script(task_script, "Dr. Zorb paid $5. " * 3)
        usages.append(meter.read_usage())
    before, after = usages
    assert len(before.wasm_bytes) >= 3  # Python's, onnxruntime's and the vocoder's
    assert len(after.wasm_bytes) == len(before.wasm_bytes)
    assert sum(after.wasm_bytes) < 160e6
    assert 0 < after.python_proxy_count <= before.python_proxy_count
    assert 0 < after.js_proxy_count <= before.js_proxy_count


def decode_chunks(render):
    return np.concatenate([decode_samples(chunk) for chunk in render["samples"]])


def test_streams_resume_after_a_crash_with_every_sample_and_mark(run_script):
    """Each stream is suspended at a different chunk when the worker terminates."""
    expected, renders, fractions, read = run_script(
        """
        const book = await tts.open(input, { format: "ssml" }), fractions = [];
        const summarize = (chunks) => ({
          samples: chunks.map(({ samples }) => encodeSamples(samples)),
          times: chunks.map(({ time }) => time),
          subtitles: chunks.map(({ subtitles }) => subtitles).join(""),
          ...Object.fromEntries(["words", "visemes", "marks", "skipped"].map(
            (key) => [key, chunks.flatMap((chunk) => chunk[key])])),
        });
        const expected = summarize(await Array.fromAsync(tts.stream(book, { subtitles: "srt" })));
        const onProgress = (fraction) => fractions.push(fraction);
        const options = [{ subtitles: "srt" }, { onProgress }, {}, {}];
        const streams = options.map((each) => [tts.stream(book, each), []]);
        for (const [index, [stream, chunks]] of streams.entries()) {
          while (chunks.length < [5, 12, 3, 7][index]) chunks.push((await stream.next()).value);
        }
        await killWorker();
        const read = await tts.read("Asked of a dead worker.");
        for (const [stream, chunks] of streams) chunks.push(...(await Array.fromAsync(stream)));
        return [expected, streams.map(([, chunks]) => summarize(chunks)), fractions, read];
        """,
        STORY,
    )
    assert [word["word"] for word in read[0]["words"]] == ["asked", "of", "a", "dead", "worker"]
    assert renders[0]["subtitles"] == expected["subtitles"]
    assert fractions == sorted(fractions) and fractions[-1] == 1
    for render in renders:
        np.testing.assert_array_equal(decode_chunks(render), decode_chunks(expected))
        for key in ("words", "visemes", "marks", "skipped"):
            assert render[key] == expected[key]


def test_paused_playback_recovers_from_crashes_and_closed_contexts(run_script):
    result = run_script("""
        const text = "One. Two. Three. Four. Five. Six. Seven. Eight. Nine. Ten.";
        const spoken = [], times = [], workers = instances.Worker.length;
        let changes = 0;
        tts.addEventListener("modelchange", () => changes++);
        const onWord = ({ word }) => (spoken.push(word), times.push(tts.currentTime));
        const first = instances.Worker.at(-1), options = { onWord, speed: 3 };
        const onChunk = () => first.terminate();
        const utterances = [tts.speak(text, { ...options, onChunk }), tts.speak("Next.", options)];
        tts.pause();
        await waitUntil(() => instances.Worker.length > workers);
        await killWorker();
        await waitUntil(() => instances.Worker.length > workers + 1);
        tts.resume();
        await waitUntil(() => spoken.length > 2);
        await instances.AudioContext.at(-1).close();
        await waitUntil(() => spoken.length > 4);
        tts.pause();
        await instances.AudioContext.at(-1).close();
        await waitUntil(() => instances.AudioContext.at(-1).state === "running");
        const state = tts.state;
        tts.resume();
        const outcomes = await Promise.all(utterances);
        return { text, spoken, times, state, changes, outcomes };
    """)
    assert result["spoken"] == [*result["text"].lower().replace(".", "").split(), "next"]
    assert result["times"][:-1] == sorted(result["times"][:-1])
    assert (result["state"], result["changes"]) == ("paused", 0)
    assert [outcome["completed"] for outcome in result["outcomes"]] == [True, True]


def test_repeated_worker_crashes_are_an_error(instrumented_page, run_script):
    server = instrumented_page[1]
    server.replies["worker/main.js"] = b"throw new Error('out of order');"
    error, started, state = run_script("""
        const workers = instances.Worker.length;
        await killWorker();
        return [await catchError(tts.render("Hi.")), instances.Worker.length - workers, tts.state];
    """)
    del server.replies["worker/main.js"]
    assert (error["code"], started, state) == ("runtime", 2, "error")
    assert "out of order" in error["message"]


def test_a_failed_asset_fetch_is_retried_at_the_next_call(instrumented_page, site, run_script):
    server = instrumented_page[1]
    speak_script = "return catchError(tts.speak('Hi.', { speed: 3, vocoder: 'fwgan' }));"
    run_script("await tts.load(); await instances.AudioContext.at(-1)?.close();")
    for path, reply, code in [
        (find_asset_path(site, "bundle-fwgan*"), 404, "network"),
        (find_asset_path(site, "fwgan*"), b"\x1f\x8b\x08", "network"),
    ]:
        server.replies[path] = reply
        assert run_script(speak_script)["code"] == code
        del server.replies[path]
    server.replies["library/playback/worklet.js"] = 503
    assert (
        run_script("await instances.AudioContext.at(-1).close();" + speak_script)["code"] == "audio"
    )
    del server.replies["library/playback/worklet.js"]
    assert run_script(speak_script) is None


def test_supertonic_resumes_after_its_last_word(run_script, hub):
    """The second stream has yielded every word, but not its last pause, at the crash."""
    words, renders = run_script(
        """
        await tts.use({ model: "hf:toy/hum", hub: input, steps: 1, gpu: false });
        const text = "One bird sang.\\n\\nTwo more came, and then three.\\n\\n".repeat(6);
        const words = (chunks) => chunks.flatMap(({ words }) => words.map(({ start }) => start));
        const expected = await Array.fromAsync(tts.stream(text));
        const renders = [[tts.stream(text), []], [tts.stream(text), []]];
        for (const [index, [stream, chunks]] of renders.entries()) {
          const wordCount = index ? words(expected).length : 4;
          while (words(chunks).length < wordCount) chunks.push((await stream.next()).value);
        }
        await killWorker();
        await tts.read("By now the death is known.");
        for (const [stream, chunks] of renders) chunks.push(...(await Array.fromAsync(stream)));
        const spans = (chunks) => chunks.map((c) => [c.time * c.sampleRate, c.samples.length]);
        return [words(expected), renders.map(([, chunks]) => [words(chunks), spans(chunks)])];
        """,
        hub.url,
    )
    for word_starts, spans in renders:
        starts, lengths = np.array(spans).T
        assert word_starts == words
        np.testing.assert_allclose(starts[1:], np.cumsum(lengths)[:-1])
