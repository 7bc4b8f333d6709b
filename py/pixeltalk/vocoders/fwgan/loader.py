"""FWGAN's entry points for the vocoder registry."""

from functools import partial

from pixeltalk.kernel.matvec import Product
from pixeltalk.kernel.runner import Instantiate
from pixeltalk.kernel.simd import SimdProgram
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.model_store.manifest import FWGAN_FILE
from pixeltalk.vocoders.fwgan.blob import parse_blob
from pixeltalk.vocoders.fwgan.vocoder import Fwgan


def read_weights(directory: ModelDirectory) -> bytes | None:
    return directory.read(FWGAN_FILE) if FWGAN_FILE in directory else None


def create_vocoder(weights: bytes, instantiate: Instantiate, product: Product) -> Fwgan:
    backend = partial(SimdProgram, instantiate=instantiate, product=product)
    return Fwgan(parse_blob(weights), backend)
