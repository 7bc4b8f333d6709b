"""FWGAN's equations as kernel stages, and the stream that runs them.

No output is fed back, so each layer processes a whole chunk while its weights are in the cache.
The input layer has one subframe of lookahead, which delays all later layers by one subframe.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from pixeltalk.kernel.matrix import Weights
from pixeltalk.kernel.ops import LANES, Backend, Floats, Ops, Stage, StageResult, Vec, create_state
from pixeltalk.vocoders import lpc
from pixeltalk.vocoders.fwgan import equations, layers
from pixeltalk.vocoders.fwgan.layers import CONDITION_SIZE, CONTEXT_LENGTH, HIDDEN_SIZE, INPUT_SIZE
from pixeltalk.vocoders.opus_features import (
    FEATURE_COUNT,
    SUBFRAME_LENGTH,
    compute_periods,
    validate_previous_samples,
)

_MAX_PERIOD = 256
# Every subframe's row ends with the synthesis filter: the LPC coefficients, then the gain.
_FILTER_SIZE = lpc.ORDER + LANES
# An input row starts with the conditioning, the frequency, and a mask that is 0 for padding.
_ROW_SIZE = CONDITION_SIZE + LANES + _FILTER_SIZE


def _pad_scalar(ops: Ops, scalar: Vec) -> Vec:
    return ops.constant(np.ones(LANES, np.float32)) * scalar


def _process_frame(weights: Weights, ops: Ops, row: Vec, state: Sequence[Vec]) -> StageResult:
    features, pitch = row[:FEATURE_COUNT], row[FEATURE_COUNT:]
    condition = equations.compute_conditioning(ops, weights, features)
    coefficients = equations.compute_weighting_filter(ops, features)
    shared = pitch, coefficients, _pad_scalar(ops, equations.compute_gain(ops, features))
    parts = (condition[i : i + CONDITION_SIZE] for i in range(0, len(condition), CONDITION_SIZE))
    return ops.concat(*(ops.concat(part, *shared) for part in parts)), []


def _encode_context(weights: Weights, ops: Ops, row: Vec, state: Sequence[Vec]) -> StageResult:
    """Map the context [320] and the first filter to the state of all stages but the first."""
    context, first_filter = row[:CONTEXT_LENGTH], row[CONTEXT_LENGTH:]
    weighted = equations.apply_weighting(ops, context, first_filter[: lpc.ORDER])
    memories = weighted[-LANES:], equations.preemphasize(context, lpc.ORDER), context[-LANES:]
    states = equations.compute_initial_states(ops, weights, weighted)
    return ops.concat(*states, first_filter, *memories), []


def _run_input_layer(weights: Weights, ops: Ops, row: Vec, state: Sequence[Vec]) -> StageResult:
    frequency, mask = row[CONDITION_SIZE:][:1], row[CONDITION_SIZE:][1:2]
    pitch, phase = equations.embed_phase(ops, state[0][:1], frequency)
    window = ops.concat(state[1], pitch * mask, row[:CONDITION_SIZE])
    x = equations.apply_input_layer(ops, weights, window)
    return ops.concat(x, row[-_FILTER_SIZE:]), [_pad_scalar(ops, phase), window[INPUT_SIZE:]]


def _run_gru(weights: Weights, ops: Ops, row: Vec, state: Sequence[Vec]) -> StageResult:
    hidden = equations.update_gru(ops, weights, row[:-_FILTER_SIZE], state[0])
    x = equations.apply_gate(ops, weights["rnn_nl_gate"], hidden, bounded=True)
    return ops.concat(x, row[-_FILTER_SIZE:]), [hidden]


def _project_gru_input(weights: Weights, ops: Ops, row: Vec, state: Sequence[Vec]) -> StageResult:
    projected = ops.linear(weights["rnn_gru_input"], row[:-_FILTER_SIZE])
    return ops.concat(projected, row[-_FILTER_SIZE:]), []


def _run_convolution(
    weights: Weights, name: str, ops: Ops, row: Vec, state: Sequence[Vec]
) -> StageResult:
    x = row[:-_FILTER_SIZE]
    window = ops.concat(state[0], x)
    output = equations.convolve(ops, weights, name, window)
    return ops.concat(output, row[-_FILTER_SIZE:]), [window[len(x) :]]


def _synthesize(ops: Ops, row: Vec, state: Sequence[Vec]) -> StageResult:
    delayed, *memories = state
    weighted, coefficients = row[:SUBFRAME_LENGTH] * delayed[-1:], delayed[: lpc.ORDER]
    samples, memories = equations.apply_synthesis_filters(ops, weighted, coefficients, memories)
    return ops.clip(samples, -1, 1), [row[SUBFRAME_LENGTH:], *memories]


def _build_subframe_stages(weights: Weights) -> list[Stage]:
    input_state = LANES, (layers.INPUT_TAPS - 1) * INPUT_SIZE
    stages = [
        Stage(partial(_run_input_layer, weights), _ROW_SIZE, input_state),
        Stage(partial(_project_gru_input, weights), HIDDEN_SIZE + _FILTER_SIZE),
        Stage(partial(_run_gru, weights), 3 * HIDDEN_SIZE + _FILTER_SIZE, (HIDDEN_SIZE,)),
    ]
    for name in layers.CONVOLUTIONS:
        window_size = layers.SHAPES[f"{name}_fc_0"][0]
        width = window_size // layers.CONVOLUTION_TAPS
        function = partial(_run_convolution, weights, name)
        stages.append(Stage(function, width + _FILTER_SIZE, (window_size - width,)))
    filter_state = _FILTER_SIZE, LANES, lpc.ORDER, LANES
    return [*stages, Stage(_synthesize, SUBFRAME_LENGTH + _FILTER_SIZE, filter_state)]


class Fwgan:
    def __init__(self, weights: Weights, backend: Backend) -> None:
        self.stages = _build_subframe_stages(weights)
        frame_stage = Stage(partial(_process_frame, weights), FEATURE_COUNT + LANES)
        context_stage = Stage(partial(_encode_context, weights), CONTEXT_LENGTH + _FILTER_SIZE)
        self.frame_program, self.context_program = backend([frame_stage]), backend([context_stage])
        self.subframe_program = backend(self.stages)

    def stream(self, after: ArrayLike | None = None) -> Stream:
        return Stream(self, validate_previous_samples(after, CONTEXT_LENGTH))


class Stream:
    def __init__(self, vocoder: Fwgan, context: Floats) -> None:
        self._vocoder, self._context = vocoder, context
        self._state, self._started = create_state(vocoder.stages), False

    def push(self, features: Floats, *, last: bool = False) -> Floats:
        """Map `features` [n, 20] to samples, 160 per frame. Until `last`, output lags by 40."""
        frames = np.ones((len(features), FEATURE_COUNT + LANES), np.float32)
        frames[:, :FEATURE_COUNT] = features
        frames[:, FEATURE_COUNT] = 1 / compute_periods(features, _MAX_PERIOD)
        rows = self._vocoder.frame_program.run(frames, create_state([])).reshape(-1, _ROW_SIZE)
        if len(rows) and not self._started:
            self._initialize_state(rows[:1])
            rows = rows[1:]
        if last and self._started:
            rows = np.concatenate([rows, np.zeros((1, _ROW_SIZE), np.float32)])
        return self._vocoder.subframe_program.run(rows, self._state)

    def _initialize_state(self, row: Floats) -> None:
        """Fill the input layer from the first `row`, and all later layers from the context."""
        self._vocoder.subframe_program.run(row, self._state)
        inputs = np.concatenate([self._context[None], row[:, -_FILTER_SIZE:]], axis=1)
        states = self._vocoder.context_program.run(inputs, create_state([]))
        self._state[-len(states) :] = states
        self._started = True
