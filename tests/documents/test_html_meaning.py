"""Whatever carries meaning in HTML, EPUB or SSML is spoken, or else is reported as skipped."""

import random
import re

import pytest

from documents.sample_book import book
from documents.support import read_text
from pixeltalk.documents import open_document, parse
from pixeltalk.frontend import read_sentences

MATHML = "<math><msup><mi>x</mi><mn>2</mn></msup></math>"
ANNOTATED = (
    "<math><semantics><msup><mi>x</mi><mn>2</mn></msup>"
    '<annotation encoding="application/x-tex">x^2</annotation></semantics></math>'
)
SCRIPT = '<script type="math/tex">x^2</script>'
PREVIEW = '<span class="MathJax_Preview">x^2</span>'


def read_document(document):
    """Return the spoken words and the skipped texts."""
    sentences = list(read_sentences(document, weak_forms=False))
    words = " ".join(word.word.lower() for sentence in sentences for word in sentence.words)
    return words, [each.text for sentence in sentences for each in sentence.skipped]


def read_html(html):
    return read_document(parse(html, "html"))


@pytest.mark.parametrize(
    "formula",
    [
        MATHML,
        ANNOTATED,
        re.sub("<(/?)", r"<\1m:", MATHML),
        "x<sup>2</sup>",
        "<a href=a><i>x</i><sup>2</sup></a>",
        "$x^2$",
        r"\(x^2\)",
        "$$x^2$$",
        r'<span class="math inline">\(x^2\)</span>',
        '<span class="math inline">x^2</span>',
        '<span class="math inline"><em>x</em><sup>2</sup></span>',
        '<img class=latex alt="x^2">',
        f'<span class=mwe-math-element><span style="display: none">{ANNOTATED}</span>'
        r'<img aria-hidden=true alt="{\displaystyle x^{2}}"></span>',
        r'<span class=mwe-math-element><img alt="{\displaystyle x^{2}}"/></span>',
        f"<span class=katex><span class=katex-mathml>{ANNOTATED}</span>"
        "<span class=katex-html aria-hidden=true><span>x</span><span>2</span></span></span>",
        "<mjx-container><mjx-math aria-hidden=true><mjx-c></mjx-c></mjx-math>"
        f"<mjx-assistive-mml>{MATHML}</mjx-assistive-mml></mjx-container>",
        SCRIPT,
        PREVIEW + SCRIPT,
        f"{PREVIEW}<span class=MathJax><nobr>x2</nobr>{MATHML}</span>{SCRIPT}",
        f"{PREVIEW}<span class=MathJax><nobr>x2</nobr></span> {SCRIPT}",
        '<epub:switch><epub:case required-namespace="http://www.w3.org/1998/Math/MathML">'
        f'{MATHML}</epub:case><epub:default><img alt="x squared"/></epub:default></epub:switch>',
    ],
    ids=lambda formula: formula[:30],
)
def test_each_formula_is_spoken_once(formula):
    assert read_html(f"<p>If {formula} or {formula}.") == ("if x squared or x squared", [])


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("Add 1<sup>1</sup>&frasl;<sub>2</sub> cups", "add one and a half cups"),
        ("log<sub>2</sub>8", "log base two eight"),
        ("x<sub>1</sub><sup>2</sup>", "x sub one squared"),
        ("the 2<sup>nd</sup> day", "the second day"),
        ("$5 or $6", "five dollars or six dollars"),
        (f"<p hidden>{MATHML}</p><p>so{MATHML}then", "so x squared then"),
        ("<p><math><mi>x</mi><p>Next", "x next"),
        ("<ol type=a start=2><li>Cat</ol><ol type=I start=4><li>Dog</ol>", "b cat four dog"),
    ],
)
def test_scripts_and_markers_keep_their_meaning(html, expected):
    assert read_html(html) == (expected, [])


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<main aria-hidden=true><p>A</main><div role=dialog>B</div>", "A"),
        ("<app-root aria-hidden=true>A</app-root><p class=modal aria-hidden=true>no", "A"),
        ("<table><tr><td>A<td><img alt=No><tr><td>B<td><img alt=a.png>", "A, No / B"),
        ("Ages:<br>&gt; 65<br>+ 3<br>* All", "Ages: / > 65 / + 3 / All"),
        ("I <img alt=love> it", "I love it"),
        ("<table><tr><td>A<td><i class='fa fa-check'></i><td><i class='bi bi-x'></i>", "A, ✓, ✗"),
        ("<table><tr><td><svg><title>Yes</title></svg><td><b aria-label=No></b>", "Yes, No"),
        ("<table><tr><td><input type=checkbox checked><td><b aria-hidden=true>✗</b>", "✓, ✗"),
        ("<table><tr><td title=no><i class=fa-check></i>Yes", "Yes"),
        (
            "<pre>Minutes 2020\n\nBudget: $500, http://x.org/a_b</pre>",
            "Minutes 2020 / Budget: $500, http://x.org/a_b",
        ),
        ("A <![CDATA[b > <c>]]> d <![CDATA[no> e", "A b > <c> d e"),
        ("<ol reversed><li>A<ol><li>B</ol><li>C<li>D</ol>", "3, A / 1, B / 2, C / 1, D"),
        ("<ol reversed start=0><li>A<li>B<li value=7>C<li>D", "0, A / -1, B / 7, C / 6, D"),
        ("A<div role=doc-pagebreak>57</div><div class=pagenum><p>[Pg xii]</div>B", "A / B"),
        ("<div class=pagebreak><h2>IV</h2><p><b>I</b> went</div>", "IV / I went"),
        ("<a epub:type=noteref>The treaty</a><a epub:type=noteref><sup>3</sup></a>", "The treaty"),
        (r"<code>$x^2$ \(y\)</code>", r"$x^2$ \(y\)"),
        ("A\ufdd09\ufdd1", "A9"),
    ],
)
def test_visible_content_is_read(html, expected):
    assert read_text(html, "html") == expected


@pytest.mark.parametrize("padding", range(4080, 4100, 3))
def test_positions_do_not_depend_on_the_feed_size(padding):
    html = " " * padding + f"<![CDATA[A{' ' * 5000}B]]><ol reversed><li>C{' ' * 5000}<li>D"
    assert read_text(html, "html") == "A B / 2, C / 1, D"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<pre><code>x = 1</code></pre>", "x = 1"),
        (r"<math alttext='\unknown{x}'><mglyph/></math>", r"\unknown{x}"),
        (r"$\unknown{x}$", r"$\unknown{x}$"),
        ("<span aria-hidden=true>home</span>", "home"),
        ("<sup>12</sup>", "¹²"),
    ],
)
def test_unspoken_content_is_reported(html, expected):
    prefix = "Before" if html.startswith("<sup") else "Before "
    assert read_html(f"<p>{prefix}{html} after") == ("before after", [expected])


WORDS = """apple badger candle dolphin engine falcon garden hammer island jacket kettle lantern
    magnet needle orchard pepper quarry rabbit saddle timber""".split()
HTML_TEMPLATES = [
    *(f"<{tag}>@</{tag}>" for tag in "p div h2 b sup sub code pre blockquote button dd".split()),
    *(f"<{tag} aria-hidden=true>@</{tag}>" for tag in "main div span li".split()),
    *(f"<{tag} class=pagebreak>@</{tag}>" for tag in ("div", "span")),
    "<pre><code>@</code></pre>",
    "<ol reversed type=a><li>@</ol>",
    "<table><tr><td>@<td><img alt=#></table>",
    "<a href=a epub:type=noteref>@</a>",
    "<figure><img alt=#><figcaption>@</figcaption></figure>",
    "<![CDATA[#]]> @",
    "<math><mtext>#</mtext></math> @",
    "<math><unknown>#</unknown></math> @",
    "<svg><text>#</text></svg> @",
    "$5 # $6 <br>@",
    "<sup>@",
]
SSML_TEMPLATES = [
    *(f"<{tag}>@</{tag}>" for tag in "p s emphasis voice lang audio unknown".split()),
    '<prosody rate="0%">@</prosody>',
    '#<mark name="m"/>@',
    "#<break/>@",
    '<sub alias="#">x</sub><s>@</s>',
    '<say-as interpret-as="unknown">#</say-as><s>@</s>',
]


def generate_markup(rng, templates, words, depth=0):
    """In a template, "@" stands for nested markup and "#" for one of `words`."""
    if depth == 3 or len(words) < 8:
        return words.pop()
    parts = []
    for template in rng.choices(templates, k=rng.randint(1, 2)):
        template = re.sub("#", lambda _: words.pop(), template)
        nested = generate_markup(rng, templates, words, depth + 1)
        parts.append(template.replace("@", nested))
    return " ".join(parts)


@pytest.mark.parametrize("format", ["html", "epub", "ssml"])
def test_every_word_is_spoken_or_reported_exactly_once(format):
    rng = random.Random(format)
    templates = SSML_TEMPLATES if format == "ssml" else HTML_TEMPLATES
    for _ in range(60 if format == "epub" else 300):
        unused = rng.sample(WORDS, len(WORDS))
        markup = generate_markup(rng, templates, unused)
        if format == "epub":
            document = open_document(book({"book/cover.xhtml": markup}))
        else:
            document = parse(markup, format)
        words, skipped = read_document(document)
        output = words.split() + re.findall("|".join(WORDS), " ".join(skipped))
        expected = sorted(set(WORDS) - set(unused))
        assert sorted(word for word in output if word in WORDS) == expected, markup
