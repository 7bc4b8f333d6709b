"""Superscripts and subscripts: exponents, ionic charges, indices and footnote numbers."""

import re
import unicodedata

from pixeltalk.text.characters import SUBSCRIPTS, SUPERSCRIPT_SIGNS, SUPERSCRIPTS
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, rule
from pixeltalk.text.english.normalize.numbers import verbalize_power
from pixeltalk.text.english.normalize.numerals import verbalize_decimal
from pixeltalk.text.english.normalize.units import read_with_unit
from pixeltalk.text.tables import parse_word_set

# Words after which a superscript is an exponent, not a footnote number.
EXPONENT_BASES = parse_word_set(
    """cos cot csc sec sin tan log distance feet foot height inch inches length meter meters metre
    metres mile miles radius second seconds side sigma speed time velocity"""
)
# Two-letter words, unlike a product of variables such as "mc".
SHORT_WORDS = parse_word_set("al an as be do go he is it me no of on or so to up us we")
_SIGN_NAMES = {"+": "plus", "−": "minus", "(": "", ")": ""}


def _spell_script(script: str) -> str:
    tokens = re.findall(r"\d+|.", unicodedata.normalize("NFKC", script))
    return " ".join(
        verbalize_decimal(t) if t.isdigit() else _SIGN_NAMES.get(t, t.upper()) for t in tokens
    )


@rule(
    rf"(?:\^|(?<=[\d)a-z])(?<![a-z]{2})\*\*)([-−]?\d+)(?![.\d]\d)|[{SUPERSCRIPTS}{SUPERSCRIPT_SIGNS}]+"
)
def read_superscript(clause: Clause, match: Match) -> Reading:
    before = clause.text[max(match.start() - 12, 0) : match.start()]
    script = match[1] or unicodedata.normalize("NFKC", match[0])
    if re.fullmatch(r"\d?[+−]", script) or not before[-1:].strip():  # a charge, or a mass number
        return None if match[1] else _spell_script(script)
    word = re.split(r"[^A-Za-zΑ-ω]", before)[-1]
    is_variable = 0 < len(word) <= 2 and word not in SHORT_WORDS
    is_base = is_variable or word in EXPONENT_BASES or re.match(r"[\d)₀-₉|]", before[-1])
    if not (match[1] or is_base):
        return clause.report_match(match)
    if not re.fullmatch(r"[-−]?\d{1,9}", script):
        return f"to the power of {_spell_script(script.replace('-', '−'))}"
    spoken = verbalize_power(script)
    return read_with_unit(clause, *match.span(), spoken, False) or spoken


@rule(rf"[{SUBSCRIPTS}]+")
def read_subscript(clause: Clause, match: Match) -> Reading:
    before = clause.text[max(match.start() - 3, 0) : match.start()]
    is_base = before == "log" or before[-1:].isdigit()
    return f"{'base' if is_base else ''} {_spell_script(match[0])}"
