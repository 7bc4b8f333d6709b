"""Inflections and clitics, whose phones depend on the preceding phone."""

from pixeltalk.text.english.pronounce.arpabet import is_vowel
from pixeltalk.text.words import Phones

_SIBILANTS = frozenset("S Z SH ZH CH JH".split())
_VOICELESS = frozenset("P T K F TH S SH CH".split())


def add_s(phones: Phones) -> Phones:
    if phones[-1] in _SIBILANTS:
        return (*phones, "IH0", "Z")
    return (*phones, "S" if phones[-1] in _VOICELESS else "Z")


def add_ed(phones: Phones) -> Phones:
    if phones[-1] in ("T", "D"):
        return (*phones, "IH0", "D")
    return (*phones, "T" if phones[-1] in _VOICELESS else "D")


def add_clitic(phones: Phones, clitic: str) -> Phones:
    """Append one of CLITICS, the contractions that follow an apostrophe."""
    if clitic == "s":
        return add_s(phones)
    if clitic == "d":
        return add_ed(phones)
    if clitic == "re":
        return (*phones, "ER0")
    consonant = clitic[0].upper()
    return (*phones, consonant) if is_vowel(phones[-1]) else (*phones, "AH0", consonant)


CLITICS = ("s", "d", "ll", "re", "ve")
