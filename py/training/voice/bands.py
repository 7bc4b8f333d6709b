"""What Opus's cepstra say about each band's energy, and so about loudness."""

import numpy as np

from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders.opus_features import BAND_COUNT, PREEMPHASIS, SAMPLE_RATE

_CENTERS_HZ = 50 * np.r_[0:32:4, 32:64:8, 64, 80, 96, 112, 136, 160]
_INVERSE_DCT = (
    np.cos(np.arange(BAND_COUNT)[:, None] * np.arange(0.5, BAND_COUNT) * np.pi / BAND_COUNT) / 3
)
_INVERSE_DCT[0] /= np.sqrt(2)
_TARGET_BELS = 5.4  # of weighted energy: about -23 LUFS, which leaves room for the peaks


def compute_band_bels(features: Floats) -> Floats:
    """[frame_count, 18]: log10 of each band's energy."""
    return np.asarray(features[:, :BAND_COUNT] @ _INVERSE_DCT, np.float32)


def normalize_level(features: Floats) -> tuple[Floats, float]:
    """An utterance at the target loudness, weighted much as in BS.1770, and its amplitude gain."""
    phasors = np.exp(2j * np.pi * np.maximum(_CENTERS_HZ, 120) / SAMPLE_RATE)
    weights = np.interp(_CENTERS_HZ, (1000, 2500), (1, 2.5)) / abs(1 - PREEMPHASIS * phasors) ** 2
    power = 10 ** compute_band_bels(features) @ weights
    change_bels = _TARGET_BELS - np.log10(power[power > power.mean() / 100].mean())
    result = features.copy()
    result[:, 0] += change_bels * np.sqrt(BAND_COUNT)
    return result, float(10 ** (change_bels / 2))
