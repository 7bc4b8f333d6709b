"""Whether the period after an abbreviation ends the sentence as well."""

import re

from pixeltalk.text.english.normalize import abbreviations
from pixeltalk.text.english.normalize.context import CALENDAR, LABELS, OPENERS, get_token_before
from pixeltalk.text.tables import parse_word_set

_LAST_WORD = re.compile(r"(?:[A-Za-z]{1,2}\.)*[A-Za-z]*°?\Z")
_INTERJECTION = r"hr?m+(?:ph|pf)?|mmm+|mhm+|[bg]rr+|pss+t|shh+|tsk|zzz+|pff+t"
_MEASURES = parse_word_set("cu doz gal in mi min mins mo oz sec secs")
_FIRST_PARTS = parse_word_set("ft h hr hrs lb lbs min mins st yd yr yrs") | set(CALENDAR)
_IN_NAMES = parse_word_set("al co feat st v")
_AFTER_STREET = parse_word_set("Apt Bridge Station Suite")
_AFTER_TIME = parse_word_set("Central Eastern Mountain Pacific")


def _is_state(text: str, start: int, word: str) -> bool:
    return word in abbreviations.DOTTED_STATES and (
        text[start - 1 : start] == "-" or abbreviations.follows_town(text, start)
    )


def find_abbreviation_before(text: str, dot: int) -> str:
    """Return the word before the period at `dot` if it may be an abbreviation, or else ""."""
    match = _LAST_WORD.search(text, max(dot - 12, 0), dot)
    word = match[0] if match else ""
    start, key = dot - len(word), word.lower()
    adjacent = text[max(start - 2, 0) : start]
    if adjacent[:1].isalpha() and adjacent[1:] in ("'", "/", "."):
        return ""  # the end of "don't" or "index.html"
    if key in _MEASURES and get_token_before(text, start)[-1:].isdigit():
        return word
    if _is_state(text, start, word):
        return word
    if len(word) == 1:
        return "" if adjacent[-1:].isdigit() else word
    is_known = key in abbreviations.ALL_KEYS and CALENDAR.get(key) != key
    lacks_vowel = word[1:].islower() and set(key).isdisjoint("aeiouy")
    if lacks_vowel and re.fullmatch(_INTERJECTION, key):
        return ""
    return word if is_known or lacks_vowel or "." in key or key.endswith("°") else ""


def _ends_after_capital(text: str, start: int, word: str) -> bool:
    """Whether a capital letter ends the sentence: "plan B. Nobody", but not "Jonas E. Smith"."""
    before = get_token_before(text, start)
    is_attached = text[start - 1 : start] not in ("", *" \"'(-")
    return is_attached or before.lower() in LABELS or (word == "I" and before.islower())


def ends_sentence(text: str, dot: int, word: str, following: str) -> bool:
    """Classify the period after `word`. `text` extends two characters past `following`."""
    key, start = word.lower(), dot - len(word)
    if key in abbreviations.LEADING or abbreviations.precedes_number(text, start, dot):
        return False
    if key in abbreviations.AMBIGUOUS_WORDS and (word.islower() or key not in CALENDAR):
        return True
    if _is_state(text, start, word) and "." not in word:
        return following[:1].isupper()
    if word in ("Al", "Ed", "Max"):
        return not following.islower()
    before = get_token_before(text, start)
    if text[dot + 2 : dot + 3].isdigit() and before[-1:].isdigit():
        return word.islower() and key not in _FIRST_PARTS  # "at 4 pm. 12 came", but "5 ft. 3"
    if not following[:1].isupper() or (len(following) == 1 and text[-2] == "."):
        return False
    is_opener = following.lower() in OPENERS
    if key in abbreviations.STREETS and abbreviations.is_street_suffix(text, start, dot):
        return is_opener or not (following.isupper() or following in _AFTER_STREET)
    if key in abbreviations.TITLES and word[0].isupper() and not before[-1:].isdigit():
        return is_opener and following not in ("Who", "No")
    if is_opener:
        return True
    if len(word) == 1 and word.isupper():
        return _ends_after_capital(text, start, word)
    if key in ("a.m", "p.m"):
        # "At 5 a.m." cannot be a whole sentence.
        opening = re.search(r"\b(?:At|By|Around|After|Before) [\d:]+ ?\Z", text[:start])
        is_date = following.lower() in CALENDAR or following in _AFTER_TIME or following.isupper()
        return not opening and not is_date
    if word.islower():
        return key not in _IN_NAMES
    return word.isupper() and "." not in word and key not in ("sr", "jr")
