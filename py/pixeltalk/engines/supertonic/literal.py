"""The front end for languages other than English: text is sanitized, but not normalized."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from pixeltalk.engines.supertonic.alphabet import Alphabet
from pixeltalk.engines.supertonic.boundaries import find_boundary
from pixeltalk.engines.supertonic.script import ScriptWord
from pixeltalk.engines.supertonic.signs import get_sign_names
from pixeltalk.text.buffer import TextBuffer
from pixeltalk.text.characters import FOREIGN, SUPERSCRIPTS, VULGAR_FRACTIONS, normalize_character
from pixeltalk.text.events import Event, Run
from pixeltalk.text.frontend import ClauseFrontend
from pixeltalk.text.segmenter import Boundary
from pixeltalk.text.words import Sentence, Skipped, Word

_PRESERVED = frozenset(f"«»「」『』。、।۔،؟°º№{SUPERSCRIPTS}")
_SEPARATORS = "_[]{}|\\•・·"  # treated as word separators
_SPOKEN_SIGNS = "%&+@#/‰‱§¶*†‡′″"  # Unicode counts most of them as punctuation
_SPELLED_OUT = ("characters", "digits", "number_digit", "spell-out")

# Matches character classes: Letter, Hiragana, Digit, Sign, unknown (X), or the character itself.
# Japanese has no spaces, so a word there runs to the end of its hiragana.
_TOKEN = re.compile(
    r"""(?P<word>(?:(?<![^ (])\.(?=D))?(?=[LDH])
        (?:[LD]|(?<=[LD])(?:['\n-]|-\n)(?=[LD])|(?<=D)[.,:](?=D))*H*)
    | (?P<unknown>X(?:[ ]?X)*) | S""",
    re.VERBOSE,
)
_PHRASE = re.compile(
    r"<[a-z]+>|(?<![\d/])(\d+)/(\d+)(?![\d/])|([₩¥]) ?(\d+(?:[.,]\d+)*)|([Nn]\.?[°º])(?= ?\d)"
)


@lru_cache(maxsize=4096)
def _normalize_literal(char: str) -> str:
    """Simplify quotes and dashes before NFKC, which would decompose some of them."""
    if char in _PRESERVED:
        return char
    if char in VULGAR_FRACTIONS:
        return " " + unicodedata.normalize("NFKC", char).replace("⁄", "/")
    plain, category = normalize_character(char), unicodedata.category(char)
    if plain == char and category != "Cs":
        return unicodedata.normalize("NFKC", char)
    return plain


def _split_gap(gap: str) -> tuple[str, str]:
    """Split `gap` into the previous word's suffix and the next word's prefix."""
    pause = " " if _find_punctuation(gap) else ", "
    gap = "-" if gap == "–" else re.sub(r"(?:[—–]|--)+-?", pause, gap)
    gap = re.sub(r"""(["'])\1+""", r"\1", re.sub(r"\s+", " ", gap))
    gap = re.sub(r" (?=[,.!?;:])", "", gap)
    match = re.search(r"""(?:(?<= )["'-]|[(¿¡「『]|« ?)+\Z""", gap)
    index = match.start() if match else len(gap)
    return gap[:index], gap[index:]


def _find_punctuation(closing: str) -> str:
    plain = "".join(map(normalize_character, closing))
    return next((mark for mark in reversed(plain) if mark in "?!.;:,"), "")


class LiteralFrontend(ClauseFrontend):
    def __init__(self, lang: str, alphabet: Alphabet, tags: Sequence[str]) -> None:
        super().__init__(TextBuffer(_normalize_literal))
        self._lang, self._alphabet, self._tags = lang, alphabet, tags
        self._names = get_sign_names(lang)

    def feed(self, event: Event) -> Iterator[Sentence]:
        """Apply only spell-out markup, since the other readings are specific to English."""
        if isinstance(event, Run) and (event.say_as or event.phones):
            is_spelled = (event.say_as or "").startswith(_SPELLED_OUT)
            text = " ".join(event.text) if is_spelled else event.text
            event = Run(text, event.start, event.end, event.style)
        return super().feed(event)

    def _find_boundary(self, final: bool, eager: bool) -> Boundary | None:
        return find_boundary(self._buffer.written, self._buffer.start, self._lang, final)

    def _pronounce_words(self, words: list[Word]) -> None:
        """Do nothing: the model's input is characters."""

    def _normalize_clause(self, end: int) -> tuple[list[Word], list[Skipped]]:
        written, index = self._buffer.written, self._buffer.start
        spoken: list[tuple[int, int, str]] = []
        gaps, skipped = [""], []
        for first, last, text in self._generate_tokens(index, end):
            gaps[-1] += written[index:first]
            index = last
            if text is None:
                skipped.append(Skipped(written[first:last], first, last))
            if text:
                spoken.append((first, last, text))
                gaps.append("")
            else:
                gaps[-1] += " "
        gaps[-1] += written[index:end] + ("" if written[end - 1] in "。、" else " ")
        words: list[Word] = []
        opening = self._filter_gap(" " + gaps[0])[1]
        for (first, last, text), gap in zip(spoken, gaps[1:], strict=True):
            closing, following = self._filter_gap(gap)
            punctuation = _find_punctuation(closing)
            if punctuation == "." and last < spoken[-1][1]:
                punctuation = ""  # an abbreviation's
            word = " ".join(text.lower().split())
            text = opening + (text.rstrip() if closing else text) + closing
            words.append(ScriptWord(word, first, last, (), punctuation, text=text))
            opening = following
        return words, skipped

    def _filter_gap(self, gap: str) -> tuple[str, str]:
        closing, opening = _split_gap(gap.translate(dict.fromkeys(map(ord, _SEPARATORS), " ")))
        return self._alphabet.filter_text(closing), self._alphabet.filter_text(opening)

    def _classify_character(self, char: str) -> str:
        category = unicodedata.category(char)
        if char in " \n—–" or char in _SEPARATORS:
            return char
        if category[0] == "S" or category == "No" or char in _SPOKEN_SIGNS:
            return "X" if char == FOREIGN else "S"
        if self._alphabet.find_supported_form(char) is None:
            return "X"
        if category[0] in "LMN":
            return "D" if category == "Nd" else "H" if "\u3041" <= char <= "\u309f" else "L"
        return char

    def _generate_tokens(self, start: int, end: int) -> Iterator[tuple[int, int, str | None]]:
        """Yield (start, end, text) per token. `text` is empty if silent, and None if skipped."""
        written = self._buffer.written
        classes, index = (
            " " * start + "".join(map(self._classify_character, written[start:end])),
            start,
        )
        while match := _TOKEN.search(classes, index):
            first, index = match.span()
            phrase = _PHRASE.match(written, first, end)
            if phrase and (text := self._verbalize_phrase(phrase)):
                index = phrase.end()
            elif match["word"]:
                text = self._alphabet.filter_text(written[first:index].replace("\n", ""))
            else:
                text = (
                    None
                    if match["unknown"]
                    else self._verbalize_sign(written[first], classes, first)
                )
            yield first, index, text

    def _verbalize_phrase(self, match: re.Match[str]) -> str | None:
        if match[0] in self._tags:
            return self._pad_if_supported(match[0])
        if match[1] and self._names:
            return self._pad_if_supported(self._names["a/b"].format(match[1], match[2]))
        if match[3] and self._names:
            return self._pad_if_supported(f"{match[4]} {self._names[match[3]]}")
        if match[5] and self._names:
            return self._pad_if_supported(self._names["№"])
        return None

    def _verbalize_sign(self, sign: str, classes: str, index: int) -> str | None:
        before, after = classes[index - 1 : index], classes[index + 1 : index + 2]
        if sign == "/" and "D" not in (before, after):
            return ""
        if sign in "<>" and "D" not in (before, after) and before + after != "  ":
            return None  # not a comparison, and the model might parse it as a tag
        if name := self._names.get("№" if sign == "#" and after == "D" else sign):
            return self._pad_if_supported(name)
        if sign in "<>/*" or sign >= "←":  # the model knows some pictographs, but not their names
            return None
        return sign if self._alphabet.find_supported_form(sign) == sign else None

    def _pad_if_supported(self, text: str) -> str | None:
        return (
            f" {self._alphabet.filter_text(text)} "
            if all(map(self._alphabet.find_supported_form, text))
            else None
        )
