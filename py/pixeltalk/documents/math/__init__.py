"""Mathematics to English words. LaTeX and MathML parse to one tree, which `speech` reads.

The parsers are imported on first use, so that text without formulas does not load them.
"""

MAX_FORMULA_CHARACTERS = 100_000


def read_latex(source: str) -> str | None:
    """Returns the words for LaTeX `source`, given without delimiters, or None if unreadable."""
    from pixeltalk.documents.math.latex import parse_latex
    from pixeltalk.documents.math.speech import read_formula

    return read_formula(parse_latex, source) if len(source) <= MAX_FORMULA_CHARACTERS else None


def read_mathml(source: str) -> str | None:
    """Returns the words for the markup of a <math> element, or None if unreadable."""
    from pixeltalk.documents.math.mathml import parse_mathml
    from pixeltalk.documents.math.speech import read_formula

    return read_formula(parse_mathml, source) if len(source) <= MAX_FORMULA_CHARACTERS else None


def read_superscript(base: str, script: str) -> str | None:
    """Returns the text that replaces the superscript `script`, which follows the text `base`.

    The result is appended to `base` as it is. It starts with a space unless it continues the word
    ("st" after "1"), and is empty for a citation or trademark sign. None means unreadable.
    """
    from pixeltalk.documents.math import scripts

    return scripts.read_superscript(base, script)


def read_subscript(base: str, script: str) -> str | None:
    """Returns the text that replaces the subscript `script`, as `read_superscript` does."""
    from pixeltalk.documents.math import scripts

    return scripts.read_subscript(base, script)
