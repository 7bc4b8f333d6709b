"""Checks the example tables of docs/text.md."""

import re
from pathlib import Path

import pytest

from pixeltalk.documents.math import read_latex
from text.support import format_words, read_text

pytestmark = pytest.mark.native  # the manual is not copied into Pyodide


def test_text_examples_match_the_frontend():
    manual = (Path(__file__).parents[2] / "docs" / "text.md").read_text("utf-8")
    rows = re.findall(r"^\| (`.+`) \| (.+) \|$", manual.partition("## Formulas")[0], re.MULTILINE)
    assert len(rows) > 15
    for written, readings in rows:
        assert [
            format_words(read_text(text)) for text in re.findall("`(.+?)`", written)
        ] == readings.split(", ")


def test_formula_examples_match_the_reader():
    manual = (Path(__file__).parents[2] / "docs" / "text.md").read_text("utf-8")
    rows = re.findall(
        r"^\| `([^`]+)` \| ([a-z, ]+) \|$", manual.partition("## Formulas")[2], re.MULTILINE
    )
    assert len(rows) > 5
    for source, expected in rows:
        assert read_latex(source) == expected
