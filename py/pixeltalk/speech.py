"""Speech and its marks. Times are seconds from the start of the utterance."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pixeltalk.kernel.ops import Floats
from pixeltalk.text.words import Skipped


class WordMark(NamedTuple):
    word: str
    start: int
    end: int
    time: float
    duration: float
    estimated: bool = False  # the model outputs no timing, so it is aligned from the audio


class VisemeMark(NamedTuple):
    viseme: str
    phone: str  # empty in silence
    time: float
    duration: float
    estimated: bool = False


class NamedMark(NamedTuple):
    """An SSML mark."""

    name: str
    offset: int
    time: float
    estimated: bool = False


def serialize_mark(mark: WordMark | VisemeMark | NamedMark) -> dict[str, Any]:
    """Return the JSON form of `mark`. The key "estimated" is present only if true."""
    fields = mark._asdict()
    if not mark.estimated:
        del fields["estimated"]
    return fields


@dataclass(frozen=True, eq=False)
class Speech:
    samples: Floats  # mono, in [-1, 1]
    sample_rate: int
    words: Sequence[WordMark] = ()
    visemes: Sequence[VisemeMark] = ()
    marks: Sequence[NamedMark] = ()
    skipped: Sequence[Skipped] = ()

    @property
    def duration(self) -> float:
        return len(self.samples) / self.sample_rate

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes .wav, .flac, .ogg or .mp3. An existing file is replaced only on success."""
        from pixeltalk.audio.writers import open_audio_writer

        with open_audio_writer(path, self.sample_rate) as write:
            write(self.samples)


@dataclass(frozen=True, eq=False)
class Chunk(Speech):
    """A segment of a stream, with the marks that start in it."""

    time: float = 0.0
    sentence: tuple[int, int] = (0, 0)  # offsets of the sentence being spoken
