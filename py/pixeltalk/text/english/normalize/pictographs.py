"""Arrows, check marks and star ratings."""

import re

from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, rule
from pixeltalk.text.english.normalize.numerals import verbalize_cardinal
from pixeltalk.text.english.normalize.operators import is_between_operands

CHECKS = "✓✔✅☑🗸🗹"
CROSSES = "✗✘✕✖❌❎☒"
UP_ARROWS = "↑⬆⇧⇑↗▲▴🔺🔼"
DOWN_ARROWS = "↓⬇⇩⇓↘▼▾🔻🔽"
STARS = "★⭐☆"


def _is_key_name(clause: Clause, match: Match) -> bool:
    previous = clause.get_token_before(match).lower()
    is_verb = previous in ("press", "hit", "tap", "click", "use", "hold")
    return is_verb or previous.endswith("+") or clause.get_word_after(match) == "key"


@rule(r"(?:[→⇒]|[-=]{1,2}>)(?!>)")
def read_right_arrow(clause: Clause, match: Match) -> Reading:
    if _is_key_name(clause, match):
        return "right arrow"
    if not is_between_operands(clause, match):
        return clause.report_match(match)
    left, right = clause.get_token_before(match), clause.get_word_after(match)
    if match[0] == "⇒":
        return "implies"
    if len(left) > 1 and left.istitle() and right.islower():
        return clause.report_match(match, ",")
    return "to"


@rule(r"[←↔]|<-{1,2}>|<-{1,2}(?= )")
def read_left_arrow(clause: Clause, match: Match) -> Reading:
    if match[0][-1] in "↔>":
        return "to and from" if is_between_operands(clause, match) else clause.report_match(match)
    is_named = _is_key_name(clause, match) or is_between_operands(clause, match)
    return "left arrow" if is_named else clause.report_match(match)


@rule(rf"[{UP_ARROWS}]|[{DOWN_ARROWS}]")
def read_vertical_arrow(clause: Clause, match: Match) -> Reading:
    if match[0] == "⇧" and not re.match(r" ?\d", clause.get_text_after(match)):
        return "shift"
    direction = "up" if match[0] in UP_ARROWS else "down"
    return f"{direction} arrow" if _is_key_name(clause, match) else direction


@rule(rf"[{CHECKS}{CROSSES}]")
def read_check_mark(clause: Clause, match: Match) -> Reading:
    """Read a mark alone in a table's cell as an answer, and any other by its name."""
    before, after = clause.get_text_before(match), clause.get_text_after(match)
    if match[0] in "✕✖" and re.search(r"\d ?\Z", before) and re.match(r" ?\d", after):
        return "times"
    is_check = match[0] in CHECKS
    if before.rstrip()[-1:] in ("", ",", ":", "|") and after.lstrip()[:1] in ("", *",.;|"):
        return "yes" if is_check else "no"
    return "check ," if is_check else "cross ,"


@rule(r"([★⭐]*+)(☆*+)")
def read_star_rating(clause: Clause, match: Match) -> Reading:
    filled_count, total = len(match[1]), len(match[0])
    if total == 1 and clause.follows_amount(match.start()):
        return "star" if clause.get_token_before(match) == "1" else "stars"
    if not 1 < total <= 10:
        return clause.report_match(match)
    scale = f"out of {verbalize_cardinal(total)}" if match[2] else ""
    return f"{verbalize_cardinal(filled_count)} {scale} stars"
