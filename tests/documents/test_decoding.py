import pytest

from documents.support import archive, script
from pixeltalk.documents import decode, open_document
from pixeltalk.errors import InputError, LimitError

TEXTS = ["It’s fine.", "café", "naïve", "£5", "Siobhán = shiv-AWN\nZoë = ZO-ee\n", "10–15°C", ""]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_is_the_same_however_it_was_saved(encoding, line_end):
    for text in TEXTS:
        assert decode(text.replace("\n", line_end).encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_utf16_in_either_byte_order(mark, encoding):
    assert decode(f"{mark}It’s a fine café.".encode(encoding)) == "It’s a fine café."


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_file(encoding):
    text = "Plain words. " * 30_000 + "café."
    assert decode(text.encode(encoding)) == text


def test_valid_utf8_overrides_a_stale_declaration():
    assert open_document("<meta charset=windows-1252><p>It’s".encode(), "a.html").text == "It’s"


@pytest.mark.parametrize("damage", [b"\xff", b"\x92", b"\xe2\x80"])
def test_damaged_bytes_in_declared_utf8_cost_only_themselves(damage):
    data = "<meta charset=utf-8>It’s a ".encode() + damage + " café.".encode()
    assert open_document(data, "a.html").text == "It’s a \ufffd café."


@pytest.mark.parametrize(
    ("name", "format", "expected"),
    [
        ("a.txt", None, "<s>*A*</s> / B"),
        ("a.b.MD", None, "A"),
        ("a.htm", None, "*A* B"),
        ("a.ssml", None, "*A* / B"),
        ("md", None, "A / B"),
        ("a.txt", "markdown", "A"),
    ],
)
def test_the_extension_names_the_format(name, format, expected):
    assert script(open_document(b"<s>*A*</s>\n\n    B", name, format).events()) == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.4\n1 0 obj\n", "PDF is damaged"),
        (b"\x89PNG\r\n\x1a\n" + bytes(20), "png"),
        (archive({"word/document.xml": "Hello"}), "DOCX.*not well-formed"),
        (bytes(range(256)), "not text"),
    ],
    ids=["pdf", "png", "docx", "unknown"],
)
def test_binary_files_are_named(data, cause):
    with pytest.raises(InputError, match=cause):
        open_document(data, "a.txt")


def test_a_huge_file_is_refused():
    with pytest.raises(LimitError):
        decode(bytes(50_000_001))


@pytest.mark.parametrize(
    ("text", "encoding", "lang"),
    [
        ("½ cup sugar\n¼ tsp salt\n¾ cup milk\n1½ cups flour\n½ tsp soda\n180°C", "cp1252", "en"),
        ("Привет, как дела? Всё хорошо.", "cp1251", "ru"),
        ("Właśnie idę do sklepu, żeby kupić trochę mąki i żółty ser.", "cp1250", "pl"),
        ("Καλημέρα, τι κάνεις;", "cp1253", "el"),
        ("Işık açık mı?", "cp1254", "tr"),
        ("こんにちは、元気ですか。", "cp932", "ja"),
        ("안녕하세요. 반갑습니다.", "cp949", "ko"),
        ("Ça a été très agréable, même à côté de la forêt.", "cp1252", "fr"),
    ],
    ids=range(8),
)
def test_the_language_selects_the_legacy_encodings(text, encoding, lang):
    assert open_document(text.encode(encoding), "a.txt", lang=lang).text == text


@pytest.mark.parametrize(
    "declaration",
    [
        "<meta charset={}>",
        '<META http-equiv="Content-Type" content="text/html; charset={}">',
        '<?xml version="1.0" encoding="{}"?>',
    ],
)
@pytest.mark.parametrize(
    ("text", "label", "encoding"),
    [
        ("Łódź", "windows-1250", "cp1250"),
        ("こんにちは①", "shift_jis", "cp932"),
        ("똠방각하", "euc-kr", "cp949"),
        ("Да", "koi8-r", "koi8-r"),
        ("€5", "iso-8859-15", "iso8859-15"),
        ("It’s", "iso-8859-1", "cp1252"),
    ],
)
def test_a_declared_encoding_overrides_the_language(declaration, text, label, encoding):
    data = f"{declaration.format(label)}<p>{text}".encode(encoding)
    assert {open_document(data, "a.html", lang=lang).text for lang in ("en", "el")} == {text}


@pytest.mark.parametrize("text", ["BM is a car.", "\x1b[1mBold\x1b[m", "The end.\x1a"])
def test_text_is_not_taken_for_a_binary_file(text):
    assert decode(text.encode()) == text


def test_damaged_utf8_that_is_invalid_in_the_legacy_encoding_is_utf8():
    assert decode("“It’s a ".encode() + b"\xff" + " café.”".encode()) == "“It’s a \ufffd café.”"
