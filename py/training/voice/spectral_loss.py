"""The energy distance between log-mel spectrograms of 24 kHz audio.

Plain L1 penalises noise for being random, so a model makes its fricatives from pulses and buzzes.
Subtracting about half of the distance between two draws removes that bias.
"""

from functools import cache

import torch
from torch import Tensor

from pixeltalk.vocoders.source_filter.equations import SAMPLE_RATE
from training.torch_frame_ops import RealFft

_BAND_COUNTS = {128: 16, 512: 64, 1024: 112, 2048: 224}  # by FFT size
_POWER_FLOOR = 1e-10  # -100 dBFS. A higher floor leaves audible noise in pauses.


@cache
def _get_window(fft_size: int, device: torch.device) -> Tensor:
    return torch.hann_window(fft_size, device=device)


@cache
def _get_mel_filters(fft_size: int, device: torch.device) -> Tensor:
    band_count = _BAND_COUNTS[fft_size]
    mels = torch.linspace(0, SAMPLE_RATE / 2 / 1000, fft_size // 2).log1p()
    distances = mels / mels[-1] * (band_count + 1) - torch.arange(1, band_count + 1)[:, None]
    filters = (1 - distances.abs()).clamp(min=0)
    return (filters / filters.sum(1, keepdim=True).clamp(min=1e-6) / (0.375 * fft_size)).to(device)


def _compute_log_mels(samples: Tensor, fft_size: int) -> Tensor:
    frames = samples.unfold(-1, fft_size, fft_size // 3) * _get_window(fft_size, samples.device)
    real, imaginary = RealFft.apply(frames)
    power = torch.addcmul(real * real, imaginary, imaginary)
    return 0.5 * (power @ _get_mel_filters(fft_size, samples.device).T + _POWER_FLOOR).log()


def compute_energy_distance(draws: Tensor, target: Tensor, repulsion: float) -> Tensor:
    """`draws` is [2, batch_size, sample_count]. A `repulsion` of 0.5 is unbiased."""
    distances = []
    for fft_size in _BAND_COUNTS:
        generated = _compute_log_mels(draws, fft_size)
        attraction = (generated - _compute_log_mels(target, fft_size)).abs().mean()
        distances.append(attraction - repulsion * (generated[0] - generated[1]).abs().mean())
    return torch.stack(distances).mean()
