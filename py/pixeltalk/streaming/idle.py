"""Detects that an async stream of text is idle at what may be the end of a sentence."""

import asyncio
import re
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import suppress
from typing import NamedTuple

from pixeltalk.text.english.normalize import abbreviations, periods

IDLE_TIMEOUT_SECONDS = 0.5
AMBIGUOUS_TIMEOUT_SECONDS = 2.0  # "It is 3." may continue with "14"
_TAIL_LENGTH = 1000
_TERMINATORS = ".!?…:。！？：।؟"
# Closing quotes, brackets, emphasis, white space and emoji may follow the last word.
_REVERSED_ENDING = re.compile(r"[\W_]*")
_OPEN_MARKUP = re.compile(r"(?:\]\([^)\n]*|<[a-zA-Z/][^>\n]*|\b(?:https?|www)\W*)\Z")
_LIST_MARKER = re.compile(r"[\s>#*]*(?:\d{1,3}|[a-zA-Z])")
_STREET_ADDRESS = re.compile(r"\b\d+ (?:[A-Z]\w+ )+\Z")
_END_OF_STREAM = object()


class Idle(NamedTuple):
    """The stream has timed out."""

    offset: int  # the length of its text so far
    follows_digit: bool  # whether its last word ends in a digit


def _split_ending(tail: str) -> tuple[str, str]:
    """The text up to its last letter or digit, and the rest."""
    ending = _REVERSED_ENDING.match(tail[::-1])
    assert ending
    index = len(tail) - ending.end()
    return tail[:index], tail[index:]


def _has_open_markup(tail: str) -> bool:
    line = tail.rpartition("\n")[2]
    delimiters = (r"\(", r"\)"), (r"\[", r"\]")
    is_in_formula = any(tail.rfind(left) > tail.rfind(right) for left, right in delimiters)
    return bool(
        is_in_formula or tail.count("$$") % 2 or line.count("`") % 2 or _OPEN_MARKUP.search(line)
    )


def _is_leading_abbreviation(word: str, preceding: str) -> bool:
    """Whether more must follow `word` and its full stop, as after "Dr", "e.g" or the "e" of it."""
    if word.istitle() and word.lower() in abbreviations.TITLES:
        return not _STREET_ADDRESS.search(preceding[-60:])
    return word.lower() in abbreviations.LEADING or any(
        key.startswith(f"{word}.") for key in abbreviations.LEADING
    )


def get_idle_timeout(tail: str) -> float | None:
    """Seconds to wait after text that ends in `tail`, or None if its sentence is unfinished."""
    text, suffix = _split_ending(tail)
    if not suffix or _has_open_markup(tail):
        return None
    if not any(char in _TERMINATORS for char in suffix):
        ends_line_or_emoji = "\n" in suffix or suffix.rstrip()[-1:] >= "☀"
        return AMBIGUOUS_TIMEOUT_SECONDS if ends_line_or_emoji else None
    if suffix.rstrip()[-1] in ",;([{“":
        return None
    if suffix.rstrip(" ") == ".":
        if _LIST_MARKER.fullmatch(text.rpartition("\n")[2]):
            return None
        word = periods.find_abbreviation_before(tail, len(text))
        if word and _is_leading_abbreviation(word, text[: -len(word)]):
            return None
        if word:
            return AMBIGUOUS_TIMEOUT_SECONDS
    if suffix in (".", ":") and text[-1:].isdigit():
        return AMBIGUOUS_TIMEOUT_SECONDS
    return IDLE_TIMEOUT_SECONDS


def detect_idle(source: AsyncIterable[str]) -> AsyncIterable[object]:
    """The pieces of `source`, with an Idle at each timeout. The timer needs an asyncio loop."""
    with suppress(RuntimeError):
        return _iterate_with_timeouts(source, asyncio.get_running_loop())
    return source


async def _iterate_with_timeouts(
    source: AsyncIterable[str], loop: asyncio.AbstractEventLoop
) -> AsyncIterator[object]:
    requests: asyncio.Queue[asyncio.Future[object]] = asyncio.Queue()

    async def serve_requests() -> None:
        """One task runs all of `source`, since a cancel scope in it cannot change tasks."""
        iterator = aiter(source)
        while True:
            request = await requests.get()
            request.set_result(await anext(iterator, _END_OF_STREAM))

    producer = loop.create_task(serve_requests())
    tail, offset = "", 0
    deadline: float | None = None
    try:
        while True:
            request = loop.create_future()
            requests.put_nowait(request)
            while not request.done():
                timeout = None if deadline is None else max(0, deadline - loop.time())
                awaited = request, producer
                await asyncio.wait(awaited, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
                if producer.done():
                    await producer  # raises the exception of `source`
                elif not request.done():
                    deadline = None
                    yield Idle(offset, _split_ending(tail)[0][-1:].isdigit())
            if (piece := request.result()) is _END_OF_STREAM:
                return
            yield piece
            if piece:  # an empty keep-alive piece does not restart the timer
                tail, offset = (tail + piece)[-_TAIL_LENGTH:], offset + len(piece)
                timeout = get_idle_timeout(tail)
                deadline = None if timeout is None else loop.time() + timeout
    finally:
        producer.cancel()
