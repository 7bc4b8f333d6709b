"""Formats whose parsers are in bundles of their own."""

from documents.sample_docx import build_docx, build_paragraph
from documents.sample_pdf import build_pdf, draw_lines


def test_pdf_and_docx_load_on_first_use_and_then_open_offline(new_app, start_server, site):
    server = start_server(site)
    new_app.page.goto(server.url)
    new_app.expect_text("Ready offline")

    pdf = build_pdf([draw_lines(["Alice ran an experi-", "ment."])], title="Results")
    new_app.open_book("paper.pdf", pdf, "Results")
    new_app.start_speaking()
    new_app.wait_for_highlight("Alice ran an experiment", kind="sentence")
    new_app.open_book("letter.docx", build_docx(build_paragraph("Bruno wrote back.")), "letter")
    new_app.expect_text("Bruno wrote back.")
    server.stop()
    new_app.page.reload()
    new_app.expect_text("Bruno wrote back.")
    new_app.choose_file("scan.pdf", build_pdf([["/Image Do"]]))
    new_app.expect_alert("OCR")
