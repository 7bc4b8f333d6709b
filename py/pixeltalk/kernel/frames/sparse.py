"""Constant linear maps with a few terms for each output: interpolation, and the ends of an FFT."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixeltalk.kernel import wasm
from pixeltalk.kernel.ops import Floats
from pixeltalk.kernel.wasm import get_local, load, memory_op


class SparseMap(NamedTuple):
    """output[i] = the sum over t of weights[i, t] * input[indices[i, t]]"""

    indices: NDArray[np.intp]
    weights: NDArray[Any]

    def pack(self) -> bytes:
        offsets, weights = 16 * self.indices.astype(np.int32), self.weights.astype(np.float32)
        return np.stack([offsets, weights.view(np.int32)], axis=2).tobytes()


def build_interpolation(positions: Floats, input_size: int) -> SparseMap:
    if not 0 <= (low := positions.min()) <= (high := positions.max()) <= input_size - 1:
        raise ValueError(f"positions must be from 0 to {input_size - 1}; got {low} to {high}")
    lower = np.minimum(positions.astype(np.intp), input_size - 2)
    fractions = positions - lower
    return SparseMap(lower[:, None] + [0, 1], np.column_stack([1 - fractions, fractions]))


def build_function(term_count: int) -> wasm.Function:
    """Parameters: the addresses of a packed map, inputs, outputs, outputs' end."""
    table, inputs, outputs, outputs_end = range(4)
    body = get_local(outputs)
    for term in range(term_count):
        body += load(table, 8 * term, wasm.I32_LOAD) + get_local(inputs) + wasm.I32_ADD
        body += memory_op(wasm.LOAD, 0) + load(table, 8 * term + 4, wasm.LOAD_SPLAT) + wasm.MUL
        body += wasm.ADD if term else b""
    body += memory_op(wasm.STORE, 0) + wasm.increment_local(table, 8 * term_count)
    code = wasm.build_loop(body, outputs, 16, get_local(outputs_end))
    return wasm.Function(code, parameter_count=4)
