"""Assigns each chunk of an utterance its time and the marks that start in it."""

from collections.abc import Iterable, Sequence

import numpy as np

from pixeltalk.engines.progress import Progress
from pixeltalk.engines.visemes import SILENCE, VISEMES
from pixeltalk.kernel.ops import Floats
from pixeltalk.speech import Chunk, NamedMark, VisemeMark, WordMark
from pixeltalk.text.events import Mark
from pixeltalk.text.words import Sentence, Skipped, Word

_MAX_SILENT_CHUNK_SECONDS = 2.0


def _pop_marks_before[Timed: (WordMark, VisemeMark, NamedMark)](
    marks: list[Timed], time: float
) -> list[Timed]:
    count = next((index for index, mark in enumerate(marks) if mark.time >= time), len(marks))
    popped, marks[:count] = marks[:count], []
    return popped


class Timeline:
    """`start` and `length` are in samples; `start` is relative to the end of the last chunk."""

    def __init__(
        self, sample_rate: int, estimated: bool = False, progress: Progress | None = None
    ) -> None:
        self._rate_hz, self._position, self._estimated = sample_rate, 0, estimated
        self.progress = progress  # a slow engine also reports during a chunk
        self._sentence = 0, 0
        self._words: list[WordMark] = []
        self._visemes: list[VisemeMark] = []
        self._marks: list[NamedMark] = []
        self._skipped: Sequence[Skipped] = ()

    def begin_sentence(self, sentence: Sentence) -> None:
        if spans := sentence.words or sentence.skipped:
            self._sentence = spans[0].start, spans[-1].end
        self._skipped = sentence.skipped

    def end_sentence(self, sentence: Sentence) -> Iterable[Chunk]:
        """Return the chunks for the marks and pause after the last word of `sentence`."""
        self.add_marks(sentence.marks)
        return self.emit_silence(sentence.pause)

    def add_word(self, word: Word, start: int, length: int) -> None:
        time, duration = (self._position + start) / self._rate_hz, length / self._rate_hz
        self._words.append(
            WordMark(word.word, word.start, word.end, time, duration, self._estimated)
        )
        if word.marks:
            self.add_marks(word.marks, start)

    def add_marks(self, marks: Iterable[Mark], start: int = 0) -> None:
        time = (self._position + start) / self._rate_hz
        self._marks += [NamedMark(*mark, time, self._estimated) for mark in marks]

    def add_phone(self, phone: str, start: int, length: int) -> None:
        """An empty phone is silence."""
        time, duration = (self._position + start) / self._rate_hz, length / self._rate_hz
        viseme = VISEMES.get(phone, SILENCE)
        self._visemes.append(VisemeMark(viseme, phone, time, duration, self._estimated))

    def emit_chunk(self, samples: Floats) -> Chunk:
        time = self._position / self._rate_hz
        self._position += len(samples)
        end = self._position / self._rate_hz if len(samples) else float("inf")
        skipped, self._skipped = self._skipped, ()
        return Chunk(
            samples,
            self._rate_hz,
            _pop_marks_before(self._words, end),
            _pop_marks_before(self._visemes, end),
            _pop_marks_before(self._marks, end),
            skipped,
            time,
            self._sentence,
        )

    def emit_silence(self, seconds: float) -> Iterable[Chunk]:
        """Yield `seconds` of silence. Pending marks are emitted even if the chunk is empty."""
        length = round(seconds * self._rate_hz)
        max_length = int(_MAX_SILENT_CHUNK_SECONDS * self._rate_hz)
        if length:
            self.add_phone("", 0, length)
        elif self._marks or self._skipped:
            yield self.emit_chunk(np.zeros(0, np.float32))
        for start in range(0, length, max_length):
            yield self.emit_chunk(np.zeros(min(max_length, length - start), np.float32))
