"""The buffer of normalized, unconsumed text, with the source offsets of each character."""

import re
import unicodedata
from collections import deque
from collections.abc import Callable

from pixeltalk.text.characters import EMBEDDED, fold_text, is_accent, normalize_character
from pixeltalk.text.events import Mark, Run

_CONTEXT_LENGTH = 80  # characters of left context kept after a boundary
_JOINER = "\u200d"
_NEGATION_SLASH = "\u0338"  # a decomposed "≠" is "=" followed by this
_ASCII_RUN_OR_CHARACTER = re.compile(r"((?:[!-_a-~]+ ?)+)|.", re.DOTALL)


def get_source_span(run: Run, first: int, last: int) -> tuple[int, int]:
    """Return the source offsets of `run.text[first:last]`."""
    if len(run.text) == run.end - run.start:
        return run.start + first, run.start + last
    return run.start, run.end


class TextBuffer:
    """Whitespace is collapsed to one space, except for a newline after a line-end hyphen.

    `written` keeps accents and non-Latin scripts; `text` is its folded copy, of equal length.
    The first `start` characters of both are consumed, and kept as left context.
    """

    def __init__(self, normalize: Callable[[str], str] = normalize_character) -> None:
        self._normalize = normalize
        self.written = self.text = ""
        self.start = 0
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.runs: list[Run] = []
        self.marks: deque[tuple[int, Mark]] = deque()
        self._dropped_count = 0
        self._previous = ""  # the most recent source fragment

    def add_text(self, run: Run, first: int, last: int) -> None:
        """Append `run.text[first:last]`."""
        exact = len(run.text) == run.end - run.start
        for match in _ASCII_RUN_OR_CHARACTER.finditer(run.text, first, last):
            start, end = get_source_span(run, *match.span())
            if match[1]:
                self._append_text(match[1], run, start, end, exact)
            else:
                self._add_character(match[0], run, start, end)
            self._previous = match[0]

    def add_placeholder(self, run: Run) -> None:
        self._append_text(EMBEDDED, run, run.start, run.end)

    def add_mark(self, mark: Mark) -> None:
        self.marks.append((self._dropped_count + len(self.text), mark))

    def pop_marks(self, end: int) -> tuple[Mark, ...]:
        """Remove and return the marks positioned before the offset `end`."""
        marks = []
        while self.marks and self.marks[0][0] < self._dropped_count + end:
            marks.append(self.marks.popleft()[1])
        return tuple(marks)

    def consume_text(self, end: int, context: int = _CONTEXT_LENGTH) -> None:
        """Consume the text before `end`, keeping `context` characters of it."""
        drop_count = max(end - context, 0)
        self.written, self.text = self.written[drop_count:], self.text[drop_count:]
        del self.starts[:drop_count], self.ends[:drop_count], self.runs[:drop_count]
        self._dropped_count += drop_count
        self.start = end - drop_count

    def insert_break(self, *, keep_context: bool) -> None:
        """Consume all text, and separate it from the following text with a space."""
        if self.text:
            self._add_character(" ", self.runs[-1], self.ends[-1], self.ends[-1])
        self.consume_text(len(self.text), _CONTEXT_LENGTH if keep_context else 0)

    def _append_text(self, text: str, run: Run, start: int, end: int, exact: bool = False) -> None:
        self.written += text
        self.text += fold_text(text)
        self.starts += range(start, end) if exact else [start] * len(text)
        self.ends += range(start + 1, end + 1) if exact else [end] * len(text)
        self.runs += [run] * len(text)

    def _ends_in_word(self) -> bool:
        return self.written[-2:].removesuffix("-")[-1:].isalpha()

    def _add_character(self, char: str, run: Run, start: int, end: int) -> None:
        last = self.written[-1:]
        if self._previous == _JOINER and unicodedata.category(char) == "So":
            return  # part of an emoji sequence
        if is_accent(char) and (last.isalpha() or (char == _NEGATION_SLASH and last.strip())):
            accented = unicodedata.normalize("NFC", last + char)[0]
            self.written = self.written[:-1] + accented
            self.text = self.text[:-1] + fold_text(accented)
            self.ends[-1] = end
        elif char in "\r\n" and (self._previous == "\xad" or last == "-") and self._ends_in_word():
            self._append_text("\n", run, start, end)
        elif char in "\r\n" and self.written[-2:] == "- " and self.written[-3:-2].isalpha():
            self.written, self.text = self.written[:-1] + "\n", self.text[:-1] + "\n"
        elif (normalized := self._normalize(char)) != " " or last not in ("", " ", "\n"):
            self._append_text(normalized, run, start, end)
