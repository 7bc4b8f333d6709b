"""From a phrase's features to its samples."""

import numpy as np
import pytest

from pixeltalk.engines.pivo import vocoding
from pixeltalk.sync import run_sync


@pytest.mark.parametrize(
    ("frame_count", "low_latency_sizes", "other_sizes"),
    [(5, [5], [5]), (12, [12], [12]), (108, [12, 96], [108]), (403, [12, 96, 288, 7], [396, 7])],
)
def test_only_low_latency_speech_starts_with_short_chunks(
    frame_count, low_latency_sizes, other_sizes
):
    for is_low_latency, sizes in ((True, low_latency_sizes), (False, other_sizes)):
        assert (
            np.diff([0, *vocoding.plan_chunk_ends(frame_count, is_low_latency)]).tolist() == sizes
        )


def normalize_samples(samples):
    async def generate_chunks():
        yield samples

    return run_sync(anext(vocoding.normalize_loudness(generate_chunks(), 160)))


def test_normalization_neither_clips_nor_amplifies_silence():
    click = np.full(1600, 0.02, np.float32)
    click[0] = 0.8
    assert np.abs(normalize_samples(click)).max() <= 0.91
    assert not normalize_samples(np.zeros(320, np.float32)).any()
