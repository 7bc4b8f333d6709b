"""FARGAN against reference samples; fixtures/ORIGIN.md gives their source."""

import random
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest

from pixeltalk.errors import InputError
from pixeltalk.kernel import matvec
from pixeltalk.kernel.reference import NumpyProgram
from pixeltalk.kernel.simd import SimdProgram
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.resources import resolve_model_path
from pixeltalk.vocoders import fargan
from pixeltalk.vocoders.fargan import vocoder_weights
from pixeltalk.vocoders.opus_features import validate_features
from products import get_instantiate, parametrize_products
from signals import compute_snr_db, compute_spectral_distance_db

FIXTURES = Path(__file__).parent / "fixtures"
FEATURES = np.fromfile(FIXTURES / "speech.f32", np.float32).reshape(-1, 20)
REFERENCE_SAMPLES = np.fromfile(FIXTURES / "reference-output.f32", np.float32)


@cache
def weights():
    return vocoder_weights.read_graph_weights(ModelDirectory(resolve_model_path(None)))


@cache
def create_vocoder(product=None):
    if product is None:
        return fargan.Fargan(weights(), NumpyProgram)
    backend = partial(SimdProgram, instantiate=get_instantiate(product), product=product)
    return fargan.Fargan(fargan.quantize_weights(weights()), backend)


def test_numpy_matches_the_reference():
    assert compute_snr_db(REFERENCE_SAMPLES, create_vocoder().stream().push(FEATURES)) >= 80


@parametrize_products
def test_simd_matches_the_reference_spectrum(product):
    # Rounding makes the phase drift, so waveforms cannot be compared. For scale: a change of one
    # decibel in level scores 1, and 16-bit inputs should be all but exact.
    limit = 0.1 if product is matvec.PLAIN else 0.6
    assert (
        compute_spectral_distance_db(
            REFERENCE_SAMPLES, create_vocoder(product).stream().push(FEATURES)
        )
        < limit
    )


@pytest.mark.parametrize("product", [matvec.RELAXED_UNSIGNED, matvec.RELAXED_PAIRS])
def test_x86_and_arm_give_the_same_samples(product):
    x86, arm = (
        create_vocoder(each).stream().push(FEATURES) for each in (product, matvec.RELAXED_SIGNED)
    )
    np.testing.assert_array_equal(x86, arm)


@pytest.mark.parametrize("product", [None, matvec.PLAIN, matvec.RELAXED_PAIRS])
@pytest.mark.parametrize("seed", range(3))
def test_samples_do_not_depend_on_chunks_or_on_other_streams(product, seed):
    rng, features = random.Random(seed), FEATURES[30:60]
    expected = create_vocoder(product).stream().push(features, last=True)
    stream, other, start, parts = (
        create_vocoder(product).stream(),
        create_vocoder(product).stream(),
        0,
        [],
    )
    while start < len(features):
        size = rng.choice([0, 1, 1, 2, 7])
        parts.append(stream.push(features[start : start + size]))
        other.push(FEATURES[100:101])
        start += size
    parts.append(stream.push(features[:0], last=True))
    assert len(expected) == len(features) * 160
    np.testing.assert_array_equal(np.concatenate(parts), expected)


@pytest.mark.parametrize("seed", range(5))
def test_extreme_features_give_bounded_samples(seed):
    rng = random.Random(seed)
    features = np.array([rng.uniform(-1, 1) ** 3 * 999 for _ in range(20 * 40)], np.float32)
    samples = create_vocoder(matvec.PLAIN).stream().push(validate_features(features), last=True)
    assert (np.abs(samples) <= 1).all()


def test_packed_weights_round_trip():
    content = vocoder_weights.pack_weights(weights())
    assert content == ModelDirectory(resolve_model_path(None)).read(vocoder_weights.PACKED_FILE)
    packed = vocoder_weights.unpack_weights(content)
    for name, matrix in weights().items():
        np.testing.assert_allclose(packed[name].floats, matrix.floats, atol=1e-6)


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ([], "empty"),
        ([0.0] * 21, "whole frames"),
        (np.zeros((5, 36)), "whole frames"),
        ([float("nan")] * 20, "not numbers"),
        ([1e9] * 20, "too large"),
        (["a"] * 20, "must be numbers"),
    ],
)
def test_invalid_features_are_rejected(features, message):
    with pytest.raises(InputError, match=message):
        validate_features(features)
