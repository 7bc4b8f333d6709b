"""The rule table, in priority order. The first rule that returns a reading applies."""

from functools import cache

from pixeltalk.text import characters
from pixeltalk.text.english.normalize import (
    addresses,
    codes,
    dates,
    fractions,
    interjections,
    keyboard,
    money,
    numbers,
    operators,
    pictographs,
    punctuation,
    roman,
    scripts,
    scripture,
    spelling,
    sports,
    symbols,
    times,
    units,
    web,
)
from pixeltalk.text.english.normalize.clause import Clause, Rule, Span

_DIGITS = "0123456789"
_CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_LETTERS = _CAPITALS + _CAPITALS.lower()
_GREEK = "".join(map(chr, range(ord("Α"), ord("ω") + 1)))

# (rule, characters that can start a match, characters of which the lookahead must contain one)
_RULES: list[tuple[Rule, str, str]] = [
    (symbols.read_emoticon, ":;^xX-¯", ")(DPp^_"),
    (operators.read_heart, "<", "3"),
    (symbols.read_decoration, "-=+*_~#<>/\\|^", ""),
    (dates.read_life_event, "bdrf", "."),
    (roman.read_item_marker, "ivx", ".)"),
    (numbers.read_list_marker, _DIGITS + _CAPITALS.lower(), ".)"),
    (web.read_address, _DIGITS + _LETTERS, ":@"),
    (web.read_dotted_name, _DIGITS + _LETTERS + "_", "."),
    (web.read_path, "/~." + _CAPITALS, "/\\."),
    (scripture.read_reference, "123" + _CAPITALS, ""),
    (times.read_utc_offset, "+-−", _DIGITS),
    (sports.read_shooting, _DIGITS, "-–/"),
    (sports.read_record, _DIGITS, "-–"),
    (sports.read_cricket_score, _DIGITS, "-–/"),
    (money.read_sign_first, money.SIGNS + _CAPITALS, _DIGITS),
    (dates.read_year_first, "12", "-/."),
    (dates.read_year_last, _DIGITS, "-/."),
    (dates.read_partial_date, _DIGITS, "/"),
    (times.read_race_time, _DIGITS, ":"),
    (times.read_clock_time, _DIGITS, ":"),
    (times.read_twelve_hour_time, _DIGITS, "mM"),
    (times.read_military_time, "012", "h"),
    (times.read_ratio, _DIGITS, ":"),
    (codes.read_telephone, _DIGITS + "+(", ""),
    (dates.read_day_before_month, _DIGITS, ""),
    (dates.read_day_after_month, _DIGITS, ""),
    (
        fractions.read_vulgar_fraction,
        _DIGITS + characters.VULGAR_FRACTIONS,
        characters.VULGAR_FRACTIONS,
    ),
    (fractions.read_mixed_number, _DIGITS, "/"),
    (codes.read_hyphenated, _DIGITS, "-"),
    (codes.read_dotted, _DIGITS, "."),
    (codes.read_prefixed_version, "vV", "."),
    (codes.read_hexadecimal, _DIGITS + "abcdef", _DIGITS),
    (fractions.read_slashed_numbers, _DIGITS, "/"),
    (units.read_coordinate, _DIGITS, "°"),
    (units.read_feet_and_inches, _DIGITS, "'′"),
    (units.read_quoted_length, _DIGITS, "'\""),
    (numbers.read_resolution, _DIGITS, "x×"),
    (numbers.read_scientific, _DIGITS, "eE"),
    (numbers.read_ordinal, _DIGITS, "tdTD"),
    (dates.read_decade, _DIGITS + "'", "sS"),
    (numbers.read_plural_number, _DIGITS, "s"),
    (money.read_sign_last, _DIGITS, money.SIGNS + _CAPITALS),
    (money.read_minor_unit, _DIGITS, "pc"),
    (numbers.read_number, _DIGITS + ".", _DIGITS),
    (symbols.read_times_sign, "xX×*", ""),
    (symbols.read_hex_color, "#", ""),
    (symbols.read_number_sign, "#N", "#°"),
    (spelling.read_broken_word, _LETTERS, "\n"),
    (keyboard.read_shortcut, "acfmoswACFMOSW", ""),
    (keyboard.read_key_name, "bcpABCDEFINOPW", ""),
    (addresses.read_party_and_state, "DRI", "-"),
    (addresses.read_dotted_state, _CAPITALS, "."),
    (roman.read_range, "IVXLivx", "-–/"),
    (spelling.read_letter_ordinal, _LETTERS, "h"),
    (interjections.read_stutter, _LETTERS, "-"),
    (interjections.read_interjection, "bhmnptBHMNPT", ""),
    (spelling.read_initials, _LETTERS, "."),
    (symbols.read_slashed_words, _LETTERS, "/"),
    (addresses.read_state, _CAPITALS, ""),
    (addresses.read_compass_point, "NSEW", ""),
    (roman.read_numeral, "IVXLCDMivx", ""),
    (units.read_standalone_unit, _LETTERS, ""),
    (spelling.read_word, _LETTERS, ""),
    (dates.read_short_year, "'", _DIGITS),
    (spelling.read_apostrophe, "'", ""),
    (operators.read_compound_operator, "<=-+*/:~|", "=>-|/"),
    (pictographs.read_right_arrow, "→⇒-=", "→⇒>"),
    (pictographs.read_left_arrow, "←↔<", "←↔-"),
    (pictographs.read_vertical_arrow, pictographs.UP_ARROWS + pictographs.DOWN_ARROWS, ""),
    (pictographs.read_check_mark, pictographs.CHECKS + pictographs.CROSSES, ""),
    (pictographs.read_star_rating, pictographs.STARS, ""),
    (operators.read_minus, "-–", ""),
    (operators.read_exclamation_mark, "!", ""),
    (operators.read_vertical_bar, "|", ""),
    (punctuation.read_dash, "-–—", ""),
    (punctuation.read_punctuation, ".,;:!?", ""),
    (punctuation.read_citation, "[", ""),
    (symbols.read_copyright_sign, "©(", "©cC"),
    (symbols.read_optional_plural, "(", "s"),
    (punctuation.read_bracket, "()[]{}|•", ""),
    (units.read_rate_slash, "/", ""),
    (operators.read_division_slash, "/", ""),
    (scripts.read_superscript, "^*" + characters.SUPERSCRIPTS + characters.SUPERSCRIPT_SIGNS, ""),
    (scripts.read_subscript, characters.SUBSCRIPTS, ""),
    (operators.read_asterisk, "*", ""),
    (operators.read_comparison, "<>", ""),
    (operators.read_caret, "^", ""),
    (operators.read_tilde, "~", ""),
    (operators.read_middle_dot, "·", ""),
    (symbols.report_foreign_text, characters.FOREIGN + _GREEK, ""),
]
_LOOKAHEAD_LENGTH = 72  # characters; an e-mail address may have 64 before its @


@cache
def _get_rules(char: str) -> list[tuple[Rule, frozenset[str]]]:
    rules = [(rule, frozenset(required)) for rule, starts, required in _RULES if char in starts]
    return [*rules, (symbols.read_sign, frozenset())]


def _get_lookahead(text: str, start: int) -> set[str]:
    """Return the characters of the token at `start`, and of the next two if it starts an amount."""
    token, *rest = text[start : start + _LOOKAHEAD_LENGTH].split(" ", 3)
    is_amount = token[0] in _DIGITS + money.SIGNS or token.rstrip(".") in money.CURRENCIES
    return set("".join([token, *rest[:2]]) if is_amount else token)


def apply_rules(clause: Clause, start: int) -> int:
    """Read the token at `start`, and return its end offset."""
    text, lookahead = clause.text, _get_lookahead(clause.text, start)
    for rule, required in _get_rules(text[start]):
        if required and required.isdisjoint(lookahead):
            continue
        match = rule.pattern.match(text, start, clause.limit)
        reading = rule.read(clause, match) if match else None
        if match and reading is not None:
            spans = [Span(*match.span(), reading)] if isinstance(reading, str) else reading
            for span in spans:
                clause.add_reading(*span)
            if rule.amount and not _continues_word(text, start):
                clause.amount_end = spans[-1].end
            return spans[-1].end
    return start + 1


def _continues_word(text: str, start: int) -> bool:
    """Whether a number is part of a name, as in "A4" and "GPT-4"."""
    before = text[max(start - 2, 0) : start].removesuffix("-")
    return text[start].isdigit() and before[-1:].isupper()
