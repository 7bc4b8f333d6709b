"""The limits that the kernel's arithmetic imposes on vocoder weights."""

import numpy as np
from numpy.typing import NDArray

from pixeltalk.kernel.matrix import PAIR_LIMIT, Matrix
from pixeltalk.kernel.ops import LANES

_MAX_INPUT_SIZE = 1024  # more could overflow an int8 product's sum
MAX_MAGNITUDE = 1e6  # exclusive; keeps float32 sums from overflowing


def are_bounded(values: NDArray[np.float32] | NDArray[np.int8]) -> bool:
    return bool((np.abs(values) < MAX_MAGNITUDE).all())


def can_saturate(matrix: Matrix) -> bool:
    """Return whether the sum of two adjacent int8 weights exceeds PAIR_LIMIT in magnitude."""
    if matrix.scales is None:
        return False
    pairs = matrix.values[0::2].astype(np.int16) + matrix.values[1::2]
    return bool(np.abs(pairs).max() > PAIR_LIMIT)


def find_matrix_error(matrix: Matrix, shape: tuple[int, int]) -> str:
    """Return why the kernel cannot use `matrix` as one of `shape`, or "". One row is a vector."""
    values, scales = matrix.values, matrix.scales
    if values.shape != shape:
        return f"has the shape {values.shape}, where the other layers call for {shape}"
    if shape[0] > _MAX_INPUT_SIZE:
        return f"has {shape[0]} inputs, and the limit is {_MAX_INPUT_SIZE}"
    if shape[0] % LANES and (shape[0] > 1 or scales is not None):
        return f"has {shape[0]} inputs, which is not a multiple of {LANES}"
    if scales is not None and len(scales) != shape[1]:
        return f"has {len(scales)} scales for {shape[1]} outputs"
    if not are_bounded(values if scales is None else scales):
        return "holds values that are far too large, or not numbers"
    if can_saturate(matrix):
        return "has pairs of int8 weights whose sum would saturate"
    return ""
