"""Generated EPUB files."""

import io
import zipfile
from html import escape


def build_epub(title, chapters):
    names = [f"c{index}" for index in range(len(chapters))]
    links = "".join(
        f'<li><a href="{name}.xhtml">{escape(heading)}</a></li>'
        for name, heading in zip(names, chapters, strict=True)
    )
    page = (
        '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">'
        "<head><title/></head><body>{}</body></html>"
    )
    item = '<item id="{0}" href="{0}.xhtml" media-type="application/xhtml+xml" {1}/>'
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": (
            '<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
            '<rootfiles><rootfile full-path="book.opf"'
            ' media-type="application/oebps-package+xml"/></rootfiles></container>'
        ),
        "book.opf": (
            '<package xmlns="http://www.idpf.org/2007/opf" version="3.0">'
            '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">'
            f"<dc:title>{escape(title)}</dc:title></metadata><manifest>"
            + item.format("nav", 'properties="nav"')
            + "".join(item.format(name, "") for name in names)
            + "</manifest><spine>"
            + "".join(f'<itemref idref="{name}"/>' for name in names)
            + "</spine></package>"
        ),
        "nav.xhtml": page.format(f'<nav epub:type="toc"><ol>{links}</ol></nav>'),
    }
    for name, (heading, paragraphs) in zip(names, chapters.items(), strict=True):
        body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
        files[f"{name}.xhtml"] = page.format(f"<h1>{escape(heading)}</h1>{body}")
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as book:
        for name, text in files.items():
            book.writestr(zipfile.ZipInfo(name), text)
    return archive.getvalue()


def build_novel(paragraph_count):
    """Return three chapters of `paragraph_count` paragraphs, with distinguishable sentences."""
    filler = "The road went on past the mill and over the hill, and nobody thought to ask why. " * 4
    return build_epub(
        "The Long Road",
        {
            heading: [
                opening,
                *(
                    f"Milestone {heading[0]}{n} stood here. {filler}"
                    for n in range(paragraph_count)
                ),
            ]
            for heading, opening in {
                "Apples": "Alice woke up early. Bruno was still asleep. Clara made the tea.",
                "Bridges": "Dmitri crossed the river. Elena followed him at dusk.",
                "Candles": "Farid lit the lamp. Greta closed the door.",
            }.items()
        },
    )


NOVEL = build_novel(300)  # 300 KB of text
SHORT_NOVEL = build_novel(10)  # for tests that do not depend on the length: parsing is slow
