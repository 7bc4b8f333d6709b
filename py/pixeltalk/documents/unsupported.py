"""Recognizes document formats that are not read, and says how to convert them."""

import re

from pixeltalk.errors import InputError

_SAVE_AS_DOCX = "open it in a word processor and save it as DOCX"
_CONVERT_TO_EPUB = "convert it to EPUB, with Calibre for example"
_EXPORT_AS_PDF = "export it as PDF"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_OPEN_DOCUMENT = rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis\.opendocument\."
_SIGNATURES = (
    (rb"(?:\xef\xbb\xbf)?\s*\{\\rtf\d", "RTF", _SAVE_AS_DOCX),
    (_COMPOUND_FILE, "a legacy Office file (.doc, .ppt or .xls)", "save it as DOCX or PDF"),
    (_OPEN_DOCUMENT + b"text", "OpenDocument text (.odt)", _SAVE_AS_DOCX),
    (_OPEN_DOCUMENT, "an OpenDocument file", _EXPORT_AS_PDF),
    (
        rb"<\?xml.{,200}<(?:office:document|w:wordDocument|\?mso-application)",
        "office XML",
        _SAVE_AS_DOCX,
    ),
    (rb"\xffWPC", "a WordPerfect document", _SAVE_AS_DOCX),
    (rb".{60}(?:BOOKMOBI|TEXtREAd)|\xeaDRMION", "a Kindle book (.mobi or .azw)", _CONVERT_TO_EPUB),
    (rb"(?:\xef\xbb\xbf)?<\?xml.{,200}<FictionBook", "a FictionBook (.fb2)", _CONVERT_TO_EPUB),
    (rb"AT&TFORM", "DjVu", _EXPORT_AS_PDF),
    (rb"%!PS", "PostScript", _EXPORT_AS_PDF),
)
_ZIP_MEMBERS = (
    (b"ppt/presentation.xml", "a PowerPoint presentation"),
    (b"xl/workbook.xml", "an Excel workbook"),
    (b"Index/Document.iwa", "a Pages, Keynote or Numbers file"),
)


def reject_unsupported_format(data: bytes) -> None:
    """Raise InputError if `data` has the signature of a known, unsupported format."""
    if data.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError("the Office file is protected by a password: save a copy without one")
    matches = [entry[1:] for entry in _SIGNATURES if re.match(entry[0], data[:1024], re.DOTALL)]
    if data.startswith(b"PK\3\4"):
        matches += [(name, _EXPORT_AS_PDF) for path, name in _ZIP_MEMBERS if path in data[-65536:]]
    for name, advice in matches:
        raise InputError(f"the file is {name}, which is not supported: {advice}")
