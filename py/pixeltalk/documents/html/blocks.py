"""The text of an HTML block, as paragraphs, lines, a row or code."""

import re

from pixeltalk.documents.markdown.document import PlainDocument

_COMMAND = (
    r"(?:[$%]|>>>|apt|apt-get|brew|cargo|cd|curl|docker|git|import|npm|npx|pip3?|python3?|sudo) "
)
_PROSE_SYMBOLS = r"(?m)https?://\S+|^[> ]*>|[-=_|]{3,}"  # links, quotation marks of mail, rules
_CODE_SYMBOLS = r"[{}=<>\\]|\$(?!\d)|\w[(_]\w|\(\)|\);|\s--?[a-z]"


def split_blocks(kind: str, text: str, is_code: bool) -> list[tuple[str, str]]:
    """The kind and tidied text of each block in an element's text."""
    if not text.strip():
        return []
    if kind == "code" and (is_code or not _is_prose(text)):
        return [(kind, text.strip("\n").rstrip())]
    if kind == "row" and re.search(r"\n ?\n", text):  # paragraphs in a table that lays out a page
        text = text.replace("\t", "\n\n")
    elif kind == "row":
        return [(kind, "\t".join(filter(None, map(_collapse_whitespace, text.split("\t")))))]
    if kind == "heading" or (kind != "code" and "\n" not in text.strip()):
        return [(kind, _collapse_whitespace(text))]
    # Broken lines may be verse, or wrapped prose, just as in plain text.
    text = text if kind == "code" else re.sub(" *\n *", "\n", re.sub(" +", " ", text))
    blocks = PlainDocument(text, "text").blocks
    return [
        (
            "line" if each.kind in ("heading", "row") else each.kind,
            _collapse_whitespace(text[_get_start(text, each.start) : each.end]),
        )
        for each in blocks
    ]


def _get_start(text: str, start: int) -> int:
    """Extend a block over a sign before its number, which plain text takes for a line's marker."""
    is_signed = re.match(r"[>+] ?[$£€]?\d", text[max(start - 2, 0) : start + 2].lstrip())
    return text.rfind(is_signed[0][0], 0, start + 1) if is_signed else start


def _collapse_whitespace(text: str) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text).strip()


def _is_prose(text: str) -> bool:
    """Pages set verse, letters and notes in <pre> too. Those have few programming symbols."""
    if re.match(_COMMAND, text.lstrip()):
        return False
    text = re.sub(_PROSE_SYMBOLS, " ", text)
    return len(re.findall(_CODE_SYMBOLS, text)) * 10 <= len(text.split())
