"""The training objective: spectral distances on short crops."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from pixeltalk.vocoders.fwgan.layers import CONTEXT_LENGTH, HIDDEN_SIZE, SUBFRAME_COUNT
from pixeltalk.vocoders.opus_features import HOP_LENGTH, SUBFRAME_LENGTH, VOICING_INDEX
from training.fitting import Losses
from training.fwgan.examples import Example
from training.fwgan.network import Network

_CROP_FRAMES, _CONTEXT_FRAMES = 16, CONTEXT_LENGTH // HOP_LENGTH
_WINDOW_WEIGHTS = {64: 0.5, 128: 0.5, 256: 1, 512: 1.5, 1024: 1.5}  # STFT size: loss weight
_BAND_COUNT = 48
_PREEMPHASIS = 0.7  # flattens the spectral tilt of weighted speech
_SILENCE_THRESHOLD = -9  # on features[0], the log energy


class CropSampler:
    def __init__(self, examples: Sequence[Example]) -> None:
        fields = zip(*examples, strict=True)
        self._fields = [torch.from_numpy(np.concatenate(parts)) for parts in fields]
        levels = self._fields[0][:, 0].numpy()
        starts = np.arange(_CONTEXT_FRAMES, len(levels) - _CROP_FRAMES)
        is_audible = levels[starts + _CROP_FRAMES // 2] > _SILENCE_THRESHOLD
        self._starts = starts[is_audible | (starts % 8 == 0)]

    def sample_batch(self, rng: np.random.Generator, count: int) -> list[Tensor]:
        """Return `count` crops of each `Example` field, their context, and noise for 2 outputs."""
        frames = torch.from_numpy(rng.choice(self._starts, (count, 1)) + np.arange(_CROP_FRAMES))
        context = self._fields[-1][frames[:, :_CONTEXT_FRAMES] - _CONTEXT_FRAMES].flatten(1)
        noise = torch.from_numpy(rng.uniform(-1, 1, (2, count, HIDDEN_SIZE))).float()
        return [*(part[frames] for part in self._fields), context, noise]


@cache
def _build_filterbank(size: int) -> Tensor:
    """Return triangular filters [_BAND_COUNT + 1, size // 2 + 1] on a log-like frequency axis."""
    warped = torch.log1p(torch.linspace(0, 6, size // 2 + 1))
    centers = torch.arange(_BAND_COUNT + 1)[:, None]
    triangles = (1 - (warped / warped[-1] * _BAND_COUNT - centers).abs()).clamp(min=0)
    return triangles / triangles.sum(1, keepdim=True)


def _compute_magnitudes(samples: Tensor, size: int) -> Tensor:
    """Map `samples` [batch, sample_count] to STFT magnitudes [batch, bin_count, frame_count]."""
    window = torch.hann_window(size)
    spectrum = torch.stft(samples, size, size // 4, window=window, return_complex=True)
    return (spectrum.real.square() + spectrum.imag.square() + 1e-9).sqrt()


def _compute_distance(generated: Tensor, target: Tensor) -> Tensor:
    return (generated - target).abs().mean() / target.mean()


def _preemphasize(samples: Tensor) -> Tensor:
    return samples[..., 1:] - _PREEMPHASIS * samples[..., :-1]


def _compute_pulse_loss(
    generated: Tensor, turns: Tensor, frequencies: Tensor, voicing: Tensor
) -> Tensor:
    """Return the cosine distance to a pulse train, which speeds up learning of high harmonics."""
    pulses = torch.sinc(0.85 * (turns - turns.round()) / frequencies.clamp(min=1e-3))
    pulses = pulses - frequencies / 0.85
    emphasized = _preemphasize(generated) * voicing[:, 1:]
    similarity = functional.cosine_similarity(emphasized, (pulses * voicing)[:, 1:])
    return 1 - (similarity * voicing.mean(1)).sum() / voicing.mean(1).sum()


def _compute_repulsion_weights(voicing: Tensor, bin_count: int, frames: int) -> Tensor:
    """Return weights [batch, bin_count, frames] of the reward for two outputs differing.

    At 1 the loss is the energy score, minimal when outputs vary as real speech does; at 0 noise
    becomes periodic. Low harmonics get less, or variance in their level would sound hoarse.
    """
    voiced = functional.interpolate(voicing[:, None], frames, mode="linear")
    return 1 - voiced * torch.linspace(1.2, -0.2, bin_count).clamp(0.2, 0.9)[:, None]


def compute_losses(network: Network, batch: Sequence[Tensor], pulse_weight: float = 0) -> Losses:
    features, gains, phases, frequencies, weighted, context, noise = batch
    turns = (phases[..., None] + frequencies[..., None] * torch.arange(HOP_LENGTH)).flatten(1)
    steps = frequencies.repeat_interleave(SUBFRAME_COUNT, 1)
    generated = network(features, turns[:, ::SUBFRAME_LENGTH], steps, context, noise)

    def upsample(values: Tensor) -> Tensor:
        return values.repeat_interleave(HOP_LENGTH, 1)[:, :-SUBFRAME_LENGTH]

    # Compress the dynamic range, so that quiet segments contribute to the loss.
    loudness = functional.avg_pool1d(gains[:, None], 5, 1, 2, count_include_pad=False)
    boost = functional.interpolate(100 * loudness**-0.4, scale_factor=HOP_LENGTH, mode="linear")
    boost = boost[:, 0, :-SUBFRAME_LENGTH]
    predicted = _preemphasize(generated * upsample(gains) * boost)
    expected = _preemphasize(weighted.flatten(1)[:, :-SUBFRAME_LENGTH] * boost)
    voicing = (features[..., VOICING_INDEX] * 3 + 0.5).clamp(0, 1)
    spectral, repulsion, band = [], [], []
    for size, weight in _WINDOW_WEIGHTS.items():
        magnitudes = _compute_magnitudes(predicted.flatten(0, 1), size).unflatten(0, (2, -1))
        actual = _compute_magnitudes(expected, size)
        roots, target = magnitudes.sqrt(), actual.sqrt()
        spectral.append(weight * _compute_distance(roots, target))
        scales = _compute_repulsion_weights(voicing, *actual.shape[1:])
        repulsion.append(weight * ((roots[0] - roots[1]).abs() * scales).mean() / target.mean())
        if size in (256, 512):
            levels = ((_build_filterbank(size) @ x.square()) ** 0.25 for x in (magnitudes, actual))
            band.append(_compute_distance(*levels))
    result = {
        "spectral": torch.stack(spectral).mean(),
        "repulsion": -torch.stack(repulsion).mean() / 2,
        "band": torch.stack(band).mean() / 2,
    }
    if pulse_weight:
        pitch = turns[:, :-SUBFRAME_LENGTH], upsample(frequencies), upsample(voicing)
        result["pulses"] = pulse_weight * _compute_pulse_loss(generated[0], *pitch)
    return result
