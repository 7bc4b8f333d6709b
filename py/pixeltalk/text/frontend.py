"""The base class of front ends, which convert events to sentences of pronounced words."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from pixeltalk.text.buffer import TextBuffer, get_source_span
from pixeltalk.text.events import Break, Event, Mark, Run
from pixeltalk.text.segmenter import Boundary
from pixeltalk.text.words import Sentence, Skipped, Word

_SLICE_LENGTH = 200  # characters buffered at a time, so that latency is independent of length
_MAX_SENTENCE_LENGTH = 100  # words and skipped spans; a longer one is emitted at its next clause
_CONTEXT_WORD_COUNT = 15  # words of left context for homograph disambiguation
_TERMINATORS = (".", "?", "!")


def _slice_run(run: Run, first: int, last: int) -> Run:
    start, end = get_source_span(run, first, last)
    return run._replace(text=run.text[first:last], start=start, end=end)


class ClauseFrontend(ABC):
    """Buffers a bounded amount of text. Public methods return lazy iterators."""

    def __init__(self, buffer: TextBuffer) -> None:
        self._buffer = buffer
        self._markup_run: Run | None = None  # a say-as or phoneme run; the next may extend it
        self._words: list[Word] = []
        self._skipped: list[Skipped] = []
        self._emitted_words: list[Word] = []  # the last emitted words of an unfinished sentence

    @abstractmethod
    def _find_boundary(self, final: bool, eager: bool) -> Boundary | None:
        """Return the end of the first unread clause, or None while it is undecided."""

    @abstractmethod
    def _normalize_clause(self, end: int) -> tuple[list[Word], list[Skipped]]:
        """Normalize the unread text before `end`. Offsets in the result index the buffer."""

    @abstractmethod
    def _pronounce_words(self, words: list[Word]) -> None:
        """Set the phones of a sentence's `words`; leading ones may already have theirs."""

    def feed(self, event: Event) -> Iterator[Sentence]:
        if isinstance(event, Run) and (event.say_as or event.phones):
            yield from self._feed_markup_run(event)
            return
        self._embed_markup_run()
        if isinstance(event, Mark):
            self._buffer.add_mark(event)
        elif isinstance(event, Skipped):
            self._skipped.append(event)
        elif isinstance(event, Break):
            yield from self._feed_break(event)
        else:
            for first in range(0, len(event.text), _SLICE_LENGTH):
                self._buffer.add_text(event, first, first + _SLICE_LENGTH)
                yield from self._read_clauses()

    def flush(self) -> Iterator[Sentence]:
        """Yield the complete clauses of the current sentence, which later input cannot change."""
        yield from self._read_clauses(eager=True)
        if self._words:
            yield self._emit_sentence()

    def close(self) -> Iterator[Sentence]:
        return self.feed(Break(0.0))

    def _feed_markup_run(self, run: Run) -> Iterator[Sentence]:
        last = self._markup_run
        if last and (last.end, last.say_as, last.phones) == (run.start, run.say_as, run.phones):
            run = last._replace(text=last.text + run.text, end=run.end)
        else:
            self._embed_markup_run()
        first = 0
        while run.say_as and len(run.text) - first > _SLICE_LENGTH:
            self._buffer.add_placeholder(_slice_run(run, first, first + _SLICE_LENGTH))
            first += _SLICE_LENGTH
            yield from self._read_clauses(final=True)
        self._markup_run = _slice_run(run, first, len(run.text))
        yield from self._read_clauses()

    def _embed_markup_run(self) -> None:
        if self._markup_run:
            self._buffer.add_placeholder(self._markup_run)
            self._markup_run = None

    def _feed_break(self, pause: Break) -> Iterator[Sentence]:
        buffer, words = self._buffer, self._words
        if buffer.text:
            yield from self._read_clauses(final=True)
        marks = buffer.pop_marks(len(buffer.text) + 1)
        buffer.insert_break(keep_context=not pause.ends_sentence)
        is_end = pause.ends_sentence or (bool(words) and words[-1].punctuation in _TERMINATORS)
        if words and not (is_end or marks):
            words[-1].pause += pause.seconds
        elif words or self._skipped or marks or pause.seconds:
            yield self._emit_sentence(is_end, pause.seconds, marks)
        if is_end:
            self._emitted_words = []

    def _read_clauses(self, *, final: bool = False, eager: bool = False) -> Iterator[Sentence]:
        buffer = self._buffer
        while boundary := self._find_boundary(final, eager):
            self._add_clause(boundary.end)
            item_count = len(self._words) + len(self._skipped)
            is_overlong = boundary.forced or item_count > _MAX_SENTENCE_LENGTH
            is_complete = item_count and (boundary.ends_sentence or is_overlong)
            marks = buffer.pop_marks(boundary.end) if is_complete else ()
            buffer.consume_text(boundary.end)
            if is_complete:
                yield self._emit_sentence(boundary.ends_sentence, marks=marks)

    def _add_clause(self, end: int) -> None:
        buffer = self._buffer
        words, skipped = self._normalize_clause(end)
        runs, starts, ends = buffer.runs, buffer.starts, buffer.ends
        for word in words:
            word.style = runs[word.start].style
            if buffer.marks:
                word.marks = buffer.pop_marks(word.end)
            word.start, word.end = starts[word.start], ends[word.end - 1]
        self._words += words
        for text, first, last in skipped:
            self._skipped.append(Skipped(text, starts[first], ends[last - 1]))

    def _emit_sentence(
        self, is_end: bool = False, pause: float = 0.0, marks: tuple[Mark, ...] = ()
    ) -> Sentence:
        self._skipped.sort(key=lambda text: text.start)  # Skipped events bypass the buffer
        words, skipped = tuple(self._words), tuple(self._skipped)
        self._words.clear()
        self._skipped.clear()
        if is_end and words and words[-1].punctuation in ("", ","):
            words[-1].punctuation = "."
        context = [*self._emitted_words, *words]
        self._pronounce_words(context)
        is_finished = is_end or (bool(words) and words[-1].punctuation in _TERMINATORS)
        self._emitted_words = [] if is_finished else context[-_CONTEXT_WORD_COUNT:]
        return Sentence(words, pause, marks, skipped)
