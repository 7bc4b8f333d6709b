"""The base class of all formats."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from pixeltalk.documents.event_builder import Block, Item, Section
from pixeltalk.documents.outline import Chapter, build_chapters
from pixeltalk.errors import OptionError
from pixeltalk.text.events import Break, Event, Run

type Content = Literal["article", "all"]
CONTENTS: tuple[Content, ...] = ("article", "all")


def resolve_content(content: object) -> Content:
    """Validate the `content` option. None selects "article"."""
    for name in CONTENTS:
        if content in (name, None):
            return name
    raise OptionError(f"unknown content {content!r}: use one of {', '.join(CONTENTS)}")


class Cover(NamedTuple):
    media_type: str  # as the document declares it, such as "image/jpeg"
    data: bytes


class Document(ABC):
    """Text to read, with its structure. Properties are computed lazily."""

    @property
    @abstractmethod
    def text(self) -> str:
        """The string that all offsets index."""

    @property
    def title(self) -> str:
        return ""

    @property
    def author(self) -> str:
        """All authors, comma-separated."""
        return ""

    @property
    def cover(self) -> Cover | None:
        return None

    def estimate_length(self) -> int:
        """Return `len(text)`, or an estimate where that would parse pages ahead of time."""
        return len(self.text)

    @cached_property
    def blocks(self) -> list[Block]:
        return [section.block for section in self._sections]

    @cached_property
    def chapters(self) -> list[Chapter]:
        return self._find_chapters()

    def events(self, start: int = 0) -> Iterator[Event]:
        """Yield events from the block that holds the offset `start`, or else the next one."""
        items = self._iterate_items(start)
        if start > 0:
            yield from _seek_block(items, start)
        yield from (item for item in items if not isinstance(item, Section))

    @abstractmethod
    def _iterate_items(self, start: int) -> Iterator[Item]:
        """Events and sections, from some block at or before `start`."""

    @cached_property
    def _sections(self) -> list[Section]:
        return [item for item in self._iterate_items(0) if isinstance(item, Section)]

    def _find_chapters(self) -> list[Chapter]:
        return build_chapters(self._sections)


def _seek_block(items: Iterator[Item], start: int) -> list[Event]:
    """Consume `items` up to `start`, and return the events of that block so far."""
    events: list[Event] = []
    for item in items:
        if isinstance(item, Section):
            if events and item.block.end > start:
                return events
            events.clear()
        elif events or not isinstance(item, Break):
            events.append(item)
            if isinstance(item, Run) and item.start + len(item.text.rstrip()) > start:
                return events
    return []
