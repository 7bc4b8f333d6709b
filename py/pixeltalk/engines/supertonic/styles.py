"""Voices. Each is a file of two style tensors, and speaks every language."""

from typing import NamedTuple

import numpy as np

from pixeltalk.errors import ModelError
from pixeltalk.kernel.ops import Floats
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.model_store.json_values import Json

STYLE_DIRECTORY = "voice_styles"
_SHAPES = {"style_ttl": (1, 50, 256), "style_dp": (1, 8, 16)}


class VoiceStyle(NamedTuple):
    acoustic_style: Floats  # [1, 50, 256]
    duration_style: Floats  # [1, 8, 16]


def list_voice_names(directory: ModelDirectory) -> tuple[str, ...]:
    paths = [path for path in directory.names(STYLE_DIRECTORY) if path.endswith(".json")]
    if not paths:
        raise ModelError(f"{directory.root / STYLE_DIRECTORY} holds no voice, such as F1.json")
    return tuple(path.removeprefix(f"{STYLE_DIRECTORY}/").removesuffix(".json") for path in paths)


def _parse_tensor(node: Json, shape: tuple[int, ...]) -> Floats:
    dims = tuple(size.get_integer(0, 2**31) for size in node["dims"].get_items(8))
    if dims != shape:
        node.raise_error(f"has the shape {dims}, not {shape}")
    data = node["data"]
    try:
        values = np.array(data.value, np.float64).reshape(shape)
    except ValueError, TypeError, OverflowError:
        data.raise_error(f"is not an array of numbers with the shape {shape}")
    if not (np.abs(values) < 1e6).all():
        data.raise_error("holds values that are far too large, or not numbers")
    return values.astype(np.float32)


def read_style(directory: ModelDirectory, voice: str) -> VoiceStyle:
    path = f"{STYLE_DIRECTORY}/{voice}.json"
    node = Json.parse(directory.read(path), directory.root / path)
    return VoiceStyle(*(_parse_tensor(node[name], shape) for name, shape in _SHAPES.items()))
