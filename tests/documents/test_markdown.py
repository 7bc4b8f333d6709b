import html
import random
import re

import pytest

from documents.support import get_blocks, read_text
from pixeltalk.documents import parse
from pixeltalk.text.events import Run

both_kinds = pytest.mark.parametrize("format", [None, "markdown"])


@both_kinds
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "***All*** of **it *is* here**, _too_, __now__ ~~then~~",
            "All of it is here, too, now then",
        ),
        ('**Note:**go, (*see*) **"this"** and **5**.', 'Note:go, (see) "this" and 5.'),
        ("un**believ**able, **W**ord", "unbelievable, Word"),
        ("*over two\nlines* here.", "over two lines here."),
        ("Press `a*b*` or ``x`y``", "Press a*b* or x`y"),
        ('See [the *guide*](https://a.b/c_(d) "Title").', "See the guide."),
        ("[a\nwrapped link](<my file.md>).", "a wrapped link."),
        ("[![Build](a.svg)](https://a.b) ![](b.png)", "Build"),
        ("[f([a[, b]])](#f-a-b)", "[f([a[, b]])"),
        ("![Map](data:image/png;base64," + "A" * 9000 + ") here", "Map here"),
        ('[Guide][g] and [FAQ notes][]\n\n[g]: https://a.b "T"', "Guide and FAQ notes"),
        ("True.[^1]\n\n[^1]: Mostly.", "True. / Mostly."),
        ("<https://a.b/c> <me@a.b>", "https://a.b/c me@a.b"),
        (r"\*not\* &amp; &#233;&copy;", "*not* & é©"),
        ("## Start ##\nText\n### Go {#go}", "Start / Text / Go"),
        ("Title\n=====\nText\n\n---\n\nMore", "Title / Text / More"),
        (
            "1. **One**: go\n   - Sub\n2. [x] Two\n- [ ] Three",
            "1, One: go / Sub / 2, ✓ Two / Three",
        ),
        ("> Said\n>\n> - this\n> ```\n> code\nAfter", "Said / this / After"),
        ("Run:\n```sh\nls *\n\n# no\n```\nDone", "Run: / Done"),
        ("- Run\n  ````\n  ```\n  ````\n- Stop", "Run / Stop"),
        ("A\n~~~\ncode\n~~~\nB", "A / B"),
        ("Run:\n```\nnever closed", "Run:"),
        ("| A | B |\n|:--|--:|\n| 1 | `x|y` |\n|| 2<br>3 |", "A, B / 1, x|y / 2, 3"),
        ("A | B\n--|--\n1 | 2\n\nx | y", "A, B / 1, 2 / x | y"),
        ('<p align="center"><b>Hi</b><img src="a.png"></p><img alt="A map">', "Hi / A map"),
        ("Take the ==spare key==, if a == b == c", "Take the spare key, if a == b == c"),
        ("| A | B |\n|---|---|\n| → | # |\n| + | - |", "A, B / →, # / +, -"),
        (r"\[a](/b) \[1\] \(see above\) \$x$", "[a](/b) [1] (see above) $x$"),
        ("A<!-- no --> B\n\n<script>\nno()\n\n</script>\n<div hidden>no</div>C", "A B / C"),
    ],
)
def test_markup_is_not_read(text, expected, format):
    assert read_text(text, format) == expected


@both_kinds
@pytest.mark.parametrize(
    "text",
    [
        "2 * 3 and 2*3*4 and 2 ** 8",
        "snake_case_name and https://a.b/_c_/d",
        "-5 degrees, ~5 GB",
        "*.txt and *.md",
        "a footnote*",
        "#1 fan of C# and #tags",
        "it`s [sic] (really), [see](the next page)",
        "rows[i][j], calls[0](x), [1][2]",
        "[Ann]: Hello",
        "List<String>, a<b and c>d, I <3 it",
        "AT&T; R&D &nosuch;",
        r"C:\Users\me",
        "|x| = 3",
        "Fill in ____ and f***",
        "<!-- never closed",
        "<input> <output>",
        "cp <source> <link> <title> <table>",
        "<address> is where it goes",
        "<3 years, 2**8, 2**-1, x**(n), (a+b)*c, (a)**2 + (b)**2, 2*x + 3*y, x*y*z",
    ],
)
def test_text_that_only_looks_like_markup_stays(text, format):
    assert read_text(text, format) == text


@pytest.mark.parametrize(
    ("text", "light", "full"),
    [
        ("A\n\n    x = 1\n\nB", "A / x = 1 / B", "A / B"),
        ("1. A\n\n    B\n\n        C", "1, A / B / C", "1, A / B"),
        ("---\ntitle: T\n---\nA", "title: T / A", "A"),
        ("w*long*h", "w*long*h", "wlongh"),
        ("The <span> tag", "The <span> tag", "The tag"),
        ("A\n\n~~~\n\nB\n\n~~~\n\nC", "A / B / C", "A / C"),
        ("we sail  \nat dawn.", "we sail at dawn.", "we sail / at dawn."),
        ("[ERROR][db] down", "[ERROR][db] down", "ERROR down"),
    ],
)
def test_light_markdown_reads_ambiguous_markup(text, light, full):
    assert (read_text(text), read_text(text, "markdown")) == (light, full)


@pytest.mark.parametrize(
    "text",
    [
        "Try: ```python\nx = 1\n```\nDone",
        "Try:\n```python\nx = 1```\nDone",
        "Try:\n```markdown\n# T\n```sh\nls\n```\nmore\n```\nDone",
    ],
)
def test_a_malformed_fence_hides_no_text(text):
    assert read_text(text) == "Try: / Done"


def test_blocks_chapters_and_title():
    text = "# The *Book*\n\n**A** b.\n\n## One\n- c\n3. d\n\n> e\n\n```\nf\n```\n| g |\n### Deep"
    document = parse(text, "markdown")
    assert get_blocks(document) == [
        ("heading", "The *Book*"),
        ("paragraph", "**A** b."),
        ("heading", "One"),
        ("item", "c"),
        ("item", "3. d"),
        ("quote", "e"),
        ("code", "f"),
        ("row", "| g |"),
        ("heading", "Deep"),
    ]
    assert document.chapters == [("The Book", 2), ("One", text.index("One"))]
    assert document.title == "The Book"


def test_offsets_point_into_the_source():
    text = "😀 **bold** &amp; [link](a.b)"
    runs = [event for event in parse(text).events() if isinstance(event, Run)]
    sources = {run.text: text[run.start : run.end] for run in runs if run.text.strip()}
    assert sources == {"😀 ": "😀 ", "bold": "bold", "&": "&amp;", "link": "link"}


def generate_markdown(rng):
    def words():
        return " ".join(rng.choices(["Oak", "ash", "elm", "Yew", "fir_cone"], k=rng.randint(1, 3)))

    def line():
        forms = ["{}", "*{}*", "**{}**", "_{}_", "`{}`", "~~{}~~", "<b>{}</b>", "{} &amp;", r"\*{}"]
        forms += ["[{}](http://no.no/no 'no')", "[**{}**][ref]", "***{}***", "{}<!-- no -->"]
        return " ".join([words(), *(rng.choice(forms).format(words()) for _ in range(3))])

    def block(depth):
        kind = rng.randrange(9 if depth < 3 else 6)
        if kind < 6:
            return [
                f"{line()}\n{line()}",
                f"{'#' * rng.randint(1, 6)} {line()}",
                f"{line()}\n===",
                "```no\nno *no*\n\nno\n```",
                f"| {line()} | {line()} |\n|---|---|\n| {line()} | {line()} |",
                f"{line()}\n\n    no" if not depth else "***",
            ][kind]
        first, rest = [("> ", "> "), ("- ", "  "), ("1.  ", "    ")][kind - 6]
        inner = "\n\n".join([line(), block(depth + 1)])
        return first + inner.replace("\n", "\n" + rest)

    return "\n\n".join(block(0) for _ in range(4)) + "\n\n[ref]: /no\n"


@pytest.mark.native
def test_the_words_are_those_that_markdown_it_renders():
    from markdown_it import MarkdownIt

    renderer = MarkdownIt().enable(["table", "strikethrough"])
    rng = random.Random(1)
    for _ in range(300):
        text = generate_markdown(rng)
        visible = re.sub(r"(?s)<pre>.*?</pre>|<[^>]*>", "", renderer.render(text))
        tokens = r"[A-Za-z_]+|[*`~\[\]<>#|&=]"
        expected = re.findall(tokens, html.unescape(visible))
        assert re.findall(tokens, read_text(text, "markdown")) == expected, text
