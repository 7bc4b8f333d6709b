"""Synthesizes sentences with Supertonic 2 or 3."""

import os
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterator, Sequence
from functools import cache, partial
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pixeltalk.engines.progress import Progress
from pixeltalk.engines.supertonic.alphabet import Alphabet
from pixeltalk.engines.supertonic.chunker import Chunker, TextChunk
from pixeltalk.engines.supertonic.mark_writer import MarkWriter
from pixeltalk.engines.supertonic.network import MAX_FRAMES, Network, generate_noise
from pixeltalk.engines.supertonic.profile import read_model
from pixeltalk.engines.supertonic.styles import VoiceStyle, read_style
from pixeltalk.engines.timeline import Timeline
from pixeltalk.errors import ModelError, OptionError
from pixeltalk.hosts.protocol import Host
from pixeltalk.kernel.ops import Floats
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.options import ModelProfile, SynthesisOptions
from pixeltalk.speech import Chunk
from pixeltalk.text.words import Sentence

_WINDOW_LENGTH = 16  # text chunks, among which those of similar length are batched
_MIN_FILL_FRACTION = 0.85  # of a batch's longest row; more padding outweighs the saving
_MAX_BATCH_FRAMES = 256  # batching amortizes weight reads, which benefits only short rows


class _Job(NamedTuple):
    """A text chunk with all the inputs that determine its audio."""

    text_chunk: TextChunk
    style: VoiceStyle
    length: int  # in samples
    noise: Floats  # [channel_count, frame_count]

    @property
    def frame_count(self) -> int:
        return int(self.noise.shape[-1])


class _JobProgress:
    """Maps the frames computed for `jobs` linearly onto their text offsets."""

    def __init__(self, jobs: Sequence[_Job], pass_count: int, progress: Progress | None) -> None:
        self._jobs, self._progress = jobs, progress
        self._done_frames, self._total_frames = 0, pass_count * sum(job.frame_count for job in jobs)

    async def add_pass(self, jobs: Sequence[_Job]) -> None:
        if self._progress:
            self._done_frames += sum(job.frame_count for job in jobs)
            start = self._jobs[0].text_chunk.words[0].start
            length = self._jobs[-1].text_chunk.words[-1].end - start
            offset = start + length * self._done_frames / self._total_frames
            await self._progress.report_offset(offset)


def _group_batches(jobs: Sequence[_Job]) -> list[list[int]]:
    batches: list[list[int]] = []
    for index in sorted(range(len(jobs)), key=lambda index: -jobs[index].frame_count):
        max_length = jobs[batches[-1][0]].frame_count if batches else 0
        is_full = not batches or max_length * (len(batches[-1]) + 1) > _MAX_BATCH_FRAMES
        if is_full or jobs[index].frame_count < _MIN_FILL_FRACTION * max_length:
            batches.append([])
        batches[-1].append(index)
    return batches


async def _generate_text_chunks(
    sentences: AsyncIterable[Sentence], options: SynthesisOptions
) -> AsyncIterator[TextChunk]:
    chunker = Chunker(options.lang)
    async for sentence in sentences:
        for text_chunk in chunker.feed(sentence):
            yield text_chunk
        # The next sentence of a stream may be delayed.
        for text_chunk in chunker.flush() if options.is_incremental else ():
            yield text_chunk
    for text_chunk in chunker.flush():
        yield text_chunk


def read_profile(directory: ModelDirectory) -> ModelProfile:
    return read_model(directory)[0]


async def load_engine(directory: ModelDirectory, host: Host) -> SupertonicEngine:
    profile, config, alphabet = read_model(directory)
    network = await Network.load(config, directory, host)
    return SupertonicEngine(directory, profile, alphabet, network)


class SupertonicEngine:
    def __init__(
        self, directory: ModelDirectory, profile: ModelProfile, alphabet: Alphabet, network: Network
    ) -> None:
        self.profile, self.sample_rate = profile, network.config.sample_rate
        self._config, self._alphabet, self._network = network.config, alphabet, network
        self._load_style = cache(partial(read_style, directory))

    async def synthesize_chunks(
        self, sentences: AsyncIterable[Sentence], options: SynthesisOptions, timeline: Timeline
    ) -> AsyncIterator[Chunk]:
        writer = MarkWriter(timeline, self.sample_rate, options.silence)
        async for window in self._generate_windows(sentences, options):
            jobs = [item for item in window if isinstance(item, _Job)]
            waveforms = self._synthesize_jobs(jobs, options, timeline.progress)
            for item in window:
                text_chunk, samples = item, np.zeros(0, np.float32)
                if isinstance(item, _Job):
                    for chunk in writer.emit_gap():
                        yield chunk
                    text_chunk, samples = item.text_chunk, await anext(waveforms)
                assert isinstance(text_chunk, TextChunk)
                for chunk in writer.emit_chunks(text_chunk, samples):
                    yield chunk
            await waveforms.aclose()

    async def vocode(self, frame_count: Floats, vocoder: str, after: ArrayLike | None) -> Floats:
        raise OptionError("this model has only its own vocoder, which takes no features")

    async def _generate_windows(
        self, sentences: AsyncIterable[Sentence], options: SynthesisOptions
    ) -> AsyncIterator[list[_Job | TextChunk]]:
        """Yield the items to synthesize together. A text chunk without words has no job."""
        seed = os.urandom(8).hex() if options.seed is None else options.seed
        seeds = (f"{seed}:{number}" for number in count())
        window: list[_Job | TextChunk] = []
        async for text_chunk in _generate_text_chunks(sentences, options):
            window += (
                await self._create_jobs(text_chunk, options, seeds)
                if text_chunk.words
                else [text_chunk]
            )
            if not options.batch or len(window) >= _WINDOW_LENGTH:
                yield window
                window = []
        yield window

    async def _create_jobs(
        self, text_chunk: TextChunk, options: SynthesisOptions, seeds: Iterator[str]
    ) -> list[_Job]:
        """Predict each duration unbatched, so that batching cannot change its rounding."""
        config, markup = self._config, text_chunk.style
        min_speed, max_speed = self.profile.abilities.speed
        style = self._load_style(markup.voice or options.voice)
        text = self._alphabet.encode([text_chunk.text], options.lang)
        (seconds,) = await self._network.predict_durations(text, [style])
        seconds /= min(max(options.speed * markup.rate, min_speed), max_speed)
        length = int(seconds * config.sample_rate)
        if 0 < length <= MAX_FRAMES * config.frame_length:
            frame_count = -(-length // config.frame_length)
            return [
                _Job(
                    text_chunk,
                    style,
                    length,
                    generate_noise(next(seeds), config.channel_count, frame_count),
                )
            ]
        if length <= 0 or not text_chunk.words[1:]:
            raise ModelError(
                f"the model predicts {seconds:.3g} seconds for {text_chunk.text[:40]!r}"
            )
        return [
            job
            for half in text_chunk.bisect_words()
            for job in await self._create_jobs(half, options, seeds)
        ]

    async def _synthesize_jobs(
        self, jobs: Sequence[_Job], options: SynthesisOptions, progress: Progress | None
    ) -> AsyncGenerator[Floats]:
        job_progress = _JobProgress(jobs, options.steps + 1, progress)
        latents: dict[int, Floats] = {}
        for indices in _group_batches(jobs):
            batch = [jobs[index] for index in indices]
            denoised = await self._network.denoise_latents(
                self._alphabet.encode([job.text_chunk.text for job in batch], options.lang),
                [job.style for job in batch],
                [job.noise for job in batch],
                options.steps,
                partial(job_progress.add_pass, batch),
            )
            latents.update(zip(indices, denoised, strict=True))
        for index, job in enumerate(jobs):
            samples = (await self._network.vocode(latents.pop(index)))[: job.length]
            await job_progress.add_pass([job])
            yield (samples * job.text_chunk.style.volume).clip(-1, 1)
