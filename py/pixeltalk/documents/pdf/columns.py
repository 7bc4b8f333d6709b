"""The reading order of a page's lines."""

from collections import Counter
from itertools import groupby, pairwise

from pixeltalk.documents.pdf.lines import Line, Part

_MAX_COLUMN_COUNT = 6
_MAX_GUTTER_CANDIDATE_COUNT = 6
_MIN_PROSE_LENGTH = 18  # characters in a line


def split_columns(lines: list[Line], depth: int = 1) -> list[list[Line]]:
    """Return columns and full-width regions in reading order, with table cells joined by tabs."""
    if not lines:
        return []
    margin = min(line.left for line in lines)
    edges = Counter[int]()
    for line in lines:
        if line.left > margin + 6 * line.size and depth < _MAX_COLUMN_COUNT:
            edges[int(line.left)] += len(line.text)
    candidates = edges.most_common(_MAX_GUTTER_CANDIDATE_COUNT)
    for edge in sorted(edge for edge, weight in candidates if 4 * weight >= candidates[0][1]):
        regions = _split_at_gutter(lines, edge - 2)
        if any(right for _, right in regions):
            return [
                column
                for left, right in regions
                for side in (left, right)
                for column in split_columns(side, depth + 1)
            ]
    return [_join_cells(_sort_lines(lines))]


def _split_at_gutter(lines: list[Line], x: float) -> list[tuple[list[Line], list[Line]]]:
    """Return the left and right lines of each region. A full-width region has no right lines."""
    regions: list[tuple[list[Line], list[Line]]] = []
    ordered = sorted(lines, key=lambda line: line.y)
    for is_crossing, group in groupby(ordered, lambda line: line.left < x < line.right):
        region = list(group)
        left = [line for line in region if line.left < x]
        right = [line for line in region if line.left >= x]
        if not is_crossing and _is_column_pair(left, right):
            regions.append((left, right))
        elif regions and not regions[-1][1]:
            regions[-1][0].extend(region)
        else:
            regions.append((region, []))
    return regions


def _is_column_pair(left: list[Line], right: list[Line]) -> bool:
    """Distinguish columns from a table, by line length and by the order in the content stream."""
    if len(left) < 2 or not right or right[0].y > left[-1].y:
        return False
    sides = sorted((line.stream_index, side) for side in (0, 1) for line in (left, right)[side])
    switch_count = sum(first[1] != second[1] for first, second in pairwise(sides))
    row_count = min(len(left), len(right))
    if switch_count == 1 and row_count >= 3:
        return all(sum(len(line.text) for line in side) > 6 * len(side) for side in (left, right))
    has_multiline_cells = 5 < switch_count < 1.4 * row_count
    return not has_multiline_cells and _is_prose(left) and _is_prose(right)


def _is_prose(lines: list[Line]) -> bool:
    lengths = [len(line.text) for line in lines]
    return sum(length for length in lengths if length >= _MIN_PROSE_LENGTH) > 0.75 * sum(lengths)


def _sort_lines(lines: list[Line]) -> list[Line]:
    """Sort from the top. Adjacent lines keep their stream order, so multiline cells stay whole."""
    groups: list[list[Line]] = []
    bottom = 0.0
    for line in sorted(lines, key=lambda line: line.stream_index):
        if groups and groups[-1][0].y - line.size < line.y < bottom + 3 * line.size:
            last = groups[-1][-1]
            if line.y > last.y + line.size / 2 or line.left > last.left:
                groups[-1].append(line)
                bottom = max(bottom, line.y)
                continue
        groups.append([line])
        bottom = line.y
    groups.sort(key=lambda group: (round(group[0].y), group[0].left))
    return [line for group in groups for line in group]


def _join_cells(lines: list[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for line in lines:
        if rows and abs(line.y - rows[-1][-1].y) < line.size / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [_join_row(row) for row in rows]


def _join_row(cells: list[Line]) -> Line:
    texts, parts = [cells[0].text], [*cells[0].parts]
    for previous, cell in pairwise(cells):
        is_marker = previous is cells[0] and len(previous.text) < 5 and len(cells) == 2
        is_marker &= not previous.text.isalpha() and not cell.text[0].isdigit()
        separator = " " if is_marker or cell.left - previous.right < 1.4 * cell.size else "\t"
        texts += separator, cell.text
        parts += Part(separator), *cell.parts
    longest = max(cells, key=lambda cell: len(cell.text))
    return longest._replace(
        text="".join(texts), parts=tuple(parts), left=cells[0].left, right=cells[-1].right
    )
