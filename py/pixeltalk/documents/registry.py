"""The document formats. A new format is one module and one entry in `FORMATS`."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple, cast

from pixeltalk.bundles import Bundle
from pixeltalk.documents.document import Document
from pixeltalk.errors import OptionError

_PYPDF = "pypdf==7.5.0", "4a2d8a663b2b8f05249e87b4081881b469dd63a2b070a5552b8d37ba5eae817e"


class FormatSpec(NamedTuple):
    name: str
    suffixes: tuple[str, ...]  # lower case, with the dot
    loader: str  # "module:callable"; takes `(text)`, or `(data, lang, content)` if `is_binary`
    is_binary: bool = False
    is_incremental: bool = False  # `Scanner` emits its events before the end of the input
    takes_content: bool = False  # a text format whose loader takes `(text, content)`
    has_signature: Callable[[bytes], bool] | None = None  # a match overrides name and `format`
    bundle: Bundle | None = None  # installed before `load_document`; None is always installed

    def load_document(self, *arguments: str | bytes) -> Document:
        """Import the loader, and call it with `arguments`."""
        module, _, attribute = self.loader.partition(":")
        load = getattr(import_module(f"pixeltalk.documents.{module}"), attribute)
        return cast("Document", load(*arguments))


FORMATS = {
    spec.name: spec
    for spec in (
        FormatSpec("text", (".txt", ".text"), "markdown.document:parse_text", is_incremental=True),
        FormatSpec(
            "markdown",
            (".md", ".markdown", ".mdown", ".mkd"),
            "markdown.document:parse_markdown",
            is_incremental=True,
        ),
        FormatSpec(
            "html", (".html", ".htm", ".xhtml"), "html.parser:parse_html", takes_content=True
        ),
        FormatSpec("ssml", (".ssml", ".xml"), "ssml:SsmlDocument"),
        FormatSpec(
            "epub",
            (".epub",),
            "epub:EpubDocument",
            is_binary=True,
            has_signature=lambda data: data[30:58] == b"mimetypeapplication/epub+zip",
        ),
        FormatSpec(
            "pdf",
            (".pdf",),
            "pdf.document:PdfDocument",
            is_binary=True,
            has_signature=lambda data: data.startswith(b"%PDF-"),
            bundle=Bundle("pdf", ("pixeltalk.documents.pdf",), wheels=(_PYPDF,)),
        ),
        FormatSpec(
            "docx",
            (".docx", ".docm", ".dotx"),
            "docx.document:DocxDocument",
            is_binary=True,
            # A ZIP archive's directory is at its end.
            has_signature=lambda data: data[:4] == b"PK\3\4" and b"word/document" in data[-65536:],
            bundle=Bundle("docx", ("pixeltalk.documents.docx",)),
        ),
    )
}


def get_format(format: str, *, allow_binary: bool = False) -> FormatSpec:
    names = [spec.name for spec in FORMATS.values() if allow_binary or not spec.is_binary]
    if format not in names:
        raise OptionError(f"unknown format {format!r}: use one of {', '.join(names)}")
    return FORMATS[format]


def detect_format(data: bytes, name: str = "", format: str | None = None) -> FormatSpec | None:
    """Select by signature, then `format`, then the suffix of `name`. None is light Markdown."""
    for spec in FORMATS.values():
        if spec.has_signature and spec.has_signature(data):
            return spec
    if format:
        return get_format(format, allow_binary=True)
    return next((spec for spec in FORMATS.values() if name.lower().endswith(spec.suffixes)), None)
