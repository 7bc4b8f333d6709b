"""The options that a caller passes, and the ones that a model supports."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from pixeltalk.documents.document import Content
from pixeltalk.errors import OptionError
from pixeltalk.text.frontend import ClauseFrontend
from pixeltalk.text.lexicon import BaseLexicon

type Range = tuple[float, float]
type OnProgress = Callable[[float], Awaitable[None] | None]


class Options(TypedDict, total=False):
    """Omitting an option is equivalent to passing None."""

    format: str | None
    content: Content | None
    lexicon: BaseLexicon | Mapping[str, str] | str | None
    start: int | None  # only the words between the offsets `start` and `end` are spoken
    end: int | None
    voice: str | None
    speed: float | None
    pitch: float | None
    intonation: float | None
    lang: str | None
    vocoder: str | None
    steps: int | None
    seed: int | None
    silence: float | None
    batch: bool | None  # optimize for throughput, not for the latency of the first chunk
    on_progress: OnProgress | None


@dataclass(frozen=True)
class Abilities:
    """The range of each numeric option, or None if unsupported, and the accepted names."""

    speed: Range
    pitch: Range | None  # semitones
    intonation: Range | None  # 0 is monotone, 1 is unchanged
    languages: tuple[str, ...]  # primary subtags
    vocoders: tuple[str, ...]  # the selectable ones; the first is the default
    steps: Range | None = None
    seed: Range | None = None
    silence: Range | None = None  # seconds between chunks of text
    phones: bool = True  # whether the model's input is phones, so that lexicon readings are exact
    estimated: bool = False  # whether mark times are estimates
    defaults: dict[str, float] = field(default_factory=dict)  # override SynthesisOptions' defaults


class VoiceInfo(NamedTuple):
    name: str
    lang: str  # BCP 47 tag, such as "en-US"


@dataclass(frozen=True)
class ModelProfile:
    """What is known of a model without opening its graphs."""

    voice_info: Mapping[str, VoiceInfo]  # by name; the first is the default
    abilities: Abilities
    create_frontend: Callable[[str, BaseLexicon | None], ClauseFrontend]  # takes lang, lexicon
    is_slow: bool = False  # a chunk takes seconds on every core, with progress reports during it

    @property
    def voices(self) -> tuple[str, ...]:
        return tuple(self.voice_info)


@dataclass(frozen=True)
class SynthesisOptions:
    """The validated options that an engine receives."""

    voice: str
    speed: float = 1.0
    pitch: float = 0.0
    intonation: float = 1.0
    lang: str = "en"
    vocoder: str = ""
    steps: int = 0
    seed: int | None = None
    silence: float = 0.0
    batch: bool = False
    is_incremental: bool = False  # the text is a stream, so requesting the next sentence may block


def find_name(name: object, choices: Sequence[str]) -> str | None:
    """Return the choice that equals `name`, ignoring case. An exact match has priority."""
    for candidate in sorted(choices, key=lambda candidate: candidate != name):
        if isinstance(name, str) and candidate.casefold() == name.casefold():
            return candidate
    return None


def resolve_choice(option: str, name: object, choices: Sequence[str]) -> str:
    if (match := find_name(name, choices)) is None:
        raise OptionError(f"unknown {option} {name!r}: this model has {', '.join(choices)}")
    return match


def get_primary_language(tag: object) -> str:
    """Return the primary subtag: "pt" for "pt-BR" or "pt_BR"."""
    return str(tag).replace("_", "-").split("-")[0]


def resolve_language(tag: object, languages: Sequence[str]) -> str:
    if tag is None:
        return languages[0]
    return resolve_choice("language", get_primary_language(tag), languages)


def resolve_vocoder(name: object, abilities: Abilities) -> str:
    """Return the vocoder's name, which is empty if the model's vocoder is built in."""
    if name is None:
        return next(iter(abilities.vocoders), "")
    if not abilities.vocoders:
        raise OptionError(f"this model has only its own vocoder, so vocoder cannot be {name!r}")
    return resolve_choice("vocoder", name, abilities.vocoders)
