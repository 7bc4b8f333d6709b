"""The sizes, symbols and voices that a PiVo model declares."""

import re
from dataclasses import dataclass

from pixeltalk.errors import ModelError
from pixeltalk.model_store.json_values import Json, format_value
from pixeltalk.vocoders.opus_features import HOP_LENGTH, PREEMPHASIS, SAMPLE_RATE

METADATA_FILE = "onnx/metadata.json"
FORMAT = "pivo-onnx-v1"
FEATURE_SCHEMA = "opus-fargan-20-v1"
# The language follows any prefix: "pivo-en-v1" is English, "pivo-id-en-v1" is Indonesian.
_ENGLISH_FRONTEND = r"(?i)((pivo|g2p)[-_. ])?(en|cmudict|arpabet)"
_MAX_COUNT = 100_000  # symbols, voices, caches or channels
# These two bound the memory that a phrase takes, whatever durations the encoder gives.
_MAX_TOKEN_FRAMES, _MAX_UTTERANCE_FRAMES = 6000, 100_000


@dataclass(frozen=True)
class Metadata:
    ids: dict[str, int]  # by symbol
    voices: dict[str, int]  # in the order of their numbers, since a JSON object has none
    voice_languages: dict[str, str]  # BCP 47 tag by voice name
    cache_names: tuple[str, ...]
    empty_cache_shape: tuple[int, ...]
    phoneme_phase: bool
    max_token_frames: int
    max_utterance_frames: int
    optimised: bool  # the graphs run as they stand, which saves much of the time to load them
    weak_forms: bool  # trained on unstressed function words, which PiVo itself was not
    rising_questions: bool  # trained to rise at every "?"
    lead_in: tuple[str, ...]  # unspoken tokens, after which a lone short word comes out clearer


def parse_metadata(content: bytes) -> Metadata:
    data = Json.parse(content, METADATA_FILE)
    _validate_format(data)
    config = data["config"]
    voices = {
        name: index.get_integer(0, _MAX_COUNT)
        for name, index in data["voices"].get_members().items()
    }
    if not voices:
        raise ModelError(f"{METADATA_FILE} lists no voices")
    tags = data.get("voice_languages", {})
    width, heads, kv_heads = (
        config[key].get_integer(1, _MAX_COUNT) for key in ("width", "heads", "kv_heads")
    )
    return Metadata(
        ids={
            symbol.get_string(): index
            for index, symbol in enumerate(data["symbols"].get_items(_MAX_COUNT))
        },
        voices=dict(sorted(voices.items(), key=lambda voice: voice[1])),
        voice_languages={name: tags.get(name, "en-US").get_string() for name in voices},
        cache_names=tuple(name.get_string() for name in data["cache_names"].get_items(_MAX_COUNT)),
        empty_cache_shape=(1, kv_heads, 0, width // heads),
        phoneme_phase=config.get("phoneme_phase", False).get_boolean(),
        max_token_frames=config["max_token_frames"].get_integer(1, _MAX_TOKEN_FRAMES),
        max_utterance_frames=config["max_utterance_frames"].get_integer(1, _MAX_UTTERANCE_FRAMES),
        optimised=data.get("optimised", False).get_boolean(),
        weak_forms=data.get("weak_forms", False).get_boolean(),
        rising_questions=data.get("rising_questions", False).get_boolean(),
        lead_in=tuple(data.get("lead_in", "").get_string().split()),
    )


def _validate_format(data: Json) -> None:
    config = data["config"]
    for actual, expected in (
        (data["format"], FORMAT),
        (data.get("feature_schema", FEATURE_SCHEMA), FEATURE_SCHEMA),
        (data.get("preemphasis", PREEMPHASIS), PREEMPHASIS),
        (config["sample_rate"], SAMPLE_RATE),
        (config["hop_length"], HOP_LENGTH),
    ):
        if actual.value != expected:
            raise ModelError(
                f"{METADATA_FILE} has {actual.key_path} {format_value(actual.value)};"
                f" only {expected!r} is supported"
            )
    frontend = data.get("frontend", config.get("frontend", "en").value).get_string()
    if not re.match(_ENGLISH_FRONTEND, frontend):
        raise ModelError(f"the model needs the front end {format_value(frontend)}; ours is English")
