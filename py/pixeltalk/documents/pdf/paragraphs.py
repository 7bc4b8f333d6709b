"""Joins lines into blocks, across columns and pages."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from pixeltalk.documents.extracted import TextBlock
from pixeltalk.documents.html.scripts import replace_script
from pixeltalk.documents.outline import CHAPTER_LEVEL, is_chapter_heading
from pixeltalk.documents.pdf.lines import Line
from pixeltalk.documents.substitutions import SubstitutionTable
from pixeltalk.text.english.pronounce.dictionary import load_dictionary

_BULLET = re.compile(r"\s*(?:[•◦▪▫■□●○‣⁃∙·►➢✓]\s*|[-–*\ufffd]\s+)(?=\S)")
_ITEM_NUMBER = re.compile(r"(?:\d{1,3}[.)]|\(?[a-z]\)|\[\d{1,3}\]) ")
_SENTENCE_END = re.compile(r"[.!?:…。][\"'”’)\]]*\d{0,3}$")
_NOTE_MARKER = re.compile(r"\d{1,3}[ .)]?\s*[^\W\d]|[*∗†‡§]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_DOT_LEADER = re.compile(r"(?: ?\.){5,} ?")
_HYPHENS = "-‐\xad"
_MAX_HEADING_LENGTH = 200
_MIN_WRAPPED_LENGTH = 22  # characters in a line that was wrapped automatically


class Paragraph(NamedTuple):
    lines: list[Line]
    page_index: int
    body_size: float


class _Column(NamedTuple):
    right: float
    leading: float  # the usual distance between baselines, in multiples of the font size


def split_footnotes(lines: list[Line], body_size: float) -> tuple[list[Line], list[Line]]:
    """Split a column before the small print at its end, if that has a note marker."""
    start = len(lines)
    while start and lines[start - 1].size < 0.93 * body_size:
        start -= 1
    for index in range(start or len(lines), len(lines)):
        line = lines[index]
        if line.parts[0].script == "sup" or (index == start and _NOTE_MARKER.match(line.text)):
            return lines[:index], lines[index:]
    return lines, []


class ParagraphBuilder:
    def __init__(self) -> None:
        self._paragraph: Paragraph | None = None
        self._column = _Column(0, 0)  # of the last line

    def add_column(
        self, lines: list[Line], page_index: int, body_size: float
    ) -> Iterator[Paragraph]:
        """Yield the paragraphs that `lines` completes. The last one stays open."""
        distances = [(b.y - a.y) / b.size for a, b in pairwise(lines) if b.y - a.y > 0.8 * b.size]
        edges = sorted(line.right for line in lines) or [0]
        column = _Column(edges[len(edges) * 9 // 10], median_low(distances or [1.2]))
        for index, line in enumerate(lines):
            if self._paragraph and self._is_continuation(self._paragraph.lines, line, not index):
                self._paragraph.lines.append(line)
            else:
                yield from self.flush_paragraph()
                self._paragraph = Paragraph([line], page_index, body_size)
            self._column = column

    def flush_paragraph(self) -> list[Paragraph]:
        paragraph, self._paragraph = self._paragraph, None
        return [paragraph] if paragraph else []

    def _is_continuation(self, lines: list[Line], line: Line, is_new_column: bool) -> bool:
        last, size = lines[-1], line.size
        is_lowercase = line.text[0].islower()
        if abs(last.size - size) > 0.08 * size or "\t" in last.text + line.text:
            return False
        if _DOT_LEADER.search(last.text):
            return False
        if last.text[-1] in _HYPHENS and is_lowercase:
            return True
        ends_sentence = bool(_SENTENCE_END.search(last.text[-12:]))
        first_word_width = (line.right - line.left) * (len(line.text.split()[0]) + 1)
        is_full = last.right + first_word_width / len(line.text) + size > self._column.right
        is_full &= len(last.text) > _MIN_WRAPPED_LENGTH
        if _BULLET.match(line.text) and not (line.text[0] in "-–" and is_full and len(lines) > 1):
            return False
        if _ITEM_NUMBER.match(line.text) and (ends_sentence or _ITEM_NUMBER.match(lines[0].text)):
            return False
        if (last.is_bold != line.is_bold and not is_lowercase) or is_chapter_heading(line.text):
            return False
        if is_new_column:
            return not ends_sentence and (is_lowercase or is_full)
        distance = (line.y - last.y) / size
        if not 0 < distance < min(1.2 * self._column.leading, 3):
            return is_lowercase and not ends_sentence and 0 < distance < 3
        if ends_sentence:
            is_item = len(lines) == 1 and (
                _BULLET.match(last.text) or _ITEM_NUMBER.match(last.text)
            )
            return is_full and (bool(is_item) or line.left - last.left < 0.7 * size)
        is_justified = abs(last.right - line.right) < 1 and len(last.text) > _MIN_WRAPPED_LENGTH
        return is_full or is_justified or is_lowercase or last.text[-1] == ","


class BlockFormatter:
    """Converts paragraphs to blocks. Earlier words decide whether a line-end hyphen is kept."""

    def __init__(self, lang: str) -> None:
        self._is_english = lang == "en"
        self._vocabulary: set[str] = set()

    def format_block(self, paragraph: Paragraph) -> TextBlock:
        lines, table = paragraph.lines, SubstitutionTable()
        for line in lines:
            self._vocabulary.update(_WORD.findall(line.text.lower()))
        texts = [_format_scripts(line, table) for line in lines]
        pieces = [self._format_line_end(*pair) for pair in pairwise(texts)]
        text = _DOT_LEADER.sub("\t", "".join([*pieces, texts[-1]]).replace("\xad", ""))
        kind, level = "paragraph", _get_heading_level(paragraph, text)
        if level:
            kind, text = "heading", text.replace("\t", " ")
        elif bullet := _BULLET.match(text):
            kind, text = "item", text[bullet.end() :]
        elif "\t" in text:
            kind = "row"
        elif _ITEM_NUMBER.match(text):
            kind = "item"
        text, substitutions = table.resolve(text)
        return TextBlock(kind, text, level, substitutions=substitutions)

    def _format_line_end(self, text: str, following: str) -> str:
        """Return `text` with the separator that precedes the line `following`."""
        if len(text) < 2 or text[-1] not in f"{_HYPHENS}–—/" or text[-2] == " ":
            return f"{text} "
        prefix, suffix = re.search(r"[^\W\d_]*\Z", text[-40:-1]), _WORD.match(following)
        if text[-1] not in "-‐" or not (prefix and prefix[0] and suffix):
            return text
        if suffix[0] in ("and", "or"):  # "pre- and post-war"
            return text[:-1] if self._is_word(prefix[0] + suffix[0]) else f"{text} "
        if suffix[0][0].isupper() and not prefix[0].isupper():
            return text
        is_compound = self._is_compound(prefix[0].lower(), suffix[0].lower().partition("-")[0])
        return text if is_compound else text[:-1]

    def _is_word(self, word: str) -> bool:
        return word in self._vocabulary or (self._is_english and bool(load_dictionary().get(word)))

    def _is_compound(self, prefix: str, suffix: str) -> bool:
        if f"{prefix}-{suffix}" in self._vocabulary:
            return True
        if self._is_word(prefix + suffix) or not self._is_english:
            return False
        return all(len(word) > 3 and load_dictionary().get(word) for word in (prefix, suffix))


def _format_scripts(line: Line, table: SubstitutionTable) -> str:
    parts: list[str] = []
    for text, script in line.parts:
        is_leading = not parts
        parts.append(text)
        if script and is_leading:  # the marker of a footnote or an affiliation
            parts.append(" ")
        elif script:
            replace_script(script, parts, len(parts) - 1, table, is_nested=False)
    return "\t".join(" ".join(cell.split()) for cell in "".join(parts).split("\t"))


def _get_heading_level(paragraph: Paragraph, text: str) -> int:
    """Return 0 for body text."""
    first = paragraph.lines[0]
    if len(text) > _MAX_HEADING_LENGTH or not re.search(r"[^\W\d]{2}", text):
        return 0
    scale = first.size / paragraph.body_size
    if scale > 1.15 and not text.endswith((".", ",")):
        return 1 if scale > 1.6 else CHAPTER_LEVEL
    if is_chapter_heading(text):
        return CHAPTER_LEVEL
    is_bold = all(line.is_bold for line in paragraph.lines) and scale > 0.95
    return CHAPTER_LEVEL + 1 if is_bold and text[-1] not in ".,:" and "\t" not in text else 0
