"""Superscripts and subscripts in prose, where most are not exponents or indices."""

import re

from pixeltalk.documents.math import read_latex
from pixeltalk.text.english.normalize.scripts import EXPONENT_BASES, SHORT_WORDS
from pixeltalk.text.tables import parse_word_set

_CONTEXT_LENGTH = 40
_MAX_SCRIPT_LENGTH = 200
_SUPERSCRIPT_DIGITS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_UNITS = parse_word_set("m cm mm km nm µm μm dm ft in yd mi s kg g mol L Hz")
_CITATION = r"\[[^\]]*\]|[*†‡§¶]+"
_NUMBER_LIST = r"\d{1,3}(?: ?[-–,] ?\d{1,3})*"
_FORMULA = r"(?:[A-Z][a-z]?|\d|[()])+"


def _get_last_token(base: str) -> str:
    """Returns the letters or digits that end `base`, or its last character."""
    match = re.search(r"(?:[^\W\d_]+|\d+|.)\Z", base[-_CONTEXT_LENGTH:], re.DOTALL)
    return match[0] if match else ""


def _read_attached(operator: str, script: str) -> str | None:
    """Reads `script` as attached to a variable by the LaTeX `operator`."""
    source = re.sub(r"[A-Za-z]{3,}", r"\\text{\g<0>}", script.replace("–", "-"))
    spoken = read_latex(f"x{operator}{{{source}}}")
    return spoken and f"{spoken[1:]} "


def read_superscript(base: str, script: str) -> str | None:
    token, script = _get_last_token(base), script.strip()
    if len(script) > _MAX_SCRIPT_LENGTH:
        return None
    if (
        not script
        or script in ("TM", "SM", "™", "®", "℠", "(R)")
        or re.fullmatch(_CITATION, script)
    ):
        return ""
    if script.lower() in ("st", "nd", "rd", "th") and token.isalnum():
        return script
    if token.isdigit() and script in ("o", "º", "°"):
        return "°"
    if token in ("M", "N", "D", "S", "W") and script in ("r", "rs", "me", "lle", "c", "o", "t"):
        return script
    if (charge := re.fullmatch(r"(\d?)([-+−–])", script)) and token.strip():
        return f" {charge[1]} {'plus' if charge[2] == '+' else 'minus'} "
    if token in _UNITS and re.fullmatch(r"[23]|[-−][123]", script):
        return script.translate(_SUPERSCRIPT_DIGITS)
    is_variable = token.isalpha() and len(token) <= 2 and token.lower() not in SHORT_WORDS
    is_year = bool(re.fullmatch(r"1[5-9]\d\d|20\d\d", token))
    is_group = token in (")", "]", "|") and not re.search(r"[A-Za-z]{4}[^(]*\)\Z", base[-24:])
    if is_variable or is_group or token in EXPONENT_BASES or (token.isdigit() and not is_year):
        return _read_attached("^", script)
    if token.isalnum() and script in ("2", "3"):
        return None  # an exponent or a citation: the context does not show which
    if token.strip() and re.fullmatch(rf"{_NUMBER_LIST}|[a-z]", script):
        return ""
    return f" {script} "


def read_subscript(base: str, script: str) -> str | None:
    token, script = _get_last_token(base), script.strip()
    if len(script) > _MAX_SCRIPT_LENGTH:
        return None
    if token == "log" or (token.isdigit() and script.isdigit()):
        spoken = _read_attached("_", script)
        return spoken and spoken.replace("sub", "base", 1)
    if token in ("/", "⁄"):
        return script
    if script.isdigit() and re.fullmatch(_FORMULA, token):
        spoken = read_latex(script)  # in words, so that the next element is not read as a unit
        return spoken and f" {spoken} "
    if script and ((token.isalpha() and len(token) <= 2) or len(script) == 1):
        return _read_attached("_", script)
    return f" {script} " if script else ""
