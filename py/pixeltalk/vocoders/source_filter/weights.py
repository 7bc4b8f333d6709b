"""The source-filter vocoder's weights: their shapes, and their file in a model's directory."""

from pixeltalk.errors import ModelError
from pixeltalk.kernel.matrix import Weights
from pixeltalk.vocoders.base import SOURCE_FILTER_FILE
from pixeltalk.vocoders.packing import PackedFormat
from pixeltalk.vocoders.source_filter import equations
from pixeltalk.vocoders.source_filter.equations import BLOCKS, HIDDEN_SIZE, WIDTH, WINDOW_SIZE
from pixeltalk.vocoders.weight_limits import find_matrix_error

_CONTROL_COUNT = sum(equations.CONTROL_SIZES.values())
_VECTOR_SIZES = {
    "window_mean": WINDOW_SIZE,
    "window_scale": WINDOW_SIZE,
    **{f"{block}_tap{tap}": WIDTH for block in BLOCKS for tap in range(equations.TAP_COUNT)},
    **{f"{block}_expand_bias": HIDDEN_SIZE for block in BLOCKS},
    **{f"{block}_project_bias": WIDTH for block in BLOCKS},
    "output_bias": _CONTROL_COUNT,
}
_MATRIX_SHAPES = {
    "input": (WINDOW_SIZE + equations.LATENT_NOISE_SIZE, WIDTH),
    **{f"{block}_expand": (WIDTH, HIDDEN_SIZE) for block in BLOCKS},
    **{f"{block}_project": (HIDDEN_SIZE, WIDTH) for block in BLOCKS},
    "output": (WIDTH, _CONTROL_COUNT),
}
# "voices" has a row for each voice, padded with zeros to a multiple of four.
FORMAT = PackedFormat(SOURCE_FILTER_FILE, [*_VECTOR_SIZES], [*_MATRIX_SHAPES, "voices"])


def unpack_weights(content: bytes) -> Weights:
    weights = FORMAT.unpack(content)
    shapes = {layer: (1, size) for layer, size in _VECTOR_SIZES.items()} | _MATRIX_SHAPES
    for layer, shape in {**shapes, "voices": (len(weights["voices"].values), WIDTH)}.items():
        if error := find_matrix_error(weights[layer], shape):
            raise ModelError(f"{FORMAT.file_name} does not fit the vocoder: {layer} {error}")
    return weights
