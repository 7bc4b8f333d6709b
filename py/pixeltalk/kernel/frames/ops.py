"""The operations available to a frame function, and the backend interface."""

from collections.abc import Callable
from typing import Protocol

from pixeltalk.kernel.matrix import Weights
from pixeltalk.kernel.ops import Floats, Vec

NOISE_MULTIPLIERS = 0x7FEB352D, 0x846CA68B  # of an integer hash with low bias
NOISE_SHIFT, NOISE_SEED_STRIDE = 16, 0x9E3779B9


class FrameOps(Protocol):
    """Each `Vec` is one frame's values, of any length.

    Only `delay`, `integrate_phase` and `generate_noise` have state, and no result feeds back into
    an earlier operation. So a backend may compute each operation for many frames at once.
    """

    def constant(self, values: Floats) -> Vec: ...
    def concat(self, *parts: Vec) -> Vec: ...
    def clip(self, x: Vec, low: float, high: float) -> Vec: ...
    def tanh(self, x: Vec) -> Vec: ...
    def exp(self, x: Vec) -> Vec: ...
    def sqrt(self, x: Vec) -> Vec: ...
    def rint(self, x: Vec) -> Vec: ...
    def sum(self, x: Vec) -> Vec: ...

    def sine(self, turns: Vec) -> Vec:
        """sin(2 pi turns)."""
        ...

    def parameter(self, name: str) -> Vec:
        """The trained vector `name`."""
        ...

    def linear(self, name: str, x: Vec) -> Vec:
        """`x` times the matrix `name`. For 8-bit products, each frame's `x` gets its own scale."""
        ...

    def interpolate(self, x: Vec, positions: Floats) -> Vec:
        """`x` at fractional indices from 0 to len(x) - 1, linearly interpolated."""
        ...

    def rfft(self, x: Vec) -> tuple[Vec, Vec]:
        """The real and imaginary parts of the bins below Nyquist. len(x) is a power of two."""
        ...

    def irfft(self, real: Vec, imaginary: Vec) -> Vec:
        """The inverse of `rfft`, with zero at Nyquist. `imaginary[0]` must be zero."""
        ...

    def delay(self, x: Vec) -> Vec:
        """The previous frame's `x`, or zeros in the first frame."""
        ...

    def integrate_phase(self, increment: Vec) -> Vec:
        """The sum of the earlier frames' `increment` (length 1), in turns, wrapped to ±0.5."""
        ...

    def generate_noise(self, size: int, seed: int) -> Vec:
        """Uniform noise in [-1, 1): a hash of `seed` and each value's index in the stream."""
        ...


type FrameFunction = Callable[[FrameOps, Vec], Vec]


class FrameProgram(Protocol):
    """A frame function, ready to run. Callers own the state, so one serves many streams."""

    state_size: int  # a stream starts from this many zeros

    def run(self, frames: Floats, state: Floats) -> Floats:
        """[frame_count, input_size] to [frame_count, output_size]. Updates `state` in place.

        `frame_count` must be a multiple of LANES.
        """
        ...


# Takes the function, its input size, and the weights that it names.
type FrameBackend = Callable[[FrameFunction, int, Weights], FrameProgram]
