"""Two numbers separated by a slash: a fraction by default, or a score, ratio or idiom."""

import re
import unicodedata

from pixeltalk.text.characters import VULGAR_FRACTIONS
from pixeltalk.text.english.normalize import context, numerals
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, rule
from pixeltalk.text.english.normalize.units import match_unit, read_with_unit
from pixeltalk.text.tables import parse_table, parse_word_set

_IDIOMS = parse_table("24/7 = twenty four seven; 9/11 = nine eleven; 7/11 = seven eleven")
_SCORES = parse_word_set("gave give grade rate rated rating score scored scores scoring solid")
_PROGRESS = parse_word_set("attempt day epoch page part question slide step")
_MEASURES = parse_word_set(
    "cups gallons hours inches miles ounces pounds tablespoons teaspoons years"
)


def is_score(text: str, offset: int) -> bool:
    tokens = context.get_tokens_before(text, offset, 3)
    return any(token.lower().rstrip(":") in _SCORES for token in tokens)


def _verbalize_fraction(top: int, bottom: int) -> str:
    if bottom < 2:
        return f"{numerals.verbalize_cardinal(top)} over {numerals.verbalize_cardinal(bottom)}"
    if bottom == 2:
        return f"{numerals.verbalize_cardinal(top)} {'half' if top == 1 else 'halves'}"
    name = "quarter" if bottom == 4 else numerals.verbalize_ordinal(bottom)
    if name.count(" ") == 1:
        name = name.removeprefix("one ")  # "three hundredths"
    return f"{numerals.verbalize_cardinal(top)} {name}{'' if top == 1 else 's'}"


def verbalize_mixed_number(whole: str | None, top: int, bottom: int) -> str:
    spoken = _verbalize_fraction(top, bottom)
    if whole and top == 1 and bottom in (2, 4):
        spoken = spoken.replace("one", "a")
    return f"{numerals.verbalize_decimal(whole)} and {spoken}" if whole else spoken


def _read_measure(
    clause: Clause, match: Match, whole: str | None, top: int, bottom: int
) -> Reading:
    spoken = verbalize_mixed_number(whole, top, bottom)
    if clause.text.startswith('" ', match.end()) and '"' not in clause.text[: match.start()]:
        return f"{spoken} inch"
    return read_with_unit(clause, *match.span(), spoken, not whole) or spoken


@rule(rf"(?:(\d+)[ -]?)?([{VULGAR_FRACTIONS}])", amount=True)
def read_vulgar_fraction(clause: Clause, match: Match) -> Reading:
    top, bottom = unicodedata.normalize("NFKC", match[2]).split("⁄")
    return _read_measure(clause, match, match[1], int(top), int(bottom))


@rule(r"(\d+)[ -](\d{1,2})/(\d{1,3})(?:(?i:nd|rd|th)s?\b)?(?![\d/])", amount=True)
def read_mixed_number(clause: Clause, match: Match) -> Reading:
    if match[0].endswith("24/7") or len(match[1]) > 3:
        return None
    return _read_measure(clause, match, match[1], int(match[2]), int(match[3]))


def _read_non_fraction(clause: Clause, match: Match, top: int, bottom: int) -> str | None:
    before = clause.get_token_before(match).lower()
    after = clause.get_word_after(match)
    if before in _PROGRESS:
        return f"{numerals.verbalize_cardinal(top)} of {numerals.verbalize_cardinal(bottom)}"
    is_measure = after in _MEASURES or match_unit(clause, match.end() + 1)
    is_count = context.is_plural(after) and not is_measure
    is_rating = is_score(clause.text, match.start()) and after != "of" and bottom > 4
    if top <= bottom and (is_count or is_rating or (top == bottom and top in (5, 10, 100))):
        return f"{numerals.verbalize_cardinal(top)} out of {numerals.verbalize_cardinal(bottom)}"
    if 1000 < top < 2100 and bottom in (top + 1, (top + 1) % 100):
        return f"{numerals.verbalize_pairs(top)} {numerals.verbalize_label(match[2])}"
    if (top == bottom > 9) or (top + bottom == 100 and top % 5 == 0) or top == 20 < bottom <= 40:
        return f"{numerals.verbalize_cardinal(top)} {numerals.verbalize_cardinal(bottom)}"
    if top > bottom >= 40:  # such as a blood pressure
        numerator = numerals.verbalize_pairs(top) if top < 300 else numerals.verbalize_cardinal(top)
        return f"{numerator} over {numerals.verbalize_cardinal(bottom)}"
    return None


@rule(
    rf"({numerals.NUMBER})(?:/| / )({numerals.NUMBER})((?i:st|nd|rd|th)s?\b)?(?![\d/])", amount=True
)
def read_slashed_numbers(clause: Clause, match: Match) -> Reading:
    text, start = clause.text, match.start()
    if match[0] in _IDIOMS and context.get_word_after(text, match.end()) != "of":
        return _IDIOMS[match[0]]
    if re.search(r"(?:/|[A-Za-z]|[A-Z]-)$", text[max(start - 2, 0) : start]):
        return None
    top, bottom = match[1].replace(",", ""), match[2].replace(",", "")
    is_proper = top.isdigit() and bottom.isdigit() and int(top) < int(bottom)
    if context.is_in_equation(text, start) and not is_proper:
        return f"{numerals.verbalize_decimal(top)} divided by {numerals.verbalize_decimal(bottom)}"
    if not (top.isdigit() and bottom.isdigit()):
        connector = "out of" if bottom in ("5", "10", "100", "5.0", "4.0") else "over"
        return f"{numerals.verbalize_decimal(top)} {connector} {numerals.verbalize_decimal(bottom)}"
    if not match[3] and (spoken := _read_non_fraction(clause, match, int(top), int(bottom))):
        return spoken
    if " " in match[0] and int(top) > int(bottom):
        return f"{numerals.verbalize_decimal(top)} divided by {numerals.verbalize_decimal(bottom)}"
    return _read_measure(clause, match, None, int(top), int(bottom))
