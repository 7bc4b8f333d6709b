"""HTML tree construction: implied end tags, hidden elements and formulas."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from pixeltalk.documents.document import Content
from pixeltalk.documents.extracted import ExtractedDocument, TextBlock
from pixeltalk.documents.html.article import select_article
from pixeltalk.documents.html.collector import INLINE_BOXES, BlockCollector
from pixeltalk.documents.html.element_state import (
    Attributes,
    Element,
    create_element,
    parse_integer,
)
from pixeltalk.documents.html.elements import BLOCKS, CELLS, HEADINGS, UNSPOKEN, VOID
from pixeltalk.documents.html.formulas import Formula, is_formula
from pixeltalk.documents.html.lists import Position, count_list_items
from pixeltalk.documents.html.regions import PageBlock
from pixeltalk.documents.html.tokenizer import Tokenizer
from pixeltalk.documents.limits import check_depth
from pixeltalk.documents.substitutions import DELIMITERS

_ROW = CELLS | {"tr"}
# The open elements that a start tag ends, since HTML lets their end tags be left out.
_ENDS = {
    "li": {"li"},
    "dt": {"dt", "dd"},
    "dd": {"dt", "dd"},
    **dict.fromkeys(CELLS, CELLS),
    "tr": _ROW,
    **dict.fromkeys(("tbody", "tfoot", "thead"), _ROW | {"caption", "tbody", "tfoot", "thead"}),
    **dict.fromkeys(HEADINGS, HEADINGS),
}
_CONTAINERS = (BLOCKS | CELLS) - {"p"}
_TRACKED = BLOCKS | CELLS | {"svg"}


def parse_html(html: str, content: Content) -> ExtractedDocument:
    extractor = TextExtractor(content)
    if content == "article":
        text_blocks = iter(select_article(list(extractor.extract_page_blocks(html))))
    else:
        text_blocks = extractor.extract_blocks(html)
    first = list(islice(text_blocks, 1))  # the title stands before it
    heading = next((text_block.text for text_block in first if text_block.level), "")
    title = " ".join("".join(extractor.title).split())
    return ExtractedDocument(chain(first, text_blocks), title or heading)


class TextExtractor(Tokenizer):
    """Maintains the stack of open elements, and passes their content to a `BlockCollector`."""

    def __init__(self, content: Content) -> None:
        super().__init__()
        self._content = content
        self.title: list[str] = []
        self._stack = [Element()]
        self._counts: Counter[str] = Counter()
        self.collector = BlockCollector(self._stack, content)
        self._in_doctype = False
        self._item_counts: Counter[Position] | None = None  # computed for the first reversed list
        self._formula: Formula | None = None  # the open one
        self._has_math_case = False  # whether the open <epub:switch> has a MathML branch

    def extract_blocks(self, html: str) -> Iterator[TextBlock]:
        """Yield blocks lazily. As in a book, "article" excludes only menus and notes."""
        anchors: list[str] = []  # a link to an excluded block reaches the next one
        for block in self.extract_page_blocks(html):
            anchors += block.text_block.anchors
            if self._content == "all":
                yield block.text_block
            elif block.is_menu:
                continue
            else:
                yield block.skip_note()._replace(anchors=tuple(anchors))
            anchors = []
        self.collector.anchors += anchors

    def extract_page_blocks(self, html: str) -> Iterator[PageBlock]:
        for _ in self.feed_chunks(html):
            yield from self.collector.take_blocks()
        self._close_formula()
        while len(self._stack) > 1:
            self._pop_element()
        self.collector.end_block()
        yield from self.collector.take_blocks()

    def handle_decl(self, decl: str) -> None:
        self._in_doctype = "[" in decl  # its entities are never expanded

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_doctype = False
        attributes = {name: _remove_delimiters(value or "") for name, value in attrs}
        if self._formula and self._formula.add_start_tag(tag, attributes):
            self.collector.anchors += _get_anchors(attributes)
            return
        self._close_formula()
        if tag in BLOCKS or tag in CELLS or tag == "a":
            self._end_implied(tag)
        self.collector.mark_boundary()
        parent = self._stack[-1]
        element = create_element(tag, attributes, parent)
        if not (parent.hidden if tag == "script" else element.hidden) and is_formula(
            tag, attributes
        ):
            self.collector.anchors += _get_anchors(attributes)
            self._open_formula(tag, attributes)
            return
        element.hidden |= self._is_unused_branch(tag, attributes)
        if not element.hidden:
            self.collector.enter_element(element, attributes, parent)
            if tag == "ol" and "reversed" in attributes:
                if self._item_counts is None:
                    self._item_counts = count_list_items(self.html)
                item_count = self._item_counts[self.getpos()]
                element.number = parse_integer(attributes.get("start", ""), item_count)
        self.collector.anchors += _get_anchors(attributes)
        # Inline elements that change nothing are not tracked: old pages leave thousands open.
        changes = replace(element, name=parent.name, number=parent.number) != parent
        if tag not in VOID and (tag in _TRACKED or changes or self._counts[tag]):
            check_depth(len(self._stack))
            element.parts, element.part_index = self.collector.parts, len(self.collector.parts)
            self._stack.append(element)
            self._counts[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if self._formula and self._formula.add_end_tag(tag):
            if self._formula.is_closed:
                self._close_formula()
            return
        self._close_formula()
        self.collector.mark_boundary()
        names = HEADINGS if tag in HEADINGS else {tag}
        if any(self._counts[name] for name in names):
            while self._pop_element() not in names:
                pass
        elif tag in INLINE_BOXES:
            self.collector.add_text(" ")
        elif tag == "p" and not self._stack[-1].hidden:
            self.collector.end_block()

    def handle_data(self, data: str) -> None:
        data = _remove_delimiters(data)
        if self._formula:
            self._formula.add_text(data)
            return
        element = self._stack[-1]
        if element.name == "title" and not self._counts["svg"]:
            self.title.append(data)
        elif element.name == "title" and not self._stack[-2].hidden:
            self.collector.offer_cell_label(" ".join(data.split()))
        if not (element.hidden or self._in_doctype):
            self.collector.add_data(data)

    def _open_formula(self, tag: str, attributes: Attributes) -> None:
        self._formula = Formula(tag, attributes)
        self._formula.add_start_tag(tag, attributes)
        if self._formula.is_closed:
            self._close_formula()

    def _close_formula(self) -> None:
        formula, self._formula = self._formula, None
        if formula:
            self.collector.add_formula(formula)

    def _is_unused_branch(self, tag: str, attributes: Attributes) -> bool:
        """Of the branches of <epub:switch>, a MathML case is read, or else the default."""
        if tag == "epub:switch":
            self._has_math_case = False
        elif tag == "epub:case":
            is_math = "MathML" in attributes.get("required-namespace", "")
            self._has_math_case |= is_math
            return not is_math
        return tag == "epub:default" and self._has_math_case

    def _end_implied(self, tag: str) -> None:
        ended = {"a"} if tag == "a" else {"p", *_ENDS.get(tag, ())}
        depth = len(self._stack)
        for index in range(len(self._stack) - 1, 0, -1):
            name = self._stack[index].name
            if name in ended:
                depth = index
            elif name in _CONTAINERS or name in UNSPOKEN:
                break
        while len(self._stack) > depth:
            self._pop_element()

    def _pop_element(self) -> str:
        self.collector.exit_element()
        self._counts[self._stack[-1].name] -= 1
        return self._stack.pop().name


def _get_anchors(attributes: Attributes) -> list[str]:
    return [attributes[name] for name in ("id", "name") if name in attributes]


def _remove_delimiters(text: str) -> str:
    """Remove the noncharacters that would be mistaken for a placeholder."""
    return text.replace(DELIMITERS[0], "").replace(DELIMITERS[1], "")
