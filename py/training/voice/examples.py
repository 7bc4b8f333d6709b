"""Recordings to training examples: aligned, trimmed, and at one loudness."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import soxr
from numpy.typing import NDArray

from pixeltalk.engines.pivo.acoustic import FrameCounts
from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders import opus_features
from pixeltalk.vocoders.opus_features import PITCH_INDEX
from pixeltalk.vocoders.source_filter.equations import HOP_LENGTH, REFERENCE_HZ, SAMPLE_RATE
from training.voice.align import LEADING_SILENCE_FRAMES, Aligned, Utterance, align_utterances
from training.voice.bands import normalize_level

_MIN_PAUSE_FRAMES = 8  # at speed 1


class Recording(NamedTuple):
    utterance: Utterance
    f0_hz: Floats  # [frame_count], continuous through unvoiced frames
    samples: Floats | None  # at 24 kHz. None where the features are predicted.
    speed: float = 1.0
    carrier_length: int = 0  # tokens after the first that are to be cut; they end in a pause


class Example(NamedTuple):
    tokens: list[str]
    frame_counts: FrameCounts  # [token_count]
    features: Floats  # [frame_count, 20]
    pcm: NDArray[np.int16] | None  # [frame_count, HOP_LENGTH]
    speed: float


def resample_for_opus(samples: Floats) -> Floats:
    return np.asarray(soxr.resample(samples, SAMPLE_RATE, opus_features.SAMPLE_RATE))


def to_pcm(samples: Floats) -> NDArray[np.int16]:
    return np.rint(samples.clip(-1, 1) * 32767).astype(np.int16)


def remove_unpaused_commas(aligned: Aligned, min_frames: float = _MIN_PAUSE_FRAMES) -> Aligned:
    """Drops the commas that the speaker runs through. L1 learns only the commoner reading."""
    is_unpaused = np.isin(aligned.tokens, [*",;:"]) & (aligned.frames < min_frames)
    is_unpaused[-2] = False
    frames = aligned.frames + np.roll(aligned.frames * is_unpaused, 1)
    tokens = np.array(aligned.tokens)[~is_unpaused].tolist()
    return aligned._replace(tokens=tokens, frames=frames[~is_unpaused])


def remove_carrier(aligned: Aligned, carrier_length: int) -> Aligned | None:
    """Returns None unless the carrier's last two tokens are a pause."""
    end = 1 + carrier_length
    if aligned.frames[end - 2 : end].sum() < _MIN_PAUSE_FRAMES:
        return None
    cut, frames = (
        int(aligned.frames[:end].sum()) - LEADING_SILENCE_FRAMES,
        np.r_[0, aligned.frames[end:]],
    )
    frames[1] += LEADING_SILENCE_FRAMES
    tokens = [aligned.tokens[0], *aligned.tokens[end:]]
    return Aligned(tokens, aligned.features[cut:], frames, aligned.start + cut)


def _build_example(recording: Recording, aligned: Aligned) -> Example:
    start, end = aligned.start, aligned.start + len(aligned.features)
    (features, gain), pcm = normalize_level(aligned.features), None
    features[:, PITCH_INDEX] = np.log2(recording.f0_hz[start:end] / REFERENCE_HZ)
    if recording.samples is not None:
        samples = np.pad(recording.samples, (0, HOP_LENGTH))[start * HOP_LENGTH : end * HOP_LENGTH]
        pcm = to_pcm(samples.reshape(-1, HOP_LENGTH) * gain)
    return Example(aligned.tokens, aligned.frames, features, pcm, recording.speed)


def prepare_examples(recordings: Sequence[Recording]) -> list[Example]:
    """`recordings` are all of one voice."""
    alignments, examples = align_utterances([recording.utterance for recording in recordings]), []
    for recording, aligned in zip(recordings, alignments, strict=True):
        length = recording.carrier_length
        if trimmed := remove_carrier(aligned, length) if length else aligned:
            trimmed = remove_unpaused_commas(trimmed, _MIN_PAUSE_FRAMES / recording.speed)
            examples.append(_build_example(recording, trimmed))
    return examples
