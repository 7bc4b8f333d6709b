"""The aligner, on synthetic speech whose boundaries are known."""

import random

import numpy as np
import pytest

pytestmark = pytest.mark.native

PHONES = ["AA1", "IY1", "S", "M", "K", "L"]


def test_alignment_recovers_the_frames_from_a_late_and_noisy_estimate():
    from training.voice.align import Utterance, align_utterances

    rng, noise = random.Random(0), np.random.default_rng(0)
    phone_features = {phone: np.r_[5, noise.normal(size=19)] for phone in PHONES}
    silence = np.r_[-25, np.zeros(19)]
    utterances, expected_frames = [], []
    for _ in range(40):
        first, second = np.split(np.array(rng.sample(PHONES, 6)), 2)
        tokens = ["<bos>", *first, ",", "<space>", *second, ".", "<eos>"]
        pauses = {"<bos>": 30, ",": 20, "<space>": 0, ".": 40, "<eos>": 0}
        frames = np.array([pauses.get(token, rng.randint(4, 14)) for token in tokens])
        features = np.repeat(
            [phone_features.get(token, silence) for token in tokens], frames, axis=0
        )
        features += noise.normal(size=features.shape) * 0.2
        estimate = frames + noise.normal(size=len(frames)) * (frames > 0)
        estimate[0] += 6
        utterances.append(Utterance(tokens, features.astype(np.float32), estimate))
        expected_frames.append(frames)
    for aligned, expected in zip(align_utterances(utterances), expected_frames, strict=True):
        assert aligned.frames.sum() == len(aligned.features)
        assert (aligned.frames[0], aligned.frames[-1]) == (0, 0)
        assert np.abs(aligned.frames - expected)[2:-2].max() <= 2
