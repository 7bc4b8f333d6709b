"""The <math>, <sup> and <sub> elements inside Markdown."""

import re
from html import unescape

from pixeltalk.documents import math
from pixeltalk.documents.cursor import TextCursor, match_prefix
from pixeltalk.documents.event_builder import EventBuilder
from pixeltalk.documents.formulas import BASE_LENGTH, MAX_DISPLAY_LENGTH, emit_reading

_MAX_SCRIPT_LENGTH = 60  # longer content is small print
_FORMATTING = r"</?(?:b|i|em|strong|var|span|sup|sub)>|[*_`]"
_FRACTION_SLASH = r"(?:[/⁄]|&frasl;)"


def scan_math_element(
    cursor: TextCursor, builder: EventBuilder, start_tag: str, end_tag: str
) -> bool:
    """Consume the element at the cursor, unless it is unclosed or contains ordinary text."""
    name = end_tag[2:-1].lower()
    max_length = MAX_DISPLAY_LENGTH if name == "math" else _MAX_SCRIPT_LENGTH
    length = cursor.find(end_tag, len(start_tag), len(start_tag) + max_length)
    if not length:
        return False
    element = cursor.peek_ahead(length)
    content = element[len(start_tag) : -len(end_tag)]
    if name == "math":  # wikis put LaTeX in this element
        reading = math.read_mathml(element) if "</" in content else math.read_latex(content)
        emit_reading(cursor, builder, length, reading)
        return True
    if name == "sup" and content.isdigit() and (denominator := _match_denominator(cursor, length)):
        emit_reading(cursor, builder, length + denominator.end(), f"{content}/{denominator[1]}")
        return True
    if re.search(r"<|\]\(|\$|\\", script := re.sub(_FORMATTING, "", content) or content):
        return False
    base = unescape(re.sub(_FORMATTING, "", cursor.peek_behind(BASE_LENGTH)))
    read_script = math.read_superscript if name == "sup" else math.read_subscript
    reading = read_script(base, unescape(script))
    if not reading and script.isalnum() and script not in ("TM", "SM"):
        reading = None  # either a footnote number or an exponent
    emit_reading(cursor, builder, length, reading, is_suffix=True)
    return True


def _match_denominator(cursor: TextCursor, ahead: int) -> re.Match[str] | None:
    """Match the "/<sub>2</sub>" that follows a numerator."""
    if not match_prefix("[/⁄&]", cursor.peek("", ahead)):
        return None
    return re.match(rf"{_FRACTION_SLASH}<sub>(\d+)</sub>", cursor.peek(r"\S{0,30}", ahead))
