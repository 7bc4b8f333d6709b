"""The state of the clause being normalized, and the Rule type.

A rule's reading is a space-separated string of lower-case words, upper-case letters to spell, and
punctuation: "ten forty five P M", "C P U's", "four one five , five five five".
"""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from pixeltalk.text.characters import strip_accents
from pixeltalk.text.english.normalize import context
from pixeltalk.text.english.pronounce.pronouncer import Pronouncer
from pixeltalk.text.words import Phones, Skipped, Word

_CONTEXT_LENGTH = 60
_PUNCTUATION_ORDER = " ,;:.!?"


class Span(NamedTuple):
    start: int
    end: int
    spoken: str
    phones: Phones = ()


type Match = re.Match[str]
# The reading of the whole match or of its spans. None defers to the next rule.
type Reading = str | list[Span] | None
type Reader = Callable[[Clause, Match], Reading]


class Clause:
    """`text` is folded and `written` is not. Both begin with left context."""

    def __init__(self, text: str, written: str, pronouncer: Pronouncer) -> None:
        self.text = text
        self.written = written
        self.pronouncer = pronouncer
        self.words: list[Word] = []
        self.skipped: list[Skipped] = []
        self.is_text_start = False  # whether it starts at source offset 0
        self.limit = len(text)  # the offset of the next lexicon match or markup run
        self.amount_end: int | None = None  # the end offset of the last number and its unit

    def get_text_before(self, match: Match) -> str:
        return self.text[max(match.start() - _CONTEXT_LENGTH, 0) : match.start()]

    def get_text_after(self, match: Match) -> str:
        return self.text[match.end() : match.end() + _CONTEXT_LENGTH]

    def get_token_before(self, match: Match) -> str:
        return context.get_token_before(self.text, match.start())

    def get_word_after(self, match: Match) -> str:
        return context.get_word_after(self.text, match.end())

    def follows_amount(self, offset: int) -> bool:
        end = self.amount_end
        return end is not None and not self.text[end:offset].strip(" .\"'")

    def add_reading(self, start: int, end: int, spoken: str, phones: Phones = ()) -> None:
        written = self.written[start:end]
        if not written[:1].isalpha() or strip_accents(written).lower() != spoken.lower():
            written = ""
        for token in spoken.split():
            if token in _PUNCTUATION_ORDER:
                self.add_punctuation(token)
            elif token[0].isupper():
                letters, apostrophe, ending = token.lower().partition("'")
                self.words += [Word(letter, start, end, letter=True) for letter in letters]
                self.words[-1].word += apostrophe + ending
            else:
                self.words.append(Word(token, start, end, phones, written=written))

    def add_punctuation(self, mark: str) -> None:
        if self.words:
            last = self.words[-1]
            last.punctuation = max(last.punctuation, mark, key=_PUNCTUATION_ORDER.index)

    def report_match(self, match: Match, spoken: str = "") -> str:
        """List `match` in `skipped`, and return `spoken`, which is empty or a pause."""
        self.skipped.append(Skipped(self.written[slice(*match.span())], *match.span()))
        return spoken


class Rule:
    """A lazily compiled pattern, and the function that reads its matches."""

    def __init__(self, source: str, read: Reader, amount: bool) -> None:
        self._source = source
        self.read = read
        self.amount = amount  # a dash or slash after it means "to" or "per"

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._source, re.ASCII)


def rule(pattern: str, *, amount: bool = False) -> Callable[[Reader], Rule]:
    """Decorate a reader of the matches of `pattern`."""
    return lambda read: Rule(pattern, read, amount)
