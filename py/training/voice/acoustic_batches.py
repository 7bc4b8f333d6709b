"""Examples as the tensors that the acoustic model trains on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from pixeltalk.engines.pivo.acoustic import FrameCounts, compute_token_phases
from pixeltalk.engines.pivo.phrases import END
from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders.opus_features import PITCH_INDEX, VOICING_INDEX
from training.voice.acoustic_model import MAX_TOKEN_FRAMES, SYMBOLS
from training.voice.examples import Example

_SYMBOL_IDS = {symbol: index for index, symbol in enumerate(SYMBOLS)}
_BATCH_TOKENS = 1000
_STRETCHED_FRACTION = 0.1  # of the batches


class Target(NamedTuple):
    voice_index: int
    ids: FrameCounts
    frame_counts: FrameCounts
    features: Floats  # normalised
    prosody: Floats  # [token_count, 3]: log1p(frames), pitch, energy
    speed: float


class Batch(NamedTuple):
    voice: Tensor
    ids: Tensor
    prosody: Tensor
    is_natural_speed: Tensor  # [batch_size, 1, 1]
    token_indices: Tensor  # of each frame
    token_phases: Tensor
    features: Tensor
    mask: Tensor


def build_target(voice_index: int, example: Example, mean: Floats, deviation: Floats) -> Target:
    counts, features = example.frame_counts, (example.features - mean) / deviation
    indices = np.arange(len(counts))
    token_indices = indices.repeat(counts)

    def average_by_token(values: Floats, weights: Floats) -> Floats:
        """Tokens with too little weight are interpolated from their neighbours."""
        totals = np.bincount(token_indices, weights, len(counts))
        sums = np.bincount(token_indices, values * weights, len(counts))
        known = totals >= min(0.1, totals.max())
        return np.interp(indices, indices[known], sums[known] / totals[known]).astype(np.float32)

    periodicity = np.maximum(example.features[:, VOICING_INDEX], 0.01) ** 2
    pitch = average_by_token(features[:, PITCH_INDEX], periodicity)
    energy = average_by_token(features[:, 0], np.ones_like(periodicity))
    prosody = np.stack([np.log1p(counts), pitch, energy], axis=1).astype(np.float32)
    ids = np.array([_SYMBOL_IDS[token] for token in example.tokens])
    return Target(voice_index, ids, counts, features, prosody, example.speed)


def _stretch_target(target: Target, random: np.random.Generator) -> Target:
    """Extends the teacher's range: fast speech becomes faster, and other speech slower."""
    speed = random.uniform(1, 1.6) if target.speed > 1 else random.uniform(0.55, 1)
    old = target.frame_counts
    new = np.where(old, np.rint(old / speed).clip(1), 0).astype(np.intp)
    new_edges, old_edges = [np.cumsum([0, *counts[new > 0]]) for counts in (new, old)]
    sources = np.interp(np.arange(0.5, new.sum()), new_edges, old_edges).astype(np.intp)
    return target._replace(frame_counts=new, features=target.features[sources])


def collate_targets(targets: Sequence[Target], device: torch.device) -> Batch:
    def stack(arrays: Sequence[Floats | FrameCounts], padding: float = 0) -> Tensor:
        return pad_sequence([*map(torch.from_numpy, arrays)], True, padding).to(device)

    length = max(len(t.ids) for t in targets)
    return Batch(
        torch.tensor([t.voice_index for t in targets], device=device),
        stack([t.ids for t in targets], _SYMBOL_IDS[END]),
        stack([np.pad(t.prosody, ((0, length - len(t.ids)), (0, 0)), "edge") for t in targets]),
        stack([np.full((1, 1), t.speed == 1, np.float32) for t in targets]),
        stack([np.arange(len(t.ids)).repeat(t.frame_counts) for t in targets]),
        stack([compute_token_phases(t.frame_counts, MAX_TOKEN_FRAMES) for t in targets]),
        stack([t.features for t in targets]),
        stack([np.ones((len(t.features), 1), np.float32) for t in targets]),
    )


class TargetSampler:
    """Draws utterances of nearly one length, so the encoder needs no mask and little is padding."""

    def __init__(self, targets: Sequence[Target]) -> None:
        order = np.random.default_rng(0).permutation(len(targets)).tolist()  # mixes the voices
        self._targets = sorted((targets[index] for index in order), key=lambda t: len(t.ids))
        # Every utterance comes up equally often, though long ones share a batch with fewer.
        weights = np.array([max(len(t.ids), 12) for t in self._targets])
        self._probabilities = weights / weights.sum()

    def draw_targets(self, random: np.random.Generator) -> list[Target]:
        center = random.choice(len(self._targets), p=self._probabilities)
        count = max(_BATCH_TOKENS // max(len(self._targets[center].ids), 12), 2)
        nearby = self._targets[max(center - 2 * count, 0) : center + 2 * count]
        chosen = [nearby[index] for index in random.permutation(len(nearby))[:count]]
        if random.random() < _STRETCHED_FRACTION:
            return [_stretch_target(target, random) for target in chosen]
        return chosen
