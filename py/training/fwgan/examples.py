"""Training targets: LPC-weighted recordings, with their measured pitch phase."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from scipy import signal

from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders import lpc
from pixeltalk.vocoders.fwgan import equations
from pixeltalk.vocoders.opus_features import HOP_LENGTH, PITCH_INDEX, PREEMPHASIS, VOICING_INDEX
from training.torch_ops import Batched, TorchOps
from training.voice.opus import Opus

DELAY = HOP_LENGTH // 2  # the extractor's window is centred on the start of its frame
_SHORT_WINDOW, _LONG_WINDOW = np.hanning(3 * HOP_LENGTH + 1), np.hanning(8 * HOP_LENGTH + 1)
_VOICING_THRESHOLD = -0.1


class Example(NamedTuple):
    features: Floats  # [frame_count, 20]
    gains: Floats  # [frame_count]
    phases: Floats  # [frame_count] in turns, at the start of each frame
    frequencies: Floats  # [frame_count] in turns per sample
    weighted: Floats  # [frame_count, 160]


def _estimate_phases(features: Floats, samples: Any, residual: Any) -> Any:
    """Return the fundamental's phase [frame_count + 1] in turns, integral at each pitch pulse."""
    times = np.arange(len(samples) + 1)
    tracked = np.interp(times, times[:-1:HOP_LENGTH], 2 ** (features[:, PITCH_INDEX] + 1.5) / 256)
    turns, edges = tracked.cumsum(), times[::HOP_LENGTH]
    voiced = np.append(features[:, VOICING_INDEX] > _VOICING_THRESHOLD, False)
    if not voiced.any():
        return turns[edges]
    pulses = np.abs(signal.hilbert(residual, 1 << len(residual).bit_length())[: len(residual)]) ** 2
    pulses /= signal.oaconvolve(pulses, _SHORT_WINDOW, "same") + 1e-6
    pulses *= np.interp(times[:-1], edges, voiced)
    # In unvoiced frames the phase offset is interpolated, so it leaks nothing about the target.
    for wave, window in ((samples, _SHORT_WINDOW), (pulses, _LONG_WINDOW)):
        demodulated = np.pad(wave, (0, 1)) * np.exp(-2j * np.pi * turns)
        phase_offset = np.angle(signal.oaconvolve(demodulated, window, "same")[edges[voiced]])
        turns += np.interp(times, edges[voiced], np.unwrap(phase_offset) / (2 * np.pi))
    return turns[edges]


def create_example(features: Floats, samples: Floats) -> Example:
    """Invert the vocoder's synthesis filters on `samples` (16 kHz), given `features` [n, 20]."""
    delayed = np.pad(samples, (DELAY, HOP_LENGTH))[: len(features) * HOP_LENGTH]
    ops, frames = TorchOps({}, {}), Batched(torch.tensor(features))
    gains: Any = equations.compute_gain(ops, frames)
    weighting: Any = equations.compute_weighting_filter(ops, frames)
    emphasized = signal.lfilter([1, -PREEMPHASIS], 1, delayed)
    past = sliding_window_view(np.pad(emphasized, (lpc.ORDER, 0))[:-1], lpc.ORDER)[:, ::-1]
    past = past.reshape(len(features), HOP_LENGTH, lpc.ORDER)
    residual = emphasized + np.einsum("fnj,fj->fn", past, weighting.tensor.numpy()).reshape(-1)
    weighted = signal.lfilter([1], [1, -PREEMPHASIS], residual).reshape(-1, HOP_LENGTH)
    turns = _estimate_phases(features, delayed, residual)
    phases, frequencies = turns[:-1] % 1, np.diff(turns) / HOP_LENGTH
    parts = features, gains.tensor.numpy()[:, 0], phases, frequencies, weighted
    return Example(*(part.astype(np.float32) for part in parts))


def augment_example(samples: Floats, opus: Opus, rng: np.random.Generator) -> Example:
    """Randomly resample, filter and scale `samples`, and smooth their features over time."""
    samples = signal.resample_poly(samples, 20, rng.integers(17, 26))
    samples = signal.lfilter([1, *rng.uniform(-0.3, 0.3, 2)], 1, samples)
    samples = (samples * 10 ** rng.uniform(-1, -0.05) / np.abs(samples).max()).astype(np.float32)
    features = opus.extract_features(samples)
    padded = np.pad(features, ((1, 1), (0, 0)), "edge")
    features = features + rng.uniform(0, 0.25) * np.diff(padded, 2, axis=0)
    return create_example(features.astype(np.float32), samples)
