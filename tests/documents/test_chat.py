"""Replies of language models: reasoning, tool calls, wrapper tags, citations and code cues."""

import random

import pytest

from documents.support import read_text, script, uncut
from pixeltalk.documents import Scanner, parse
from pixeltalk.documents.code_cues import insert_code_cues
from pixeltalk.documents.written_text import WrittenTextReader
from pixeltalk.frontend import read_sentences
from pixeltalk.text.events import Skipped

# "«…»" encloses text that is reported as skipped.
REPLIES = [
    ("«<think>They want a city.</think>»It is Lima.", "It is Lima."),
    ("«<think>\r\nA <b> c.\r\n\r\n```\r\n</think>»\r\n\r\nYes.", "Yes."),
    ("«<thinking>Hm.</thinking>»# Plan\nGo.", "Plan / Go."),
    ("Wait.«<THINK>hm</THINK>»Done.", "Wait. Done."),
    ("So «<think>hm</think>» yes.", "So yes."),
    ("Hello.\n«<think>\nNever closed.\n\nAt all»", "Hello."),
    ("«<seed:think>Hm.</seed:think>»«[THINK]Hm.[/THINK]»Yes.", "Yes."),
    ('«<tool_call>{"name": "lamp"}</tool_call>»It is on.', "It is on."),
    ('«<function=lamp>{"on": true}</function>»On.', "On."),
    ('«<details type="reasoning" done="true">\n> Hm.\n</details>»\nYes.', "Yes."),
    (
        "«<|channel|>analysis<|message|>Hm.<|end|>»«<|start|>assistant»«<|channel|>final»"
        "«<|message|>»Yes.«<|return|>»",
        "Yes.",
    ),
    ("«<speech>»Come in.«</speech>»", "Come in."),
    ("«<final_answer>»\nYes.\n«</final_answer>»", "Yes."),
    ('She waves. «<scene mood="calm">» She goes.«<pause/>»', "She waves. She goes."),
    ("It is «<city>»Lima«</city>» today.", "It is Lima today."),
    ("Tea has caffeine«【4:0†source】»«【12†L1-L4】» too.", "Tea has caffeine too."),
    ("Yes.«\ue200cite\ue202turn0search1\ue201» No.", "Yes. No."),
    ("Yes. «:contentReference[oaicite:0]{index=0}»", "Yes."),
    ("«[cite_start]»Yes «[cite: 1, 2]» and «[doc3]» no.", "Yes and no."),
    ("Bees dance «[1]». Otters swim «[5, 6]», often«[2]»", "Bees dance . Otters swim, often"),
    ("Bees **dance**«[1][2]»", "Bees dance"),
    ("Bees dance «[1](https://example.com/a)» daily.", "Bees dance daily."),
]
LITERAL_TEXTS = [
    "The <think> tag holds reasoning.",
    "<think> tags hold reasoning.",
    "<Ann> Hello there.",
    "Type <name> and Map<String, Integer>.",
    "The list is [1, 2, 3]. See [4]. It spans [0, 1]. Sort [3, 1].",
    "Then rows[1] and x[2].",
    "[1] Smith, 2020.",
    "【重要】 Note:careful",
]


def remove_annotations(reply):
    return reply.replace("«", "").replace("»", "")


def scan_chunks(chunks, format=None):
    scanner = Scanner(format)
    return [*(event for chunk in chunks for event in scanner.feed(chunk)), *scanner.close()]


@pytest.mark.parametrize("format", [None, "markdown"])
@pytest.mark.parametrize(("reply", "expected"), REPLIES)
def test_chat_markup_is_skipped_at_every_split(reply, expected, format):
    text = remove_annotations(reply)
    events = list(parse(text, format).events())
    assert script(events) == expected
    skipped = [event for event in events if isinstance(event, Skipped)]
    assert [span.text for span in skipped] == [part.split("»")[0] for part in reply.split("«")[1:]]
    assert all(text[start:end] == source for source, start, end in skipped)
    for chunks in (text, *([text[:index], text[index:]] for index in range(len(text)))):
        assert uncut(scan_chunks(chunks, format)) == uncut(events), chunks


@pytest.mark.parametrize("text", LITERAL_TEXTS)
def test_text_that_resembles_chat_markup_is_spoken(text):
    assert read_text(text) == text


def test_random_fragments_are_independent_of_chunking():
    rng = random.Random(15)
    fragments = (
        "<think> </think> <a_b> </a_b> <|end|> [1] [2, 3] 【 1† 】 [THINK] :c ( . ` < |".split()
    )
    fragments += ["\n", "\r\n", "\n\n", " ", "Word", "word", "- ", "# ", "```"]
    for _ in range(400):
        text = "".join(rng.choices(fragments, k=rng.randint(1, 14)))
        events = list(parse(text).events())
        assert uncut(scan_chunks(text)) == uncut(events), repr(text)
        skipped = (event for event in events if isinstance(event, Skipped))
        assert all(text[start:end] == source for source, start, end in skipped), repr(text)


def test_reasoning_has_no_length_limit():
    assert read_text("<think>" + "Consider a < b.\n\n" * 20_000 + "</think>Yes.") == "Yes."


def test_a_stream_that_stops_inside_reasoning_speaks_none_of_it():
    text = "Sure. <think>Maybe not. Or so.</think>"
    for length in range(len("Sure. <think>"), len(text)):
        assert read_text(text[:length]) == "Sure."


def test_wrapped_text_is_emitted_before_its_end_tag():
    assert script(Scanner().feed("<think>Hm.</think>\n<answer>It is")) == "It is"


def test_written_text_excludes_reasoning_and_source_markers():
    reader = WrittenTextReader(parse("Yes.<think>Hm.</think>Tea【4:0†a】 helps [1]."), 0)
    assert reader.read_block() == "Yes. Tea helps [1]."


def test_a_code_block_has_a_cue_in_the_requested_language():
    text = "Run it.\n```sh\nls -l --all\n```\nDone."
    words = [word for sentence in read_sentences(text) for word in sentence.words]
    assert [word.word for word in words] == ["run", "it", "code", "block", "done"]
    assert {text[word.start : word.end] for word in words[2:4]} == {"ls -l --all"}
    assert script(insert_code_cues(parse(text).events(), "fr")) == "Run it. / Bloc de code. / Done."
    assert script(insert_code_cues(parse(text).events(), "fi")) == "Run it. / Done."
