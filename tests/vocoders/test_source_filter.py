"""The source-filter vocoder: its back ends agree, it streams, and it follows the pitch."""

import random
from functools import cache, partial

import numpy as np
import pytest

from pixeltalk.errors import ModelError
from pixeltalk.kernel import matvec
from pixeltalk.kernel.frames.reference import NumpyFrameProgram
from pixeltalk.kernel.matrix import Matrix
from pixeltalk.kernel.simd import SimdProgram
from pixeltalk.resources import resolve_model_path
from pixeltalk.vocoders.resampling import ResampledVocoder
from pixeltalk.vocoders.source_filter.loader import create_vocoder
from pixeltalk.vocoders.source_filter.vocoder import SourceFilter
from pixeltalk.vocoders.source_filter.weights import FORMAT, unpack_weights
from products import get_instantiate, parametrize_products
from signals import compute_snr_db, generate_uniform
from vocoders.test_fargan import FEATURES

PACKED = (resolve_model_path(None) / FORMAT.file_name).read_bytes()


@cache
def get_vocoder(product=matvec.PLAIN):
    return create_vocoder(PACKED, get_instantiate(product), product)


def build_frames(features, voice_index=0, octaves=0):
    frames = np.column_stack([features, features[:, 18], np.full(len(features), voice_index)])
    frames[:, 18] += octaves
    return frames.astype(np.float32)


def vocode_frames(vocoder, frames, cuts=()):
    stream, chunks = vocoder.stream(), np.split(frames, cuts)
    return np.hstack([stream.push(chunk, last=chunk is chunks[-1]) for chunk in chunks])


@pytest.mark.native  # a site's trimmed NumPy has no FFT
@parametrize_products
def test_simd_matches_numpy(product):
    frames = build_frames(FEATURES[:120], voice_index=1)
    expected = vocode_frames(SourceFilter(unpack_weights(PACKED), NumpyFrameProgram), frames)
    # Rounding each input of a product to 8 bits costs about 30 dB. Plain SIMD keeps 15 bits.
    min_snr_db = 45 if product is matvec.PLAIN else 22
    assert compute_snr_db(expected, vocode_frames(get_vocoder(product), frames)) > min_snr_db


@pytest.mark.parametrize("frame_count", [1, 2, 3, 4, 5, 6, 9, 60])
def test_samples_do_not_depend_on_chunking(frame_count):
    frames, generator = build_frames(FEATURES[30 : 30 + frame_count]), random.Random(frame_count)
    expected = vocode_frames(get_vocoder(), frames)
    assert len(expected) == 240 * frame_count
    for _ in range(4):
        cuts = sorted(generator.choices(range(frame_count + 1), k=generator.randint(1, 12)))
        np.testing.assert_array_equal(vocode_frames(get_vocoder(), frames, cuts), expected)


@pytest.mark.parametrize("f0_hz", [50, 100, 200, 400])
def test_the_period_is_the_requested_one(f0_hz):
    voiced = FEATURES[np.argmax(FEATURES[:, 19] + FEATURES[:, 0] / 100)]
    octaves = np.log2(f0_hz / 62.5) - 1.5 - voiced[18]
    samples = vocode_frames(get_vocoder(), build_frames(np.tile(voiced, (40, 1)), 0, octaves))
    period, steady = 24_000 // f0_hz, samples[4800:8400]
    lags = range(period * 2 // 3, period * 4 // 3)
    assert max(lags, key=lambda lag: steady[:3000] @ np.roll(steady, -lag)[:3000]) == period


@pytest.mark.parametrize("magnitude", [1, 30, 999])
def test_any_features_give_finite_samples_below_full_scale(magnitude):
    frames = build_frames(generate_uniform(magnitude, 24, 20, size=magnitude))
    assert np.abs(vocode_frames(get_vocoder(), frames)).max() < 0.99


def test_damaged_weights_and_unknown_voices_are_named():
    weights = unpack_weights(PACKED)
    narrow = FORMAT.pack({**weights, "output_bias": Matrix(np.zeros((1, 3), np.float32))})
    for content, cause in ((PACKED[:-9], "cut short"), (narrow, "output_bias has the shape")):
        with pytest.raises(ModelError, match=f"source_filter.int8.*{cause}"):
            unpack_weights(content)
    with pytest.raises(ModelError, match="no voice with index 8"):
        vocode_frames(get_vocoder(), build_frames(FEATURES[:4], voice_index=8))


class PassThroughVocoder:
    def stream(self, after=None):
        return self

    def push(self, features, *, last=False):
        return features.ravel()


@pytest.mark.parametrize("frequency_hz", [50, 1000, 6400])
def test_resampling_gives_the_same_tone_after_a_short_delay(frequency_hz):
    backend = partial(SimdProgram, instantiate=get_instantiate(matvec.PLAIN), product=matvec.PLAIN)
    vocoder = ResampledVocoder(PassThroughVocoder(), 160, 240, backend)
    tone = 0.9 * np.sin(2 * np.pi * frequency_hz * np.arange(1600) / 16_000).astype(np.float32)
    actual = vocode_frames(vocoder, tone.reshape(-1, 160), [1, 1, 4])
    expected = 0.9 * np.sin(2 * np.pi * frequency_hz * (np.arange(2400) / 24_000 - 0.0015))
    assert compute_snr_db(expected[100:], actual[100:]) > 55
