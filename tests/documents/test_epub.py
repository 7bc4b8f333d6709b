import random
import zipfile

import pytest

from documents.sample_book import PACKAGE, READING, book
from documents.support import script
from pixeltalk.documents import open_document
from pixeltalk.errors import InputError, LimitError
from pixeltalk.text.events import Skipped


def encryption(path):
    listing = f'<encryption><e:CipherReference URI="{path}"/></encryption>'
    return {"META-INF/encryption.xml": listing}


@pytest.mark.parametrize("name", ["a.epub", "A.EPUB", ""])
def test_the_spine_gives_the_order(name):
    document = open_document(book(), name)
    assert (document.title, script(document.events())) == ("Salt & Sea", READING)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, {"First part": "One", "Late": "End"}),
        ({"book/text/nav.xhtml": None}, {"I": "One", "II": "Two"}),
        ({"book/text/nav.xhtml": None, "book/toc.ncx": "<ncx>&"}, {"One": "One", "Two": "Two"}),
    ],
    ids=["epub3", "epub2", "headings"],
)
def test_chapters(changes, expected):
    document = open_document(book(changes))
    starts = {title: script(document.events(start))[:3] for title, start in document.chapters}
    assert starts == expected


def test_later_files_are_not_read_until_they_are_reached():
    document = open_document(book({"book/text/part two.xhtml": bytes(range(256))}))
    assert next(document.events()).text == "One"
    with pytest.raises(InputError, match="part two"):
        list(document.events())


def test_obfuscated_fonts_are_not_drm():
    assert script(open_document(book(encryption("book/font.otf"))).events()) == READING


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (book(encryption("book/text/part%20two.xhtml")), "DRM"),
        (book()[:-200], "ZIP"),
        (b"Plain text.", "ZIP"),
        (book({"META-INF/container.xml": None}), "container.xml"),
        (book({"book/text/One.xhtml": None}), "one.xhtml"),
        (book({"book/package.opf": "<package/>"}), "no text"),
        (book({"book/package.opf": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "entities"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_book_that_cannot_be_read_is_refused_at_once(data, cause):
    with pytest.raises(InputError, match=cause):
        open_document(data, "a.epub")


def test_the_inflated_size_is_limited():
    page = b" " * 26_000_000
    with pytest.raises(LimitError, match="inflated"):
        open_document(book({"book/cover.xhtml": page, "book/text/One.xhtml": page}))


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_damage_gives_the_text_or_a_clear_error(compression):
    rng, whole = random.Random(1), book(compression=compression)
    for _ in range(60):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            document = open_document(bytes(data), "a.epub")
            assert script(document.events()) == READING
            assert document.chapters
        except InputError as error:
            assert "\n" not in str(error)


def test_path_length_is_limited():
    package = PACKAGE.replace("cover.xhtml", "a/" * 600)
    with pytest.raises(LimitError, match="path longer"):
        open_document(book({"book/package.opf": package}))


def test_nested_links_do_not_multiply_their_text():
    nav = "<nav>" + '<a href="one.xhtml">' * 500 + "Inner" + "</a>" * 500 + "</nav>"
    assert open_document(book({"book/text/nav.xhtml": nav})).chapters == [("Inner", 0)]


@pytest.mark.parametrize(
    "attributes",
    [
        'media-type="image/png"',
        'media-type="application/json"',
        'media-type="application/dtc+xml"',
        'media-type="application/xhtml+xml" properties="scripted"',
    ],
)
def test_a_spine_item_is_replaced_by_its_manifest_fallback(attributes):
    items = f"""<item id="x" href="x.bin" {attributes} fallback="y"/>
    <item id="y" href="y.psd" media-type="image/psd" fallback="a"/></manifest>"""
    package = PACKAGE.replace("</manifest>", items).replace('idref="a"', 'idref="x"')
    navigation = '<nav><a href="../x.bin">Fallback</a></nav>'
    changes = {"book/package.opf": package, "book/x.bin": "no", "book/text/nav.xhtml": navigation}
    document = open_document(book(changes))
    assert script(document.events()) == READING
    assert document.chapters == [("Fallback", 0)]


def test_a_fallback_cycle_without_text_is_reported():
    item = '<item id="x" href="x.png" media-type="image/png" fallback="x"/></manifest>'
    package = PACKAGE.replace("</manifest>", item).replace('idref="cover"', 'idref="x"')
    events = list(open_document(book({"book/package.opf": package})).events())
    assert script(events) == READING
    assert [event.text for event in events if isinstance(event, Skipped)] == ["x.png"]
