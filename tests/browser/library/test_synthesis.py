"""stream, render, read, open and vocode, against the same package on CPython."""

import io
import json
import re
import wave

import numpy as np
import pytest

from browser.bundled_model import get_native_speaker
from browser.library.support import decode_samples
from pixeltalk.speech import serialize_mark

TEXT = "😀 Pay 𝟗 people $5 today. Then 🎉 rest."


def slice_utf16(text, mark):
    return text.encode("utf-16-le")[2 * mark["start"] : 2 * mark["end"]].decode("utf-16-le")


def compute_spectrogram(samples):
    frames = samples[: len(samples) // 320 * 320].reshape(-1, 320) * np.hanning(320)
    return np.log(np.abs(np.fft.rfft(frames))[:, :160].reshape(-1, 20, 8).mean(axis=2) + 1e-2)


@pytest.fixture
def native_speaker():
    return get_native_speaker()


def test_render_matches_cpython(run_script, native_speaker):
    speech = run_script(
        "const s = await tts.render(input); return {...s, samples: encodeSamples(s.samples)};", TEXT
    )
    expected = native_speaker.render(TEXT)
    assert speech["sampleRate"] == native_speaker.sample_rate
    assert [(w["word"], slice_utf16(TEXT, w)) for w in speech["words"]] == [
        (w.word, TEXT[w.start : w.end]) for w in expected.words
    ]
    assert speech["visemes"] == [serialize_mark(viseme) for viseme in expected.visemes]
    # The vocoder feeds rounding back into itself, so the two agree in spectrum, not in phase.
    actual, expected = (
        compute_spectrogram(decode_samples(speech["samples"])),
        compute_spectrogram(expected.samples),
    )
    assert np.corrcoef(actual.ravel(), expected.ravel())[0, 1] > 0.95


def test_speaker_properties_match_cpython(run_script, native_speaker):
    properties = run_script("""
        return [tts.voices, tts.voice, tts.abilities.vocoders, tts.abilities.speed, tts.state];
    """)
    assert properties == [
        list(native_speaker.voices),
        native_speaker.voice,
        list(native_speaker.abilities.vocoders),
        list(native_speaker.abilities.speed),
        "idle",
    ]


def test_rendering_is_deterministic_under_concurrency(run_script):
    renders = run_script("""
        const renderSamples = async () =>
          encodeSamples((await tts.render("Say it again. And again.")).samples);
        const sequential = await renderSamples();
        tts.render("Other words.", { pitch: 3 });
        return [sequential, ...(await Promise.all([renderSamples(), renderSamples()]))];
    """)
    assert renders[0] == renders[1] == renders[2]


@pytest.mark.parametrize("format", [None, "html"])
def test_text_chunks_may_split_a_surrogate_pair(run_script, format):
    text = f'<p title="😀😀">{TEXT}</p>' if format else TEXT
    unsplit_spans, split_spans = run_script(
        """
        const [text, format] = input;
        const getSpans = async (source) =>
          (await tts.render(source, { format })).words.map((w) => [w.word, w.start, w.end]);
        return [await getSpans(text), await getSpans(text.split(""))];
        """,
        [text, format],
    )
    assert unsplit_spans == split_spans


def test_content_selects_the_article_or_the_whole_page(run_script):
    results = run_script("""
        const html = "<aside>Menu</aside><p>Story</p>";
        const results = [];
        for (const content of [undefined, "all"]) {
          const document = await tts.open(new File([html], "page.html"), { content });
          let subtitles = "";
          for await (const chunk of tts.stream(html, { format: "html", content, subtitles: "srt" }))
            subtitles += chunk.subtitles ?? "";
          results.push([document.text, subtitles.match(/[A-Z]\\w+/g)]);
          document.close();
        }
        return [...results, (await catchError(tts.open(html, { content: "body" }))).code];
    """)
    assert results == [["Story", ["Story"]], ["Menu\n\nStory", ["Menu", "Story"]], "option"]


def test_streamed_text_is_spoken_before_it_ends(run_script):
    words = run_script("""
        const firstChunk = Promise.withResolvers();
        async function* generateReply() {
          yield "This is the first sentence. And this ";
          await firstChunk.promise;
          yield "is the last.";
        }
        const words = [];
        for await (const chunk of tts.stream(generateReply())) {
          words.push(...chunk.words.map(({ word }) => word));
          firstChunk.resolve();
        }
        return words.join(" ");
    """)
    assert words == "this is the first sentence and this is the last"


def test_backpressure_bounds_an_infinite_source_and_return_closes_it(run_script):
    pulled, later, closed = run_script("""
        let pulled = 0, closed = false;
        function* generateEndlessly() {
          try { for (;;) pulled++, yield "Go on. "; } finally { closed = true; }
        }
        const stream = tts.stream(generateEndlessly());
        await stream.next();
        await tts.render("By now it has had its turn. ".repeat(8));
        const before = pulled;
        await tts.render("And it has had another.");
        const later = pulled;
        await stream.return();
        await waitUntil(() => closed);
        return [before, later, closed];
    """)
    assert pulled == later <= 4000
    assert closed


def test_a_signal_cancels_a_long_render_and_a_waiting_stream(run_script):
    errors = run_script("""
        async function* generateAndBlock() { yield "Hello "; await new Promise(() => {}); }
        const signal = AbortSignal.timeout(100);
        const sources = ["A long way to go. ".repeat(20_000), generateAndBlock()];
        const renders = sources.map((source) => tts.render(source, { signal }));
        const errors = await Promise.all(renders.map(catchError));
        await tts.render("Still here.");
        return errors;
    """)
    assert [error["name"] for error in errors] == ["TimeoutError"] * 2


def test_a_text_source_error_propagates(run_script):
    error = run_script("""
        async function* generateAndThrow() {
          yield "One. ";
          throw new RangeError("connection lost");
        }
        return catchError(tts.render(generateAndThrow()));
    """)
    assert (error["name"], error["message"]) == ("RangeError", "connection lost")


@pytest.mark.parametrize(
    ("call", "code", "cause"),
    [
        ("tts.speak('  ')", "input", "empty"),
        ("tts.render('...')", "input", "no words"),
        ("tts.speak('Hi', { onword: 1 })", "option", "onProgress, onSentence, onSkipped, onWord"),
        ("tts.render('Hi', { on_progress: 1 })", "option", "lexicon, onProgress, pitch"),
        ("tts.use({ modle: 'pixel' })", "option", "model, onProgress"),
        ("tts.render(42)", "input", "string"),
        ("tts.render(['a', null])", "input", "string"),
        ("tts.read(['a'])", "input", "string"),
        ("tts.speak('Hi', { speed: 0 })", "option", "speed"),
        ("tts.render('Hi', { speed: NaN })", "option", "NaN"),
        ("tts.speak('Hi', { voice: 'nobody' })", "option", "nobody"),
        ("tts.speak('Hi', { onword() {} })", "option", "onword"),
        ("tts.render('Hi', { start: -1 })", "option", "start"),
        ("tts.render('Hi', { subtitles: 'ass' })", "option", "ass"),
        ("tts.render(['Hi'], { subtitles: 'vtt' })", "option", "whole text"),
        ("tts.character({ pitch: 99 }).load()", "option", "pitch"),
        ("tts.open(null)", "input", "document"),
        ("tts.open(new File(['no zip'], 'a.epub'))", "input", "EPUB"),
        ("tts.vocode([1, 2])", "input", "Float32Array"),
        ("tts.vocode(new Float32Array(21))", "input", "20"),
        ("tts.vocode(new Float32Array(20), { after: [0] })", "input", "after"),
        ("tts.vocode(new Float32Array(20), { vocoder: 'other' })", "option", "fargan, fwgan"),
        ("tts.render('Hi.', { steps: 5 })", "option", "steps"),
        ("load({ model: [1] })", "model", "files"),
        ("load({ model: 'constructor' })", "model", "constructor"),
    ],
)
def test_bad_input_gives_a_typed_error_of_one_line(run_script, call, code, cause):
    error = run_script(f"return catchError({call});")
    assert (error["name"], error["code"]) == ("PixeltalkError", code)
    assert cause in error["message"]
    assert "\n" not in error["message"]


def test_a_legacy_encoding_is_detected_for_the_language(run_script):
    text = "안녕하세요. 오늘은 날씨가 좋습니다."
    texts = run_script(
        """
        const bytes = Uint8Array.from(input);
        const korean = tts.character({ lang: "ko" });
        const opened = [tts.open(bytes, { lang: "ko-KR" }), korean.open(bytes)];
        return (await Promise.all(opened)).map(({ text }) => text);
        """,
        list(text.encode("cp949")),
    )
    assert texts == [text, text]


def test_a_document_is_spoken_from_any_offset_until_it_is_closed(run_script):
    document, words, error = run_script("""
        const html = "<title>Tale</title><h1>😀 One</h1><p>First 🎉 words.</p>" +
          "<h1>Two</h1><p>Last words here.</p>";
        const document = await tts.open(new File([html], "tale.html"));
        const range = { start: document.text.indexOf("Last"), end: document.text.indexOf(" here") };
        const { words } = await tts.render(document, range);
        document.close();
        return [{ ...document, close: null }, words, await catchError(tts.render(document))];
    """)
    text = document["text"]
    assert document["title"] == "Tale"
    blocks = [slice_utf16(text, block) for block in document["blocks"]]
    assert blocks == ["😀 One", "First 🎉 words.", "Two", "Last words here."]
    assert document["chapters"][-1] == {"title": "Two", "start": document["blocks"][2]["start"]}
    assert [slice_utf16(text, word) for word in words] == ["Last", "words"]
    assert error["code"] == "input"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_bytes_are_decoded_by_a_wheel_from_the_site(run_script, encoding):
    text = "The naïve café served crème brûlée, “à la carte”."
    opened = run_script(
        "return (await tts.open(Uint8Array.from(input))).text;", list(text.encode(encoding))
    )
    assert opened == text


def test_read_returns_phones_and_a_respelling_that_round_trips(run_script):
    plain, changed = run_script("""
        const plain = await tts.read("A tomato. Zork.");
        const lexicon = new Map([["Zork", plain[0].words[1].respelling]]);
        return [plain, await tts.read("A tomato. Zork.", { lexicon })];
    """)
    assert [sentence["start"] for sentence in plain] == [0, 10]
    assert plain[0]["words"][1]["phones"][:3] == ["T", "AH0", "M"]
    assert changed[1]["words"][0]["phones"] == plain[0]["words"][1]["phones"]


def test_render_returns_subtitles(run_script):
    vtt, marks, words = run_script(
        """
        const vtt = await tts.render(input, { subtitles: "vtt" });
        const json = await tts.render(input, { subtitles: "json" });
        return [vtt.subtitles, json.subtitles, json.words];
        """,
        TEXT,
    )
    assert re.match(r"WEBVTT\n\n00:00:00\.\d{3} --> ", vtt)
    assert "people $5 today." in vtt
    assert vtt.rstrip().endswith("rest.")
    assert json.loads(marks)["words"] == words


def test_the_blob_is_a_wav_file(run_script):
    content, samples = run_script("""
        const speech = await tts.render("Hello.");
        const bytes = new Uint8Array(await speech.toBlob().arrayBuffer());
        return [[...bytes], encodeSamples(speech.samples)];
    """)
    with wave.open(io.BytesIO(bytes(content))) as wav:
        sample_rate = get_native_speaker().sample_rate
        assert wav.getparams()[:4] == (1, 2, sample_rate, len(decode_samples(samples)))
        pcm = np.frombuffer(wav.readframes(wav.getnframes()), np.int16)
    assert np.abs(pcm / 32767 - decode_samples(samples)).max() < 1 / 32767


@pytest.mark.parametrize("vocoder", ["fargan", "fwgan"])
def test_vocode_matches_cpython(run_script, native_speaker, vocoder):
    features = np.zeros((50, 20), np.float32)
    features[:, 0], features[:, 1], features[:, 19] = np.linspace(4, -8, 50), 3, 0.4
    previous_samples = (0.5 * np.sin(np.arange(800) / 9)).astype(np.float32)
    script = """
        const [features, after] = input.arrays.map((values) => Float32Array.from(values));
        const { vocoder } = input;
        const renders = [{ vocoder }, { vocoder, after }]
          .map((options) => tts.vocode(features, options));
        return (await Promise.all(renders)).map(encodeSamples);
    """
    arrays = [features.ravel().tolist(), previous_samples.tolist()]
    renders = [*map(decode_samples, run_script(script, {"vocoder": vocoder, "arrays": arrays}))]
    for actual, after in zip(renders, (None, previous_samples), strict=True):
        expected = native_speaker.vocode(features, vocoder=vocoder, after=after)
        assert len(actual) == 50 * 160
        assert np.abs(compute_spectrogram(actual) - compute_spectrogram(expected)).mean() < 0.3
        assert (
            np.abs(actual[:40] - expected[:40]).max()
            < np.abs(renders[0] - renders[1])[:40].max() / 4
        )


def test_talking_head_gets_milliseconds(run_script):
    head, words = run_script(
        "const s = await tts.render('Mama, papa.'); return [toTalkingHead(s), s.words];"
    )
    assert head["words"] == ["mama", "papa"]
    assert head["wtimes"] == [round(word["time"] * 1000) for word in words]
    assert head["wdurations"] == [round(word["duration"] * 1000) for word in words]
    assert head["visemes"].count("PP") == 4
    assert "sil" not in head["visemes"]
    assert len(head["visemes"]) == len(head["vtimes"]) == len(head["vdurations"])


def test_concurrent_renders_are_independent(run_script):
    assert run_script("""
        const texts = ["Go on. ", "A rather longer one, this. ", "Why? "].map((t) => t.repeat(12));
        const sequential = [];
        for (const text of texts) sequential.push((await tts.render(text)).samples);
        // Streams of pieces wake each other's tasks within one turn of the worker's event loop.
        const noise = [0, 1, 2].map(() => tts.render(Array(30).fill("Go on. ")));
        const concurrent =
          await Promise.all([...texts.map((text) => tts.render(text)), ...noise]);
        return sequential.map((samples, i) =>
          samples.every((x, k) => x === concurrent[i].samples[k]));
    """) == [True, True, True]
