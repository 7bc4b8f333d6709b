"""Python counts a text in code points, and JavaScript in UTF-16 units."""

import re
from bisect import bisect_left
from typing import Any

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class OffsetMap:
    """Converts between a text's code points and its UTF-16 units."""

    def __init__(self, text: str = "") -> None:
        self._astral: list[int] = []  # indices of the code points that take two units
        self._length = 0
        self.extend(text)

    def extend(self, text: str) -> None:
        if not text.isascii():
            self._astral += [self._length + match.start() for match in _ASTRAL.finditer(text)]
        self._length += len(text)

    def to_utf16(self, points: int) -> int:
        return points + bisect_left(self._astral, points)

    def to_code_points(self, units: int) -> int:
        indices = range(len(self._astral))
        return units - bisect_left(indices, units, key=lambda index: self._astral[index] + index)

    def convert_fields(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Convert the offsets in `fields` to UTF-16 units, in place."""
        if self._astral:
            for name in fields.keys() & {"start", "end", "offset"}:
                fields[name] = self.to_utf16(fields[name])
        return fields
