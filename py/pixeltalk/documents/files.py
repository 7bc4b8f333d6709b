"""Files to documents."""

from pixeltalk.documents.decoding import decode
from pixeltalk.documents.document import Content, Document, resolve_content
from pixeltalk.documents.limits import MAX_FILE_BYTES, check_size
from pixeltalk.documents.parsing import is_ssml_document, parse
from pixeltalk.documents.registry import detect_format


def open_document(
    data: bytes,
    name: str = "",
    format: str | None = None,
    lang: str = "en",
    content: Content | None = None,
) -> Document:
    """Unless `format` is given, the extension of `name` says what the file is.

    `lang` selects the candidate encodings of a file that is not Unicode and declares none.
    """
    check_size("the file", len(data), MAX_FILE_BYTES)
    content = resolve_content(content)
    spec = detect_format(data, name, format)
    if spec and spec.is_binary:
        return spec.load_document(data, lang, content)
    text = decode(data, lang)
    if not format and is_ssml_document(text):
        return parse(text, "ssml")
    return parse(text, spec.name if spec else None, content)
