"""Respellings: pronunciations in ordinary letters, such as "shiv-AWN".

Lexicon files store them, so the phones of a valid respelling must never change.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from pixeltalk.text.english.pronounce.arpabet import VOWELS, is_vowel
from pixeltalk.text.tables import parse_phone_table, parse_table
from pixeltalk.text.words import Phones

_VOWELS = parse_phone_table(
    """a AE, ae AE, ah AA, aa AA, o AA, aw AO, au AO, ay EY, ai EY, ey EY, ei EY, eigh EY, e EH,
    eh EH, ee IY, ea IY, i IH, ih IH, y AY, eye AY, ye AY, ie AY, igh AY, uy AY, oh OW, oa OW,
    oe OW, oo UW, ooh UW, ue UW, ew Y UW, uu UH, ow AW, ou AW, oy OY, oi OY, u AH, uh AH, ə AH,
    ur ER, er ER, ir ER, ər ER, urr ER, ar AA R, arr AE R, air EH R, err EH R, eer IH R, ear IH R,
    irr IH R, or AO R, orr AO R, oor UH R"""
)
# Before one consonant and a silent e, as in "kate".
_LONG_VOWELS = parse_phone_table(
    """a EY, e IY, i AY, y AY, o OW, u UW, ar EH R, er IH R, ir AY ER0, or AO R, ur UH R"""
)
_CONSONANTS = parse_phone_table(
    """b B, c K, ch CH, tch CH, ck K, d D, dh DH, f F, ph F, g G, gh G, h HH, j JH, dg JH, k K,
    kh K, l L, m M, n N, ng NG, nk NG K, p P, q K, qu K W, r R, s S, sh SH, t T, th TH, v V, w W,
    wh W, x K S, y Y, z Z, zh ZH"""
)
_SYLLABLE = (
    rf"((?:qu|[^aeiouyə]|y(?=[aiouə]|e.|y))*)({'|'.join(sorted(_VOWELS, key=len, reverse=True))})"
    r"([^aeiouyə]*)(es?)?"
)
_CONSONANT = "|".join(sorted(_CONSONANTS, key=len, reverse=True))

_SPELLINGS = parse_table(
    """AA = ah; AE = a; AH = uh; AO = aw; AW = ow; AY = y; EH = e; ER = ur; EY = ay; IH = i; IY = ee
    OW = oh; OY = oy; UH = uu; UW = oo; HH = h; JH = j"""
)
_SPELLINGS_BEFORE_R = {"AA": "a", "AO": "o", "EH": "ai", "IH": "ee", "UH": "oo", "AE": "ar"}
_CHECKED_VOWELS = ("AE", "EH", "IH", "UH")  # the next consonant is the coda of these vowels
_CLUSTERS = frozenset(
    cluster.replace("+", " ")
    for cluster in """P+R T+R K+R B+R D+R G+R F+R TH+R SH+R P+L K+L B+L G+L F+L S+L T+W K+W S+W G+W
    S+P S+T S+K P+Y K+Y B+Y F+Y M+Y V+Y G+Y HH+Y S+P+R S+T+R S+K+R S+P+L S+K+W""".split()
)


def _parse_consonants(letters: str) -> list[str]:
    single = re.sub(r"(.)\1", r"\1", letters)
    return [phone for match in re.findall(_CONSONANT, single) for phone in _CONSONANTS[match]]


def _apply_stress(nucleus: Phones, stress: str) -> list[str]:
    return [phone + stress if phone in VOWELS else phone for phone in nucleus]


def read_syllable(syllable: str, stress: str, *, is_last: bool = True) -> Phones | None:
    """Return the phones of `syllable` (a to z and ə), or None if it is not one syllable."""
    match = re.fullmatch(_SYLLABLE, syllable.lower())
    if not match:
        return None
    onset, vowel, coda, silent = match.groups("")
    nucleus, after = _VOWELS[vowel], _parse_consonants(coda)
    if silent:
        if not coda and vowel[-1] != "r":
            return None
        if len(coda) + vowel.endswith("r") == 1:
            nucleus = _LONG_VOWELS.get(vowel, nucleus)
        if coda[-1:] in ("c", "g"):
            softened = "S" if coda[-1] == "c" else "JH"
            after = [*_parse_consonants(coda[:-1].removesuffix("d")), softened]
        if silent == "es":
            after.append("S" if coda[-1:] in ("p", "t", "k", "f") else "Z")
    elif vowel in ("o", "u") and not coda and (vowel == "o" or stress != "0"):
        nucleus = _LONG_VOWELS[vowel]
    elif stress == "0" and vowel in ("a", "o"):
        nucleus = ("AH",)
    elif stress == "0" and vowel in ("y", "ie", "ey", "e") and onset and not coda and is_last:
        nucleus = ("IY",)
    is_soft_c = onset[-1:] == "c" and vowel[0] in "eiy"
    before = _parse_consonants(onset[:-1] + "s" if is_soft_c else onset)
    if vowel == "ew" and before[-1:] in (["Y"], ["R"], ["L"], ["CH"], ["JH"], ["SH"]):
        nucleus = ("UW",)
    return (*before, *_apply_stress(nucleus, stress), *after)


def approximate_phones(letters: str) -> Phones:
    """Approximate the phones of any string of the letters a to z, in linear time."""
    phones: list[str] = []
    for index, (onset, vowels) in enumerate(re.findall("([^aeiouy]*)([aeiouy]{0,2})", letters)):
        phones += _parse_consonants(onset)
        if vowels:
            nucleus = _VOWELS.get(vowels) or _VOWELS[vowels[0]]
            phones += _apply_stress(nucleus, "20"[index % 2])
    return tuple(phones)


def get_stress(syllable: str) -> str:
    """Return "1" for upper case, "2" for an initial capital, and otherwise "0"."""
    return "1" if syllable.isupper() else "2" if syllable[:1].isupper() else "0"


def _split_syllables(phones: Phones) -> list[Phones]:
    vowels = [index for index, phone in enumerate(phones) if is_vowel(phone)]
    boundaries = [0]
    for left, right in pairwise(vowels):
        boundary = left + 1
        if boundary < right and phones[boundary] not in ("HH", "W", "Y"):
            boundary += phones[left][:2] in _CHECKED_VOWELS or phones[boundary] == "NG"
            is_rhotic = phones[boundary] == "R" and phones[left] in ("AO1", "AO2")
            boundary += boundary == left + 1 and is_rhotic
        while right - boundary > 1 and " ".join(phones[boundary:right]) not in _CLUSTERS:
            boundary += 1
        boundaries.append(boundary)
    return [phones[a:b] for a, b in pairwise([*boundaries, len(phones)])]


def _spell_syllable(syllable: Phones, is_last: bool) -> str | None:
    """Return the simplest spelling that parses back to `syllable`."""
    nucleus = next((index for index, phone in enumerate(syllable) if is_vowel(phone)), None)
    if nucleus is None:
        return None
    vowel, stress = syllable[nucleus][:2], syllable[nucleus][2]
    onset, coda = (
        "".join(_SPELLINGS.get(phone, phone.lower()) for phone in part).replace("ngk", "nk")
        for part in (syllable[:nucleus], syllable[nucleus + 1 :])
    )
    options = [_SPELLINGS[vowel], *(key for key, value in _VOWELS.items() if value == (vowel,))]
    if coda[:1] == "r" and vowel in _SPELLINGS_BEFORE_R:
        options.insert(0, _SPELLINGS_BEFORE_R[vowel])
    elif coda and vowel in ("AA", "AH") and stress != "0":
        options.insert(0, "o" if vowel == "AA" else "u")
    elif vowel == "AY" and not onset:
        options.insert(0, "eye")
    elif not coda and vowel in ("EH", "IH"):
        options.insert(0, vowel.lower())
    for option in options:
        letters = onset + option + coda
        cased = {"0": letters, "1": letters.upper(), "2": letters.capitalize()}[stress]
        if len(cased) > 1 and read_syllable(cased, get_stress(cased), is_last=is_last) == syllable:
            return cased
    return None


def respell(phones: Iterable[str]) -> str:
    """Return a lexicon reading of exactly `phones`: a respelling if possible, or else ARPAbet."""
    return _respell_cached(tuple(phones.split() if isinstance(phones, str) else phones))


@lru_cache(maxsize=4096)
def _respell_cached(phones: Phones) -> str:
    if not phones:
        return ""
    syllables = _split_syllables(phones)
    spelled = [_spell_syllable(s, n == len(syllables)) or "" for n, s in enumerate(syllables, 1)]
    if not all(spelled):
        return f"/{' '.join(phones)}/"
    return "-".join(spelled) + ("" if any(map(str.isupper, spelled)) else "-")


def respell_plainly(phones: Phones) -> str:
    """Return the lower-case respelling or, if there is none, the letters of each phone."""
    if not (exact := respell(phones)).startswith("/"):
        return exact.lower().rstrip("-").replace("ə", "uh")
    return "".join(_SPELLINGS.get(phone[:2], phone.lower()) for phone in phones)
