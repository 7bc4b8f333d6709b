"""Writes small DOCX files."""

from documents.support import archive

STYLES = """
<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="Custom"><w:name w:val="Custom"/><w:basedOn w:val="berschrift1"/></w:style>
<w:style w:styleId="Cycle"><w:basedOn w:val="Cycle"/></w:style>"""
NUMBERING = """
<w:abstractNum w:abstractNumId="0">
  <w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
  <w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%2)"/></w:lvl>
  <w:lvl w:ilvl="2"><w:numFmt w:val="bullet"/><w:lvlText w:val="o"/></w:lvl>
</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="0"/>
  <w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>"""


def build_run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def build_paragraph(content, properties=""):
    """`content` is markup if it starts with "<", or else the text of one run."""
    runs = content if content.startswith("<") else build_run(content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def build_docx(body, **parts):
    """`parts` has the content of related parts, by relationship type."""
    parts = {"styles": STYLES, "numbering": NUMBERING} | parts
    links = "".join(f'<Relationship Type="x/{name}" Target="{name}.xml"/>' for name in parts)
    return archive(
        {
            "word/document.xml": f"<w:document><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/{name}.xml": f"<w:root>{xml}</w:root>" for name, xml in parts.items()},
        }
    )
