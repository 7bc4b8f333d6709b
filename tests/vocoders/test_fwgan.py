"""FWGAN against values from a program that agrees with Opus's C, and its bundled weights."""

import random
from functools import cache, partial

import numpy as np
import pytest

from pixeltalk.errors import InputError
from pixeltalk.kernel import matvec
from pixeltalk.kernel.matrix import Matrix
from pixeltalk.kernel.ops import Stage, create_state
from pixeltalk.kernel.reference import NumpyProgram
from pixeltalk.kernel.simd import SimdProgram
from pixeltalk.resources import MODELS_DIRECTORY
from pixeltalk.vocoders import lpc
from pixeltalk.vocoders.fwgan import blob
from pixeltalk.vocoders.fwgan.vocoder import Fwgan
from pixeltalk.vocoders.opus_features import PITCH_INDEX, validate_features
from products import get_instantiate, parametrize_products
from signals import compute_spectral_distance_db, estimate_pitch
from vocoders.synthetic_fwgan import EARLIER, EXPECTED, FRAMES, build_synthetic_blob
from vocoders.test_fargan import FEATURES, REFERENCE_SAMPLES

both_backends = pytest.mark.parametrize("product", [None, matvec.PLAIN], ids=["numpy", "simd"])


def create_backend(product):
    if product is None:
        return NumpyProgram
    return partial(SimdProgram, instantiate=get_instantiate(product), product=product)


@cache
def create_synthetic_vocoder(product):
    return Fwgan(blob.parse_blob(build_synthetic_blob()), create_backend(product))


@cache
def load_weights():
    return blob.parse_blob((MODELS_DIRECTORY / "fwgan/fwgan.bin").read_bytes())


@cache
def create_vocoder(product=matvec.PLAIN):
    return Fwgan(load_weights(), create_backend(product))


def compute_lpc(product, frames):
    stages = [Stage(lambda ops, row, state: (lpc.compute_coefficients(ops, row), state), 20)]
    return create_backend(product)(stages).run(frames, create_state(stages)).reshape(-1, 16)


@both_backends
def test_samples_match_the_test_vectors(product):
    samples = create_synthetic_vocoder(product).stream(EARLIER).push(FRAMES)
    assert len(samples) == 4 * 160 - 40
    np.testing.assert_allclose(samples[list(EXPECTED)], list(EXPECTED.values()), atol=1e-3)
    assert np.sqrt(np.mean(samples[:480] ** 2)) == pytest.approx(0.18471, abs=1e-4)


@both_backends
def test_lpc_matches_the_test_vectors(product):
    expected = """
        -43834 -796 -279 1868 940 -838 1508 3143 675 -851 -1593 -337 -995 1186 285 812
        -70607 916 2729 5641 4274 2086 4201 5010 862 -980 -1634 -631 -1846 558 -728 -433"""
    actual = compute_lpc(product, np.array([0 * FRAMES[0], FRAMES[0]]))
    np.testing.assert_allclose(actual.ravel() * 1e5, np.array(expected.split(), float), atol=1.5)


@both_backends
def test_lpc_recursion_stops_at_30_db_prediction_gain(product):
    steep = np.zeros((1, 20), np.float32)
    steep[0, :4] = 10, 14, 8, 6
    (coefficients,) = compute_lpc(product, steep)
    assert coefficients[0] < -1
    assert not coefficients[8:].any()


def test_simd_matches_numpy_on_speech():
    reference, simd = (
        create_synthetic_vocoder(product)
        .stream(REFERENCE_SAMPLES[:6400])
        .push(FEATURES[40:70], last=True)
        for product in (None, matvec.PLAIN)
    )
    assert np.abs(simd - reference).mean() < 2e-3 * np.abs(reference).mean()


@pytest.mark.parametrize("product", [None, matvec.PLAIN, matvec.RELAXED_PAIRS])
@pytest.mark.parametrize("seed", range(2))
def test_samples_do_not_depend_on_chunks_or_on_other_streams(product, seed):
    rng, features, after = (
        random.Random(seed),
        FEATURES[40:52],
        [None, REFERENCE_SAMPLES[:6400]][seed],
    )
    vocoder = create_vocoder(product)
    expected = vocoder.stream(after).push(features, last=True)
    stream, other, start = vocoder.stream(after), vocoder.stream(), 0
    parts = [stream.push(features[:0])]
    while start < len(features):
        size = rng.choice([0, 1, 1, 2, 7])
        parts.append(stream.push(features[start : start + size]))
        other.push(FEATURES[100:101])
        start += size
    parts.append(stream.push(features[:0], last=True))
    assert len(expected) == len(features) * 160
    np.testing.assert_array_equal(np.concatenate(parts), expected)


def test_one_frame_gives_160_samples():
    assert len(create_vocoder().stream().push(FEATURES[50:51], last=True)) == 160


@parametrize_products
def test_bundled_weights_match_the_fargan_spectrum(product):
    samples = create_vocoder(product).stream().push(FEATURES, last=True)
    assert compute_spectral_distance_db(REFERENCE_SAMPLES, samples[: len(REFERENCE_SAMPLES)]) < 3


def test_int8_spectrum_is_close_to_float():
    floats = Fwgan(
        {name: Matrix(m.floats) for name, m in load_weights().items()}, create_backend(matvec.PLAIN)
    )
    exact, rounded = (
        v.stream().push(FEATURES) for v in (floats, create_vocoder(matvec.RELAXED_PAIRS))
    )
    assert compute_spectral_distance_db(exact, rounded) < 1.5  # their noise differs


@pytest.mark.parametrize("pitch_hz", [80, 125, 200, 320])
def test_output_pitch_matches_the_pitch_feature(pitch_hz):
    features = FEATURES.copy()
    features[:, PITCH_INDEX] = np.log2(256 * pitch_hz / 16_000) - 1.5
    actual = np.nanmedian(estimate_pitch(create_vocoder().stream().push(features)))
    assert actual == pytest.approx(12 * np.log2(pitch_hz / 100), abs=0.2)


def test_sustained_fricative_is_aperiodic():
    fricative = FEATURES[FEATURES[:, 1].argmin()][None].repeat(100, axis=0)
    fricative[:, PITCH_INDEX] = np.log2(256 / 80) - 1.5  # every input now repeats each frame
    samples = create_vocoder().stream().push(fricative)[8000:]
    assert np.corrcoef(samples[160:], samples[:-160])[0, 1] < 0.5


@pytest.mark.parametrize("seed", range(5))
def test_extreme_features_give_bounded_samples(seed):
    rng = random.Random(seed)
    features = np.array([rng.uniform(-1, 1) ** 3 * 999 for _ in range(20 * 40)], np.float32)
    samples = create_vocoder().stream().push(validate_features(features), last=True)
    assert (np.abs(samples) <= 1).all()


def test_context_is_the_last_320_samples():
    def vocode(samples):
        return create_vocoder().stream(samples).push(FEATURES[40:44]).tolist()

    assert (
        vocode(REFERENCE_SAMPLES[:6400])
        == vocode(REFERENCE_SAMPLES[6080:6400])
        != vocode(REFERENCE_SAMPLES[6180:6400])
    )
    assert vocode(None) == vocode([]) == vocode([0] * 500) != vocode(REFERENCE_SAMPLES[:6400])


@pytest.mark.parametrize(
    ("after", "message"),
    [([[0.0, 0.0]], "one channel"), ([12_000], "-1 to 1"), ([np.nan], "-1 to 1"), ("a", "numbers")],
)
def test_invalid_context_is_rejected(after, message):
    with pytest.raises(InputError, match=message):
        create_vocoder().stream(after)
