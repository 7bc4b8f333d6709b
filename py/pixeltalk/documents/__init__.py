"""Text, Markdown, HTML, EPUB, PDF, DOCX and SSML to runs of text and pauses, with offsets."""

from pixeltalk.documents.decoding import decode
from pixeltalk.documents.document import CONTENTS, Content, Cover, Document
from pixeltalk.documents.event_builder import Block
from pixeltalk.documents.files import open_document
from pixeltalk.documents.limits import MAX_FILE_BYTES
from pixeltalk.documents.outline import Chapter
from pixeltalk.documents.parsing import Scanner, parse

__all__ = [
    "CONTENTS",
    "MAX_FILE_BYTES",
    "Block",
    "Chapter",
    "Content",
    "Cover",
    "Document",
    "Scanner",
    "decode",
    "open_document",
    "parse",
]
