"""A PDF as a document. Pages are parsed on demand, with a short lookahead."""

import io
import logging
import re
from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError

from pixeltalk.documents.document import Content
from pixeltalk.documents.extracted import ExtractedDocument, TextBlock, mark_skipped
from pixeltalk.documents.limits import MAX_CHARACTERS, MAX_PDF_PAGE_COUNT
from pixeltalk.documents.outline import CHAPTER_LEVEL, Chapter
from pixeltalk.documents.pdf.columns import split_columns
from pixeltalk.documents.pdf.lines import Line, join_spans
from pixeltalk.documents.pdf.margins import Margin, find_margins, find_running_lines
from pixeltalk.documents.pdf.paragraphs import (
    BlockFormatter,
    Paragraph,
    ParagraphBuilder,
    split_footnotes,
)
from pixeltalk.documents.pdf.spans import Span, SpanExtractor, rotate_point
from pixeltalk.errors import InputError, LimitError

_LOOKAHEAD_PAGE_COUNT = 4  # running heads may alternate, and a chapter's first page has none
_MAX_TITLE_MATCH_COUNT = 100  # blocks that are compared with an outline entry
_PLACEHOLDER_TITLE = (
    r"(?i)untitled|\(?anonymous\)?|microsoft word - .*|.*\.(?:docx?|dvi|pdf|tex|indd)"
)
_OCR_ADVICE = "run text recognition (OCR) on it, with OCRmyPDF or Acrobat for example"
_PAGE_ERRORS = {
    "an image without text": f"the PDF is a scan or has only images, with no text: {_OCR_ADVICE}",
    "fonts without Unicode": f"the PDF's fonts do not map to Unicode text: {_OCR_ADVICE}",
    "damaged": "the PDF is damaged: none of its text can be parsed",
    "": "the PDF has no text",
}
_IMAGE_ONLY, _UNMAPPED, _DAMAGED, _ = _PAGE_ERRORS

# pypdf logs each defect that it repairs, which Python prints if no handler is installed.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


class _Page(NamedTuple):
    lines: list[Line]
    rotated_lines: list[Line]  # not in the page's main direction: stamps, watermarks, axis labels
    margins: list[Margin]
    error: str = ""  # a key of _PAGE_ERRORS


@contextmanager
def _translate_errors() -> Iterator[None]:
    try:
        yield
    except InputError, MemoryError:
        raise
    except FileNotDecryptedError:
        raise InputError(
            "the PDF is protected by a password: save a copy without one from a PDF viewer"
        ) from None
    except DependencyError as error:
        raise InputError(
            "the PDF uses encryption or compression that cannot be decoded here:"
            " open it in a PDF viewer and print it to a new PDF"
        ) from error
    except LimitReachedError as error:
        raise LimitError(f"the PDF exceeds a parser limit: {str(error)!r:.200}") from error
    except Exception as error:  # pypdf raises many built-in types on malformed objects
        raise InputError("the PDF is damaged or incomplete: download or export it again") from error


class PdfDocument(ExtractedDocument):
    def __init__(self, data: bytes, lang: str = "en", content: Content = "article") -> None:
        if b"%PDF-" not in data[:1024]:
            raise InputError("the file is not a PDF: it has no PDF header")
        with _translate_errors():
            self._reader = PdfReader(io.BytesIO(data))
            self._page_count = len(self._reader.pages)
        if self._page_count > MAX_PDF_PAGE_COUNT:
            raise LimitError(f"the PDF has more than the limit of {MAX_PDF_PAGE_COUNT:,} pages")
        self._reads_all = content == "all"
        self._extractor, self._formatter = SpanExtractor(len(data)), BlockFormatter(lang)
        self._size_weights = Counter[float]()  # character count by font size
        self._parsed_page_count = 0
        self._page_error = ""
        self._positions: list[tuple[int, float | None]] = []  # page index and y of each block
        title = self._read_metadata("/Title")
        super().__init__(
            self._read_blocks(), "" if re.fullmatch(_PLACEHOLDER_TITLE, title) else title
        )
        if all(y is None for _, y in self._iterate_positions()):
            raise InputError(_PAGE_ERRORS[self._page_error])

    @property
    def author(self) -> str:
        author = self._read_metadata("/Author")
        return "" if re.fullmatch(_PLACEHOLDER_TITLE, author) else author

    def estimate_length(self) -> int:
        if self._parsed_page_count == self._page_count:
            return len(self.text)
        # Spaces between spans are counted; running heads make this a slight overestimate.
        return self._size_weights.total() * self._page_count // self._parsed_page_count

    def _read_metadata(self, key: str) -> str:
        with suppress(InputError), _translate_errors():
            metadata: Any = self._reader.metadata
            if metadata and key in metadata:
                return _clean_string(metadata[key])
        return ""

    def _iterate_positions(self) -> Iterator[tuple[int, float | None]]:
        return (self._positions[index] for index, _ in enumerate(self._iterate_blocks()))

    def _parse_page(self, index: int) -> _Page:
        self._parsed_page_count += 1
        try:
            with _translate_errors():
                source = self._reader.pages[index]
                spans = self._extractor.extract_spans(source)
                x0, y0, x1, y1 = map(float, source.mediabox)
        except InputError as error:
            if isinstance(error, LimitError) or isinstance(error.__cause__, DependencyError):
                raise
            return _Page([], [], [], _DAMAGED)
        text = "".join("".join(span.text for span in spans).split())
        if not text:
            return _Page([], [], [], _IMAGE_ONLY * self._extractor.has_graphics)
        if 2 * text.count("\ufffd") > len(text):
            return _Page([], [], [], _UNMAPPED)
        by_angle: dict[int, list[Span]] = {}
        for span in spans:
            by_angle.setdefault(span.angle, []).append(span)
        angle = max(by_angle, key=lambda key: sum(len(span.text) for span in by_angle[key]))
        lines = join_spans(by_angle.pop(angle))
        for line in lines:
            self._size_weights[line.size] += len(line.text) + 1
        if self._size_weights.total() > MAX_CHARACTERS:
            raise LimitError(f"the PDF has more than the limit of {MAX_CHARACTERS:,} characters")
        top, bottom = sorted(rotate_point(x, y, angle)[1] for x, y in ((x0, y0), (x1, y1)))
        rotated_lines = [line for group in by_angle.values() for line in join_spans(group)]
        return _Page(lines, rotated_lines, find_margins(lines, index, top, bottom))

    def _iterate_pages(self) -> Iterator[tuple[_Page, list[Margin]]]:
        """Yield each page with the margins of the pages around it."""
        pending = deque[_Page]()
        margins = deque[Margin](maxlen=2 * (2 * _LOOKAHEAD_PAGE_COUNT + 1))
        for index in range(self._page_count + _LOOKAHEAD_PAGE_COUNT):
            if index < self._page_count:
                pending.append(self._parse_page(index))
                margins += pending[-1].margins
            if index >= _LOOKAHEAD_PAGE_COUNT:
                yield pending.popleft(), list(margins)

    def _read_blocks(self) -> Iterator[TextBlock]:
        """Notes are deferred to the end of the open paragraph, which may span pages."""
        builder, notes = ParagraphBuilder(), list[tuple[TextBlock, int, float | None]]()

        def emit_blocks(paragraphs: list[Paragraph]) -> Iterator[TextBlock]:
            for paragraph in paragraphs:
                self._positions.append((paragraph.page_index, paragraph.lines[0].y))
                yield self._formatter.format_block(paragraph)
                yield from emit_notes()

        def emit_notes() -> Iterator[TextBlock]:
            for block, page_index, y in notes:
                self._positions.append((page_index, y))
                yield block
            notes.clear()

        def defer_notes(lines: list[Line], page_index: int, body_size: float) -> None:
            note_builder = ParagraphBuilder()
            paragraphs = [*note_builder.add_column(lines, page_index, body_size)]
            for paragraph in paragraphs + note_builder.flush_paragraph():
                block = self._formatter.format_block(paragraph)._replace(kind="paragraph", level=0)
                block = block if self._reads_all else mark_skipped(block.text)
                notes.append((block, page_index, paragraph.lines[0].y))

        for index, (page, margins) in enumerate(self._iterate_pages()):
            if page.error:
                self._page_error = self._page_error or page.error
                notes.append((mark_skipped(f"[Page {index + 1}: {page.error}]"), index, None))
            if not page.lines:
                continue
            body_size = self._size_weights.most_common(1)[0][0]
            running = {line.stream_index for line in page.lines if line.is_pagination}
            for margin in page.margins:
                running |= {
                    line.stream_index for line in find_running_lines(margin, margins, body_size)
                }
            lines = [line for line in page.lines if line.stream_index not in running]
            for column in split_columns(lines):
                body, footnotes = split_footnotes(column, body_size)
                yield from emit_blocks(list(builder.add_column(body, index, body_size)))
                defer_notes(footnotes, index, body_size)
            defer_notes(page.rotated_lines, index, body_size)
            for line in page.lines:
                if self._reads_all and line.stream_index in running:
                    defer_notes([line], index, body_size)
        yield from emit_blocks(builder.flush_paragraph())
        yield from emit_notes()

    def _find_chapters(self) -> list[Chapter]:
        blocks = list(self._iterate_blocks())
        order = sorted(range(len(blocks)), key=lambda index: self._positions[index][0])
        page_indices = [self._positions[index][0] for index in order]
        chapters = []
        with suppress(InputError), _translate_errors():  # without an outline, headings are used
            for entry in _flatten_outline(self._reader.outline):
                page_index = self._reader.get_destination_page_number(entry)
                title = _clean_string(entry.title)
                if page_index is None or not title:
                    continue
                first = bisect_left(page_indices, page_index)
                last = min(
                    bisect_left(page_indices, page_index + 1), first + _MAX_TITLE_MATCH_COUNT
                )
                if candidates := order[first : max(last, first + 1)]:
                    top = -float(entry.top) if isinstance(entry.top, int | float) else None
                    index = min(candidates, key=lambda each: self._rank_target(each, title, top))
                    chapters.append(Chapter(title, blocks[index][1]))
        return sorted(chapters, key=lambda chapter: chapter.start) or super()._find_chapters()

    def _rank_target(self, index: int, title: str, top: float | None) -> tuple[bool, bool, float]:
        """Rank a block as an outline entry's target: by its text, then by distance below `top`."""
        text, y = self._text_blocks[index].text, self._positions[index][1]
        is_match = len(text) < len(title) + 20 and title.casefold() in text.casefold()
        distance = 0 if top is None or y is None else y - top
        return not is_match, distance < -2, abs(distance)


def _clean_string(value: object) -> str:
    text = value if isinstance(value, str) else ""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def _flatten_outline(entries: list[Any], level: int = 1) -> Iterator[Any]:
    for entry in entries:
        if not isinstance(entry, list):
            yield entry
        elif level < CHAPTER_LEVEL:
            yield from _flatten_outline(entry, level + 1)
