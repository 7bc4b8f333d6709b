"""The operations available to a vocoder's equations, and the backend interface."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pixeltalk.kernel.matrix import Matrix

type Floats = NDArray[np.float32]
LANES = 4  # floats per SIMD vector; scalars are padded to this before concatenation


class Vec(Protocol):
    """A float32 vector of fixed length. One of length 1 broadcasts."""

    def __len__(self) -> int: ...
    def __getitem__(self, part: slice, /) -> Vec: ...
    def __add__(self, other: Vec | float, /) -> Vec: ...
    def __sub__(self, other: Vec | float, /) -> Vec: ...
    def __mul__(self, other: Vec | float, /) -> Vec: ...
    def __truediv__(self, other: Vec | float, /) -> Vec: ...


class NetworkOps(Protocol):
    """The subset that FARGAN uses, which its ONNX backend also implements."""

    def constant(self, values: Floats) -> Vec: ...
    def concat(self, *parts: Vec) -> Vec: ...
    def clip(self, x: Vec, low: float, high: float) -> Vec: ...
    def tanh(self, x: Vec) -> Vec: ...
    def sigmoid(self, x: Vec) -> Vec: ...
    def exp(self, x: Vec) -> Vec: ...

    def gather(self, x: Vec, indices: Vec) -> Vec:
        """`x[indices]`. `indices` holds integral floats, which are clamped to the bounds of `x`."""
        ...

    def linear(self, matrix: Matrix, x: Vec, *, fine: bool = False) -> Vec:
        """`x @ matrix`. For an int8 matrix, `x` must lie in [-1, 1]; `fine` keeps 15 bits of it."""
        ...


class Ops(NetworkOps, Protocol):
    def log(self, x: Vec) -> Vec: ...
    def sqrt(self, x: Vec) -> Vec: ...
    def rint(self, x: Vec) -> Vec: ...
    def sum(self, x: Vec) -> Vec: ...

    def sine(self, turns: Vec) -> Vec:
        """sin(2 pi turns)."""
        ...

    def all_pole(self, x: Vec, coefficients: Vec, history: Vec) -> Vec:
        """y[n] = x[n] - sum(coefficients[j] y[n - 1 - j]). `history` is y[-len(coefficients):0]."""
        ...


type StageResult = tuple[Vec, Sequence[Vec]]  # the output and the new state


class Stage(NamedTuple):
    """A function applied to each input row: (ops, row [width], state) to (output, new state).

    A stage's outputs are concatenated and reshaped to [-1, width] as the next stage's rows.
    """

    function: Callable[[Ops, Vec, Sequence[Vec]], StageResult]
    width: int
    state_sizes: tuple[int, ...] = ()


class Program(Protocol):
    """Compiled stages. Callers own the state, so one program serves many streams."""

    def run(self, rows: Floats, state: Floats) -> Floats:
        """Map `rows` [row_count, width] to the last stage's outputs, flat. Mutates `state`."""
        ...


type Backend = Callable[[Sequence[Stage]], Program]


def create_state(stages: Sequence[Stage]) -> Floats:
    return np.zeros(sum(sum(stage.state_sizes) for stage in stages), np.float32)


def arange(count: int, start: int = 0) -> Floats:
    return np.arange(start, start + count, dtype=np.float32)
