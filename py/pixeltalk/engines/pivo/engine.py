"""Synthesizes sentences with a model in PiVo's format."""

from collections.abc import AsyncIterable, AsyncIterator, Sequence
from operator import itemgetter

import numpy as np
from numpy.typing import ArrayLike

from pixeltalk.engines.pivo import phrases, vocoding
from pixeltalk.engines.pivo.acoustic import DECODER_FILE, ENCODER_FILE, AcousticModel
from pixeltalk.engines.pivo.metadata import METADATA_FILE, Metadata, parse_metadata
from pixeltalk.engines.pivo.timing import PhraseTiming
from pixeltalk.engines.timeline import Timeline
from pixeltalk.errors import OptionError
from pixeltalk.hosts.protocol import Host
from pixeltalk.kernel.ops import Floats
from pixeltalk.kernel.probe import select_backend
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.options import (
    Abilities,
    ModelProfile,
    SynthesisOptions,
    VoiceInfo,
    get_primary_language,
)
from pixeltalk.speech import Chunk
from pixeltalk.text.events import DEFAULT_STYLE
from pixeltalk.text.registry import get_language
from pixeltalk.text.words import Sentence
from pixeltalk.vocoders.base import Vocoder
from pixeltalk.vocoders.registry import OPUS_FEATURES, VOCODERS, list_vocoders, load_vocoder
from pixeltalk.vocoders.resampling import ResampledVocoder

type _Part = PhraseTiming | Floats | float  # a float is a pause, in seconds

# After a phrase, at speed 1, by its last punctuation. Some models leave no silence themselves.
_MIN_PAUSE_FRAMES = {".": 32, "?": 32, "!": 32, ";": 22, ":": 22, ",": 14, "": 4}
_SPEED_RANGE, _PITCH_RANGE, _INTONATION_RANGE = (0.5, 3), (-12, 12), (0, 2)


def _create_profile(metadata: Metadata, directory: ModelDirectory) -> ModelProfile:
    tags = metadata.voice_languages
    languages = tuple(dict.fromkeys(get_primary_language(tag) for tag in tags.values()))
    return ModelProfile(
        {name: VoiceInfo(name, tags[name]) for name in metadata.voices},
        Abilities(
            _SPEED_RANGE, _PITCH_RANGE, _INTONATION_RANGE, languages, list_vocoders(directory)
        ),
        lambda lang, lexicon: get_language(lang).create_frontend(lexicon, metadata.weak_forms),
    )


def read_profile(directory: ModelDirectory) -> ModelProfile:
    return _create_profile(parse_metadata(directory.read(METADATA_FILE)), directory)


async def load_engine(directory: ModelDirectory, host: Host) -> PivoEngine:
    metadata = parse_metadata(directory.read(METADATA_FILE))
    graphs = [
        await host.open_graph(directory.read(name), name, optimised=metadata.optimised)
        for name in (ENCODER_FILE, DECODER_FILE)
    ]
    engine = PivoEngine(AcousticModel(metadata, *graphs), directory, host)
    await engine.get_vocoder(engine.profile.abilities.vocoders[0])
    return engine


def _compute_token_controls(
    phrase: phrases.Phrase, word_starts: Sequence[int], token_count: int, options: SynthesisOptions
) -> Floats:
    """[3, token_count]: speed, semitones and gain. Markup modifies the caller's options."""
    controls, style = np.empty((3, token_count), np.float32), DEFAULT_STYLE
    controls.T[:] = options.speed, options.pitch, 1.0
    for word, start in zip(phrase, word_starts, strict=True):
        if word.style != style:
            style = word.style
            controls[0, start:] = np.clip(options.speed * style.rate, *_SPEED_RANGE)
            controls[1, start:] = np.clip(options.pitch + style.pitch, *_PITCH_RANGE)
            controls[2, start:] = style.volume
    return controls


class PivoEngine:
    def __init__(self, acoustic: AcousticModel, directory: ModelDirectory, host: Host) -> None:
        self._acoustic, self._directory, self._host = acoustic, directory, host
        self.profile = _create_profile(acoustic.metadata, directory)
        self._spec = VOCODERS[self.profile.abilities.vocoders[0]].features
        self.sample_rate = self._spec.sample_rate
        self._vocoders: dict[str, Vocoder] = {}
        self._resampled_vocoders: dict[str, Vocoder] = {}

    async def get_vocoder(self, name: str) -> Vocoder:
        if name not in self._vocoders:
            self._vocoders[name] = await load_vocoder(name, self._directory, self._host)
        return self._vocoders[name]

    async def _get_resampled_vocoder(self, name: str) -> Vocoder:
        """The vocoder `name` at the engine's sample rate."""
        vocoder, hop_length = await self.get_vocoder(name), VOCODERS[name].features.hop_length
        if hop_length != self._spec.hop_length and name not in self._resampled_vocoders:
            self._resampled_vocoders[name] = ResampledVocoder(
                vocoder, hop_length, self._spec.hop_length, select_backend(self._host.instantiate)
            )
        return self._resampled_vocoders.get(name, vocoder)

    async def vocode(self, features: Floats, vocoder: str, after: ArrayLike | None) -> Floats:
        names = [name for name, spec in VOCODERS.items() if spec.features == OPUS_FEATURES]
        if vocoder and vocoder not in names:
            raise OptionError(
                f"vocoder {vocoder!r} needs more than Opus's features: choose {' or '.join(names)}"
            )
        return (await self.get_vocoder(vocoder or names[0])).stream(after).push(features, last=True)

    async def synthesize_chunks(
        self, sentences: AsyncIterable[Sentence], options: SynthesisOptions, timeline: Timeline
    ) -> AsyncIterator[Chunk]:
        # Loaded before any text is consumed, so that a failure loses none.
        vocoder = await self._get_resampled_vocoder(options.vocoder)

        async def create_jobs() -> AsyncIterator[tuple[Sentence, AsyncIterator[_Part]]]:
            has_started = False
            async for sentence in sentences:
                is_low_latency = options.is_incremental or not has_started
                has_started |= bool(sentence.words)
                yield (
                    sentence,
                    self._synthesize_sentence(sentence, options, vocoder, is_low_latency),
                )

        jobs = create_jobs()
        if options.batch and not options.is_incremental and self._host.cores > 1:
            from pixeltalk.engines.prefetch import map_parallel

            results = map_parallel(jobs, itemgetter(1), self._host.cores)
            jobs = ((job[0], parts) async for job, parts in results)
        async for sentence, parts in jobs:
            timeline.begin_sentence(sentence)
            async for part in parts:
                if isinstance(part, PhraseTiming):
                    part.add_marks(timeline, self._spec.hop_length)
                elif isinstance(part, np.ndarray):
                    yield timeline.emit_chunk(part)
                else:
                    for chunk in timeline.emit_silence(part):
                        yield chunk
            for chunk in timeline.end_sentence(sentence):
                yield chunk

    async def _synthesize_sentence(
        self, sentence: Sentence, options: SynthesisOptions, vocoder: Vocoder, is_low_latency: bool
    ) -> AsyncIterator[_Part]:
        """Yield each phrase's timing, samples and pause. Each starts from fresh state."""
        acoustic, hop_length = self._acoustic, self._spec.hop_length
        spec = self._spec._replace(feature_count=VOCODERS[options.vocoder].features.feature_count)
        stack = list(phrases.split_phrases(sentence.words))[::-1]
        while stack:
            phrase = stack.pop()
            voice = phrase[0].style.voice or options.voice
            tokens, word_starts = phrases.tokenize_phrase(phrase)
            speeds, semitones, gains = _compute_token_controls(
                phrase, word_starts, len(tokens), options
            )
            encodings, frame_counts = await acoustic.encode(tokens, voice, speeds)
            frame_count, can_split = int(frame_counts.sum()), phrase[1:] or phrase[0].phones[1:]
            if frame_count > acoustic.metadata.max_utterance_frames and can_split:
                stack += phrases.bisect_phrase(phrase)[::-1]
                continue
            pause = _MIN_PAUSE_FRAMES[phrase[-1].punctuation] / speeds[-1] - frame_counts[-2]
            timing = PhraseTiming(phrase, tokens, word_starts, frame_counts, max(int(pause), 0))
            yield timing
            pitch_shifts = (semitones / 12).repeat(frame_counts)
            if options.intonation != 1:
                pitch_shifts += (1 - options.intonation) * await acoustic.measure_mean_pitch(voice)
            chunks = vocoding.vocode_phrase(
                vocoder.stream(),
                spec,
                acoustic.decode(encodings, frame_counts),
                vocoding.plan_chunk_ends(frame_count, is_low_latency),
                intonation=options.intonation,
                pitch_shifts=pitch_shifts,
                voice_index=acoustic.metadata.voices[voice],
                pause_frames=timing.pause_frames,
            )
            is_low_latency = False
            if acoustic.needs_lead_in(tokens):  # which makes it as soft as a sentence's last word
                chunks = vocoding.normalize_loudness(chunks, hop_length)
            if (gains != 1).any():
                chunks = vocoding.apply_gains(chunks, gains.repeat(frame_counts), hop_length)
            async for samples in chunks:
                yield samples
            if phrase[-1].pause:
                yield phrase[-1].pause
