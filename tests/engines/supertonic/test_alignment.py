"""Estimated times, against sounds whose true times are known."""

import random
from itertools import pairwise

import numpy as np
import pytest

import pixeltalk
from pixeltalk.engines.supertonic.alignment import align_words


def test_aligns_pause_and_fricative():
    hum = np.sin(np.arange(44100) * 2 * np.pi * 150 / 44100) * 0.3
    hiss = np.sin(np.arange(6615) * 2 * np.pi * 6000 / 44100) * 0.05
    parts = np.zeros(22050), hum[:8820], np.zeros(30870), hiss, hum[:8820], np.zeros(4410)
    words = [(("OW1",), True), (("S", "IY1"), True)]
    lead, (oh, see) = align_words(words, np.concatenate(parts).astype(np.float32), 44100)
    assert [sound.phone for sound in oh + see] == ["OW1", "", "S", "IY1", ""]
    edges = [lead, *(sound.end for sound in oh + see)]
    assert edges == pytest.approx(np.cumsum([len(part) for part in parts]), abs=441)


def test_segments_are_contiguous_and_ordered():
    generator = random.Random(0)
    for length in (1, 7, 500, 3072, 100_000):
        for loudness in (0, 1):
            samples = np.sin(np.arange(length, dtype=np.float32) ** 2) * loudness
            words = [
                (tuple(generator.choices(["S", "AA1", "T"], k=generator.randint(1, 5))), mark)
                for mark in generator.choices([True, False], k=generator.randint(1, 20))
            ]
            lead, aligned = align_words(words, samples, 44100)
            assert [tuple(s.phone for s in each if s.phone) for each in aligned] == [
                phones for phones, _ in words
            ]
            sounds = [sound for each in aligned for sound in each]
            assert (sounds[0].start, sounds[-1].end) == (lead, length)
            assert all(a.start <= a.end == b.start for a, b in pairwise(sounds))


@pytest.mark.native
def test_estimates_are_near_the_bundled_voices_true_times():
    text = "Yes, we walked to the station in the rain. Nobody spoke, and the last bus had left."
    tts = pixeltalk.load()
    speech = tts.render(text)
    words = [(w.phones, bool(w.punctuation)) for each in tts.read(text) for w in each.words]
    _, aligned = align_words(words, speech.samples, speech.sample_rate)
    starts = np.array([sounds[0].start for sounds in aligned]) / speech.sample_rate
    errors = np.abs(starts - [word.time for word in speech.words])
    assert np.median(errors) < 0.05 and errors.max() < 0.2  # a short word lasts about 0.2 s
