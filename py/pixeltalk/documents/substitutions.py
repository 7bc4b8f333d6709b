"""Spans of extracted text whose reading differs from their written form."""

import re
from typing import NamedTuple

# A placeholder is an index between two Unicode noncharacters.
DELIMITERS = "\ufdd0\ufdd1"
PLACEHOLDER = "\ufdd0([0-9]+)\ufdd1"


class Substitution(NamedTuple):
    start: int  # offsets into the passage's text
    end: int
    reading: str | None  # None if the span is reported as skipped


class SubstitutionTable:
    """Placeholders stand for the spans while whitespace is collapsed and blocks are split."""

    def __init__(self) -> None:
        self._entries: list[tuple[str, str | None]] = []

    def add(self, written: str, reading: str | None) -> str:
        """Return a placeholder for the text `written`."""
        self._entries.append((written, reading))
        return f"{DELIMITERS[0]}{len(self._entries) - 1}{DELIMITERS[1]}"

    def resolve(self, text: str) -> tuple[str, tuple[Substitution, ...]]:
        """Replace each placeholder in `text` by its written form, and return the spans too."""
        if DELIMITERS[0] not in text:
            return text, ()
        parts = re.split(PLACEHOLDER, text)
        substitutions = []
        offset = 0
        for index in range(1, len(parts), 2):
            parts[index], reading = self._entries[int(parts[index])]
            start = offset + len(parts[index - 1])
            offset = start + len(parts[index])
            substitutions.append(Substitution(start, offset, reading))
        return "".join(parts), tuple(substitutions)
