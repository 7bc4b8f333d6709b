import random

import pytest

from pixeltalk.engines.pivo import phrases
from pixeltalk.text.words import Word


def word(text="la", punctuation="", phones=4):
    return Word(text, 0, 0, ("L",) * phones, punctuation)


def test_tokens_follow_pivos_convention():
    words = [Word("hi", 0, 2, ("HH", "AY1"), ","), Word("you", 4, 7, ("Y", "UW1"), "?")]
    assert phrases.tokenize_phrase(words) == (
        "<bos> HH AY1 , <space> Y UW1 ? <eos>".split(),
        [1, 5],
    )


def test_a_long_sentence_is_cut_at_a_clause_before_a_conjunction_before_any_word():
    words = [word() for _ in range(70)]
    assert [len(phrase) for phrase in phrases.split_phrases(words)] == [35, 35]
    words[40] = word("because")
    assert [len(phrase) for phrase in phrases.split_phrases(words)] == [40, 30]
    words[24] = word(punctuation=",")
    assert [len(phrase) for phrase in phrases.split_phrases(words)] == [25, 45]


@pytest.mark.parametrize("seed", range(30))
def test_every_phone_is_kept_in_order_and_every_phrase_fits(seed):
    rng = random.Random(seed)
    words = [
        Word(f"w{i}", i, i, tuple(f"{i}.{k}" for k in range(rng.choice([1, 3, 5, 9] * 9 + [700]))))
        for i in range(rng.randint(1, 200))
    ]
    for each in rng.sample(words, len(words) // 9):
        each.punctuation = rng.choice(",;:")
    parts = list(phrases.split_phrases(words))
    assert max(len(phrases.tokenize_phrase(part)[0]) for part in parts) <= phrases.MAX_TOKENS
    spoken = [each for part in parts for each in part]
    assert [p for w in spoken for p in w.phones] == [p for w in words for p in w.phones]
    assert [w.word for w in spoken if w.word] == [w.word for w in words]
