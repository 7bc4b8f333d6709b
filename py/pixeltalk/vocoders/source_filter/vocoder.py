"""Streams frames through the source-filter vocoder's equations."""

import numpy as np
from numpy.typing import ArrayLike

from pixeltalk.errors import ModelError
from pixeltalk.kernel.frames.ops import FrameBackend, FrameProgram
from pixeltalk.kernel.matrix import Weights
from pixeltalk.kernel.ops import LANES, Floats
from pixeltalk.vocoders.base import MODEL_PITCH_INDEX, VOICE_INDEX
from pixeltalk.vocoders.opus_features import FEATURE_COUNT, PITCH_INDEX
from pixeltalk.vocoders.source_filter.equations import (
    HOP_LENGTH,
    LATENCY_FRAMES,
    WINDOW_SIZE,
    vocode_frame,
)

# The first frames may not be silent, and this vocoder has no state that would ramp them up.
_FADE_IN = np.linspace(0, 1, 2 * HOP_LENGTH, dtype=np.float32) ** 2


class SourceFilterStream:
    """Its samples do not depend on how the frames are cut into chunks."""

    def __init__(self, program: FrameProgram, voice_count: int) -> None:
        self._program, self._voice_count = program, voice_count
        self._state = np.zeros(program.state_size, np.float32)
        self._pending: Floats | None = None  # the last vocoded frame, and those after it
        self._next_hop_index = -LATENCY_FRAMES  # those before 0 are discarded

    def push(self, features: Floats, *, last: bool = False) -> Floats:
        """`features` is [frame_count, 22]. Up to seven frames' samples are held until `last`."""
        earlier = features[:1] if self._pending is None else self._pending
        frames = np.concatenate([earlier, features])
        if not len(frames):
            return np.empty(0, np.float32)
        if last:
            hop_count = len(frames) - 1 + LATENCY_FRAMES
            step_count = hop_count + -hop_count % LANES
            frames = frames.take(np.arange(step_count + 2), axis=0, mode="clip")
        else:
            hop_count = step_count = max(len(frames) - 2, 0) // LANES * LANES
        self._pending = frames[step_count:]
        hops = self._program.run(self._build_inputs(frames, step_count), self._state)
        samples = hops[max(-self._next_hop_index, 0) : hop_count].reshape(-1)
        gains = _FADE_IN[max(self._next_hop_index, 0) * HOP_LENGTH :][: len(samples)]
        samples[: len(gains)] *= gains
        self._next_hop_index += hop_count
        return samples

    def _build_inputs(self, frames: Floats, count: int) -> Floats:
        """The inputs of `vocode_frame` for frames[1 : count + 1]."""
        voice_index = int(frames[0, VOICE_INDEX])
        if not 0 <= voice_index < self._voice_count:
            raise ModelError(f"the source-filter vocoder has no voice with index {voice_index}")
        inputs = np.zeros((count, WINDOW_SIZE + 1 + self._voice_count), np.float32)
        for shift in range(3):
            columns = slice(shift * FEATURE_COUNT, (shift + 1) * FEATURE_COUNT)
            inputs[:, columns] = frames[shift : shift + count, :FEATURE_COUNT]
        # Only the pulses move in pitch, so the formants stay where they are.
        inputs[:, FEATURE_COUNT + PITCH_INDEX] = frames[1 : count + 1, MODEL_PITCH_INDEX]
        inputs[:, WINDOW_SIZE] = frames[1 : count + 1, PITCH_INDEX]
        inputs[:, WINDOW_SIZE + 1 + voice_index] = 1
        return inputs


class SourceFilter:
    def __init__(self, weights: Weights, backend: FrameBackend) -> None:
        self._voice_count = len(weights["voices"].values)
        self._program = backend(vocode_frame, WINDOW_SIZE + 1 + self._voice_count, weights)

    def stream(self, after: ArrayLike | None = None) -> SourceFilterStream:
        """`after` has no effect: no sample feeds back."""
        return SourceFilterStream(self._program, self._voice_count)
