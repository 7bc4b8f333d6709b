"""Text in any format, whole or in chunks. A format's module is imported when it is first used."""

from collections import deque
from collections.abc import Iterable, Iterator

from pixeltalk.documents.cursor import compile_pattern
from pixeltalk.documents.document import Content, Document, resolve_content
from pixeltalk.documents.event_builder import Item, Section
from pixeltalk.documents.limits import MAX_CHARACTERS, check_size
from pixeltalk.documents.markdown.block_parser import BlockParser
from pixeltalk.documents.markdown.document import PlainDocument, split_chunks
from pixeltalk.documents.registry import get_format
from pixeltalk.errors import InputError
from pixeltalk.text.events import Event

_XML_DECLARATION = "<?xml"
_LEADING_SPACE = " \t\r\n\ufeff"
_XML_ROOT = r"<\?xml\s[^<>]*\?>(?:\s|<!--(?s:.*?)-->|<[!?][^<>]*>)*+<(?:\w+:)?([\w.-]+)"


def parse(text: str, format: str | None = None, content: Content | None = None) -> Document:
    """`format` names a text format; None is light Markdown, or SSML after `<?xml`."""
    _check_text(text)
    check_size("the text", len(text), MAX_CHARACTERS)
    content = resolve_content(content)
    if format is None and not _is_declared_ssml(text):
        return PlainDocument(text, None)
    spec = get_format("ssml" if format is None else format)
    return spec.load_document(text, content) if spec.takes_content else spec.load_document(text)


def is_ssml_document(text: str) -> bool:
    """Whether all of `text` is an XML declaration and a <speak> element, apart from comments."""
    end_tag = r"</(?:\w+:)?speak\s*>(?:\s|<!--[^<>]*>)*+\Z"
    return _is_declared_ssml(text) and bool(compile_pattern(end_tag).search(text))


def _is_declared_ssml(text: str) -> bool:
    """Whether `text` is an XML document other than XHTML, whose tags light Markdown handles."""
    text = text.lstrip(_LEADING_SPACE)
    root = text.startswith(_XML_DECLARATION) and compile_pattern(_XML_ROOT).match(text)
    return bool(root and root[1].lower() != "html")


class Scanner:
    """Events from text that arrives in chunks: the same as `parse` gives, however it is cut.

    Text and Markdown are given out as early as is safe. HTML and SSML wait for `close`.
    """

    def __init__(self, format: str | None = None, content: Content | None = None) -> None:
        is_incremental = format is None or get_format(format).is_incremental
        self._format, self._content = format, resolve_content(content)
        self._parser = BlockParser(format) if is_incremental else None
        self._buffer: list[str] = []
        self._length = 0
        self._prefix = "" if format is None else None  # None once the format is decided
        # Work is queued, so that no text is lost if a caller leaves an iterator unfinished.
        self._queue: deque[Iterator[Item]] = deque()

    def feed(self, chunk: str) -> Iterator[Event]:
        _check_text(chunk)
        if self._prefix is not None:
            chunk = self._detect_format(self._prefix, chunk)
        if (parser := self._parser) and self._prefix is None:
            return self._enqueue_items(
                item for part in split_chunks(chunk) for item in parser.feed(part)
            )
        self._length += len(chunk)
        check_size("the text", self._length, MAX_CHARACTERS)
        self._buffer.append(chunk)
        return iter(())

    def close(self) -> Iterator[Event]:
        return self._enqueue_items(self._flush_items())

    def _detect_format(self, prefix: str, chunk: str) -> str:
        """Check for an XML declaration. Returns `chunk`, after any held text that it releases."""
        prefix = (prefix + chunk).lstrip(_LEADING_SPACE)[: len(_XML_DECLARATION)]
        if prefix == _XML_DECLARATION:
            self._prefix = self._parser = None
        elif _XML_DECLARATION.startswith(prefix):
            self._prefix = prefix
        else:
            chunk = "".join(self._buffer) + chunk
            self._prefix, self._buffer = None, []
        return chunk

    def _flush_items(self) -> Iterator[Item]:
        if self._parser and self._prefix is None:
            yield from self._parser.close()
        else:
            yield from parse("".join(self._buffer), self._format, self._content).events()

    def _enqueue_items(self, items: Iterable[Item]) -> Iterator[Event]:
        self._queue.append(iter(items))
        return self._drain_queue()

    def _drain_queue(self) -> Iterator[Event]:
        while self._queue:
            item = next(self._queue[0], None)
            if item is None:
                self._queue.popleft()
            elif not isinstance(item, Section):
                yield item


def _check_text(text: object) -> None:
    if not isinstance(text, str):
        raise InputError(f"the text must be a string, not {type(text).__name__}")
