import io
from itertools import chain

import pytest

from documents.sample_pdf import build_pdf, draw_lines, draw_text
from documents.support import get_blocks, script
from pixeltalk.documents import open_document
from pixeltalk.errors import InputError, LimitError
from pixeltalk.text.events import Skipped

LEFT = ["The river ran past the old mill and", "under the bridge, where the water", "turned toward"]
RIGHT = ["the sea and slowed among the reeds", "until nobody could say which way", "it was going."]
NAMES = "Alice Bruno Clara Dmitri Elena Farid".split()


def read_pdf(pages, content=None, **options):
    return script(open_document(build_pdf(pages, **options), content=content).events())


def get_skipped(document):
    return [event.text for event in document.events() if isinstance(event, Skipped)]


@pytest.mark.parametrize("order", ["columns", "rows", "reversed"])
def test_columns_are_read_in_order_whatever_the_stream_order(order):
    left, right = draw_lines(LEFT), draw_lines(RIGHT, x=320)
    operators = {
        "columns": left + right,
        "rows": list(chain(*zip(left, right, strict=True))),
        "reversed": (left + right)[::-1],
    }[order]
    title = draw_text("A Title That Spans Both of the Columns", 150, 740, 18)
    expected = f"A Title That Spans Both of the Columns / {' '.join(LEFT + RIGHT)}"
    assert read_pdf([[*operators, title]]) == expected


def test_a_table_is_read_by_rows():
    rows = [("Name", "Town"), ("Alice", "Leeds"), ("Bruno", "Porto")]
    page = [
        draw_text(cell, 72 + 200 * column, 600 - 14 * row)
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
    ]
    assert read_pdf([page]) == "Name, Town / Alice, Leeds / Bruno, Porto"


def test_running_heads_and_page_numbers_are_omitted_unless_content_is_all():
    pages = [
        [
            draw_text("The Long Road" if index % 2 else f"Section {name} {index + 11}", y=750),
            draw_text(f"{name} walked on."),
            draw_text(f"Page {index + 1} of 6", 300, 40),
        ]
        for index, name in enumerate(NAMES)
    ]
    assert read_pdf(pages) == " / ".join(f"{name} walked on." for name in NAMES)
    assert "The Long Road / Page 2 of 6" in read_pdf(pages, "all")


def test_numbered_headings_are_not_running_heads():
    pages = [[draw_text(f"Chapter {n}", y=740), draw_text(f"{NAMES[n]} left.")] for n in (1, 2)]
    assert read_pdf(pages) == "Chapter 1 / Bruno left. / Chapter 2 / Clara left."


def test_words_are_rejoined_across_lines_pages_and_footnotes():
    first = draw_lines(["It was a remark-", "able and purple-", "spotted kind of experi-"])
    note = draw_text("1 See the appendix.", y=80, size=8)
    pages = [[*first, note, draw_text("1", 300, 40)], [draw_text("ment.")]]
    document = open_document(build_pdf(pages))
    expected = "It was a remarkable and purple-spotted kind of experiment."
    assert script(document.events()) == expected
    assert get_skipped(document) == ["1 See the appendix."]
    assert read_pdf(pages, "all").startswith(f"{expected} / 1 See the appendix.")


def test_headings_paragraphs_and_items_are_blocks():
    page = [draw_text("Rivers", y=730, size=18), *draw_lines([*LEFT[:2], "fell."])]
    page += draw_lines(["It rained.", "• Boots", "• Coats"], y=640)
    assert [kind for kind, _ in get_blocks(open_document(build_pdf([page])))] == [
        *("heading", "paragraph", "paragraph", "item", "item")
    ]


def test_kerning_word_gaps_and_form_matrices_are_applied():
    page = ["/Form Do BT /F1 10 Tf 72 650 Td [(W) 80 (ater) -280 (falls.)] TJ ET"]
    assert read_pdf([page], form=draw_text("Below.") + "/Form Do") == "Water falls. / Below."


def test_the_outline_gives_chapters():
    pages = [
        [draw_text("Alice left.")],
        [draw_text("Bruno left."), draw_text("Clara left.", y=400)],
    ]
    document = open_document(build_pdf(pages, [("One", 0, 792), ("Two", 1, 420)], "Departures"))
    assert document.chapters == [("One", 0), ("Two", document.text.index("Clara"))]
    assert (document.title, document.author) == ("Departures", "Ann Author")


def test_the_first_event_and_the_length_estimate_do_not_parse_later_pages(monkeypatch):
    from pixeltalk.documents.pdf.spans import SpanExtractor

    calls, extract_spans = [], SpanExtractor.extract_spans
    monkeypatch.setattr(
        SpanExtractor, "extract_spans", lambda *args: calls.append(1) or extract_spans(*args)
    )
    document = open_document(build_pdf([draw_lines(LEFT + RIGHT, y=500)] * 300))
    assert next(document.events()).text.startswith("The river")
    estimate = document.estimate_length()
    assert len(calls) < 10
    assert estimate == pytest.approx(len(document.text), rel=0.05)


def test_unreadable_pages_are_reported_and_the_rest_is_read():
    pages = [["/Image Do"], ["BT (a) (b) Td ET"], [], [draw_text("Text.")]]
    document = open_document(build_pdf(pages))
    assert script(document.events()) == "Text."
    assert get_skipped(document) == ["[Page 1: an image without text]", "[Page 2: damaged]"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (build_pdf([["/Image Do"]] * 2), "scan.*OCR"),
        (build_pdf([[]]), "no text"),
        (build_pdf([]), "no text"),
        (build_pdf([[draw_text("Text.")]])[:200], "damaged"),
        (b"<html>Sign in</html>", "not a PDF"),
    ],
    ids=["scan", "blank", "no-pages", "truncated", "html"],
)
def test_an_unreadable_file_names_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        open_document(data, "a.pdf")


@pytest.mark.native
@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-128", "AES-256"])
def test_only_a_user_password_prevents_reading(algorithm):
    from pypdf import PdfWriter

    def encrypt_pdf(password):
        writer = PdfWriter(clone_from=io.BytesIO(build_pdf([[draw_text("Text.")]])))
        writer.encrypt(password, "owner", algorithm=algorithm)
        writer.write(output := io.BytesIO())
        return output.getvalue()

    assert open_document(encrypt_pdf("")).text == "Text."
    with pytest.raises(InputError, match="password"):
        open_document(encrypt_pdf("secret"))


def test_repeated_forms_count_toward_the_page_limit(monkeypatch):
    monkeypatch.setattr("pixeltalk.documents.pdf.spans.MAX_PDF_PAGE_BYTES", 10_000)
    assert read_pdf([["/Form Do " * 10]], form=draw_text("Text."))
    with pytest.raises(LimitError, match="content of a PDF page"):
        read_pdf([["/Form Do " * 100]], form=draw_text("Text."))
