"""FARGAN: 20 Opus features per 10 ms frame to 16 kHz audio, in subframes of 40 samples."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pixeltalk.kernel.matrix import Matrix, Weights
from pixeltalk.kernel.ops import (
    LANES,
    Backend,
    Floats,
    NetworkOps,
    Ops,
    Program,
    Stage,
    StageResult,
    Vec,
    arange,
    create_state,
)
from pixeltalk.vocoders.opus_features import (
    FEATURE_COUNT,
    HOP_LENGTH,
    MIN_PERIOD,
    PREEMPHASIS,
    SUBFRAME_LENGTH,
    compute_periods,
    validate_previous_samples,
)

HISTORY_SIZE = 256
MAX_PERIOD = 255  # the last row of `pitch_embedding`
# The rows for periods 253 to 255 are untrained, in Opus's weights and in PiVo's: selecting one
# raises the output level by 20 dB, whatever the other features are.
MAX_TRAINED_PERIOD = 252
_MARGIN = 2  # samples on each side of the pitch prediction

# Layers with unbounded inputs or few weights stay float32.
INT8_LAYERS = tuple(
    """conv dense2 frame_conv frame_glu gru1_input gru1_state glu1 gru2_input gru2_state glu2
    gru3_input gru3_state glu3 skip_dense skip_glu signal_out""".split()
)
FLOAT_LAYERS = tuple(
    "pitch_embedding dense1 cond_gain cond_gain_bias pitch_gain pitch_gain_bias".split()
)


class State(NamedTuple):
    memory: Vec  # [HISTORY_SIZE] latest output samples, before de-emphasis
    gru1: Vec
    gru2: Vec
    gru3: Vec
    frame_state: Vec  # the previous subframe's input


def get_state_sizes(weights: Weights) -> tuple[int, ...]:
    hidden = [len(weights[f"gru{layer}_state"].values) for layer in (1, 2, 3)]
    return HISTORY_SIZE, *hidden, len(weights["frame_conv"].values) // 2


def compute_conditioning(ops: NetworkOps, weights: Weights, features: Vec, periods: Vec) -> Vec:
    """Map three frames' `features` [60] and `periods` (samples) to the middle's conditioning."""
    embedding = weights["pitch_embedding"].floats
    table, width = ops.constant(embedding), embedding.shape[1]
    columns = ops.constant(arange(width, -MIN_PERIOD * width))
    frames = []
    for i in range(3):
        pitch = ops.gather(table, columns + periods[i : i + 1] * width)
        frame = ops.concat(features[i * FEATURE_COUNT : (i + 1) * FEATURE_COUNT], pitch)
        frames.append(ops.tanh(ops.linear(weights["dense1"], frame)))
    context = ops.tanh(ops.linear(weights["conv"], ops.concat(*frames)))
    return ops.tanh(ops.linear(weights["dense2"], context))


def synthesize_subframe(
    ops: NetworkOps, weights: Weights, cond: Vec, period: Vec, state: State
) -> tuple[Vec, State]:
    """Return samples [40], before de-emphasis, and the new state. `period` is [1], in samples."""

    def apply_affine(name: str, x: Vec) -> Vec:
        return ops.linear(weights[name], x) + ops.constant(weights[f"{name}_bias"].floats)

    def apply_glu(name: str, x: Vec) -> Vec:
        return x * ops.sigmoid(ops.linear(weights[name], x))

    def apply_gru(name: str, x: Vec, hidden: Vec) -> Vec:
        size = len(hidden)
        from_input = ops.linear(weights[f"{name}_input"], x)
        from_state = ops.linear(weights[f"{name}_state"], hidden)
        reset = ops.sigmoid(from_input[:size] + from_state[:size])
        update = ops.sigmoid(from_input[size : 2 * size] + from_state[size : 2 * size])
        candidate = ops.tanh(from_input[2 * size :] + from_state[2 * size :] * reset)
        return (hidden - candidate) * update + candidate

    gain = ops.exp(apply_affine("cond_gain", cond))
    divisor = gain + 1e-5
    # The lag is one period, or two where one would index past the end of the history.
    indices = ops.constant(arange(SUBFRAME_LENGTH + 2 * _MARGIN, HISTORY_SIZE - _MARGIN)) - period
    indices = indices - ops.clip(indices - (HISTORY_SIZE - 1), 0, 1) * period
    predicted = ops.clip(ops.gather(state.memory, indices) / divisor, -1, 1)
    previous = ops.clip(state.memory[-SUBFRAME_LENGTH:] / divisor, -1, 1)

    inputs = ops.concat(cond, predicted, previous)
    convolved = ops.linear(weights["frame_conv"], ops.concat(state.frame_state, inputs))
    x = first = apply_glu("frame_glu", ops.tanh(convolved))
    gates = ops.sigmoid(apply_affine("pitch_gain", first))
    pitch = [predicted[_MARGIN:-_MARGIN] * gates[i : i + 1] for i in range(4)]
    hidden, skips = [], []
    for i, previous_hidden in enumerate((state.gru1, state.gru2, state.gru3)):
        hidden.append(apply_gru(f"gru{i + 1}", ops.concat(x, pitch[i], previous), previous_hidden))
        x = apply_glu(f"glu{i + 1}", hidden[i])
        skips.append(x)
    # Rounding the inputs of the last two layers to 8 bits is audible; elsewhere it is not.
    x = ops.linear(weights["skip_dense"], ops.concat(*skips, first, pitch[3], previous), fine=True)
    x = ops.linear(weights["signal_out"], apply_glu("skip_glu", ops.tanh(x)), fine=True)
    samples = ops.tanh(x) * gain
    memory = ops.concat(state.memory[SUBFRAME_LENGTH:], samples)
    return samples, State(memory, hidden[0], hidden[1], hidden[2], inputs)


def _build_deemphasis() -> Matrix:
    """Return y[n] = x[n] + 0.85 y[n - 1] as a [44, 40] matrix on (4 past outputs, 40 inputs)."""
    delays = np.arange(SUBFRAME_LENGTH) - np.arange(-LANES, SUBFRAME_LENGTH)[:, None]
    response = np.where(delays >= 0, PREEMPHASIS**delays, 0).astype(np.float32)
    response[: LANES - 1] = 0
    return Matrix(response)


def _process_frame(weights: Weights, ops: Ops, row: Vec, state: Sequence[Vec]) -> StageResult:
    periods = row[-LANES:]
    cond = compute_conditioning(ops, weights, row[:-LANES], periods)
    size = len(cond) * SUBFRAME_LENGTH // HOP_LENGTH
    steps = [ops.concat(cond[start : start + size], periods) for start in range(0, len(cond), size)]
    return ops.concat(*steps), []


def _process_subframe(
    weights: Weights, deemphasis: Matrix, ops: Ops, row: Vec, state: Sequence[Vec]
) -> StageResult:
    period = row[-LANES:][1:2]
    samples, updated = synthesize_subframe(ops, weights, row[:-LANES], period, State(*state[1:]))
    samples = ops.linear(deemphasis, ops.concat(state[0], samples))
    return ops.clip(samples, -1, 1), [samples[-LANES:], *updated]


def build_stages(weights: Weights) -> list[Stage]:
    process_subframe = partial(_process_subframe, weights, _build_deemphasis())
    subframe_width = len(weights["cond_gain"].values) + LANES
    return [
        Stage(partial(_process_frame, weights), 3 * FEATURE_COUNT + LANES),
        Stage(process_subframe, subframe_width, (LANES, *get_state_sizes(weights))),
    ]


def _build_rows(frames: Floats) -> Floats:
    """Map `frames` [n, 20] to [n - 2, 64]: three frames' features, then their periods."""
    count, periods = max(len(frames) - 2, 0), compute_periods(frames, MAX_TRAINED_PERIOD)
    rows = np.zeros((count, 3 * FEATURE_COUNT + LANES), np.float32)
    for i in range(3):
        rows[:, i * FEATURE_COUNT : (i + 1) * FEATURE_COUNT] = frames[i : i + count]
        rows[:, 3 * FEATURE_COUNT + i] = periods[i : i + count]
    return rows


class Stream:
    def __init__(self, program: Program, state: Floats, previous: Floats | None) -> None:
        self._program, self._state, self._previous_samples = program, state, previous
        self._context = np.empty((0, FEATURE_COUNT), np.float32)

    def push(self, features: Floats, *, last: bool = False) -> Floats:
        """Map `features` [n, 20] to samples, 160 per frame. Until `last`, output lags a frame."""
        if self._previous_samples is not None and len(features):
            self._prime_state(self._previous_samples, features[:1])
            self._previous_samples = None
        frames = np.concatenate([self._context if len(self._context) else features[:1], features])
        if last:
            frames = np.concatenate([frames, frames[-1:]])
        self._context = frames[-2:]
        return self._program.run(_build_rows(frames), self._state)

    def _prime_state(self, previous: Floats, first_frame: Floats) -> None:
        """Run the last frame of `previous` [417] through the GRUs, with `first_frame` [1, 20]."""
        emphasized = previous[1:] - PREEMPHASIS * previous[:-1]
        memory = self._state[LANES : LANES + HISTORY_SIZE]
        memory[:] = emphasized[:HISTORY_SIZE]
        self._program.run(_build_rows(first_frame.repeat(3, axis=0)), self._state)
        self._state[:LANES], memory[:] = previous[-LANES:], emphasized[-HISTORY_SIZE:]


class Fargan:
    def __init__(self, weights: Weights, backend: Backend) -> None:
        self._stages = build_stages(weights)
        self._program = backend(self._stages)

    def stream(self, after: ArrayLike | None = None) -> Stream:
        length = 1 + HISTORY_SIZE + HOP_LENGTH
        previous = None if after is None else validate_previous_samples(after, length)
        return Stream(self._program, create_state(self._stages), previous)


def quantize_weights(weights: Weights) -> Weights:
    return {**weights, **{name: weights[name].quantized() for name in INT8_LAYERS}}
