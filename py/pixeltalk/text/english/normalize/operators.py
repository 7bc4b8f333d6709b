"""Comparison and arithmetic signs in running text, where most have other uses too.

A sign whose role the context does not show is reported in `skipped`.
"""

import re

from pixeltalk.text.english.normalize.clause import Clause, Match, Reading, rule
from pixeltalk.text.english.normalize.context import LABELS, is_in_equation, is_name, is_plural
from pixeltalk.text.tables import parse_table, parse_word_set

_LEFT_OPERAND = r"[\w)\]%°²³′'|+Α-ω∞½¼¾]"
_RIGHT_OPERAND = r"[-−+$€£(\[.|√~\"']{0,2}[\wΑ-ω∞½¼¾]"
_NUMBER = r" ?[-−+$€£.]?[\d½¼¾]"
_VARIABLE_AFTER = r"(?:[A-Za-zΑ-ω](?![A-Za-z'])|\(|[√∞]|(?:sin|cos|tan|log|ln|exp|sqrt)\b)"
_VARIABLE_BEFORE = r"(?<![A-Za-z'-])[A-Za-zΑ-ω]"
_COMPOUND_NAMES = parse_table(
    """+= = plus equals; -= = minus equals; *= = times equals; /= = divide equals
    := = is defined as; <> =/= = does not equal; =< = less than or equal to; +- = plus or minus
    || = or; <=> = if and only if; // = double slash; ~= = approximately equals"""
)
_HEART_SUBJECTS = parse_word_set("i we you u it love thanks all much everyone")
_HEART_OBJECTS = parse_word_set("you u it this that my your him her them")
_GRADE = r"(?<![\w'-])(?:[A-FO]|AB|AAA?|BBB?|CCC|Rh|HIV|HER2|ER|PR|OH|Cl|Br|e)"
# Patterns for the text before and after a dash that is a subtraction.
_SUBTRACTION_CONTEXTS = (
    (r"(?:(?<![\w'])[b-z]|\d[a-cnxyz]|[Α-ω])[²³]? ", r" (?:[\d(]|[a-z]\b(?!'))"),  # x - 3
    (r"(?:[\d)²³]|\ba) ", r" (?:[b-z]|\d+[a-cnxyz])\b(?![-'.]\w)"),  # 3 - x
    (r"(?<![\w'-])(?:[ijmnxyz]|\d+[nxyz])", r"\d\b(?![-.]\d)"),  # n-1
    (r"\(\d", r"[a-z]\)"),  # (1-p)
    (r"\d ", r" [\d.]+ (?:is|gives|makes|leaves) -?\d"),
    (r"(?i:what is|what's|calculate) [\d.]+ ?", r" ?\d"),
)


def is_between_operands(clause: Clause, match: Match) -> bool:
    """Whether an operand is on each side of `match`, with equal spacing."""
    left = re.search(rf"{_LEFT_OPERAND}( ?)\Z", clause.get_text_before(match)[-2:])
    right = re.match(rf"( ?){_RIGHT_OPERAND}", clause.get_text_after(match))
    return bool(left and right and left[1] == right[1])


def _follows_assignment(before: str) -> bool:
    """Whether `before` ends in the right side of an equation of names: "net = price"."""
    return bool(re.search(r"[\w)] ?= ?\(?[\w.]+\)?(?: [-+*/×] \(?[\w.]+\)?)* ?\Z", before))


def _is_arithmetic(clause: Clause, match: Match) -> bool:
    """Whether `match` is between numbers or variables, or in an equation."""
    before, after = clause.get_text_before(match), clause.get_text_after(match)
    left = re.search(rf"(?:[\d)\]%²³]|{_VARIABLE_BEFORE}) ?\Z", before)
    right = re.match(rf"{_NUMBER}| ?-?{_VARIABLE_AFTER}", after)
    return is_between_operands(clause, match) and bool(
        (left and right)
        or _follows_assignment(before)
        or is_in_equation(clause.text, match.start())
    )


def _is_emphasis(clause: Clause, match: Match) -> bool:
    """Whether `match` is one of a pair of marks around words, as in "*very*"."""
    mark, text = re.escape(match[0]), clause.text
    closes = re.search(rf"(?<![\w*]){mark}[^ *][^*]*(?<! )\Z", text[: match.start()])
    opens = re.match(rf"[^ *][^*]*(?<! ){mark}(?!\w)|[A-Za-z]{mark}", text[match.end() :])
    return bool(closes or (opens and not clause.get_text_before(match)[-1:].isalnum()))


@rule(r"<=>|=/=|[-+*/:~]=(?![=>])|<>|=<|\+-(?= ?\d)|\|\||//")
def read_compound_operator(clause: Clause, match: Match) -> Reading:
    if match[0] == "+-" or is_between_operands(clause, match):
        return _COMPOUND_NAMES[match[0]]
    return None


def _is_grade_minus(before: str, after: str) -> bool:
    """Whether a dash ends a grade, blood type or ion, unlike "B- and T-cells" or "A- a dog"."""
    if not (re.search(rf"{_GRADE}\Z", before) and re.match(r"[ .,;:!?)/\"]|\Z", after)):
        return False
    is_suspended = re.match(r",? (?:(?:and|or|to) )?[A-Za-z]{1,2}-[A-Za-z]{2}", after)
    return not is_suspended and not after.startswith(f" {before[-1].lower()} ")


def _is_unary_minus(clause: Clause, match: Match) -> bool:
    before, after = clause.get_text_before(match), clause.get_text_after(match)
    if before[-1:] in " (" and re.match(r"ve\b", after):
        return True
    if not re.match(_VARIABLE_AFTER, after) or re.match(r"(?:a|I) [a-z]{2}", after):
        return before[-1:] == "^" or before.endswith(("UTC", "GMT"))
    follows_operator = re.search(r"(?:[=+*^<>≤≥≠≈×÷−·] ?|[(\[/]|(?:is|equals|of) )\Z", before)
    starts_token = before[-1:] in " "
    return bool(follows_operator) or (starts_token and is_in_equation(clause.text, match.end()))


def _is_in_expression(before: str, after: str) -> bool:
    """Whether a dash is among terms that another operator joins, as in "a+b-c" and "x^2-1"."""
    term = r"(?:[-\d%()+*^×÷=²³ ]|\.\d|(?<![A-Za-z])[A-Za-z](?![A-Za-z'])|[Α-ω])*"
    left = re.search(rf"{term}\Z", before)
    right = re.match(term, after)
    assert left and right  # both patterns match the empty string
    if not (re.search(r"[\w)%] ?\Z", left[0]) and re.match(r" ?[\w(]", right[0])):
        return False
    expression = f"{left[0]}-{right[0]}"
    if re.search(r"\d [A-Za-z]", expression):
        return False  # a range of measurements
    is_algebra = re.search(r"[A-Za-zΑ-ω]|\d\)? ?- ?\(", expression)
    has_operator = re.search(r"[\w)] ?[+*^×÷] ?[\w(]|[²³]", expression)
    return bool(re.search(r"=\W*\w", right[0]) or (is_algebra and has_operator))


def _is_binary_minus(before: str, after: str) -> bool:
    if re.search(r"[A-Za-z]{3} [a-z] \Z", before) and before.split()[-2].lower() in LABELS:
        return False  # "part b - 3 items"
    if (after[:1] == " " and _follows_assignment(before)) or _is_in_expression(before, after):
        return True
    return any(
        re.search(rf"(?:{left})\Z", before) and re.match(right, after)
        for left, right in _SUBTRACTION_CONTEXTS
    )


@rule(r"[-–](?![-–>])")
def read_minus(clause: Clause, match: Match) -> Reading:
    """Read a minus sign in algebra or a grade. `punctuation.read_dash` reads other dashes."""
    before, after = clause.get_text_before(match), clause.get_text_after(match)
    if _is_grade_minus(before, after) or _is_unary_minus(clause, match):
        return "minus"
    if before[-1:] == " " and re.match(r"(?:[A-HJ-Zb-z]|[b-df-hj-np-tv-xz]{2,4})\b(?!')", after):
        return "dash"  # a command's option, or a negative variable
    is_hyphen = before[-2:].isalpha() and len(before) > 1 and not before[-1:].isspace()
    return "minus" if not is_hyphen and _is_binary_minus(before, after) else None


@rule(r"\*{1,3}")
def read_asterisk(clause: Clause, match: Match) -> Reading:
    before, after = clause.get_text_before(match), clause.get_text_after(match)
    is_spaced = before[-1:] == " " == after[:1]
    is_censored = re.search(r"(?i)\b[cdfhpst]\Z", before) and re.match(r"[kltn]\b", after)
    if is_censored and len(match[0]) > 1:
        return clause.report_match(match)
    if _is_arithmetic(clause, match) and len(match[0]) < 3:
        return "times" if match[0] == "*" else "to the power of"
    if _is_emphasis(clause, match) or (not before.strip(" *") and after[:1] == " "):
        return ""
    if match[0] != "*":
        return clause.report_match(match)
    if is_spaced and is_between_operands(clause, match):
        return "star" if clause.get_word_after(match).lower() == "from" else "times"
    if re.search(r"\b(?:[A-Z]|[1-5])\Z", before) or re.match(r"\.[a-z]|\)", after):
        return "star"
    return clause.report_match(match)


@rule(r"<3+(?![^ .,!?])(?![.,]\d)")
def read_heart(clause: Clause, match: Match) -> Reading:
    """Report "<3" where it is an emoticon, and leave a comparison to `read_comparison`."""
    previous = clause.get_token_before(match).lower()
    following = clause.get_word_after(match)
    if is_plural(following) or clause.get_text_before(match)[-1:].strip():
        return None
    is_heart = following in _HEART_OBJECTS or (previous == "i" and following)
    is_sign_off = not following and (previous in _HEART_SUBJECTS or previous.endswith("!"))
    return clause.report_match(match) if is_heart or is_sign_off else None


@rule(r"<<?(?![<=])|>>?(?![>=])")
def read_comparison(clause: Clause, match: Match) -> Reading:
    before, after = clause.get_text_before(match), clause.get_text_after(match)
    name = "less than" if match[0][0] == "<" else "greater than"
    is_between = is_between_operands(clause, match)
    if len(match[0]) == 2:
        if not _is_arithmetic(clause, match):
            return clause.report_match(match)
        is_shift = re.search(r"\d ?\Z", before) and re.match(r" ?\d\d?\b", after)
        direction = "left" if match[0] == "<<" else "right"
        return f"shifted {direction} by" if is_shift else f"much {name}"
    tag = r"/?[A-Za-z][\w-]*(?:[ ,]+[\w=\"'-]+)*/?"
    is_tag = re.match(rf"{tag}>", after) if match[0] == "<" else re.search(rf"<{tag}\Z", before)
    if is_tag and " and " not in is_tag[0] and " or " not in is_tag[0]:
        return ""  # brackets around a placeholder
    if re.match(_NUMBER, after) or _is_arithmetic(clause, match):
        return name
    if not before.strip(" >") and match[0] == ">":
        return ""  # a quotation or a prompt
    is_short = len(re.split(r"\W", clause.get_token_before(match))[-1]) < 3
    is_path = match[0] == ">" and is_name(clause.get_word_after(match)) and not is_short
    if is_between and not is_path:
        return name
    return clause.report_match(match, "," if is_between else "")


@rule(r"\^(?!\^)")
def read_caret(clause: Clause, match: Match) -> Reading:
    return "to the power of" if is_between_operands(clause, match) else clause.report_match(match)


@rule(r"~(?!~)")
def read_tilde(clause: Clause, match: Match) -> Reading:
    if re.match(_NUMBER, clause.get_text_after(match)):
        return "to" if clause.follows_amount(match.start()) else "about"
    return "tilde" if is_between_operands(clause, match) else clause.report_match(match)


@rule("·")
def read_middle_dot(clause: Clause, match: Match) -> Reading:
    if _is_arithmetic(clause, match):
        return "times"
    return clause.report_match(match, "," if clause.get_text_after(match)[:1] == " " else "")


@rule(r"!(?![=!])")
def read_exclamation_mark(clause: Clause, match: Match) -> Reading:
    before, after = clause.get_text_before(match), clause.get_text_after(match)
    if re.search(rf"(?:[\d)]|{_VARIABLE_BEFORE})\Z", before):
        is_denominator = re.search(r"!(?: ?[/×*] ?)?\(?[-\w+]+\)?\Z", before)
        if re.match(r" ?[=/×*÷]|\(", after) or is_denominator:
            return "factorial"
    if before[-1:] in (" ", "(") and re.match(r"[a-z(]", after):
        is_negation = re.search(r"(?:[(=&|]|\bif|\bwhile) ?\Z", before)
        return "not" if is_negation else clause.report_match(match)
    return None


@rule(r"\|")
def read_vertical_bar(clause: Clause, match: Match) -> Reading:
    before, after = clause.get_text_before(match), clause.get_text_after(match)
    operand = r"-?(?:\d+|[a-z])(?: ?[-+−] ?(?:\d+|[a-z]))*"
    if re.match(rf"{operand}\|(?!\w)", after) and not before[-1:].isalnum():
        return "the absolute value of"
    return "given" if re.search(r"\b(?:P|Pr|E|p)\([^()|]+\Z", before) else None


@rule(r"/")
def read_division_slash(clause: Clause, match: Match) -> Reading:
    before = clause.get_text_before(match)
    is_formula = before[-1:] == " " or is_in_equation(clause.text, match.start())
    is_division = before[-1:] == "!" or (is_formula and _is_arithmetic(clause, match))
    return "over" if is_division else None
