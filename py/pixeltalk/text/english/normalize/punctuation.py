"""Maps terminators, dashes and brackets to the punctuation marks that a voice supports."""

import re

from pixeltalk.text.english.normalize import context
from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, rule
from pixeltalk.text.english.normalize.money import SIGNS
from pixeltalk.text.tables import parse_word_set

_RANGE_PREFIXES = parse_word_set("ages early late mid over post pre top under").union(
    context.CALENDAR, context.LABELS
)
_AMOUNT_AHEAD = rf" ?[-−]?(?:[{SIGNS}]|'|\.)?[\d¼½¾]"


def _is_in_model_name(text: str, start: int, end: int) -> bool:
    """Whether a hyphen separates the parts of a name: "Llama-3.2-3B", "Qwen 2.5-7B"."""
    name = re.search(r"([A-Za-z]{3,})([- ]?)(\d[\d.-]*)\Z", text[max(start - 32, 0) : start])
    if not name or text[start] != "-" or name[1].lower() in _RANGE_PREFIXES:
        return False
    has_size = re.match(r"\d[\d.x]*[Bb]\b", text[end : end + 8])
    return name[2] != " " or bool(has_size and context.is_name(name[1]) and "." in name[3])


def _is_range_dash(clause: Clause, start: int, end: int) -> bool:
    text = clause.text
    if _is_in_model_name(text, start, end):
        return False
    left = re.search(r"([A-Za-z]*)\.? ?$", text[max(start - 12, 0) : start])
    right = context.get_word_after(" " + text[end:].lstrip(), 0)
    after_amount = clause.follows_amount(start)
    if right.lower() in context.CALENDAR and right[0].isupper():
        return after_amount or bool(left and left[1].lower() in context.CALENDAR)
    if left and (left[1] == "noon" or (text[start] == "–" and len(left[1]) == 1 == len(right))):
        return True
    if right in ("present", "Present", "noon", "midnight"):
        return after_amount
    if (
        text[start - 1 : start] == " "
        and context.get_tokens_before(text, start, 2)[1].lower() in context.LABELS
    ):
        return False  # "Step 1 - 5 eggs"
    return after_amount and bool(re.compile(_AMOUNT_AHEAD).match(text, end))


@rule(r"[-–—]+")
def read_dash(clause: Clause, match: Match) -> Reading:
    text, (start, end) = clause.text, match.span()
    before, after = text[start - 1 : start], text[end : end + 1]
    if match[0] in ("-", "–"):
        number_ahead = re.compile(_AMOUNT_AHEAD).match(text, end)
        if number_ahead and after not in " '" and before in ("", *' ([{=:/~≈<>≤≥≠±×÷*+|,"-–'):
            return "minus"
        operands = re.search(r"(?:[\d)²]|\b[a-z]) ?$", text[max(start - 3, 0) : start])
        has_right_operand = re.match(r" ?(?:[\d(]|[a-z]\b)", text[end:])
        if operands and has_right_operand and context.is_in_equation(text, start):
            return "minus"
        if _is_range_dash(clause, start, end):
            return "" if re.search(r"\b(\d\d)-\1\b", text[max(start - 3, 0) : end + 3]) else "to"
        if before != " " or after not in ("", " "):
            return "" if after else ","
    if match[0] == "--" and before in ("", " ") and after.islower() and text.count("--") == 1:
        return ""  # a command's option
    return ","


@rule(rf"(?<=[.,;:!?\"]){context.CITATIONS}")
def read_citation(clause: Clause, match: Match) -> Reading:
    return ""


@rule(r"[(\[{]|[)\]}]|[|•]")
def read_bracket(clause: Clause, match: Match) -> Reading:
    """Add pauses around a parenthetical, unless its bracket adjoins a word, as in "f(x)"."""
    text, (start, end) = clause.text, match.span()
    if match[0] in "([{":
        return "," if text[start - 1 : start] == " " else ""
    opening = max(text.rfind(mark, 0, start) for mark in "([{")
    lead = text[opening - 1] if opening > 0 else ""
    is_attached = match[0] in ")]}" and (lead.isalnum() or lead == ")")
    return "" if is_attached or text[end : end + 1].isalnum() else ","


@rule(r"(?:[,;:]|[.!?]+)(?!=)")
def read_punctuation(clause: Clause, match: Match) -> Reading:
    text, marks = clause.text, match[0]
    if "?" in marks or "!" in marks:
        return "?" if "?" in marks else "!"
    if marks == ":" and ":" in (text[match.start() - 1 : match.start()], text[match.end() :][:1]):
        return ""  # "std::vector"
    if marks[0] != ".":
        return marks
    if (
        re.fullmatch(rf"[\"')\]_*]*(?:{context.CITATIONS})? ?", text[match.end() :])
        and len(marks) == 1
    ):
        return "," if text[match.start() - 1 : match.start()] == " " else "."
    # A period that has not ended the clause belongs to an abbreviation.
    return "," if len(marks) > 1 or text[match.start() - 1 : match.start()] == " " else ""
