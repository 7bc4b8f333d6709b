"""Collects the visible text of HTML elements into blocks."""

import re

from pixeltalk.documents.document import Content
from pixeltalk.documents.extracted import TextBlock
from pixeltalk.documents.html.blocks import split_blocks
from pixeltalk.documents.html.element_state import (
    KINDS,
    Attributes,
    Element,
    is_marker_text,
    parse_integer,
)
from pixeltalk.documents.html.elements import BLOCKS, CELLS
from pixeltalk.documents.html.formulas import Formula
from pixeltalk.documents.html.icons import get_icon_sign, get_label, is_generic_alt
from pixeltalk.documents.html.inline_marks import (
    is_bracketed_note,
    is_control_link,
    is_note_link,
    remove_empty_brackets,
)
from pixeltalk.documents.html.lists import format_marker
from pixeltalk.documents.html.regions import PageBlock, Region
from pixeltalk.documents.html.scripts import replace_script
from pixeltalk.documents.substitutions import DELIMITERS, SubstitutionTable

INLINE_BOXES = frozenset(
    ("button", "input", "label", "text", "textarea")
)  # drawn in boxes of their own
_REMOVED = DELIMITERS[0] + DELIMITERS[1]  # stands for a removed mark until the block ends
_MAX_MARK_LENGTH = 60  # characters of an inline control or note reference
_MAX_MARK_PART_COUNT = 200
_CODE_CLASS = r"code|highlight|lang|listing|source|brush"


class BlockCollector:
    def __init__(self, stack: list[Element], content: Content) -> None:
        self._is_filtering = content == "article"
        self._stack = stack  # the open elements, which the parser maintains
        self._ready: list[PageBlock] = []
        self.parts: list[str] = []  # of the open block
        self.anchors: list[str] = []  # those that no text has followed yet
        self._list_marker = ""  # waits for its item's first text
        self._has_words = False  # other than a menu's links
        self._region: Region | None = None  # of the open block's first text outside controls
        self._has_code = False
        self._last_alt = ""  # the last description, which a caption may repeat
        self._substitutions = SubstitutionTable()
        # The formula that ends `parts`, its index there, and whether it was readable.
        self._last_formula: tuple[Formula, int, bool] | None = None
        self._follows_formula = False
        self._follows_element = False  # whether a tag in a caption precedes the next text
        self._cell_label: str | None = None  # read if the open cell has no text; None once it has
        self._link_index = -1  # where the last link starts in `parts`
        self._link_length = 0  # characters of the open block that are inside links

    def take_blocks(self) -> list[PageBlock]:
        ready, self._ready = self._ready, []
        return ready

    def add_data(self, data: str) -> None:
        element = self._stack[-1]
        if element.kind == "code":
            self.add_text(re.sub(r"\r\n?", "\n", data))
        elif element.is_decoration and data.strip():
            placeholder = self._substitutions.add(" ".join(data.split()), None)
            self.add_text(" " * data[0].isspace() + placeholder + " " * data[-1].isspace())
        else:
            text = re.sub(r"[ \t\r\n\f]+", " ", data)
            if element.in_code:  # LaTeX delimiters are literal here
                text = re.sub(
                    r"[$\\]", lambda sign: self._substitutions.add(sign[0], sign[0]), text
                )
            self.add_text(text)
        if not (element.in_menu and element.in_link) and re.search(r"\w", data):
            self._has_words = True

    def add_text(self, text: str) -> None:
        if self._stack[-1].hidden:
            return
        if self._follows_formula and text[:1].isalnum():
            text = " " + text
        if text.strip():
            self._cell_label, self._last_formula = None, None
        if self._follows_element and self._is_phrase_start(text):
            text = " " + text
        self._follows_formula = self._follows_element = False
        self.parts.append(text)
        if not (self._region or self._stack[-1].in_control) and text.strip():
            self._region = self._stack[-1].region
        if self._stack[-1].in_link:
            self._link_length += len(text.strip())

    def mark_boundary(self) -> None:
        """Record a tag. Style sheets display a caption and its credit as separate boxes."""
        self._follows_element = self._stack[-1].in_caption and not self._stack[-1].script_depth

    def _is_phrase_start(self, text: str) -> bool:
        """Whether `text` starts a new phrase, unlike the rest of a word after a styled initial."""
        previous = "".join(self.parts[-3:])[-2:]
        is_phrase_end = re.fullmatch(r"\S[.!?:)”]|\w[^\W_]", previous)
        return bool(is_phrase_end and (text[:1].isupper() or text.startswith("©")))

    def offer_cell_label(self, label: str) -> None:
        if self._cell_label == "":
            self._cell_label = label

    def add_formula(self, formula: Formula) -> None:
        written, reading = formula.read()
        if self._last_formula and self._last_formula[0].is_repeated_by(formula):
            previous, index, was_read = self._last_formula
            if not written or (was_read and not previous.is_preview):
                self._last_formula = (formula, index, was_read)
                return
            self.parts[index] = " "
        if written and not self._stack[-1].hidden:
            separator = " " * bool(self.parts and re.search(r"[^\s(\[“‘\"]\Z", self.parts[-1][-1:]))
            self.add_text(separator + self._substitutions.add(written, reading))
            self._last_formula = (formula, len(self.parts) - 1, reading is not None)
            self._has_words = self._follows_formula = True

    def enter_element(self, element: Element, attributes: Attributes, parent: Element) -> None:
        tag = element.name
        if tag == "br":
            self.add_text("\n")
        elif tag in CELLS:
            self.add_text("\t")
            self._cell_label = ""
        elif tag in BLOCKS:
            self.end_block()
        elif tag in INLINE_BOXES:
            self.add_text(" ")
        elif tag == "a" and "href" in attributes:
            self._link_index = len(self.parts)
        if tag == "img" or (tag == "svg" and "role" in attributes):
            alt = attributes.get("alt", attributes.get("aria-label", ""))
            self._add_image(" ".join(alt.split()), element)
        if element.in_cell:
            self.offer_cell_label(get_label(attributes) or get_icon_sign(tag, attributes))
        elif element.kind == "item" and tag != "input" and (sign := get_icon_sign(tag, attributes)):
            self.add_text(f" {sign} ")
        if tag == "li" and parent.number is not None:
            number = parse_integer(attributes.get("value", ""), parent.number)
            self._list_marker = format_marker(number, parent.list_type, self._substitutions)
            parent.number = number + parent.step
        if tag == "pre" or parent.kind == "code":
            is_code = tag in ("code", "samp") or re.search(_CODE_CLASS, attributes.get("class", ""))
            self._has_code = self._has_code or bool(is_code)

    def _add_image(self, alt: str, element: Element) -> None:
        """Add an ornamental initial, or a description."""
        if element.is_decoration and alt:
            self.add_text(f" {self._substitutions.add(alt, None)} ")
        elif len(alt.lstrip("\"'“‘")) == 1:
            self.add_text(alt)
        elif alt and not is_generic_alt(alt):
            self.add_text(f" {alt} ")
            self._last_alt = "" if element.in_cell else alt

    def exit_element(self) -> None:
        element = self._stack[-1]
        if element.name in CELLS and not element.hidden:
            self.add_text(self._cell_label or "")
            self._cell_label = None
        elif element.name not in BLOCKS and element.parts is self.parts:
            self._end_inline(element, self._stack[-2])
        elif element.name in BLOCKS and not element.hidden:
            self.end_block()
            if element.name == "li":
                self._list_marker = ""

    def _end_inline(self, element: Element, parent: Element) -> None:
        """Remove a page number or note reference, or replace a superscript or subscript."""
        start = element.part_index
        if self._is_filtering and self._remove_mark(element):
            return
        is_marker = element.in_marker and not parent.in_marker
        is_script = element.script_depth > parent.script_depth
        if not (is_marker or is_script):
            return
        is_linked = self._link_index >= start  # a link that includes the base is no note reference
        text = "".join(self.parts[start:]).replace(_REMOVED, "")
        is_note = element.name == "sup" and is_linked and not text.strip("[]0123456789*†‡, ")
        self._last_formula = None
        self.parts[start:] = [part for part in self.parts[start:] if part != _REMOVED]
        if is_note and not self._is_filtering:
            self.parts[start:] = [f" {text} "]
        elif is_note or (is_marker and self._is_marker(text)):
            del self.parts[start:]
        elif is_script and element.kind != "code":
            is_nested = parent.script_depth > 0
            replace_script(
                element.name, self.parts, start, self._substitutions, is_nested=is_nested
            )

    def _remove_mark(self, element: Element) -> bool:
        """Remove `element` if it is a control or a note reference. An inline note is skipped."""
        start = element.part_index
        if (
            not (element.href or element.role == "note" or element.name == "sup")
            or element.kind == "code"
        ):
            return False
        if element.hidden or element.in_code or len(self.parts) - start > _MAX_MARK_PART_COUNT:
            return False
        content = "".join(self.parts[start:])
        text = " ".join(self._substitutions.resolve(content.replace(_REMOVED, ""))[0].split())
        if len(text) > _MAX_MARK_LENGTH or not text:
            is_mark = _REMOVED in content and not text
        elif element.role == "note":
            is_mark = is_marker_text(text)
        else:
            is_mark = (
                (element.name == "sup" and is_bracketed_note(text))
                or bool(element.href and is_note_link(text, element.href))
                or is_control_link(
                    text, element.href, in_heading=bool(element.level and element.href)
                )
            )
        if is_mark:
            self.parts[start:] = [_REMOVED, " " * content[-1].isspace()]
        elif element.role == "note" and text and not element.href:
            self.parts[start:] = [self._substitutions.add(f" {text} ", None)]
        else:
            return False
        self._last_formula = None
        if element.in_link:
            self._link_length = max(self._link_length - len(text), 0)
        return True

    def _is_marker(self, text: str) -> bool:
        return is_marker_text(self._substitutions.resolve(text)[0])

    def _demote_item(self) -> None:
        for element in reversed(self._stack):
            if element.kind == "item":
                element.kind = "paragraph"
            if element.name in KINDS:
                break

    def end_block(self) -> None:
        element, text = self._stack[-1], "".join(self.parts)
        if _REMOVED in text:
            text = remove_empty_brackets(text, _REMOVED)
        is_menu = element.in_menu and not self._has_words
        is_control = not (self._region or element.level)
        region, self._region = self._region or element.region, None
        is_page_number = element.in_marker and not element.level and self._is_marker(text)
        texts = [] if is_page_number else split_blocks(element.kind, text, self._has_code)
        link_density = min(self._link_length / max(sum(len(text) for _, text in texts), 1), 1.0)
        if [text for _, text in texts] == [self._last_alt] and self._has_words:
            texts = []  # a caption that repeats its picture's description
        if self._has_words:
            self._last_alt = ""
        for kind, text in texts:
            if kind == "item":  # whatever else the item holds follows as paragraphs
                self._demote_item()
            if self._list_marker and kind != "code":
                kind, text = "heading" if element.level else "item", self._list_marker + text
            text, substitutions = self._substitutions.resolve(text)
            anchors = tuple(self.anchors)
            block = TextBlock(kind, text, element.level, anchors, substitutions)
            self._ready.append(
                PageBlock(block, region, link_density, is_menu, is_control, element.in_note)
            )
            self.anchors, self._list_marker = [], ""
        self.parts, self._has_words, self._has_code = [], False, False
        self._last_formula, self._link_index, self._link_length = None, -1, 0
