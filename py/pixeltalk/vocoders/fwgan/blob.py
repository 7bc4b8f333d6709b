"""Parses Opus's "DNNw" weight blobs: a sequence of named arrays, each with a 64-byte header."""

import struct

import numpy as np
from numpy.typing import NDArray

from pixeltalk.errors import ModelError
from pixeltalk.kernel.matrix import Matrix, Weights
from pixeltalk.vocoders.fwgan.layers import CONTEXT_LAYERS, SHAPES, UPSAMPLER
from pixeltalk.vocoders.opus_features import PITCH_INDEX
from pixeltalk.vocoders.weight_limits import MAX_MAGNITUDE, are_bounded, can_saturate

HEADER = struct.Struct("<4s4i44s")  # magic, version, type, size, padded size, name
MAGIC, FLOAT, INT8 = b"DNNw", 0, 3
BLOCK_SHAPE = 8, 4  # int8 weights come in blocks of this many outputs and inputs
# Indices of the zero rows that are inserted to fill SIMD lanes; a blob omits them.
PADDING = {UPSAMPLER: (PITCH_INDEX,), CONTEXT_LAYERS[0]: (1, 2, 3)}

type _Records = dict[str, tuple[int, memoryview]]  # name: (type_id, payload)


def _parse_records(blob: bytes) -> _Records:
    if not blob.startswith(MAGIC):
        raise ModelError("the FWGAN weights are not an Opus blob, which starts with DNNw")
    records: _Records = {}
    offset = 0
    while (start := offset + HEADER.size) <= len(blob):
        magic, version, type_id, size, padded_size, name = HEADER.unpack_from(blob, offset)
        if magic != MAGIC or not 0 < size <= padded_size or name[-1]:
            raise ModelError(f"the FWGAN weights have a damaged header at byte {offset}")
        if version:
            raise ModelError(f"the FWGAN weights have format version {version}; expected 0")
        payload, offset = memoryview(blob)[start : start + size], start + padded_size
        records.setdefault(name.split(b"\0")[0].decode("latin-1"), (type_id, payload))
    if offset != len(blob):
        raise ModelError(f"the FWGAN weights are truncated at byte {len(blob)}")
    return records


def _get_payload(records: _Records, name: str, type_id: int, size: int) -> memoryview:
    if name not in records:
        raise ModelError(f"the blob lacks {name}, so it does not hold FWGAN's weights")
    actual_type, payload = records[name]
    if (actual_type, len(payload)) != (type_id, size):
        actual = f"{len(payload)} bytes of type {actual_type}"
        raise ModelError(f"{name} has {actual}; expected {size} bytes of type {type_id}")
    return payload


def _read_floats(records: _Records, name: str, count: int) -> NDArray[np.float32]:
    values = np.frombuffer(_get_payload(records, name, FLOAT, 4 * count), "<f4")
    if not are_bounded(values):
        raise ModelError(f"{name} has non-finite values or magnitudes of {MAX_MAGNITUDE:g} or more")
    return values


def _read_matrix(records: _Records, layer: str) -> Matrix:
    padding = PADDING.get(layer, ())
    input_size, output_size = SHAPES[layer]
    if f"{layer}_bias" in records and _read_floats(records, f"{layer}_bias", output_size).any():
        raise ModelError(f"{layer} has a nonzero bias; FWGAN's layers have none")
    if padding or f"{layer}_weights_float" in records or f"{layer}_weights_int8" not in records:
        rows = [row for row in range(input_size) if row not in padding]
        stored = _read_floats(records, f"{layer}_weights_float", len(rows) * output_size)
        floats = np.zeros((input_size, output_size), np.float32)
        floats[rows] = stored.reshape(-1, output_size)
        return Matrix(floats)
    payload = _get_payload(records, f"{layer}_weights_int8", INT8, input_size * output_size)
    blocks = np.frombuffer(payload, np.int8).reshape(-1, input_size // BLOCK_SHAPE[1], *BLOCK_SHAPE)
    values = blocks.transpose(1, 3, 0, 2).reshape(input_size, output_size)
    matrix = Matrix(values, 127 * _read_floats(records, f"{layer}_scale", output_size))
    return Matrix(matrix.floats) if can_saturate(matrix) else matrix


def parse_blob(blob: bytes) -> Weights:
    """As in Opus, the first record with a name is used, and float32 takes priority over int8."""
    records = _parse_records(blob)
    return {layer: _read_matrix(records, layer) for layer in SHAPES}
