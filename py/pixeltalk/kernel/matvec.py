"""SIMD matrix-vector products: one loop template, with a variant for each input format.

A tile of outputs stays in registers while the loop iterates over the inputs, 16 bytes at a time.
Weights are packed in access order.
"""

from itertools import batched
from typing import NamedTuple

import numpy as np

from pixeltalk.kernel import wasm
from pixeltalk.kernel.matrix import Matrix
from pixeltalk.kernel.ops import LANES
from pixeltalk.kernel.wasm import get_local, load, memory_op, set_local

# The locals of a product function. The first five are its parameters, all byte addresses.
WEIGHTS, INPUTS, INPUTS_END, OUTPUTS, OUTPUTS_END, CURSOR, _ONES, FIRST_FREE_LOCAL = range(8)


class Product(NamedTuple):
    """The input quantization and the instructions of one dot-product variant."""

    name: str
    input_bytes: int  # per input, and per packed weight
    input_scale: int  # code = rint(x * input_scale) + zero_point
    zero_point: int
    multiply: bytes  # pops weights and inputs
    add: bytes  # pops the result of `multiply` and the accumulator
    max_accumulators: int = 8  # x86 has 16 registers


FLOAT = Product("float", 4, 1, 0, wasm.MUL, wasm.ADD)
# With an input_scale of 2**14, a thousand inputs cannot overflow the 32-bit sum.
PLAIN = Product("plain", 2, 2**14, 0, wasm.DOT_16, wasm.INT_ADD)
# The relaxed dot treats an input's top bit as a sign on Arm, and as 128 on x86.
RELAXED_SIGNED = Product("relaxed-signed", 1, 127, 0, b"", wasm.RELAXED_DOT_8_ADD, 12)
RELAXED_UNSIGNED = RELAXED_SIGNED._replace(name="relaxed-unsigned", zero_point=127)
# The same sums in two steps, which V8 compiles better for an x86 that has no such instruction.
RELAXED_PAIRS = RELAXED_UNSIGNED._replace(
    name="relaxed-pairs",
    multiply=wasm.RELAXED_DOT_8 + get_local(_ONES) + wasm.DOT_16,
    add=wasm.INT_ADD,
    max_accumulators=8,
)


def compute_tiling(output_size: int, product: Product) -> tuple[int, int]:
    """Return the vector count of a tile, and `output_size` padded to whole tiles."""
    tile_count = -(-output_size // (LANES * product.max_accumulators))
    vector_count = -(-output_size // (LANES * tile_count))
    return vector_count, tile_count * vector_count * LANES


def pack_weights(matrix: Matrix, product: Product, vector_count: int) -> bytes:
    """Serialize eight int16 ones, then each tile's initial sums, weights and output scales."""
    input_size, output_size = matrix.values.shape
    tile_size, group_size = LANES * vector_count, 4 // product.input_bytes
    tile_count = -(-output_size // tile_size)
    padded_size = tile_count * tile_size
    dtype = np.float32 if product is FLOAT else f"i{product.input_bytes}"
    values = np.zeros((input_size + -input_size % (group_size * LANES), padded_size), dtype)
    values[:input_size, :output_size] = matrix.values
    initial_sums, scales = np.zeros(padded_size, np.int32), np.ones(padded_size, np.float32)
    if matrix.scales is not None:
        initial_sums -= product.zero_point * values.sum(axis=0, dtype=np.int32)
        scales[:output_size] = matrix.scales / product.input_scale
    weights = values.reshape(-1, group_size, tile_count, tile_size).transpose(2, 0, 3, 1)
    parts = map(np.ascontiguousarray, (initial_sums, weights, scales))
    tiles = [part.reshape(tile_count, -1).view(np.uint8) for part in parts]
    return b"\x01\x00" * 8 + np.concatenate(tiles, axis=1).tobytes()


def build_tile_loop(parts: list[bytes], vector_count: int, frame_count: int) -> bytes:
    """Return the loop over tiles. `parts` is a tile's prologue, inner loop body and epilogue."""
    prologue, inner, epilogue = parts
    inner += wasm.increment_local(WEIGHTS, 16 * vector_count * LANES // frame_count)
    skip_header = wasm.increment_local(WEIGHTS, 16 * vector_count)
    tile = prologue + skip_header + get_local(INPUTS) + set_local(CURSOR)
    tile += wasm.build_loop(inner, CURSOR, 16 * frame_count, get_local(INPUTS_END))
    tile += epilogue + skip_header
    # V8 would rebuild a constant at each use, so the int16 ones are loaded into a local.
    code = load(WEIGHTS) + set_local(_ONES) + wasm.increment_local(WEIGHTS, 16)
    tile_bytes = 16 * vector_count * frame_count
    return code + wasm.build_loop(tile, OUTPUTS, tile_bytes, get_local(OUTPUTS_END))


def build_function(product: Product, vector_count: int) -> wasm.Function:
    # A narrow tile has an accumulator per lane, to shorten the dependency chain of additions.
    chain_count = LANES if vector_count * LANES <= product.max_accumulators else 1
    lanes, x, *accumulators = (FIRST_FREE_LOCAL + i for i in range(2 + vector_count * chain_count))
    sums = list(batched(accumulators, chain_count, strict=True))
    add, prologue, epilogue = wasm.ADD if product is FLOAT else wasm.INT_ADD, b"", b""
    for index, (total, *others) in enumerate(sums):
        header = load(WEIGHTS, 16 * index)  # initial sums in the prologue, scales in the epilogue
        prologue += header + set_local(total)
        prologue += b"".join(wasm.CONSTANT + bytes(16) + set_local(other) for other in others)
        epilogue += get_local(OUTPUTS) + get_local(total)
        epilogue += b"".join(get_local(other) + add for other in others)
        epilogue += b"" if product is FLOAT else wasm.TO_FLOAT + header + wasm.MUL
        epilogue += memory_op(wasm.STORE, 16 * index)
    inner = load(CURSOR) + set_local(lanes)
    for lane in range(LANES):
        inner += get_local(lanes) * 2 + wasm.shuffle(lane, lane, lane, lane) + set_local(x)
        for index, chain in enumerate(sums):
            total, offset = chain[lane % chain_count], 16 * (lane * vector_count + index)
            inner += load(WEIGHTS, offset) + get_local(x) + product.multiply
            inner += get_local(total) + product.add + set_local(total)
    code = build_tile_loop([prologue, inner, epilogue], vector_count, frame_count=1)
    return wasm.Function(code, parameter_count=5, i32_count=1, v128_count=3 + len(accumulators))
