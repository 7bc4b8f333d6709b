"""A cursor over text that may still be arriving."""

import re
from functools import cache

from pixeltalk.text.events import Run, Skipped

MAX_LOOKBEHIND = 200  # characters

# Patterns are kept as strings, so that only those that a text needs are ever compiled.
compile_pattern = cache(re.compile)


def match_prefix(pattern: str, text: str) -> str:
    """Return the prefix of `text` that matches `pattern`, or ""."""
    match = compile_pattern(pattern).match(text)
    return match[0] if match else ""


class IncompleteInputError(Exception):
    """The result depends on text that has not arrived.

    Each parser state peeks before it mutates, so it can be retried, whatever the chunking.
    """


class TextCursor:
    """Every line ends in a line feed here. After CR LF a CR follows it, to keep the offsets."""

    def __init__(self, offset: int = 0) -> None:
        self.offset = offset  # of the cursor, in the caller's text
        self._text = ""
        self._index = 0
        self._closed = False
        self._carriage_return = ""  # if the last chunk ended in one
        self._searched: dict[str, tuple[int, int]] = {}  # where each needle is known not to start
        self._retained: list[str] | None = None  # text dropped from _text since `retain_text`

    def append(self, chunk: str) -> None:
        pending, self._carriage_return = self._carriage_return, "\r" * chunk.endswith("\r")
        chunk = compile_pattern("\r\n?|[\v\f\x85\u2028\u2029]").sub(
            _normalize_line_end, pending + chunk
        )[len(pending) :]
        dropped = max(0, self._index - MAX_LOOKBEHIND)
        if self._retained is not None:
            self._retained.append(self._text[:dropped])
        self._text = self._text[dropped:] + chunk
        self._index -= dropped

    def close(self) -> None:
        self._text += "\n"
        self._closed = True

    @property
    def character(self) -> str:
        """The character at the cursor; "" if the buffer is exhausted."""
        return self._text[self._index : self._index + 1]

    def peek_behind(self, count: int) -> str:
        return self._text[max(0, self._index - min(count, MAX_LOOKBEHIND)) : self._index]

    def peek_ahead(self, count: int) -> str:
        """Text that `peek` or `find` has already seen."""
        return self._text[self._index : self._index + count]

    def retain_text(self) -> None:
        """Keep all text from the cursor onwards, until `release_text`."""
        self._retained = []

    def release_text(self, start: int, end: int) -> str:
        """Stop retaining text, and return the retained text between two offsets."""
        if self._retained is None:
            return ""
        text = "".join(self._retained) + self._text[: self._index]
        self._retained = None
        origin = self.offset - len(text)
        return text[start - origin : end - origin].replace("\n\r", "\r\n")

    def match_length(self, pattern: str) -> int:
        """Return the length of the buffered text that matches `pattern` at the cursor."""
        return self._find_match_end(pattern, 0) - self._index

    def peek(self, pattern: str, ahead: int = 0) -> str:
        """What matches `ahead` of the cursor, and the character that stops the match.

        `pattern` must be bounded, and match any beginning of what it is looking for.
        """
        end = self._find_match_end(pattern, ahead)
        if end < len(self._text):
            return self._text[self._index + ahead : end + 1]
        if not self._closed:
            raise IncompleteInputError
        return self._text[self._index + ahead :] + "\n"

    def find(self, needle: str, ahead: int, limit: int) -> int | None:
        """How far from the cursor `needle` next ends, if that is within `limit` characters."""
        origin = self.offset - self._index
        start = self.offset + ahead
        first, last = self._searched.get(needle, (start, start))
        if not first <= start <= last:
            first = last = start
        found = self._text.find(needle, last - origin, self._index + limit)
        if found >= 0:
            return found + len(needle) - self._index
        reached = min(len(self._text), self._index + limit)
        self._searched[needle] = (first, max(last, origin + reached - len(needle)))
        if reached < self._index + limit and not self._closed:
            raise IncompleteInputError
        return None

    def skip(self, count: int) -> None:
        self._index += count
        self.offset += count

    def take_run(self, count: int) -> Run:
        self.skip(count)
        return Run(self._text[self._index - count : self._index], self.offset - count, self.offset)

    def take_skipped(self, count: int) -> Skipped:
        run = self.take_run(count)
        return Skipped(run.text.replace("\n\r", "\r\n"), run.start, run.end)

    def _find_match_end(self, pattern: str, ahead: int) -> int:
        match = compile_pattern(pattern).match(self._text, self._index + ahead)
        return match.end() if match else self._index + ahead


def _normalize_line_end(match: re.Match[str]) -> str:
    return "\n\r"[: len(match[0])]
