"""Adds a text chunk's audio to the timeline: one chunk per sentence, with estimated marks."""

from collections.abc import Iterator

import numpy as np

from pixeltalk.engines.supertonic.alignment import PhoneSegment, align_words
from pixeltalk.engines.supertonic.chunker import TextChunk
from pixeltalk.engines.supertonic.script import SENTENCE_TERMINATORS, ScriptWord
from pixeltalk.engines.supertonic.sounds import estimate_phones
from pixeltalk.engines.timeline import Timeline
from pixeltalk.kernel.ops import Floats
from pixeltalk.speech import Chunk

_SILENCE_THRESHOLD = 0.003  # of the peak
_MARGIN_SECONDS = 0.03  # of silence kept at a split
_CLAUSE_GAP_FRACTION = 1 / 3  # of the silence between sentences


class MarkWriter:
    """Holds one utterance's state. `silence` is the gap between text chunks, in seconds."""

    def __init__(self, timeline: Timeline, sample_rate: int, silence: float) -> None:
        self._timeline, self._rate, self._silence = timeline, sample_rate, silence
        self._last_word: ScriptWord | None = None

    def emit_gap(self) -> Iterator[Chunk]:
        """Yield the silence before the next text chunk. A split inside a clause has none."""
        if (word := self._last_word) and word.punctuation and not word.pause:
            fraction = 1 if word.punctuation in SENTENCE_TERMINATORS else _CLAUSE_GAP_FRACTION
            yield from self._timeline.emit_silence(self._silence * fraction)

    def emit_chunks(self, text_chunk: TextChunk, samples: Floats) -> Iterator[Chunk]:
        timeline, words = self._timeline, text_chunk.words
        aligned: list[list[PhoneSegment]] = []
        leading_silence = position = 0
        if words:
            samples = self._trim_silence(samples, words[-1])
            inputs = [(w.phones or estimate_phones(w.text), bool(w.punctuation)) for w in words]
            leading_silence, aligned = align_words(inputs, samples, self._rate)
            self._last_word = words[-1]
        if leading_silence:
            timeline.add_phone("", 0, leading_silence)
        word_segments = iter(aligned)
        for span in text_chunk.spans:
            if span.is_first:
                timeline.begin_sentence(span.sentence)
            for word, segments in zip(span.words, word_segments, strict=False):
                start, end = segments[0].start, [s.end for s in segments if s.phone][-1]
                if word.word:
                    timeline.add_word(word, start - position, end - start)
                for segment in segments:
                    timeline.add_phone(
                        segment.phone, segment.start - position, segment.end - segment.start
                    )
            if span.words:
                yield timeline.emit_chunk(samples[position : segments[-1].end])
                position = segments[-1].end
                if pause := span.words[-1].pause:
                    yield from timeline.emit_silence(pause)
            if span.is_last:
                yield from timeline.end_sentence(span.sentence)

    def _trim_silence(self, samples: Floats, last: ScriptWord) -> Floats:
        """Trim the silence that the model adds to each end, where that end is mid-sentence."""
        trims_start = (
            self._last_word is not None and self._last_word.punctuation not in SENTENCE_TERMINATORS
        )
        trims_end = last.punctuation not in SENTENCE_TERMINATORS
        if not (trims_start or trims_end):
            return samples
        magnitudes, margin = np.abs(samples), int(_MARGIN_SECONDS * self._rate)
        audible = np.flatnonzero(magnitudes >= _SILENCE_THRESHOLD * magnitudes.max())
        start = max(audible[0] - margin, 0) if trims_start else 0
        return samples[start : audible[-1] + margin if trims_end else None]
