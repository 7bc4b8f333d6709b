import sys
from types import SimpleNamespace

import pytest

from pixeltalk.documents import open_document, parse
from pixeltalk.documents.registry import FORMATS, FormatSpec, detect_format
from pixeltalk.errors import OptionError


def test_one_module_and_one_entry_add_a_format(monkeypatch):
    spec = FormatSpec(
        "hex", (".hex",), "hex:load", is_binary=True, has_signature=lambda data: data[:1] == b"\0"
    )
    monkeypatch.setitem(FORMATS, "hex", spec)
    assert detect_format(b"\0") is spec  # detection does not import the module
    module = SimpleNamespace(load=lambda data, lang, content: parse(f"{lang} {data.hex()}"))
    monkeypatch.setitem(sys.modules, "pixeltalk.documents.hex", module)
    assert open_document(b"\0", "a.txt").text == "en 00"
    assert open_document(b"\1", "A.HEX", lang="de").text == "de 01"
    assert open_document(b"\2", format="hex").text == "en 02"
    with pytest.raises(OptionError, match="'hex'"):
        parse("text", "hex")
