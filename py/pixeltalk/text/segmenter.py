"""Streaming clause and sentence segmentation.

No normalization rule reads past the end of its clause. Each boundary depends on a bounded window,
and is returned only once that window is buffered, so the output is independent of input chunking.
"""

import re
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from pixeltalk.text.buffer import TextBuffer
from pixeltalk.text.lexicon import BaseLexicon

MAX_CLAUSE_LENGTH = 400  # characters; a longer clause is split between words
MAX_LOOKAHEAD = 20  # characters of the next word that a boundary may depend on
_MAX_INFLECTION_LENGTH = 4  # characters that a lexicon match may add to its entry


class Boundary(NamedTuple):
    end: int
    ends_sentence: bool
    forced: bool = False  # the clause continues, but exceeded MAX_CLAUSE_LENGTH


class IncompleteInputError(Exception):
    """The lookahead that decides a boundary is not buffered yet."""


class Segmenter(ABC):
    split_patterns: ClassVar[tuple[str, ...]] = (r"[ ,]", r"\W")  # forced boundaries, best first

    def __init__(self, buffer: TextBuffer, lexicon: BaseLexicon) -> None:
        self._buffer = buffer
        self._lexicon = lexicon
        self._lexicon_window = (
            lexicon.max_entry_length and lexicon.max_entry_length + _MAX_INFLECTION_LENGTH
        )
        self._is_final = False

    @abstractmethod
    def _find_punctuation(self, limit: int, eager: bool) -> Boundary | None:
        """Return the first boundary at punctuation before the offset `limit`."""

    def find_boundary(self, final: bool, eager: bool) -> Boundary | None:
        """Return the end of the first unread clause, or None while it is undecided.

        `final` marks the end of input. `eager` accepts a clause boundary without waiting for the
        lookahead that decides whether it also ends the sentence.
        """
        self._is_final = final
        length, limit = len(self._buffer.text), self._buffer.start + MAX_CLAUSE_LENGTH
        try:
            if boundary := self._find_punctuation(limit, eager):
                return boundary
        except IncompleteInputError:
            return None
        if length > limit + 2 * MAX_LOOKAHEAD + self._lexicon_window:
            return Boundary(self._find_forced_split(limit), False, forced=True)
        return Boundary(length, False) if final and self._buffer.start < length else None

    def _require_length(self, length: int) -> None:
        if length > len(self._buffer.text) and not self._is_final:
            raise IncompleteInputError

    def _splits_lexicon_entry(self, offset: int) -> bool:
        """Whether a lexicon entry, such as "Yahoo! Mail", spans `offset`."""
        if not (window := self._lexicon_window):
            return False
        self._require_length(offset + window)
        written, first = self._buffer.written, max(offset - window, self._buffer.start)
        continues = written[offset : offset + 1].islower()  # after an entry that ends in a period
        return any(
            first + start < offset < first + end or (continues and first + end == offset - 1)
            for start, end, _ in self._lexicon.finditer(written[first : offset + window])
        )

    def _find_forced_split(self, limit: int) -> int:
        for pattern in map(re.compile, self.split_patterns):
            matches = pattern.finditer(self._buffer.text, limit - MAX_CLAUSE_LENGTH // 2, limit)
            for end in reversed([match.end() for match in matches]):
                if not self._splits_lexicon_entry(end):
                    return end
        return limit
