"""Compares pronunciations, ignoring differences of notation and accent."""

import re

from pixeltalk.text.words import Phones

_EQUIVALENCES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"ER([02])", r"AH\1 R"),
        (r"UH1 R", "AO1 R"),
        (r"AE1 R", "EH1 R"),
        (r"IY1 R", "IH1 R"),
        (r"AO1(?! R)", "AA1"),
        (r"\bY (?=..[02])|(?<=[NDT] )Y (?=UW)|HH (?=W)", ""),
        (r"(?:..[02] )+", "_ "),
        (r"N (?=[KG] )", "NG "),
        (r"N CH", "N SH"),
        (r"(?<=N )T (?=S)|(?<=M )P (?=[TFS])|\b(\w+ )(?=\1)", ""),
    )
]


def _reduce_phones(phones: Phones) -> str:
    reduced = " ".join(phones) + " "
    for pattern, replacement in _EQUIVALENCES:
        reduced = pattern.sub(replacement, reduced)
    return reduced


def is_equivalent(first: Phones, second: Phones) -> bool:
    """Whether the consonants, the primary stress and its vowel agree."""
    return first == second or _reduce_phones(first) == _reduce_phones(second)


def _get_skeleton(phones: Phones) -> str:
    skeleton = re.sub(r"(?<= )(?:_ (?=.)|(?:W|Y|HH) )", "", _reduce_phones(phones))
    return re.sub(r"\bZ\b", "S", skeleton).replace("JH", "ZH")


def is_similar(first: Phones, second: Phones) -> bool:
    """Like `is_equivalent`, but also ignoring glides, medial weak vowels and sibilant voicing."""
    return _get_skeleton(first) == _get_skeleton(second)
