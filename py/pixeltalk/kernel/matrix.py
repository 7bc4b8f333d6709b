"""Weight matrices, as floats or as int8 with a scale for each output."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

# x86 adds each pair of byte products in 16 bits, and inputs reach 254: 129 * 254 < 2**15.
PAIR_LIMIT = 129


@dataclass(frozen=True, eq=False)
class Matrix:
    values: NDArray[np.float32] | NDArray[np.int8]  # [input_size, output_size]
    scales: NDArray[np.float32] | None = None  # [output_size], for int8 values

    @cached_property
    def floats(self) -> NDArray[np.float32]:
        floats = self.values.astype(np.float32)
        return floats if self.scales is None else floats * self.scales

    def quantized(self) -> Matrix:
        """Return int8 values with the smallest scales at which no adjacent pair saturates."""
        if self.scales is not None:
            return self
        weights = self.floats
        pairs = np.abs(weights[0::2] + weights[1::2]).max(axis=0)
        scales = np.maximum(np.abs(weights).max(axis=0) / 127, pairs / PAIR_LIMIT)
        scales = np.maximum(scales, 1e-20)
        # The factor below 1 prevents a pair of exact halves from both rounding up.
        return Matrix(np.rint(weights / scales * (1 - 1e-6)).astype(np.int8), scales)


type Weights = Mapping[str, Matrix]  # biases and embeddings are matrices too
