"""Traces vector operations into WebAssembly code.

An expression is emitted as a loop only when its values are needed in memory, so a GRU update
fuses into one loop. All addresses and lengths are static.
"""

from typing import Any

import numpy as np

from pixeltalk.kernel import matvec, wasm
from pixeltalk.kernel.expression import Traced, combine
from pixeltalk.kernel.functions import ElementwiseFunctions
from pixeltalk.kernel.layout import ModuleLayout
from pixeltalk.kernel.matrix import Matrix
from pixeltalk.kernel.ops import LANES, Floats
from pixeltalk.kernel.wasm import get_local, i32_const, load, memory_op, set_local

OFFSET = 0  # index of the local that holds a loop's byte offset
_ROUNDING_BIAS = 1.5 * 2**23  # adding this leaves the rounded integer in a float's low bytes


def _pack_codes(vectors: list[Traced], product: matvec.Product, remainder: bool) -> Traced:
    """Quantize up to four SIMD vectors, and pack their integer codes into one."""
    values = [vector * product.input_scale for vector in vectors]
    if remainder:
        values = [(x - combine(wasm.NEAREST, x)) * (2 * product.input_scale) for x in values]
    # One integer addition subtracts the bits of _ROUNDING_BIAS and adds the zero point.
    bias_bits = np.float32(_ROUNDING_BIAS).view(np.int32)
    shift = (np.int32(product.zero_point) - bias_bits).view(np.float32)
    codes = [combine(wasm.INT_ADD, x + _ROUNDING_BIAS, float(shift)) for x in values]
    to_bytes = wasm.NARROW_TO_UNSIGNED_8 if product.zero_point else wasm.NARROW_TO_8
    for narrow in (wasm.NARROW_TO_16, to_bytes)[: 2 // product.input_bytes]:
        pairs = zip(codes[::2], codes[1::2] or codes, strict=True)
        codes = [combine(narrow, *pair) for pair in pairs]
    return codes[0]


class LoopTracer(ElementwiseFunctions):
    """Traces one function. `product` sets the input format of int8 matrix products."""

    def __init__(self, layout: ModuleLayout, product: matvec.Product) -> None:
        self._layout, self._product = layout, product
        self._code: list[bytes] = []
        self._vector_count = 0

    def build_function(self) -> wasm.Function:
        return wasm.Function(b"".join(self._code), i32_count=1, v128_count=self._vector_count)

    def concat(self, *parts: Any) -> Traced:
        leaves: list[Traced] = [leaf for part in parts for leaf in part.parts or [part]]
        if any(leaf.size % 4 for leaf in leaves):
            raise ValueError(f"part sizes must be multiples of 4; got {[x.size for x in leaves]}")
        return type(leaves[0])(sum(leaf.size for leaf in leaves), parts=leaves)

    def get_address(self, x: Traced) -> int:
        """Return the byte address of `x`, first emitting its computation if it has none."""
        if x.slice_of:
            return self.get_address(x.slice_of[0]) + 4 * x.slice_of[1]
        if x.address is None:
            self._emit_store(x, self._layout.reserve(4 * x.size))
        assert x.address is not None
        return x.address

    def _emit_store(self, x: Traced, address: int) -> None:
        if x.parts:
            target = address
            for part in x.parts:
                self._emit_store(part, target)
                target += 4 * part.size
        else:
            store = get_local(OFFSET) + self._compile_lanes(x) + memory_op(wasm.STORE, address)
            self._emit_loop(store, 16, 4 * x.size)
        if x.address is None:
            x.address = address

    def _quantize(self, x: Traced, product: matvec.Product, *, remainder: bool = False) -> int:
        """Return the address of the codes of `x`, or with `remainder`, of its rounding error."""
        width = product.input_bytes
        start = target = self._layout.reserve(x.size * width)
        store_lane = wasm.STORE_32_LANE if width == 1 else wasm.STORE_64_LANE
        for part in x.parts or [x]:
            source, remaining = self.get_address(part), part.size
            # Blocks that fill a vector of codes, then the tail in blocks of LANES.
            for block in (16 // width, LANES):
                if not (count := remaining // block * block):
                    continue
                vectors = [Traced(LANES, source + 4 * index) for index in range(0, block, LANES)]
                store = memory_op(wasm.STORE if block > LANES else store_lane, target)
                store += b"" if block > LANES else b"\0"  # the lane index
                body = get_local(OFFSET) + i32_const(2 // width) + wasm.I32_SHR_U
                body += self._compile_lanes(_pack_codes(vectors, product, remainder))
                self._emit_loop(body + store, 4 * block, 4 * count)
                source, target = source + 4 * count, target + width * count
                remaining -= count
        return start

    def _emit_loop(self, body: bytes, step: int, limit: int) -> None:
        loop = wasm.build_loop(body, OFFSET, step, i32_const(limit))
        self._code += [i32_const(0), set_local(OFFSET), loop]

    def _compile_lanes(self, root: Traced) -> bytes:
        """Return code that pushes four values of `root`. Loop invariants are emitted first."""
        steps: list[bytes] = []
        invariants: list[bytes] = []
        locals_by_value: dict[Traced | float, bytes] = {}
        relaxed = self._product is not matvec.PLAIN

        def assign_local(x: Traced | float, code: bytes, block: list[bytes]) -> bytes:
            local = OFFSET + 1 + len(locals_by_value)
            block.append(code + set_local(local))
            locals_by_value[x] = get_local(local)
            return locals_by_value[x]

        def hoist_load(x: Traced | float, opcode: bytes, address: int) -> bytes:
            return assign_local(x, i32_const(0) + memory_op(opcode, address), invariants)

        def can_fuse(x: Traced) -> bool:
            return x.address is None and bool(x.operator) and x.size == root.size

        def push(x: Traced | float) -> bytes:
            if x in locals_by_value:
                return locals_by_value[x]
            if not isinstance(x, Traced):
                return hoist_load(x, wasm.LOAD, self._layout.store_splat(x))
            if can_fuse(x):
                operator, operands = x.operator, x.operands
                first: Any = operands[0]
                may_fma = relaxed and operator == wasm.ADD and isinstance(first, Traced)
                if may_fma and first.operator == wasm.MUL and can_fuse(first):
                    operator, operands = wasm.RELAXED_MUL_ADD, [*first.operands, operands[1]]
                return assign_local(x, b"".join(map(push, operands)) + operator, steps)
            if x.size == x.scalar_size:
                opcode = wasm.LOAD_SPLAT if x.size == 1 else wasm.LOAD
                return hoist_load(x, opcode, self.get_address(x))
            return load(OFFSET, self.get_address(x))

        result = push(root)
        self._vector_count = max(self._vector_count, len(locals_by_value))
        self._code += invariants
        return b"".join(steps) + result


class Tracer(LoopTracer):
    """Operations on one row, with consecutive values in consecutive SIMD lanes."""

    def constant(self, values: Floats) -> Traced:
        return Traced(values.size, self._layout.store(values.astype(np.float32).tobytes()))

    def sum(self, x: Any) -> Traced:
        while len(x) % 8 == 0:  # pairwise sums shorten the dependency chain
            x = x[: len(x) // 2] + x[len(x) // 2 :]
        return self.linear(Matrix(np.ones((len(x), 1), np.float32)), x)

    def all_pole(self, x: Any, coefficients: Any, history: Any) -> Traced:
        """A scalar loop that filters a copy of `x` in place."""
        self.get_address(x)  # keeps a copy that the loop does not overwrite
        taps = self.get_address(coefficients)
        start = self.get_address(self.concat(history, x)) + 4 * len(history)
        body = get_local(OFFSET) + load(OFFSET, start, wasm.F32_LOAD)
        for lag in range(len(coefficients), 0, -1):
            tap = i32_const(0) + memory_op(wasm.F32_LOAD, taps + 4 * lag - 4)
            body += load(OFFSET, start - 4 * lag, wasm.F32_LOAD) + tap + wasm.F32_MUL + wasm.F32_SUB
        self._emit_loop(body + memory_op(wasm.F32_STORE, start), 4, 4 * len(x))
        return Traced(len(x), start)

    def gather(self, x: Any, indices: Any) -> Traced:
        source = self.get_address(x)
        offsets = self.get_address(combine(wasm.TO_INT, self.clip(indices, 0, len(x) - 1) * 4))
        result = self._layout.reserve(4 * len(indices))
        value = load(OFFSET, offsets, wasm.I32_LOAD) + memory_op(wasm.I32_LOAD, source)
        body = get_local(OFFSET) + value + memory_op(wasm.I32_STORE, result)
        self._emit_loop(body, 4, 4 * len(indices))
        return Traced(len(indices), result)

    def linear(self, matrix: Matrix, x: Any, *, fine: bool = False) -> Traced:
        if len(matrix.values) != len(x) or len(x) % LANES:
            raise ValueError(f"x needs {len(matrix.values)} inputs, a multiple of 4; got {len(x)}")
        if matrix.scales is None:
            return self._emit_matvec(matrix, matvec.FLOAT, self.get_address(x))
        product = self._product
        coarse = self._emit_matvec(matrix, product, self._quantize(x, product))
        if not fine or product is matvec.PLAIN:
            return coarse
        # A second product, on the rounding error, is faster than one 16-bit product.
        correction = self._emit_matvec(matrix, product, self._quantize(x, product, remainder=True))
        return correction * (0.5 / product.input_scale) + coarse

    def _emit_matvec(self, matrix: Matrix, product: matvec.Product, source: int) -> Traced:
        input_size, output_size = matrix.values.shape
        result = self._layout.reserve(4 * matvec.compute_tiling(output_size, product)[1])
        weights, function_index = self._layout.add_matrix(matrix, product)
        source_end = source + input_size * product.input_bytes
        arguments = weights, source, source_end, result, result + 4 * output_size
        self._code += [*map(i32_const, arguments), wasm.call(function_index)]
        return Traced(output_size, result)
