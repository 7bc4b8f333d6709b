"""Cuts a sentence into phrases that the encoder takes in one run, and spells them as tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from pixeltalk.text.words import Word

BEGIN, END, SPACE = "<bos>", "<eos>", "<space>"
# The format allows 512, but voices learn from sentences of half that at most.
MAX_TOKENS = 256
_CLAUSE_OPENERS = frozenset(
    """after although and as because before but if or since so that though unless until when where
    whereas which while who""".split()
)

type Phrase = Sequence[Word]


def tokenize_phrase(phrase: Phrase) -> tuple[list[str], list[int]]:
    """PiVo's tokens, and the index of each word's first phone among them."""
    symbols = [BEGIN]
    starts: list[int] = []
    for word in phrase:
        if starts:
            symbols.append(SPACE)
        starts.append(len(symbols))
        symbols += word.phones
        if word.punctuation:
            symbols.append(word.punctuation)
    if not phrase[-1].punctuation:
        symbols.append(",")  # a voice has only ever stopped at punctuation
    return [*symbols, END], starts


def _count_tokens(word: Word) -> int:
    return len(word.phones) + 1 + len(word.punctuation)


def bisect_phrase(phrase: Phrase) -> tuple[Phrase, Phrase]:
    """Cuts near the middle: at punctuation, else before a conjunction, else between words.

    A lone word is cut between phones. Its second half has no text, and so gets no mark.
    """
    if len(phrase) == 1:
        word, middle = phrase[0], len(phrase[0].phones) // 2
        return (
            [replace(word, phones=word.phones[:middle], punctuation="", pause=0.0)],
            [replace(word, word="", phones=word.phones[middle:], marks=())],
        )
    sizes = list(accumulate(map(_count_tokens, phrase)))

    def compute_cost(cut: int) -> float:
        imbalance = abs(sizes[cut - 1] / sizes[-1] - 0.5)
        if phrase[cut - 1].punctuation:
            return imbalance
        return imbalance + (0.3 if phrase[cut].word in _CLAUSE_OPENERS else 0.5)

    cut = min(range(1, len(phrase)), key=compute_cost)
    return phrase[:cut], phrase[cut:]


def _split_to_fit(phrase: Phrase) -> Iterator[Phrase]:
    if sum(map(_count_tokens, phrase)) + 2 <= MAX_TOKENS:
        yield phrase
    else:
        for half in bisect_phrase(phrase):
            yield from _split_to_fit(half)


def split_phrases(words: Sequence[Word]) -> Iterator[Phrase]:
    """Every word, in order. A pause, a change of voice or a quoted "!" also ends a phrase."""
    start = 0
    for end, word in enumerate(words, 1):
        is_boundary = word.pause or word.punctuation in (".", "?", "!")
        if end == len(words) or is_boundary or words[end].style.voice != word.style.voice:
            yield from _split_to_fit(words[start:end])
            start = end
