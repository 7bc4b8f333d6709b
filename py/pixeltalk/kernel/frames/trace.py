"""Traces frame operations into WebAssembly code for four frames, one per SIMD lane."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixeltalk.kernel import matvec, wasm
from pixeltalk.kernel.expression import Traced, combine
from pixeltalk.kernel.frames import fft, matmul, sparse
from pixeltalk.kernel.frames.ops import NOISE_MULTIPLIERS, NOISE_SEED_STRIDE, NOISE_SHIFT
from pixeltalk.kernel.layout import ModuleLayout
from pixeltalk.kernel.matrix import Weights
from pixeltalk.kernel.ops import LANES, Floats
from pixeltalk.kernel.trace import OFFSET, LoopTracer
from pixeltalk.kernel.wasm import get_local, i32_const, set_local

MAX_STATE_BYTES = 2**18
_SHIFT_ONE_FRAME = wasm.shuffle(3, 4, 5, 6)


class TracedFrames(Traced):
    """Its length and slices count one frame's values. `size` counts the floats of all four."""

    __slots__ = ()
    scalar_size = LANES

    def __len__(self) -> int:
        return self.size // LANES

    def __getitem__(self, part: slice) -> Traced:
        start, stop, _ = part.indices(len(self))
        return TracedFrames(LANES * (stop - start), slice_of=(self, LANES * start))


class FrameTracer(LoopTracer):
    def __init__(self, layout: ModuleLayout, product: matvec.Product, weights: Weights) -> None:
        super().__init__(layout, product)
        self._weights = weights
        self.state_address, self.state_size = layout.reserve(MAX_STATE_BYTES), 0
        self._store_once = cache(layout.store)
        self._define_once = cache(lambda build, *arguments: layout.add_function(build(*arguments)))
        self._reserve_fft_buffers = cache(lambda size: [self._reserve(size) for _ in range(2)])

    def _reserve(self, length: int) -> Traced:
        return TracedFrames(LANES * length, self._layout.reserve(16 * length))

    def _reserve_state(self, length: int) -> Traced:
        state = TracedFrames(LANES * length, self.state_address + 4 * self.state_size)
        self.state_size += state.size
        if 4 * self.state_size > MAX_STATE_BYTES:
            raise ValueError(f"a frame function's state must fit in {MAX_STATE_BYTES} bytes")
        return state

    def _store_lanes(self, values: NDArray[Any]) -> Traced:
        return TracedFrames(values.nbytes // 4, self._store_once(values.tobytes()))

    def _store_integer(self, value: int) -> Traced:
        return self._store_lanes(np.full(LANES, value % 2**32, np.uint32))

    def _materialize(self, x: Traced) -> Traced:
        """Computes `x` now, so that later loops neither repeat it nor see changed operands."""
        self.get_address(x)
        return x

    def _assign(self, target: Traced, x: Traced) -> None:
        self._emit_store(x, self.get_address(target))

    def _call(self, function_index: int, *addresses: int) -> None:
        self._code += [*map(i32_const, addresses), wasm.call(function_index)]

    def _call_with_table(self, function_index: int, table: bytes, x: Traced, out: Traced) -> Traced:
        start = self.get_address(out)
        addresses = self._store_once(table), self.get_address(x), start, start + 4 * out.size
        self._call(function_index, *addresses)
        return out

    def _reduce(self, operator: bytes, x: Traced) -> Traced:
        """Folds `x` with `operator`, starting from zero."""
        lanes, result = self._compile_lanes(x), self._reserve(1)
        self._vector_count += 1
        total = OFFSET + self._vector_count
        self._code += [wasm.CONSTANT, bytes(16), set_local(total)]
        self._emit_loop(lanes + get_local(total) + operator + set_local(total), 16, 4 * x.size)
        store = wasm.memory_op(wasm.STORE, self.get_address(result))
        self._code += [i32_const(0), get_local(total), store]
        return result

    def _apply_map(self, mapping: sparse.SparseMap, x: Traced, out: Traced | None = None) -> Traced:
        length, term_count = mapping.indices.shape
        function_index = self._define_once(sparse.build_function, term_count)
        out = out or self._reserve(length)
        return self._call_with_table(function_index, mapping.pack(), x, out)

    def _run_fft_passes(self, passes: list[fft.Pass], x: Traced) -> Traced:
        buffers = self._reserve_fft_buffers(len(x))
        for index, (radix, twiddles) in enumerate(passes):
            function_index = self._define_once(fft.build_pass_function, len(x) // 2, radix)
            x = self._call_with_table(function_index, twiddles, x, buffers[index % 2])
        return x

    def _broadcast_groups(self, codes: Traced) -> Traced:
        """Convert each vector of codes, in the order of the inputs, to a vector for each frame."""
        byte_indices = np.arange(16, dtype=np.uint8).reshape(-1, LANES, self._product.input_bytes)
        groups = self._reserve(LANES * (len(codes) + -len(codes) % LANES))  # as weights are padded
        for frame in range(LANES):
            mask = self._store_lanes(np.tile(byte_indices[:, frame].ravel(), LANES))
            lanes = self._compile_lanes(combine(wasm.SWIZZLE, codes, mask))
            store = wasm.memory_op(wasm.STORE, self.get_address(groups) + 16 * frame)
            offset = get_local(OFFSET) + i32_const(LANES) + wasm.I32_MUL
            self._emit_loop(offset + lanes + store, 16, 4 * codes.size)
        return groups

    def constant(self, values: Floats) -> Traced:
        return self._store_lanes(values.astype(np.float32).repeat(LANES))

    def parameter(self, name: str) -> Traced:
        return self.constant(self._weights[name].floats)

    def clip(self, x: Any, low: float, high: float) -> Traced:
        x = combine(wasm.MAX, low, x) if math.isfinite(low) else x
        return combine(wasm.MIN, high, x) if math.isfinite(high) else x

    def exp(self, x: Any) -> Traced:
        return self._materialize(super().exp(x))

    def sine(self, turns: Any) -> Traced:
        return self._materialize(super().sine(turns))

    def sum(self, x: Any) -> Traced:
        return self._reduce(wasm.ADD, x)

    def linear(self, name: str, x: Any) -> Traced:
        matrix, product = self._weights[name], self._product
        input_size, output_size = matrix.values.shape
        if matrix.scales is None or input_size != len(x) or input_size % LANES:
            raise ValueError(f"{name} must be an int8 matrix of {len(x)} inputs, a multiple of 4")
        peak = self._reduce(wasm.MAX, combine(wasm.ABS, self._materialize(x))) + 1e-20
        scaled = x * combine(wasm.DIV, 1.0, peak)
        codes = TracedFrames(input_size * product.input_bytes, self._quantize(scaled, product))
        groups = self._broadcast_groups(codes)
        result = self._reserve(output_size + -output_size % matmul.TILE_SIZE)
        self._call(
            self._define_once(matmul.build_function, product),
            self._layout.store(matvec.pack_weights(matrix, product, matmul.TILE_VECTORS)),
            *(self.get_address(y) + end for y in (groups, result) for end in (0, 4 * y.size)),
        )
        return result[:output_size] * peak

    def interpolate(self, x: Any, positions: Floats) -> Traced:
        return self._apply_map(sparse.build_interpolation(positions, len(x)), x)

    def rfft(self, x: Any) -> tuple[Traced, Traced]:
        passes, bin_indices = fft.plan_passes(len(x) // 2)
        parts = self._apply_map(fft.build_forward_map(bin_indices), self._run_fft_passes(passes, x))
        return parts[: len(x) // 2], parts[len(x) // 2 :]

    def irfft(self, real: Any, imaginary: Any) -> Traced:
        passes, bin_indices = fft.plan_passes(len(real))
        input_map, output_map = fft.build_inverse_maps(bin_indices)
        buffer = self._reserve_fft_buffers(2 * len(real))[1]
        x = self._apply_map(input_map, self.concat(real, imaginary), buffer)
        return self._apply_map(output_map, self._run_fft_passes(passes, x))

    def delay(self, x: Any) -> Traced:
        previous = self._reserve_state(len(x))
        result = self._materialize(combine(_SHIFT_ONE_FRAME, previous, self._materialize(x)))
        self._assign(previous, x)
        return result

    def integrate_phase(self, increment: Any) -> Traced:
        def wrap_phase(turns: Traced) -> Traced:
            return turns - self.rint(turns)

        carry = self._reserve_state(1)  # in every lane
        sums = increment + combine(_SHIFT_ONE_FRAME, 0.0, increment)
        sums = wrap_phase(sums + combine(wasm.shuffle(2, 3, 4, 5), 0.0, sums) + carry)
        result = self._materialize(combine(_SHIFT_ONE_FRAME, carry, sums))
        self._assign(carry, combine(wasm.shuffle(3, 3, 3, 3), sums, sums))
        return result

    def generate_noise(self, size: int, seed: int) -> Traced:
        counter = self._reserve_state(1)
        indices = np.arange(LANES * size, dtype=np.uint32) + seed * NOISE_SEED_STRIDE % 2**32
        x = combine(wasm.INT_ADD, self._store_lanes(indices.reshape(LANES, size).T), counter)
        for multiplier in NOISE_MULTIPLIERS:
            x = combine(wasm.XOR, x, combine(i32_const(NOISE_SHIFT) + wasm.INT_SHR_U, x))
            x = combine(wasm.INT_MUL, x, self._store_integer(multiplier))
        result = self._materialize(combine(wasm.TO_FLOAT, x) * 2**-31)
        self._assign(counter, combine(wasm.INT_ADD, counter, self._store_integer(LANES * size)))
        return result
