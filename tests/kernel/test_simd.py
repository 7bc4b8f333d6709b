"""The SIMD backend against NumPy, which defines the operations."""

import math
import platform
import random

import numpy as np
import pytest

from pixeltalk.kernel import matvec
from pixeltalk.kernel.matrix import PAIR_LIMIT, Matrix
from pixeltalk.kernel.ops import Stage, create_state
from pixeltalk.kernel.probe import is_exact, select_product
from pixeltalk.kernel.reference import NumpyProgram
from pixeltalk.kernel.simd import SimdProgram
from products import create_wasmtime_host, get_instantiate, parametrize_products
from signals import generate_uniform


def run_both(stages, rows, product=matvec.PLAIN):
    programs = NumpyProgram(stages), SimdProgram(stages, get_instantiate(product), product)
    return [program.run(rows, create_state(stages)) for program in programs]


def build_stateless_stages(compute, width):
    return [Stage(lambda ops, row, state: (compute(ops, row), state), width)]


@parametrize_products
@pytest.mark.parametrize("input_size", [4, 12, 164])
@pytest.mark.parametrize("output_size", [1, 4, 40, 44, 96])
def test_int8_products_are_exact_for_quantized_inputs(product, input_size, output_size):
    matrix = Matrix(generate_uniform(input_size, input_size, output_size)).quantized()
    rows = (
        np.rint(generate_uniform(output_size, 5, input_size) * product.input_scale)
        / product.input_scale
    )
    rows[0], rows[1] = 1, -1
    expected, actual = run_both(
        build_stateless_stages(lambda ops, x: ops.linear(matrix, x), input_size), rows, product
    )
    np.testing.assert_allclose(actual, expected, atol=1e-5)


@parametrize_products
@pytest.mark.parametrize("split_index", [4, 16, 44])
def test_fine_product_keeps_15_bits_of_concatenated_inputs(product, split_index):
    matrix, rows = (
        Matrix(generate_uniform(1, 84, 132)).quantized(),
        generate_uniform(split_index, 20, 84),
    )
    rows[0], rows[1], rows[2] = 1, -1, 0.5

    def compute(ops, x):
        return ops.linear(matrix, ops.concat(x[:split_index], x[split_index:]), fine=True)

    expected, actual = run_both(build_stateless_stages(compute, 84), rows, product)
    assert np.abs(actual - expected).max() < 1e-3  # 8 bits leave 0.04


@pytest.mark.parametrize(("input_size", "output_size"), [(4, 1), (32, 64), (44, 40), (8, 52)])
def test_float_products_accept_unbounded_inputs(input_size, output_size):
    matrix, rows = (
        Matrix(generate_uniform(1, input_size, output_size)),
        generate_uniform(2, 3, input_size, size=50),
    )
    expected, actual = run_both(
        build_stateless_stages(lambda ops, x: ops.linear(matrix, x), input_size), rows
    )
    np.testing.assert_allclose(actual, expected, atol=1e-3)


@pytest.mark.parametrize("seed", range(20))
def test_quantised_weights_are_close_and_no_pair_can_saturate(seed):
    weights = (
        np.rint(generate_uniform(seed, 16, 8, size=4))
        if seed % 2
        else generate_uniform(seed, 16, 8)
    )
    weights[:, 0], weights[:, 1] = 0, 1
    matrix = Matrix(weights).quantized()
    codes = matrix.values.astype(int)
    assert np.abs(codes[0::2] + codes[1::2]).max() <= PAIR_LIMIT
    assert (np.abs(matrix.floats - weights) <= matrix.scales * 0.501).all()


@pytest.mark.parametrize(
    ("name", "size", "tolerance"),
    [("tanh", 1e3, {"atol": 1e-4}), ("sigmoid", 1e3, {"atol": 1e-4}), ("exp", 14, {"rtol": 1e-4})],
)
def test_approximations_are_within_tolerance(name, size, tolerance):
    rows = (np.linspace(-1, 1, 4000) ** 5 * size).astype(np.float32).reshape(-1, 40)
    expected, actual = run_both(
        build_stateless_stages(lambda ops, x: getattr(ops, name)(x), 40), rows
    )
    np.testing.assert_allclose(actual, expected, **tolerance)
    assert name == "exp" or np.abs(actual).max() <= 1


@pytest.mark.parametrize(
    ("name", "oracle", "inputs"),
    [
        ("log", math.log, np.geomspace(1e-8, 1e8, 400)),
        ("sqrt", math.sqrt, np.linspace(0, 4, 400)),
        ("rint", round, np.arange(-200, 200) / 8),
        ("sine", lambda turns: math.sin(math.tau * turns), np.linspace(-3, 3, 400)),
    ],
)
def test_functions_match_the_math_module(name, oracle, inputs):
    rows = inputs.astype(np.float32).reshape(-1, 40)
    for actual in run_both(build_stateless_stages(lambda ops, x: getattr(ops, name)(x), 40), rows):
        np.testing.assert_allclose(actual, [*map(oracle, rows.ravel().tolist())], atol=2e-5)


@pytest.mark.parametrize("order", [4, 16])
def test_all_pole_inverts_a_convolution_and_preserves_its_input(order):
    taps, signal = generate_uniform(order, order, size=0.1), generate_uniform(1, 48)
    rows = np.convolve(signal, [1, *taps])[:48].astype(np.float32).reshape(2, 24)

    def compute(ops, row, state):
        x = row * 1.0
        y = ops.all_pole(x, ops.constant(taps), state[0])
        return ops.concat(y, x - ops.sum(x)), [y[-order:]]

    expected = np.hstack([signal.reshape(2, 24), rows - rows.sum(axis=1, keepdims=True)])
    for actual in run_both([Stage(compute, 24, (order,))], rows):
        np.testing.assert_allclose(actual, expected.ravel(), atol=1e-5)


def test_gather_clamps_indices():
    table = np.arange(10, 18, dtype=np.float32)
    stages = build_stateless_stages(lambda ops, x: ops.gather(ops.constant(table), x), 8)
    rows = np.array([[0, 3, 7, 8, -1, 1e30, -np.inf, np.nan]], np.float32)
    program = SimdProgram(stages, get_instantiate(matvec.PLAIN), matvec.PLAIN)
    assert program.run(rows, create_state(stages)).tolist() == [10, 13, 17, 17, 10, 17, 10, 10]


@pytest.mark.parametrize("seed", range(25))
def test_random_expressions_with_state_match(seed):
    def compute(ops, row, state):
        rng, values = random.Random(seed), [row[:8], row[8:], *state]
        for _ in range(14):
            a, b = rng.choice(values), rng.choice(values)
            lane = rng.randrange(8)
            choices = [a + b, a - b * 0.5, a * b[lane : lane + 1], a / (b * b + 1.0)]
            choices += [ops.concat(a[4:], b[:4]), ops.concat(a, b)[2:10]]
            values.append(ops.clip(rng.choice(choices), -2, 2))
        return values[-1], [state[1], values[-2]]

    expected, actual = run_both([Stage(compute, 16, (8, 8))], generate_uniform(seed, 6, 16))
    np.testing.assert_allclose(actual, expected, atol=1e-5)


def test_stages_chain_beyond_max_rows_per_call():
    def accumulate(ops, row, state):
        return state[0] + row, [state[0] + row]

    stages = [
        *build_stateless_stages(lambda ops, x: ops.concat(x, x * 2.0), 4),
        Stage(accumulate, 4, (4,)),
    ]
    rows = np.ones((1300, 4), np.float32)
    expected, actual = run_both(stages, rows)
    assert actual[-1] == 3900
    np.testing.assert_array_equal(actual, expected)


def test_tracing_rejects_mismatched_sizes():
    matrix = Matrix(generate_uniform(0, 12, 4))
    for compute in (lambda ops, x: ops.linear(matrix, x), lambda ops, x: x + x[:4]):
        with pytest.raises(ValueError, match=r"inputs|sizes"):
            SimdProgram(
                build_stateless_stages(compute, 8), get_instantiate(matvec.PLAIN), matvec.PLAIN
            )


@pytest.mark.native
def test_the_probe_falls_back_to_plain_simd():
    assert select_product(create_wasmtime_host(wasm_relaxed_simd=False).instantiate) is matvec.PLAIN


@pytest.mark.native
def test_probe_distinguishes_signed_and_unsigned_relaxed_dot():
    instantiate_arm = create_wasmtime_host(wasm_relaxed_simd_deterministic=True).instantiate
    assert select_product(instantiate_arm) is matvec.RELAXED_SIGNED
    if platform.machine() in ("x86_64", "AMD64"):
        instantiate_x86 = create_wasmtime_host().instantiate
        assert select_product(instantiate_x86).zero_point == 127
        assert not is_exact(instantiate_x86, matvec.RELAXED_SIGNED)
