"""FARGAN's entry points for the vocoder registry."""

from functools import partial

from pixeltalk.kernel.matvec import Product
from pixeltalk.kernel.runner import Instantiate
from pixeltalk.kernel.simd import SimdProgram
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.vocoders.base import SOURCE_FILTER_FILE
from pixeltalk.vocoders.fargan import Fargan
from pixeltalk.vocoders.fargan.vocoder_weights import (
    PACKED_FILE,
    STEP_FILE,
    read_packed_weights,
    unpack_weights,
)


def read_weights(directory: ModelDirectory) -> bytes | None:
    """A site leaves FARGAN out of a model that has another default and the bundled weights."""
    has_weights = PACKED_FILE in directory or STEP_FILE in directory
    return (
        read_packed_weights(directory)
        if has_weights or SOURCE_FILTER_FILE not in directory
        else None
    )


def create_vocoder(weights: bytes, instantiate: Instantiate, product: Product) -> Fargan:
    backend = partial(SimdProgram, instantiate=instantiate, product=product)
    return Fargan(unpack_weights(weights), backend)
