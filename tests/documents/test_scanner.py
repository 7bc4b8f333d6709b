import random
from itertools import takewhile

import pytest

from documents.support import read_text, script, uncut
from pixeltalk.documents import Scanner, parse
from pixeltalk.errors import LimitError
from pixeltalk.text.events import Break, Run, Skipped

FRAGMENTS = [
    *"* ** _ __ ~~ ~~~ ` `` ``` ```md [ ] ]( ( ) ![ [a](b.c) [^1] : < > <b> </b> <br> <h1>".split(),
    *"<td> <sup> <!-- --> <script> </script> <http://a.b> &amp; & ; \\ | --- === |---|".split(),
    *'{#a} - + . , ! " é 😀 • 3.14 word Word the'.split(),
    *r"$ $$ $x$ $5 \( \) \[ \] \frac{1}{2} \nosuch ^2 == </sup> <sub> </sub> <input> <?x".split(),
    *("> ", "| ", "# ", " #", "- ", "* ", "1. ", "a) ", "[ ] ", "[a]: /u", '<a href="', '">'),
    *("\n", "\n", "\n\n", " ", "  ", "    ", "\t", "\ufeff", "\f", "\x1b[1m", "x: y", "Chapter 1"),
    "A line of words that goes on for as long as a wrapped one would go",
]
streaming_formats = pytest.mark.parametrize("format", [None, "text", "markdown"])


def generate_texts(seed, count, line_ends=()):
    rng = random.Random(seed)
    for _ in range(count):
        alphabet = [*rng.sample(FRAGMENTS, rng.choice([6, 12, 60])), "\n", "word", *line_ends]
        parts = rng.choices(alphabet, k=rng.randint(1, 25))
        # Long repeats cross the bounds on looking ahead.
        yield "".join(p * 410 if len(p) == 1 and rng.random() < 0.01 else p for p in parts)


def scan_chunks(chunks, format=None):
    scanner = Scanner(format)
    return [*(event for piece in chunks for event in scanner.feed(piece)), *scanner.close()]


@streaming_formats
def test_events_are_independent_of_chunking(format):
    rng = random.Random(0)
    for text in generate_texts(1, 200, ["\r", "\r\n"]):
        whole = uncut(parse(text, format).events())
        cuts = [0, *sorted(rng.choices(range(len(text)), k=4)), len(text)]
        assert uncut(scan_chunks(text, format)) == whole, repr(text)
        assert (
            uncut(
                scan_chunks(map(text.__getitem__, map(slice, cuts, cuts[1:], strict=False)), format)
            )
            == whole
        )


@streaming_formats
def test_offsets_are_in_order_and_inside_blocks(format):
    for text in generate_texts(2, 400, ["\r\n"]):
        document = parse(text, format)
        runs = [event for event in document.events() if isinstance(event, Run)]
        for spans in (runs, document.blocks):
            edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
            assert edges == sorted(edges), repr(text)
        for run in runs:
            if run.text.strip():
                assert any(start <= run.start < end for _, start, end in document.blocks)
            is_formula = text[run.start : run.start + 1] in ("$", "\\", "<")
            if run.text.isalnum() and len(run.text) > 1 and not is_formula:
                assert text[run.start : run.end] == run.text


@streaming_formats
def test_line_ends_do_not_matter(format):
    for text in generate_texts(3, 300):
        for line_end in ("\r\n", "\r"):
            assert read_text(text.replace("\n", line_end), format) == read_text(text, format), repr(
                text
            )


@streaming_formats
def test_seeking_gives_the_rest_of_a_whole_reading(format):
    document = parse("\n\n".join(generate_texts(4, 150)), format)
    whole = uncut(document.events())
    for block in document.blocks[::17]:
        rest = uncut(document.events(block.start))
        first = next((i for i, each in enumerate(whole) if is_text_from(each, block.start)), None)
        expected = [] if first is None else whole[first:]
        assert remove_leading_breaks(rest) == remove_leading_breaks(expected)


def remove_leading_breaks(items):
    """The pause after leading code depends on the blocks before it, which a seek omits."""
    count = len(list(takewhile(lambda item: isinstance(item, Break | Skipped), items)))
    return [item for item in items[:count] if isinstance(item, Skipped)] + items[count:]


def is_text_from(item, offset):
    return not isinstance(item, Break) and item[1] >= offset


def test_plain_words_are_never_lost_among_stray_marks():
    rng = random.Random(5)
    marks = [*"* ** _ ` [ ] ( ) < > & | # ! ~ ~~ - \\ 1.".split(), "\n", "\n\n", "    "]
    for _ in range(300):
        words = [f"w{index}x" for index in range(12)]
        text = " ".join(rng.choice(marks) + word + rng.choice(marks) for word in words)
        spoken = read_text(text)
        assert all(word in spoken for word in words), repr(text)


@pytest.mark.parametrize(
    ("arrived", "expected"),
    [
        ("S", "S"),
        ("Sure, I can", "Sure, I can"),
        ("**Yes, of course", "Yes, of course"),
        ("## Getting sta", "Getting sta"),
        ("- First, we", "First, we"),
        ("3.14 is", "3.14 is"),
        ("If a < b, then", "If a < b, then"),
        ("Well, see [the", "Well, see"),
        ("See [this](http://a.b), then", "See this, then"),
        ("It costs $5. ", "It costs $5."),
        ("It costs $5 for one", "It costs $5 for one"),
        ("Set $HOME and then go", "Set $HOME and then go"),
        ("So $x + ", "So"),
        ("Run:\n```\nls\n", "Run:"),
        ("Hello.\nThen, we", "Hello. / Then, we"),
    ],
)
def test_unambiguous_text_is_emitted_immediately(arrived, expected):
    assert script(Scanner().feed(arrived)) == expected


@pytest.mark.parametrize("arrived", ["# Title\n", "A paragraph\n\n"])
def test_a_finished_block_ends_its_sentence_at_once(arrived):
    assert list(Scanner().feed(arrived))[-1] == Break(0.0)


@pytest.mark.parametrize("opener", ["[", "`", "*.", "<b>", "<!--", "a | ", "[a](", "<a b="])
def test_lookahead_is_bounded(opener):
    assert script(Scanner().feed(f"So {opener}" + "and so on, " * 60)).endswith("so on,")


def test_nothing_is_lost_if_an_iterator_is_dropped():
    scanner = Scanner()
    scanner.feed("One ")
    scanner.feed("two")
    assert script(scanner.close()) == "One two"


@pytest.mark.parametrize("format", ["html", "ssml"])
def test_markup_formats_may_arrive_in_pieces_too(format):
    text = "<p>Salt &amp; pepper.</p><p>Done.</p>"
    assert scan_chunks(text, format) == list(parse(text, format).events())
    with pytest.raises(LimitError):
        scan_chunks(["a" * 11_000_000] * 2, format)
