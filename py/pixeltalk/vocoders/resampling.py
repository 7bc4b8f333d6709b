"""A vocoder at a higher sample rate, through a polyphase filter on the kernel."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from pixeltalk.kernel.matrix import Matrix
from pixeltalk.kernel.ops import Backend, Floats, Ops, Program, Stage, Vec, create_state
from pixeltalk.vocoders.base import Stream, Vocoder
from pixeltalk.vocoders.opus_features import SUBFRAME_LENGTH

_TAP_COUNT = 48  # input samples. The output is delayed by half as many: 1.5 ms at 16 kHz.
_CUTOFF, _KAISER_BETA = 0.92, 7  # the cutoff is a fraction of the input's Nyquist frequency


def _build_filter(input_size: int, output_size: int) -> Matrix:
    """From _TAP_COUNT earlier inputs and `input_size` new ones to `output_size` outputs."""
    centers = np.arange(output_size) * (input_size / output_size) + _TAP_COUNT / 2
    distances = np.arange(_TAP_COUNT + input_size)[:, None] - centers
    radii = 1 - (distances / (_TAP_COUNT / 2)) ** 2
    window = np.i0(_KAISER_BETA * np.sqrt(radii.clip(0))) * (radii > 0)
    taps = np.sinc(_CUTOFF * distances) * window
    return Matrix((taps / taps.sum(axis=0)).astype(np.float32))


def _resample_row(taps: Matrix, ops: Ops, row: Vec, state: Sequence[Vec]) -> tuple[Vec, list[Vec]]:
    samples = ops.concat(state[0], row)
    return ops.clip(ops.linear(taps, samples), -1, 1), [samples[-_TAP_COUNT:]]


class _ResampledStream:
    def __init__(self, stream: Stream, program: Program, stage: Stage) -> None:
        self._stream, self._program, self._width = stream, program, stage.width
        self._state = create_state([stage])

    def push(self, features: Floats, *, last: bool = False) -> Floats:
        rows = self._stream.push(features, last=last).reshape(-1, self._width)
        return self._program.run(rows, self._state)


class ResampledVocoder:
    """Converts `hop_length` samples a frame, in whole subframes, to `output_hop_length`."""

    def __init__(
        self, vocoder: Vocoder, hop_length: int, output_hop_length: int, backend: Backend
    ) -> None:
        sizes = SUBFRAME_LENGTH, SUBFRAME_LENGTH * output_hop_length // hop_length
        self._stage = Stage(partial(_resample_row, _build_filter(*sizes)), sizes[0], (_TAP_COUNT,))
        self._vocoder, self._program = vocoder, backend([self._stage])

    def stream(self, after: ArrayLike | None = None) -> Stream:
        return _ResampledStream(self._vocoder.stream(after), self._program, self._stage)
