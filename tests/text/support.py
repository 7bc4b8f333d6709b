"""Helpers shared by the front end's tests and benchmarks."""

import re
from itertools import pairwise

from pixeltalk.frontend import read_sentences
from pixeltalk.text.english.frontend import EnglishFrontend
from pixeltalk.text.events import Run
from pixeltalk.text.pronounce import Lexicon, Pronouncer


def read_events(events, lexicon=None, flush=False):
    frontend = EnglishFrontend(Pronouncer(Lexicon(lexicon)))
    sentences = []
    for event in events:
        sentences += frontend.feed(event)
        if flush:
            sentences += frontend.flush()
    return [*sentences, *frontend.close()]


def split_runs(text, offsets=()):
    return [Run(text[start:end], start, end) for start, end in pairwise([0, *offsets, len(text)])]


def read_text(text, lexicon=None):
    """Pass `text` directly to the front end, without parsing markup."""
    return read_events(split_runs(text), lexicon)


def read_document(text, **options):
    return list(read_sentences(text, **options))


def get_words(sentences):
    return [word for sentence in sentences for word in sentence.words]


def format_words(sentences):
    """Join the words, with spelled letters in upper case."""
    return " ".join(w.word.capitalize() if w.letter else w.word for w in get_words(sentences))


def format_sentences(sentences):
    return [" ".join(word.word + word.punctuation for word in s.words) for s in sentences]


def parse_cases(table):
    """Parse lines of `written => spoken`."""
    lines = [line.strip().replace("\\n", "\n") for line in table.strip().splitlines()]
    return [tuple(re.split(" +=>(?: |$)", line)) for line in lines if line]
