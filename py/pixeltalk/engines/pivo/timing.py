"""A phrase's word and phone marks, from the frames that the model gives each token."""

from collections.abc import Sequence
from typing import NamedTuple

from pixeltalk.engines.pivo.acoustic import FrameCounts
from pixeltalk.engines.pivo.phrases import Phrase
from pixeltalk.engines.timeline import Timeline

_MIN_SILENCE_FRAMES = 8  # a shorter gap between words extends the last phone's viseme


class PhraseTiming(NamedTuple):
    phrase: Phrase
    tokens: Sequence[str]
    word_starts: Sequence[int]  # the index of each word's first token
    frame_counts: FrameCounts
    pause_frames: int  # of silence at the end

    def add_marks(self, timeline: Timeline, hop_length: int) -> None:
        phrase, tokens, starts, frame_counts, pause_frames = self
        edges: list[int] = [0, *(frame_counts.cumsum() * hop_length).tolist()]
        edges[-1] += pause_frames * hop_length
        for word, start, next_start in zip(phrase, starts, [*starts[1:], len(tokens)], strict=True):
            stop = start + len(word.phones)
            if word.word:
                timeline.add_word(word, edges[start], edges[stop] - edges[start])
            gap = edges[next_start] - edges[stop]
            is_silence = gap >= _MIN_SILENCE_FRAMES * hop_length or next_start == len(tokens)
            for index in range(start, stop):
                end = edges[index + 1] + (gap if index == stop - 1 and not is_silence else 0)
                timeline.add_phone(tokens[index], edges[index], end - edges[index])
            if is_silence and gap:
                timeline.add_phone("", edges[stop], gap)
