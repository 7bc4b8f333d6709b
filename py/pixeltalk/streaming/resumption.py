"""Continues a stream whose pending words were spoken at an idle timeout.

Those words come from a copy of the parser's state. The parser itself is left as it was, so it
reads the same words again once the stream resumes, and they are removed here.
"""

from collections import deque
from collections.abc import Iterable, Iterator

from pixeltalk.text.buffer import get_source_span
from pixeltalk.text.events import Break, Event, Run
from pixeltalk.text.words import Sentence, Word


class Resumption:
    def __init__(self) -> None:
        self._spoken_words: deque[Word] = deque()  # those that the parser has yet to give
        self._idle_points: deque[tuple[int, bool]] = deque()

    def add_pending(
        self, pending: list[Sentence], offset: int, follows_digit: bool
    ) -> Iterable[Sentence]:
        """The unspoken words of `pending`, which is what the text gives if it ends at `offset`."""
        # Skipped text and marks are reported once, when the parser itself reaches them.
        sentences = [Sentence(sentence.words, sentence.pause) for sentence in pending]
        unspoken = list(self.remove_spoken(sentences))
        self._spoken_words = deque(word for sentence in pending for word in sentence.words)
        if self._spoken_words:
            self._idle_points.append((offset, follows_digit))
        return unspoken if any(sentence.words for sentence in unspoken) else []

    def remove_spoken(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            if self._spoken_words:
                words = sentence.words[self._consume_spoken(sentence.words) :]
                is_pause_spoken = bool(self._spoken_words)
                sentence = sentence._replace(
                    words=words, pause=0.0 if is_pause_spoken else sentence.pause
                )
            if any(sentence):
                yield sentence

    def _consume_spoken(self, words: tuple[Word, ...]) -> int:
        """The index of the first of `words` that is still to be spoken."""
        for index, word in enumerate(words):
            if not self._spoken_words:
                return index
            spoken = self._spoken_words.popleft()
            if spoken.word != word.word:
                # Later text changed the reading ("$4." + "5 million"), so its token is repeated.
                self._spoken_words.clear()
                start = min(spoken.start, word.start)
                return next((i for i in range(index) if words[i].end > start), index)
        return len(words)

    def insert_breaks(self, events: Iterable[Event]) -> Iterator[Event]:
        """Ends the sentence at an idle point that a new one follows with no space between."""
        for event in events:
            while self._idle_points and isinstance(event, Run):
                offset, follows_digit = self._idle_points[0]
                if event.end <= offset:
                    break
                self._idle_points.popleft()
                index = max(0, offset - event.start)
                first = event.text[index : index + 1]
                if first.isupper() or (first.isdigit() and not follows_digit):
                    if index:
                        yield _slice_run(event, 0, index)
                    yield Break(0.0)
                    event = _slice_run(event, index, len(event.text))
            yield event


def _slice_run(run: Run, first: int, last: int) -> Run:
    start, end = get_source_span(run, first, last)
    return run._replace(text=run.text[first:last], start=start, end=end)
