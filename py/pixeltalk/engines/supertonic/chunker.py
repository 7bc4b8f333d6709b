"""Splits and packs sentences into text chunks, each of which is one model input."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from math import ceil
from typing import NamedTuple, cast

from pixeltalk.engines.supertonic.script import SENTENCE_TERMINATORS, ScriptWord
from pixeltalk.text.events import Style
from pixeltalk.text.words import Sentence

# In characters. With longer inputs, the model speeds up and skips words.
_MAX_LENGTH, _MAX_DENSE_LENGTH, _DENSE_LANGUAGES = 300, 120, ("ja", "ko")
_RAMP_CHUNK_COUNT = 3  # chunks over which the target length rises to the maximum
_FINAL_PUNCTUATION = ".!?;:,'\")。、」』】〉》»؟۔،।"
_MIN_STYLE_RATIO = 1.35  # a smaller change of rate or volume does not split a sentence

type Words = Sequence[ScriptWord]


class SentenceSpan(NamedTuple):
    """The words of one sentence that are in one text chunk."""

    sentence: Sentence
    words: Words
    is_first: bool = True  # the sentence begins here
    is_last: bool = True


def _count_chars(words: Words) -> int:
    return sum(len(word.text) for word in words)


def _terminate_word(word: ScriptWord, default: str) -> str:
    """Append `default` unless `word` ends in punctuation, as the training inputs did."""
    text = word.text.rstrip()
    return word.text if text[-1:] in _FINAL_PUNCTUATION else f"{text.rstrip('-')}{default} "


class TextChunk(NamedTuple):
    spans: tuple[SentenceSpan, ...]

    @property
    def words(self) -> list[ScriptWord]:
        return [word for span in self.spans for word in span.words]

    @property
    def text(self) -> str:
        *earlier, last = self.words
        texts = [
            _terminate_word(word, ".") if word.punctuation == "." else word.text for word in earlier
        ]
        texts.append(
            _terminate_word(last, "." if last.punctuation in SENTENCE_TERMINATORS else ",")
        )
        return " ".join("".join(texts).split())

    @property
    def style(self) -> Style:
        """The mean of its words' styles, since the model takes one for all."""
        words = self.words
        rate = sum(word.style.rate * len(word.text) for word in words) / _count_chars(words)
        volume = sum(word.style.volume * len(word.text) for word in words) / _count_chars(words)
        return words[0].style._replace(rate=rate, volume=volume)

    def bisect_words(self) -> tuple[TextChunk, TextChunk]:
        """Split a chunk of at least two words near its middle."""
        words = self.words
        offset = _find_split(words, _count_chars(words) / 2, _count_chars(words))
        for index, span in enumerate(self.spans):
            if offset < len(span.words):
                head, tail = _split_span(span, offset) if offset else (None, span)
                before = (*self.spans[:index], head) if head else self.spans[:index]
                return TextChunk(before), TextChunk((tail, *self.spans[index + 1 :]))
            offset -= len(span.words)
        raise AssertionError("the split must lie between two words")


def _split_span(span: SentenceSpan, index: int) -> tuple[SentenceSpan, SentenceSpan]:
    return (
        span._replace(words=span.words[:index], is_last=False),
        span._replace(words=span.words[index:], is_first=False),
    )


def _find_split(words: Words, target_length: float, max_length: int) -> int:
    """Return a word index near `target_length` characters, preferring punctuation."""
    sizes = [
        size for size in accumulate(len(word.text) for word in words[:-1]) if size <= max_length
    ]

    def compute_cost(index: int) -> float:
        word = words[index]
        penalty = 0 if word.punctuation else 0.8 if word.text.endswith(" ") else 1
        return abs(sizes[index] / target_length - 1) + penalty

    return min(range(len(sizes)), key=compute_cost) + 1


def _split_long_word(word: ScriptWord, max_length: int) -> Iterator[ScriptWord]:
    """Split `word` into pieces of `max_length` characters. Only the first gets a mark."""
    while len(word.text) > max_length:
        phone_count = len(word.phones) * max_length // len(word.text)
        head = replace(word, text=word.text[:max_length], phones=word.phones[:phone_count])
        yield replace(head, punctuation="", pause=0.0)
        word = replace(
            word, word="", text=word.text[max_length:], phones=word.phones[phone_count:], marks=()
        )
    yield word


def _styles_differ(left: Style, right: Style, factor: float) -> bool:
    pairs = (left.rate, right.rate), (left.volume, right.volume)
    return left.voice != right.voice or any(max(pair) > min(pair) * factor for pair in pairs)


class Chunker:
    """The first chunks are short, to reduce the latency of the first audio."""

    def __init__(self, lang: str) -> None:
        self._limit = _MAX_DENSE_LENGTH if lang in _DENSE_LANGUAGES else _MAX_LENGTH
        self._spans: list[SentenceSpan] = []
        self._words: list[ScriptWord] = []  # of those parts
        self._chunk_count = 0

    def feed(self, sentence: Sentence) -> Iterator[TextChunk]:
        script = cast(Words, sentence.words)
        words = [piece for word in script for piece in _split_long_word(word, self._limit - 1)]
        if self._words and words:
            fits = (
                _count_chars(self._words) + _count_chars(words) + len(self._spans)
                <= self._get_target_length()
            )
            if not fits or _styles_differ(self._words[-1].style, words[0].style, 1):
                yield from self.flush()
        span = SentenceSpan(sentence, words)
        while index := self._find_next_split(span.words):
            head, span = _split_span(span, index)
            self._spans.append(head)
            self._words += head.words
            yield from self.flush()
        self._spans.append(span)
        self._words += span.words
        if sentence.pause or not words or words[-1].pause:
            yield from self.flush()

    def flush(self) -> Iterator[TextChunk]:
        """Yield the buffered chunk, which may have no words."""
        spans, self._chunk_count = tuple(self._spans), self._chunk_count + bool(self._words)
        self._spans, self._words = [], []
        if spans:
            yield TextChunk(spans)

    def _get_target_length(self) -> int:
        return self._limit * min(self._chunk_count + 1, _RAMP_CHUNK_COUNT) // _RAMP_CHUNK_COUNT

    def _find_next_split(self, words: Words) -> int:
        """Return the number of words before the next split, or 0 if none is needed."""
        count = next(
            (
                index
                for index in range(1, len(words))
                if words[index - 1].pause
                or _styles_differ(words[index - 1].style, words[index].style, _MIN_STYLE_RATIO)
            ),
            len(words),
        )
        prefix, capacity = words[:count], self._limit - 1  # a stop may be added
        size = _count_chars(prefix)
        if not self._chunk_count and size > capacity // 2 and prefix[1:]:
            # To reduce latency, split only at punctuation, and leave no very short remainder.
            index, min_size = (
                _find_split(prefix, self._get_target_length() * 0.75, capacity),
                capacity // 12,
            )
            if (
                prefix[index - 1].punctuation
                and min_size <= _count_chars(prefix[:index]) <= size - min_size
            ):
                return index
        if size > capacity:
            return _find_split(prefix, size / ceil(size / capacity), capacity)
        return count if count < len(words) else 0
