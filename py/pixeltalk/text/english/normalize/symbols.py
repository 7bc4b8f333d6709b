"""Symbols that are read as words, and text that is reported as skipped."""

import re
import unicodedata

from pixeltalk.text.characters import FOREIGN
from pixeltalk.text.english.normalize import context, math_symbols
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, rule
from pixeltalk.text.english.normalize.codes import spell_characters
from pixeltalk.text.english.normalize.money import CURRENCIES, get_currency_name
from pixeltalk.text.tables import parse_table

_NAMES = (
    math_symbols.RELATIONS
    | math_symbols.OPERATORS
    | math_symbols.PREFIXES
    | math_symbols.CONSTANTS
    | {sign: f"{name} of" for sign, name in math_symbols.LARGE_OPERATORS.items()}
    | parse_table(
        """& && = and; @ = at; % = percent; ‰ = per mille; ++ = plus plus; +/- = plus or minus
        != !== = does not equal; ≤ ⩽ ≦ <= = less than or equal to; ≈ ≅ ≃ ≒ = approximately
        ≥ ⩾ ≧ >= = greater than or equal to; ∈ = in; ∉ = not in; ° = degrees; § = section
        §§ = sections; ¶ = paragraph; № = number; ♯ = sharp; ♭ = flat; ♮ = natural; \\ = backslash
        / = slash; ′ = prime; ″ ′′ = double prime; == === = equals; ⌀ = diameter; ⌘ = command
        ⌥ = option; ⌃ = control; ⏎ = return; ⌫ = backspace; ♂ = male; ♀ = female"""
    )
)
_PUNCTUATION_CATEGORIES = ("Pc", "Pd", "Pe", "Pf", "Pi", "Ps")
_SLASHED = parse_table(
    """w/o = without; w/ = with; and/or = and or; n/a = N A; c/o = care of; b/c = because
    i/o = I O; a/c = A C; a/b = A B; he/she = he or she; his/her = his or her; him/her = him or her
    s/he = she or he; tcp/ip = TCP IP; ac/dc = AC DC; ci/cd = CI CD; either/or = either or"""
)


@rule(r"(?i)[a-z]{1,6}/(?:[a-z]{1,3}\b(?!/)|(?= ))")
def read_slashed_words(clause: Clause, match: Match) -> Reading:
    is_division = match[0] == "a/b" and context.is_in_equation(clause.text, match.start())
    return "A over B" if is_division else _SLASHED.get(match[0].lower())


@rule(r"[xX*](?= ?[$.]?\d)|×|x\b")
def read_times_sign(clause: Clause, match: Match) -> Reading:
    text, (start, end) = clause.text, match.span()
    if not clause.follows_amount(start) and match[0] != "×":
        return None
    if not re.match(r" ?[$.]?\d", text[end : end + 3]):
        after = context.get_word_after(text, end)
        is_comparison = after.endswith("er") or after in ("more", "less", "as", "the", "a", "per")
        return "times" if is_comparison or "×" in match[0] else None
    is_product = context.is_in_equation(text, start) or re.match(
        r"\*|. ?(?:\$|\d+(?: is \d| ?[÷+×])|10[\^⁰¹²³⁴-⁻])", text[start:]
    )
    is_pack = re.search(r"(?<![\w.])\d\d? ?\Z", text[max(start - 4, 0) : start]) and re.match(
        r" ?[\d.]+ ?(?i:[mk]?g|[mc]?l|oz|fl|lb|[GT]B)\b", text[end : end + 16]
    )
    return "times" if is_product or is_pack else "by"


@rule(r"#+|N[o°]?°\.?(?= ?\d)")
def read_number_sign(clause: Clause, match: Match) -> Reading:
    text, (start, end) = clause.text, match.span()
    if re.search(r"\b[A-G]$", text[max(start - 2, 0) : start]):
        return "sharp"
    if match[0][0] == "N" or (match[0] == "#" and re.match(r" ?\d", text[end : end + 2])):
        return "" if context.get_token_before(text, start).lower() == "number" else "number"
    if match[0] != "#":
        return clause.report_match(match) if clause.words else ""
    if text[end : end + 1].isalpha():
        return "hashtag"
    return "number" if context.get_word_after(text, end) == "of" else "hash" if clause.words else ""


@rule(r"#((?=[A-Fa-f]*\d)(?=\d*[A-Fa-f])[\dA-Fa-f]{6}|[Ff]{6}|[Ff]{3}|0{6})\b")
def read_hex_color(clause: Clause, match: Match) -> Reading:
    return f"hash {spell_characters(match[1])}"


@rule(r"(?<![^ ])(?:[:;]-?[)(DPp]|\^_*\^|[xX]D|-_-|¯\\_\(.\)_/¯)(?![^ .,!?])")
def read_emoticon(clause: Clause, match: Match) -> Reading:
    return ""


@rule(r"(?<!\w)(?!-++(?:[ \w]|$))[-=+*_~#<>/\\|^]{3,}+(?![\d$])")
def read_decoration(clause: Clause, match: Match) -> Reading:
    if match[0] in _NAMES or re.fullmatch(r"<?[-=]{1,2}>|<--|=/=", match[0]):
        return None
    return "" if re.search(r"([-=_~*#])\1\1", match[0]) else clause.report_match(match)


@rule(r"©|\([cC]\)(?= \d{4})")
def read_copyright_sign(clause: Clause, match: Match) -> Reading:
    return "" if clause.get_token_before(match).lower() == "copyright" else "copyright"


@rule(r"\(e?s\)(?<=[a-z]\(s\))")
def read_optional_plural(clause: Clause, match: Match) -> Reading:
    if (
        clause.words
        and not context.is_plural(clause.words[-1].word)
        and not clause.words[-1].phones
    ):
        last = clause.words[-1]
        last.word, last.end, last.written = last.word + "s", match.end(), ""
    return ""


@rule(r"\+/-|[<>!]==?|(\W)\1*")
def read_sign(clause: Clause, match: Match) -> Reading:
    """Read a sign that no other rule has, or report it if it has no name."""
    text = match[0]
    if text in _NAMES and (text[:2] != "==" or clause.words):
        return _NAMES[text]
    if text in CURRENCIES:
        return get_currency_name(text, not clause.follows_amount(match.start()))
    if text.lower() in math_symbols.GREEK:
        return math_symbols.GREEK[text.lower()]
    is_punctuation = text[0] in "'¡¿" or unicodedata.category(text[0]) in _PUNCTUATION_CATEGORIES
    return "" if is_punctuation else clause.report_match(match)


@rule(rf"(?:{FOREIGN}|[Α-ω](?=[Α-ω{FOREIGN}]))(?:[-,' ・]*[Α-ω{FOREIGN}])*")
def report_foreign_text(clause: Clause, match: Match) -> Reading:
    return clause.report_match(match)
