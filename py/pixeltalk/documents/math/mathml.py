"""Parses presentation MathML to an expression tree."""

import html
import re
from dataclasses import dataclass, field

from pixeltalk.documents.math.commands import NUMBER_SETS
from pixeltalk.documents.math.latex import parse_latex
from pixeltalk.documents.math.tree import (
    EMPTY,
    Node,
    UnreadableError,
    check_depth,
    get_symbol,
    make_number,
    make_row,
)
from pixeltalk.documents.math.vocabulary import ACCENT_TEMPLATES, FUNCTIONS, LIMITS

_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z)|<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)
    |<(?P<end>/?)(?:[\w.-]++:)?(?P<name>[A-Za-z][\w-]*+)
     (?P<attributes>(?:[^<>"']|"[^"]*+"|'[^']*+')*+)>
    |(?P<text>.[^<]*)""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s/]+))""")
_NUMBER = r"[0-9]+|[0-9]*\.[0-9]+|[0-9]{1,3}([,\s][0-9]{3})+(\.[0-9]+)?"
_ROWS = frozenset({"math", "mrow", "mstyle", "mpadded", "mtd", "menclose"})
_SILENT = frozenset({"mspace", "mphantom", "none", "maligngroup", "malignmark"})
_INVISIBLE = dict.fromkeys(map(ord, "\u2061\u2062\u2063\u2064\u200b"))
_OPERATOR_VARIANTS = {"-": "−", "–": "−", "'": "′", "''": "″", "...": "…", "<=": "≤", ">=": "≥"}
# KaTeX writes the bars of an absolute value or a norm with the characters of these relations.
_BAR_VARIANTS = {"∣": "|", "∥": "‖"}


@dataclass(slots=True)
class _Element:
    name: str
    attributes: dict[str, str]
    children: list[_Element] = field(default_factory=list)
    text_parts: list[str] = field(default_factory=list)


def _parse_elements(source: str) -> _Element:
    """Parses markup leniently: in HTML it need not be well-formed XML."""
    stack = [_Element("mrow", {})]
    for match in _MARKUP.finditer(source):
        name = (match["name"] or "").lower()
        if not name:
            stack[-1].text_parts.append(match["cdata"] or html.unescape(match["text"] or ""))
        elif not match["end"]:
            pairs = _ATTRIBUTE.findall(match["attributes"])
            element = _Element(
                name, {key: html.unescape("".join(remainder)) for key, *remainder in pairs}
            )
            stack[-1].children.append(element)
            if not match["attributes"].endswith("/"):
                stack.append(element)
                check_depth(len(stack))
        elif any(element.name == name for element in stack[1:]):
            while stack.pop().name != name:
                pass
    return stack[0]


def _convert_token(element: _Element, text: str) -> Node:
    variant = element.attributes.get("mathvariant")
    if element.children:
        raise UnreadableError(f"<{element.name}> contains an element")
    if not text:
        return EMPTY
    if element.name == "mn" and re.fullmatch(_NUMBER, text):
        return make_number(re.sub(r"[,\s]", "", text))
    if element.name == "mn" and re.fullmatch(r"[-−]\d+(\.\d+)?", text):
        return make_row([Node("symbol", "−"), make_number(text[1:])])
    text = _OPERATOR_VARIANTS.get(text, text)
    if element.name == "mi" or {"fence", "stretchy"} & element.attributes.keys():
        text = _BAR_VARIANTS.get(text, text)
    is_name = text in FUNCTIONS or text in LIMITS or text == "mod"
    if element.name in ("mtext", "ms", "mn") or (len(text) > 1 and text.isalpha() and not is_name):
        return Node("text", text)
    return Node("symbol", NUMBER_SETS.get(text, text) if variant == "double-struck" else text)


def _convert_children(element: _Element) -> list[Node]:
    return [_convert_element(child) for child in element.children]


def _convert_element(element: _Element) -> Node:
    name, attributes = element.name, element.attributes
    text = "".join(element.text_parts).translate(_INVISIBLE).strip()
    if name in ("mi", "mn", "mo", "mtext", "ms"):
        return _convert_token(element, text)
    if name in _SILENT or name.startswith("annotation"):
        return EMPTY
    if text:
        if element.children or name not in _ROWS:
            raise UnreadableError(f"<{name}> contains text outside a token element")
        return parse_latex(text)
    if name in ("semantics", "maction") and element.children:
        return _convert_element(element.children[0])
    children = _convert_children(element)
    match name, children:
        case "menclose", _ if "strike" in attributes.get("notation", ""):
            return Node("accent", ACCENT_TEMPLATES["/"], (make_row(children),))
        case "menclose", _ if not re.search("box|circle", attributes.get("notation", "")):
            raise UnreadableError("unsupported <menclose> notation")
        case _ if name in _ROWS:
            return make_row(children)
        case "msqrt", _:
            return Node("root", "", (make_row(children), EMPTY))
        case "mroot", [_, _]:
            return Node("root", "", tuple(children))
        case "mfrac", [_, _]:
            has_no_bar = re.fullmatch(r"0(\.0*)?[a-z]*", attributes.get("linethickness", ""))
            return Node("binomial" if has_no_bar else "fraction", "", tuple(children))
        case "mover", [base, accent] if accent.text in ACCENT_TEMPLATES or accent.text == "−":
            return Node("accent", ACCENT_TEMPLATES.get(accent.text, "{} bar"), (base,))
        case "munder" | "mover", [base, mark] if get_symbol(mark) in ("_", "⏟", "⏞", "\u0332"):
            return base
        case "msub" | "munder", [base, subscript]:
            return Node("scripts", "", (base, subscript, EMPTY))
        case "msup" | "mover", [base, superscript]:
            return Node("scripts", "", (base, EMPTY, superscript))
        case "msubsup" | "munderover", [_, _, _]:
            return Node("scripts", "", tuple(children))
        case "mfenced", _:
            separator = Node("symbol", attributes.get("separators", ",").strip()[:1])
            items = [node for child in children for node in (separator, child)][1:]
            opening = Node("symbol", attributes.get("open", "("))
            nodes = [opening, *items, Node("symbol", attributes.get("close", ")"))]
            return make_row([node for node in nodes if node != Node("symbol")])
        case "mtr" | "mlabeledtr", _:
            return Node("row", "", tuple(children[name == "mlabeledtr" :]))
        case "mtable", _ if all(child.kind == "row" for child in children):
            return Node("table", "", tuple(children))
    raise UnreadableError(f"unsupported element <{name}> with {len(children)} children")


def _find_latex(element: _Element) -> str:
    """Returns the LaTeX that accompanies the markup, or "" if there is none."""
    if "tex" in element.attributes.get("encoding", "").lower():
        return "".join(element.text_parts)
    sources = filter(None, map(_find_latex, element.children))
    return next(sources, element.attributes.get("alttext", ""))


def parse_mathml(source: str) -> Node:
    root = _parse_elements(source)
    try:
        node = _convert_element(root)
    except UnreadableError:
        node = EMPTY
    return node if node != EMPTY else parse_latex(_find_latex(root))
