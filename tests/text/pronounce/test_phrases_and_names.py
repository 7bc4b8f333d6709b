"""Phrases, names and misaki's entries. The expected phones are model-labelled."""

import json
from pathlib import Path

import pytest

from text.support import get_words, read_document, read_text

LINES = Path(__file__).with_name("reported-pronunciations.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


def get_phones(sentences):
    return {word.word: " ".join(word.phones) for word in get_words(sentences)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: ascii(case["text"]))
def test_phones_match_an_expected_variant(case):
    for source in (case["text"], iter(case["text"])):
        phones = get_phones(read_document(source))
        for word, variants in case["phones"].items():
            assert phones[word] in variants


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("Don't poke it.", "poke", "P OW1 K"),
        ("Give it a poke, bowl it.", "poke", "P OW1 K"),
        ("A red rose.", "rose", "R OW1 Z"),
        ("A dry Rosé.", "rose", "R OW0 Z EY1"),
        ("Hermes, the messenger.", "hermes", "HH ER1 M IY0 Z"),
        ("An AVANT-GARDE film.", "avant", "AA2 V AA0 N T"),
        ("The tour de force.", "force", "F AO1 R S"),
    ],
)
def test_phrase_matches_only_its_spelling_within_a_clause(text, word, expected):
    assert get_phones(read_text(text))[word] == expected


def test_correction_applies_only_to_inflections_of_its_word():
    phones = get_phones(read_text("Vegans penned it and bailed."))
    assert phones["vegans"] == "V IY1 G AH0 N Z"
    assert (phones["penned"], phones["bailed"]) == ("P EH1 N D", "B EY1 L D")


def test_lexicon_overrides_a_phrase():
    phones = get_phones(read_text("A faux pas.", {"pas": "P AE1 S"}))
    assert (phones["faux"], phones["pas"]) == ("F OW1", "P AE1 S")
