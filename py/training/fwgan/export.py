"""Serializes weights in the format of Opus's exporter."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pixeltalk.kernel.matrix import Matrix, Weights
from pixeltalk.vocoders.fwgan.blob import BLOCK_SHAPE, FLOAT, HEADER, INT8, MAGIC, PADDING
from pixeltalk.vocoders.fwgan.layers import INT8_LAYERS


def quantize_weights(weights: Weights) -> Weights:
    return {**weights, **{name: weights[name].quantized() for name in INT8_LAYERS}}


def _generate_arrays(layer: str, matrix: Matrix) -> Iterator[tuple[str, Any]]:
    output_size = matrix.values.shape[1]
    if matrix.scales is None:
        yield "weights_float", np.delete(matrix.values, list(PADDING.get(layer, ())), axis=0)
    else:
        height, width = BLOCK_SHAPE
        blocks = matrix.values.reshape(-1, width, output_size // height, height)
        yield "weights_int8", blocks.transpose(2, 0, 3, 1)
        yield "scale", matrix.scales / 127
        yield "subias", -matrix.floats.sum(axis=0)
    if not layer.startswith("rnn_gru"):
        yield "bias", np.zeros(output_size)


def _encode_record(name: str, array: Any) -> bytes:
    type_id = INT8 if array.dtype == np.int8 else FLOAT
    payload: bytes = array.astype("i1" if type_id == INT8 else "<f4").tobytes()
    padded = payload + bytes(-len(payload) % HEADER.size)
    return HEADER.pack(MAGIC, 0, type_id, len(payload), len(padded), name.encode()) + padded


def serialize_blob(weights: Weights) -> bytes:
    return b"".join(
        _encode_record(f"{layer}_{part}", array)
        for layer, matrix in weights.items()
        for part, array in _generate_arrays(layer, matrix)
    )
