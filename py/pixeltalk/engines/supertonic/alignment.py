"""Forced alignment for a model that outputs only the total duration.

Each phone class has an expected duration, level and frication. Dynamic programming finds the
segmentation into phones and optional pauses that deviates least from them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pixeltalk.kernel.ops import Floats
from pixeltalk.text.words import Phones

_FRAMES_PER_SECOND = 100
_MAX_PHONE_FRAMES = 80
_MIN_PAUSE_FRAMES = 8  # a shorter pause is merged into the preceding phone
_FLOOR_DB = -45.0  # decibels below loud speech; anything quieter is silence
_LEVEL_SPREAD, _FRICATION_SPREAD = 12.0, 0.45
_LENGTH_WEIGHT = 6.0
_UNMARKED_PAUSE_COST = 10.0  # the cost of a pause where there is no punctuation
_FINAL_STRETCH = 1.4  # lengthening of the last phones before punctuation

type Values = NDArray[np.float64]


class _PhoneClass(NamedTuple):
    length: float  # in any unit
    level: float  # decibels below loud speech
    frication: float  # from 0 to 1


_SILENCE = _PhoneClass(0, _FLOOR_DB, 0)
_VOWELS = {
    "0": _PhoneClass(0.75, -6, 0),
    "1": _PhoneClass(1.45, -3, 0),
    "2": _PhoneClass(1.2, -4, 0),
}
_CONSONANTS = {
    phone: model
    for phones, model in {
        "L M N NG R W Y": _PhoneClass(0.8, -7, 0),
        "S SH CH": _PhoneClass(1.3, -15, 0.9),
        "Z ZH JH": _PhoneClass(1.0, -14, 0.7),
        "F TH HH": _PhoneClass(1.0, -20, 0.5),
        "V DH": _PhoneClass(0.6, -16, 0.1),
        "P T K": _PhoneClass(1.0, -23, 0.4),
        "B D G": _PhoneClass(0.7, -18, 0.1),
    }.items()
    for phone in phones.split()
}


class PhoneSegment(NamedTuple):
    phone: str  # empty in a pause
    start: int  # in samples
    end: int


def _compute_features(
    samples: Floats, edges: NDArray[np.intp], sample_rate: int
) -> tuple[Values, Values]:
    """Return level in dB and frication in [0, 1], each [frame_count]."""

    def compute_power(signal: Floats) -> Values:
        sums = np.concatenate([[0], np.square(signal, dtype=np.float64).cumsum()])
        means: Values = np.diff(sums[edges]) / np.diff(edges).clip(1) + 1e-12
        return means

    energy, diff_energy = (
        compute_power(samples),
        compute_power(np.diff(samples, prepend=samples[:1])),
    )
    reference = np.sort(energy)[len(energy) * 19 // 20]
    level = (10 * np.log10(energy / reference)).clip(_FLOOR_DB, 0)
    frequency = np.sqrt(diff_energy / energy) * sample_rate / (2 * np.pi)  # Hz
    return level, ((frequency - 1000) / 2000).clip(0, 1) * (level > _FLOOR_DB + 5)


def _find_boundaries(
    models: Sequence[_PhoneClass], pause_costs: Sequence[float], level: Values, frication: Values
) -> list[int]:
    """Return each segment's start frame, then the end. A model of length 0 is a pause."""
    count, frames = len(level), np.arange(len(level) + 1)
    speech_frames = max(int((level > _FLOOR_DB + 10).sum()), count // 4)
    scale = speech_frames / sum(model.length for model in models)
    best = np.where(frames, np.inf, 0.0)  # minimum cumulative cost, by end frame
    starts = []
    for model, pause_cost in zip(models, pause_costs, strict=True):
        errors = ((level - model.level) / _LEVEL_SPREAD) ** 2
        errors += ((frication - model.frication) / _FRICATION_SPREAD) ** 2
        sums = np.concatenate([[0], errors.cumsum()])
        entry_costs = best - sums
        if model.length:
            expected = max(model.length * scale, 1)
            lengths = np.arange(min(int(3 * expected) + 6, _MAX_PHONE_FRAMES), 0, -1)
            padded = np.concatenate([np.full(len(lengths), np.inf), entry_costs[:-1]])
            costs = sliding_window_view(padded, len(lengths))
            costs = costs + _LENGTH_WEIGHT * np.log(lengths / expected) ** 2
            choices = costs.argmin(axis=1)
            best, start = costs[frames, choices] + sums, frames - lengths[choices]
        else:
            min_costs = np.minimum.accumulate(entry_costs)
            pause_total = min_costs + sums + pause_cost
            start = np.maximum.accumulate(np.where(entry_costs == min_costs, frames, 0))
            best, start = np.minimum(pause_total, best), np.where(pause_total < best, start, frames)
        starts.append(start)
    edges = [count]
    for start in reversed(starts):
        edges.append(int(start[edges[-1]]))
    return edges[::-1]


def align_words(
    words: Sequence[tuple[Phones, bool]], samples: Floats, sample_rate: int
) -> tuple[int, list[list[PhoneSegment]]]:
    """Align `words`, pairs of phones and whether punctuation follows, to `samples`.

    Returns the leading silence in samples, and each word's segments, including any pause after it.
    """
    models, pause_costs = [_SILENCE], [0.0]
    for index, (phones, has_punctuation) in enumerate(words, 1):
        ends_clause = has_punctuation or index == len(words)
        for remaining, phone in zip(range(len(phones), 0, -1), phones, strict=True):
            model = _CONSONANTS.get(phone) or _VOWELS[phone[-1]]
            stretch = _FINAL_STRETCH if ends_clause and remaining <= 3 else 1
            models.append(model._replace(length=model.length * stretch))
        models.append(_SILENCE)
        pause_costs += [0.0] * len(phones) + [0.0 if ends_clause else _UNMARKED_PAUSE_COST]
    count = max(len(samples) * _FRAMES_PER_SECOND // sample_rate, 2 * len(models))
    positions = np.linspace(0, len(samples), count + 1).astype(np.intp)
    frames = _find_boundaries(
        models, pause_costs, *_compute_features(samples, positions, sample_rate)
    )
    edges: list[int] = positions[frames].tolist()
    index, aligned = 1, []
    for phones, _ in words:
        segments = [
            PhoneSegment(p, edges[i], edges[i + 1]) for i, p in enumerate((*phones, ""), index)
        ]
        index += len(segments)
        if frames[index] - frames[index - 1] < _MIN_PAUSE_FRAMES:
            segments[-2:] = [segments[-2]._replace(end=segments[-1].end)]
        aligned.append(segments)
    return edges[1], aligned
