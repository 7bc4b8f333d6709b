"""Supertonic through the Python API, on toy graphs. "Fault" numbers are docs/supertonic.md's."""

import asyncio
import json
import math
import shutil
import subprocess
import sys
import wave
from itertools import count, islice, pairwise
from pathlib import Path

import numpy as np
import pytest

import pixeltalk
from engines import toy_supertonic
from engines.supertonic.support import RecordingHost, compare, decode_ids
from pixeltalk.engines.supertonic.network import generate_noise

pytestmark = pytest.mark.native

REFERENCE_CASES = json.loads(
    (Path(__file__).parent / "fixtures/seed.json").read_text(encoding="utf-8")
)
LINES = ["One line is here.", "Another line is there.", "Go.", "A third line is here.", "Or no."]
TEXT = "\n\n".join(LINES)


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return toy_supertonic.write(tmp_path_factory.mktemp("toy"))


@pytest.fixture(scope="module")
def tts(directory):
    return pixeltalk.load(directory)


@pytest.fixture
def host():
    return RecordingHost()


@pytest.fixture
def copy(directory, tmp_path):
    return shutil.copytree(directory, tmp_path / "copy")


def list_silence_lengths(samples):
    """The length of each long run of zeros."""
    edges = np.flatnonzero(np.diff(np.concatenate([[False], samples == 0, [False]])))
    return [int(size) for size in edges[1::2] - edges[::2] if size > 100]


@pytest.mark.parametrize("case", REFERENCE_CASES, ids=range(len(REFERENCE_CASES)))
def test_ids_masks_latents_and_samples_match_reference(directory, case):
    assert compare(directory, case, case, 2003) < 2e-4


def test_only_seeded_synthesis_is_reproducible(tts):
    first, again, other, *fresh = (tts.render("Hi.", seed=s).samples for s in (0, 0, 1, None, None))
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other) and not np.allclose(*fresh)


def test_noise_has_normal_tails():
    values = generate_noise("0", 1000, 1000)
    for limit in (-2, -1, 0, 0.5, 3):
        assert (values < limit).mean() == pytest.approx(math.erfc(-limit / 2**0.5) / 2, abs=0.002)
    assert np.abs(values).max() > 4.3
    assert (
        abs(np.mean(values[1:] * values[:-1])) < 0.005 > abs(np.mean(values.T[1:] * values.T[:-1]))
    )


def test_render_batches_similar_lengths_and_matches_stream(directory, host):
    tts = host.load(directory)
    rendered = tts.render(TEXT, seed=3)
    masks = [batch["latent_mask"] for batch in host.list_inferences()]
    assert sum(map(len, masks)) == len(LINES) > len(masks)
    assert any(not mask.all() for mask in masks) and min(mask.mean() for mask in masks) > 0.85
    chunks = list(tts.stream(TEXT, seed=3))
    streamed = np.concatenate([chunk.samples for chunk in chunks])
    np.testing.assert_allclose(streamed, rendered.samples, atol=1e-5)
    assert [word for chunk in chunks for word in chunk.words] == rendered.words


def test_stream_computes_one_text_chunk_without_copying_tensors(directory, host):
    chunks = host.load(directory).stream("This is one short sentence here. " * 10_000, steps=4)
    assert next(chunks).sentence == (0, 31)
    (encoded,), steps = host.runs["text_encoder"], host.runs["vector_estimator"]
    assert encoded.feeds["text_ids"].shape[1] < 110
    assert [run.arrays for run in (encoded, *steps)] == [0, 0, 0, 0, 1]
    for earlier, later in pairwise(steps):
        assert later.feeds["noisy_latent"] is earlier.output
        assert later.feeds["text_emb"] is encoded.output
        assert later.feeds["style_ttl"] is earlier.feeds["style_ttl"]


def test_text_in_pieces_is_spoken_without_waiting_for_the_next_sentence(tts):
    given = []

    def pieces():
        for number in count():
            given.append(number)
            yield f"Frase {number} aquí. Y "

    words = [w.word for chunk in islice(tts.stream(pieces(), lang="es"), 3) for w in chunk.words]
    assert words == "frase 0 aquí y frase 1 aquí".split() and len(given) <= 3


def test_silence_is_only_between_text_chunks(tts):
    text = "We walked on and on " * 4 + "until dark. " + "Then we slept and slept " * 3 + "all day."
    assert list_silence_lengths(tts.render(text, seed=0).samples) == [pytest.approx(13230, abs=2)]
    assert list_silence_lengths(tts.render(text, seed=0, silence=1).samples) == [
        pytest.approx(44100, abs=2)
    ]
    assert not list_silence_lengths(tts.render("road " * 70, seed=0, speed=2).samples)


def test_silence_is_trimmed_at_mid_sentence_split(directory, host, monkeypatch):
    tts = host.load(directory)
    vocoder = host.graphs[-1].run

    async def pad_with_silence(feeds, arrays):
        (samples,) = await vocoder(feeds, arrays)
        samples[:, :9000] = samples[:, -12_000:] = 0
        return [samples]

    monkeypatch.setattr(host.graphs[-1], "run", pad_with_silence)
    first, seam, last = list_silence_lengths(tts.render("road " * 70, seed=0, speed=2).samples)
    assert first >= 9000 and seam < 0.07 * 44100 and last > 8900


@pytest.mark.parametrize("lang", ["en", "es"])
def test_unknown_ssml_voice_falls_back_and_is_reported(tts, lang):
    options = {"format": "ssml", "lang": lang, "seed": 0, "voice": "M1"}
    speech = tts.render('<speak>No <voice name="Nobody">sir.</voice></speak>', **options)
    expected = tts.render("<speak>No sir.</speak>", **options)
    np.testing.assert_array_equal(speech.samples, expected.samples)
    assert [span.text for span in speech.skipped] == ['<voice name="Nobody">']


def test_ssml_breaks_marks_voices_and_prosody_hold_in_any_language(directory, host):
    text = """<speak>Listos <break time="2s"/><mark name="a"/>ya. <voice name="m1">
    <prosody rate="150%" volume="silent">Hasta luego.</prosody></voice><mark name="b"/></speak>"""
    speech = host.load(directory).render(
        text, format="ssml", lang="es", seed=0, speed=1, batch=False
    )
    last = int(float(host.runs["duration_predictor"][-1].output[0]) / 1.5 * 44100)
    assert list_silence_lengths(speech.samples) == pytest.approx([88200, 13230 + last], abs=2)
    assert speech.marks == [
        ("a", text.index('<mark name="a"'), speech.words[1].time, True),
        ("b", text.index('<mark name="b"'), speech.duration, True),
    ]
    styles = [run.feeds["style_ttl"].mean() for run in host.runs["text_encoder"]]
    assert styles[0] == styles[1] != styles[2]


def test_marks_are_estimates_that_point_at_the_source_and_cover_the_speech(tts):
    text = "😀 It costs $5. 你好. Thanks, Bob!\n\nBye."
    chunks = list(tts.stream(text, seed=0))
    speech = tts.render(text, seed=0)
    sources = [text[word.start : word.end] for word in speech.words]
    assert sources == ["It", "costs", "$5", "$5", "Thanks", "Bob", "Bye"]
    assert [skipped_spans.text for skipped_spans in speech.skipped] == ["你好"]
    assert tts.abilities.estimated and all(m.estimated for m in (*speech.words, *speech.visemes))
    ends = [mark.time + mark.duration for mark in speech.visemes]
    assert [*(mark.time for mark in speech.visemes), speech.duration] == pytest.approx([0, *ends])
    for chunk in chunks:
        for mark in (*chunk.words, *chunk.visemes):
            assert chunk.time <= mark.time < chunk.time + chunk.duration
        assert all(chunk.sentence[0] <= word.start < chunk.sentence[1] for word in chunk.words)


@pytest.mark.parametrize("batch", [False, True])
def test_progress_is_overall_and_moves_with_every_step(tts, batch):
    fractions = []
    tts.render(
        "Skip this. " * 9 + TEXT, start=99, steps=6, batch=batch, on_progress=fractions.append
    )
    assert (
        fractions == sorted(fractions)
        and fractions[0] < 0.15
        and fractions.index(1) == len(fractions) - 1
    )
    assert len(set(fractions)) > 6 * 3 and max(np.diff(fractions)) < 0.15


def test_progress_can_be_awaited_and_can_cancel(directory, host):
    async def cancel(fraction):
        await asyncio.sleep(0)
        raise TimeoutError

    with pytest.raises(TimeoutError):
        asyncio.run(host.load(directory).arender("Hello.", on_progress=cancel))
    assert len(host.runs["vector_estimator"]) == 1


def test_the_bundled_voice_reports_progress_too():
    fractions = []
    pixeltalk.load().render("One two three. Four five six.", on_progress=fractions.append)
    assert fractions == sorted(fractions) and fractions[-1] == 1 and len(set(fractions)) > 3


def test_a_wav_has_the_models_rate_and_rounds_to_nearest(tts, tmp_path):
    speech = tts.render("Hello.")
    speech.save(tmp_path / "a.wav")
    with wave.open(str(tmp_path / "a.wav")) as wav:
        assert wav.getframerate() == 44100
        written = np.frombuffer(wav.readframes(wav.getnframes()), "<i2")
    assert np.abs(written - speech.samples * 32767).max() <= 0.501


def test_text_chunk_over_max_frames_is_bisected(tmp_path, host):
    tts = host.load(toy_supertonic.write(tmp_path, pace=2.2))
    speech = tts.render("Uno dos. Tres y seis ya. Diez.", lang="es", steps=1)
    assert [word.word for word in speech.words] == "uno dos tres y seis ya diez".split()
    assert max(batch["latent_mask"].shape[-1] for batch in host.list_inferences()) < 1000
    with pytest.raises(pixeltalk.ModelError, match="seconds for 'Anticonstitucionalmente"):
        tts.render("Anticonstitucionalmente" * 2, lang="es")


def test_each_version_has_its_languages_and_steps(tts, tmp_path, host):
    assert sorted(tts.abilities.languages) == ["en", "es", "fr", "ko", "pt"]
    third = host.load(toy_supertonic.write(tmp_path, 3))
    assert len(set(third.abilities.languages)) == 32
    third.render("Привет", lang="ru-RU")
    (batch,) = host.list_inferences()
    assert (decode_ids(batch["text_ids"][0], 3), len(batch["latents"])) == ("<ru>Привет.</ru>", 8)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *(({"speed": bad}, "speed must be a number from 0.7 to 2") for bad in (0, -1, math.nan)),
        *(({"steps": bad}, "steps must be a whole number") for bad in (0, 101, 2.5, True, "5")),
        *(({"seed": bad}, "from 0 to 4294967295") for bad in (-1, 2**32, 0.5)),
        ({"silence": -1}, "silence must"),
        ({"pitch": 2}, "takes no pitch"),
        ({"intonation": 0}, "takes no intonation"),
        ({"vocoder": "fwgan"}, "only its own vocoder"),
        ({"lang": "na"}, "unknown language 'na'"),
        ({"voice": "../onnx/tts"}, "unknown voice"),
        ({"lang": "es", "lexicon": {"a": "b"}}, "lexicon"),
        ({"batch": 3}, "batch must"),
        ({"on_progress": 3}, "on_progress must"),
    ],
)
def test_invalid_options_raise_eagerly(tts, options, cause):
    with pytest.raises(pixeltalk.OptionError, match=cause):
        tts.stream("Hi.", **options)


def test_accepts_neutral_options_and_rejects_unreadable_text(tts):
    assert tts.render("Hi.", pitch=0, intonation=1, lexicon={}, lang="es").words
    with pytest.raises(pixeltalk.InputError, match="cannot be read by this model: '你好'"):
        tts.render("你好", lang="ko")
    with pytest.raises(pixeltalk.OptionError, match="only its own vocoder"):
        tts.vocode(np.zeros((1, 20)))


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("onnx/tts.json", "v1.6.0", "v1.5.0", "Supertonic 1, which is not supported"),
        ("onnx/tts.json", "v1.6.0", "v2.0.0", "not Supertonic 2 or 3"),
        ("onnx/tts.json", "44100", "0", "ae.sample_rate"),
        ("onnx/tts.json", "512", "256", "vocoder.onnx gives the shape"),
        ("onnx/tts.json", '"ttl"', '"x"', "tts.json is damaged"),
        ("onnx/unicode_indexer.json", "-1", '"a"', r"id of U\+0000 must be a whole number"),
        ("onnx/unicode_indexer.json", " 27,", " -1,", "no id for '<'"),
        ("voice_styles/F1.json", "[1, 8, 16]", "[2, 8, 16]", "style_dp has the shape"),
        ("voice_styles/F1.json", "[[[0.0, ", "[[[", "style_ttl.data is not an array"),
        ("voice_styles/F1.json", "[[[0.0", "[[[NaN", "not numbers"),
    ],
)
def test_corrupt_file_is_reported(copy, name, old, new, cause):
    (copy / name).write_text((copy / name).read_text().replace(old, new, 1))
    with pytest.raises(pixeltalk.ModelError, match=cause):
        pixeltalk.load(copy).render("Hi.")


def test_a_failed_load_releases_the_graphs_that_it_opened(copy, host):
    (copy / "onnx/vocoder.onnx").write_bytes(b"\x08\x08 no graph")
    with pytest.raises(pixeltalk.ModelError, match=r"vocoder\.onnx"):
        host.load(copy)
    assert [graph.released for graph in host.graphs] == [True] * 3


def test_bundled_model_does_not_import_supertonic():
    code = "import pixeltalk, sys; pixeltalk.load().render('Hi, $5.'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert b"pixeltalk.speaker" in loaded and b"supertonic" not in loaded
