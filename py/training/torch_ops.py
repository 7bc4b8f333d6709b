"""The vocoders' operations on PyTorch, so that training runs the equations that are shipped."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from pixeltalk.kernel.matrix import Matrix, Weights
from pixeltalk.kernel.ops import Floats


class Batched:
    """Many vectors as one: the last axis is the vector, and the others broadcast."""

    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor

    def __len__(self) -> int:
        return int(self.tensor.shape[-1])

    def __getitem__(self, part: slice) -> Batched:
        return Batched(self.tensor[..., part])

    def __add__(self, other: Any) -> Batched:
        return Batched(self.tensor + getattr(other, "tensor", other))

    def __sub__(self, other: Any) -> Batched:
        return Batched(self.tensor - getattr(other, "tensor", other))

    def __mul__(self, other: Any) -> Batched:
        return Batched(self.tensor * getattr(other, "tensor", other))

    def __truediv__(self, other: Any) -> Batched:
        return Batched(self.tensor / getattr(other, "tensor", other))


class TorchMath:
    """The operations that need no weights and no state."""

    def concat(self, *parts: Any) -> Batched:
        leading = max((part.tensor.shape[:-1] for part in parts), key=len)
        return Batched(torch.cat([part.tensor.expand(*leading, -1) for part in parts], -1))

    def clip(self, x: Any, low: float, high: float) -> Batched:
        return Batched(x.tensor.clamp(low, high))

    def tanh(self, x: Any) -> Batched:
        return Batched(x.tensor.tanh())

    def sigmoid(self, x: Any) -> Batched:
        return Batched(x.tensor.sigmoid())

    def exp(self, x: Any) -> Batched:
        return Batched(x.tensor.exp())

    def log(self, x: Any) -> Batched:
        return Batched(x.tensor.log())

    def sqrt(self, x: Any) -> Batched:
        return Batched(x.tensor.sqrt())

    def rint(self, x: Any) -> Batched:
        return Batched(x.tensor.round())

    def sum(self, x: Any) -> Batched:
        return Batched(x.tensor.sum(-1, keepdim=True))

    def sine(self, turns: Any) -> Batched:
        return Batched((2 * torch.pi * turns.tensor).sin())


class TorchOps(TorchMath):
    """Stands `tensors` in for the matrices of `net` that have their names."""

    def __init__(self, net: Weights, tensors: Mapping[str, Tensor]) -> None:
        self._tensors = {net[name]: tensor for name, tensor in tensors.items()}

    def constant(self, values: Floats) -> Batched:
        return Batched(torch.from_numpy(values).reshape(-1))

    def all_pole(self, x: Any, coefficients: Any, earlier: Any) -> Batched:
        y, taps = earlier.tensor, coefficients.tensor.flip(-1)
        for sample in x.tensor.split(1, -1):
            feedback = (y[..., -len(coefficients) :] * taps).sum(-1, keepdim=True)
            y = torch.cat([y, sample - feedback], -1)
        return Batched(y[..., len(coefficients) :])

    def gather(self, x: Any, indices: Any) -> Batched:
        """The indices must be the same for every vector."""
        return Batched(x.tensor[..., indices.tensor.long().clamp(0, len(x) - 1)])

    def linear(self, matrix: Matrix, x: Any, *, fine: bool = False) -> Batched:
        return Batched(x.tensor @ self._tensors.get(matrix, torch.from_numpy(matrix.floats)))
