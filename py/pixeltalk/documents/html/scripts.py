"""The content of <sup> and <sub> elements, as displayed and as read."""

import re

from pixeltalk.documents import math
from pixeltalk.documents.substitutions import PLACEHOLDER, SubstitutionTable

_MAX_SCRIPT_LENGTH = 60  # longer content is small print
_BASE_PART_COUNT = 12
_SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_FORMS = {
    "sup": ("^", str.maketrans("0123456789-−+n", _SUPERSCRIPT_DIGITS + "⁻⁻⁺ⁿ")),
    "sub": ("_", str.maketrans("0123456789-−+n", "₀₁₂₃₄₅₆₇₈₉₋₋₊ₙ")),
}


def replace_script(
    tag: str, parts: list[str], start: int, table: SubstitutionTable, *, is_nested: bool
) -> None:
    """Replace `parts[start:]`, the content of a <sup> or <sub>, by a placeholder or plain text."""
    content = "".join(parts[start:])
    script = table.resolve(content)[0].strip()
    if not 0 < len(script) <= _MAX_SCRIPT_LENGTH:
        return
    operator, glyphs = _FORMS[tag]
    if is_nested:
        parts[start:] = [
            f" {content} " if re.search(r"[^\W\d]{3}", script) else f"{operator}{{{script}}}"
        ]
        return
    if tag == "sub" and script.isdecimal() and _replace_fraction(parts, start, script, table):
        return
    # An earlier script is no part of the base: x<sub>1</sub><sup>2</sup>.
    base = re.sub(PLACEHOLDER, "", "".join(parts[max(start - _BASE_PART_COUNT, 0) : start]))
    reading = (math.read_superscript if tag == "sup" else math.read_subscript)(base, script)
    has_glyphs = all(ord(character) in glyphs for character in script)
    written = script.translate(glyphs) if has_glyphs else script
    if reading and reading.strip() == script and not has_glyphs:
        replacement = reading
    elif reading:
        replacement = table.add(written if has_glyphs else operator + script, reading)
    else:  # unreadable, or taken for a citation mark
        replacement = table.add(written, None)
    parts[start:] = [replacement, " " * content[-1].isspace()]


def _replace_fraction(
    parts: list[str], start: int, denominator: str, table: SubstitutionTable
) -> bool:
    """Replace <sup>1</sup>/<sub>2</sub>, whose denominator is `parts[start:]`."""
    first = max(start - 3, 0)
    preceding = "".join(parts[first:start])
    match = re.search(rf"({PLACEHOLDER}) ?[/⁄∕] ?\Z", preceding)
    written = table.resolve(match[1])[0] if match else ""
    if not match or written.strip(_SUPERSCRIPT_DIGITS):
        return False
    numerator = "".join(str(_SUPERSCRIPT_DIGITS.index(digit)) for digit in written)
    parts[first:] = [preceding[: match.start()], f" {numerator}/{denominator}"]
    return True
