"""Weight initialization, and the fixed weights of the noise generator."""

import numpy as np
import torch

from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders.fwgan import layers
from pixeltalk.vocoders.fwgan.layers import HIDDEN_SIZE, INPUT_SIZE, SHAPES
from pixeltalk.vocoders.opus_features import FEATURE_COUNT, SUBFRAME_LENGTH

_NOISE_UNITS, _BIAS_UNITS = 48, 4  # the first units of the GRU, and of the layer before it
TRAINABLE_MASK = torch.arange(HIDDEN_SIZE) >= _NOISE_UNITS
_CURRENT_OFFSET = (layers.INPUT_TAPS - 2) * INPUT_SIZE  # the last tap is lookahead
_OUTPUT_LEVEL = 0.005  # weighted speech over its gain has an RMS of about 0.002
_FEATURE_STDS = np.array([9, 3, 1.6, 1.2, 1.2, 1, 1, *[0.7] * (FEATURE_COUNT - 8), 0.25])
_LOG_NORM_STD = 16

# weight = parameter * scale, so that one learning rate suits all layers.
SCALES = {
    layers.UPSAMPLER: 1 / _FEATURE_STDS[:, None],
    "cont_net_0": np.array([1 / _LOG_NORM_STD, 0, 0, 0, *[1] * layers.CONTEXT_LENGTH])[:, None],
    "fwc7_fc_0": np.array(_OUTPUT_LEVEL),
    "fwc7_fc_1_gate": np.array(1 / _OUTPUT_LEVEL),
}


def _sample_orthogonal(rng: np.random.Generator, inputs: int, outputs: int) -> Floats:
    """Return a random orthogonal matrix [inputs, outputs], scaled to preserve variance."""
    tall = np.linalg.qr(rng.normal(size=(max(inputs, outputs), min(inputs, outputs))))[0]
    values = tall if inputs >= outputs else tall.T * (outputs / inputs) ** 0.5
    return np.ascontiguousarray(values, np.float32)


def create_trainable_weights(rng: np.random.Generator) -> dict[str, Floats]:
    """Return weights that preserve variance across layers and produce edges at pitch pulses."""
    weights = {name: _sample_orthogonal(rng, *shape) * 0.7 for name, shape in SHAPES.items()}
    for name in layers.CONVOLUTIONS:
        matrix = weights[f"{name}_fc_0"]
        width = len(matrix) // layers.CONVOLUTION_TAPS
        matrix[-width:] = _sample_orthogonal(rng, width, matrix.shape[1]) * 2.3
        weights[f"{name}_cont_fc_0"] *= 0.2
    weights["fwc1_fc_0"][-HIDDEN_SIZE:] *= 1.5
    weights["fwc1_fc_0"].reshape(-1, HIDDEN_SIZE, HIDDEN_SIZE)[:, :_NOISE_UNITS] *= 0.2
    candidate = _sample_orthogonal(rng, HIDDEN_SIZE, HIDDEN_SIZE) * 3
    weights["rnn_gru_input"][:, 2 * HIDDEN_SIZE :] = candidate
    weights["rnn_gru_input"][:_BIAS_UNITS, :HIDDEN_SIZE] = -1.5  # the update gates start open
    weights["rnn_gru_recurrent"] *= 0.3
    first, gate = weights["feat_in_conv1_conv"], weights["feat_in_nl1_gate"]
    first.reshape(-1, INPUT_SIZE, HIDDEN_SIZE)[:, : 2 * SUBFRAME_LENGTH] *= 0.3
    first.reshape(-1, INPUT_SIZE, HIDDEN_SIZE)[:, 2 * SUBFRAME_LENGTH :] *= 2
    gate *= 0.3
    for sample in range(SUBFRAME_LENGTH):
        cosine, sharp, soft = _BIAS_UNITS + sample + SUBFRAME_LENGTH * np.arange(3)
        first[:, [cosine, sharp, soft]] *= 0.1
        first[_CURRENT_OFFSET + SUBFRAME_LENGTH + sample, cosine] = 2
        for unit, slope in ((sharp, 12), (soft, 4)):
            first[_CURRENT_OFFSET + sample, unit] = slope
            gate[unit] *= 0.1
            gate[cosine, unit] = 2.5
    return weights


def create_fixed_weights(rng: np.random.Generator) -> dict[str, Floats]:
    """Return the weights of a noise generator: GRU units with chaotic recurrent dynamics.

    Their gates need a bias, which FWGAN lacks. The sum of four input-layer units, which rectify
    the pitch's sine and cosine, approximates one. NaN marks a trainable weight.
    """
    names = "feat_in_conv1_conv feat_in_nl1_gate rnn_cont_fc_0 rnn_gru_input rnn_gru_recurrent"
    weights = {name: np.full(SHAPES[name], np.nan, np.float32) for name in names.split()}
    first, gate, initial_state, *gru_weights = weights.values()
    first[:, :_BIAS_UNITS] = gate[:, :_BIAS_UNITS] = initial_state[:, :_NOISE_UNITS] = 0
    first[_CURRENT_OFFSET, :2] = first[_CURRENT_OFFSET + SUBFRAME_LENGTH, 2:_BIAS_UNITS] = 4, -4
    gate[:_BIAS_UNITS, :_BIAS_UNITS] = 2 * np.eye(_BIAS_UNITS)
    gru_input, gru_state = (
        matrix.reshape(HIDDEN_SIZE, 3, HIDDEN_SIZE)[..., :_NOISE_UNITS] for matrix in gru_weights
    )
    gru_input[:] = gru_state[:] = 0
    gru_input[:_BIAS_UNITS, 0], gru_input[:_BIAS_UNITS, 1] = -5, 5
    gru_input[:_BIAS_UNITS, 2] = rng.normal(0, 0.5, (_BIAS_UNITS, _NOISE_UNITS))
    gru_state[:_NOISE_UNITS, 2] = _sample_orthogonal(rng, _NOISE_UNITS, _NOISE_UNITS) * 4
    return weights
