"""Assigns phones to the words of a sentence."""

from collections.abc import Iterator, Sequence

from pixeltalk.text.characters import fold_accents
from pixeltalk.text.english.pronounce import homographs, phrases
from pixeltalk.text.english.pronounce.endings import add_s
from pixeltalk.text.english.pronounce.letters import LETTER_NAMES
from pixeltalk.text.english.pronounce.lexicon import Lexicon
from pixeltalk.text.english.pronounce.lookup import is_common, is_known, pronounce_word
from pixeltalk.text.english.weak_forms import FUNCTION_WORDS, get_weak_form
from pixeltalk.text.lexicon import BaseLexicon
from pixeltalk.text.words import Phones, Word


def split_clauses(words: Sequence[Word]) -> Iterator[range]:
    start = 0
    for end, word in enumerate(words, 1):
        if word.punctuation or end == len(words):
            yield range(start, end)
            start = end


class Pronouncer:
    """With `weak_forms` off, every word keeps the stress that the dictionary lists."""

    def __init__(self, lexicon: BaseLexicon | None = None, *, weak_forms: bool = True) -> None:
        self.lexicon = Lexicon() if lexicon is None else lexicon
        self._weak_forms = weak_forms

    def is_known(self, word: str) -> bool:
        """Whether the dictionary lists `word` or its stem, including names and acronyms."""
        return is_known(fold_accents(word).lower())

    def is_common(self, word: str) -> bool:
        """Whether `word` is common in lower case: "us" and "polish", but not "usa"."""
        return is_common(fold_accents(word).lower())

    def pronounce(self, words: Sequence[Word]) -> None:
        """Set the phones of each word that has none, in a sentence or its leading clauses.

        A word's phones do not depend on later clauses, so a growing sentence may be passed again.
        """
        ambiguous, has_lexicon = (
            homographs.load_homographs()["words"],
            self.lexicon.max_entry_length,
        )
        phrase_table = phrases.load_phrases()
        for clause in split_clauses(words):
            phrase_phones: dict[int, Phones] = {}  # by word index
            following: Phones = ()  # the next word's, before any weakening
            for index in reversed(clause):
                word = words[index]
                name, strong_form = word.word, word.phones
                if name in phrase_table and index not in phrase_phones:
                    phrase_phones = phrases.match_phrase(words, clause.start, index)
                if not strong_form and (word.letter or has_lexicon):
                    strong_form = self._get_fixed_phones(word)
                if phrase_phones and not strong_form:
                    strong_form = phrase_phones.get(index, ())
                if strong_form:
                    word.phones = following = strong_form
                    continue
                if name in ambiguous:
                    strong_form = homographs.select_reading(words, index, clause.stop)
                else:
                    strong_form = pronounce_word(name)
                if self._weak_forms and name in FUNCTION_WORDS:
                    word.phones = get_weak_form(name, strong_form, following, index == clause.start)
                else:
                    word.phones = strong_form
                following = strong_form

    def _get_fixed_phones(self, word: Word) -> Phones:
        """Return a letter's name or the lexicon's reading, or (). Neither takes a weak form."""
        if word.letter and (name := LETTER_NAMES.get(word.word[:1])):
            return add_s(name) if word.word[1:] else name
        # The normalizer applies the lexicon to the source, but not to the words it generates.
        spoken = (
            self.lexicon.find(word.written or word.word) if self.lexicon.max_entry_length else None
        )
        return tuple(phone for _, phones in spoken or () for phone in phones)
