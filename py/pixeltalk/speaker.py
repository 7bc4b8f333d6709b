"""The public synthesis API. It is async throughout; CPython runs it without an event loop."""

from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterator
from functools import partial
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from pixeltalk import hosts
from pixeltalk.engines.progress import Progress
from pixeltalk.engines.protocol import Engine
from pixeltalk.engines.registry import ENGINES, detect_engine
from pixeltalk.engines.timeline import Timeline
from pixeltalk.frontend import TextPipeline, create_no_words_error
from pixeltalk.kernel.ops import Floats
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.model_store.resolver import open_model
from pixeltalk.options import Options, resolve_choice, resolve_vocoder
from pixeltalk.request import AsyncSource, Source, SynthesisRequest
from pixeltalk.resources import Model
from pixeltalk.speech import Chunk, NamedMark, Speech, VisemeMark, WordMark
from pixeltalk.sync import run_sync
from pixeltalk.text.words import Sentence, Skipped
from pixeltalk.vocoders.opus_features import validate_features


def _estimate_span(request: SynthesisRequest) -> range:
    length = 0 if request.document is None else request.document.estimate_length()
    return range(request.start, min(request.end or length, length))


async def _require_words(sentences: AsyncIterable[Sentence], lang: str) -> AsyncIterator[Sentence]:
    """Yield `sentences`, then raise NoWordsError if none of them had a word."""
    has_words = False
    first_skipped: list[Skipped] = []
    async for sentence in sentences:
        has_words |= bool(sentence.words)
        first_skipped = first_skipped or list(sentence.skipped)
        yield sentence
    if not has_words:
        raise create_no_words_error(first_skipped, lang)


async def _concatenate_chunks(chunks: AsyncIterable[Chunk], sample_rate: int) -> Speech:
    samples = bytearray()  # grows in place, so that long audio is not held in memory twice
    words: list[WordMark] = []
    visemes: list[VisemeMark] = []
    marks: list[NamedMark] = []
    skipped: list[Skipped] = []
    async for chunk in chunks:
        samples += np.asarray(chunk.samples, np.float32).tobytes()
        words += chunk.words
        visemes += chunk.visemes
        marks += chunk.marks
        skipped += chunk.skipped
    return Speech(np.frombuffer(samples, np.float32), sample_rate, words, visemes, marks, skipped)


class Speaker:
    """A loaded model. `voice` is the default for calls that name none."""

    def __init__(self, engine: Engine, voice: str | None = None) -> None:
        self._engine, self.sample_rate = engine, engine.sample_rate
        self.profile, self.abilities = engine.profile, engine.profile.abilities
        self.voices = voices = engine.profile.voices
        self.voice_info = engine.profile.voice_info
        self.voice = voices[0] if voice is None else resolve_choice("voice", voice, voices)

    def create_request(self, source: AsyncSource, options: Options) -> SynthesisRequest:
        return SynthesisRequest(source, options, self.profile, self.voice)

    def synthesize_request(self, request: SynthesisRequest) -> AsyncGenerator[Chunk]:
        """Validate the lexicon now, and synthesize each chunk when it is requested."""
        return self._generate_chunks(request, TextPipeline(request))

    async def _generate_chunks(
        self, request: SynthesisRequest, pipeline: TextPipeline
    ) -> AsyncGenerator[Chunk]:
        progress = None
        if request.on_progress:
            progress = Progress(request.on_progress, partial(_estimate_span, request))
        timeline = Timeline(self.sample_rate, self.abilities.estimated, progress)
        sentences = _require_words(pipeline.generate_sentences_async(), request.options.lang)
        async for chunk in self._engine.synthesize_chunks(sentences, request.options, timeline):
            if progress and chunk.words:
                await progress.report_offset(chunk.words[-1].start)
            yield chunk
        if progress:
            await progress.report_fraction(1.0)

    def read(self, source: Source, **options: Unpack[Options]) -> Iterator[Sentence]:
        """Return the sentences that would be spoken, without synthesizing them."""
        return TextPipeline(self.create_request(source, options)).generate_sentences()

    def astream(self, source: AsyncSource, **options: Unpack[Options]) -> AsyncGenerator[Chunk]:
        """Validate `options` now, and synthesize each chunk when it is requested."""
        return self.synthesize_request(self.create_request(source, options))

    async def arender(self, source: AsyncSource, **options: Unpack[Options]) -> Speech:
        if options.get("batch") is None:
            options["batch"] = True
        return await _concatenate_chunks(self.astream(source, **options), self.sample_rate)

    async def avocode(
        self, features: ArrayLike, *, vocoder: str | None = None, after: ArrayLike | None = None
    ) -> Floats:
        """Convert Opus `features` [frame_count, 20] to 16 kHz samples that continue `after`."""
        name = "" if vocoder is None else resolve_vocoder(vocoder, self.abilities)
        return await self._engine.vocode(validate_features(features), name, after)

    def stream(self, source: Source, **options: Unpack[Options]) -> Iterator[Chunk]:
        chunks = self.astream(source, **options)
        return iter(lambda: run_sync(anext(chunks, None)), None)

    def render(self, source: Source, **options: Unpack[Options]) -> Speech:
        return run_sync(self.arender(source, **options))

    def vocode(
        self, features: ArrayLike, *, vocoder: str | None = None, after: ArrayLike | None = None
    ) -> Floats:
        return run_sync(self.avocode(features, vocoder=vocoder, after=after))


async def load_speaker(directory: ModelDirectory, voice: str | None = None) -> Speaker:
    module = detect_engine(directory).import_engine()
    return Speaker(await module.load_engine(directory, hosts.current()), voice)


async def aload(model: Model = None, voice: str | None = None) -> Speaker:
    """`model` is a bundled model's name, a directory, a URL or `hf:OWNER/REPO[@REVISION]`."""
    return await load_speaker(open_model(model, ENGINES), voice)


def load(model: Model = None, voice: str | None = None) -> Speaker:
    return run_sync(aload(model, voice))
