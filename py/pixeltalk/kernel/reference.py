"""The NumPy backend: the reference implementation of each operation."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from pixeltalk.kernel.matrix import Matrix
from pixeltalk.kernel.ops import Floats, Stage


class NumpyMath:
    """Functions and sums work in float64, then round, so results do not depend on the BLAS."""

    def concat(self, *parts: Any) -> Any:
        return np.concatenate(parts)

    def clip(self, x: Any, low: float, high: float) -> Any:
        return np.minimum(np.maximum(x, low), high)

    def tanh(self, x: Any) -> Any:
        return np.tanh(x, dtype=np.float64).astype(np.float32)

    def sigmoid(self, x: Any) -> Any:
        return (np.tanh(x * 0.5, dtype=np.float64) * 0.5 + 0.5).astype(np.float32)

    def exp(self, x: Any) -> Any:
        return np.exp(x, dtype=np.float64).astype(np.float32)

    def log(self, x: Any) -> Any:
        return np.log(x, dtype=np.float64).astype(np.float32)

    def sqrt(self, x: Any) -> Any:
        return np.sqrt(x)

    def rint(self, x: Any) -> Any:
        return np.rint(x)

    def sum(self, x: Any) -> Any:
        return x.sum(axis=0, dtype=np.float64, keepdims=True).astype(np.float32)

    def sine(self, turns: Any) -> Any:
        return np.sin(2 * np.pi * turns.astype(np.float64)).astype(np.float32)


class NumpyOps(NumpyMath):
    def __init__(self) -> None:
        self._get_float64 = cache(lambda matrix: matrix.floats.astype(np.float64))

    def constant(self, values: Floats) -> Any:
        return values.reshape(-1)

    def all_pole(self, x: Any, coefficients: Any, history: Any) -> Any:
        y, taps = np.concatenate([history, x]), coefficients[::-1].astype(np.float64)
        for n in range(len(x)):
            y[n + len(taps)] -= y[n : n + len(taps)] @ taps
        return y[len(taps) :]

    def gather(self, x: Any, indices: Any) -> Any:
        return x.take(indices.astype(np.intp), mode="clip")

    def linear(self, matrix: Matrix, x: Any, *, fine: bool = False) -> Any:
        return (x @ self._get_float64(matrix)).astype(np.float32)


class NumpyProgram:
    def __init__(self, stages: Sequence[Stage]) -> None:
        self._stages, self._ops = stages, NumpyOps()

    def run(self, rows: Floats, state: Floats) -> Floats:
        start = 0
        for stage in self._stages:
            offsets = np.cumsum([start, *stage.state_sizes])
            slots = [state[low:high] for low, high in pairwise(offsets)]
            current: Sequence[Any] = [slot.copy() for slot in slots]
            outputs: list[Any] = [np.empty(0, np.float32)]
            row: Any
            for row in rows.reshape(-1, stage.width):
                output, current = stage.function(self._ops, row, current)
                outputs.append(output)
            for slot, value in zip(slots, current, strict=True):
                slot[:] = value
            rows, start = np.concatenate(outputs), offsets[-1]
        return rows
