"""Opus 1.5's 20 features a frame, for 160 samples at 16 kHz."""

import numpy as np
from numpy.typing import ArrayLike

from pixeltalk.errors import InputError
from pixeltalk.kernel.ops import Floats

SAMPLE_RATE = 16_000
HOP_LENGTH = 160
SUBFRAME_LENGTH = 40  # the samples that a network makes at a time
FEATURE_COUNT = 20
BAND_COUNT = 18  # the cepstrum comes first
PITCH_INDEX = 18  # this feature is in octaves
VOICING_INDEX = 19
PREEMPHASIS = 0.85
MIN_PERIOD = 32
_MAX_MAGNITUDE = 1000  # real ones stay below 40


def compute_periods(frames: Floats, max_period: int) -> Floats:
    """Each frame's pitch period, in whole samples."""
    octaves = frames[:, PITCH_INDEX].astype(np.float64).clip(-10, 10) + 1.5
    whole = np.rint(256 / 2**octaves)
    return np.asarray(whole.clip(MIN_PERIOD, max_period), np.float32)


def _to_floats(values: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(values, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"the {name} must be numbers: {error}") from error


def are_plausible(features: Floats) -> bool:
    return bool(np.abs(features).max() < _MAX_MAGNITUDE)


def validate_features(features: ArrayLike) -> Floats:
    """Return `features` as float32 [frame_count, 20]."""
    values = _to_floats(features, "features")
    if not values.size:
        raise InputError("the features are empty")
    if values.size % FEATURE_COUNT or (values.ndim > 1 and values.shape[-1] != FEATURE_COUNT):
        raise InputError(
            f"features of shape {values.shape} are not whole frames of {FEATURE_COUNT}"
        )
    frames = values.reshape(-1, FEATURE_COUNT)
    if not are_plausible(frames):
        raise InputError(
            f"the features are too large or not numbers: abs(features) must be below"
            f" {_MAX_MAGNITUDE}; got {np.abs(frames).max()}"
        )
    return frames


def validate_previous_samples(samples: ArrayLike | None, count: int) -> Floats:
    """Return the last `count` of `samples`, padded with zeros in front."""
    values = _to_floats(() if samples is None else samples, "samples to continue from")
    if values.ndim != 1:
        raise InputError(f"the samples to continue from must be one channel, not {values.shape}")
    end = values[-count:]
    if not (np.abs(end) < 2).all():  # resampling may overshoot full scale
        raise InputError("the samples to continue from must be numbers from -1 to 1")
    return np.concatenate([np.zeros(count - len(end), np.float32), end])
