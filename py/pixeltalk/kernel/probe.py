"""Selects the fastest dot-product variant that is exact on this machine, by running each."""

from functools import partial

import numpy as np

from pixeltalk.errors import SetupError
from pixeltalk.kernel import matvec
from pixeltalk.kernel.matrix import PAIR_LIMIT, Matrix
from pixeltalk.kernel.ops import Backend, Stage, create_state
from pixeltalk.kernel.runner import Instantiate
from pixeltalk.kernel.simd import SimdProgram


def is_exact(instantiate: Instantiate, product: matvec.Product, pair_sum: int = PAIR_LIMIT) -> bool:
    """Test `product` on extreme inputs, with adjacent weights that sum to `pair_sum`."""
    extremes = [127, pair_sum - 127, -127, 127 - pair_sum, 127, -127, 3, -50]
    values = np.array([extremes[shift:] + extremes[:shift] for shift in (0, 2, 4, 6)], np.int8).T
    matrix = Matrix(values, np.ones(4, np.float32))
    rows = np.array([[127] * 8, [-127] * 8, [127, -127, 64, -1, 0, 1, -64, 99]], np.float32)
    rows /= 127
    stages = [Stage(lambda ops, row, state: (ops.linear(matrix, row), state), width=8)]
    try:
        sums = SimdProgram(stages, instantiate, product).run(rows, create_state(stages))
    except SetupError:
        return False
    return bool(np.abs(sums - (rows @ matrix.floats).reshape(-1)).max() < 0.5 / 127)


def select_product(instantiate: Instantiate) -> matvec.Product:
    # An x86 that adds the largest pairs without saturating has the dot as one instruction.
    if is_exact(instantiate, matvec.RELAXED_UNSIGNED, pair_sum=254):
        return matvec.RELAXED_UNSIGNED
    for product in (matvec.RELAXED_PAIRS, matvec.RELAXED_SIGNED):
        if is_exact(instantiate, product):
            return product
    return matvec.PLAIN


def select_backend(instantiate: Instantiate) -> Backend:
    return partial(SimdProgram, instantiate=instantiate, product=select_product(instantiate))
