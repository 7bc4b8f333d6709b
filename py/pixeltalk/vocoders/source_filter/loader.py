"""The source-filter vocoder's entry points for the vocoder registry."""

from functools import partial

from pixeltalk.kernel.frames.simd import SimdFrameProgram
from pixeltalk.kernel.matvec import Product
from pixeltalk.kernel.runner import Instantiate
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.vocoders.source_filter.vocoder import SourceFilter
from pixeltalk.vocoders.source_filter.weights import FORMAT, unpack_weights


def read_weights(directory: ModelDirectory) -> bytes | None:
    return directory.read(FORMAT.file_name)


def create_vocoder(weights: bytes, instantiate: Instantiate, product: Product) -> SourceFilter:
    backend = partial(SimdFrameProgram, instantiate=instantiate, product=product)
    return SourceFilter(unpack_weights(weights), backend)
