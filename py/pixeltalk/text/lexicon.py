"""User lexicons: the file syntax, the limits and longest-match search, for any language."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Self

from pixeltalk.errors import InputError, LimitError
from pixeltalk.text.characters import fold_accents
from pixeltalk.text.words import Phones

MAX_ENTRIES = 100_000
MAX_WRITTEN_LENGTH = 200
MAX_READING_LENGTH = 1000
LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_TOKEN = rf"{LETTER}+|\S"
_LINE = r'(?:["“„](.+?)["”“]\s*|([^=]*))=([^#]*)(?:#.*)?'

type Spoken = tuple[tuple[str, Phones], ...]  # (word, phones) pairs


def _normalize_key(text: str) -> str:
    return " ".join(fold_accents(text).split())


class BaseLexicon(ABC):
    """An immutable map of words or phrases to readings, in the syntax of docs/pronunciation.md."""

    def __init__(self, entries: Mapping[str, str] | None = None) -> None:
        self.max_entry_length = 0  # characters
        self._entries: dict[str, dict[str, Spoken]] = {}  # by case-folded key, then exact case
        self._prefixes: set[str] = set()  # every key, truncated after each of its tokens
        self._entry_count = 0
        for written, reading in (entries or {}).items():
            self._add_entry(written, reading, f"lexicon entry {str(written)[:40]!r}")

    @abstractmethod
    def _parse_reading(self, written: str, reading: str) -> Spoken:
        """Parse the right-hand side of an entry, or raise InputError."""

    @abstractmethod
    def _is_common_word(self, key: str) -> bool:
        """Whether `key` is a common lower-case word, which a capitalised entry must not match."""

    @abstractmethod
    def _get_stem(self, key: str) -> str:
        """Return the token `key` without any inflection that `_match_span` accepts."""

    @abstractmethod
    def _match_span(self, text: str, first: re.Match[str], end: int) -> tuple[int, Spoken] | None:
        """Match `text[first.start() : end]` and any inflection; return its end and its reading."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse lines of `written = reading`. The last entry for a spelling takes precedence."""
        lexicon = cls()
        for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
            line, origin = line.strip(), f"lexicon line {number}"
            if not line or line.startswith("#"):
                continue
            match = re.fullmatch(_LINE, line)
            if not match:
                raise InputError(f"{origin}: expected 'word = reading', but there is no '='")
            if "=" in match[3]:
                raise InputError(f"{origin}: more than one '='; put a word that has one in quotes")
            lexicon._add_entry(match[1] or match[2], match[3], origin)
        return lexicon

    def __len__(self) -> int:
        return self._entry_count

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _add_entry(self, written: object, reading: object, origin: str) -> None:
        if not isinstance(written, str) or not isinstance(reading, str):
            raise InputError(f"{origin}: the word and its reading must both be text")
        written = " ".join(written.split())
        if self._entry_count >= MAX_ENTRIES:
            raise LimitError(f"{origin}: a lexicon holds at most {MAX_ENTRIES:,} entries")
        if len(written) > MAX_WRITTEN_LENGTH or len(reading) > MAX_READING_LENGTH:
            limits = f"{MAX_WRITTEN_LENGTH} characters, and a reading {MAX_READING_LENGTH:,}"
            raise LimitError(f"{origin}: a word may have at most {limits}")
        cased_key = _normalize_key(written)
        if not (key := cased_key.casefold()):
            raise InputError(f"{origin}: the word is empty")
        cases = self._entries.setdefault(key, {})
        self._entry_count += cased_key not in cases
        try:
            cases[cased_key] = self._parse_reading(written, reading)
        except InputError as error:
            raise InputError(f"{origin}: {error}") from None
        self._prefixes.update(key[: token.end()] for token in re.finditer(_TOKEN, key))
        self.max_entry_length = max(self.max_entry_length, len(written))

    def find(self, written: str) -> Spoken | None:
        """Look up `written`, ignoring case, except that an entry "US" does not match "us"."""
        written = _normalize_key(written)
        key = written.casefold()
        if not (cases := self._entries.get(key)):
            return None
        if spoken := cases.get(written) or cases.get(key):
            return spoken
        if self._is_common_word(key):
            return cases.get(key.capitalize()) if written.isupper() else None
        return next(reversed(cases.values()))

    def finditer(self, text: str) -> Iterator[tuple[int, int, Spoken]]:
        """Yield (start, end, reading) for the longest whole-word matches, left to right."""
        offset = 0
        while self._entries and (first := re.compile(_TOKEN).search(text, offset)):
            offset, key = first.end(), fold_accents(first[0]).casefold()
            is_candidate = key in self._prefixes or self._get_stem(key) in self._entries
            if is_candidate and (match := self._match_longest(text, first)):
                offset, spoken = match
                yield first.start(), offset, spoken

    def _match_longest(self, text: str, first: re.Match[str]) -> tuple[int, Spoken] | None:
        best = None
        for token in first.re.finditer(text, first.start()):
            best = self._match_span(text, first, token.end()) or best
            if _normalize_key(text[first.start() : token.end()]).casefold() not in self._prefixes:
                break
        return best
