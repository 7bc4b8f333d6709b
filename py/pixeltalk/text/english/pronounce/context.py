"""The part-of-speech network, which tags a word from its neighbours only."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from pixeltalk.text.english.pronounce.dictionary import DATA_DIRECTORY
from pixeltalk.text.english.pronounce.lookup import look_up_word
from pixeltalk.text.english.pronounce.weights import Arrays, Floats, dequantize_arrays, load_arrays
from pixeltalk.text.words import Word

# Noun, plural, name, adjective, adverb, verb, verb in -s, past, participle, verb in -ing.
TAGS = "nsparvzdeg"
LEFT_WIDTH, RIGHT_WIDTH = 10, 4  # window size in words
FAR_WIDTH = 5  # the leftmost words, whose embeddings are averaged

# Rows of the embedding table: padding, shapes, word classes, suffixes and frequent words.
_PUNCTUATION = {mark: index for index, mark in enumerate(["", *".,?!;:"])}
_CLASS_ROW = 1 + 4 * len(_PUNCTUATION)
_ENDINGS = ("'s", "ing", "ed", "ly", "ss", "s", "ion", "al", "ic", "er", "e", "")
_ENDING_ROW = _CLASS_ROW + 128
WORD_ROW = _ENDING_ROW + len(_ENDINGS)


def _get_shape_row(word: Word, is_last: bool) -> int:
    written = word.written
    case = 3 if word.letter else 0 if not written else 1 if written[0].islower() else 2
    return 1 + 4 * _PUNCTUATION.get(word.punctuation or "." * is_last, 0) + case


@lru_cache(maxsize=4096)
def _get_class_row(word: str) -> int:
    entry = look_up_word(word[:40])
    if entry and entry.is_common and not word.endswith("'s"):
        return _CLASS_ROW + ord(entry.word_class)
    return next(row for row, end in enumerate(_ENDINGS, _ENDING_ROW) if word.endswith(end))


class WindowEncoder:
    """Maps the window around a word to embedding rows: shape, word and class for each word."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._frequent = {word: row for row, word in enumerate(vocabulary, WORD_ROW)}

    def encode_window(self, words: Sequence[Word], target: int, end: int) -> list[int]:
        """Return 3 * (LEFT + 1 + RIGHT) rows. `end`, the clause's end, bounds the window."""
        rows = [0, 0, 0] * max(LEFT_WIDTH - target, 0)
        for index in range(max(target - LEFT_WIDTH, 0), min(target + RIGHT_WIDTH + 1, end)):
            word = words[index]
            rows.append(_get_shape_row(word, index + 1 == end))
            if index == target or word.letter:
                rows += (0, 0)
            else:
                rows += (self._frequent.get(word.word, 0), _get_class_row(word.word))
        return rows + [0, 0, 0] * max(target + RIGHT_WIDTH + 1 - end, 0)


class ContextModel:
    def __init__(self, arrays: Arrays) -> None:
        self._window = WindowEncoder(arrays["vocabulary"].item().decode().split())
        self._weights = dequantize_arrays(arrays)

    def predict_tags(
        self, words: Sequence[Word], target: int, end: int
    ) -> tuple[list[float], Floats]:
        """Return the logits [len(TAGS)] and the last hidden layer [hidden_size]."""
        weights = self._weights
        embedded = weights["embedding"].take(self._window.encode_window(words, target, end), 0)
        slots = embedded[::3] + embedded[1::3] + embedded[2::3]
        slots[FAR_WIDTH - 1] = slots[:FAR_WIDTH].sum(0) / FAR_WIDTH
        inputs = slots[FAR_WIDTH - 1 :].ravel()
        hidden = np.maximum(weights["first"] @ inputs + weights["first_bias"], 0)
        hidden = np.maximum(weights["second"] @ hidden + weights["second_bias"], 0)
        return (weights["tags"] @ hidden + weights["tags_bias"]).tolist(), hidden

    def score_reading(self, reading: int, hidden: Floats) -> float:
        """Return the logit that `hidden` adds to `reading`, beyond its part-of-speech score."""
        return float(self._weights["readings"][reading] @ hidden)


@cache
def load_context_model() -> ContextModel:
    return ContextModel(load_arrays((DATA_DIRECTORY / "context.bin").read_bytes()))
