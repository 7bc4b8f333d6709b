"""In plain text and Markdown, whatever carries meaning is spoken or is listed in `skipped`."""

import html
import random
import re
from unicodedata import normalize

import pytest

from documents.support import read_text, uncut
from pixeltalk.documents import Scanner, open_document, parse
from pixeltalk.frontend import read_sentences
from pixeltalk.text.events import Skipped

markdown_formats = pytest.mark.parametrize("format", [None, "markdown"])
SENTENCE = "The rain fell on the roofs and nobody came to the door."


def get_skipped(text, format=None):
    return [event for event in parse(text, format).events() if isinstance(event, Skipped)]


@markdown_formats
@pytest.mark.parametrize("fence", ["```", "```sh", "```c++", "~~~sh", "````"])
@pytest.mark.parametrize("marker", ["1. ", "12) ", "1.   ", "a) ", "- ", "1. - ", "- 1. ", "> 1. "])
def test_a_fence_on_an_items_first_line_ends_at_its_closing_fence(marker, fence, format):
    indentation = re.sub("[^>]", " ", marker)
    closing_fence = re.match("[`~]+", fence)[0]
    text = f"{marker}{fence}\n{indentation}npm install\n{indentation}{closing_fence}\n\nRestart it."
    assert read_text(text, format).endswith("Restart it.")
    assert not re.search("npm|sh|[`~]", read_text(text, format))
    assert [each.text.lstrip("> ") for each in get_skipped(text, format)] == ["npm install"]


@markdown_formats
def test_an_unclosed_fence_ends_with_its_list_item(format):
    assert read_text("1. Run\n   ```\n   ls\n2. Stop\n\nDone", format) == "1, Run / 2, Stop / Done"


def test_light_markdown_allows_unindented_code_in_a_list_item():
    assert read_text("1. Run\n   ```\nls\ncd ..\n   ```\n2. Stop") == "1, Run / 2, Stop"
    assert read_text("Run: ```\nls\n```\nDone") == "Run: / Done"


@pytest.mark.parametrize("paragraph_count", [3, 800])
@pytest.mark.parametrize("separator", ["\n\n\t", "\n\n    ", "\n\n~~~\n\n", "\n~~~\n"])
def test_pasted_prose_is_spoken_at_any_length(separator, paragraph_count):
    assert (
        read_text(separator.join([SENTENCE] * paragraph_count)).count(SENTENCE) == paragraph_count
    )


@pytest.mark.parametrize(
    ("text", "format", "expected"),
    [
        ("A\r\n```\r\nx = 1\r\n\r\ny\r\n```\r\nB", None, "x = 1\r\n\r\ny"),
        ("A\n\n    x = 1\n\n    y\n\nB", "markdown", "    x = 1\n\n    y"),
        ("```\n" + "x" * 9000, None, "x" * 9000),
        ("``` not a language\n```", None, "``` not a language"),
        ("---\ntitle: T\n---\nA", "markdown", "---\ntitle: T\n---"),
        ("<pre>\nx = 1\n</pre>\nA", None, "<pre>\nx = 1\n</pre>"),
        ("From <script> up to </script> it runs", None, "<script> up to </script>"),
        ("| Tea | ●●○ |", None, "●●○"),
        ("| A |\n|---|\n| ● |", "markdown", "●"),
        ("Press [yes][no]", None, "[no]"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_unspoken_text_is_reported_with_its_offsets(text, format, expected):
    start = text.index(expected)
    assert get_skipped(text, format) == [(expected, start, start + len(expected))]


def test_code_reaches_the_skipped_list_of_a_reading():
    sentences = list(read_sentences("Run it.\n```\nls -l\n```\nDone.", weak_forms=False))
    assert [word.word for each in sentences for word in each.words] == [
        "run",
        "it",
        "code",
        "block",
        "done",
    ]
    assert [span for each in sentences for span in each.skipped] == [("ls -l", 12, 17)]


@pytest.mark.parametrize("text", ["[Ann]: yes/no", "[Total]: 3.50", "Open it\n[log]: /var/log"])
def test_a_labelled_line_is_not_a_link_definition(text):
    assert read_text(text).replace(" / ", "\n").split() == text.split()


@pytest.mark.parametrize("prefix", ["", "\ufeff", "\n  "])
def test_text_with_an_xml_declaration_is_ssml(prefix):
    text = prefix + '<?xml version="1.0"?>\n<!-- a --><speak>A <sub alias="B">C</sub></speak>'
    scanner = Scanner()
    events = [*(event for character in text for event in scanner.feed(character)), *scanner.close()]
    assert read_text(text) == "A B"
    assert uncut(events) == uncut(parse(text, "ssml").events())


def test_other_text_that_starts_like_an_xml_declaration_is_not_ssml():
    assert read_text("<?xml starts a declaration") == "<?xml starts a declaration"
    assert read_text('<?xml version="1.0"?>\n<!DOCTYPE html>\n<html><p>A & B</p></html>') == "A & B"


INLINE_TEMPLATES = [
    *"{} {} *{}* **{}** _{}_ `{}` ~~{}~~ =={}== [{}] [{}](/url) ![{}](/url) [{}][{}] ({})".split(),
    *r"<b>{}</b> <{}> <input>{} {}<sup>{}</sup> ${} {}$ ${}$ \({}\) \[{}\] $${}$$ \{} {}*".split(),
    *"{}** {}| {}` {}] {}< &{}; #{} {}: {}.".split(),
    "<title> {}",
    "<script> {} </script> {}",
]
LINE_PREFIXES = [""] * 6 + ["  ", "    ", "\t", "> ", "- ", "1. ", "2) ", "# ", "| ", "``` "]
MARKUP_LINES = ["", "", "", "```", "```sh", "~~~", "---", "===", "|---|---|", "$$", r"\[", r"\]"]
TOKEN = r"q[a-z]{3}q"


def generate_markdown(rng):
    """Well-formed and malformed Markdown, in which each word is a unique token."""

    def generate_line():
        prefix = "".join(rng.choices(LINE_PREFIXES, k=rng.randint(1, 2)))
        if rng.random() < 0.35:
            return prefix + rng.choice(MARKUP_LINES)
        return prefix + " ".join(["{}", *rng.choices(INLINE_TEMPLATES, k=rng.randint(0, 3))])

    template = "\n".join(generate_line() for _ in range(rng.randint(1, 10)))
    tokens = [f"q{a}{b}xq" for a in "abcdefghij" for b in "abcdefghij"]
    return template.format(*tokens)


@pytest.mark.native
@pytest.mark.parametrize("format", [None, "text", "markdown"])
def test_every_word_that_commonmark_renders_is_spoken_or_skipped(format):
    from markdown_it import MarkdownIt

    renderer = MarkdownIt().enable(["table", "strikethrough"])
    rng = random.Random(12)
    for _ in range(600):
        text = generate_markdown(rng)
        visible = html.unescape(re.sub(r"<[^<>]*>", "", renderer.render(text)))
        skipped = get_skipped(text, format)
        assert all(text[start:end] == source for source, start, end in skipped), repr(text)
        # A formula's reading separates its letters.
        output = re.sub("[^a-z]", "", normalize("NFKC", read_text(text, format)))
        output += " ".join(each.text for each in skipped)
        missing = {token for token in re.findall(TOKEN, visible) if token not in output}
        if format == "markdown":  # the label of an undefined reference counts as a link target
            missing -= set(re.findall(rf"\]\[({TOKEN})\]", text))
        assert not missing, repr(text)


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_file_that_is_a_whole_ssml_document_is_ssml(name):
    data = b'<?xml version="1.0"?>\r\n<speak><sub alias="Hi">x</sub></speak>\r\n'
    assert next(open_document(data, name).events()).text == "Hi"
    assert "xml" in next(open_document(data, name, "text").events()).text
    assert "xml" in next(open_document(data + b"is an example.", "a.txt").events()).text


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("<span>A tunnel.</span><span><span>Credit</span> Ann</span>", "A tunnel. Credit Ann"),
        ("A tunnel<cite>Ann</cite>", "A tunnel Ann"),
        ("<b>T</b>HE <i>tun</i>nel, H<sub>2</sub>O", None),
    ],
)
def test_a_caption_is_separated_from_its_credit(caption, expected):
    expected = expected or read_text(caption, "html")
    assert read_text(f"<figcaption>{caption}</figcaption>", "html") == expected


def test_strict_markdown_reports_the_label_of_an_undefined_reference():
    events = parse("Pick [yes][no] now.", "markdown").events()
    assert [event.text for event in events if isinstance(event, Skipped)] == ["[no]"]
