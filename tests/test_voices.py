"""What each bundled voice must sound like, by measures that need no scoring model."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import pixeltalk
from signals import track_pitch

WOMEN, MEN = ["Pia", "Ava", "Zoe", "Ivy"], ["Max", "Leo", "Eli", "Tom"]
pytestmark = [pytest.mark.native, pytest.mark.parametrize("voice", WOMEN + MEN)]

SENTENCE_FILE = Path(__file__).parents[1] / "py/training/voice/validation_sentences.txt"
SENTENCES = SENTENCE_FILE.read_text("utf-8").splitlines()


@pytest.fixture(scope="module")
def tts():
    return pixeltalk.load()


def slice_samples(speech, start, end):
    return speech.samples[round(start * speech.sample_rate) : round(end * speech.sample_rate)]


def measure_final_pitch(speech):
    """The pitch of the last voiced frames, and the low point of the half second before them."""
    track = track_pitch(speech, min_energy_fraction=0.005)
    voiced = track[~np.isnan(track)]
    return np.median(voiced[-6:]), np.percentile(voiced[-56:-6], 10)


def test_pitch_and_language_suit_the_voice(tts, voice):
    hertz = 100 * 2 ** (np.nanmedian(track_pitch(tts.render(SENTENCES[1], voice=voice))) / 12)
    low, high = {"Pia": (170, 250), "Max": (90, 150)}.get(
        voice, (140, 250) if voice in WOMEN else (90, 175)
    )
    assert low < hertz < high
    assert tts.voice_info[voice].lang == ("en-GB" if voice in ("Ivy", "Tom") else "en-US")


@pytest.mark.parametrize("words", ["You are leaving now", "Is the room warm", "Really"])
def test_questions_rise_and_statements_do_not(tts, voice, words):
    (high, dip), (low, _) = (
        measure_final_pitch(tts.render(words + mark, voice=voice)) for mark in "?."
    )
    assert high - dip > 3
    assert high - low > 4


def test_a_question_word_makes_the_voice_fall(tts, voice):
    end, dip = measure_final_pitch(tts.render("Where are you going now?", voice=voice))
    assert end - dip < 2


def test_commas_and_full_stops_pause(tts, voice):
    speech = tts.render("If we are all on time, we may win. We may lose.", voice=voice)
    after = {a.word: b.time - a.time - a.duration for a, b in pairwise(speech.words)}
    assert after["all"] < 0.03 < 0.1 < after["time"] < after["win"] < 0.6


def test_joins_neither_click_nor_rush(tts, voice):
    speech = tts.render("Go. Stop! " + "we walk along the long green lane and " * 9, voice=voice)
    silences = [mark for mark in speech.visemes if mark.viseme == "sil" and mark.time]
    join_count = 0
    for mark in silences:
        end = mark.time + mark.duration
        # A phrase starts from zero. After a pause within one, a vowel may start at once.
        is_join = not slice_samples(speech, end, end + 0.005)[:1].any()
        join_count += is_join
        samples = slice_samples(speech, end - 0.005, end + 0.005 * is_join)
        assert np.abs(np.diff(samples)).max() < 0.01
    assert join_count >= 4  # the long sentence is cut, too


def test_a_lone_letter_has_only_its_own_sounds(tts, voice):
    speech = tts.render("B.", voice=voice)
    assert [mark.phone for mark in speech.visemes] == ["B", "IY1", ""]
    assert 0.15 < speech.words[0].duration < 0.7


def test_loudness_is_even_and_nothing_clips(tts, voice):
    for text in [*SENTENCES[::10], "Yes.", "B.", "E.", "Help!", "Watch out!"]:
        samples = tts.render(text, voice=voice).samples
        power = (samples[: len(samples) // 480 * 480].reshape(-1, 480) ** 2).mean(axis=1)
        level = 10 * np.log10(power[power > power.mean() / 100].mean())
        assert level == pytest.approx(-22, abs=2), text
        assert np.abs(samples).max() < 0.95, text
