"""Detects running heads, running feet and page numbers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pixeltalk.documents.pdf.lines import Line

_MARGIN_FRACTION = 0.2  # of the page height
_MAX_ROW_COUNT = 3
_MAX_LINE_COUNT = 12
_NUMBER = re.compile(r"\d{1,6}")
_PAGE_NUMBER = re.compile(
    r"[-–—\[(| ]*(?:(?i:page|p\.|página|pagina|seite) ?)?"
    r"(?:\d{1,4}|(?=[ivx])x{0,3}(?:i[xv]|v?i{0,3}))(?: ?(?:of|de|di|sur|von|/) ?\d+)?[-–—\])| ]*"
)


class Margin(NamedTuple):
    """Lines at the top or bottom of a page that a gap separates from the rest."""

    page_index: int
    lines: list[Line]
    is_top: bool


def find_margins(lines: list[Line], page_index: int, top: float, bottom: float) -> list[Margin]:
    margins = []
    for sign, edge in ((1, top), (-1, bottom)):
        ordered = sorted(lines, key=lambda line: sign * line.y)
        row_count = count = 0
        for index, line in enumerate(ordered[: min(_MAX_LINE_COUNT, len(ordered) - 1)]):
            if sign * (line.y - edge) > _MARGIN_FRACTION * (bottom - top):
                break
            gap = abs(ordered[index + 1].y - line.y)
            row_count += gap > line.size / 2
            if row_count > _MAX_ROW_COUNT:
                break
            if gap > 1.7 * min(line.size, ordered[index + 1].size):
                count = index + 1
        margins.append(Margin(page_index, ordered[:count], sign > 0))
    return margins


def find_running_lines(margin: Margin, neighbors: Sequence[Margin], body_size: float) -> list[Line]:
    """Return the lines of `margin` that are page numbers or recur in `neighbors`."""
    others = [
        (line, other.page_index - margin.page_index)
        for other in neighbors
        if other.is_top == margin.is_top and other.page_index != margin.page_index
        for line in other.lines
    ]
    running: list[Line] = []
    remaining = margin.lines
    while remaining:  # from the page edge inwards, up to the first row of body text
        row = [line for line in remaining if abs(line.y - remaining[0].y) <= line.size / 2]
        remaining = remaining[len(row) :]
        is_number = len(row) == 1 and not running and _PAGE_NUMBER.fullmatch(row[0].text)
        is_repeated = any(_is_repetition(line, *other) for line in row for other in others)
        if not (is_number or is_repeated) or min(line.size for line in row) > 1.25 * body_size:
            break
        running += row
    return running


def _is_repetition(line: Line, other: Line, page_distance: int) -> bool:
    if abs(line.y - other.y) > line.size / 2 or abs(line.size - other.size) > 1:
        return False
    if line.text == other.text:
        return True
    numbers, other_numbers = (list(map(int, _NUMBER.findall(each.text))) for each in (line, other))
    if _NUMBER.sub("", line.text) == _NUMBER.sub("", other.text):
        is_heading = re.match(r"(?i)(?:chapter|part|section|question|step) \d+\W*$", line.text)
        differences = {b - a for a, b in zip(numbers, other_numbers, strict=False)}
        return not is_heading and differences <= {0, page_distance}
    # The title changes with the section, or alternates, beside a consecutive page number.
    return any(
        int(word) + page_distance == int(other_word)
        for word in _get_outer_numbers(line)
        for other_word in _get_outer_numbers(other)
    )


def _get_outer_numbers(line: Line) -> list[str]:
    """Return the numbers that begin or end `line`, unless it resembles a heading or a footnote."""
    words = line.text.split()
    if line.is_bold or line.parts[0].script or line.text.endswith("."):
        return []
    return [word for word in words[:1] + words[-1:] if _NUMBER.fullmatch(word)]
