"""Phrases whose words differ from their dictionary entries: "faux pas", "Des Moines", "rosé".

The table maps a last word to its phrases, longest first and separated by ";". A phrase is a
comma-separated list of `word phone phone ...`. A word without phones keeps its usual reading, and
a word with an accent matches only that spelling.
"""

import json
from collections.abc import Sequence
from functools import cache

from pixeltalk.text.english.pronounce.dictionary import DATA_DIRECTORY
from pixeltalk.text.words import Phones, Word


@cache
def load_phrases() -> dict[str, str]:
    table: dict[str, str] = json.loads((DATA_DIRECTORY / "phrases.json").read_bytes())
    return table


@cache
def _parse_phrases(last_word: str) -> list[list[tuple[str, Phones]]]:
    return [
        [(word, tuple(phones)) for word, *phones in map(str.split, phrase.split(","))]
        for phrase in load_phrases()[last_word].split(";")
    ]


def match_phrase(words: Sequence[Word], clause_start: int, last: int) -> dict[int, Phones]:
    """Return the phones, by word index, of the longest phrase that ends at `words[last]`."""
    for phrase in _parse_phrases(words[last].word):
        first = last + 1 - len(phrase)
        if first >= clause_start and all(
            name in (words[index].word, words[index].written.lower())
            for index, (name, _) in enumerate(phrase, first)
        ):
            return {index: phones for index, (_, phones) in enumerate(phrase, first)}
    return {}
