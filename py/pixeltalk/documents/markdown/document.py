"""Plain text and Markdown as documents."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import islice

from pixeltalk.documents.document import Document
from pixeltalk.documents.event_builder import Item, Section
from pixeltalk.documents.markdown.block_parser import BlockParser
from pixeltalk.documents.outline import get_title, is_chapter_heading


def split_chunks(text: str, start: int = 0) -> Iterator[str]:
    """`text` in chunks: short at first, so that speech starts at once."""
    size = 256
    while start < len(text):
        yield text[start : start + size]
        start, size = start + size, min(2 * size, 4096)


class PlainDocument(Document):
    def __init__(self, text: str, format: str | None) -> None:
        self._text = text
        self._format = format
        self._restart_offsets = [0]  # found by earlier scans, so that a seek need not repeat them

    @property
    def text(self) -> str:
        return self._text

    @property
    def title(self) -> str:
        sections = (item for item in self._iterate_items(0) if isinstance(item, Section))
        heading = next((get_title(each) for each in islice(sections, 20) if each.level), "")
        return "" if is_chapter_heading(heading) else heading

    def _iterate_items(self, start: int) -> Iterator[Item]:
        offset = self._restart_offsets[bisect_right(self._restart_offsets, max(start, 0)) - 1]
        parser = BlockParser(self._format, offset)
        for chunk in split_chunks(self._text, offset):
            yield from parser.feed(chunk)
            if parser.restart_offset > self._restart_offsets[-1]:
                self._restart_offsets.append(parser.restart_offset)
        yield from parser.close()


parse_text = partial(PlainDocument, format="text")
parse_markdown = partial(PlainDocument, format="markdown")
