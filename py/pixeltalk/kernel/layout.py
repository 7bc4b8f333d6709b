"""The static memory layout and the function table of a module under construction."""

import struct

from pixeltalk.kernel import matvec, wasm
from pixeltalk.kernel.matrix import Matrix


class ModuleLayout:
    def __init__(self) -> None:
        self.size = 0
        self.contents: list[tuple[int, bytes]] = []  # (address, data) to write at instantiation
        self.functions: list[wasm.Function] = []
        self._splat_addresses: dict[float, int] = {}
        self._matrix_addresses: dict[tuple[Matrix, matvec.Product], int] = {}
        self._function_indices: dict[tuple[matvec.Product, int], int] = {}

    def reserve(self, size: int) -> int:
        """Allocate `size` bytes, rounded up to 16 for a loop's last store. Return the address."""
        address = self.size
        self.size += -(-size // 16) * 16
        return address

    def store(self, content: bytes) -> int:
        address = self.reserve(len(content))
        self.contents.append((address, content))
        return address

    def store_splat(self, value: float) -> int:
        """Return the address of `value` in 4 lanes. V8 loads it faster than `v128.const`."""
        if value not in self._splat_addresses:
            self._splat_addresses[value] = self.store(struct.pack("<f", value) * 4)
        return self._splat_addresses[value]

    def add_function(self, function: wasm.Function) -> int:
        self.functions.append(function)
        return len(self.functions) - 1

    def add_matrix(self, matrix: Matrix, product: matvec.Product) -> tuple[int, int]:
        """Return the address of the packed `matrix` and the index of its product function."""
        variant = product, matvec.compute_tiling(matrix.values.shape[1], product)[0]
        if (matrix, product) not in self._matrix_addresses:
            packed = matvec.pack_weights(matrix, *variant)
            self._matrix_addresses[matrix, product] = self.store(packed)
        if variant not in self._function_indices:
            self._function_indices[variant] = self.add_function(matvec.build_function(*variant))
        return self._matrix_addresses[matrix, product], self._function_indices[variant]
