import html
import json
import random
import re
from itertools import pairwise

import pytest

from pixeltalk.audio.subtitles import Subtitles
from pixeltalk.documents import parse
from pixeltalk.frontend import read_sentences
from pixeltalk.speech import VisemeMark, WordMark, serialize_mark


def generate_marks(text):
    """Each word lasts 0.3 s, and a sentence is followed by a second of silence."""
    time = 0
    for sentence in read_sentences(text):
        for word in sentence.words:
            yield WordMark(word.word, word.start, word.end, time, 0.3)
            time += 0.3
        time += 1


def write_subtitles(subtitle_format, text, words=None):
    subtitles = Subtitles(subtitle_format, text)
    return (
        "".join(subtitles.add([word]) for word in words or generate_marks(text)) + subtitles.close()
    )


def get_cue_texts(text):
    return [cue.split("\n", 1)[1] for cue in write_subtitles("vtt", text).split("\n\n")[1:-1]]


def test_a_cue_holds_no_control_characters():
    assert get_cue_texts("Good\0bye\x07 now\x9c.") == ["Goodbye now."]


def test_vtt_and_srt_syntax():
    first, second = "00:00:00.000 --> 00:00:00.900", "00:00:01.600 --> 00:00:02.200"
    assert (
        write_subtitles("vtt", "Hi there. Bye!")
        == f"WEBVTT\n\n{first}\nHi there.\n\n{second}\nBye!\n\n"
    )
    first, second = first.replace(".", ","), second.replace(".", ",")
    assert (
        write_subtitles("srt", "Hi there. Bye!")
        == f"1\n{first}\nHi there.\n\n2\n{second}\nBye!\n\n"
    )
    assert "01:01:01,500 -->" in write_subtitles("srt", "Hi", [WordMark("hi", 0, 2, 3661.5, 1)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs $5.20, I think.", "It costs $5.20, I think."),
        ("“A well-known one,” he said (twice).", "“A well-known one,” he said (twice)."),
        ("See **this**, and [that](http://a.b/c).", "See this, and that."),
        ("# A *big* day", "A big day"),
    ],
)
def test_cues_show_the_source_without_its_markup(text, expected):
    assert get_cue_texts(text) == [expected]


def test_a_long_sentence_becomes_short_cues_that_never_overlap():
    text = "the quick brown fox jumps over the lazy dog " * 8
    assert " ".join(get_cue_texts(text)).split() == text.split()
    assert max(len(line) for cue in get_cue_texts(text) for line in cue.splitlines()) <= 46
    times = re.findall(r"(\S+) --> (\S+)", write_subtitles("vtt", text))
    assert all(a[0] < a[1] <= b[0] for a, b in pairwise(times))


@pytest.mark.parametrize("subtitle_format", ["vtt", "srt"])
def test_text_cannot_become_a_tag_or_a_cue(subtitle_format):
    text = "<b>a</b> {\\an8}\n\n2\n00:00:09.000 --> 00:00:10.000 &lt;"
    content = write_subtitles(subtitle_format, text, [WordMark("a", 0, len(text), 0, 1)])
    assert (content.count("-->"), content.count("<"), content.rstrip().count("\n\n")) == (
        1,
        0,
        subtitle_format == "vtt",
    )


def test_json_is_independent_of_chunking():
    words, viseme = list(generate_marks('He said "hi" twice.')), VisemeMark("sil", "", 0, 1)
    subtitles = Subtitles("json", "")
    parts = [subtitles.add(batch, [viseme]) for batch in ([], words[:1], [], words[1:])]
    assert json.loads("".join(parts) + subtitles.close()) == {
        "words": [serialize_mark(word) for word in words],
        "visemes": [serialize_mark(viseme)] * 4,
        "marks": [],
    }
    assert json.loads(Subtitles("json", "").close())["words"] == []


def test_estimated_times_are_flagged_in_vtt_and_json():
    words = [WordMark("hi", 0, 2, 0, 1, True), WordMark("you", 3, 6, 5, 1, True)]
    assert (
        write_subtitles("vtt", "Hi you", words).count("\n\nNOTE These times are estimates.\n\n")
        == 1
    )
    assert [
        word["estimated"] for word in json.loads(write_subtitles("json", "", words))["words"]
    ] == [True] * 2
    exact = [word._replace(estimated=False) for word in words]
    assert "estimate" not in write_subtitles("vtt", "Hi you", exact) + write_subtitles(
        "json", "", exact
    )


@pytest.mark.parametrize(
    "text", ["Il dit : « Bonjour ! » Et toi ?", "¿Qué tal, niño?", "「ねこ」 です。", "كيف حالك؟"]
)
def test_other_languages_keep_their_punctuation(text):
    spans = [match.span() for match in re.finditer(r"\w+", text)]
    words = [WordMark("", *span, index / 10, 0.1) for index, span in enumerate(spans)]
    assert write_subtitles("srt", text, words).splitlines()[2] == text


@pytest.mark.parametrize(
    ("format", "source", "expected"),
    [
        ("text", "Ages <3, type O-, x = -y, 2**8", ["Ages <3, type O-, x = -y, 2**8"]),
        ("text", "Use *args &amp; __init__ [sic]", ["Use *args &amp; __init__ [sic]"]),
        ("text", "↓ 3% (or ±1) 🎉", ["↓ 3% (or ±1) 🎉"]),
        ("text", "Go! “Why?” (He said.)", ["Go!", "“Why?” (He said.)"]),
        ("markdown", r"Salt &amp; **pep**per, 2 \* 3 <b>is</b> 6", ["Salt & pepper, 2 * 3 is 6"]),
        ("markdown", "1. One\n\n```\ncode\n```\n\n- Two", ["1. One", "[…]", "Two"]),
        ("markdown", "| a | b |\n|---|---|\n| c | d |", ["a, b", "c, d"]),
        ("markdown", "So $2x + 3$ is $5.", ["So 2x + 3 is $5."]),
        ("ssml", "AT&amp;T &lt;3 <emphasis>you</emphasis>&#33;", ["AT&T <3 you!"]),
        (
            "ssml",
            '<sub alias="work">R&amp;D</sub> <w>b<emphasis>ig</emphasis></w>',
            ["R&D big"],
        ),
        ("ssml", 'A<mark name="m"/>b <say-as interpret-as="digits">1&amp;2</say-as>', ["A b 1&2"]),
        ("html", "<p>A &lt;b&gt; tag_ *too*<pre><code>no</code></pre>", ["A <b> tag_ *too*"]),
    ],
)
def test_cues_show_every_format_as_written(format, source, expected):
    assert [html.unescape(cue) for cue in get_cue_texts(parse(source, format))] == expected


def test_cues_lose_no_character_of_plain_text():
    rng = random.Random(1)
    tokens = "cat dog 12 -5 <3 O- a_b (so) “yes” & + = → 7% ± end. why? 👍 *x* $4 ; … #1".split()
    for _ in range(100):
        text = " ".join(["Start", *rng.choices(tokens, k=25), "end"])
        cue_text = html.unescape("".join(get_cue_texts(parse(text, "text"))))
        assert "".join(cue_text.split()) == "".join(text.split())


def test_cues_of_a_range_show_no_word_outside_it():
    text = "One two (three four) five six."
    assert (
        write_subtitles("srt", text, list(generate_marks(text))[2:4]).splitlines()[2]
        == "(three four)"
    )
