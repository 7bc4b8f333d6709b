"""Each band's level and harmonicity at 24 kHz. The scoring models hear nothing above 8 kHz."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders.source_filter.equations import HOP_LENGTH, SAMPLE_RATE

BAND_EDGES_HZ = 0, 1000, 2000, 4000, 8000, 12_000
_WINDOW = np.hanning(1024)
_FFT_SIZE, _OVERSAMPLING = 2048, 2
_MIN_F0_HZ, _MAX_F0_HZ, _MIN_VOICED_CORRELATION = 60, 450, 0.7


def _compute_autocorrelation(power: NDArray[Any]) -> Floats:
    return np.fft.irfft(power, _FFT_SIZE * _OVERSAMPLING)


def measure_bands(samples: Floats) -> tuple[Floats, Floats]:
    """Each band's share of the power in dB, and its mean correlation one pitch period apart.

    The correlation is over the voiced frames, and is 1 for a periodic signal.
    """
    frames = sliding_window_view(samples, len(_WINDOW))[:: 4 * HOP_LENGTH] * _WINDOW
    power = np.abs(np.fft.rfft(frames, _FFT_SIZE)) ** 2
    power = power[power.sum(axis=1) > power.sum(axis=1).mean() / 100]
    lags = np.arange(*(SAMPLE_RATE * _OVERSAMPLING // f0 for f0 in (_MAX_F0_HZ, _MIN_F0_HZ)))
    window = _compute_autocorrelation(np.abs(np.fft.rfft(_WINDOW, _FFT_SIZE)) ** 2)
    whole = _compute_autocorrelation(power)
    periods = lags[whole[:, lags].argmax(axis=1)]

    def correlate_at_period(autocorrelation: Floats) -> Floats:
        at_period = autocorrelation[np.arange(len(periods)), periods] / window[periods]
        return np.asarray(at_period * window[0] / autocorrelation[:, 0])

    is_voiced = correlate_at_period(whole) > _MIN_VOICED_CORRELATION
    frequencies, levels, harmonicities = np.fft.rfftfreq(_FFT_SIZE, 1 / SAMPLE_RATE), [], []
    for low, high in pairwise(BAND_EDGES_HZ):
        band = power * ((frequencies >= low) & (frequencies < high))
        levels.append(10 * np.log10(band.sum() / power.sum()))
        harmonicities.append(correlate_at_period(_compute_autocorrelation(band))[is_voiced].mean())
    return np.array(levels), np.array(harmonicities)
