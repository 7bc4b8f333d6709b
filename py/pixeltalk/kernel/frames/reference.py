"""The NumPy backend of frame programs: the reference implementation of each operation."""

from typing import Any

import numpy as np

from pixeltalk.kernel.frames.ops import (
    NOISE_MULTIPLIERS,
    NOISE_SEED_STRIDE,
    NOISE_SHIFT,
    FrameFunction,
)
from pixeltalk.kernel.matrix import Weights
from pixeltalk.kernel.ops import Floats
from pixeltalk.kernel.reference import NumpyMath


class NumpyFrameOps(NumpyMath):
    """Arrays are [size, frame_count]. Each stateful operation takes the next floats of `state`."""

    def __init__(self, weights: Weights, frame_count: int, state: Floats | None) -> None:
        self._weights, self._frame_count, self._state = weights, frame_count, state
        self.state_size = 0

    def _allocate_state(self, size: int) -> Floats:
        start, self.state_size = self.state_size, self.state_size + size
        return np.zeros(size, np.float32) if self._state is None else self._state[start:][:size]

    def constant(self, values: Floats) -> Any:
        return np.broadcast_to(values.reshape(-1, 1), (values.size, self._frame_count))

    def parameter(self, name: str) -> Any:
        return self.constant(self._weights[name].floats)

    def linear(self, name: str, x: Any) -> Any:
        return (self._weights[name].floats.T @ x.astype(np.float64)).astype(np.float32)

    def interpolate(self, x: Any, positions: Floats) -> Any:
        lower = np.minimum(positions.astype(np.intp), len(x) - 2)
        fractions = (positions - lower).astype(np.float32)[:, None]
        return x[lower] * (1 - fractions) + x[lower + 1] * fractions

    def rfft(self, x: Any) -> tuple[Any, Any]:
        spectrum = np.fft.rfft(x, axis=0)[:-1]
        return spectrum.real, spectrum.imag

    def irfft(self, real: Any, imaginary: Any) -> Any:
        return np.fft.irfft(real + 1j * imaginary, 2 * len(real), axis=0)

    def delay(self, x: Any) -> Any:
        previous = self._allocate_state(len(x))
        joined = np.column_stack([previous, x])
        previous[:] = joined[:, -1]
        return joined[:, :-1]

    def integrate_phase(self, increment: Any) -> Any:
        turns, result = self._allocate_state(1), np.empty_like(increment)
        for index in range(self._frame_count):
            result[:, index] = turns
            turns += increment[:, index]
            turns -= np.rint(turns)
        return result

    def generate_noise(self, size: int, seed: int) -> Any:
        counter, count = self._allocate_state(1).view(np.uint32), size * self._frame_count
        x = np.arange(count, dtype=np.uint32) + counter + seed * NOISE_SEED_STRIDE % 2**32
        counter += count
        for multiplier in NOISE_MULTIPLIERS:
            x = (x ^ x >> NOISE_SHIFT) * multiplier
        return x.view(np.int32).astype(np.float32).reshape(-1, size).T * 2**-31


class NumpyFrameProgram:
    def __init__(self, function: FrameFunction, input_size: int, weights: Weights) -> None:
        self._function, self._weights = function, weights
        ops, no_frames = NumpyFrameOps(weights, 0, None), np.empty((input_size, 0), np.float32)
        self._apply(ops, no_frames)
        self.state_size = ops.state_size

    def _apply(self, ops: NumpyFrameOps, x: Any) -> Floats:
        return np.asarray(self._function(ops, x)).T

    def run(self, frames: Floats, state: Floats) -> Floats:
        return self._apply(NumpyFrameOps(self._weights, len(frames), state), frames.T)
