"""The position of each block of text in the tree of a page's elements."""

from dataclasses import dataclass
from typing import NamedTuple

from pixeltalk.documents.extracted import TextBlock
from pixeltalk.documents.html.roles import Role
from pixeltalk.documents.substitutions import Substitution


@dataclass(slots=True, eq=False)
class Region:
    """An element that can contain blocks."""

    tag: str = ""
    role: Role = ""
    parent: Region | None = None


class PageBlock(NamedTuple):
    text_block: TextBlock
    region: Region
    link_density: float  # the fraction of the text that is inside links
    is_menu: bool  # only links, inside a navigation element
    is_control: bool  # only buttons and inline boilerplate
    is_note: bool  # part of a footnote or an endnote

    def skip_note(self) -> TextBlock:
        """Return `text_block`. A note's text stays in the document and is reported as skipped."""
        block = self.text_block
        if not self.is_note or block.kind == "code":
            return block
        kind = "paragraph" if block.kind == "item" else block.kind  # an item's number is spoken
        return block._replace(kind=kind, substitutions=(Substitution(0, len(block.text), None),))
