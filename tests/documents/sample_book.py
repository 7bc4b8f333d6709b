"""A small EPUB, with both kinds of table of contents."""

from documents.support import archive

CONTAINER = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="book/package.opf"/></rootfiles></container>"""
PACKAGE = """<?xml version="1.0"?>
<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
<metadata><dc:title>Salt &amp; Sea</dc:title></metadata>
<manifest>
<item id="b" href="text/part%20two.xhtml" media-type="application/xhtml+xml"/>
<item id="a" href="text/one.xhtml" media-type="application/xhtml+xml"/>
<item id="cover" href="cover.xhtml" media-type="application/xhtml+xml"/>
<item id="nav" href="text/nav.xhtml" properties="nav" media-type="application/xhtml+xml"/>
<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>
</manifest>
<spine><itemref idref="cover"/><itemref idref="a"/><itemref idref="b"/></spine></package>"""
NAV = """<!DOCTYPE html><html><body>
<nav epub:type="landmarks"><a href="one.xhtml">Begin</a></nav>
<nav epub:type="toc"><ol><li><a href="../cover.xhtml"><b>First</b>&nbsp;part</a>
<ol><li><a href="part%20two.xhtml#late">Late</a></li></ol></li></ol></nav></body></html>"""
NCX = """<!DOCTYPE ncx PUBLIC "-//NISO//DTD ncx 2005-1//EN" "ncx-2005-1.dtd"><ncx><navMap>
<navPoint><navLabel><text>I</text></navLabel><content src="text/one.xhtml#gone"/>
<navPoint><navLabel><text>II</text></navLabel><content src="text/part%20two.xhtml"/></navPoint>
</navPoint></navMap></ncx>"""
FILES = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": CONTAINER,
    "book/package.opf": PACKAGE,
    "book/toc.ncx": NCX,
    "book/text/nav.xhtml": NAV,
    "book/cover.xhtml": '<html><body><img src="a.png" alt="Cover"/></body></html>',
    "book/text/part two.xhtml": '<h1>Two</h1><p>Café.</p><a id="late"/><p>End.</p>'.encode(
        "utf-16"
    ),
    "book/text/One.xhtml": "<head><title>no</title></head><h1>One</h1><p>It’s here.</p>",
}
READING = "One / It’s here. / Two / Café. / End."


def book(changes=(), **options):
    files = {name: data for name, data in (FILES | dict(changes)).items() if data is not None}
    return archive(files, **options)
