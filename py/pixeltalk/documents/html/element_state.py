"""The state that an HTML element's tag and attributes impose on its content."""

import re
from dataclasses import dataclass, field, replace

from pixeltalk.documents.html.elements import BLOCKS, CELLS, HEADINGS, HIDING_STYLE, UNSPOKEN, VOID
from pixeltalk.documents.html.regions import Region
from pixeltalk.documents.html.roles import Role, get_role

type Attributes = dict[str, str]

KINDS = {"li": "item", "dt": "item", "dd": "item", "tr": "row", "blockquote": "quote"}
_PAGE_MARKERS = frozenset(
    "pagebreak doc-pagebreak pagenum pageno page-break page-number pagenumber".split()
)
_NOTE_MARKERS = frozenset(("noteref", "doc-noteref"))
_BACKLINKS = frozenset(("doc-backlink", "headerlink"))
_POPUPS = frozenset("dialog alertdialog menu tooltip modal popup dropdown-menu".split())
# A modal dialog sets aria-hidden on the containers behind it. On these it marks a decoration.
_DECORATIONS = frozenset("a b button em i img label li small span strong sub sup svg".split())
_MARKER = (
    r"(?i)\W*(?:(?:page|pg|p|note|fn)\W*)?"
    r"(?:[a-z]?\d{1,5}[a-z]?|(?=[clxvi])c{0,3}(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})|[a-z])?\W*"
)
_MAX_MARKER_LENGTH = 20
_MENUS = frozenset("navigation navbar nav menu".split())


@dataclass(slots=True)
class Element:
    """An open element, with what it and its ancestors make of the text inside."""

    name: str = ""
    kind: str = "paragraph"
    level: int = 0
    hidden: bool = False
    in_menu: bool = False
    in_link: bool = False
    in_control: bool = False  # a button, or an inline element whose role is boilerplate
    in_cell: bool = False
    in_caption: bool = False
    in_code: bool = False
    in_marker: bool = False  # a page number or a note reference
    in_note: bool = False  # a footnote or an endnote
    is_decoration: bool = False  # visible, but hidden from assistive technology
    script_depth: int = 0  # count of enclosing <sup> and <sub> elements
    number: int | None = None  # of an ordered list's next item
    step: int = 1
    list_type: str = "1"
    parts: list[str] | None = None  # the text of the block in which the element opened
    part_index: int = 0  # where the element's content starts in `parts`
    href: str = field(default="", compare=False)  # not inherited
    role: Role = field(default="", compare=False)  # not inherited
    region: Region = field(default_factory=Region)


def create_element(tag: str, attributes: Attributes, parent: Element) -> Element:
    element = replace(parent, name=tag, number=None, href=attributes.get("href", ""))
    is_container = tag in BLOCKS or tag in CELLS
    element.role = get_role(tag, attributes)
    if parent.in_code or parent.kind == "code" or (element.role == "comments" and not is_container):
        element.role = ""  # the classes of syntax highlighting
    if tag == "footer" and parent.kind == "quote":
        element.role = ""  # the quotation's attribution
    if is_container or (element.role and tag not in VOID):
        element.region = Region(tag, element.role, parent.region)
    element.in_note |= is_container and element.role == "note"
    labels = {
        label for key in ("class", "role", "epub:type") for label in attributes.get(key, "").split()
    }
    is_aria_hidden = attributes.get("aria-hidden") == "true"
    element.hidden |= (
        tag in UNSPOKEN
        or attributes.get("hidden", "until-found") != "until-found"
        or (is_aria_hidden and not labels.isdisjoint(_POPUPS))
        or (tag == "dialog" and "open" not in attributes)
        or bool(re.search(HIDING_STYLE, attributes.get("style", "")))
        or (tag not in BLOCKS and not labels.isdisjoint(_BACKLINKS))
    )
    if tag in ("html", "body"):  # some pages hide everything until a script has run
        element.hidden = parent.hidden
    element.in_menu |= tag == "nav" or (tag != "body" and not labels.isdisjoint(_MENUS))
    element.in_link |= tag == "a" and "href" in attributes
    element.in_control |= tag == "button" or (element.role == "boilerplate" and not is_container)
    element.in_cell |= tag in CELLS
    element.in_caption |= "caption" in f"{tag} {attributes.get('class', '')}".lower()
    element.in_code |= tag in ("code", "kbd", "samp", "tt")
    element.in_marker |= not labels.isdisjoint(_PAGE_MARKERS) or (
        tag not in BLOCKS and not labels.isdisjoint(_NOTE_MARKERS)
    )
    element.is_decoration |= is_aria_hidden and tag in _DECORATIONS and not element.in_cell
    element.script_depth += tag in ("sup", "sub")
    if tag in HEADINGS:
        element.kind, element.level = "heading", int(tag[1])
    elif tag == "pre":
        element.kind, element.level = "code", 0
    elif tag in KINDS and parent.kind != "code":
        element.kind, element.level = KINDS[tag], 0
    elif tag in ("p", "div") and parent.kind == "row":
        element.kind = "paragraph"  # a table that only lays out the page
    elif tag == "ol":
        element.number = parse_integer(attributes.get("start", ""), 1)
        element.step = -1 if "reversed" in attributes else 1
        element.list_type = attributes.get("type", "1")
    return element


def is_marker_text(text: str) -> bool:
    """Whether `text` is only a page number or a note's label."""
    text = text.strip()
    return len(text) <= _MAX_MARKER_LENGTH and bool(re.fullmatch(_MARKER, text))


def parse_integer(text: str, default: int) -> int:
    return int(text) if re.fullmatch(r" ?[-+]?[0-9]{1,9} ?", text) else default
