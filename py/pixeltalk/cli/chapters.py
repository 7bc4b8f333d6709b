"""A document's numbered chapters, and their selection with --chapters."""

import re
from argparse import Namespace
from pathlib import Path

from pixeltalk.audio.tags import Tags
from pixeltalk.documents import Document
from pixeltalk.documents.excerpt import ChapterSpan, Excerpt, list_chapter_spans
from pixeltalk.errors import OptionError

_RANGE_PATTERN = r"\s*([0-9]{1,9})\s*(?:([-–])\s*([0-9]{1,9})?\s*)?"


def _get_title(arguments: Namespace, document: Document) -> str:
    has_file_name = arguments.file not in (None, "-")
    return document.title or (Path(arguments.file).stem if has_file_name else "Untitled")


def build_book_tags(arguments: Namespace, document: Document) -> Tags:
    title, cover = _get_title(arguments, document), document.cover
    return Tags(title, document.author, album=title, cover=cover.data if cover else b"")


def list_chapters(arguments: Namespace, document: Document) -> list[ChapterSpan]:
    return list_chapter_spans(document, _get_title(arguments, document))


def _parse_range(text: str, min_number: int, max_number: int) -> range:
    if not (match := re.fullmatch(_RANGE_PATTERN, text)):
        raise OptionError(f"--chapters must be numbers such as 3, 3-5 or 1,4,7-; got {text!r}")
    first = int(match[1])
    last = int(match[3] or max_number) if match[2] else first
    if not min_number <= first <= last <= max_number:
        raise OptionError(
            f"--chapters must be in ascending ranges from {min_number} to {max_number}, "
            f"as `pixeltalk chapters` lists them; got {text!r}"
        )
    return range(first, last + 1)


def select_chapters(arguments: Namespace, document: Document) -> list[ChapterSpan]:
    """The chapters that --chapters names, in document order, or all without that option."""
    chapters = list_chapters(arguments, document)
    if arguments.chapters is None:
        return chapters
    numbers: set[int] = set()
    for text in arguments.chapters.split(","):
        numbers.update(_parse_range(text, chapters[0].number, chapters[-1].number))
    return [chapter for chapter in chapters if chapter.number in numbers]


def select_excerpt(arguments: Namespace, document: Document) -> Document:
    """Without --chapters, `document` is returned unparsed."""
    if arguments.chapters is None:
        return document
    return Excerpt(document, select_chapters(arguments, document))
