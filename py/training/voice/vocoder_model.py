"""The source-filter vocoder's trainable parameters, and the weights that its equations name."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders.source_filter import equations
from pixeltalk.vocoders.source_filter.equations import FFT_SIZE, HARMONIC_POINTS

_FROZEN = "window_mean", "window_scale"
_HEAD = "output", "output_bias"
_MAGNITUDE, _PHASE = slice(HARMONIC_POINTS), slice(HARMONIC_POINTS, 2 * HARMONIC_POINTS)
_LEVELS = slice(-2, None)
_LEVEL_GAIN = 3  # levels vary more than shapes do, so they learn faster


def _build_minimum_phase_matrix() -> Floats:
    """Log magnitudes at the control points to the minimum phase there, in radians."""
    positions = equations.compute_bin_positions(HARMONIC_POINTS, FFT_SIZE // 2 + 1)
    to_bins = (1 - np.abs(positions - np.arange(HARMONIC_POINTS)[:, None])).clip(min=0)
    lifter = np.zeros(FFT_SIZE)
    lifter[1 : FFT_SIZE // 2] = 2
    phases = np.fft.rfft(np.fft.irfft(to_bins) * lifter).imag
    return np.asarray(phases @ np.linalg.pinv(to_bins), np.float32)


class VocoderModel(nn.Module):
    """The pulse filter's phase is trained as an excess over the minimum phase of its magnitude.

    Both are linear in the last hidden state, so they fold into the output layer.
    """

    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        """`weights` are as `forward` returns them."""
        super().__init__()
        self.register_buffer("minimum_phase", torch.tensor(_build_minimum_phase_matrix()), False)
        self.weights = nn.ParameterDict({name: x.clone() for name, x in weights.items()})
        for name in _FROZEN:
            self.weights[name].requires_grad_(False)
        for x in (self.weights[name].data for name in _HEAD):
            x[..., _PHASE] = x[..., _PHASE] * 2 * torch.pi - x[..., _MAGNITUDE] @ self.minimum_phase
            x[..., _LEVELS] /= _LEVEL_GAIN

    def forward(self) -> dict[str, Tensor]:
        weights = dict(self.weights)
        for name in _HEAD:
            x, folded = weights[name], weights[name].clone()
            radians = x[..., _PHASE] + x[..., _MAGNITUDE] @ self.minimum_phase
            folded[..., _PHASE] = radians / (2 * torch.pi)
            folded[..., _LEVELS] = x[..., _LEVELS] * _LEVEL_GAIN
            weights[name] = folded
        return weights
