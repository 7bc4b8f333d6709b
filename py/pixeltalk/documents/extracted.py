"""Documents whose text is extracted lazily from markup, block by block."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from pixeltalk.documents.cursor import TextCursor, match_prefix
from pixeltalk.documents.document import Document
from pixeltalk.documents.event_builder import MAX_PREFIX_LENGTH, Block, EventBuilder, Item, Section
from pixeltalk.documents.formulas import scan_formula
from pixeltalk.documents.substitutions import Substitution
from pixeltalk.text.events import Run, Skipped

_BLOCK_SEPARATOR = "\n\n"


class TextBlock(NamedTuple):
    kind: str
    text: str  # a row's cells are separated by tabs
    level: int = 0  # of a heading
    anchors: tuple[str, ...] = ()  # the names by which a link reaches it
    substitutions: tuple[Substitution, ...] = ()


def mark_skipped(text: str) -> TextBlock:
    """Return a paragraph that is displayed and reported as skipped."""
    return TextBlock("paragraph", text, substitutions=(Substitution(0, len(text), None),))


class ExtractedDocument(Document):
    def __init__(self, text_blocks: Iterator[TextBlock], title: str = "") -> None:
        self._title = title
        self._pending_blocks = text_blocks
        self._error: Exception | None = None
        self._text_blocks: list[TextBlock] = []
        self._starts = [0]  # of each passage, and of the next one

    @property
    def title(self) -> str:
        return self._title

    @cached_property
    def text(self) -> str:
        return _BLOCK_SEPARATOR.join(text_block.text for text_block, _ in self._iterate_blocks())

    @cached_property
    def _sections(self) -> list[Section]:
        return [
            Section(Block(kind, start, start + len(text)), level, text[:MAX_PREFIX_LENGTH])
            for (kind, text, level, *_), start in self._iterate_blocks()
        ]

    def _iterate_items(self, start: int) -> Iterator[Item]:
        builder = EventBuilder()
        for text_block, offset in self._iterate_blocks(
            bisect_right(self._starts, max(start, 0)) - 1
        ):
            builder.begin_block(text_block.kind, offset, text_block.level)
            builder.extend_block(offset + len(text_block.text))
            if text_block.kind == "code":
                builder.emit_skipped(
                    Skipped(text_block.text, offset, offset + len(text_block.text))
                )
            else:
                _emit_block(builder, text_block, offset)
            builder.end_block()
            yield from builder.take_items()

    def _iterate_blocks(self, index: int = 0) -> Iterator[tuple[TextBlock, int]]:
        """Yield blocks and their offsets. Several of these iterators may be open at once."""
        while index < len(self._text_blocks) or self._extract_block():
            yield self._text_blocks[index], self._starts[index]
            index += 1

    def _extract_block(self) -> bool:
        if self._error:  # a failed generator would otherwise pass for a finished one
            raise self._error
        try:
            text_block = next(self._pending_blocks, None)
        except Exception as error:
            self._error = error
            raise
        if text_block:
            self._text_blocks.append(text_block)
            self._starts.append(self._starts[-1] + len(text_block.text) + len(_BLOCK_SEPARATOR))
        return text_block is not None


def _emit_block(builder: EventBuilder, text_block: TextBlock, offset: int) -> None:
    text, index = text_block.text, 0
    if text_block.kind == "item" and (number := match_prefix(r"-?\d+(?=\. )", text)):
        _emit_text(builder, number, offset)
        builder.emit_comma(offset + len(number))
        index = len(number) + 1
    for start, end, reading in text_block.substitutions:
        _emit_cells(builder, text[index:start], offset + index)
        written, index = text[start:end], end
        if reading is None:
            builder.emit_skipped(Skipped(written, offset + start, offset + end))
            builder.emit_run(Run(" ", offset + end, offset + end))
        else:
            # A run as long as its span would be mapped to the source character by character.
            padding = " " * (reading != written and len(reading) == len(written))
            builder.emit_run(Run(reading + padding, offset + start, offset + end))
    _emit_cells(builder, text[index:], offset + index)


def _emit_cells(builder: EventBuilder, text: str, offset: int) -> None:
    for index, cell in enumerate(text.split("\t")):
        if index:
            builder.emit_comma(offset - 1)
        _emit_text(builder, cell, offset)
        offset += len(cell) + 1


def _emit_text(builder: EventBuilder, text: str, offset: int) -> None:
    """Emit `text`, reading any LaTeX formulas in it."""
    end = offset + len(text)
    if "$" not in text and "\\" not in text:
        if text:
            builder.emit_run(Run(text, offset, end))
        return
    cursor = TextCursor(offset)
    cursor.append(text)
    cursor.close()
    while cursor.offset < end:
        length = min(cursor.match_length(r"[^$\\]*"), end - cursor.offset)
        if length or not scan_formula(cursor, builder):
            builder.emit_run(cursor.take_run(length or 1))
