import random

import pytest

from documents.support import get_blocks, read_text, script
from pixeltalk.documents import parse
from pixeltalk.errors import LimitError
from pixeltalk.text.events import Run


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p><b>A</b>lice\n   and <a href=no>Bo</a><p>Next", "Alice and Bo / Next"),
        ("Salt &amp; caf&eacute; &#8364;5, a < b, AT&T", "Salt & café €5, a < b, AT&T"),
        ("<head><title>no</title><style>no</style><body>A<script>'<p>no'</script>B", "AB"),
        ("A<!-- no --><![if no]><?no?><template><p>no</template>B", "AB"),
        ("<p hidden>no<p>A<span hidden>no<span>no</span>no</span> B", "A B"),
        ("<ul><li style='display: none'>no<li>A<li aria-hidden=true><p>no</ul>B", "A / B"),
        ("<body style='visibility:hidden'>A", "A"),
        ("<select><option>no</select><button>A</button><button>B</button>", "A B"),
        ("<nav><a href=a>no</a> | <a href=b>no</a></nav><p><a href=c>A</a>", "A"),
        ("<ul class=menu><li>Soup<li><a href=a>Fish</a> pie</ul>", "Soup / Fish pie"),
        ("<ol start=3><li>A<li><p>B<p>C<li value=9>D</ol>", "3, A / 4, B / C / 9, D"),
        ("<table><tr><th>A<th>B<tr><td>1<td><td>2</table>", "A, B / 1, 2"),
        ("<table><tr><td>Essay<td>One.<br><br>Two.</table>", "Essay / One. / Two."),
        ("12 Elm Road<br>Oban", "12 Elm Road / Oban"),
        ("<h1>The<br>End</h2>A", "The End / A"),
        ("<pre>pip install it</pre><pre><code>Not this, nor that.</code></pre><code>A</code>", "A"),
        ("<pre>Roses are red,\n  Grass is green.</pre>", "Roses are red, / Grass is green."),
        ("10<sup>3</sup>, 1<sup>st</sup><sup><a href=#n>[2]</a></sup>", "10 cubed, 1st"),
        ("wa<span epub:type=pagebreak>7</span>ter <ruby>A<rt>no</rt></ruby>", "water A"),
        ("<img alt=T>he <img alt=logo>end", "The end"),
        ("<p><img alt='A fox'><p>A fox<p><img alt='A hen'>", "A fox / A hen"),
        ("<title/><script src=a />A", "A"),
        ("A</p></div></b>B<a href='", "A / B"),
        ('<!DOCTYPE a [<!ENTITY b "no"><!ENTITY c SYSTEM "no">]><p>A &b;', "A &b;"),
    ],
)
def test_what_a_reader_sees_is_read(html, expected):
    assert read_text(html, "html") == expected


def test_blocks_chapters_and_title():
    document = parse(
        "<title>The\n Book</title><h1>One</h1><p>A<ul><li>B</ul><blockquote><p>C</blockquote>"
        "<pre>\nx = 1\n  y\n</pre><h2>Two</h2><table><tr><td>D<td>E</table><h3>Deep</h3>",
        "html",
    )
    assert get_blocks(document) == [
        ("heading", "One"),
        ("paragraph", "A"),
        ("item", "B"),
        ("quote", "C"),
        ("code", "x = 1\n  y"),
        ("heading", "Two"),
        ("row", "D\tE"),
        ("heading", "Deep"),
    ]
    assert document.title == "The Book"
    assert document.chapters == [("One", 0), ("Two", document.text.index("Two"))]
    assert script(document.events(document.text.index("y"))) == "Two / D, E / Deep"


def test_tag_soup_loses_no_words_and_offsets_point_into_the_extracted_text():
    rng = random.Random(1)
    names = "p div li ol td tr table h1 h2 b a sup br blockquote dd span".split()
    for _ in range(300):
        words = [f"w{index}été" for index in range(15)]
        tags = (f"<{rng.choice(['', '', '/'])}{rng.choice(names)}>" for _ in words)
        html = "".join(map(str.__add__, tags, words, strict=False))
        document = parse(html, "html")
        runs = [event for event in document.events() if isinstance(event, Run)]
        assert all(word in script(runs) for word in words), html
        assert all(run.text in (", ", document.text[run.start : run.end]) for run in runs)


def test_an_endless_character_reference_is_no_crash():
    assert read_text("<!--" + " " * 9000 + "-->A &#" + "1" * 6000 + "; B", "html") == "A \ufffd B"


@pytest.mark.parametrize("filler", ["<!--{}-->", "<script>{}</script>", '<img src="data:{}">'])
@pytest.mark.parametrize("length", [4090, 9000, 70_000])
def test_a_short_text_after_something_long_is_kept(filler, length):
    assert read_text("Before " + filler.format("x" * length) + "after.", "html") == "Before after."


def test_depth_is_limited_but_unclosed_tags_do_not_count():
    assert len(parse("<p><font><a name=a>A<li>B" * 2000, "html").blocks) == 4000
    with pytest.raises(LimitError, match="nested"):
        parse("<div>" * 100_000, "html")


def test_all_content_is_extracted_only_as_far_as_it_is_read():
    document = parse("<p>Hello.</p>" * 1000 + "<div>" * 1000, "html", "all")
    assert next(document.events()).text == "Hello."
    for _ in range(2):  # a second try must not pass the first part off as the whole
        with pytest.raises(LimitError):
            list(document.events())
