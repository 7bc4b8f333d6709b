"""Roman numerals, which are distinguished from words and initials by context."""

import re

from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, rule
from pixeltalk.text.english.normalize.context import (
    DETERMINERS,
    LABELS,
    get_tokens_before,
    get_word_after,
    is_label,
    is_name,
    is_plural,
)
from pixeltalk.text.english.normalize.numerals import (
    verbalize_cardinal,
    verbalize_ordinal,
    verbalize_pairs,
)
from pixeltalk.text.tables import parse_word_set

_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_WELL_FORMED = r"M{0,3}(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_NUMBERED = (
    LABELS - {"column", "gate", "model", "option", "plan", "series", "team", "vitamin"}
) | parse_word_set(
    "acts art books bowl ch chap chapters division mark parts psalm pt sonnet vatican vol volumes"
)
_RULERS = parse_word_set(
    """abdullah albert alexander alfonso amenhotep andrew arthur benedict boniface carlos catherine
    charles christian clement cleopatra constantine cyrus daniel darius david edward elizabeth
    felipe ferdinand francis frank frederick george gregory gustav harald henry innocent isabella
    ivan james john joseph julius justinian leo leopold louis ludwig margrethe mary mehmed michael
    napoleon nicholas otto paul peter philip pius ptolemy rama ramesses ramses richard robert sam
    samuel sixtus thomas thutmose urban victor wilhelm william xerxes"""
)
_RANKS = parse_word_set(
    "czar duke emperor empress kaiser king pharaoh pope prince queen sultan tsar"
)
_BEFORE_RULER = parse_word_set("by of under and from") | _RANKS | {""}
_AFTER_PRONOUN = parse_word_set(
    "am believe can do don't feel guess have hope know love mean need really think want will"
)
# Words that follow the numeral I, but not the pronoun.
_AFTER_NUMERAL = parse_word_set("cancer clinical diabetes error has is of page study trial tumor")
_CONNECTOR = r"(?:,| and| or| to| through|, and|, or) "


def parse_numeral(numeral: str) -> int | None:
    if not numeral or not re.fullmatch(_WELL_FORMED, numeral.upper()):
        return None
    values = [_VALUES[letter] for letter in numeral.upper()]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))


def _is_regnal_number(numeral: str, before: list[str], after: str) -> bool:
    name, earlier, earliest = before
    has_rank = is_name(name) and bool(_RANKS.intersection((earlier.lower(), earliest.lower())))
    if not has_rank and not (name[:1].isupper() and name.lower() in _RULERS):
        # A generational suffix: "John Smith III".
        return numeral in ("II", "III", "IV") and is_name(name) and earlier.lower() in _RULERS
    if numeral == "I":
        is_phrase_start = earlier.lower() in _BEFORE_RULER or earlier[-1] in ".,"
        return after not in _AFTER_PRONOUN and (has_rank or is_phrase_start or not after)
    return True


def _is_section_number(clause: Clause, end: int) -> bool:
    """Whether the numeral starts a heading: "V. Results" and "X—THE END", but not "V. Smith"."""
    title = re.compile(r"\. ([A-Z][A-Za-z]+)|(?:—|--) ?([A-Z]{2,})|\.? ?$").match(clause.text, end)
    if title and not title.lastindex:
        return "." in title[0] and not (clause.is_text_start and end == 1)  # a single letter
    return title is not None and clause.pronouncer.is_common(title[1] or title[2])


def _is_numbered(numeral: str, before: str, earlier: str, after: str) -> bool:
    """Whether it follows a noun such as "chapter"."""
    noun = before.lower().removesuffix(".")
    if noun not in _NUMBERED or (before.endswith(".") and len(noun) > 4):
        return False
    if numeral == "I":
        if noun == "war":
            return earlier.lower() == "world"
        is_title = before[0].isupper() and noun != "mark" and earlier.lower() not in ("the", "a")
        precedes_noun = after in _AFTER_NUMERAL or (after in LABELS and earlier not in DETERMINERS)
        is_numeral = is_title or not after or precedes_noun or is_plural(after)
        return after not in _AFTER_PRONOUN and is_numeral
    if numeral.islower():
        return set(numeral) <= set("ivx") and len(numeral) > 1
    is_unambiguous = len(numeral) > 1 and numeral not in ("CD", "DC", "MD")
    return set(numeral) <= set("IVX") or is_unambiguous or noun == "bowl"


def _is_in_series(clause: Clause, match: Match) -> bool:
    """Whether the numeral is listed with others after a label: "types I, II and IV"."""
    series = re.search(rf"(\w+) ((?:[IVX]+{_CONNECTOR})*)\Z", clause.get_text_before(match))
    if not series or not is_label(series[1]) or not set(match[1]) <= set("IVX"):
        return False
    if series[2]:
        return match[1] != "I" and (match[1] != "X" or "IX" in series[2])
    after = clause.get_text_after(match)
    ends_clause = after == ", " and series[1].endswith("s")
    return ends_clause or bool(re.match(rf"{_CONNECTOR}[IVX]{{2,}}\b", after))


@rule(r"(?<![\w/-])([IVXL]+|[ivx]+)([-–/])([IVXL]+|[ivx]+)\b(?![-/'])")
def read_range(clause: Clause, match: Match) -> Reading:
    first, last = parse_numeral(match[1]), parse_numeral(match[3])
    if not (first and last and first < last) or match[1].isupper() != match[3].isupper():
        return None
    before = clause.get_token_before(match)
    has_label = is_label(before) or before.lower().rstrip(".") in _NUMBERED | {"pp", "vols"}
    if not has_label and (len(match[0]) == 3 or "L" in match[0]):
        return None  # "an I-V curve", "sizes L-XL"
    connector = "" if match[2] == "/" else "to"
    return f"{verbalize_cardinal(first)} {connector} {verbalize_cardinal(last)}"


@rule(r"(?<![^ (])(i|vi?|xi?)(?=\)|\. [A-Z])")
def read_item_marker(clause: Clause, match: Match) -> Reading:
    """Read a list marker that is also a letter or a word: "(i)", "v)"."""
    text, number = clause.text, parse_numeral(match[1])
    before, after = clause.get_text_before(match), clause.get_text_after(match)
    is_enclosed = re.search(r"(?:\A|[ )])\(\Z", before) and after[0] == ")"
    if not number or not (is_enclosed or not (clause.words or before.endswith("("))):
        return None
    if match[1] == "i":
        is_subsection = re.search(r"\d\([a-z]\)(?:\(\d\))?\(\Z", before)
        precedes_item = re.match(r"[.)] (?!(?:is|and|of|in)\b)[A-Za-z]", after)
        is_marker = (is_subsection or precedes_item or "ii)" in text) and "(h)" not in text
    else:
        is_marker = len(match[1]) == 2 or f"i{match[1]})" in text
    spoken = verbalize_cardinal(number)
    return (spoken if after[0] == ")" else f"{spoken} ,") if is_marker else None


@rule(r"([IVXLCDM]+|[ivx]+)('s)?\b(?!['&]|\.[A-Za-z]|-[a-z])")
def read_numeral(clause: Clause, match: Match) -> Reading:
    text, letters, ending = clause.text, match[1], match[2] or ""
    number = parse_numeral(letters)
    if number is None or text[match.start() - 1 : match.start()].isalnum():
        return None
    before = get_tokens_before(text, match.start(), 3)
    after = get_word_after(text, match.end())
    is_initial = len(letters) == 1 and is_name(get_word_after(text, match.end() + 1))
    if _is_numbered(letters, before[0], before[1], after) or _is_in_series(clause, match):
        return verbalize_cardinal(number) + ending
    may_be_regnal = letters.isupper() and number < 30 and not is_initial
    if may_be_regnal and _is_regnal_number(letters, before, after):
        return f"the {verbalize_ordinal(number)}{ending}"
    if not before[0] and _is_section_number(clause, match.end()) and letters in "IVX":
        return verbalize_cardinal(number)
    if len(letters) == 1 or letters in ("XX", "XXX", "xx", "xxx", "xi", "vi"):
        return None
    if after.lower() in ("century", "centuries", "dynasty", "olympiad") and number < 40:
        return verbalize_ordinal(number)
    if letters == "IV" and not is_name(before[0]) and after:
        return None  # "an IV drip"
    if letters == "XI" and not is_name(before[0]) and is_name(after):
        return None
    if number < 40 or len(letters) > 3:
        return verbalize_pairs(number) if number > 1000 else verbalize_cardinal(number) + ending
    return None
