"""Converts Office Math (OMML) to MathML."""

import re
from html import escape
from xml.etree.ElementTree import Element

from pixeltalk.documents.docx.styles import get_attribute

_MAX_DEPTH = 60
# The MathML element, and the OMML children that are its arguments.
_LAYOUTS = {
    "f": ("mfrac", "num", "den"),
    "sSup": ("msup", "e", "sup"),
    "sSub": ("msub", "e", "sub"),
    "sSubSup": ("msubsup", "e", "sub", "sup"),
    "limLow": ("munder", "e", "lim"),
    "limUpp": ("mover", "e", "lim"),
    "rad": ("mroot", "e", "deg"),
}
_TOKEN = re.compile(r"(\d+(?:\.\d+)?)|(sin|cos|tan|log|ln|lim|exp|[^\W\d]{4,}|[^\W\d])|(\S)")


def convert_equation(element: Element | None, depth: int = 0) -> str:
    if element is None or element.tag.endswith("Pr") or element.tag in ("del", "moveFrom"):
        return ""
    if depth > _MAX_DEPTH:
        return "<merror/>"
    tag = element.tag

    def convert_argument(name: str) -> str:
        return f"<mrow>{convert_equation(element.find(name), depth + 1)}</mrow>"

    def get_character(name: str, default: str) -> str:
        found = element.find(f"{tag}Pr/{name}")
        return escape(default if found is None else get_attribute(found)[:1])

    if tag == "t":
        return "".join(
            "<{0}>{1}</{0}>".format(
                ("mn", "mi", "mo")[(token.lastindex or 1) - 1], escape(token[0])
            )
            for token in _TOKEN.finditer(element.text or "")
        )
    if tag == "rad" and element.find("deg//t") is None:
        return f"<msqrt>{convert_argument('e')}</msqrt>"
    if tag in _LAYOUTS:
        name, *arguments = _LAYOUTS[tag]
        thickness = ' linethickness="0"' * (get_attribute(element.find("fPr/type")) == "noBar")
        return f"<{name}{thickness}>{''.join(map(convert_argument, arguments))}</{name}>"
    if tag == "nary":
        operator = f"<mo>{get_character('chr', '∫')}</mo>"
        limits = convert_argument("sub") + convert_argument("sup")
        return f"<msubsup>{operator}{limits}</msubsup>{convert_argument('e')}"
    if tag in ("acc", "bar"):
        accent = get_character("chr", "^" if tag == "acc" else "¯")
        return f"<mover>{convert_argument('e')}<mo>{accent}</mo></mover>"
    children = [text for child in element if (text := convert_equation(child, depth + 1))]
    if tag == "d":
        opening, closing = get_character("begChr", "("), get_character("endChr", ")")
        rows = "".join(f"<mrow>{child}</mrow>" for child in children)
        return f'<mfenced open="{opening}" close="{closing}">{rows}</mfenced>'
    if tag == "mr":
        return f"<mtr>{''.join(f'<mtd>{child}</mtd>' for child in children)}</mtr>"
    if tag == "eqArr":
        children = [f"<mtr><mtd>{child}</mtd></mtr>" for child in children]
    return f"<mtable>{''.join(children)}</mtable>" if tag in ("m", "eqArr") else "".join(children)
