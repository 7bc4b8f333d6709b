"""The short phrase that is spoken instead of a code block."""

from collections.abc import Iterable, Iterator

from pixeltalk.text.events import Event, Run, Skipped

_CUES = {
    "de": "Codeblock.",
    "en": "Code block.",
    "es": "Bloque de código.",
    "fr": "Bloc de code.",
    "it": "Blocco di codice.",
    "ja": "コードブロック。",
    "ko": "코드 블록.",
    "nl": "Codeblok.",
    "pt": "Bloco de código.",
}


class SkippedCode(Skipped):
    """A code block. Its cue depends on the language, which a parser does not know."""

    __slots__ = ()


def insert_code_cues(events: Iterable[Event], lang: str) -> Iterator[Event]:
    """Precede each code block with the cue of `lang`, whose words have the block's offsets."""
    cue = _CUES.get(lang)
    for event in events:
        if cue and isinstance(event, SkippedCode):
            # A run as long as its span would be mapped to the source character by character.
            yield Run(cue + " " * (len(cue) == event.end - event.start), event.start, event.end)
        yield event
