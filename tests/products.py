"""The SIMD dot-product variants, each with a host on which it is exact."""

import sys
from functools import cache

import pytest

from pixeltalk import hosts
from pixeltalk.kernel import matvec
from pixeltalk.kernel.probe import is_exact

PRODUCTS = [matvec.PLAIN, matvec.RELAXED_UNSIGNED, matvec.RELAXED_PAIRS, matvec.RELAXED_SIGNED]
parametrize_products = pytest.mark.parametrize(
    "product", PRODUCTS, ids=lambda product: product.name
)


def create_wasmtime_host(**settings):
    import wasmtime

    from pixeltalk.hosts.native import NativeHost

    config = wasmtime.Config()
    for name, value in settings.items():
        setattr(config, name, value)
    return NativeHost(config)


@cache
def get_instantiate(product):
    """wasmtime's deterministic mode reads the relaxed dot as Arm does, on any machine."""
    if product is matvec.RELAXED_SIGNED and sys.platform != "emscripten":
        return create_wasmtime_host(wasm_relaxed_simd_deterministic=True).instantiate
    instantiate = hosts.current().instantiate
    if product is not matvec.PLAIN and not is_exact(instantiate, product):
        pytest.skip(f"this machine has no {product.name} dot")
    return instantiate
