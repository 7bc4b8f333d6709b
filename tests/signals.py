"""Audio metrics. They avoid `np.fft`, which the site's trimmed NumPy lacks."""

import random

import numpy as np

RATE = 16_000


def compute_snr_db(reference, signal):
    return 10 * np.log10(np.sum(reference**2) / np.sum((reference - signal) ** 2))


def _split_frames(samples, size, hop_length):
    starts = np.arange(0, len(samples) - size, hop_length)
    return samples[starts[:, None] + np.arange(size)]


def compute_band_energies_db(samples):
    """[frames, 16] energies, down to 60 dB below the loudest."""
    size = 512
    window = np.sin(np.pi * np.arange(size) / size) ** 2
    basis = np.exp(-2j * np.pi * np.arange(size)[:, None] * np.arange(size // 2) / size)
    power = np.abs(_split_frames(samples, size, 256) * window @ basis) ** 2
    bands = np.add.reduceat(power, np.geomspace(6, 220, 16).astype(int), axis=1)
    return 10 * np.log10(bands + bands.max() * 1e-6)


def compute_spectral_distance_db(reference, signal):
    return np.abs(compute_band_energies_db(reference) - compute_band_energies_db(signal)).mean()


def estimate_pitch(samples, min_energy_fraction=0.1):
    """Return each 10 ms frame's pitch in semitones above 100 Hz; NaN if quiet or aperiodic."""
    frames, lags = _split_frames(samples, 640, 160), np.arange(30, 260)
    energy = (frames**2).sum(axis=1)
    head, shifted = frames[:, :380], [frames[:, lag : lag + 380] for lag in lags]
    correlation = np.array(
        [(head * x).sum(1) / np.sqrt((head**2).sum(1) * (x**2).sum(1) + 1e-12) for x in shifted]
    ).T
    best = (correlation - lags * 4e-4).argmax(axis=1)  # penalizes multiples of the period
    voiced = (energy > min_energy_fraction * energy.max()) & (correlation.max(axis=1) > 0.8)
    return np.where(voiced, 12 * np.log2(RATE / lags[best] / 100), np.nan)


def track_pitch(speech, **options):
    """`estimate_pitch` for a Speech at any sample rate."""
    import soxr

    return estimate_pitch(soxr.resample(speech.samples, speech.sample_rate, RATE), **options)


def generate_uniform(seed, *shape, size=1.0):
    rng = random.Random(seed)
    values = [rng.uniform(-size, size) for _ in range(int(np.prod(shape)))]
    return np.array(values, np.float32).reshape(shape)
