"""The pronunciation of an isolated word, without context or a user lexicon."""

import re
from functools import lru_cache

from pixeltalk.text.characters import fold_accents
from pixeltalk.text.english.pronounce import dictionary
from pixeltalk.text.english.pronounce.arpabet import normalize_stress
from pixeltalk.text.english.pronounce.endings import CLITICS, add_clitic
from pixeltalk.text.english.pronounce.letters import spell_out
from pixeltalk.text.english.pronounce.morphology import Morphology
from pixeltalk.text.english.pronounce.respelling import approximate_phones
from pixeltalk.text.words import Phones

_MAX_WORD_LENGTH = 34  # letters; a longer string gets a linear-time approximation
_ELIDED = {"o": ("OW0",), "d": ("D",), "l": ("L",)}
_FALLBACK_PHONES = ("AH1",)


@lru_cache(maxsize=8192)
def look_up_word(word: str) -> dictionary.Entry | None:
    return dictionary.load_dictionary().get(word)


_MORPHOLOGY = Morphology(look_up_word)


def is_common(word: str) -> bool:
    entry = look_up_word(word)
    return entry is not None and entry.is_common


def is_known(word: str) -> bool:
    """Whether `word` is in the dictionary, allowing for inflection and British spelling."""
    stem, _, clitic = word.rpartition("'")
    if len(word) > _MAX_WORD_LENGTH:
        return False
    if look_up_word(word):
        return True
    if stem and clitic in ("", *CLITICS):
        return is_known(stem)
    return word.isalpha() and _MORPHOLOGY.match_inflection(word) is not None


def pronounce_word(word: str) -> Phones:
    """Return at least one phone for the lower-case `word`."""
    if len(word) > _MAX_WORD_LENGTH:
        phones = approximate_phones(re.sub("[^a-z]+", "", fold_accents(word)))
        return normalize_stress(phones) or _FALLBACK_PHONES
    return _pronounce_cached(word)


@lru_cache(maxsize=8192)
def _pronounce_cached(word: str) -> Phones:
    word = fold_accents(word)
    if entry := look_up_word(word):
        return entry.phones
    parts = re.findall(r"[a-z]+(?:'[a-z]+)*", word)
    if parts != [word]:
        return tuple(phone for part in parts for phone in pronounce_word(part)) or _FALLBACK_PHONES
    return _pronounce_contraction(word) if "'" in word else _pronounce_unlisted(word)


def _pronounce_contraction(word: str) -> Phones:
    stem, _, clitic = word.rpartition("'")
    if clitic in CLITICS:
        return add_clitic(pronounce_word(stem), clitic)
    if clitic == "t" and stem.endswith("n") and look_up_word(stem[:-1]):
        return (*pronounce_word(stem[:-1]), "AH0", "N", "T")
    if stem in _ELIDED and len(clitic) > 2:
        return _ELIDED[stem] + pronounce_word(clitic)
    return pronounce_word(stem + clitic)


def _pronounce_unlisted(word: str) -> Phones:
    if re.search(r"(.)\1\1", word):  # elongated, as in "sooo" and "cooool"
        double, single = (re.sub(r"(.)\1{2,}", run, word) for run in (r"\1\1", r"\1"))
        return pronounce_word(single if is_common(single) and not is_common(double) else double)
    if not re.search("[aeiouy]", word):
        return spell_out(word)
    if word.endswith("in") and len(word) > 4 and is_common(word + "g"):
        return (*pronounce_word(word + "g")[:-1], "N")
    if phones := _MORPHOLOGY.derive_phones(word):
        return normalize_stress(phones)
    from pixeltalk.text.english.pronounce import g2p

    return normalize_stress(g2p.load_bundled_model().predict_phones(word)) or spell_out(word)
