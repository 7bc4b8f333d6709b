"""Joins consecutive spans that share a baseline."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pixeltalk.documents.pdf.spans import Span

# Distances are in multiples of the font size.
_MIN_SPACE_WIDTH = 0.13
_MAX_SPACE_WIDTH = 1.4
_SPACING_ACCENTS = "`´ˆ˜¯˘˙¨˚˝ˇ¸"
_COMBINING_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"


class Part(NamedTuple):
    text: str
    script: str = ""  # "sup", "sub" or ""


class Line(NamedTuple):
    """A line of one column or table cell."""

    text: str
    parts: tuple[Part, ...]
    left: float
    right: float
    y: float
    size: float
    is_bold: bool
    is_pagination: bool
    stream_index: int


def join_spans(spans: Iterable[Span]) -> list[Line]:
    return [_build_line(group, index) for index, group in enumerate(_group_spans(spans))]


def _group_spans(spans: Iterable[Span]) -> Iterator[list[Span]]:
    group: list[Span] = []
    has_space = False
    for span in spans:
        if span.text.isspace():
            has_space = True
            continue
        if group:
            last = group[-1]
            size = max(last.size, span.size)
            is_aligned = abs(span.y - last.y) < 0.7 * size
            is_overprint = abs(span.left - last.left) < 0.08 * size < last.right - last.left
            if is_aligned and is_overprint and span.text == last.text:  # simulated bold
                continue
            if not (is_aligned and -size < span.left - last.right < _MAX_SPACE_WIDTH * size):
                yield group
                group = []
        group.append(span._replace(text=f" {span.text}") if has_space and group else span)
        has_space = False
    if group:
        yield group


def _build_line(spans: list[Span], stream_index: int) -> Line:
    weights = Counter[tuple[float, float]]()
    for span in spans:
        weights[round(span.size, 1), round(span.y, 1)] += len(span.text)
    size, y = max(weights, key=lambda key: weights[key] * key[0] ** 2)
    runs: list[tuple[list[str], str]] = []
    previous = None
    for span in spans:
        text, script = span.text, ""
        if span.size < 0.87 * size and abs(span.y - y) > 0.1 * size:
            script = "sup" if span.y < y else "sub"
        if previous:
            gap, accent = span.left - previous.right, _SPACING_ACCENTS.find(previous.text[-1])
            if gap > _MIN_SPACE_WIDTH * size:
                text = f" {text}"
            elif gap < -0.1 * size and accent >= 0:  # TeX overprints an accent with its letter
                runs[-1][0][-1] = runs[-1][0][-1][:-1]
                letter = text[0].replace("ı", "i") + _COMBINING_ACCENTS[accent]
                text = unicodedata.normalize("NFC", letter) + text[1:]
        if not runs or runs[-1][1] != script:
            runs.append(([], script))
        runs[-1][0].append(text)
        previous = span
    parts = tuple(Part("".join(texts), script) for texts, script in runs)
    return Line(
        " ".join("".join(part.text for part in parts).split()),
        parts,
        spans[0].left,
        spans[-1].right,
        y,
        max(size, 0.1),
        all(span.is_bold for span in spans if any(map(str.isalpha, span.text)))
        and any(span.is_bold for span in spans),
        spans[0].is_pagination,
        stream_index,
    )
