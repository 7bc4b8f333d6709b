import random
import string

import pytest

from pixeltalk.text.english.pronounce.arpabet import PHONES
from pixeltalk.text.english.pronounce.lookup import look_up_word, pronounce_word


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("emoji", "IH0 M OW1 JH IY0"),
        ("covid", "K OW1 V IH0 D"),
        ("putting", "P UH1 T IH0 NG"),
        ("estimating", "EH1 S T AH0 M EY2 T IH0 NG"),
        ("café", "K AE2 F EY1"),
    ],
)
def test_supplement_overrides_cmudict(word, phones):
    assert " ".join(pronounce_word(word)) == phones


@pytest.mark.parametrize(
    ("word", "stem", "ending"),
    [
        ("chatbots", "chatbot", "S"),
        ("emojis", "emoji", "Z"),
        ("regexes", "regex", "IH0 Z"),
        ("cryptocurrencies", "cryptocurrency", "Z"),
        ("celia's", "celia", "Z"),
        ("jeeves's", "jeeves", "IH0 Z"),
        ("podcast'll", "podcast", "AH0 L"),
        ("wouldn't've", "wouldn't", "AH0 V"),
        ("vaped", "vape", "T"),
        ("vlogged", "vlog", "D"),
        ("retweeted", "retweet", "IH0 D"),
        ("tokenizing", "tokenize", "IH0 NG"),
        ("gaped", "gape", "T"),
        ("doubtfully", "doubtful", "IY0"),
        ("keenness", "keen", "AH0 S"),
        ("flavoured", "flavored", ""),
        ("organising", "organizing", ""),
        ("paralysed", "paralyzed", ""),
        ("sombre", "somber", ""),
        ("modelled", "modeled", ""),
        ("offence", "offense", ""),
        ("programmes", "programs", ""),
        ("haemorrhage", "hemorrhage", ""),
        ("decilitre", "deciliter", ""),
        ("sooooo", "so", ""),
        ("cooool", "cool", ""),
        ("yesss", "yes", ""),
    ],
)
def test_unlisted_words_derive_from_listed_stems(word, stem, ending):
    assert not look_up_word(word)
    assert pronounce_word(word) == (*look_up_word(stem).phones, *ending.split())


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("unfriendliness", "AH0 N F R EH1 N D L IY0 N AH0 S"),
        ("microservices", "M AY2 K R OW0 S ER1 V AH0 S AH0 Z"),
        ("housemaid", "HH AW1 S M EY2 D"),
        ("spambot", "S P AE1 M B AA2 T"),
        ("moodily", "M UW1 D AH0 L IY0"),
        ("whistlin", "W IH1 S L IH0 N"),
        ("xkcd", "EH2 K S K EY2 S IY2 D IY1"),
    ],
)
def test_affixes_compounds_and_initials(word, phones):
    assert not look_up_word(word)
    assert " ".join(pronounce_word(word)) == phones


def test_random_letters_get_one_primary_stress():
    rng = random.Random(1)
    for _ in range(150):
        word = "".join(rng.choices(string.ascii_lowercase + "aeiou", k=rng.randint(5, 45)))
        phones = pronounce_word(word)
        assert set(phones) <= set(PHONES), word
        assert "".join(phones).count("1") == 1, word


@pytest.mark.parametrize(
    "word",
    [
        "",
        "'",
        "''s",
        "a''b",
        "-",
        "你好",
        "ß",
        "42",
        "x" * 5000,
        "ab" * 50_000,
        "a's" * 999,
        "ﬃ" * 30,
    ],
    ids=lambda word: ascii(word[:8]),
)
def test_phones_are_never_empty(word):
    assert pronounce_word(word)
    assert set(pronounce_word(word)) <= set(PHONES)
