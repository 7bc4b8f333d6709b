"""One call's text and options, each validated and parsed once."""

from collections.abc import AsyncIterable, Iterable, Mapping
from functools import cached_property, lru_cache
from numbers import Integral, Real
from typing import Any

from pixeltalk.bundles import Bundle
from pixeltalk.documents import Document, parse
from pixeltalk.documents.document import resolve_content
from pixeltalk.documents.registry import FORMATS
from pixeltalk.errors import OptionError
from pixeltalk.options import (
    ModelProfile,
    OnProgress,
    Options,
    Range,
    SynthesisOptions,
    get_primary_language,
    resolve_choice,
    resolve_language,
    resolve_vocoder,
)
from pixeltalk.text.lexicon import BaseLexicon
from pixeltalk.text.registry import get_language
from pixeltalk.vocoders.registry import VOCODERS

type Source = str | Document | Iterable[str]
type AsyncSource = Source | AsyncIterable[str]

_UNSUPPORTED_CAUSES = {
    **dict.fromkeys(("pitch", "intonation"), "it has no control of pitch"),
    **dict.fromkeys(("steps", "seed"), "it has no denoising loop"),
    "silence": "it makes its own pauses",
}


def _validate_types(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the `options` that are not None."""
    for name, value in options.items():
        if name not in Options.__optional_keys__:
            names = ", ".join(sorted(Options.__optional_keys__))
            raise OptionError(f"unknown option {name!r}: the options are {names}")
        match name:
            case _ if value is None:
                pass
            case "start" | "end" if not isinstance(value, Integral) or value < 0:
                raise OptionError(f"{name} must be a whole number from 0 up, not {value!r}")
            case "batch" if not isinstance(value, bool):
                raise OptionError(f"batch must be true or false, not {value!r}")
            case "on_progress" if not callable(value):
                raise OptionError(f"on_progress must be a function, not {value!r}")
            case "lexicon" if not isinstance(value, str | Mapping | BaseLexicon):
                raise OptionError(f"lexicon must be text or a mapping, not {type(value).__name__}")
    return {name: value for name, value in options.items() if value is not None}


def _validate_number(name: str, value: Any, limits: Range | None) -> float:
    if limits is None:
        if name in ("pitch", "intonation") and value == getattr(SynthesisOptions, name):
            return float(value)  # the neutral value
        raise OptionError(f"this model takes no {name}: {_UNSUPPORTED_CAUSES[name]}")
    (low, high), is_integer = limits, name in ("steps", "seed")
    is_number = isinstance(value, Integral if is_integer else Real) and not isinstance(value, bool)
    if not is_number or not low <= value <= high:
        kind = "whole number" if is_integer else "number"
        raise OptionError(f"{name} must be a {kind} from {low:.10g} to {high:.10g}, not {value!r}")
    return int(value) if is_integer else float(value)


def _resolve_voice_and_language(
    options: Mapping[str, Any], profile: ModelProfile, default_voice: str
) -> tuple[str, str]:
    """`lang` defaults to the voice's language, and `voice` to a voice of the language."""
    languages = {name: get_primary_language(info.lang) for name, info in profile.voice_info.items()}
    voice = resolve_choice("voice", options.get("voice", default_voice), profile.voices)
    lang = resolve_language(options.get("lang", languages[voice]), profile.abilities.languages)
    if "voice" not in options:
        voice = next((name for name in (voice, *languages) if languages[name] == lang), voice)
    return voice, lang


@lru_cache(maxsize=1)  # a caller usually passes the same lexicon with every sentence
def _parse_lexicon(cls: type[BaseLexicon], entries: str | tuple[Any, ...]) -> BaseLexicon:
    return cls.parse(entries) if isinstance(entries, str) else cls(dict(entries))


class SynthesisRequest:
    """Validates `options` at once. The text and lexicon are parsed on first access."""

    def __init__(
        self,
        source: AsyncSource,
        options: Mapping[str, Any],
        profile: ModelProfile,
        default_voice: str | None = None,
    ) -> None:
        options, abilities = _validate_types(options), profile.abilities
        numbers: dict[str, Any] = abilities.defaults | {
            name: _validate_number(name, value, getattr(abilities, name))
            for name, value in options.items()
            if name == "speed" or name in _UNSUPPORTED_CAUSES
        }
        default_voice = default_voice or profile.voices[0]
        voice, lang = _resolve_voice_and_language(options, profile, default_voice)
        self.options = SynthesisOptions(
            voice,
            lang=lang,
            vocoder=resolve_vocoder(options.get("vocoder"), abilities),
            batch=options.get("batch", False),
            is_incremental=not isinstance(source, str | Document),
            **numbers,
        )
        self.source, self.profile, self._lexicon = source, profile, options.get("lexicon")
        self.format: str | None = options.get("format")
        self.content = resolve_content(options.get("content"))
        self.start: int = options.get("start", 0)
        self.end: int | None = options.get("end")
        self.on_progress: OnProgress | None = options.get("on_progress")

    @property
    def bundles(self) -> list[Bundle]:
        """The bundles that a site must install before it accesses `document` or `lexicon`."""
        options, name = self.options, str(self.format)
        specs = VOCODERS.get(options.vocoder), get_language(options.lang), FORMATS.get(name)
        return [spec.bundle for spec in specs if spec and spec.bundle]

    @cached_property
    def document(self) -> Document | None:
        """The parsed text, or None if `source` is a stream."""
        if isinstance(self.source, str):
            return parse(self.source, self.format, self.content)
        return self.source if isinstance(self.source, Document) else None

    @cached_property
    def lexicon(self) -> BaseLexicon | None:
        entries, language = self._lexicon, get_language(self.options.lang)
        if isinstance(entries, BaseLexicon | None):
            return entries
        cls = (language if language.frontend_module else get_language("en")).load_lexicon_class()
        if isinstance(entries, str):
            return _parse_lexicon(cls, entries)
        is_hashable = all(isinstance(reading, str) for reading in entries.values())
        return _parse_lexicon(cls, tuple(entries.items())) if is_hashable else cls(entries)
