"""Every vocoder by name, and how it is loaded from a model's directory."""

from importlib import import_module
from typing import NamedTuple

import numpy as np

from pixeltalk.bundles import Bundle
from pixeltalk.hosts.protocol import Host
from pixeltalk.kernel.matvec import Product
from pixeltalk.kernel.probe import select_product
from pixeltalk.kernel.runner import Instantiate
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.vocoders.base import SOURCE_FILTER_FILE, VOICE_INDEX, FeatureSpec, Vocoder
from pixeltalk.vocoders.opus_features import FEATURE_COUNT, HOP_LENGTH, SAMPLE_RATE

OPUS_FEATURES = FeatureSpec(SAMPLE_RATE, HOP_LENGTH, FEATURE_COUNT)


class VocoderSpec(NamedTuple):
    """`loader` names a module with two functions, which is imported on first use.

    `read_weights(directory)` returns the model's own weights, or None for the file of `bundle`.
    `create_vocoder(weights, instantiate, product)` returns a Vocoder.
    """

    features: FeatureSpec
    loader: str
    bundle: Bundle | None = None
    required_file: str | None = None  # a model without it cannot use the vocoder


# In order of preference.
VOCODERS = {
    "source-filter": VocoderSpec(
        FeatureSpec(24_000, 240, VOICE_INDEX + 1),
        "pixeltalk.vocoders.source_filter.loader",
        required_file=SOURCE_FILTER_FILE,
    ),
    "fargan": VocoderSpec(
        OPUS_FEATURES,
        "pixeltalk.vocoders.fargan.loader",
        Bundle("fargan", files=("pixel/fargan.int8",)),
    ),
    "fwgan": VocoderSpec(
        OPUS_FEATURES,
        "pixeltalk.vocoders.fwgan.loader",
        Bundle(
            "fwgan",
            modules=("pixeltalk.vocoders.fwgan", "pixeltalk.vocoders.lpc"),
            files=("fwgan/fwgan.bin",),
        ),
    ),
}

_prepared: dict[tuple[bytes, Product], Vocoder] = {}


def list_vocoders(directory: ModelDirectory) -> tuple[str, ...]:
    """The names that a model can use. The first is its default."""
    return tuple(
        name
        for name, spec in VOCODERS.items()
        if spec.required_file is None or spec.required_file in directory
    )


def prepare_default_vocoder(directory: ModelDirectory, instantiate: Instantiate) -> None:
    """Does most of the next `load_vocoder` now, so that a site's snapshot can hold the result."""
    loader = import_module(VOCODERS[list_vocoders(directory)[0]].loader)
    weights, product = loader.read_weights(directory), select_product(instantiate)
    _prepared[weights, product] = loader.create_vocoder(weights, instantiate, product)


async def load_vocoder(name: str, directory: ModelDirectory, host: Host) -> Vocoder:
    spec = VOCODERS[name]
    loader = import_module(spec.loader)
    weights = loader.read_weights(directory)
    if weights is None and spec.bundle:
        weights = await host.bundled(spec.bundle.files[0])
    product = select_product(host.instantiate)  # a snapshot may be from another processor
    prepared = _prepared.pop((weights, product), None)
    vocoder: Vocoder = prepared or loader.create_vocoder(weights, host.instantiate, product)
    vocoder.stream().push(np.empty((0, spec.features.feature_count), np.float32))  # compiles it
    return vocoder
