"""Derives unlisted words from dictionary entries: spelling variants, affixes and compounds."""

import re
from collections.abc import Callable, Iterator

from pixeltalk.text.english.pronounce import arpabet
from pixeltalk.text.english.pronounce.dictionary import Entry
from pixeltalk.text.english.pronounce.endings import add_ed, add_s
from pixeltalk.text.tables import parse_phone_table
from pixeltalk.text.words import Phones

# A substring that is tested first, the British pattern, and its American replacement.
_AMERICAN = (
    ("our", r"(?<=..)our", "or"),
    ("s", r"(?<=..[iy])s(?=(?:e[drs]?|ers|ing|abl[ey]|ation(?:s|al)?)$)", "z"),
    ("re", r"(?<=.[bght])re(?=s?$)", "er"),
    ("r", r"(?<=.[bt])r(?=ed$|ing$)", "er"),
    ("ence", r"(?<=...en)c(?=e(?:s|less)?$)", "s"),
    ("ll", r"(?<=...[aeiou]l)l(?=(?:ed|ing|[eo]rs?|ous|ist)$)", ""),
    ("gramme", r"(?<=gram)me", ""),
    ("e", r"(?<=[hnpcfm])[ao]e(?=[cdmnrstv]..)|^oe(?=s)", "e"),
)
_SUFFIXES = parse_phone_table(
    """ing IH0 NG, er ER0, est AH0 S T, ly L IY0, ness N AH0 S, less L AH0 S, ful F AH0 L,
    ment M AH0 N T, able AH0 B AH0 L, ably AH0 B L IY0, ish IH0 SH, ism IH2 Z AH0 M, ist IH0 S T,
    ize AY2 Z, ise AY2 Z, like L AY2 K, hood HH UH2 D, ship SH IH2 P, wise W AY2 Z, ward W ER0 D,
    dom D AH0 M, man M AH0 N, men M AH0 N, shire SH ER0, y IY0"""
)
_ENDINGS = ("ed", *_SUFFIXES)
_PREFIXES = parse_phone_table(
    """un AH0 N, re R IY0, non N AA2 N, pre P R IY0, mis M IH0 S, dis D IH0 S, de D IY0, co K OW2,
    sub S AH2 B, over OW2 V ER0, under AH2 N D ER0, out AW2 T, anti AE2 N T IY0, auto AO2 T OW0,
    bio B AY2 OW0, counter K AW2 N T ER0, crypto K R IH2 P T OW0, cyber S AY2 B ER0,
    eco IY2 K OW0, electro IH0 L EH2 K T R OW0, geo JH IY2 OW0, hyper HH AY2 P ER0,
    inter IH2 N T ER0, intra IH2 N T R AH0, macro M AE2 K R OW0, mega M EH2 G AH0,
    meta M EH2 T AH0, micro M AY2 K R OW0, mid M IH2 D, mini M IH2 N IY0, multi M AH2 L T IY0,
    nano N AE2 N OW0, neo N IY2 OW0, neuro N UH2 R OW0, poly P AA2 L IY0, post P OW2 S T,
    pseudo S UW2 D OW0, semi S EH2 M IY0, super S UW2 P ER0, trans T R AE2 N S,
    ultra AH2 L T R AH0"""
)
# These attach to any stem. The rest give false matches, as in "geograph-y".
_FREE_SUFFIXES = frozenset("ed ing ly ness less able like".split())
_MAX_DEPTH = 3  # affixes on one stem, as in "un-friend-li-ness"
# Other short words give false matches, as in "tract-ion" and "mess-age".
_SHORT_PARTS = frozenset(
    """air app arm art bag bar bed bee bit bot box boy bug bus cap car cat cup cut day dog dry ear
    egg end eye fan fax fly fog fox fun gas gun hat hot hub ice jet job key kit lab law leg lid log
    low map mix mud net new nut off oil out owl pad pay pig pod pop pot raw row run saw sea set sky
    spy sun tab tag tax tea tip top toy war wax way web zip""".split()
)


def _generate_stems(rest: str, suffix: str) -> Iterator[str]:
    """Yield candidate spellings of the stem, most likely first."""
    if rest.endswith("i") and suffix[0] != "i":
        yield rest[:-1] + "y"
    if suffix[0] not in "aeiy":
        yield rest
        if suffix == "ly" and rest[-1] in "bptd":
            yield rest + "le"
    elif re.search(r"([b-df-hj-np-tv-z])\1$", rest):
        yield from (rest, rest[:-1]) if rest[-1] in "flsz" else (rest[:-1], rest)
    elif re.search(r"(?<![aeiou])[aeiouy][^aeiouwxy]$|[cgsuvz]$|[^aeioulr]l$", rest):
        yield rest + "e"
        if len(re.findall("[aeiouy]+", rest)) > 1 or rest[-1] == "g":
            yield rest
    else:
        yield rest
        if suffix[0] == "e":
            yield rest + "e"


def _join_phones(first: Phones, second: Phones) -> Phones:
    if first[-1] == second[0] and not arpabet.is_vowel(second[0]):
        return first + second[1:]
    return first + second


def _attach_suffix(phones: Phones, suffix: str) -> Phones:
    if suffix == "ed":
        return add_ed(phones)
    if suffix == "ly" and " ".join(phones).endswith(("B AH0 L", "IH0 K AH0 L")):
        phones = phones[:-2]
    elif suffix in ("ly", "ful") and phones[-1] == "IY0":
        phones = (*phones[:-1], "AH0")
    return _join_phones(phones, _SUFFIXES[suffix])


class Morphology:
    """Derives words of the letters a to z from the entries that `look_up` returns."""

    def __init__(self, look_up: Callable[[str], Entry | None]) -> None:
        self._look_up = look_up

    def match_inflection(self, word: str) -> Phones | None:
        """Match a British spelling or a suffix only, which is as reliable as an entry."""
        return (
            self._match_british(word) or self._match_plural(word, 0) or self._match_suffix(word, 0)
        )

    def derive_phones(self, word: str) -> Phones | None:
        for depth in range(_MAX_DEPTH):
            if phones := self._match_any(word, depth):
                return phones
        return None

    def _match_stem(self, word: str, depth: int, *, common: bool = False) -> Phones | None:
        """Reject short names as stems: almost any short string is listed as a name."""
        entry = self._look_up(word) if len(word) > 2 else None
        if entry:
            return entry.phones if entry.is_common or (len(word) > 5 and not common) else None
        return self._match_any(word, depth - 1) if depth and len(word) > 4 else None

    def _match_any(self, word: str, depth: int) -> Phones | None:
        return (
            self._match_british(word)
            or self._match_plural(word, depth)
            or self._match_suffix(word, depth)
            or self._match_prefix(word, depth)
            or self._match_compound(word)
        )

    def _match_british(self, word: str) -> Phones | None:
        american = word
        for substring, pattern, replacement in _AMERICAN:
            if substring in american:
                american = re.sub(pattern, replacement, american)
        entry = self._look_up(american) if american != word else None
        return entry.phones if entry and (entry.is_common or len(word) > 5) else None

    def _match_plural(self, word: str, depth: int) -> Phones | None:
        if not word.endswith("s") or word.endswith("ss"):
            return None
        stems = [word[:-1]]
        if word.endswith("ies"):
            stems.insert(0, word[:-3] + "y")
        elif word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
            stems.append(word[:-2])
        for stem in stems:
            entry = self._look_up(stem) if len(stem) > 2 and stem[-1] not in "aiou" else None
            if phones := entry.phones if entry else self._match_stem(stem, depth):
                return add_s(phones)
        return None

    def _match_suffix(self, word: str, depth: int) -> Phones | None:
        for suffix in _ENDINGS if word.endswith(_ENDINGS) else ():
            if word.endswith(suffix) and len(word) > len(suffix) + 2:
                for stem in _generate_stems(word[: -len(suffix)], suffix):
                    is_free = suffix in _FREE_SUFFIXES
                    if phones := self._match_stem(stem, depth * is_free, common=not is_free):
                        return _attach_suffix(phones, suffix)
        return None

    def _match_prefix(self, word: str, depth: int) -> Phones | None:
        for prefix, sound in _PREFIXES.items():
            has_prefix = word.startswith(prefix) and len(word) > 5
            if has_prefix and (phones := self._match_stem(word[len(prefix) :], depth, common=True)):
                is_longer = arpabet.count_syllables(sound) > 1 == arpabet.count_syllables(phones)
                if is_longer and sound[-1] != "ER0":  # the prefix takes the stress: "microchip"
                    return arpabet.normalize_stress(sound) + arpabet.demote_stress(phones)
                return sound + phones
        return None

    def _match_part(self, word: str) -> Phones | None:
        if len(word) > 3 and word not in ("ally", "ions", "ring", "king", "sing", "ages"):
            return self._match_stem(word, 0, common=True)
        return self._match_stem(word, 0) if word in _SHORT_PARTS else None

    def _match_compound(self, word: str) -> Phones | None:
        for split in sorted(range(3, len(word) - 2), key=lambda i: abs(2 * i - len(word) - 0.5)):
            first = self._match_part(word[:split])
            if first and (second := self._match_part(word[split:])):
                return _join_phones(first, arpabet.demote_stress(second))
        return None
