"""The right-hand side of a lexicon entry: ARPAbet, respellings, letters or plain words."""

import re
from typing import NamedTuple

from pixeltalk.errors import InputError
from pixeltalk.text.characters import fold_accents
from pixeltalk.text.english.pronounce.arpabet import (
    CONSONANTS,
    VOWELS,
    demote_stress,
    parse_arpabet,
)
from pixeltalk.text.english.pronounce.letters import LETTER_NAMES
from pixeltalk.text.english.pronounce.lookup import look_up_word, pronounce_word
from pixeltalk.text.english.pronounce.respelling import get_stress, read_syllable
from pixeltalk.text.words import Phones


class Part(NamedTuple):
    """One word of a reading."""

    text: str
    phones: Phones
    is_sound: bool  # a pronunciation of the entry's own word, not a replacement word


def _is_arpabet(tokens: list[str]) -> bool:
    if any(re.fullmatch(r"[A-Za-z]{2}\d", token) for token in tokens):
        return len(tokens) > 1 or tokens[0][:2].upper() in VOWELS
    symbols = set(tokens)
    return len(tokens) > 1 and symbols <= {*VOWELS, *CONSONANTS} and not symbols <= {*CONSONANTS}


def _parse_syllable(syllable: str, is_last: bool) -> Phones:
    """Parse one hyphen-delimited part: a syllable, a letter or a longer word."""
    stress = get_stress(syllable)
    if phones := read_syllable(syllable, stress, is_last=is_last):
        return phones
    if len(syllable) > 1 and not re.search("[aeiouy]", syllable.lower()):
        raise InputError(f"the syllable {syllable[:40]!r} has no vowel")
    if "ə" in syllable.lower():
        raise InputError(f"{syllable[:40]!r} needs hyphens between its syllables")
    phones = LETTER_NAMES.get(syllable.lower()) or pronounce_word(syllable.lower())
    return phones if stress == "1" else demote_stress(phones)


def _parse_respelling(token: str) -> Phones:
    syllables = token.replace("'", "").split("-")
    if not all(syllables[:-1]):
        raise InputError(f"{token[:40]!r} has an empty syllable")
    if syllables[-1] and not any(map(str.isupper, syllables)):
        syllables[0] = syllables[0].upper()
    *first, last = filter(None, syllables)
    leading = (phone for syllable in first for phone in _parse_syllable(syllable, False))
    return (*leading, *_parse_syllable(last, True))


def _parse_token(token: str, all_letters: bool) -> list[Part]:
    lower = token.lower()
    if invalid := re.search(r"[^a-zə'-]", lower):
        hint = "write numbers as words" if invalid[0].isdigit() else "use letters and hyphens"
        raise InputError(f"{invalid[0]!r} cannot stand in a reading: {hint}")
    if not lower.strip("'-"):
        raise InputError(f"{token[:40]!r} has no letters")
    if len(token) == 1 and lower in LETTER_NAMES and (all_letters or token != "a"):
        return [Part(lower, LETTER_NAMES[lower], False)]
    if token.isupper() and re.fullmatch("[^aeiouyə'-]+", lower):
        return [Part(letter, LETTER_NAMES[letter], False) for letter in lower]
    if "-" in token or "ə" in lower or token.isupper():
        return [Part(lower.replace("-", ""), _parse_respelling(token), True)]
    if not look_up_word(lower) and (phones := read_syllable(lower.replace("'", ""), "1")):
        return [Part(lower, phones, True)]
    return [Part(lower, pronounce_word(lower), False)]


def parse_reading(reading: str) -> list[Part]:
    """Parse `reading`. ARPAbet is either the whole of it, or one word between slashes."""
    if "/" not in reading and _is_arpabet(reading.split()):
        return [Part("", parse_arpabet(reading), True)]
    if reading.count("/") % 2:
        raise InputError("a slash is not closed")
    parts = []
    for index, section in enumerate(reading.split("/")):
        if index % 2:
            parts.append(Part("", parse_arpabet(section), True))
        else:
            tokens = re.findall(r"[^\s.,]+", fold_accents(section))
            all_letters = all(len(token) == 1 for token in tokens) and len(tokens) > 1
            parts += (part for token in tokens for part in _parse_token(token, all_letters))
    if not parts:
        raise InputError("the reading is empty")
    return parts
