"""PiVo's published model, its required files, and the form in which a site ships them."""

from pixeltalk.engines.pivo.acoustic import DECODER_FILE, ENCODER_FILE
from pixeltalk.engines.pivo.metadata import METADATA_FILE, parse_metadata
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.model_store.manifest import FWGAN_FILE, MANIFEST_FILE, build_manifest
from pixeltalk.model_store.remote.addresses import Repo
from pixeltalk.model_store.remote.known import KnownModel, parse_file_table
from pixeltalk.model_store.remote.licences import APACHE
from pixeltalk.model_store.remote.plan import Distribution, StoreIndex
from pixeltalk.model_store.remote.stores import PlannedFile
from pixeltalk.resources import DEFAULT_MODEL, MODELS_DIRECTORY
from pixeltalk.vocoders.base import SOURCE_FILTER_FILE
from pixeltalk.vocoders.fargan.loader import read_weights
from pixeltalk.vocoders.fargan.vocoder_weights import (
    CONDITIONING_FILE,
    PACKED_FILE,
    STEP_FILE,
)

_BUNDLED_FARGAN = MODELS_DIRECTORY / DEFAULT_MODEL / PACKED_FILE
_PIVO = KnownModel(
    "PiVo-1.4M",
    "hf:empero-ai/PiVo-1.4M",
    APACHE,
    ("Pi", "Vo"),
    (Repo("empero-ai/PiVo-1.4M"),),
    parse_file_table("""
        model_manifest.json 933
            ef87c62cc79119ae5e8c3068acf78bfd8a86b40767ea90e8f7515c4616f8ecbf
        onnx/metadata.json 2462
            fe5a8f85f92ff402dc7c912fea68e04489badbe3b420ef691e527c56175c096a
        onnx/encoder.onnx 1808457
            1d483a8e23d158bc56692d9b9339015130a1db7b3341cd700595af6190a7ff34
        onnx/decoder.onnx 748901
            bc46ee8d64fc400115267a2185887b72842ca318761625c248469166c9ef19ac
        onnx/conditioning.onnx 282407
            b184d45ce06e6d9caec94430b6e07e5f7315ecd584c5c3980290a9b5286d2998
        onnx/vocoder_step.onnx 3001580
            6f8ea48ebadbc7b737e5999ce7393619d7aa33b5b643ff48c5ebbcc3bc62b611
    """),
)


async def _list_contents(index: StoreIndex) -> tuple[list[str], list[PlannedFile]]:
    voices = parse_metadata(await index.read(METADATA_FILE)).voices
    packed = [name for name in (SOURCE_FILTER_FILE, PACKED_FILE) if name in (index.manifest or ())]
    vocoder_files = packed or [CONDITIONING_FILE, STEP_FILE]
    files = await index.require_files([METADATA_FILE, ENCODER_FILE, DECODER_FILE, *vocoder_files])
    return list(voices), [
        index.pin_read_file(MANIFEST_FILE),
        *files,
        *await index.find_optional_file(FWGAN_FILE),
    ]


def pack_for_site(directory: ModelDirectory) -> dict[str, bytes]:
    """The files that a site ships, in which FARGAN's graphs are replaced by int8 weights."""
    optional = [name for name in (SOURCE_FILTER_FILE, FWGAN_FILE) if name in directory]
    files = {
        name: directory.read(name)
        for name in (METADATA_FILE, ENCODER_FILE, DECODER_FILE, *optional)
    }
    fargan_weights = read_weights(directory)
    is_shared = SOURCE_FILTER_FILE in directory and fargan_weights == _BUNDLED_FARGAN.read_bytes()
    if fargan_weights and not is_shared:  # else a page fetches them on first use
        files[PACKED_FILE] = fargan_weights
    return {**files, MANIFEST_FILE: build_manifest(files)}


DISTRIBUTION = Distribution(
    _list_contents,
    (_PIVO,),
    pack_for_site=pack_for_site,
    packing_notice="The vocoder's weights were taken out of their graphs and made int8.",
)
