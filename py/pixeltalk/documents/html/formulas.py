"""Formula elements in HTML: MathML, and the output of MediaWiki, KaTeX and MathJax.

A renderer emits one formula several times: as MathML, as LaTeX, and as glyphs or an image.
"""

import re
from collections import Counter
from html import escape

from pixeltalk.documents import math
from pixeltalk.documents.html.element_state import Attributes
from pixeltalk.documents.html.elements import BLOCKS, CELLS, VOID

_WRAPPER_CLASSES = frozenset("mwe-math-element katex katex-error".split())
_MATHJAX_CLASS = r"\bMathJax(?:_Preview|_Display|_CHTML|_SVG|_SVG_Display|_MathML)?\b|\bMJXc-"
_IMAGE_CLASS = r"\b(?:latex|tex|math|equation)(?:\b|_)"
_DELIMITED_LATEX = r"(?s)(?:\$\$?|\\[(\[])(.+?)(?:\$\$?|\\[)\]])"
_SCRIPT_OPERATORS = {"sup": "^", "sub": "_"}
_BOUNDARIES = (BLOCKS | CELLS) - {"div"}


def is_formula(tag: str, attributes: Attributes) -> bool:
    """Whether the start tag opens a formula."""
    classes = attributes.get("class", "")
    if tag == "img":
        alt = attributes.get("alt", "")
        is_latex = re.search(_IMAGE_CLASS, classes) and not re.search(r"[a-z]{4}", alt)
        return bool(alt and (is_latex or re.search(r"\\[a-z]{2,}[{_^ ]|[\^_]\{", alt)))
    if tag == "script":
        return attributes.get("type", "").startswith("math/tex")
    if tag in ("span", "div") and classes:
        names = set(classes.split())
        return bool(
            names & _WRAPPER_CLASSES
            or ("math" in names and names & {"inline", "display"})  # Pandoc
            or re.search(_MATHJAX_CLASS, classes)
        )
    return tag == "mjx-container" or tag.rpartition(":")[2] == "math"


class Formula:
    """Collects the parser's events inside a formula element."""

    def __init__(self, tag: str, attributes: Attributes) -> None:
        classes = attributes.get("class", "")
        self._is_script = tag == "script"
        # MathJax 2 emits a preview, the rendering and a script as siblings, in that order.
        self.is_preview = "MathJax_Preview" in classes
        self._is_mathjax = tag != "mjx-container" and bool(re.search(_MATHJAX_CLASS, classes))
        self._is_latex = self._is_script or self.is_preview or "math" in classes.split()
        self._root = tag
        self._open_counts: Counter[str] = Counter()
        self._math_depth = 0
        self._mathml: list[str] = []
        self._text: list[str] = []
        self._latex = self._label = ""

    @property
    def is_closed(self) -> bool:
        return not self._open_counts[self._root]

    def is_repeated_by(self, sibling: Formula) -> bool:
        """Whether the next element, `sibling`, is another form of this formula."""
        return self.is_preview or (self._is_mathjax and sibling._is_script)

    def add_start_tag(self, tag: str, attributes: Attributes) -> bool:
        """Return False if the tag lies outside the formula, whose end tag is then missing."""
        if tag in _BOUNDARIES:
            return False
        self._open_counts[tag] += tag not in VOID
        self._math_depth += tag.rpartition(":")[2] == "math"
        if self._math_depth:
            pairs = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
            self._mathml.append(f"<{tag}{pairs}>")
        elif tag in _SCRIPT_OPERATORS:
            self._text.append(_SCRIPT_OPERATORS[tag] + "{")
        latex = attributes.get("alttext") or attributes.get("alt") or attributes.get("data-latex")
        self._latex = self._latex or latex or ""
        self._label = self._label or attributes.get("aria-label", "")
        return True

    def add_end_tag(self, tag: str) -> bool:
        """Return False if the tag lies outside the formula, whose end tag is then missing."""
        if not self._open_counts[tag]:
            return tag not in BLOCKS and tag not in CELLS
        self._open_counts[tag] -= 1
        if self._math_depth:
            self._mathml.append(f"</{tag}>")
        elif tag in _SCRIPT_OPERATORS:
            self._text.append("}")
        self._math_depth -= tag.rpartition(":")[2] == "math"
        return True

    def add_text(self, text: str) -> None:
        self._text.append(text)
        if self._math_depth:
            self._mathml.append(escape(text))

    def read(self) -> tuple[str, str | None]:
        """Return the text to display, and its reading or None if the formula is unreadable."""
        text = re.sub(r"%\s*(?:<!\[CDATA\[|\]\]>)", "", "".join(self._text)).strip()
        latex = self._latex or (text if self._is_latex and not self._mathml else "")
        if match := re.fullmatch(_DELIMITED_LATEX, latex):
            latex = match[1]
        reading = math.read_mathml("".join(self._mathml)) if self._mathml else None
        reading = reading or (math.read_latex(latex) if latex else None) or self._label
        if reading:
            return reading, reading
        # MathJax 3 without assistive MathML has glyphs but no text.
        default = "[formula]" if self._root == "mjx-container" else ""
        return " ".join((latex or text).split()) or default, None
