"""Numbers, alone or with a unit: counts, years, labels and digit sequences."""

import re

from pixeltalk.text.english.normalize import numerals
from pixeltalk.text.english.normalize.addresses import is_house_number, is_zip_code
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, Span, rule
from pixeltalk.text.english.normalize.codes import has_digit_cue
from pixeltalk.text.english.normalize.context import (
    CALENDAR,
    DETERMINERS,
    FUNCTION_WORDS,
    get_token_before,
    get_tokens_before,
    get_word_after,
    is_name,
    is_plural,
)
from pixeltalk.text.english.normalize.units import match_unit, read_with_unit
from pixeltalk.text.tables import parse_word_set

_YEAR_CUES = parse_word_set(
    """ad after autumn b before born built c ca circa copyright d died during early est fall fl
    founded in late mid r since spring summer till until winter year ©"""
)
_WEAK_YEAR_CUES = parse_word_set("and around between by from of to")
_POSSESSORS = DETERMINERS | parse_word_set("that these those")
_YEARLY = parse_word_set(
    """awards budgets championships data earnings elections figures finals forecasts goals levels
    midterms models prices profits rates results revenues sales standards taxes trends"""
)
_COUNT_CUES = parse_word_set(
    """= almost another approximately are cost costs counted equals exactly had has have holds just
    least minus most nearly need needs only plus population: roughly seats some times total totaling
    were"""
)
_LABEL_CUES = parse_word_set(
    """airbus apartment apt boeing bus error flight form gtx highway http hwy interstate port rm
    room route rtx ste suite"""
)
# Makers and product lines, whose model numbers are read in pairs.
_BRANDS = parse_word_set(
    """Amiga Atari BMW Cessna Commodore Daytona Fahrenheit Ferrari Fiat Formula GeForce Indy Intel
    Levi's Lumia Mazda Mercedes Microsoft Nikon Nokia Office Pentium Peugeot Porsche Radeon
    Remington RX Ryzen Saab Snapdragon Volvo Xbox"""
)
_ERAS = r" ?(?:B\.?C|A\.?D|C\.?E)\.?(?:E\b|\b)"
_RANGE_TAIL = rf"(?: ?[-–] ?| (?:to|and|or) ){numerals.NUMBER}"


def _is_count(clause: Clause, end: int) -> bool:
    """Whether a unit or a plural follows, perhaps after the rest of a range or an adjective."""
    text = clause.text
    if tail := re.compile(_RANGE_TAIL).match(text, end):
        end = tail.end()
        unit = match_unit(clause, end + (text[end : end + 1] == " "))
        if unit and unit.symbol not in ("in", "s", "A"):
            return True
    noun = get_word_after(text, end)
    if noun == "of":
        return get_word_after(text, end + 3) in ("them", "these", "those", "us")
    if not noun.islower() or noun in FUNCTION_WORDS or noun.endswith("ed") or noun == "saw":
        return False
    return is_plural(noun) or is_plural(get_word_after(text, end + 1 + len(noun)))


def _is_in_year_range(text: str, start: int, end: int) -> bool:
    window = text[max(start - 9, 0) : end + 9]
    span = re.search(r"\b((?:19|20)\d\d)(?:[-–]| to | and )((?:19|20)\d\d)\b", window)
    return span is not None and not (span[1].endswith("50") or span[1].endswith("00"))


def _is_year(clause: Clause, start: int, end: int) -> bool:
    text = clause.text
    value = int(text[start:end])
    if re.compile(_ERAS).match(text, end):
        return True
    before, earlier = (token.lower().rstrip(".,-") for token in get_tokens_before(text, start, 2))
    if not 1000 < value < 2200:
        return before == "ad"
    if before in CALENDAR or (earlier in CALENDAR and before[:1].isdigit()):
        return True
    is_recent = 1700 < value < 2100 and value % 100 != 0
    if _is_count(clause, end):
        is_possessed = before in _POSSESSORS or before.endswith("'s")
        has_cue = is_possessed or before in _YEAR_CUES or get_word_after(text, end) in _YEARLY
        return is_recent and (has_cue or _is_in_year_range(text, start, end))
    if before in _COUNT_CUES or re.match(r" ?[+*×÷=]|-[a-z]", text[end : end + 2]):
        return False
    has_cue = before in _YEAR_CUES or before in _WEAK_YEAR_CUES
    is_isolated = not before or text[start - 1] in "(-–" or text[end : end + 1] in ("-", "–")
    return has_cue or is_isolated or is_name(get_token_before(text, start)) or 1400 <= value < 2100


def _is_code(text: str, start: int, end: int) -> bool:
    """Whether letters adjoin the number, as in "A321" and "1080p"."""
    has_suffix = text[end : end + 1].isalpha() or text[end : end + 3] in ("(k)", "(b)", "(c)")
    return has_suffix or bool(re.search(r"[A-Za-z]-?$", text[max(start - 2, 0) : start]))


def _is_name(text: str, start: int, end: int) -> bool:
    """Whether the number is a name, as in "Xbox 360", "Biology 101" and "a 747"."""
    before, number = get_token_before(text, start), text[start:end]
    if before in ("a", "A"):
        is_final = get_word_after(text, end) in FUNCTION_WORDS | {""}
        return is_final and bool(re.fullmatch(r"180|360|7[0-8]7", number))
    is_course = number == "101" and is_name(before) and not is_plural(get_word_after(text, end))
    return before in _BRANDS or is_course


def _verbalize_integer(clause: Clause, start: int, end: int) -> str:
    text = clause.text
    number, before = text[start:end], get_token_before(text, start).lower().rstrip(".")
    if len(number) < 3:
        ends_years = re.search(r"\b\d{4}[-–]0$", text[max(start - 6, 0) : start + 1])
        if ends_years and len(number) == 2:
            return numerals.verbalize_two_digits(int(number))
        return numerals.verbalize_decimal(number)
    if number[0] == "0":
        return numerals.verbalize_digits(number)
    is_count = _is_count(clause, end)
    if has_digit_cue(text, start, end) and not (is_count and before != "code"):
        return numerals.verbalize_digits(number)
    if len(number) <= 4:
        is_label = before in _LABEL_CUES or _is_name(text, start, end)
        if is_label or is_house_number(text, end) or _is_code(text, start, end):
            return numerals.verbalize_label(number)
        if _is_year(clause, start, end):
            return numerals.verbalize_pairs(int(number))
        return numerals.verbalize_decimal(number)
    if is_zip_code(text, start, end) or _is_code(text, start, end) or before.endswith("#"):
        return numerals.verbalize_digits(number)
    is_quantity = len(number) < 10 or is_count or number.endswith("00000")
    return numerals.verbalize_decimal(number) if is_quantity else numerals.verbalize_digits(number)


@rule(numerals.NUMBER, amount=True)
def read_number(clause: Clause, match: Match) -> Reading:
    start, end = match.span()
    spoken = numerals.verbalize_decimal(match[0])
    is_address = match[0].isdigit() and is_house_number(clause.text, end)
    if not is_address and (spans := read_with_unit(clause, start, end, spoken, match[0] == "1")):
        return spans
    return _verbalize_integer(clause, start, end) if match[0].isdigit() else spoken


@rule(rf"({numerals.INTEGER})((?i:st|nd|rd|th))('?s)?\b", amount=True)
def read_ordinal(clause: Clause, match: Match) -> Reading:
    spoken = numerals.verbalize_ordinal(int(numerals.strip_separators(match[1])))
    if not spoken.endswith(match[2].lower()):
        return None
    return spoken + (match[3] or "")


@rule(r"(\d{1,3})'?s\b")
def read_plural_number(clause: Clause, match: Match) -> Reading:
    """Read plurals such as "1s and 0s" and "747s", unless "s" means seconds."""
    if read_with_unit(clause, *match.span(1), "", False) and len(match[1]) < 3:
        return None
    spoken = numerals.verbalize_label(match[1])
    return f"{spoken}'s" if "'" in match[0] else numerals.pluralize(spoken)


@rule(r"(\d{3,4}) ?[x×] ?(\d{3,4})\b(?! ?=)", amount=True)
def read_resolution(clause: Clause, match: Match) -> Reading:
    if match_unit(clause, match.end() + 1):
        return None
    return f"{numerals.verbalize_label(match[1])} by {numerals.verbalize_label(match[2])}"


def verbalize_power(exponent: str) -> str:
    value = int(exponent.replace("−", "-"))
    if value in (2, 3):
        return "squared" if value == 2 else "cubed"
    sign = "minus " if value < 0 else ""
    return f"to the power of {sign}{numerals.verbalize_cardinal(abs(value))}"


@rule(r"(\d+\.\d+|\d)[eE]([-+−]?\d{1,3})\b", amount=True)
def read_scientific(clause: Clause, match: Match) -> Reading:
    spoken = f"{numerals.verbalize_decimal(match[1])} times ten {verbalize_power(match[2])}"
    return read_with_unit(clause, *match.span(), spoken, False) or spoken


@rule(r"(?:\d{1,3}|[a-z])(?:\.\)|[.)])(?= \S)")
def read_list_marker(clause: Clause, match: Match) -> Reading:
    if clause.words or clause.text[match.start() - 1 : match.start()].strip(" •⁃"):
        return None
    name = match[0].rstrip(".)")
    if name in ("c", "p") and clause.get_word_after(match) == "":
        return None  # "p. 55"
    spoken = numerals.verbalize_decimal(name) if name.isdigit() else name.upper()
    return [Span(match.start(), match.start() + len(name), f"{spoken} ,")]
