"""PiVo's two graphs: tokens to encodings and durations, then frame by frame to features."""

from collections.abc import AsyncIterator, Sequence

import numpy as np
from numpy.typing import NDArray

from pixeltalk.engines.pivo.metadata import Metadata
from pixeltalk.engines.pivo.phrases import SPACE
from pixeltalk.engines.pivo.questions import resolve_question_mark
from pixeltalk.errors import ModelError
from pixeltalk.hosts.protocol import Graph
from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders.opus_features import (
    FEATURE_COUNT,
    PITCH_INDEX,
    VOICING_INDEX,
    are_plausible,
)

type FrameCounts = NDArray[np.intp]

ENCODER_FILE, DECODER_FILE = "onnx/encoder.onnx", "onnx/decoder.onnx"
_LAST_SILENT_ID, _FIRST_PHONE_ID = 2, 10
_MAX_LONE_WORD_TOKENS = 6  # three phones, with punctuation and the two ends
_PITCH_PROBE = "<bos> W IY1 <space> AO1 L <space> N OW1 <space> Y AO1 R <space> N EY1 M , <eos>"
# An int8 decoder's rounding depends on its chunks, so every phrase is decoded in the same ones.
FIRST_CHUNK_FRAMES, LATER_CHUNK_FRAMES = 12, 384


def compute_token_phases(frame_counts: FrameCounts, max_token_frames: int) -> Floats:
    """Return [frame_count, 4]: each frame's position within its token, and the token's length."""
    lengths = frame_counts.repeat(frame_counts)
    starts = (frame_counts.cumsum() - frame_counts).repeat(frame_counts)
    fraction = (np.arange(0.5, len(lengths)) - starts) / lengths
    result = np.empty((len(lengths), 4), np.float32)
    result[:, 0] = 2 * fraction - 1
    result[:, 1] = np.sin(np.pi * fraction)
    result[:, 2] = np.cos(np.pi * fraction)
    result[:, 3] = np.log1p(lengths) / np.log1p(max_token_frames)
    return result


class AcousticModel:
    def __init__(self, metadata: Metadata, encoder: Graph, decoder: Graph) -> None:
        self.metadata, self._encoder, self._decoder = metadata, encoder, decoder
        self._mean_pitches: dict[str, float] = {}

    def needs_lead_in(self, tokens: Sequence[str]) -> bool:
        """Whether `tokens` are a lone short word, which is encoded after an unspoken lead-in."""
        is_short = len(tokens) <= _MAX_LONE_WORD_TOKENS and SPACE not in tokens
        return is_short and bool(self.metadata.lead_in)

    async def encode(
        self, tokens: Sequence[str], voice: str, speed: float | Floats
    ) -> tuple[Floats, FrameCounts]:
        """Return each token's encoding and frame count. `speed` is a number, or one per token."""
        if self.metadata.rising_questions:
            tokens = resolve_question_mark(tokens)
        if not self.needs_lead_in(tokens):
            return await self._run_encoder(tokens, voice, speed)
        lead_in = self.metadata.lead_in
        spoken_indices = np.r_[0, len(lead_in) + 1 : len(lead_in) + len(tokens)]
        speeds = np.ones(len(lead_in) + len(tokens), np.float32)
        speeds[spoken_indices] = speed
        encodings, frame_counts = await self._run_encoder(
            [tokens[0], *lead_in, *tokens[1:]], voice, speeds
        )
        return encodings[spoken_indices], frame_counts[spoken_indices]

    async def _run_encoder(
        self, tokens: Sequence[str], voice: str, speed: float | Floats
    ) -> tuple[Floats, FrameCounts]:
        try:
            ids = np.array([[self.metadata.ids[token] for token in tokens]], np.int64)
        except KeyError as error:
            raise ModelError(f"the model has no symbol {error}") from None
        feeds = {
            "tokens": ids,
            "voice": np.array([self.metadata.voices[voice]], np.int64),
            "lengths": np.array([len(tokens)], np.int64),
        }
        outputs = await self._encoder.run(feeds, arrays=2)
        shapes = [(output.ndim, output.shape[:2]) for output in outputs[:2]]
        if shapes != [(3, ids.shape), (2, ids.shape)] or np.isnan(outputs[1]).any():
            raise ModelError(
                f"{ENCODER_FILE} does not give an encoding and a duration for each token"
            )
        max_frames = self.metadata.max_token_frames
        durations = np.expm1(outputs[1][0].clip(0, np.log1p(max_frames)))
        frame_counts = np.rint(durations / speed).clip(ids[0] >= _FIRST_PHONE_ID, max_frames)
        return outputs[0][0], frame_counts.astype(np.intp) * (ids[0] > _LAST_SILENT_ID)

    async def decode(self, encodings: Floats, frame_counts: FrameCounts) -> AsyncIterator[Floats]:
        """Yield features [frame_count, 20] in chunks. The first is short, for low latency."""
        expanded = encodings.repeat(frame_counts, axis=0)
        if self.metadata.phoneme_phase:
            expanded = np.concatenate(
                [expanded, compute_token_phases(frame_counts, self.metadata.max_token_frames)],
                axis=1,
            )
        names = self.metadata.cache_names
        caches = [np.empty(self.metadata.empty_cache_shape, np.float32)] * len(names)
        start, size = 0, FIRST_CHUNK_FRAMES
        while start < len(expanded):
            rows = expanded[None, start : start + size]
            feeds = {"expanded": rows, "position": np.array(start, np.int64)}
            feeds.update(zip(names, caches, strict=False))
            features, *caches = await self._decoder.run(feeds, arrays=1)
            if features.shape != (*rows.shape[:2], FEATURE_COUNT) or not are_plausible(features):
                raise ModelError(
                    f"{DECODER_FILE} does not give {FEATURE_COUNT} usable features a frame"
                )
            yield features[0]
            start, size = start + size, LATER_CHUNK_FRAMES

    async def measure_mean_pitch(self, voice: str) -> float:
        """The pitch feature around which intonation is scaled. The format does not record it."""
        if voice not in self._mean_pitches:
            encoded = await self.encode(_PITCH_PROBE.split(), voice, 1.0)
            features = np.concatenate([chunk async for chunk in self.decode(*encoded)])
            voiced = features[features[:, VOICING_INDEX] >= features[:, VOICING_INDEX].mean()]
            self._mean_pitches[voice] = float(voiced[:, PITCH_INDEX].mean())
        return self._mean_pitches[voice]
