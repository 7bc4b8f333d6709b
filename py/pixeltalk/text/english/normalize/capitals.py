"""Upper-case tokens: initialisms (USB), acronyms (NASA) and emphasized words (DO NOT)."""

import re

from pixeltalk.text.english.normalize.clause import Clause
from pixeltalk.text.english.normalize.context import (
    get_token_before,
    get_word_after,
    is_sentence_start,
)
from pixeltalk.text.english.pronounce.pronouncer import Pronouncer
from pixeltalk.text.tables import parse_word_set
from pixeltalk.text.words import Word

# Spelled even within upper-case text.
_SPELLED = parse_word_set(
    """AARP AB ACLU ADHD AI ASAP ASPCA AWS CEO CIA DIY ETA EU FAQ FYI HTML ID IMO IOU IQ LOL MPH
    NCAA OMG PM RSVP TV UAE UCLA UCSD UEFI UFO UI UK UN UNHCR URI URL USA USDA USPS UUID
    VS"""
)
# Spelled, except within upper-case text.
_AMBIGUOUS = parse_word_set(
    """AD ADA AH AM AP BA CO DA DE DOE DOT ED EM ER EST ET HA IT LA LED MA OS PA PE POW PI RE RIP
    SAT SEC UPS US WHO"""
)
_ACRONYMS = parse_word_set(
    """AIDS ANSI ASCII AWOL BIOS CAD COBOL COVID CUDA DARPA DOS FEMA FIFA FOMO GIF GNU GUI HIPAA
    IEEE IKEA JPEG JSON LAN LIDAR MIDI MIME MPEG NAACP NAFTA NASA NASCAR NASDAQ NATO NOAA NVIDIA
    OPEC OSHA PIN POSIX RAM README ROM SARS SCSI SIM SWAT TODO TOML UEFA UNESCO UNICEF VAT WAN WASM
    WAV YAML YOLO ZIP"""
)
# Spelled in any case. The dictionary lacks them, or lists them as rare words.
INITIALISMS = parse_word_set("cli gpu gpus id ids io os tpu uid uids uris utc uuid uuids")
# Also spelled within an identifier, as in "baseUri" and "max_eta".
CODE_INITIALISMS = INITIALISMS | parse_word_set("ai api cpu eta ide ip iso pid ui uri url usb")
# Spelled after a coefficient, as in "4ac".
VARIABLE_PRODUCTS = parse_word_set("ab ac ax ay xy")
# Rare in print in lower case, but not initials.
_SHORT_WORDS = parse_word_set("AHA BOO BYE DUH EEK HEY HUH MAX MIN OK OOH UGH WOW YAY YEP YUM")
_SYLLABLES = (
    r"(?:[bcfgp][lr]?|[dt]r?|s[chklmnptw]?|s[cpt]r|[cptw]h|thr|qu|[hjklmnrvwyz])?[aeiouy]{1,2}"
    r"(?:[^aeiou]{1,3}[aeiouy]{1,2})*"
    r"(?:[lnr]?[dkt]|[lmrs]p|[cs][kt]|[cst]h|n[cg]|r[bgmn]|ff|ll|ss|[bcfglmnprswxz])?s?"
)


def is_pronounceable(word: str) -> bool:
    """Whether the letters of `word` form valid English syllables."""
    return len(word) > 12 or bool(re.fullmatch(_SYLLABLES, word.lower()))


def is_listed_as_letters(word: str, pronouncer: Pronouncer) -> bool:
    whole, letters = [Word(word, 0, 0)], [Word(letter, 0, 0, letter=True) for letter in word]
    pronouncer.pronounce(whole)
    pronouncer.pronounce(letters)
    spelled = [phone[:2] for letter in letters for phone in letter.phones]
    return [phone[:2] for phone in whole[0].phones] == spelled


def _is_in_upper_case_text(clause: Clause, start: int, end: int) -> bool:
    before = get_token_before(clause.text, start).rstrip(",!")
    after = get_word_after(clause.text, end + (clause.text[end : end + 1] == ","))
    return any(
        word.isupper()
        and len(word) > 1
        and word not in _SPELLED
        and word not in _ACRONYMS
        and (word not in _AMBIGUOUS or word in ("AM", "IT"))
        and clause.pronouncer.is_common(word)
        for word in (before, after)
    )


def _is_common_word(clause: Clause, start: int, end: int) -> bool:
    """Whether a token such as "US" or "IT" is a common word in this context."""
    text = clause.text
    word, before, after = text[start:end], get_token_before(text, start), get_word_after(text, end)
    if before.lower() == "the" and word in ("US", "WHO", "IT", "LED", "SAT"):
        return False
    if word == "AM" and "I" in (before, after):
        return True
    is_subject = word == "IT" or (word == "WHO" and "?" in text[end:])
    if is_subject and is_sentence_start(text, start) and after in ("was", "is", "had", "are", "am"):
        return True
    return _is_in_upper_case_text(clause, start, end)


def is_spelled(clause: Clause, start: int, end: int) -> bool:
    """Whether the capitals at `start:end` are read one at a time."""
    text, pronouncer = clause.text, clause.pronouncer
    word = text[start:end]
    if word in _SPELLED or word in _ACRONYMS or word in _SHORT_WORDS:
        return word in _SPELLED
    if word in _AMBIGUOUS:
        return not _is_common_word(clause, start, end)
    if not re.search("[AEIOUY]", word):
        return word not in ("HMM", "SHH", "HMMM", "PSST")
    if len(word) < 4 and re.search(r"[\d&₀-₉]", text[start - 1 : start] + text[end : end + 1]):
        return True
    if pronouncer.is_known(word):
        if is_listed_as_letters(word.lower(), pronouncer):
            return True
        if len(word) > 3 or pronouncer.is_common(word):
            return False
    elif len(word) > 4:
        has_vowels = len(word) > 6 and sum(map(word.count, "AEIOU")) > 1
        return not (is_pronounceable(word) or has_vowels)
    elif re.fullmatch(r"(?:[^AEIOU][AEIOU]){2}", word):
        return False
    return not (is_pronounceable(word) and _is_in_upper_case_text(clause, start, end))
