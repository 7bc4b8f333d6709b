"""Unicode normalization, and folding of Latin-script text to ASCII."""

import re
import unicodedata
from functools import lru_cache

from pixeltalk.text.tables import parse_table

FOREIGN = "\ufffd"  # replaces a non-Latin letter in folded text
EMBEDDED = "\ufffc"  # placeholder for a run whose markup specifies its reading
VULGAR_FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
SUPERSCRIPT_SIGNS = "⁺⁽⁾ⁿⁱᵏˣʸ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢⱼₖ"
VARIABLE_A = "𝑎𝐴"  # mathematical italics: the letter, never the article

_EQUIVALENTS = {
    char: replacement
    for chars, replacement in {
        "‘’‚‛ʼʻʹ`´‹›": "'",
        "“”„‟«»「」『』": '"',
        "‐‑֊": "-",
        "‒": "–",
        "―⸺⸻": "—",
        "⁄∕": "/",
        "º˚": "°",
        "∗": "*",
        "∆": "Δ",
        "∶": ":",
        "⋅": "·",
        "∼〜": "~",
        "⟶➔➜➝➞➡⮕⇨": "→",
        "⟹": "⇒",
        "⟵⬅": "←",
        "⟷": "↔",
        "➕": "+",
        "➖": "−",
        "➗": "÷",
        "‣⁃◦▪●∙": "•",
        "。।۔": ". ",
        "、，،": ", ",
        "！‼": "! ",
        "？؟‽⁉": "? ",
        "™®℠ʾʿ\u034f\u115f\u1160\u3164\uffa0": "",
        f"ℹⓂ㊗㊙{EMBEDDED}": " ",
    }.items()
    for char in chars
}
_PRESERVED = frozenset(
    f"°©№′″♯♭{FOREIGN}{VULGAR_FRACTIONS}{SUPERSCRIPTS}{SUPERSCRIPT_SIGNS}{SUBSCRIPTS}"
)
# Box drawing, ornaments and emoji, apart from the emoji that mark a status or a direction.
_DECORATIVE = re.compile(
    "(?![🔴🔵🔺🔻🔼🔽🗸🗹🚫🛑🟠-🟫🆓🆕🆗🆘])[─-▟☹-☻☝♡♥✊-✍✦-❋❣-❧\U0001f000-\U0001faff]"
)
_UNACCENTED = parse_table(
    """ß = ss; æ = ae; œ = oe; þ ð = th; ø = o; đ = d; ł = l; ħ = h; ı = i; ŋ = ng; ŧ = t; ə = e"""
)
_FOLD_TABLE = dict.fromkeys(range(0x300, 0x370)) | {ord("’"): "'", ord("‐"): "-"}


def fold_accents(text: str) -> str:
    """Return `text` without accents, and with ASCII apostrophes and hyphens."""
    return text if text.isascii() else unicodedata.normalize("NFKD", text).translate(_FOLD_TABLE)


def is_accent(char: str) -> bool:
    return "\u0300" <= char <= "\u036f"


def _is_invisible(char: str) -> bool:
    is_selector = "\ufe00" <= char <= "\ufe0f" or "\U000e0000" <= char <= "\U000e0fff"
    return is_selector or is_accent(char) or unicodedata.category(char) in ("Cc", "Cf", "Me")


@lru_cache(maxsize=4096)
def normalize_character(char: str) -> str:
    """Return the canonical form of `char`: "" if it is invisible, " " if it is decorative."""
    if char in _EQUIVALENTS:
        return _EQUIVALENTS[char]
    if char.isspace():
        return " "
    if " " < char < "\x7f" or char in _PRESERVED or char in VARIABLE_A:
        return char
    if _is_invisible(char):
        return ""
    category = unicodedata.category(char)
    if category == "Nd":
        return str(unicodedata.decimal(char))
    if category == "Cs":
        return FOREIGN  # half of a surrogate pair could not be reported as JSON
    equivalent = unicodedata.normalize("NFKC", char)
    is_readable = all(c.isascii() or c in "°¢£¥₩Å" or "Α" <= c <= "ω" for c in equivalent)
    if equivalent != char and is_readable:
        return equivalent
    return " " if _DECORATIVE.match(char) else char


@lru_cache(maxsize=4096)
def _strip_accent(char: str) -> str:
    base = unicodedata.normalize("NFKD" if char in VARIABLE_A else "NFD", char)[0]
    if base.isascii() and char.isalpha():
        return base
    replacement = _UNACCENTED.get(base.lower(), char)
    return replacement.upper() if char.isupper() and replacement.isascii() else replacement


def strip_accents(text: str) -> str:
    return text if text.isascii() else "".join(map(_strip_accent, text))


@lru_cache(maxsize=4096)
def _fold_character(char: str) -> str:
    char = _strip_accent(char)[0]
    if char.isascii() or char in _PRESERVED or char == EMBEDDED or "Α" <= char <= "ω":
        return char
    return char if unicodedata.category(char)[0] in "PS" else FOREIGN


def fold_text(text: str) -> str:
    """Return normalized `text` at the same length, without accents or non-Latin letters."""
    return text if text.isascii() else "".join(map(_fold_character, text))
