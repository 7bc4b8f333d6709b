"""A vocoder's weights as one file: NumPy arrays, one after another, in a known order."""

import math
import re
from collections.abc import Sequence
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixeltalk.errors import ModelError
from pixeltalk.kernel.matrix import Matrix, Weights

_ARRAY_HEADER = (
    rb"(?s)\x93NUMPY\x01\x00..\{'descr': '(<f4|\|i1)', 'fortran_order': (True|False), "
    rb"'shape': \((\d{1,9}),(?: (\d{1,9}))?\), \} *\n"
)


class PackedFormat(NamedTuple):
    """The file holds each float matrix, then each int8 matrix followed by its scales."""

    file_name: str
    float_layers: Sequence[str]
    int8_layers: Sequence[str]

    def pack(self, weights: Weights) -> bytes:
        file, matrices = BytesIO(), [weights[layer] for layer in self.float_layers]
        for matrix in matrices + [weights[layer].quantized() for layer in self.int8_layers]:
            for array in (matrix.values, matrix.scales):
                if array is not None:
                    np.save(file, array)
        return file.getvalue()

    def unpack(self, content: bytes) -> Weights:
        offset = 0

        def read_array(layer: str, dtype: str, axis_count: int) -> NDArray[Any]:
            """np.load would take other formats too, and allocate whatever a header declares."""
            nonlocal offset
            header = re.compile(_ARRAY_HEADER).match(content, offset)
            shape = [int(size) for size in header.group(3, 4) if size] if header else []
            if not header or header[1].decode() != dtype or len(shape) != axis_count or 0 in shape:
                raise ModelError(
                    f"{self.file_name} is damaged: it lacks the weights of {layer} at byte {offset}"
                )
            offset = header.end() + math.prod(shape) * np.dtype(dtype).itemsize
            if offset > len(content):
                raise ModelError(f"{self.file_name} is cut short in the weights of {layer}")
            values = np.frombuffer(content, dtype, math.prod(shape), header.end())
            return values.reshape(shape, order="F" if header[2] == b"True" else "C")

        weights = {layer: Matrix(read_array(layer, "<f4", 2)) for layer in self.float_layers}
        for layer in self.int8_layers:
            weights[layer] = Matrix(read_array(layer, "|i1", 2), read_array(layer, "<f4", 1))
        return weights
