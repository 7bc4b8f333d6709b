"""The settings in tts.json, and each version's languages, tags and step count."""

import re
from typing import NamedTuple

from pixeltalk.errors import ModelError
from pixeltalk.model_store.json_values import Json

CONFIG_FILE = "onnx/tts.json"

_LANGUAGES = {
    2: "en es fr ko pt",
    3: """en ar bg cs da de el es et fi fr hi hr hu id it ja ko lt lv nl pl pt ro ru sk sl sv tr uk
    vi na""",  # "na" leaves the language unspecified
}
_DEFAULT_STEPS = {2: 5, 3: 8}
_TAGS = {2: "", 3: "angry breath cough laugh sad scream sigh surprise throatclear yawn"}


class Config(NamedTuple):
    version: int
    sample_rate: int
    frame_length: int  # samples in a latent frame
    channel_count: int  # of a latent frame

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(_LANGUAGES[self.version].split())

    @property
    def steps(self) -> int:
        return _DEFAULT_STEPS[self.version]

    @property
    def tags(self) -> tuple[str, ...]:
        """Expression tags, such as "<laugh>", that the text may contain."""
        return tuple(f"<{name}>" for name in _TAGS[self.version].split())


def _parse_version(name: str) -> int:
    """Map tts_version v1.6 to 2 and v1.7 to 3. v1.5 is Supertonic 1."""
    match = re.match(r"v1\.([567])\b", name)
    if not match:
        raise ModelError(
            f"{CONFIG_FILE} has tts_version {name[:20]!r}, which is not Supertonic 2 or 3"
        )
    if match[1] == "5":
        raise ModelError("this is Supertonic 1, which is not supported: use Supertonic 2 or 3")
    return int(match[1]) - 4


def parse_config(content: bytes) -> Config:
    data = Json.parse(content, CONFIG_FILE)
    version = _parse_version(data["tts_version"].get_string())
    audio, latent = data["ae"], data["ttl"]
    # The section "ae" has a key of this name too, with another meaning.
    compression_factor = latent["chunk_compress_factor"].get_integer(1, 16)
    return Config(
        version,
        audio["sample_rate"].get_integer(8000, 192_000),
        audio["base_chunk_size"].get_integer(1, 4096) * compression_factor,
        latent["latent_dim"].get_integer(1, 512) * compression_factor,
    )
