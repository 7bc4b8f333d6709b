import re

import pytest

from pixeltalk.text.characters import fold_accents
from pixeltalk.text.pronounce import Pronouncer
from pixeltalk.text.words import Word


@pytest.fixture
def split_words():
    """Tokenize words and punctuation without the front end."""
    return lambda text: [
        Word(fold_accents(match[1]).lower(), *match.span(1), punctuation=match[2], written=match[1])
        for match in re.finditer(r"([\w']+)\*?([.,?!;:]?)", text)
    ]


@pytest.fixture
def pronounce_text(split_words):
    def pronounce_text(text, lexicon=None, *, weak_forms=False):
        words = split_words(text)
        Pronouncer(lexicon, weak_forms=weak_forms).pronounce(words)
        return " | ".join(" ".join(word.phones) for word in words)

    return pronounce_text
