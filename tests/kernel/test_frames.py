"""Frame programs: SIMD against NumPy, and both against independent definitions."""

import numpy as np
import pytest

from pixeltalk.kernel import matvec
from pixeltalk.kernel.frames.reference import NumpyFrameProgram
from pixeltalk.kernel.frames.simd import SimdFrameProgram
from pixeltalk.kernel.matrix import Matrix
from products import get_instantiate, parametrize_products
from signals import generate_uniform

needs_numpy_fft = pytest.mark.native  # a site's trimmed NumPy lacks it


def build_programs(function, input_size, weights=None, product=matvec.PLAIN):
    arguments = function, input_size, weights or {}
    simd = SimdFrameProgram(*arguments, instantiate=get_instantiate(product), product=product)
    return NumpyFrameProgram(*arguments), simd


def run_in_chunks(program, frames, split_indices=()):
    state = np.zeros(program.state_size, np.float32)
    return np.concatenate([program.run(chunk, state) for chunk in np.split(frames, split_indices)])


def run_both(function, frames, weights=None, product=matvec.PLAIN):
    programs = build_programs(function, frames.shape[1], weights, product)
    return [run_in_chunks(program, frames) for program in programs]


@parametrize_products
@pytest.mark.parametrize(("input_size", "output_size"), [(4, 1), (12, 8), (132, 9), (384, 266)])
def test_products_are_exact_with_per_frame_scales(product, input_size, output_size):
    matrix = Matrix(generate_uniform(1, input_size, output_size)).quantized()
    frames = np.rint(generate_uniform(2, 8, input_size) * product.input_scale) / product.input_scale
    frames[:, 0], frames[1], frames[2], frames[3] = 1, 1, -1, 0
    scales = np.array([[1], [1], [1], [1], [2**-20], [2**20], [0.25], [8]], np.float32)
    _, actual = run_both(lambda ops, x: ops.linear("m", x), frames * scales, {"m": matrix}, product)
    np.testing.assert_allclose(actual / scales, frames @ matrix.floats, atol=2e-4)


@needs_numpy_fft
@pytest.mark.parametrize("size", [4, 8, 32, 64, 1024])
def test_rfft_matches_the_definition_of_the_dft(size):
    frames = generate_uniform(size, 8, size)
    spectrum = frames @ np.exp(np.outer(np.arange(size), np.arange(size // 2)) * -2j * np.pi / size)
    for actual in run_both(lambda ops, x: ops.concat(*ops.rfft(x)), frames):
        np.testing.assert_allclose(actual, np.hstack([spectrum.real, spectrum.imag]), atol=2e-5)


@needs_numpy_fft
@pytest.mark.parametrize("size", [4, 8, 32, 1024])
def test_irfft_inverts_rfft_except_at_nyquist(size):
    frames, nyquist = generate_uniform(size, 4, size), (-1) ** np.arange(size)
    expected = frames - np.outer(frames @ nyquist / size, nyquist)
    for actual in run_both(lambda ops, x: ops.irfft(*ops.rfft(x)), frames):
        np.testing.assert_allclose(actual, expected, atol=2e-6)


def test_interpolation_includes_both_endpoints():
    frames, positions = generate_uniform(3, 4, 5), np.array([0, 4, 0.25, 3.5, 2], np.float32)
    expected = [np.interp(positions, np.arange(5), frame) for frame in frames]
    for actual in run_both(lambda ops, x: ops.interpolate(x, positions), frames):
        np.testing.assert_allclose(actual, expected, atol=1e-6)


def test_tracing_rejects_out_of_range_positions():
    with pytest.raises(ValueError, match="from 0 to 4"):
        SimdFrameProgram(
            lambda ops, x: ops.interpolate(x, np.array([4.5], np.float32)),
            5,
            {},
            instantiate=None,
            product=matvec.PLAIN,
        )


def test_sums_and_slices_broadcast_within_their_own_frame():
    frames = generate_uniform(4, 8, 7)
    expected = frames[:, 1:] * frames.sum(axis=1, keepdims=True) + frames[:, 2:3]
    for actual in run_both(lambda ops, x: x[1:] * ops.sum(x) + x[2:3], frames):
        np.testing.assert_allclose(actual, expected, atol=1e-6)


def apply_stateful_operations(ops, x):
    delayed = ops.delay(ops.delay(x * 2))
    return ops.concat(delayed, ops.integrate_phase(x[:1]), ops.generate_noise(50, seed=3))


def test_output_is_independent_of_chunking():
    frames = generate_uniform(5, 600, 2) * 3
    programs = build_programs(apply_stateful_operations, 2)
    outputs = [run_in_chunks(program, frames) for program in programs]
    for program, output in zip(programs, outputs, strict=True):
        np.testing.assert_array_equal(run_in_chunks(program, frames, [0, 4, 12, 12, 544]), output)
        np.testing.assert_array_equal(output[:, :2], np.pad(frames * 2, ((2, 0), (0, 0)))[:-2])
        error = output[:, 2] - (frames[:, 0].cumsum(dtype=np.float64) - frames[:, 0])
        assert np.abs(output[:, 2]).max() <= 0.5
        assert np.abs(error - np.rint(error)).max() < 1e-4
    np.testing.assert_array_equal(outputs[0][:, 3:], outputs[1][:, 3:])


@needs_numpy_fft
def test_noise_is_white_and_uniform_and_depends_on_its_seed():
    def generate(ops, x):
        return ops.concat(ops.generate_noise(240, seed=1), ops.generate_noise(240, seed=2))

    output = run_both(generate, np.zeros((400, 1), np.float32))[1]
    noise, other = output[:, :240].ravel(), output[:, 240:].ravel()
    assert np.histogram(noise, 10, (-1, 1))[0] == pytest.approx([9600] * 10, rel=0.04)
    autocorrelation = np.fft.irfft(np.abs(np.fft.rfft(noise)) ** 2)
    assert np.abs(autocorrelation[1:]).max() < 0.02 * autocorrelation[0]
    assert abs(np.corrcoef(noise, other)[0, 1]) < 0.02
