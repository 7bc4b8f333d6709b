"""Whether some weights make a FARGAN. Its widths may differ from Opus's, but must fit together."""

from collections.abc import Callable

from pixeltalk.errors import ModelError
from pixeltalk.kernel.matrix import Weights
from pixeltalk.vocoders.fargan import MAX_PERIOD
from pixeltalk.vocoders.opus_features import FEATURE_COUNT, HOP_LENGTH, MIN_PERIOD, SUBFRAME_LENGTH
from pixeltalk.vocoders.weight_limits import find_matrix_error

_MARGIN_SAMPLES = 4  # samples around the predicted step


def _infer_shapes(weights: Weights) -> dict[str, tuple[int, int]]:
    """Each layer's inputs and outputs, as they follow from the widths of a few."""
    layers = "pitch_embedding dense1 conv frame_glu glu1 glu2 glu3 skip_glu".split()
    embedding, dense, conv, first, *grus, skip = (weights[name].values.shape[1] for name in layers)
    cond, feedback = len(weights["cond_gain"].values), 2 * SUBFRAME_LENGTH
    shapes = {
        "pitch_embedding": (MAX_PERIOD + 1 - MIN_PERIOD, embedding),
        "dense1": (FEATURE_COUNT + embedding, dense),
        "conv": (3 * dense, conv),
        "dense2": (conv, cond * HOP_LENGTH // SUBFRAME_LENGTH),
        "cond_gain": (cond, 1),
        "cond_gain_bias": (1, 1),
        "frame_conv": (2 * (cond + feedback + _MARGIN_SAMPLES), first),
        "frame_glu": (first, first),
        "pitch_gain": (first, 4),
        "pitch_gain_bias": (1, 4),
    }
    for number, (inputs, size) in enumerate(zip([first, *grus], grus, strict=False), 1):
        shapes[f"gru{number}_input"] = inputs + feedback, 3 * size
        shapes[f"gru{number}_state"] = size, 3 * size
        shapes[f"glu{number}"] = size, size
    shapes["skip_dense"] = sum(grus) + first + feedback, skip
    return shapes | {"skip_glu": (skip, skip), "signal_out": (skip, SUBFRAME_LENGTH)}


def validate_weights(weights: Weights, get_file_name: Callable[[str], str]) -> Weights:
    for layer, shape in _infer_shapes(weights).items():
        if error := find_matrix_error(weights[layer], shape):
            file_name = get_file_name(layer)
            raise ModelError(f"the weights in {file_name} do not fit FARGAN: {layer} {error}")
    return weights
