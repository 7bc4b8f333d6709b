"""Front end input: a stream of runs, breaks and marks, with the markup removed."""

from typing import NamedTuple


class Style(NamedTuple):
    """Prosody and voice overrides from markup, relative to the caller's options."""

    rate: float = 1.0  # a factor on the speed
    pitch: float = 0.0  # semitones
    volume: float = 1.0  # a factor on the samples
    voice: str | None = None


DEFAULT_STYLE = Style()


class Run(NamedTuple):
    """Text to speak. Runs are concatenated without a separator, so a word may span several.

    If `len(text) == end - start`, `text` maps to the source character by character.
    Otherwise (an entity, a substitution) each character maps to the whole span.
    """

    text: str
    start: int
    end: int
    style: Style = DEFAULT_STYLE
    say_as: str | None = None  # SSML's interpret-as, with ":format" appended if it has one
    phones: tuple[str, ...] | None = None  # ARPAbet for the whole run


class Break(NamedTuple):
    """Silence. The end of a heading, list item or paragraph also ends the sentence."""

    seconds: float
    ends_sentence: bool = True


class Mark(NamedTuple):
    """A named source offset whose time is reported to the caller."""

    name: str
    offset: int


class Skipped(NamedTuple):
    """Source text that is reported instead of spoken."""

    text: str
    start: int
    end: int


type Event = Run | Break | Mark | Skipped
