"""PDF and DOCX files."""

import random

from documents.sample_docx import NUMBERING, STYLES, build_docx
from documents.sample_pdf import build_pdf, draw_lines, draw_text
from fuzz import fragments
from fuzz.mutators import generate_text, mutate_bytes
from fuzz.runner import Target
from fuzz.targets.text import check_document
from pixeltalk.documents import open_document

PDF_OPERATORS = [
    *("BT ", "ET ", "q ", "Q ", "T* ", "12 TL ", "/F1 10 Tf ", "/F1 6 Tf ", "/F1 0 Tf ", "3 Ts "),
    *(
        "/F9 -30 Tf ",
        "0 -12 Td ",
        "200 0 Td ",
        "-200 -12 TD ",
        "0 Tz ",
        "9 Tc ",
        "0 1 -1 0 0 0 cm ",
    ),
    *("1 0 0 1 72 760 Tm ", "99999999 0 0 99999999 0 0 cm ", "/Form Do ", "/Image Do ", "EMC "),
    *("/Artifact << /Type /Pagination >> BDC ", "(a line of ordinary words that wraps) Tj "),
    *("(hyphen-) ' ", "(1) Tj ", "( ) Tj ", "(\\255) Tj ", "(\\225) Tj ", "(......) Tj "),
    *("[(A) -900 (b.) 900 (\\264) 300 (e)] TJ ", '1 2 (Text.) " ', "<0001> Tj "),
]
DOCX_ELEMENTS = [
    *("p", "p", "p", "r", "r", "tr", "tc", "ins", "del", "txbxContent", "oMath", "f", "d", "e"),
    *("rad", "nary", "sSup", "sup", "acc", "m", "mr", "eqArr", "altChunk"),
]
DOCX_LEAVES = [
    *(
        "<t>Word</t>",
        "<t> 2 </t>",
        "<t>$x$</t>",
        "<t>\ufdd09\ufdd1</t>",
        "<br/>",
        "<tab/>",
        "<sym/>",
    ),
    *('<footnoteReference id="1"/>', '<docPr descr="A cat"/>', "<pPr><rPr><del/></rPr></pPr>"),
    *('<pPr><pStyle val="Custom"/></pPr>', '<pPr><pStyle val="SourceCode"/></pPr>'),
    *('<pPr><numPr><numId val="1"/><ilvl val="1"/></numPr></pPr>', "<p><r><t>Text</t></r></p>"),
    '<r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r>',
]


def _generate_pdf_page(rng):
    operators = ["BT /F1 10 Tf 72 700 Td ", *rng.choices(PDF_OPERATORS, k=rng.randint(0, 30))]
    for _ in range(rng.randint(0, 3)):
        lines = [generate_text(rng, fragments.PROSE, 8) for _ in range(rng.randint(1, 4))]
        position = rng.choice([72, 320]), rng.choice([760, 700, 60])
        operators += draw_lines(lines, *position, rng.choice([7, 10, 10, 18]))
    return operators


def _generate_pdf(rng):
    pages = [_generate_pdf_page(rng) for _ in range(rng.randint(1, 3))]
    data = build_pdf(pages, [("One", 0, 700)], "Title", draw_text("Form") + "/Form Do")
    return mutate_bytes(rng, data, [b"obj", b"xref", b"/Font"]) if rng.random() < 0.4 else data


def _generate_docx_markup(rng, depth):
    if not depth or rng.random() < 0.3:
        return rng.choice(DOCX_LEAVES)
    tag = rng.choice(DOCX_ELEMENTS)
    content = "".join(_generate_docx_markup(rng, depth - 1) for _ in range(rng.randint(0, 4)))
    return f"<{tag}>{content}</{tag}>"


def _generate_docx(rng):
    body, note = (f"<p>{_generate_docx_markup(rng, 4)}</p>" for _ in range(2))
    value = rng.choice(["0", "1", "-1", "9" * 30, "", "%9", "upperRoman"])
    data = build_docx(
        body + _generate_docx_markup(rng, 5),
        footnotes=f'<footnote id="1">{note}</footnote>',
        numbering=NUMBERING.replace(f'"{rng.choice(["0", "7", "%2)"])}"', f'"{value}"'),
        styles=STYLES,
    )
    return mutate_bytes(rng, data, [b"PK\1\2", b"PK\3\4"]) if rng.random() < 0.2 else data


def _create_check(name):
    def check(data):
        content = random.Random(len(data)).choice(["article", "all"])
        check_document(open_document(data, name, content=content))

    return check


TARGETS = {
    "pdf": Target(_generate_pdf, _create_check("a.pdf"), 60),
    "docx": Target(_generate_docx, _create_check("a.docx"), 100),
}
