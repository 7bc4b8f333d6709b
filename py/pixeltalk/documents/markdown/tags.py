"""HTML inside Markdown: tags, comments and autolinks."""

import re
from html import unescape

from pixeltalk.documents.cursor import TextCursor, match_prefix
from pixeltalk.documents.event_builder import EventBuilder
from pixeltalk.documents.formulas import MAX_DISPLAY_LENGTH
from pixeltalk.documents.html import elements
from pixeltalk.documents.markdown.math_tags import scan_math_element
from pixeltalk.text.events import Run

_KNOWN = (
    elements.BLOCKS
    | elements.CELLS
    | elements.VOID
    | elements.UNSPOKEN
    | frozenset(
        "a abbr b big button cite code del dfn em font head i ins kbd label mark math picture q s "
        "samp small span strike strong sub sup svg time tt u var "
        "break emphasis phoneme prosody say-as speak voice".split()
    )
)
# Elements whose end tag is optional or often beyond the lookahead. Any other start tag without
# attributes or an end tag may be a placeholder, as <address> is.
_NEVER_PLACEHOLDERS = (
    elements.CELLS
    | elements.HEADINGS
    | frozenset(
        "b blockquote center dd div dt em font i li ol p s small span strong tbody thead tr "
        "u ul emphasis speak".split()
    )
)
_SEPARATORS = frozenset(("br", "hr", "wbr"))
_FLAGS = frozenset("async autoplay controls defer hidden open".split())
_MAX_INLINE_LENGTH = 400
_MAX_BLOCK_LENGTH = 100_000


def is_known_tag(tag: str) -> bool:
    """Whether `tag` is a start or end tag of HTML or SSML."""
    return match_prefix(r"[\w-]+", tag.lstrip("</")).lower() in _KNOWN


def scan_tag(cursor: TextCursor, builder: EventBuilder, is_strict: bool) -> bool:
    """Pass the markup that the "<" at the cursor opens, if it opens any."""
    opening = cursor.peek(r"<(?:!-?|\?|/?[a-zA-Z][\w+.-]{0,40}|/)?")
    if len(opening) < 3:
        return False
    starts_line = not cursor.peek_behind(40).rstrip(" \t\r").rpartition("\n")[2]
    max_length = _MAX_BLOCK_LENGTH if starts_line else _MAX_INLINE_LENGTH
    if opening == "<!--":
        end = cursor.find("-->", 2, _MAX_BLOCK_LENGTH if is_strict else max_length)
        cursor.skip(end or 0)
        return bool(end)
    if opening[1] in "!?":
        return starts_line and _scan_declaration(cursor)
    if opening[-1] in ":@":
        return _scan_autolink(cursor, builder)
    written = opening[1:-1].lstrip("/")
    name = written.lower()
    tag = _scan_tag(cursor, len(opening) - 1) if name in _KNOWN else ""
    if not tag:
        return False
    if name == "math":
        max_length = MAX_DISPLAY_LENGTH
    length, end_tag = len(tag), f"</{written}>"
    is_start_tag = tag[1] != "/" and tag[-2] != "/"
    if is_start_tag and length == len(opening) and name not in _SEPARATORS:
        is_alone = starts_line and cursor.peek(" {0,20}", length)[-1] == "\n"
        is_markup = is_alone or (name in _NEVER_PLACEHOLDERS and (is_strict or starts_line))
        if name in elements.VOID:
            return False  # meaningless without attributes, as in "cp <source> <target>"
        if not is_markup and not cursor.find(end_tag, length, max_length):
            return False  # a placeholder, or a sentence about the <div> element
    if is_start_tag and name not in elements.VOID:
        if name in ("math", "sup", "sub") and scan_math_element(cursor, builder, tag, end_tag):
            return True
        if name in elements.UNSPOKEN or name == "pre" or _is_hidden(tag):
            length = cursor.find(end_tag, length, max_length) or length
        # Inside a sentence, the two tags may be mentions: "from <script> to </script>".
        if length > len(tag) and (name == "pre" or not (starts_line or _is_hidden(tag))):
            start = cursor.offset
            builder.emit_skipped(cursor.take_skipped(length))
            builder.emit_run(Run(" ", start, cursor.offset))
            return True
    _consume_tag(cursor, builder, name, tag, length)
    return True


def _scan_declaration(cursor: TextCursor) -> bool:
    """Consume an XML declaration or a document type declaration."""
    declaration = cursor.peek(r"<[^<>\n]{0,200}(?:\n[^<>\n]{0,200})?")
    is_declaration = bool(match_prefix(r"(?is)<(?:\?xml\s.*\?|!doctype\s.*)>", declaration))
    cursor.skip(len(declaration) * is_declaration)
    return is_declaration


def _scan_autolink(cursor: TextCursor, builder: EventBuilder) -> bool:
    link = cursor.peek(r"<[^\s<>]{0,2000}")
    if link[-1] != ">":
        return False
    cursor.skip(1)
    builder.emit_run(cursor.take_run(len(link) - 2))
    cursor.skip(1)
    return True


def _scan_tag(cursor: TextCursor, name_end: int) -> str:
    """The whole tag. Its first attribute must look like one: "a<b and c>d" holds no tag."""
    first = cursor.peek(r"\s{0,40}(?:[\w:-]{1,40} ?=?|/)?", name_end)
    is_quoted = first.endswith(('="', "='"))
    if first[-1] == ">" and first[:-1].strip() in ("", "/"):
        length: int | None = name_end + len(first)
    elif first[0].isspace() and ("=" in first or first[:-1].strip() in _FLAGS):
        length = cursor.find(">", name_end, _MAX_BLOCK_LENGTH if is_quoted else 100)
    else:
        return ""
    tag = cursor.peek_ahead(length or 0)
    return "" if re.search(r"\n[ \t\r]*\n", tag) else tag  # a tag never spans paragraphs


def _is_hidden(tag: str) -> bool:
    names = re.sub(r"\"[^\"]*\"|'[^']*'", "", tag)
    return bool(re.search(r"\shidden[\s=>]", names) or re.search(elements.HIDING_STYLE, tag))


def _consume_tag(
    cursor: TextCursor, builder: EventBuilder, name: str, tag: str, length: int
) -> None:
    start = cursor.offset
    cursor.skip(length)
    if name in elements.CELLS or (name == "br" and builder.kind == "row"):
        builder.emit_comma(start)
    elif name in elements.HEADINGS and tag[1] != "/":
        builder.begin_block("heading", cursor.offset, int(name[1]))
    elif name in ("br", "break") and builder.kind == "heading":
        builder.emit_run(Run(" ", start, cursor.offset))
    elif name == "br":
        builder.begin_block("line", cursor.offset)
    elif (
        name in elements.BLOCKS and builder.kind != "row" and (builder.text_prefix or tag[1] == "/")
    ):
        builder.end_block()
    elif name in ("break", "sup", "sub"):
        builder.emit_run(Run(" ", start, cursor.offset))
    elif name == "img" and (alt := re.search(r"""\salt=(["'])(.+?)\1""", tag, re.DOTALL)):
        builder.emit_run(Run(f" {unescape(alt[2])} ", start, cursor.offset))
