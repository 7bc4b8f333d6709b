"""Approximates the phones of a word in any script, for alignment and visemes.

Unicode's names, such as "CYRILLIC SMALL LETTER EM", stand in for a table of each script.
"""

import re
import unicodedata
from functools import lru_cache

from pixeltalk.text.characters import strip_accents
from pixeltalk.text.tables import parse_table
from pixeltalk.text.words import Phones

_PHONES = parse_table(
    """a = AA2; e eu oe = EH2; i y = IY2; o eo = OW2; u ou oo = UW2; b = B; c k q = K; ch = CH
    d = D; f ph = F; g = G; h kh = HH; j = JH; l = L; m = M; n = N; ng = NG; p = P; r = R
    s x = S; sh = SH; t = T; th = TH; v = V; w = W; z = Z; zh = ZH"""
)
_SPELLING = re.compile("|".join(sorted(_PHONES, key=len, reverse=True)))
_UNKNOWN = "dana"  # a digit, a sign or a Chinese character lasts about two syllables
_VOWELS = "aeiou"


@lru_cache(maxsize=4096)
def _romanize_character(char: str) -> str:
    """A leading "-" cancels the vowel that the letter before it carries."""
    if (plain := strip_accents(char)).isascii():
        return plain if plain.isalpha() else _UNKNOWN if plain.isdigit() else ""
    script, *rest = unicodedata.name(char, "unknown").lower().split()
    name = rest[-1] if rest else ""
    if script == "hangul":
        name = name.removeprefix("ssang").partition("-")[0]
        if "jungseong" in rest:
            return name
        return ("ng" if "jongseong" in rest else "") if name == "ieung" else name[0]
    if "sign" in rest and script == "devanagari":
        return "-" + name if "vowel" in rest else "-" if name == "virama" else "n"
    if script == "cjk" or unicodedata.category(char)[0] in "NS":
        return _UNKNOWN
    if "letter" not in rest or name == "sign":
        return ""
    if script == "cyrillic":
        return name if name[0] in "yi" else re.sub(f"[{_VOWELS}]", "", name) or name
    if script == "greek":
        return name[:2] if name in ("theta", "phi", "psi") else name[0]
    return re.split(f"[{_VOWELS}]", name)[0] + "a" if script == "arabic" else name


def estimate_phones(word: str) -> Phones:
    """Return at least one phone for `word`."""
    letters = "".join(map(_romanize_character, unicodedata.normalize("NFD", word.lower())))
    letters = re.sub(r"(.)\1+", r"\1", re.sub("a?-", "", letters)) or _UNKNOWN
    return tuple(_PHONES[spelling] for spelling in _SPELLING.findall(letters))
