"""The real FFT of four frames at once, a frame in each lane, so it needs no shuffles.

A real signal is read as half as many complex values. Constant-geometry passes transform those, and
leave the bins in digit-reversed order. Sparse maps convert to and from the real signal's spectrum.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixeltalk.kernel import wasm
from pixeltalk.kernel.frames.sparse import SparseMap
from pixeltalk.kernel.wasm import get_local, load, memory_op, set_local

_COMPLEX_BYTES = 32  # a vector of real parts, then one of imaginary parts


class Pass(NamedTuple):
    radix: int
    twiddles: bytes  # complex64 [size / radix, radix - 1]


def plan_passes(size: int) -> tuple[list[Pass], NDArray[np.intp]]:
    """The passes of a forward FFT of `size` complex values, and each bin's index after them."""
    if size < 2 or size & size - 1:
        raise ValueError(f"the FFT length must be a power of two, at least 4; got {2 * size}")
    passes, stride, indices = [], 1, np.zeros(size, np.intp)
    while stride < size:
        radix = min(size // stride, 4)
        exponents = np.outer(np.arange(size // radix) // stride * stride, np.arange(1, radix))
        twiddles = np.exp(exponents * (-2j * np.pi / size)).astype(np.complex64)
        passes.append(Pass(radix, twiddles.tobytes()))
        indices = indices * radix + np.arange(size) // stride % radix
        stride *= radix
    return passes, indices


def build_pass_function(size: int, radix: int) -> wasm.Function:
    """Parameters: the addresses of twiddles, inputs, outputs, outputs' end."""
    twiddles, inputs, outputs, outputs_end = range(4)
    steps: list[bytes] = []

    def assign(code: bytes) -> bytes:
        steps.append(code + set_local(4 + len(steps)))
        return get_local(3 + len(steps))

    def combine(a: list[bytes], b: list[bytes], *operators: bytes) -> list[bytes]:
        return [assign(x + y + operator) for x, y, operator in zip(a, b, operators, strict=True)]

    def compute_butterfly(a: list[bytes], b: list[bytes]) -> list[list[bytes]]:
        return [combine(a, b, operator, operator) for operator in (wasm.ADD, wasm.SUB)]

    offsets = range(0, size * _COMPLEX_BYTES, size // radix * _COMPLEX_BYTES)
    z = [[assign(load(inputs, offset + part)) for part in (0, 16)] for offset in offsets]
    if radix == 2:
        bins = compute_butterfly(*z)
    else:
        even_sum, even = compute_butterfly(z[0], z[2])
        odd_sum, odd = compute_butterfly(z[1], z[3])
        bins = compute_butterfly(even_sum, odd_sum)
        bins.insert(1, combine(even, odd[::-1], wasm.ADD, wasm.SUB))
        bins.append(combine(even, odd[::-1], wasm.SUB, wasm.ADD))
    for index, (real, imaginary) in enumerate(bins):
        if index:
            cosine = assign(load(twiddles, 8 * index - 8, wasm.LOAD_SPLAT)) + wasm.MUL
            sine = assign(load(twiddles, 8 * index - 4, wasm.LOAD_SPLAT)) + wasm.MUL
            real, imaginary = (
                real + cosine + imaginary + sine + wasm.SUB,
                real + sine + imaginary + cosine + wasm.ADD,
            )
        for part, value in ((0, real), (16, imaginary)):
            store = memory_op(wasm.STORE, index * _COMPLEX_BYTES + part)
            steps.append(get_local(outputs) + value + store)
    body = b"".join(steps) + wasm.increment_local(inputs, _COMPLEX_BYTES)
    body += wasm.increment_local(twiddles, 8 * (radix - 1))
    code = wasm.build_loop(body, outputs, radix * _COMPLEX_BYTES, get_local(outputs_end))
    return wasm.Function(code, parameter_count=4, v128_count=len(steps))


def _compute_mirror_weights(size: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """X[k] = a[k] Z[k] + b[k] conj(Z[size - k]), for a real spectrum X and the complex one Z."""
    rotation = 1j * np.exp(np.arange(size) * (-1j * np.pi / size))
    return (1 - rotation) / 2, (1 + rotation) / 2


def _expand_complex(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    """[2, size, 4]: the real and imaginary part of a z + b conj(w), from z's and w's parts."""
    rows = [a.real, -a.imag, b.real, b.imag], [a.imag, a.real, b.imag, -b.real]
    return np.array(rows).transpose(0, 2, 1)


def build_forward_map(bin_indices: NDArray[np.intp]) -> SparseMap:
    """Map the passes' output to the spectrum: all real parts, then all imaginary parts."""
    size = len(bin_indices)
    mirrored = bin_indices[-np.arange(size)]
    indices = 2 * np.column_stack([bin_indices, bin_indices, mirrored, mirrored]) + [0, 1, 0, 1]
    weights = _expand_complex(*_compute_mirror_weights(size))
    return SparseMap(np.tile(indices, (2, 1)), weights.reshape(-1, 4))


def build_inverse_maps(bin_indices: NDArray[np.intp]) -> tuple[SparseMap, SparseMap]:
    """Return the input and output maps that make the forward passes compute the inverse FFT."""
    size = len(bin_indices)
    bins = np.arange(size)
    a, b = (weights.conj() / size for weights in _compute_mirror_weights(size))
    b[0] = 0  # the bin at Nyquist
    indices = np.column_stack([bins, bins + size, bins[-bins], bins[-bins] + size])
    input_map = SparseMap(indices.repeat(2, 0), _expand_complex(a, b).swapaxes(0, 1).reshape(-1, 4))
    order = (2 * bin_indices[-bins, None] + [0, 1]).reshape(-1, 1)
    return input_map, SparseMap(order, np.ones(order.shape))
