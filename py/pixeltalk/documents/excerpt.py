"""Numbered chapter spans, and a view of a document that is restricted to some of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pixeltalk.documents.document import Document
from pixeltalk.documents.event_builder import Item
from pixeltalk.documents.outline import Chapter
from pixeltalk.text.events import Break, Event, Mark, Run, Skipped


class ChapterSpan(NamedTuple):
    number: int  # 1-based index in `Document.chapters`; 0 is the text before the first chapter
    title: str
    start: int
    end: int


def list_chapter_spans(document: Document, default_title: str) -> list[ChapterSpan]:
    """Partition the text. Without chapters, it is chapter 1, titled `default_title`."""
    chapters = document.chapters or [Chapter(default_title, 0)]
    ends = [*(start for _, start in chapters[1:]), len(document.text)]
    spans = [
        ChapterSpan(number, title, start, end)
        for number, ((title, start), end) in enumerate(zip(chapters, ends, strict=True), 1)
    ]
    if any(map(str.isalnum, document.text[: spans[0].start])):
        return [ChapterSpan(0, "Front matter", 0, spans[0].start), *spans]
    return [spans[0]._replace(start=0), *spans[1:]]


class Excerpt(Document):
    """The events of `document` within `spans`, which are sorted. Offsets are unchanged."""

    def __init__(self, document: Document, spans: Sequence[ChapterSpan]) -> None:
        self._document = document
        self._ranges: list[range] = []
        for span in spans:
            is_adjacent = self._ranges and self._ranges[-1].stop == span.start
            start = self._ranges.pop().start if is_adjacent else span.start
            self._ranges.append(range(start, span.end))

    @property
    def text(self) -> str:
        return self._document.text

    def events(self, start: int = 0) -> Iterator[Event]:
        for offsets in self._ranges:
            if offsets.stop <= max(start, offsets.start):
                continue
            for event in self._document.events(max(start, offsets.start)):
                if not isinstance(event, Break) and _get_offset(event) >= offsets.stop:
                    break
                yield event

    def _iterate_items(self, start: int) -> Iterator[Item]:
        return self.events(start)  # no sections: an excerpt has no blocks or chapters of its own


def _get_offset(event: Run | Mark | Skipped) -> int:
    return event.offset if isinstance(event, Mark) else event.start
