"""The spectral envelope of Opus's cepstrum, as a linear predictor."""

import math

import numpy as np

from pixeltalk.kernel.matrix import Matrix
from pixeltalk.kernel.ops import Ops, Vec, arange
from pixeltalk.vocoders.opus_features import BAND_COUNT, FEATURE_COUNT

ORDER = 16
# In bins of 50 Hz.
_BAND_CENTERS = (0, 4, 8, 12, 16, 20, 24, 28, 32, 40, 48, 56, 64, 80, 96, 112, 136, 160)
_BAND_WIDTHS = (5, 4, 4, 4, 4, 4, 4, 4, 6, 8, 8, 8, 12, 16, 16, 20, 24, 23)  # as Opus counts them
_NOISE_FLOOR = 26 / 38
_MIN_ERROR = 0.001  # the recursion stops at this prediction error, relative to the energy
_LAG_COUNT = 20  # ORDER + 1, padded to a multiple of LANES


def _build_inverse_dct() -> Matrix:
    """Return the [20, 20] matrix from features to the natural logarithms of band energies."""
    basis = np.zeros((FEATURE_COUNT, FEATURE_COUNT), np.float32)
    angles = np.pi * np.outer(np.arange(BAND_COUNT), np.arange(BAND_COUNT) + 0.5) / BAND_COUNT
    basis[:BAND_COUNT, :BAND_COUNT] = np.cos(angles) * math.log(10) / 3
    basis[0] /= math.sqrt(2)
    return Matrix(basis)


def _build_autocorrelation() -> Matrix:
    """Return the [20, _LAG_COUNT] matrix from band energies to a lag-windowed autocorrelation."""
    bins, lags = np.arange(_BAND_CENTERS[-1]), np.arange(_LAG_COUNT)
    bands = np.diag(4 / np.array(_BAND_WIDTHS))
    spectra = np.array([np.interp(bins, _BAND_CENTERS, band) for band in bands])
    spectra[:, 1:] *= 2
    spectra *= 10 ** (4 / math.sqrt(BAND_COUNT))  # Opus lowers the first coefficient by 4
    window = np.where(lags, 1 - 6e-5 * lags**2, 1.0001)
    values = spectra @ np.cos(np.pi * np.outer(bins, lags) / len(bins)) * window
    return Matrix(np.pad(values, ((0, FEATURE_COUNT - BAND_COUNT), (0, 0))).astype(np.float32))


_INVERSE_DCT, _AUTOCORRELATION = _build_inverse_dct(), _build_autocorrelation()


def compute_coefficients(ops: Ops, features: Vec) -> Vec:
    """Map `features` [20] to a[1] to a[16] of A(z), by the Levinson-Durbin recursion."""
    impulse = ops.constant(np.eye(1, _LAG_COUNT, dtype=np.float32))
    energies = ops.exp(ops.clip(ops.linear(_INVERSE_DCT, features), -30, 30))
    lags = ops.linear(_AUTOCORRELATION, energies) + impulse * _NOISE_FLOOR
    lags = lags / lags[:1]
    polynomial, error = impulse, lags[:1]
    for order in range(1, ORDER + 1):
        # Past `order`, this reads the last coefficient, which is always zero.
        indices = np.where(arange(_LAG_COUNT) > order, _LAG_COUNT, order - arange(_LAG_COUNT))
        mirrored = ops.gather(polynomial, ops.constant(indices))
        is_active = ops.clip((error - _MIN_ERROR) * 1e12, 0, 1)
        reflection = ops.sum(mirrored * lags) * is_active / ops.clip(error, _MIN_ERROR, 1)
        polynomial = polynomial - mirrored * reflection
        error = error - error * reflection * reflection
    return polynomial[1 : ORDER + 1]
