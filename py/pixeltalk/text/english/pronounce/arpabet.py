"""The phone set, and stress."""

from pixeltalk.errors import InputError
from pixeltalk.text.words import Phones

VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW".split()
CONSONANTS = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH".split()
PHONES = (*CONSONANTS, *(vowel + stress for vowel in VOWELS for stress in "012"))


def is_vowel(phone: str) -> bool:
    return phone[-1] in "012"


def count_syllables(phones: Phones) -> int:
    return sum(map(is_vowel, phones))


def demote_stress(phones: Phones) -> Phones:
    """Replace primary stress with secondary stress, for one part of a longer word."""
    return tuple(phone.replace("1", "2") for phone in phones)


def normalize_stress(phones: Phones) -> Phones:
    """Keep the first primary stress, or stress the least reduced vowel. () if there is no vowel."""
    vowels = [index for index, phone in enumerate(phones) if is_vowel(phone)]
    if not vowels:
        return ()
    stressed = min(vowels, key=lambda i: ("120".index(phones[i][-1]), phones[i] in ("AH0", "ER0")))
    return (*phones[:stressed], phones[stressed][:-1] + "1", *demote_stress(phones[stressed + 1 :]))


def parse_arpabet(text: str) -> Phones:
    """Parse space-separated phones. A vowel with no digit is unstressed, unless none has one."""
    symbols = text.upper().split()
    phones = tuple(symbol + "0" if symbol in VOWELS else symbol for symbol in symbols)
    if not phones:
        raise InputError("no phones are given")
    for phone in phones:
        if phone not in PHONES:
            raise InputError(f"{phone[:20]!r} is not an ARPAbet phone")
    return phones if any(map(is_vowel, symbols)) else normalize_stress(phones) or phones
