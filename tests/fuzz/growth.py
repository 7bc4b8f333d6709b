"""Detects superlinear cost on input made of a prefix, a repeated unit and a suffix.
These cases are timed, so the test suite runs none of them."""

import time
import tracemalloc
from collections import deque
from contextlib import suppress
from functools import partial

from documents import sample_book, sample_docx, sample_pdf
from engines.supertonic import support as supertonic
from fuzz import fragments
from fuzz.runner import Target
from fuzz.targets import office, remote, text
from model_store import samples
from pixeltalk.documents import Scanner, decode, open_document, parse
from pixeltalk.errors import PixeltalkError
from pixeltalk.model_store.integrity import is_web_page
from pixeltalk.text.pronounce import Lexicon

_MAX_COST_RATIO = 9  # for four times the input: linear is 4, and quadratic 16


def _measure_seconds(read, source):
    start_time = time.process_time()
    with suppress(PixeltalkError):
        read(source)
    return time.process_time() - start_time


def _measure_peak_bytes(read, source):
    tracemalloc.start()
    try:
        _measure_seconds(read, source)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _check_growth(read, length, case):
    start, unit, end = case

    def measure_cost(measure, size):
        return measure(read, start + unit * max(size // len(unit), 1) + end)

    def is_superlinear(measure, size, min_cost):
        small, large = measure_cost(measure, size), measure_cost(measure, 4 * size)
        return large > max(min_cost, _MAX_COST_RATIO * small)

    # A bounded lookahead is quadratic up to its bound, so confirm with a larger input.
    if is_superlinear(_measure_seconds, length, 0.01):
        assert not is_superlinear(_measure_seconds, 4 * length, 0.1), (
            "time grows faster than the input"
        )
    if len(start + unit + end) % 8 == 0:  # tracing is slow
        assert not is_superlinear(_measure_peak_bytes, length, 4_000_000), (
            "memory grows faster than the input"
        )


def _create_target(tokens, read, length=2000):
    def generate(rng):
        counts = rng.randint(0, 3), rng.choice([1, 1, 2, 2, 3]), rng.randint(0, 2)
        return tuple("".join(rng.choices(tokens, k=count)) for count in counts)

    return Target(generate, partial(_check_growth, read, length))


def _consume_document(document):
    deque(document.events(), 0)
    return document.title, document.chapters


def _create_parser(format):
    return lambda source: _consume_document(parse(source, format))


def _scan_in_chunks(source):
    scanner = Scanner()
    for start in range(0, len(source), 4):
        deque(scanner.feed(source[start : start + 4]), 0)
    deque(scanner.close(), 0)


def _parse_epub(source):
    """Use `source` as both a content document and the table of contents."""
    content = f"<html><nav>{source}</nav></html>".encode(errors="replace")
    changes = {"book/cover.xhtml": content, "book/text/nav.xhtml": content}
    _consume_document(open_document(sample_book.book(changes)))


def _parse_pdf(source):
    _consume_document(open_document(sample_pdf.build_pdf([["BT /F1 10 Tf ", source]])))


def _parse_docx(source):
    _consume_document(open_document(sample_docx.build_docx(f"<p>{source}</p>{source}")))


def _read_ssml(source):
    text.read_sentences(source, format="ssml")


def _write_subtitles(source):
    text.write_subtitles("vtt", source, text.get_words(text.read_sentences(source)))


def _parse_model_card(source):
    files = samples.pivo() | {"README.md": f"---\n{source}".encode()}
    remote.check_responses(("hf:a/b", remote.build_responses(files)))


TARGETS = {
    "text": _create_target(fragments.MARKDOWN, _create_parser("text")),
    "light-markdown": _create_target(fragments.MARKDOWN, _create_parser(None)),
    "markdown": _create_target(fragments.MARKDOWN, _create_parser("markdown")),
    "streamed": _create_target(fragments.MARKDOWN, _scan_in_chunks),
    "html": _create_target(fragments.HTML, _create_parser("html"), 4000),
    "ssml": _create_target(
        fragments.SSML_TEXT + fragments.SSML_ELEMENT_SAMPLES * 8, _read_ssml, 1000
    ),
    "epub": _create_target(fragments.HTML, _parse_epub),
    "pdf": _create_target(office.PDF_OPERATORS, _parse_pdf, 8000),
    "docx": _create_target(office.DOCX_LEAVES, _parse_docx, 8000),
    "decoding": _create_target(
        fragments.HTML, lambda s: decode(s.encode("cp1252", "replace") + b"\xe9 ")
    ),
    "prose": _create_target(fragments.PROSE, _write_subtitles, 600),
    "supertonic-text": _create_target(
        fragments.PROSE, partial(supertonic.passages, lang="es"), 600
    ),
    "lexicon": _create_target(fragments.LEXICON, Lexicon.parse),
    "address": _create_target(
        fragments.ADDRESS, lambda source: remote.parse_address(f"http://{source}", remote.ENGINES)
    ),
    "page-head": _create_target(
        fragments.PAGE_HEAD, lambda source: is_web_page(source.encode()), 30
    ),
    "model-card": _create_target(fragments.MODEL_CARD, _parse_model_card, 10_000),
}
