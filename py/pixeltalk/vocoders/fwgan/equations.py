"""FWGAN's equations, each for one frame or one subframe of 40 samples."""

import math
from collections.abc import Sequence

import numpy as np

from pixeltalk.kernel.matrix import Matrix, Weights
from pixeltalk.kernel.ops import LANES, Ops, Vec, arange
from pixeltalk.vocoders import lpc
from pixeltalk.vocoders.fwgan import layers
from pixeltalk.vocoders.opus_features import (
    BAND_COUNT,
    FEATURE_COUNT,
    PITCH_INDEX,
    PREEMPHASIS,
    SUBFRAME_LENGTH,
    VOICING_INDEX,
)

_WEIGHTING_GAMMA = 0.92
_MAX_FINE_WIDTH = 64  # layers this narrow carry the waveform, so 8-bit inputs would add noise


def _one_hot(ops: Ops, index: int, size: int = LANES) -> Vec:
    return ops.constant(np.eye(1, size, index, dtype=np.float32))


def compute_conditioning(ops: Ops, weights: Weights, features: Vec) -> Vec:
    """Map `features` [20] to [4 * CONDITION_SIZE]. Pitch is zeroed, since it enters as phase."""
    inputs = features - features * _one_hot(ops, PITCH_INDEX, FEATURE_COUNT)
    inputs = inputs + _one_hot(ops, VOICING_INDEX, FEATURE_COUNT) * 0.5
    return ops.tanh(ops.linear(weights[layers.UPSAMPLER], inputs))


def compute_gain(ops: Ops, features: Vec) -> Vec:
    return ops.exp(ops.clip(features[:1] * (0.5 * math.log(10) / math.sqrt(BAND_COUNT)), -30, 30))


def compute_weighting_filter(ops: Ops, features: Vec) -> Vec:
    """Return the coefficients [16] of A(z / 0.92). The network generates this filter's output."""
    coefficients = lpc.compute_coefficients(ops, features)
    return coefficients * ops.constant(_WEIGHTING_GAMMA ** arange(lpc.ORDER, 1))


def embed_phase(ops: Ops, phase: Vec, frequency: Vec) -> tuple[Vec, Vec]:
    """Return sines and cosines [80] and the next `phase` (turns). `frequency` is turns/sample."""
    turns = ops.constant(arange(SUBFRAME_LENGTH, 1)) * frequency + phase
    end = frequency * SUBFRAME_LENGTH + phase
    return ops.concat(ops.sine(turns), ops.sine(turns + 0.25)), end - ops.rint(end)


def apply_gate(ops: Ops, gate: Matrix, x: Vec, *, bounded: bool = False) -> Vec:
    """tanh(x) * sigmoid(x @ gate). For int8, `x` is scaled into [-1, 1] unless `bounded`."""
    if bounded or gate.scales is None:
        return ops.tanh(x) * ops.sigmoid(ops.linear(gate, x))
    square = x * x
    bound = ops.sqrt(ops.sqrt(ops.sum(square * square) + 1e-12))  # the 4-norm, >= max(abs(x))
    product = ops.linear(gate, x / bound, fine=len(x) <= _MAX_FINE_WIDTH)
    return ops.tanh(x) * ops.sigmoid(product * bound)


def apply_input_layer(ops: Ops, weights: Weights, window: Vec) -> Vec:
    """Map `window` [5 * INPUT_SIZE], five subframes' inputs with the oldest first, to [256]."""
    convolved = ops.linear(weights["feat_in_conv1_conv"], window)
    return apply_gate(ops, weights["feat_in_nl1_gate"], convolved)


def update_gru(ops: Ops, weights: Weights, from_input: Vec, hidden: Vec) -> Vec:
    """Return the next `hidden` [256]. `from_input` [768] is the input times `rnn_gru_input`."""
    size, from_state = len(hidden), ops.linear(weights["rnn_gru_recurrent"], hidden)
    gates = ops.sigmoid(from_input[: 2 * size] + from_state[: 2 * size])
    candidate = ops.tanh(from_input[2 * size :] + from_state[2 * size :] * gates[size:])
    return (hidden - candidate) * gates[:size] + candidate


def convolve(ops: Ops, weights: Weights, name: str, window: Vec) -> Vec:
    """Apply the gated convolution `name` to `window`: three subframes' inputs, oldest first."""
    fine = len(window) <= _MAX_FINE_WIDTH * layers.CONVOLUTION_TAPS
    convolved = ops.linear(weights[f"{name}_fc_0"], window, fine=fine)
    return apply_gate(ops, weights[f"{name}_fc_1_gate"], convolved)


def apply_weighting(ops: Ops, context: Vec, coefficients: Vec) -> Vec:
    """Filter `context` [320] with `coefficients` [16]. The first 16 outputs repeat the 17th."""
    weighted = context[lpc.ORDER :]
    for lag in range(1, lpc.ORDER + 1):
        weighted = weighted + context[lpc.ORDER - lag : -lag] * coefficients[lag - 1 : lag]
    return ops.gather(weighted, ops.constant(arange(layers.CONTEXT_LENGTH, -lpc.ORDER)))


def compute_initial_states(ops: Ops, weights: Weights, weighted: Vec) -> list[Vec]:
    """Map the `weighted` context [320] to the states of the GRU and of each convolution."""
    energy = ops.sum(weighted * weighted)
    log_norm = ops.log(ops.sqrt(energy) + 1e-7)
    x = ops.concat(_one_hot(ops, 0) * log_norm, weighted / ops.sqrt(energy + 1e-8))
    for name in layers.CONTEXT_LAYERS:
        x = ops.tanh(ops.linear(weights[name], x))
    names = "rnn", *layers.CONVOLUTIONS
    return [ops.tanh(ops.linear(weights[f"{name}_cont_fc_0"], x)) for name in names]


def preemphasize(x: Vec, count: int) -> Vec:
    """Return the last `count` samples of `x`, pre-emphasized."""
    return x[-count:] - x[-count - 1 : -1] * PREEMPHASIS


def apply_synthesis_filters(
    ops: Ops, weighted: Vec, coefficients: Vec, memories: Sequence[Vec]
) -> tuple[Vec, list[Vec]]:
    """Apply pre-emphasis, LPC synthesis and de-emphasis to [40]. `memories` are [4], [16], [4]."""
    emphasized = preemphasize(ops.concat(memories[0], weighted), SUBFRAME_LENGTH)
    filtered = ops.all_pole(emphasized, coefficients, memories[1])
    samples = ops.all_pole(filtered, _one_hot(ops, 0) * -PREEMPHASIS, memories[2])
    return samples, [weighted[-LANES:], filtered[-lpc.ORDER :], samples[-LANES:]]
