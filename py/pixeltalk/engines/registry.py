"""The engines. No other module tests an engine's identity; each package is imported on use."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, cast

from pixeltalk.bundles import Bundle
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.model_store.layouts import ModelLayout, detect_layout
from pixeltalk.model_store.manifest import MANIFEST_FILE

if TYPE_CHECKING:
    from pixeltalk.engines.protocol import EngineModule

_PROTOBUF = "protobuf==7.37.1", "4bd055200f6efc2ce1a7bdfc73c9849092b2c12b3a3f6be4d39cc1d1c4a7331d"


@dataclass(frozen=True)
class EngineSpec(ModelLayout):
    engine_module: str  # implements EngineModule
    bundle: Bundle | None = None  # installed before either import; None is part of the first visit
    conversion_bundle: Bundle | None = None  # needed to load a model that a site has not packed
    snapshot_module: str | None = None  # defines `warm_up_snapshot(directory, instantiate)`

    def import_engine(self) -> EngineModule:
        return cast("EngineModule", import_module(self.engine_module))


# In order of detection. A model of any engine may have a manifest, so PiVo comes last.
ENGINES = (
    EngineSpec(
        name="supertonic",
        description="Supertonic 2 and 3",
        marker_file="onnx/tts.json",
        distribution_module="pixeltalk.engines.supertonic.distribution",
        engine_module="pixeltalk.engines.supertonic.engine",
        bundle=Bundle("supertonic", modules=("pixeltalk.engines.supertonic",)),
    ),
    EngineSpec(
        name="pivo",
        description="PiVo's format",
        marker_file=MANIFEST_FILE,
        distribution_module="pixeltalk.engines.pivo.distribution",
        engine_module="pixeltalk.engines.pivo.engine",
        conversion_bundle=Bundle("protobuf", ("pixeltalk.model_store.onnx_weights",), (_PROTOBUF,)),
        snapshot_module="pixeltalk.engines.pivo.snapshot",
    ),
)


def detect_engine(directory: ModelDirectory) -> EngineSpec:
    def has_file(name: str) -> bool:
        return (directory.root / name).exists() if name == MANIFEST_FILE else name in directory

    return detect_layout(ENGINES, has_file, directory.root)
