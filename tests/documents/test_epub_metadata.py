import pytest

from documents.sample_book import PACKAGE, book
from pixeltalk.documents import open_document, parse


def open_book(metadata="", items="", guide="", files=()):
    package = PACKAGE.replace("</metadata>", f"{metadata}</metadata>")
    package = package.replace("</manifest>", f"{items}</manifest>{guide}")
    return open_document(book({"book/package.opf": package, **dict(files)}))


@pytest.mark.parametrize(
    ("metadata", "expected"),
    [
        ("", ""),
        ("<dc:creator> A\n B </dc:creator><dc:creator>C</dc:creator>", "A B, C"),
        ('<dc:creator opf:role="ill">A</dc:creator><dc:creator opf:role="aut">B</dc:creator>', "B"),
        (
            '<dc:creator>A</dc:creator><dc:creator id="t">B</dc:creator>'
            '<meta refines="#t" property="role">trl</meta>',
            "A",
        ),
        ('<dc:creator opf:role="edt">A</dc:creator>', "A"),
    ],
)
def test_author(metadata, expected):
    assert open_book(metadata).author == expected


@pytest.mark.parametrize(
    ("metadata", "attributes", "guide"),
    [
        ("", 'id="x" properties="svg cover-image"', ""),
        ('<meta name="cover" content="x"/>', 'id="x"', ""),
        (
            '<meta name="cover" content="a"/>',  # a page, not an image
            'id="x"',
            '<guide><reference type="cover" href="x%201.png"/></guide>',
        ),
        ("", 'id="Cover1"', ""),
    ],
    ids=["epub3", "epub2", "guide", "name"],
)
def test_cover(metadata, attributes, guide):
    items = f"""<item id="y" href="y.png" media-type="image/png"/>
    <item {attributes} href="x%201.png" media-type="image/png"/>"""
    files = {"book/x 1.png": b"cover", "book/y.png": b"other"}
    assert open_book(metadata, items, guide, files).cover == ("image/png", b"cover")


@pytest.mark.parametrize("size", [None, 20_000_001], ids=["missing", "oversized"])
def test_unusable_cover_is_none(size):
    items = '<item id="x" href="x.png" media-type="image/png" properties="cover-image"/>'
    assert open_book(items=items, files={"book/x.png": size and bytes(size)}).cover is None


def test_text_has_no_author_or_cover():
    assert (parse("Hi").author, parse("Hi").cover) == ("", None)
