"""A document's text as it was written, without its markup."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from pixeltalk.documents.code_cues import SkippedCode
from pixeltalk.documents.document import Document
from pixeltalk.documents.event_builder import SkippedMarkup
from pixeltalk.text.events import Break, Run, Skipped

_ENTITY = r"&#?\w+;"
_DELIMITED_LATEX = r"(?s)(?:\$\$?|\\[(\[])(.+?)(?:\$\$?|\\[)\]])"
_MAX_PENDING_COUNT = 20


class _Segment(NamedTuple):
    """`text` maps to the source character by character if its length is `end - start`."""

    text: str
    start: int
    end: int


class WrittenTextReader:
    """Reads forward from the block that contains the offset `start`. Each block ends in LF."""

    def __init__(self, document: Document, start: int) -> None:
        self._segments = _iterate_segments(document, start)
        self._next = next(self._segments, None)

    def read_until(self, offset: int) -> str:
        """Consume and return the text whose source precedes `offset`."""
        parts = []
        while self._next and self._next.start < offset:
            text, start, end = self._next
            if end > offset and len(text) == end - start:
                parts.append(text[: offset - start])
                self._next = _Segment(text[offset - start :], offset, end)
            else:
                parts.append(text)
                self._next = next(self._segments, None)
        return "".join(parts)

    def read_block(self) -> str:
        """Consume and return the rest of the current block."""
        parts = []
        while self._next and self._next.text != "\n":
            parts.append(self._next.text)
            self._next = next(self._segments, None)
        return "".join(parts)


def _iterate_segments(document: Document, start: int) -> Iterator[_Segment]:
    """Skipped text is included only in a block that has spoken text. Code is elided."""
    source = document.text
    pending: list[_Segment] = []
    offset, has_text = 0, False
    for event in document.events(start):
        if isinstance(event, Break):
            yield _Segment("\n" if event.ends_sentence else " ", offset, offset)
            if event.ends_sentence:
                pending, has_text = [], False
        elif isinstance(event, SkippedCode):  # stands for its spoken cue
            pending, has_text = [_Segment("[…]", event.start, event.end)], True
        elif isinstance(event, Skipped) and not isinstance(event, SkippedMarkup):
            text = _strip_markup(event.text).replace("\n", " ")
            pending = [*pending[-_MAX_PENDING_COUNT:], _Segment(text, event.start, event.end)]
        elif isinstance(event, Run):
            text = _get_written_text(event, source[event.start : event.end]).replace("\n", " ")
            pending.append(_Segment(text, event.start, event.end))
            has_text = True
        if has_text and pending:
            yield from pending
            offset, pending = pending[-1].end, []


def _get_written_text(run: Run, source: str) -> str:
    if len(run.text) == len(source) or run.say_as or run.phones:
        return run.text
    if run.text == ", ":  # inserted after a list item's number, or between cells
        return f"{source} " if source in (".", ")") else run.text
    is_escape = re.fullmatch(rf"{_ENTITY}|\\.", source, re.DOTALL)
    # Without its tags, a formula would lose its structure: its reading is shown instead.
    if is_escape or source.startswith(("<", "[")) or not source.strip():
        return run.text
    return _strip_markup(source)


def _strip_markup(source: str) -> str:
    if match := re.fullmatch(_DELIMITED_LATEX, source):
        return match[1]
    text = re.sub(r"</?[A-Za-z][^<>]*>", "", source)
    return re.sub(_ENTITY, lambda entity: html.unescape(entity[0]), text)
