"""Numeric identifiers: telephone numbers, versions, IP addresses and serial numbers."""

import re

from pixeltalk.text.english.normalize import context, numerals
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, Span, rule
from pixeltalk.text.english.normalize.units import match_unit
from pixeltalk.text.tables import parse_word_set

_CODES = parse_word_set(
    """code combination cvv dial ending ext extension id isbn otp passcode password pin postcode
    routing serial ssn tel zip"""
)
# These precede identifiers, but also prices and sizes.
_NUMBERED = parse_word_set(
    """account acct call card case cell confirmation enter fax invoice mobile order passport phone
    policy reference telephone text ticket tracking"""
)
_FILLERS = parse_word_set("at in is me no number on us was with") | {""}
_VERSIONED = parse_word_set(
    """android chapter figure go ios java kernel linux macos node numpy php python release ruby
    rust section table ubuntu v ver version"""
)


def has_digit_cue(text: str, start: int, end: int) -> bool:
    """Whether a cue such as "the PIN is" marks `text[start:end]` as a digit sequence."""
    number = text[start:end]
    before = [token.lower().rstrip(".:#") for token in context.get_tokens_before(text, start, 8)]
    cue = next((word for word in before[:4] if word not in _FILLERS), "")
    if cue in _CODES:
        is_date = before[0] == "in" and len(number) == 4 and 1900 < int(number) < 2100
        return not is_date or "card" in before
    has_copula = before[0] in ("is", "was")
    if "number" in before[:2] and (cue in _NUMBERED or len(number) > 6):
        return True
    if cue in _NUMBERED and not number.endswith("00"):
        return len(number) > 4 or before[0] == cue
    return has_copula and len(number) > 3 and not {"pin", "zip", "passcode"}.isdisjoint(before)


def verbalize_groups(text: str) -> str:
    groups = re.findall(r"\d+", text)
    spoken = [
        "eight hundred" if g == "800" and i < 2 else numerals.verbalize_digits(g)
        for i, g in enumerate(groups)
    ]
    return ("plus " if "+" in text else "") + " , ".join(spoken)


@rule(
    r"(?:\+\d{1,3}[-. ]?(?:\(\d{1,4}\)[-. ]?)?\d{1,5}(?:[-. ]?\d{2,4}){2,5}"
    r"|(?:1[-. ]?)?(?:\(\d{3}\)[-. ]?|\d{3}[-. ])\d{3}[-. ]\d{4}(?:-\d{1,4})?"
    r"|\(?0\d{1,4}\)?(?:[ -]\d{2,6}){2,4}|0\d{2,4} \d{5,7}"
    r"|\d{4}(?: \d{4}){3}|1-8\d\d(?=-[A-Z]))(?!\d)"
)
def read_telephone(clause: Clause, match: Match) -> Reading:
    is_complete = sum(map(str.isdigit, match[0])) > 6 or match[0][0] == "1"
    return verbalize_groups(match[0]) if is_complete else None


@rule(r"\d+(?:-\d+)+(?![.,]?\d)")
def read_hyphenated(clause: Clause, match: Match) -> Reading:
    text, groups = clause.text, match[0].split("-")
    if context.is_in_equation(text, match.start()):
        return None
    if len(groups) > 2:
        if all(len(group) < 3 and group[0] != "0" for group in groups):
            return " ".join(map(numerals.verbalize_decimal, groups))  # "a 4-4-2 formation"
        return verbalize_groups(match[0])
    shape, end = tuple(map(len, groups)), match.end()
    unit = match_unit(clause, end + (text[end : end + 1] == " "))
    is_count = unit or context.is_plural(context.get_word_after(text, end))
    is_round = all(group.endswith("0") for group in groups)
    if shape in ((3, 4), (5, 4)) and not is_count and not is_round:
        return verbalize_groups(match[0])
    if sum(shape) > 4 and has_digit_cue(text, *match.span()) and not is_count:
        return verbalize_groups(match[0])
    return None


def _is_versioned(text: str, offset: int) -> bool:
    """Whether a name such as "Python" precedes this number, or the range that it ends."""
    prefix = re.sub(r"[\d.]+(?:[-–]| to | and | or )$", "", text[max(offset - 32, 0) : offset])
    return context.get_token_before(prefix, len(prefix)).lower().rstrip(".") in _VERSIONED


def verbalize_version(number: str) -> str:
    parts = number.split(".")
    return " point ".join("X" if p == "x" else numerals.verbalize_decimal(p) for p in parts)


@rule(r"\d+(?:(?:\.\d+)*\.x\b|(?:\.\d+)+)(?::(\d{2,5})\b|/(\d\d?)\b)?")
def read_dotted(clause: Clause, match: Match) -> Reading:
    number = re.split("[:/]", match[0])[0]
    parts = number.split(".")
    is_version = _is_versioned(clause.text, match.start())
    if parts[-1] == "x":
        return verbalize_version(number)
    if len(parts) == 4 and not is_version and all(len(part) < 4 for part in parts):
        spoken = " dot ".join(map(numerals.verbalize_digits, parts))
        if match[1]:
            return f"{spoken} , port {numerals.verbalize_digits(match[1])}"
        return f"{spoken} slash {numerals.verbalize_decimal(match[2])}" if match[2] else spoken
    if len(parts) > 2 and all(len(part) == 3 for part in parts[1:]) and parts[-1] == "000":
        return numerals.verbalize_cardinal(int("".join(parts)))  # European grouping: "1.000.000"
    if len(parts) > 2 or (is_version and len(parts[1]) == 2):
        return [Span(match.start(), match.start() + len(number), verbalize_version(number))]
    return None


@rule(r"[vV](\d+(?:\.\d+)+)")
def read_prefixed_version(clause: Clause, match: Match) -> Reading:
    has_prefix = clause.get_token_before(match).lower() == "version"
    return verbalize_version(match[1]) if has_prefix else f"version {verbalize_version(match[1])}"


def spell_characters(text: str) -> str:
    return " ".join(numerals.verbalize_digits(c) if c.isdigit() else c.upper() for c in text)


@rule(r"0x[\da-fA-F]+\b|(?=(?:[a-f]*\d){2})(?=\d*[a-f]+\d)[\da-f]{7,}\b")
def read_hexadecimal(clause: Clause, match: Match) -> Reading:
    return spell_characters(match[0])
