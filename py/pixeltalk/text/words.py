"""Front end output: sentences of spoken words."""

from dataclasses import dataclass
from typing import NamedTuple

from pixeltalk.text.events import DEFAULT_STYLE, Mark, Style
from pixeltalk.text.events import Skipped as Skipped

type Phones = tuple[str, ...]  # ARPAbet; vowels end in their stress, 0, 1 or 2


@dataclass(slots=True)
class Word:
    word: str  # as spoken, in lower case
    start: int  # offsets of its source, in code points
    end: int
    phones: Phones = ()
    punctuation: str = ""  # trailing punctuation: "" or one of . , ? ! ; :
    written: str = ""  # the source spelling, if the word is spoken as written
    letter: bool = False  # spelled out: "a" is the letter, not the article
    style: Style = DEFAULT_STYLE
    pause: float = 0.0  # seconds of requested silence after it, within a sentence
    marks: tuple[Mark, ...] = ()  # the marks immediately before it


class Sentence(NamedTuple):
    """A sentence, or those of its clauses that later input cannot change.

    `words` is empty if there is only a pause, a mark or skipped text to report.
    """

    words: tuple[Word, ...]
    pause: float = 0.0  # seconds of requested silence after it, added to the voice's own
    marks: tuple[Mark, ...] = ()  # the marks after the last word
    skipped: tuple[Skipped, ...] = ()
