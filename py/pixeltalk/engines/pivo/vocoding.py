"""A phrase's features to its samples, one chunk at a time."""

from collections.abc import AsyncIterator
from functools import cache

import numpy as np

from pixeltalk.engines.pivo.acoustic import FIRST_CHUNK_FRAMES, LATER_CHUNK_FRAMES
from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders.base import MODEL_PITCH_INDEX, VOICE_INDEX, FeatureSpec, Stream
from pixeltalk.vocoders.opus_features import FEATURE_COUNT, PITCH_INDEX

_SECOND_CHUNK_FRAMES = 96  # are vocoded while the first chunk plays
_SPEECH_RMS, _MAX_GAIN, _MAX_PEAK = 10 ** (-22 / 20), 2.5, 0.9


def plan_chunk_ends(frame_count: int, is_low_latency: bool) -> list[int]:
    """Each chunk has a fixed cost, so short ones come first only if a listener is waiting."""
    early = FIRST_CHUNK_FRAMES, FIRST_CHUNK_FRAMES + _SECOND_CHUNK_FRAMES
    later = range(FIRST_CHUNK_FRAMES + LATER_CHUNK_FRAMES, frame_count, LATER_CHUNK_FRAMES)
    return [*(end for end in early if is_low_latency and end < frame_count), *later, frame_count]


async def vocode_phrase(
    stream: Stream,
    spec: FeatureSpec,
    decoded_chunks: AsyncIterator[Floats],
    chunk_ends: list[int],
    *,
    intonation: float,
    pitch_shifts: Floats,
    voice_index: int,
    pause_frames: int,
) -> AsyncIterator[Floats]:
    """`pitch_shifts` has a value for each frame, in octaves. `pause_frames` of silence follow."""
    frame_count, start, decoded_count = chunk_ends[-1], 0, 0
    features = np.full((frame_count, VOICE_INDEX + 1), voice_index, np.float32)
    for end in chunk_ends:
        while decoded_count < end:
            decoded = await anext(decoded_chunks)
            features[decoded_count : decoded_count + len(decoded), :FEATURE_COUNT] = decoded
            decoded_count += len(decoded)
        chunk = features[start:end]
        chunk[:, MODEL_PITCH_INDEX] = chunk[:, PITCH_INDEX]
        chunk[:, PITCH_INDEX] = chunk[:, PITCH_INDEX] * intonation + pitch_shifts[start:end]
        samples, start = stream.push(chunk[:, : spec.feature_count], last=end == frame_count), end
        if end == frame_count:
            samples[-spec.hop_length :] *= _get_fade_out(spec.hop_length)
            silence = np.zeros(pause_frames * spec.hop_length, np.float32)
            samples = np.concatenate([samples, silence])
        yield samples


@cache
def _get_fade_out(sample_count: int) -> Floats:
    return np.linspace(1, 0, sample_count, dtype=np.float32)


async def normalize_loudness(
    chunks: AsyncIterator[Floats], hop_length: int
) -> AsyncIterator[Floats]:
    """Yield a short phrase as one chunk, at the loudness of a sentence."""
    samples = np.concatenate([chunk async for chunk in chunks])
    power = np.square(samples).reshape(-1, hop_length).mean(axis=1)
    rms = float(np.sqrt(power[power >= power.mean() / 100].mean()))
    gain = _SPEECH_RMS / max(rms, _SPEECH_RMS / _MAX_GAIN)
    yield samples * (gain / max(gain * float(np.abs(samples).max()) / _MAX_PEAK, 1))


async def apply_gains(
    chunks: AsyncIterator[Floats], frame_gains: Floats, hop_length: int
) -> AsyncIterator[Floats]:
    offset = 0
    async for samples in chunks:
        positions = np.arange(offset, offset + len(samples)) / hop_length
        samples *= np.interp(positions, np.arange(len(frame_gains)), frame_gains)
        offset += len(samples)
        yield samples.clip(-1, 1)
