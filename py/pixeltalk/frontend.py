"""Converts a request's text, complete or streamed, to sentences of pronounced words."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from copy import deepcopy
from typing import Unpack

from pixeltalk.documents import Scanner
from pixeltalk.documents.code_cues import insert_code_cues
from pixeltalk.documents.registry import get_format
from pixeltalk.errors import InputError, NoWordsError
from pixeltalk.options import Abilities, ModelProfile, Options, VoiceInfo
from pixeltalk.request import Source, SynthesisRequest
from pixeltalk.streaming.resumption import Resumption
from pixeltalk.text.events import Event
from pixeltalk.text.registry import LANGUAGES, get_language
from pixeltalk.text.words import Sentence, Skipped
from pixeltalk.voice_names import VoiceResolver


def create_no_words_error(skipped: list[Skipped], lang: str = "en") -> NoWordsError:
    if skipped:
        qualifier = "as English" if lang == "en" else "by this model"
        return NoWordsError(f"the text cannot be read {qualifier}: {skipped[0].text[:40]!r}")
    return NoWordsError("the text is empty: it has no words to speak")


def read_sentences(
    source: Source, *, weak_forms: bool = True, **options: Unpack[Options]
) -> Iterator[Sentence]:
    """Run a language's front end without a model. SSML voice names stay unresolved."""
    profile = ModelProfile(
        {"": VoiceInfo("", "en")},
        Abilities((1, 1), None, None, tuple(LANGUAGES), ()),
        lambda lang, lexicon: get_language(lang).create_frontend(lexicon, weak_forms),
    )
    request = SynthesisRequest(source, options, profile)
    return TextPipeline(request, resolve_voices=False).generate_sentences()


def _scan_piece(scanner: Scanner, piece: object) -> Iterator[Event]:
    if not isinstance(piece, str):
        raise InputError(f"each piece of text must be a string, not {type(piece).__name__}")
    return scanner.feed(piece)


class TextPipeline:
    """One pass over a request's text: parsing, pronunciation and cropping to its range."""

    def __init__(self, request: SynthesisRequest, *, resolve_voices: bool = True) -> None:
        self._request = request
        self._voice_resolver = VoiceResolver(request.profile.voices) if resolve_voices else None
        self._frontend = request.profile.create_frontend(request.options.lang, request.lexicon)
        self._has_started = self._is_finished = False

    def generate_sentences(self) -> Iterator[Sentence]:
        request, source = self._request, self._request.source
        if request.document is not None:
            yield from self._feed_final(request.document.events(request.start))
        elif isinstance(source, Iterable) and not isinstance(source, bytes | bytearray):
            scanner = Scanner(request.format, request.content)
            for piece in source:
                yield from self._feed_piece(_scan_piece(scanner, piece))
            yield from self._feed_final(scanner.close())
        else:
            raise InputError(f"the text must be a string, not {type(source).__name__}")

    async def generate_sentences_async(self) -> AsyncIterator[Sentence]:
        request, source = self._request, self._request.source
        if not isinstance(source, AsyncIterable):
            for sentence in self.generate_sentences():
                yield sentence
            return
        from pixeltalk.streaming.idle import Idle, detect_idle  # asyncio is slow to import

        scanner, resumption = Scanner(request.format, request.content), Resumption()
        # A batch's samples must not depend on timing, and some formats parse only complete text.
        is_incremental = not request.format or get_format(request.format).is_incremental
        has_idle_timeout = is_incremental and not request.options.batch
        async for item in detect_idle(source) if has_idle_timeout else source:
            if isinstance(item, Idle):
                sentences = resumption.add_pending(self._preview_pending(scanner), *item)
            else:
                events = resumption.insert_breaks(_scan_piece(scanner, item))
                sentences = resumption.remove_spoken(self._feed_piece(events))
            for sentence in sentences:
                yield sentence
        events = resumption.insert_breaks(scanner.close())
        for sentence in resumption.remove_spoken(self._feed_final(events)):
            yield sentence

    def _preview_pending(self, scanner: Scanner) -> list[Sentence]:
        """Return the sentences that closing `scanner` would produce, without changing state."""
        pipeline, scanner = deepcopy((self, scanner), {id(self._request): self._request})
        return list(pipeline._feed_final(scanner.close()))

    def _feed_piece(self, events: Iterable[Event]) -> Iterator[Sentence]:
        yield from self._feed_events(events)
        # Complete sentences sound better than clauses, so only the first one is flushed early.
        if not self._has_started:
            yield from self._filter_sentences(self._frontend.flush())

    def _feed_final(self, events: Iterable[Event]) -> Iterator[Sentence]:
        yield from self._feed_events(events)
        yield from self._filter_sentences(self._frontend.close())

    def _feed_events(self, events: Iterable[Event]) -> Iterator[Sentence]:
        for event in insert_code_cues(events, self._request.options.lang):
            yield from self._filter_sentences(self._frontend.feed(event))
            if self._is_finished:
                return

    def _filter_sentences(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            if self._is_finished:
                return
            if self._request.start or self._request.end is not None:
                sentence = self._crop_sentence(sentence)
            if self._voice_resolver:
                sentence = self._voice_resolver.resolve_sentence(sentence)
            self._has_started |= bool(sentence.words)
            if any(sentence):
                yield sentence

    def _crop_sentence(self, sentence: Sentence) -> Sentence:
        start = self._request.start
        end = float("inf") if self._request.end is None else self._request.end
        self._is_finished = bool(sentence.words) and sentence.words[-1].start >= end
        words = tuple(word for word in sentence.words if word.end > start and word.start < end)
        return Sentence(
            words,
            sentence.pause if (words or self._has_started) and not self._is_finished else 0.0,
            tuple(mark for mark in sentence.marks if start <= mark.offset <= end),
            tuple(span for span in sentence.skipped if span.end > start and span.start < end),
        )
