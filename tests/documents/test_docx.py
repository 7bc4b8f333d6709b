import pytest

from documents.sample_docx import build_docx, build_paragraph, build_run
from documents.support import archive, get_blocks, script
from pixeltalk.documents import open_document
from pixeltalk.errors import InputError, LimitError
from pixeltalk.text.events import Skipped


def read_docx(body, content=None, **parts):
    return script(open_document(build_docx(body, **parts), content=content).events())


def build_item(text, level=0, list_id=1):
    numbering = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return build_paragraph(text, numbering)


def build_row(*cells, properties=""):
    content = "".join(f"<w:tc>{build_paragraph(cell)}</w:tc>" for cell in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{content}</w:tr>"


def test_localized_and_inherited_heading_styles_give_chapters():
    styles = {"One": "berschrift1", "Text": "Cycle", "Two": "Custom"}
    body = "".join(build_paragraph(k, f'<w:pStyle w:val="{v}"/>') for k, v in styles.items())
    assert open_document(build_docx(body)).chapters == [("One", 0), ("Two", 11)]


def test_list_numbers_continue_nest_and_restart():
    items = [("A",), ("B", 1), ("C", 2), ("D", 1), ("E",), ("F", 1), ("G", 0, 2), ("H", 0, 2)]
    document = open_document(build_docx("".join(build_item(*item) for item in items)))
    expected = ["1. A", "a. B", "C", "b. D", "2. E", "a. F", "7. G", "8. H"]
    assert get_blocks(document) == [("item", text) for text in expected]


def test_tracked_changes_are_accepted():
    runs = f"<w:del>{build_run('old')}</w:del><w:ins>{build_run('New ')}</w:ins>"
    moved = f"<w:moveFrom>{build_run('here')}</w:moveFrom><w:moveTo>{build_run('text')}</w:moveTo>"
    rows = build_row("Gone", properties="<w:del/>") + build_row("Tea", "Milk")
    body = build_paragraph(runs, "<w:rPr><w:del/></w:rPr>") + build_paragraph(moved)
    assert read_docx(f"{body}<w:tbl>{rows}</w:tbl>") == "New text / Tea, Milk"


def test_field_codes_hidden_text_and_fallbacks_are_omitted():
    box = f"<w:txbxContent>{build_paragraph('Box')}</w:txbxContent>"
    runs = (
        "<w:r><w:instrText>HYPERLINK x</w:instrText></w:r>"
        + build_run("Hidden", "<w:vanish/>")
        + build_run("Shown", '<w:vanish w:val="0"/>')
        + f"<w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>"
    )
    assert read_docx(build_paragraph(runs)) == "Shown / Box"


def test_a_drop_cap_joins_its_word():
    body = build_paragraph("O", '<w:framePr w:dropCap="drop"/>') + build_paragraph("nce.")
    assert read_docx(body) == "Once."


def test_notes_are_skipped_unless_content_is_all():
    reference = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    note = build_paragraph(build_run("A note.") + reference)
    parts = {"footnotes": f'<w:footnote w:id="2">{note}</w:footnote>'}
    parts["header"] = build_paragraph("Head")
    body = build_paragraph(build_run("Text.") + reference)
    events = list(open_document(build_docx(body, **parts)).events())
    assert script(events) == "Text."
    assert [event.text for event in events if isinstance(event, Skipped)] == ["A note."]
    assert read_docx(body, "all", **parts) == "Head / Text. / A note."


def test_equations_and_superscripts_are_read():
    power = "<m:sSup><m:e><m:t>x</m:t></m:e><m:sup><m:t>2</m:t></m:sup></m:sSup>"
    assert read_docx(build_paragraph(f"<m:oMath>{power}</m:oMath>")).lower() == "x squared"
    runs = build_run("x") + build_run("2", '<w:vertAlign w:val="superscript"/>')
    assert read_docx(build_paragraph(runs)) == "x squared"


def test_nesting_is_read_up_to_the_limit():
    assert read_docx(build_paragraph("<a>" * 500 + build_run("Deep") + "</a>" * 500)) == "Deep"
    opening, closing = "<w:tr><w:tc>" * 250, "</w:tc></w:tr>" * 250
    assert read_docx(opening + build_paragraph("Deep") + closing) == "Deep"
    with pytest.raises(LimitError, match="nested"):
        read_docx("<a>" * 600 + "</a>" * 600)


COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


@pytest.mark.parametrize("name", ["a.txt", "a.docx", ""])
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (rb"{\rtf1\ansi Hello}", "RTF.*save it as DOCX"),
        (COMPOUND_FILE, r"\.doc.*save it as DOCX"),
        (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "password"),
        (archive({"mimetype": "application/vnd.oasis.opendocument.text"}), r"\.odt.*DOCX"),
        (bytes(60) + b"BOOKMOBI", r"\.mobi.*EPUB"),
        (archive({"ppt/presentation.xml": ""}), "PowerPoint.*PDF"),
    ],
    ids=["rtf", "doc", "encrypted", "odt", "mobi", "pptx"],
)
def test_unsupported_formats_get_conversion_advice(data, message, name):
    with pytest.raises(InputError, match=message):
        open_document(data, name)
