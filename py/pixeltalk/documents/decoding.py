"""Decodes the bytes of text files."""

import io

from pixeltalk.documents.limits import MAX_TEXT_BYTES, check_size
from pixeltalk.documents.unsupported import reject_unsupported_format
from pixeltalk.errors import InputError
from pixeltalk.text.registry import get_language

_UNICODE_ENCODINGS = (
    *("utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)
# Browsers decode these declarations as their Windows supersets.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "shift_jis_2004": "cp932",
    "euc_kr": "cp949",
}


def decode(data: bytes, lang: str = "en") -> str:
    """Decode a file whose text is in the language `lang`, and normalise its line ends to LF."""
    reject_unsupported_format(data)
    check_size("the file", len(data), MAX_TEXT_BYTES)
    import chardet
    from chardet.pipeline.markup import iter_declarations

    # chardet ignores a declared encoding that is not among the candidates.
    declared = next((each.encoding for each in iter_declarations(data) if each.encoding), None)
    if declared:
        encodings = [_SUPERSETS.get(declared, declared)]
    else:
        encodings = list(get_language(lang).legacy_encodings)
    result = chardet.detect(
        data,
        include_encodings={*_UNICODE_ENCODINGS, *encodings},
        max_bytes=len(data) + 1,
        prefer_superset=True,
        no_match_encoding=encodings[0] if declared else "utf-8",
    )
    if not result["encoding"]:
        raise InputError(
            f"the file is not text: it holds {result['mime_type']} data;"
            " export its text, or run text recognition (OCR) on an image"
        )
    return io.TextIOWrapper(io.BytesIO(data), result["encoding"], errors="replace").read()
