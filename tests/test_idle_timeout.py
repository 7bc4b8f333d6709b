"""Async streams that go idle: what is spoken at the timeout, and what follows on resumption."""

import asyncio
import random
from contextvars import ContextVar

import pytest

from engines.supertonic.support import PROFILES
from pixeltalk.engines.pivo.engine import read_profile
from pixeltalk.frontend import TextPipeline, read_sentences
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.request import SynthesisRequest
from pixeltalk.resources import resolve_model_path
from pixeltalk.streaming import idle
from pixeltalk.streaming.idle import (
    AMBIGUOUS_TIMEOUT_SECONDS,
    IDLE_TIMEOUT_SECONDS,
    get_idle_timeout,
)
from pixeltalk.sync import run_sync

PIXEL_PROFILE = read_profile(ModelDirectory(resolve_model_path(None)))

pytestmark = pytest.mark.native  # asyncio.run


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        (
            IDLE_TIMEOUT_SECONDS,
            [
                "I will check.",
                "Done!",
                "Why? ",
                "**Done.**",
                'He said "go."',
                "Looking...",
                "Done! 🎉",
            ],
        ),
        (IDLE_TIMEOUT_SECONDS, ["Here it is:", "It is 3. ", "Done.\n", "好。", "Run `ls`."]),
        (
            AMBIGUOUS_TIMEOUT_SECONDS,
            ["It is 3.", "At 10:", "At 5 p.m.", "At 9 Elm St.", "- milk\n", "On it 🔍"],
        ),
        (None, ["Ask Dr.", "Ask Mrs. ", "Fruit, e.g.", "Steps:\n1.", "I will", "I will ", "So,"]),
        (None, ["See [it](https://example.", "Run `os.", "See https:", "See www.", r"So \(x = 1."]),
    ],
)
def test_the_timeout_depends_on_how_the_text_ends(expected, texts):
    assert {text: get_idle_timeout(text) for text in texts} == dict.fromkeys(texts, expected)


@pytest.fixture
def zero_timeouts(monkeypatch):
    monkeypatch.setattr(idle, "IDLE_TIMEOUT_SECONDS", 0)
    monkeypatch.setattr(idle, "AMBIGUOUS_TIMEOUT_SECONDS", 0)


def generate_sentences(source, profile=PIXEL_PROFILE, **options):
    return TextPipeline(SynthesisRequest(source, options, profile)).generate_sentences_async()


def read_stream(pieces, **options):
    """The sentences given after each piece and at the end. The stream idles after each piece."""
    groups = []

    async def generate_pieces():
        for piece in pieces:
            groups.append([])
            yield piece
            for _ in range(20):
                await asyncio.sleep(0)
        groups.append([])

    async def collect_sentences():
        async for sentence in generate_sentences(generate_pieces(), **options):
            groups[-1].append(sentence)

    asyncio.run(collect_sentences())
    return groups


def join_words(sentences):
    return " ".join(word.word for sentence in sentences for word in sentence.words)


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (["Hi. Let me check.", " It is warm."], ["hi let me check", "it is warm"]),
        (["Let me check.", "Paris is warm."], ["let me check", "paris is warm"]),
        (["Let me check!", "**12** left."], ["let me check", "twelve left"]),
        (["**Let me check.**", "\n\nDone."], ["let me check", "done"]),
        (["Results\nI will look.", "", " Done."], ["results i will look", "", "done"]),
        (["Ask Dr.", " Smith."], ["", "ask doctor smith"]),
        (["Pi is 3.", "14 or so."], ["pi is three", "point one four or so"]),
        (["It is $4.", "5 million."], ["it is four dollars", "four point five million dollars"]),
        (["Wait.", ".", ". Go."], ["wait", "", "go"]),
    ],
)
def test_a_finished_sentence_is_spoken_before_the_next_piece(zero_timeouts, pieces, expected):
    assert [join_words(group) for group in read_stream(pieces)] == [*expected, ""]


@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_timeout_applies_to_supertonic(zero_timeouts, lang):
    groups = read_stream(["Un momento.", "Listo."], profile=PROFILES[2], lang=lang)
    assert [join_words(group) for group in groups] == ["un momento", "listo", ""]


def test_a_batch_does_not_depend_on_timing(zero_timeouts):
    groups = read_stream(["Pi is 3.", "14."], batch=True)
    assert [join_words(group) for group in groups] == ["", "", "pi is three point one four"]


def test_random_idle_points_lose_and_repeat_nothing(zero_timeouts):
    text = (
        "# Plan\n\nSure! Dr. Lee paid **$4.50** at 10:30, e.g. for tea. Is it 3.14? 你好.\n\n"
        "1. See [the guide](https://example.com/a.html).\n2. Run `os.path`.\n\n"
        '```py\nprint("No.")\n```\n\nShe said "wait..." and left. Done! 🎉'
    )
    expected = list(read_sentences(text))
    generator = random.Random(14)
    for cut_count in (5, 10, 20, 40, 80, len(text) - 1):
        cuts = sorted(generator.sample(range(1, len(text)), cut_count))
        pieces = [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
        actual = [sentence for group in read_stream(pieces) for sentence in group]
        assert join_words(actual) == join_words(expected)
        assert [s for each in actual for s in each.skipped] == [
            s for each in expected for s in each.skipped
        ]


def test_the_source_runs_in_one_task_and_its_exception_propagates(zero_timeouts):
    variable = ContextVar("variable")

    async def generate_pieces():
        task, token = asyncio.current_task(), variable.set(1)
        yield "One."
        variable.reset(token)
        assert asyncio.current_task() is task
        raise ConnectionError("dropped")

    async def collect_sentences():
        return [sentence async for sentence in generate_sentences(generate_pieces())]

    with pytest.raises(ConnectionError, match="dropped"):
        asyncio.run(collect_sentences())


def test_cancelling_the_consumer_cancels_the_source():
    async def cancel_consumer():
        started, cancelled = asyncio.Event(), asyncio.Event()

        async def generate_pieces():
            try:
                started.set()
                yield await asyncio.Future()
            finally:
                cancelled.set()

        consumer = asyncio.ensure_future(anext(generate_sentences(generate_pieces())))
        await started.wait()
        consumer.cancel()
        return await asyncio.wait_for(cancelled.wait(), 10)

    assert asyncio.run(cancel_consumer())


def test_an_async_source_needs_no_event_loop():
    async def generate_pieces():
        yield "Hello."

    assert join_words([run_sync(anext(generate_sentences(generate_pieces())))]) == "hello"
