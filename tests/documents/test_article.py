"""The `content` option: the article of a web page, and the notes of a book."""

import random

import pytest

from documents.support import archive, read_text, script
from pixeltalk.documents import Scanner, open_document, parse
from pixeltalk.errors import OptionError
from pixeltalk.frontend import read_sentences
from pixeltalk.text.events import Skipped

FIRST = "The old ferry made its first crossing in nine years on Monday, with one goat aboard."
SECOND = "The captain said the engine had never sounded better, and promised two crossings a day."
BODY = f"<p>{FIRST}</p><p>{SECOND}</p>"
ARTICLE = f"Ferry / {FIRST} / {SECOND}"
NOISE = "Noise that is long enough to be mistaken for a paragraph of the article itself."
BOILERPLATE = [
    "<nav><a href=/a>Noise</a></nav>",
    f"<aside><p>{NOISE}</p></aside>",
    f"<footer>{NOISE}</footer>",
    f"<div id=cookie-banner><p>{NOISE}</p><button>Noise</button></div>",
    "<ul class=shareButtons><li><a href=/a>Noise</a></li></ul>",
    f"<section class=comments>{f'<p>{NOISE}</p>' * 10}</section>",
    "<div><h3>Noise</h3><ul><li><a href=/a>Noise link</a><li><a href=/b>Noise link</a></ul></div>",
    "<div><button>Noise</button></div>",
]


def read_all(html):
    return script(parse(html, "html", "all").events())


def test_boilerplate_is_omitted_at_any_position():
    rng = random.Random(3)
    for _ in range(60):
        header, inner, footer = ("".join(rng.sample(BOILERPLATE, 2)) for _ in range(3))
        tag = rng.choice(["div", "article", "main", "section"])
        html = f"{header}<h1>Ferry</h1><{tag}><p>{FIRST}</p>{inner}<p>{SECOND}</p></{tag}>{footer}"
        assert read_text(html, "html") == ARTICLE, html
        assert read_all(html).count("Noise") == html.count("Noise")


@pytest.mark.parametrize(
    "html",
    [
        f"<div class=has-sidebar><h1>Ferry</h1>{BODY}</div><footer>Noise</footer>",
        f"<div class=sidebar-layout><h1>Ferry</h1>{BODY}</div><p>Noise</p>",
        f"<article><h1>Ferry</h1><div class=subscription>{BODY}</div></article>",
        f"<div><a href=/a>Noise</a></div><h1>Ferry</h1><div>{BODY}</div>",
    ],
)
def test_the_class_of_a_wrapper_does_not_remove_the_article(html):
    assert read_text(html, "html") == ARTICLE


@pytest.mark.parametrize(
    "html",
    [
        "<ul class=menu><li>Soup</ul>",
        "<blockquote>Good.<footer>Soup</footer></blockquote>",
        "<div class=section id=related-work><p>Soup</p></div>",
        "<div>Soup <span class=share><div>Noise</div></span></div>",
    ],
)
def test_content_that_resembles_boilerplate_is_kept(html):
    assert read_text(f"<h1>Ferry</h1>{BODY}{html}", "html").endswith("Soup")


def test_links_beside_paragraphs_do_not_reduce_the_article_to_one_paragraph():
    html = BODY * 2 + "<ul>" + "<li><a href=/a>A link with a long title</a>" * 100
    assert read_text(html, "html").count(SECOND) == 2


@pytest.mark.parametrize(
    "html",
    [
        "<h1>Links</h1><div><a href=/a>One</a></div><div><a href=/b>Two</a></div>",
        "<nav><a href=/a>One</a></nav><footer>Two</footer>",
        f"<h1>Notes</h1><p>Short.</p><div>{BODY}</div><ul><li>One<li>Two</ul>",
        "<p>Press <button>Save</button> or <a class=related href=/a>ask</a>, 2<sup>n</sup> times.",
        "<p>See <a href='#step-2'>2</a> and <a href=/a>edit</a> it.</p>",
    ],
)
def test_a_page_without_a_distinct_article_is_read_in_full(html):
    assert read_text(html, "html") == read_all(html)


@pytest.mark.parametrize(
    "mark",
    [
        "<span>[<a href='?action=edit'>edit</a> | <a href='?action=edit'>edit source</a>]</span>",
        " <a href='#a'>#</a>",
        "<a href='#a'>¶</a>",
        "<sup>[<i><a href=/a>citation needed</a></i>]</sup>",
        "<sup><a href='#a'>[a]</a>, <a href='#b'>[note 2]</a></sup>",
        "<a href='#a'><sup>12</sup></a>",
        " <a href='notes.html#a'>[7]</a>",
        " [<a href='#ref1'>1</a>, <a href='#ref2'>2</a>]",
        "<img alt='Harbor crest small.png'>",
    ],
)
@pytest.mark.parametrize("tag", ["h2", "p"])
def test_inline_marks_are_omitted(mark, tag):
    assert parse(f"<{tag}>Oak{mark} bridge</{tag}>", "html").text == "Oak bridge"


@pytest.mark.parametrize(
    "note",
    [
        "<aside epub:type=footnote><p>Ledger</p></aside>",
        "<div class=footnotes><p>Ledger</p></div>",
        "<ul><li id=fn:1>Ledger</li></ul>",
    ],
)
def test_notes_are_skipped_unless_all_content_is_requested(note):
    html = f"<p>Door<sup><a href='#n'>1</a></sup> shut.</p>{note}<p>Water.</p>"
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
        "a.opf": '<package><manifest><item id="a" href="a.html"/></manifest>'
        '<spine><itemref idref="a"/></spine></package>',
        "a.html": html,
    }
    for data, name in ((html.encode(), "a.html"), (archive(files), "a.epub")):
        events = list(open_document(data, name).events())
        assert script(events) == "Door shut. / Water."
        assert [event.text for event in events if isinstance(event, Skipped)] == ["Ledger"]
        events = open_document(data, name, content="all").events()
        assert script(events) == "Door 1 shut. / Ledger / Water."


@pytest.mark.parametrize(("content", "expected"), [(None, "story"), ("all", "menu story")])
def test_content_applies_to_complete_and_streamed_text(content, expected):
    html = "<aside>Menu</aside><p>Story</p>"
    for source in (html, iter(html)):
        sentences = read_sentences(source, format="html", content=content)
        assert " ".join(word.word for each in sentences for word in each.words) == expected


def test_unknown_content_is_an_option_error():
    for call in (parse, open_document, read_sentences):
        with pytest.raises(OptionError, match="unknown content 'body': use one of article, all"):
            call("", content="body")
    with pytest.raises(OptionError):
        Scanner(content="body")
