"""The Python API, with the bundled voice."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice, pairwise
from pathlib import Path

import numpy as np
import pytest

import pixeltalk
from pixeltalk.engines.pivo import phrases
from signals import track_pitch

pytestmark = pytest.mark.native  # in Pyodide the graphs are awaited; the browser's tests cover that

TEXT = "We were away a year ago, and my mother owed them $5. Are you all well now?"
OCULUS = set("sil PP FF TH DD kk CH SS nn RR aa E I O U".split())


@pytest.fixture(scope="module")
def tts():
    return pixeltalk.load()


@pytest.fixture(scope="module")
def speech(tts):
    return tts.render(TEXT)


def compute_rms(speech, mark):
    part = speech.samples[round(mark.time * 24_000) : round((mark.time + mark.duration) * 24_000)]
    return np.sqrt(np.mean(part**2))


def test_speech_is_audible_unclipped_and_ends_in_silence(speech):
    assert (speech.sample_rate, speech.samples.dtype) == (24_000, np.float32)
    assert 3 < speech.duration < 7
    assert 0.2 < np.abs(speech.samples).max() < 0.99
    assert np.abs(speech.samples[-800:]).max() < 0.005


def test_word_marks_match_source_offsets_and_audio(speech):
    sources = {word.word: TEXT[word.start : word.end] for word in speech.words}
    assert (sources["mother"], sources["five"], sources["dollars"]) == ("mother", "$5", "$5")
    assert all(a.time + a.duration <= b.time + 1e-9 for a, b in pairwise(speech.words))
    pauses = [mark for mark in speech.visemes if mark.viseme == "sil" and mark.duration > 0.2]
    assert max(compute_rms(speech, p) for p in pauses) < min(
        compute_rms(speech, w) for w in speech.words
    )


def test_visemes_cover_the_speech_without_gaps(speech):
    assert {mark.viseme for mark in speech.visemes} <= OCULUS
    ends = [mark.time + mark.duration for mark in speech.visemes]
    assert [*(mark.time for mark in speech.visemes), speech.duration] == pytest.approx([0, *ends])
    assert {mark.viseme for mark in speech.visemes if mark.phone == "M"} == {"PP"}
    assert speech.visemes[-1].viseme == "sil"


def test_first_chunk_is_short_and_chunks_contain_their_marks(tts, speech):
    chunks = list(tts.stream(TEXT))
    assert chunks[0].duration < 0.2
    np.testing.assert_array_equal(np.concatenate([c.samples for c in chunks]), speech.samples)
    for chunk in chunks:
        for mark in (*chunk.words, *chunk.visemes):
            assert chunk.time <= mark.time < chunk.time + chunk.duration


def test_starting_at_an_offset_gives_the_same_samples(tts, speech):
    tail = tts.render(TEXT, start=TEXT.index("Are")).samples
    np.testing.assert_array_equal(tail, speech.samples[-len(tail) :])
    part = tts.render(TEXT, start=TEXT.index("year"), end=TEXT.index("and"))
    assert [word.word for word in part.words] == ["year", "ago"]


def test_async_and_threads_give_the_same_samples(tts, speech):
    async def render():
        return await (await pixeltalk.aload()).arender(TEXT)

    with ThreadPoolExecutor(4) as pool:
        results = [pool.submit(asyncio.run, render()).result(), *pool.map(tts.render, [TEXT] * 4)]
    for result in results:
        np.testing.assert_array_equal(result.samples, speech.samples)


def test_several_cores_give_the_same_chunks_as_one(monkeypatch, tts):
    from pixeltalk.hosts.native import NativeHost

    monkeypatch.setattr(NativeHost, "cores", 3)
    text = "<speak>" + 'Go <mark name="a"/>on <break time="1s"/> now. 你好。 Why? ' * 8 + "</speak>"
    one, several = (list(tts.stream(text, format="ssml", batch=batch)) for batch in (False, True))
    for ours, theirs in zip(one, several, strict=True):
        np.testing.assert_array_equal(ours.samples, theirs.samples)
        assert {**vars(ours), "samples": 0} == {**vars(theirs), "samples": 0}


@pytest.mark.parametrize("batch", [False, True])
def test_error_is_raised_after_preceding_chunks(tts, batch, monkeypatch):
    get_tokens, words = phrases.tokenize_phrase, []

    def fail_at_third_sentence(phrase):
        if phrase[0].word == "three":
            raise pixeltalk.ModelError("no symbol")
        return get_tokens(phrase)

    monkeypatch.setattr(phrases, "tokenize_phrase", fail_at_third_sentence)
    with pytest.raises(pixeltalk.ModelError, match="no symbol"):
        for chunk in tts.stream("One. Two. Three.", batch=batch):
            words += [word.word for word in chunk.words]
    assert words == ["one", "two"]


def test_streamed_text_speaks_at_the_first_clause(tts, speech):
    given = []

    def generate_pieces():
        for character in TEXT:
            given.append(character)
            yield character

    chunks = tts.stream(generate_pieces())
    first = next(chunks)
    assert len(given) < TEXT.index("owed")
    words = [word[:3] for chunk in (first, *chunks) for word in chunk.words]
    assert words == [word[:3] for word in speech.words]


def test_infinite_iterator_streams(tts):
    assert len(list(islice(tts.stream(f"word {n} " for n in count()), 5))) == 5


def test_sentence_over_model_limits_is_synthesized_completely(tts):
    speech = tts.render("red green blue " * 90, speed=3)
    assert [word.word for word in speech.words] == ["red", "green", "blue"] * 90


@pytest.mark.parametrize("speed", [0.5, 2, 3])
def test_speed_changes_length_but_not_pitch(tts, speed):
    # At speed 3, two sentences have too few voiced frames for stable quartiles.
    path = Path(__file__).parents[1] / "py/training/voice/validation_sentences.txt"
    text = " ".join(path.read_text("utf-8").splitlines()[:6])
    speech, changed = tts.render(text), tts.render(text, speed=speed)
    assert changed.duration == pytest.approx(speech.duration / speed, rel=0.08)
    quartiles = [np.nanpercentile(track_pitch(each), [25, 75]) for each in (changed, speech)]
    assert quartiles[0] == pytest.approx(quartiles[1], abs=1)


@pytest.mark.parametrize("pitch", [-12, -5, 4, 12])
def test_pitch_changes_pitch_but_not_length(tts, speech, pitch):
    changed = tts.render(TEXT, pitch=pitch)
    shift = np.nanmedian(track_pitch(changed) - track_pitch(speech))
    assert shift == pytest.approx(pitch, abs=0.5)
    assert changed.duration == speech.duration


def test_intonation_scales_pitch_variation(tts):
    tracks = [track_pitch(tts.render(TEXT, intonation=amount)) for amount in (0, 1, 2)]
    flat, usual, lively = (np.ptp(np.nanpercentile(track, [15, 85])) for track in tracks)
    assert flat < 0.5
    assert lively > 1.5 * usual > 3
    assert np.nanmedian(tracks[0]) == pytest.approx(np.nanmedian(tracks[1]), abs=2)


def test_ssml_changes_only_its_own_words(tts):
    def render(attributes):
        text = f"<speak>No way <prosody {attributes}>long ago</prosody> now.</speak>"
        return tts.render(text, format="ssml")

    usual, slow, quiet = render('rate="100%"'), render('rate="50%"'), render('volume="-20dB"')
    assert slow.words[1].duration == usual.words[1].duration
    assert slow.words[2].duration == pytest.approx(2 * usual.words[2].duration, abs=0.04)
    levels = [compute_rms(quiet, word) / compute_rms(usual, word) for word in usual.words]
    assert (levels[0], levels[2]) == pytest.approx((1, 0.1), rel=0.2)


def test_ssml_breaks_and_marks_are_timed(tts):
    text = '<speak>Ready <break time="3s"/><mark name="a"/>go.<mark name="b"/></speak>'
    speech = tts.render(text, format="ssml")
    ready, go = speech.words
    assert go.time - ready.time - ready.duration == pytest.approx(3.1, abs=0.15)
    assert [(mark.name, mark.time) for mark in speech.marks] == [
        ("a", go.time),
        ("b", speech.duration),
    ]


def test_unreadable_text_is_reported_and_the_rest_is_spoken(tts):
    speech = tts.render("Hello. 你好世界。 Goodbye.")
    assert [word.word for word in speech.words] == ["hello", "goodbye"]
    assert "你好世界" in speech.skipped[0].text


@pytest.mark.parametrize("lexicon", ["Siobhan = shiv-AWN", {"Siobhan": "SH IH0 V AO1 N"}])
def test_lexicon_changes_pronunciation(tts, lexicon):
    phones = [mark.phone for mark in tts.render("Siobhan", lexicon=lexicon).visemes]
    assert phones == ["SH", "IH0", "V", "AO1", "N", ""]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "empty"),
        (" \n… ", {}, "empty"),
        ("你好", {}, "cannot be read as English"),
        (b"Hi", {}, "not bytes"),
        (None, {}, "not NoneType"),
        ([1], {}, "not int"),
        *(("Hi", {"speed": bad}, "speed must") for bad in (0, 3.1, float("nan"), "2", True)),
        ("Hi", {"pitch": 13}, "pitch must be a number from -12 to 12"),
        ("Hi", {"voice": "Nobody"}, "unknown voice 'Nobody'"),
        ("Hi", {"lang": "ko"}, "unknown language 'ko'"),
        ("Hi", {"steps": 4}, "takes no steps"),
        ("Hi", {"sped": 2}, "unknown option 'sped'"),
        ("Hi", {"start": -1}, "start must"),
        ("Hi", {"lexicon": 3}, "lexicon"),
    ],
)
def test_invalid_input_error_names_its_cause(tts, text, options, cause):
    with pytest.raises(pixeltalk.PixeltalkError, match=cause):
        tts.render(text, **options)


@pytest.mark.parametrize("extension", ["wav", "flac", "ogg", "MP3"])
def test_saved_file_round_trips(speech, tmp_path, extension):
    import soundfile

    speech.save(tmp_path / f"a.{extension}")
    samples, rate = soundfile.read(tmp_path / f"a.{extension}")
    assert (rate, len(samples)) == (24_000, len(speech.samples))
    assert np.corrcoef(samples, speech.samples)[0, 1] > 0.98
    assert len(list(tmp_path.iterdir())) == 1
