"""Traced vectors. Their arithmetic operators build an expression graph."""

from collections.abc import Sequence
from typing import Any

from pixeltalk.kernel import wasm


class Traced:
    """A vector: stored at `address`, a slice, a concatenation of `parts`, or an expression."""

    __slots__ = ("address", "operands", "operator", "parts", "size", "slice_of")
    scalar_size = 1  # a vector of this many floats broadcasts

    def __init__(
        self,
        size: int,
        address: int | None = None,
        slice_of: tuple[Traced, int] | None = None,
        parts: Sequence[Traced] = (),
        operator: bytes = b"",
        operands: Sequence[Traced | float] = (),
    ) -> None:
        if size != 1 and (size < 1 or size % 4):
            raise ValueError(f"size must be 1 or a positive multiple of 4; got {size}")
        self.size, self.address, self.slice_of, self.parts = size, address, slice_of, parts
        self.operator, self.operands = operator, operands

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, part: slice) -> Traced:
        start, stop, _ = part.indices(self.size)
        return Traced(stop - start, slice_of=(self, start))

    def __add__(self, other: Any) -> Traced:
        return combine(wasm.ADD, self, other)

    def __sub__(self, other: Any) -> Traced:
        return combine(wasm.SUB, self, other)

    def __mul__(self, other: Any) -> Traced:
        return combine(wasm.MUL, self, other)

    def __truediv__(self, other: Any) -> Traced:
        return combine(wasm.DIV, self, other)


def combine(operator: bytes, *operands: Traced | float) -> Traced:
    vectors = [operand for operand in operands if isinstance(operand, Traced)]
    traced_type, sizes = type(vectors[0]), {vector.size for vector in vectors}
    if len(sizes - {traced_type.scalar_size}) > 1:
        raise ValueError(f"operand sizes must match or broadcast; got {sorted(sizes)}")
    return traced_type(max(sizes), operator=operator, operands=operands)
