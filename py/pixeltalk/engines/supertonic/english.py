"""Normalizes English as for the bundled voice, then spells it out for a character-based model."""

import re
from collections.abc import Sequence

from pixeltalk.engines.supertonic.alphabet import Alphabet
from pixeltalk.engines.supertonic.script import ScriptWord
from pixeltalk.text.english.frontend import EnglishFrontend
from pixeltalk.text.english.pronounce.letters import LETTER_NAMES
from pixeltalk.text.english.pronounce.lookup import pronounce_word
from pixeltalk.text.english.pronounce.respelling import respell_plainly
from pixeltalk.text.pronounce import Pronouncer
from pixeltalk.text.words import Phones, Skipped, Word

# The model is unreliable on lone letters, so it gets their names.
_LETTER_NAMES = dict(
    zip(
        LETTER_NAMES,
        """ay bee see dee ee eff gee aitch eye jay kay ell em en oh pee cue are ess tee you vee
        double-you ex why zee""".split(),
        strict=True,
    )
)
_CLOSING = re.compile(r"""[.,!?;:"')]{0,6}""")
_OPENING = re.compile(r"""["'(]{0,3}\Z""")


def _get_trailing_punctuation(gap: str, punctuation: str) -> str:
    """Return the punctuation in `gap` to keep, given the normalizer's `punctuation`."""
    match = _CLOSING.match(gap)
    assert match
    closing = re.sub(r"""(["'])\1+""", r"\1", match[0])
    if not punctuation:
        return re.sub("[.,!?;:]", "", closing)
    if punctuation != "." and "..." not in closing:
        closing = closing.replace(".", "")
    is_parenthetical = punctuation == "," and (")" in closing or gap.endswith(" ("))
    return closing if is_parenthetical or closing.strip("\"')") else closing + punctuation


def _spell_phones(word: str, phones: Phones, source: str) -> str:
    """Return a spelling likely to be pronounced as `phones`, the user's reading of `source`."""
    if LETTER_NAMES.get(word) == phones:
        return _LETTER_NAMES[word]
    is_replacement = word.replace("'", "").isalpha() and word not in source.lower().split()
    return word if is_replacement and pronounce_word(word) == phones else respell_plainly(phones)


class SpelledEnglishFrontend(EnglishFrontend):
    def __init__(self, pronouncer: Pronouncer, alphabet: Alphabet, tags: Sequence[str]) -> None:
        super().__init__(pronouncer)
        self._alphabet, self._tags = alphabet, tags

    def _normalize_clause(self, end: int) -> tuple[list[Word], list[Skipped]]:
        words, skipped = super()._normalize_clause(end)
        words, written = self._insert_tags(words, end), self._buffer.written
        script: list[Word] = []
        before = written[self._buffer.start : words[0].start] if words else ""
        for index, word in enumerate(words):
            following = words[index + 1].start if index + 1 < len(words) else end
            gap, text = written[word.end : following], self._spell_word(word)
            starts_source = not index or words[index - 1].start != word.start
            starts_sentence = not (index or self._words or self._emitted_words)
            is_capitalized = starts_source and written[word.start : word.end].istitle()
            if not word.written and (starts_sentence or (is_capitalized and not word.letter)):
                text = text[:1].upper() + text[1:]
            opening = _OPENING.search(before[-3:])
            assert opening
            closing = _get_trailing_punctuation(gap, word.punctuation)
            text = opening[0] + text + (gap if gap == "-" and not closing else closing + " ")
            before = gap.lstrip(".,!?;:\"')")
            if any(
                char.isalpha() and not self._alphabet.find_supported_form(char) for char in text
            ):
                skipped.append(Skipped(written[word.start : word.end], word.start, word.end))
                continue
            fields = word.word, word.start, word.end, word.phones, word.punctuation, word.written
            script.append(ScriptWord(*fields, word.letter, text=self._alphabet.filter_text(text)))
        return script, skipped

    def _insert_tags(self, words: list[Word], end: int) -> list[Word]:
        """Replace the words that the normalizer made of an expression tag with the tag."""
        held = self._buffer
        for match in re.compile("<[a-z]+>").finditer(held.written, held.start, end):
            first, last = match.span()
            indices = [index for index, word in enumerate(words) if first <= word.start < last]
            if match[0] in self._tags and indices:
                punctuation = words[indices[-1]].punctuation
                tag = Word(match[0], first, last, (), punctuation, match[0])
                words[indices[0] : indices[-1] + 1] = [tag]
        return words

    def _spell_word(self, word: Word) -> str:
        if word.letter and word.word[0] in _LETTER_NAMES:
            return _LETTER_NAMES[word.word[0]] + word.word[1:]
        # Phones that the normalizer set, as for the prefix "re-", are not user overrides.
        if word.phones and (not word.written or self._buffer.runs[word.start].phones):
            return _spell_phones(
                word.word, word.phones, self._buffer.written[word.start : word.end]
            )
        lexicon = self._pronouncer.lexicon
        if lexicon.max_entry_length and (spoken := lexicon.find(word.written or word.word)):
            return " ".join(_spell_phones(*part, word.word) for part in spoken)
        text = word.written or word.word
        # These capitals are to be read as a word, which the model might not do.
        return text.capitalize() if text.isupper() else text
