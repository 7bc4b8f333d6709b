"""Products of an int8 matrix with four frames at once, so that each weight is loaded once.

Inputs are groups of four bytes, each repeated to fill a vector, for one frame after another.
Outputs have a lane for each frame.
"""

from pixeltalk.kernel import matvec, wasm
from pixeltalk.kernel.matvec import CURSOR, FIRST_FREE_LOCAL, OUTPUTS, WEIGHTS
from pixeltalk.kernel.ops import LANES
from pixeltalk.kernel.wasm import get_local, load, memory_op, set_local

TILE_VECTORS = 2  # with four frames, that is eight sums in registers
TILE_SIZE = TILE_VECTORS * LANES


def _store_transposed(rows: range, offset: int, temporaries: range) -> bytes:
    """Store the 4 by 4 matrix in the locals `rows` at OUTPUTS + `offset`, column by column."""
    code = b""
    for half in (0, 2):
        for temporary, row in zip(temporaries, rows[::2], strict=True):
            interleave = wasm.shuffle(half, half + 4, half + 1, half + 5)
            code += get_local(row) + get_local(row + 1) + interleave + set_local(temporary)
        for index, lanes in enumerate([(0, 1, 4, 5), (2, 3, 6, 7)], half):
            code += b"".join(map(get_local, [OUTPUTS, *temporaries])) + wasm.shuffle(*lanes)
            code += memory_op(wasm.STORE, offset + 16 * index)
    return code


def build_function(product: matvec.Product) -> wasm.Function:
    x, columns = FIRST_FREE_LOCAL, range(8, 8 + TILE_VECTORS)
    sums = [range(10 + LANES * index, 10 + LANES * (index + 1)) for index in range(TILE_VECTORS)]
    prologue, inner, epilogue = b"", b"", b""
    for index, totals in enumerate(sums):
        header = load(WEIGHTS, 16 * index)  # initial sums in the prologue, scales in the epilogue
        for total in totals:
            prologue += header + set_local(total)
            epilogue += get_local(total) + wasm.TO_FLOAT + header + wasm.MUL + set_local(total)
        epilogue += _store_transposed(totals, 16 * LANES * index, columns)
    # The loop is not unrolled, since Cranelift would keep every load live and spill the sums.
    for index, column in enumerate(columns):
        inner += load(WEIGHTS, 16 * index) + set_local(column)
    for frame in range(LANES):
        inner += load(CURSOR, 16 * frame) + set_local(x)
        for column, totals in zip(columns, sums, strict=True):
            inner += get_local(column) + get_local(x) + product.multiply
            inner += get_local(totals[frame]) + product.add + set_local(totals[frame])
    code = matvec.build_tile_loop([prologue, inner, epilogue], TILE_VECTORS, frame_count=LANES)
    return wasm.Function(code, parameter_count=5, i32_count=1, v128_count=4 + TILE_SIZE)
