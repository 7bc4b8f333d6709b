"""Model weights, stored as int8 with a scale for each row.

A file is one JSON line with each array's name, dtype and shape, followed by the arrays' bytes.
In Pyodide it loads several times faster than an .npz, which shortens the time to first audio.
"""

import json
from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float32]
type Arrays = Mapping[str, NDArray[Any]]


def quantize_arrays(weights: Mapping[str, Floats]) -> dict[str, NDArray[Any]]:
    arrays: dict[str, NDArray[Any]] = {}
    for name, values in weights.items():
        scale = (np.abs(values).max(-1, keepdims=True) / 127 + 1e-6).astype(np.float16)
        arrays[name] = (values / scale).round().clip(-127, 127).astype(np.int8)
        arrays[f"{name}_scale"] = scale
    return arrays


def dequantize_arrays(arrays: Arrays) -> dict[str, Floats]:
    names = [name.removesuffix("_scale") for name in arrays if name.endswith("_scale")]
    return {name: arrays[name] * arrays[f"{name}_scale"].astype(np.float32) for name in names}


def dump_arrays(arrays: Arrays) -> bytes:
    header = [(name, array.dtype.str, array.shape) for name, array in arrays.items()]
    return b"".join([json.dumps(header).encode(), b"\n", *(a.tobytes() for a in arrays.values())])


def load_arrays(data: bytes) -> Arrays:
    arrays, offset = {}, data.index(b"\n") + 1
    for name, dtype, shape in json.loads(data[:offset]):
        arrays[name] = np.frombuffer(data, dtype, prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes
    return arrays
