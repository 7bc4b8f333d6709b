"""Signs that carry meaning are spoken or reported. The expected readings are model-labelled."""

import random
import unicodedata

import pytest

from text.support import format_words, get_words, parse_cases, read_events, read_text, split_runs

CASES = parse_cases("""
    children <3 years old => children less than three years old
    aged <3 => aged less than three
    p<.05 => P less than point zero five
    cats > dogs => cats greater than dogs
    a <> b => A does not equal B
    x =\u0338 y => X does not equal Y
    <input> <output> => input output
    type O-, AB+ or A- => type O minus A B plus or A minus
    B- and T-cells => B and T cells
    x = -y => X equals minus Y
    y = -2x - 3 => Y equals minus two X minus three
    if -x > 0 => if minus X greater than zero
    x^2-1 => X squared minus one
    (a+b)-(c+d) => A plus B minus C plus D
    X - Y = 2 => X minus Y equals two
    50% - 20% = 30% => fifty percent minus twenty percent equals thirty percent
    5-10+ years => five to ten plus years
    part b - 3 items => part B three items
    Wow! 5! => wow five
    b²-4ac => B squared minus four A C
    n-1 items => N minus one items
    net = price - tax => net equals price minus tax
    5 - 3 is 2 => five minus three is two
    x ≥ -3 => X greater than or equal to minus three
    ls -l => L S dash L
    2**8 => two to the power of eight
    x**n => X to the power of N
    width * height => width times height
    a *very* good day => a very good day
    x / y => X over Y
    5! = 120 => five factorial equals one hundred twenty
    |x| < 1 => the absolute value of X less than one
    x += 1 => X plus equals one
    sales ↓ 3%, costs ▲5% => sales down three percent costs up five percent
    press → => press right arrow
    p ⇒ q => P implies Q
    free, ❌, pro, ✔️ => free no pro yes
    ✅ tested => check tested
    4.5★ => four point five stars
    ⌘S => command S
    xⁿ⁺¹ => X to the power of N plus one
    Cl⁻ and SO₂ => C L minus and S O two
    log₂8 => log base two eight
    f′(x) => F prime X
    fine 🤷‍♂️ => fine
""")
# Punctuation, brackets, bullets and trademark signs, which the manual lists as pauses or silent.
SILENT = set("!\"'(),-.:;?[]_`{|}¡¿´¨¯¸«»•‣⁃◦▪●∙™®℠ℹⓂ‼⁉‽…․‥⁇⁈‾‗")
SYMBOL_RANGES = [(0x21, 0x100), (0x2020, 0x2500), (0x25A0, 0x2639), (0x2713, 0x2720)]
SYMBOL_RANGES += [(0x2794, 0x2C00), (0x1F7E0, 0x1F7EC)]
TEMPLATES = ["x {} y", "3{}4", "take {}5 now", "the cost{} is low", "we {} them", "A{}", "so 5 {}"]


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_reads_sign(text, expected):
    sentences = read_text(text)
    assert format_words(sentences) == expected
    assert not any(sentence.skipped for sentence in sentences)
    assert format_words(read_events(split_runs(text, range(1, len(text))), flush=True)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("I <3 you", "<3"), ("Settings > Privacy", ">"), ("free* today", "*"), ("db 🔴", "🔴")],
)
def test_reports_sign_without_a_reading(text, expected):
    assert [item.text for sentence in read_text(text) for item in sentence.skipped] == [expected]


def test_every_symbol_is_spoken_or_reported():
    generator = random.Random(5)
    characters = [chr(code) for bounds in SYMBOL_RANGES for code in range(*bounds)]
    dropped = []
    for symbol in characters:
        category = unicodedata.category(symbol)
        if (
            symbol in SILENT
            or symbol == "☝"
            or not (category[0] == "S" or category in ("Po", "No"))
        ):
            continue
        for template in TEMPLATES if symbol < "\u0100" else [generator.choice(TEMPLATES)]:
            text, index = template.format(symbol), template.index("{")
            sentences = read_text(text)
            spans = [*get_words(sentences), *(item for each in sentences for item in each.skipped)]
            if not any(span.start <= index < span.end for span in spans):
                dropped.append(text)
    assert dropped == []
