"""A Word file as a document, with tracked changes accepted."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

from pixeltalk.documents.archive import Archive
from pixeltalk.documents.document import Content
from pixeltalk.documents.docx.equations import convert_equation
from pixeltalk.documents.docx.styles import Numbering, Styles, get_attribute, parse_integer
from pixeltalk.documents.extracted import ExtractedDocument, TextBlock, mark_skipped
from pixeltalk.documents.html.scripts import replace_script
from pixeltalk.documents.limits import MAX_TEXT_BYTES, check_size
from pixeltalk.documents.math import read_mathml
from pixeltalk.documents.outline import CHAPTER_LEVEL, is_chapter_heading
from pixeltalk.documents.substitutions import DELIMITERS, SubstitutionTable
from pixeltalk.documents.unsupported import reject_unsupported_format
from pixeltalk.errors import InputError

# <Fallback> duplicates <Choice>, and <rt> is a ruby annotation.
_OMITTED = frozenset("del moveFrom Fallback rt pPr rPr sdtPr tblPr trPr tcPr sectPr".split())
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
_FALSE_VALUES = ("0", "false", "off")
_TEXT_REPLACEMENTS = str.maketrans("\t\n\r", "   ", f"{DELIMITERS}\xad")
_PART_TYPES = ("styles", "numbering", "footnotes", "endnotes", "comments", "header", "footer")
_BODY_OUTLINE_LEVEL = 9
_GREEK_LETTERS = "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"
_SYMBOL_FONT = {  # by hexadecimal character code
    **dict(zip("A3 B3 B4 B1 B8 B9 B0 AE A5 BB".split(), "≤≥×±÷≠°→∞≈", strict=True)),
    **{f"{code:X}": letter for code, letter in enumerate(_GREEK_LETTERS, 0x61)},
    **{f"{code:X}": letter for code, letter in enumerate(_GREEK_LETTERS.upper(), 0x41)},
}


class DocxDocument(ExtractedDocument):
    def __init__(self, data: bytes, lang: str = "en", content: Content = "article") -> None:
        reject_unsupported_format(data)
        self._archive = Archive(data, lang, "DOCX")
        self._reads_all = content == "all"
        package = self._read_relationships("")
        main_path = package.get("officeDocument", ["word/document.xml"])[0]
        paths = self._read_relationships(main_path)
        part_paths = [main_path, *(path for name in _PART_TYPES for path in paths.get(name, ()))]
        size = sum(self._archive.get_entry(path).file_size for path in part_paths)
        check_size("the DOCX's inflated text", size, MAX_TEXT_BYTES)
        body = self._archive.read_xml(main_path).find("body")
        if body is None:
            raise InputError("the file is not a Word document: export it as DOCX, PDF or text")
        parts = {name: self._read_parts(paths.get(name, [])) for name in _PART_TYPES}
        self._styles, self._numbering = Styles(parts["styles"]), Numbering(parts["numbering"])
        self._notes = {
            (f"{note.tag}Reference", get_attribute(note, "id")): note
            for name in ("footnotes", "endnotes", "comments")
            for note in parts[name]
        }
        self._table = SubstitutionTable()
        self._metadata = Element("")
        with suppress(InputError):
            self._metadata = self._read_parts(package.get("core-properties", [])[:1])
        roots = [parts["header"], body, parts["footer"]] if self._reads_all else [body]
        super().__init__(self._read_blocks(roots), self._get_metadata("title"))

    @property
    def author(self) -> str:
        return self._get_metadata("creator")

    def _get_metadata(self, name: str) -> str:
        return " ".join(self._metadata.findtext(name, "").split())

    def _read_relationships(self, path: str) -> dict[str, list[str]]:
        """Return the existing parts that the part at `path` refers to, by relationship type."""
        directory, name = posixpath.split(path)
        index_path = posixpath.join(directory, "_rels", f"{name}.rels")
        targets: dict[str, list[str]] = {}
        for each in self._archive.read_xml(index_path) if index_path in self._archive else ():
            target = posixpath.join(directory, each.get("Target", ""))
            if (target := posixpath.normpath(target).lstrip("/")) in self._archive:
                targets.setdefault(each.get("Type", "").rpartition("/")[2], []).append(target)
        return targets

    def _read_parts(self, paths: list[str]) -> Element:
        root = Element("")
        for path in paths:
            root.extend(self._archive.read_xml(path))
        return root

    def _read_blocks(self, roots: list[Element]) -> Iterator[TextBlock]:
        for root in roots:
            for block in self._read_container(root):
                text, substitutions = self._table.resolve(block.text)
                yield (
                    block
                    if block.substitutions
                    else block._replace(text=text, substitutions=substitutions)
                )

    def _read_container(self, container: Element) -> Iterator[TextBlock]:
        """Yield blocks whose text still has placeholders."""
        parts: list[str] = []
        attachments: list[Element] = []
        elements = list(_find_elements(container, ("p", "tr", "altChunk")))
        for index, element in enumerate(elements, 1):
            if element.tag == "altChunk":
                yield mark_skipped("[Embedded document]")
            elif element.tag == "tr":
                yield from self._read_row(element)
            else:
                self._read_inline(element, parts, attachments)
                has_next = index < len(elements) and elements[index].tag == "p"
                if has_next and _joins_next_paragraph(element):
                    continue
                yield from self._format_paragraph(element, "".join(parts))
                for attachment in attachments:
                    for block in self._read_container(attachment):
                        is_read = self._reads_all or attachment.tag == "txbxContent"
                        yield block if is_read else mark_skipped(self._table.resolve(block.text)[0])
                parts, attachments = [], []

    def _read_row(self, row: Element) -> Iterator[TextBlock]:
        if row.find("trPr/del") is not None:
            return
        cells = [list(self._read_container(cell)) for cell in _find_elements(row, ("tc",))]
        blocks = [block for cell in cells for block in cell]
        spoken = [[block for block in cell if not block.substitutions] for cell in cells]
        if any(len(cell) > 1 for cell in spoken) or len(cells) == 1:  # a layout table
            yield from blocks
            return
        if text := "\t".join(cell[0].text for cell in spoken if cell):
            yield TextBlock("row", text)
        yield from (block for block in blocks if block.substitutions)

    def _format_paragraph(self, paragraph: Element, text: str) -> Iterator[TextBlock]:
        properties = self._styles.resolve_properties(paragraph.find("pPr"))
        lines = [line for each in text.split("\n") if (line := " ".join(each.split()))]
        is_item = properties.get("numId", "0") != "0"
        marker = ""
        if is_item:
            list_level = parse_integer(properties.get("ilvl", ""), 0)
            marker = self._numbering.format_next_marker(
                properties["numId"], list_level, self._table
            )
        if not lines:
            return
        lines[0] = marker + lines[0]
        name = properties.get("name", "")
        level = parse_integer(properties.get("outlineLvl", ""), _BODY_OUTLINE_LEVEL)
        if level < _BODY_OUTLINE_LEVEL:
            yield TextBlock("heading", " ".join(lines), min(level + 1, 6))
        elif name in ("source code", "sourcecode"):
            yield TextBlock("code", text)
        elif not name.startswith("toc") and len(lines) == 1 and is_chapter_heading(lines[0]):
            yield TextBlock("heading", lines[0], CHAPTER_LEVEL)
        else:
            kind = "item" if is_item else "quote" if "quot" in name else "paragraph"
            for index, line in enumerate(lines, 1):
                yield TextBlock(kind if is_item or index == len(lines) else "line", line)

    def _read_inline(self, parent: Element, parts: list[str], attachments: list[Element]) -> None:
        """Append text to `parts`, and text boxes and referenced notes to `attachments`."""
        for element in parent:
            tag = element.tag
            if tag == "t":
                parts.append((element.text or "").translate(_TEXT_REPLACEMENTS))
            elif tag in _CHARACTERS:
                parts.append(_CHARACTERS[tag])
            elif tag == "sym":
                parts.append(_convert_symbol(element))
            elif tag == "docPr":
                # Word appends a disclaimer to generated descriptions, after a blank line.
                description = element.get("descr", "").partition("\n\n")[0]
                if not re.search(r"\.\w{3,4}$", description):
                    parts.append(
                        f"\n{description.translate(_TEXT_REPLACEMENTS)}\n" * bool(description)
                    )
            elif tag == "oMath":
                written = "".join(each.text or "" for each in _find_elements(element, ("t",)))
                if written := written.translate(_TEXT_REPLACEMENTS).strip():
                    reading = read_mathml(f"<math>{convert_equation(element)}</math>")
                    parts.append(self._table.add(written, reading and f" {reading} "))
            elif tag == "txbxContent":
                attachments.append(element)
            elif tag.endswith("Reference"):  # each note is read once, so references cannot cycle
                if (note := self._notes.pop((tag, get_attribute(element, "id")), None)) is not None:
                    attachments.append(note)
                    for nested in list(note.iter()):
                        nested.tag = nested.tag.removesuffix("Reference")
            elif tag not in _OMITTED:
                run = element.find("rPr") if tag == "r" else None
                properties, start = self._styles.resolve_properties(run), len(parts)
                if properties.get("vanish", "0") in _FALSE_VALUES:
                    self._read_inline(element, parts, attachments)
                if script := _SCRIPTS.get(properties.get("vertAlign", "")):
                    replace_script(script, parts, start, self._table, is_nested=False)


def _find_elements(parent: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """Yield the outermost descendants with one of `tags`, in document order."""
    stack = list(reversed(parent))
    while stack:
        element = stack.pop()
        if element.tag in tags:
            yield element
        elif element.tag not in _OMITTED:
            stack += reversed(element)


def _joins_next_paragraph(paragraph: Element) -> bool:
    """Whether `paragraph` is a drop cap, or its paragraph mark is a tracked deletion."""
    if get_attribute(paragraph.find("pPr/framePr"), "dropCap") in ("drop", "margin"):
        return True
    return any(paragraph.find(f"pPr/rPr/{tag}") is not None for tag in ("del", "moveFrom"))


def _convert_symbol(element: Element) -> str:
    """Map the Symbol font's Greek letters and operators. Other glyphs become U+FFFD."""
    code = get_attribute(element, "char")[-2:].upper()
    symbols = _SYMBOL_FONT if get_attribute(element, "font") == "Symbol" else {}
    return symbols.get(code, "\ufffd")
