"""Where formulas start and end in plain text and Markdown."""

import pytest

from documents.support import read_text, uncut
from pixeltalk.documents import Scanner, parse
from pixeltalk.documents.math import read_latex
from pixeltalk.text.events import Run, Skipped

all_formats = pytest.mark.parametrize("format", [None, "text", "markdown"])


def assert_splits_have_no_effect(text, format):
    expected = uncut(parse(text, format).events())
    for chunks in [text, *([text[:index], text[index:]] for index in range(len(text)))]:
        scanner = Scanner(format)
        events = [*(event for piece in chunks for event in scanner.feed(piece)), *scanner.close()]
        assert uncut(events) == expected


@all_formats
@pytest.mark.parametrize(
    ("opener", "latex", "closer"),
    [
        ("$", "n", "$"),
        ("$", "2x + 3", "$"),
        ("$", "1, 2, 3", "$"),
        ("$", "a_1 * b_2 * |c|", "$"),
        ("$", r"5 \text{ per cent of it}", "$"),
        ("$", "a +\nb", "$"),
        ("$ ", "x = 1", " $"),
        ("$$", "x^2", "$$"),
        ("$$\n", "a\n- b\n= c", "\n$$"),
        (r"\(", "x", r"\)"),
        (r"\( ", r"\sqrt{49}", r" \)"),
        (r"\[", "x=1", r"\]"),
        ("\\[\r\n", r"6 \times 7", "\r\n\\]"),
        ("", r"\frac{a}{b^{2}}", ""),
    ],
)
def test_a_formula_is_one_run_over_its_source(opener, latex, closer, format):
    text = f"Pay $5 for {opener}{latex}{closer}, or $6."
    assert read_text(text, format) == f"Pay $5 for {read_latex(latex)}, or $6."
    spans = [event[1:3] for event in parse(text, format).events() if isinstance(event, Run)]
    assert (11, text.index(", or")) in spans
    assert_splits_have_no_effect(text, format)


@all_formats
@pytest.mark.parametrize(
    "text",
    [
        "$5 or $6",
        "$5-$6, $5/$6 and $5,$6",
        "$1.50 + $2.50 = $4",
        "5$ or 6$, 5 $ or 6 $, $ 5 + $ 6",
        "$5 or 6$",
        "US$5 and A$AP",
        "Price ($) and cost ($)",
        "$HOME/$USER and $PATH:$HOME and ${a}${b} and $a = $b",
        "rated $$ or $$$, not $$$$",
        "$$ and so $$",
    ],
)
def test_dollar_signs_outside_formulas_stay(text, format):
    assert read_text(text, format) == text
    assert_splits_have_no_effect(text, format)


@all_formats
@pytest.mark.parametrize("formula", [r"$\nosuch{x}$", r"\[\frac{1\]", r"$$\nosuch$$"])
def test_an_unreadable_formula_is_reported(formula, format):
    text = f"So {formula} holds."
    skipped = [event for event in parse(text, format).events() if isinstance(event, Skipped)]
    assert skipped == [(formula, 3, 3 + len(formula))]
    assert read_text(text, format) == "So holds."
    assert parse(formula, format).blocks == [("paragraph", 0, len(formula))]


@pytest.mark.parametrize("format", [None, "markdown"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10<sup>3</sup> of them", "10 cubed of them"),
        ("*x*<sup>2</sup> or <i>y</i><sup>2</sup>", "x squared or y squared"),
        ("the 21<sup>st</sup> day", "the 21st day"),
        ("H<sub>2</sub>O", "H two O"),
        ("1<sup>1</sup>&frasl;<sub>2</sub> cups", "1 1/2 cups"),
        ("A<sub>small print with a [link](/a)</sub>", "A small print with a link"),
        ("So <math><msup><mi>x</mi><mn>2</mn></msup></math>.", "So x squared."),
        ("So <math>x^2</math>.", "So x squared."),
    ],
)
def test_math_elements_in_markdown(text, expected, format):
    assert read_text(text, format) == expected
    assert_splits_have_no_effect(text, format)


@all_formats
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("H$_2$O", "H two O"),
        ("10$^{3}$ m", "10 cubed m"),
        (r"5$\pm$2", "5 plus or minus 2"),
        ("the $n$th", "the nth"),
    ],
)
def test_a_formula_inside_a_word(text, expected, format):
    assert read_text(text, format) == expected
    assert_splits_have_no_effect(text, format)


def test_an_ambiguous_superscript_is_reported():
    assert Skipped("<sup>2</sup>", 8, 20) in parse("as shown<sup>2</sup>").events()


def test_formulas_inside_other_markup():
    assert read_text("`$x^2$`") == "$x^2$"
    assert read_text("> $$\n> x^2\n> $$") == read_latex("x^2")
    assert read_text("| $|x|$ | $5 | $6 |") == f"{read_latex('|x|')}, $5, $6"
    assert read_text("So:\n```math\nx^2\n```\nDone") == "So: / x squared / Done"
    assert Skipped(r"\nosuch", 8, 15) in parse("```math\n\\nosuch\n```").events()
    assert read_text("**$x^2$**") == read_latex("x^2")
