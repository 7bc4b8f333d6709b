"""Writes small PDF files without pypdf, so that the writer is independent of the reader."""

FONTS = "/F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"


def draw_text(text, x=72, y=700, size=10):
    escaped = text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /F1 {size} Tf {x} {y} Td ({escaped}) Tj ET\n"


def draw_lines(lines, x=72, y=700, size=10):
    return [draw_text(line, x, y - 1.2 * size * index, size) for index, line in enumerate(lines)]


def _format_stream(content, entries=""):
    return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"


def build_pdf(pages, outline=(), title="", form=""):
    """`pages` has lists of operators, and `outline` has (title, page_index, top) entries.

    The XObject /Image is one pixel, and /Form has the content `form`.
    """
    page_ids = [7 + 2 * index for index in range(len(pages))]
    first_id = 7 + 2 * len(pages)
    resources = f"/Resources << /Font << {FONTS} >> /XObject << /Image 5 0 R /Form 6 0 R >> >>"
    media_box = "/MediaBox [0 0 612 792]"
    kids = " ".join(f"{page_id} 0 R" for page_id in page_ids)
    objects = [
        "<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] {media_box} {resources} >>",
        f"<< /First {first_id} 0 R >>" if outline else "<< >>",
        f"<< /Title ({title}) /Author (Ann Author) >>",
        _format_stream("0", "/Subtype /Image /Width 1 /Height 1 /BitsPerComponent 8"),
        _format_stream(form, "/Subtype /Form /BBox [0 0 612 792] /Matrix [1 0 0 1 0 -100]"),
    ]
    for page_id, page in zip(page_ids, pages, strict=True):
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {page_id + 1} 0 R >>")
        objects.append(_format_stream("".join(page)))
    for index, (name, page_index, top) in enumerate(outline, 1):
        link = f"/Next {first_id + index} 0 R" if index < len(outline) else ""
        destination = f"[{page_ids[page_index]} 0 R /XYZ 0 {top} 0]"
        objects.append(f"<< /Title ({name}) /Dest {destination} {link} >>")
    data, table = bytearray(b"%PDF-1.4\n"), "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{body}\nendobj\n".encode("cp1252", "replace")
    size = len(objects) + 1
    trailer = (
        f"trailer\n<< /Size {size} /Root 1 0 R /Info 4 0 R >>\nstartxref\n{len(data)}\n%%EOF\n"
    )
    return bytes(data) + f"xref\n0 {size}\n{table}{trailer}".encode()
