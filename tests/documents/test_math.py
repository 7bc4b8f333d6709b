"""The formula reader. The expected readings are model-labelled."""

import itertools
import random

import pytest

from pixeltalk.documents.math import read_latex, read_mathml, read_subscript, read_superscript
from text.support import format_words, get_words, read_text

LATEX_CASES = r"""
2x + 3 => two x plus three
x = \frac{-b \pm \sqrt{b^2-4c}}{2} => x equals the fraction minus b plus or minus the square root of
  b squared minus four c, end root, over two
\frac12 mv^2 => one half m v squared
2\frac{1}{2} => two and a half
{x \over y} + 1 => x over y, plus one
\frac{\sin x}{x} => the fraction sine of x, over x
\sqrt[3]{8} = 2 => the cube root of eight equals two
e^{x+1} - 1 => e to the power of x plus one, end exponent, minus one
x^10 => x to the power of one, times zero
x_{n+1} = x_n => x sub n plus one, end subscript, equals x sub n
\log_2 8 => log base two of eight
\sin^{-1} x => the inverse sine of x
\lim_{x \to 0^+} x => the limit as x approaches zero from the right of x
\left[x^2\right]_0^1 => x squared, evaluated from zero to one
\frac{d}{dx}(x+1)^2 => d by d x of the quantity x plus one, all squared
f''(x) => f double prime of x
P(1+r)^t => P times the quantity one plus r, all to the power of t
P(B|C) => P of B given C
\{x \in \mathbb{R} : |x| < 1\} => the set of all x in the real numbers such that the absolute value
  of x is less than one
x \in (0, 1) => x is in the open interval from zero to one
[0, 1) => the interval from zero to one, open on the right
(1,200) => one comma two hundred
1,200 => one thousand two hundred
\binom{n}{k} => n choose k
\vec{v} \not= \hat{x} => vector v does not equal x hat
\begin{bmatrix}1&2\\3&4\end{bmatrix} => the two by two matrix, row one, one, two, row two, three,
  four
\begin{cases}x & x>0\\0 & \text{otherwise}\end{cases} => x if x is greater than zero, zero otherwise
\begin{aligned}x &= y \\[2pt] &= 1\end{aligned} => x equals y, equals one
\boxed{18} => eighteen
0.\overline{3} => zero point three repeating
25^\circ\text{C} => twenty five degrees Celsius
area = x² => area equals x squared
"""


@pytest.mark.parametrize("case", LATEX_CASES.replace("\n  ", " ").strip().splitlines())
def test_reads_latex(case):
    source, expected = case.split(" => ")
    assert read_latex(source) == expected


@pytest.mark.parametrize(
    ("markup", "latex"),
    [
        ("<mfrac><mn>1</mn><mn>2</mn></mfrac>", r"\frac12"),
        ("<m:msup><m:mn>10</m:mn><m:mn>3</m:mn></m:msup>", "10^3"),
        ("<mi>&pi;</mi><mo>&InvisibleTimes;</mo><mi>r</mi><mo>&le;</mo><mn>1</mn>", r"\pi r\le1"),
        ("<mroot><mi>x</mi><mn>3</mn></mroot><!-- <mi>y</mi> -->", r"\sqrt[3]x"),
        ("<mi>f</mi><mfenced><mi>x</mi><mi>y</mi></mfenced>", "f(x,y)"),
        ('<mi mathvariant="normal">∣</mi><mi>x</mi><mi mathvariant="normal">∣</mi>', "|x|"),
        ("<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><mi>i</mi>", r"\sum_i^n i"),
        ("<mover><mi>v</mi><mo>→</mo></mover>", r"\vec v"),
        (
            "<mo>(</mo><mtable><mtr><mtd><mn>1</mn></mtd></mtr><mtr><mtd><mn>2</mn></mtd></mtr>"
            "</mtable><mo>)</mo>",
            r"\begin{pmatrix}1\\2\end{pmatrix}",
        ),
        ('<semantics><apply/><annotation encoding="TeX">x&lt;1</annotation></semantics>', "x<1"),
    ],
)
def test_mathml_and_latex_give_the_same_words(markup, latex):
    expected = read_latex(latex)
    assert expected
    assert read_mathml(f"<math>{markup}</math>") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a x^2 + A", "A X squared plus A"),
        (r"9.8\,\text{m/s}^2", "nine point eight meters per second squared"),
        ("2m + 1984", "two M plus one thousand nine hundred eighty four"),
        (r"15\% \text{ of } \$200", "fifteen percent of two hundred dollars"),
    ],
)
def test_text_front_end_reads_the_result(source, expected):
    assert format_words(read_text(read_latex(source))) == expected


def test_different_groupings_have_different_readings():
    templates = [r"\frac{{{}}}{{y}}", r"\frac{{y}}{{{}}}", r"\sqrt{{{}}}", "e^{{{}}}", "y-({})"]
    templates += ["({})^2", "|{}|", r"\sin({})"]
    for template in templates:
        sources = [template.format("x+z"), template.format("x") + "+z", "x+" + template.format("z")]
        readings = [read_latex(source) for source in sources]
        assert all(readings)
        assert len(set(readings)) == len(sources), readings


@pytest.mark.parametrize(
    "source",
    ["", r"\unknown x", "{x", "x}", r"\frac{1}", "x^", r"\begin{cases}x", "x ⊗̸ ☃", "{" * 5000],
    ids=lambda source: source[:16],
)
def test_unreadable_latex_returns_none(source):
    assert read_latex(source) is None


def test_input_past_a_limit_returns_none():
    assert read_latex("(" * 50 + "x" + ")" * 50) is None
    assert read_latex("1" * 5000) is None
    assert read_latex("x+" * 50_001) is None
    assert read_mathml("<mrow>" * 5000) is None


def test_random_latex_is_spoken_whole_or_rejected():
    tokens = r"""x a 2 3.5 + - = ( ) [ ] | { } { } ^ _ ' , . ! & \\ \frac \sqrt \sum \lim \sin \to
        \in \{ \} \vec \text{m} \overline \left \right d \$ : \begin{cases} \end{cases}""".split()
    generator = random.Random(1)
    read_count = 0
    for _ in range(3000):
        source = " ".join(generator.choices(tokens, k=generator.randint(1, 7)))
        if words := read_latex(source):
            read_count += 1
            assert words.isprintable(), source
            assert words.count("plus") + words.count("from the right") == source.count("+"), source
            if read_count % 10 == 0:
                sentences = read_text(words)
                assert get_words(sentences), source
                assert not list(itertools.chain(*(each.skipped for each in sentences))), source
    assert read_count > 500


@pytest.mark.parametrize(
    ("read_script", "base", "script", "expected"),
    [
        (read_superscript, "10", "3", "ten cubed"),
        (read_superscript, "10", "−6", "ten to the power of minus six"),
        (read_superscript, "2", "n", "two to the power of N"),
        (read_superscript, "the 21", "st", "the twenty first"),
        (read_superscript, "40 m", "2", "forty square meters"),
        (read_superscript, "Acme", "TM", "acme"),
        (read_superscript, "It is so.", "12", "it is so"),
        (read_superscript, "in 1984", "[3]", "in nineteen eighty four"),
        (read_superscript, "Mg", "2+", "M G two plus"),
        (read_subscript, "H", "2", "H two"),
        (read_subscript, "log", "2", "log base two"),
        (read_subscript, "x", "n", "X sub N"),
        (read_subscript, "v", "max", "V sub max"),
    ],
)
def test_reads_scripts_in_prose(read_script, base, script, expected):
    assert format_words(read_text(base + read_script(base, script))) == expected
