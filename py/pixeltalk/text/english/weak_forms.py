"""Weak forms: function words are destressed in connected speech, as in the training data."""

from functools import cache

from pixeltalk.text.tables import parse_phone_table
from pixeltalk.text.words import Phones

_UNSTRESSED = frozenset(
    """am are as at be been by can could for had has have he he'd he'll he's her his if in is it
    it's its my or she she'd she'll she's that their there there's they they'd they'll they're
    they've we we'd we'll we're we've were will with would you you'd you'll you're you've
    your""".split()
)
_SECONDARY_STRESSED = frozenset(
    """but him how i i'd i'll i'm i've me not on our shall should so some them up us what when
    where which while who whose why""".split()
)
_REDUCED = parse_phone_table(
    """a AH0, an AH0 N, and AE0 N D, from F R AH0 M, of AH0 V, than DH AH0 N, the DH AH0,
    to T AH0, was W AH0 Z"""
)
_BEFORE_VOWEL = parse_phone_table("the DH IY0, to T UW0")
# Object pronouns stay weak clause-finally ("take it"), unlike auxiliaries ("yes, it is").
_WEAK_AT_END = frozenset("her him it me them us you".split())
FUNCTION_WORDS = frozenset().union(_UNSTRESSED, _SECONDARY_STRESSED, _REDUCED)


@cache
def _replace_stress(phones: Phones, stress: str) -> Phones:
    return tuple(phone.replace("1", stress) for phone in phones)


def get_weak_form(word: str, phones: Phones, following: Phones, is_first: bool) -> Phones:
    """Return the weak form of one of FUNCTION_WORDS. `following` is empty at a clause's end."""
    if not following and (is_first or word not in _WEAK_AT_END):
        return phones
    if word in _BEFORE_VOWEL and following[0][-1].isdigit():
        return _BEFORE_VOWEL[word]
    return _REDUCED.get(word) or _replace_stress(phones, "0" if word in _UNSTRESSED else "2")
