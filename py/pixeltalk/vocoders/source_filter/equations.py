"""One frame of the source-filter vocoder, for every back end.

A causal network predicts two filters. One shapes a band-limited pulse train, and the other shapes
noise that can pulse with it. No sample feeds back, so the output cannot diverge.
Frame i is centred on sample i * HOP_LENGTH.
"""

import math

import numpy as np

from pixeltalk.kernel.frames.ops import FrameOps
from pixeltalk.kernel.ops import Floats, Vec
from pixeltalk.vocoders.opus_features import FEATURE_COUNT

SAMPLE_RATE, HOP_LENGTH, FFT_SIZE = 24_000, 240, 1024
LATENCY_FRAMES = 3  # a step returns the samples of the frame this many steps earlier
WINDOW_SIZE = 3 * FEATURE_COUNT  # the previous, current and next frame
LATENT_NOISE_SIZE = 8
WIDTH, HIDDEN_SIZE, TAP_COUNT = 192, 384, 5
BLOCKS = tuple(f"block{index}" for index in range(4))

HARMONIC_POINTS, NOISE_POINTS, GAINS_PER_FRAME = 96, 64, 4
CONTROL_SIZES = {
    "magnitude": HARMONIC_POINTS,  # of the pulse filter, in nepers
    "phase": HARMONIC_POINTS,  # of the pulse filter, in turns
    "noise": NOISE_POINTS,  # the noise filter's magnitude, in nepers
    "pulse_gains": GAINS_PER_FRAME,
    "noise_gains": GAINS_PER_FRAME,
    "modulation": 2,  # of the noise by the fundamental: in phase, and in quadrature
    "levels": 2,  # of the two filters, in nepers
}

REFERENCE_HZ = 62.5 * 2**1.5  # Opus's pitch feature is in octaves from this
_NEPERS_PER_CEPSTRUM = math.log(10) / 2 / math.sqrt(18)  # of Opus's first feature
_MIN_F0_HZ, _MAX_F0_HZ, _MAX_HARMONIC_HZ = 40, 1000, 11_800
_MAX_LOG_MAGNITUDE = 3
_LIMITER_KNEE, _LIMITER_CEILING = 0.7, 0.98


def compute_bin_positions(point_count: int, bin_count: int = FFT_SIZE // 2) -> Floats:
    """Each bin's fractional index among control points that are spaced as log(1 + f / 1500 Hz)."""
    warped = np.log1p(np.arange(bin_count) * (SAMPLE_RATE / FFT_SIZE / 1500))
    return np.asarray(warped / math.log1p(SAMPLE_RATE / 2 / 1500) * (point_count - 1), np.float32)


def _compute_hann_window(size: int) -> Floats:
    return np.asarray(np.sin(np.pi * np.arange(size) / size) ** 2, np.float32)


_HARMONIC_POSITIONS = compute_bin_positions(HARMONIC_POINTS)
_NOISE_POSITIONS = compute_bin_positions(NOISE_POINTS)
_FRACTIONS = np.arange(HOP_LENGTH, dtype=np.float32) / HOP_LENGTH
_GAIN_POSITIONS = _FRACTIONS * GAINS_PER_FRAME
_WINDOW = _compute_hann_window(2 * HOP_LENGTH)
_TAPER = np.insert(_compute_hann_window(128), 64, np.ones(FFT_SIZE - 128))
_DC_MASK = np.arange(FFT_SIZE // 2, dtype=np.float32).clip(0, 1)
_ZEROS, _ONE = np.zeros(FFT_SIZE, np.float32), np.ones(1, np.float32)


def _normalize_rms(ops: FrameOps, x: Vec) -> Vec:
    return x / ops.sqrt(ops.sum(x * x) * (1 / len(x)) + 1e-5)


def _apply_affine(ops: FrameOps, name: str, x: Vec) -> Vec:
    return ops.linear(name, x) + ops.parameter(f"{name}_bias")


def _apply_block(ops: FrameOps, name: str, x: Vec) -> Vec:
    """A causal depthwise convolution, then a feed-forward layer, with a residual connection."""
    mixed, delayed = x * ops.parameter(f"{name}_tap0"), x
    for tap in range(1, TAP_COUNT):
        delayed = ops.delay(delayed)
        mixed = delayed * ops.parameter(f"{name}_tap{tap}") + mixed
    hidden = _apply_affine(ops, f"{name}_expand", _normalize_rms(ops, mixed))
    return x + _apply_affine(ops, f"{name}_project", ops.clip(hidden, 0, math.inf))


def predict_controls(ops: FrameOps, window: Vec, voice_embedding: Vec) -> dict[str, Vec]:
    """Features [WINDOW_SIZE] and a voice [WIDTH] to the vectors of CONTROL_SIZES."""
    normalized = (window - ops.parameter("window_mean")) * ops.parameter("window_scale")
    inputs = ops.concat(normalized, ops.generate_noise(LATENT_NOISE_SIZE, seed=2))
    x = ops.linear("input", inputs) + voice_embedding
    for name in BLOCKS:
        x = _apply_block(ops, name, x)
    joined, controls, start = _apply_affine(ops, "output", _normalize_rms(ops, x)), {}, 0
    for name, size in CONTROL_SIZES.items():
        controls[name] = joined[start : start + size]
        start += size
    levels = window[FEATURE_COUNT : FEATURE_COUNT + 1] * _NEPERS_PER_CEPSTRUM + controls["levels"]
    return {**controls, "levels": levels}


def _generate_pulses(ops: FrameOps, pitch: Vec) -> tuple[Vec, Vec]:
    """A unit-variance sum of equal harmonics, and the fundamental's phase in turns."""
    limits = _MIN_F0_HZ / SAMPLE_RATE, _MAX_F0_HZ / SAMPLE_RATE
    end = ops.clip(ops.exp(pitch * math.log(2)) * (REFERENCE_HZ / SAMPLE_RATE), *limits)
    start, fractions = ops.clip(ops.delay(end), *limits), ops.constant(_FRACTIONS)
    frequency = fractions * (end - start) + start  # in turns per sample
    turns = (frequency + start) * fractions * (HOP_LENGTH / 2)
    turns = turns + ops.integrate_phase((start + end) * (HOP_LENGTH / 2))
    turns = turns - ops.rint(turns) + 1e-12  # the Dirichlet kernel is 0 / 0 at zero
    harmonic_count = ops.constant(_ONE) * (_MAX_HARMONIC_HZ / SAMPLE_RATE) / frequency - 1
    whole = ops.rint(harmonic_count - 0.5)
    pulses = ops.sine((whole + 0.5) * turns) / (ops.sine(turns * 0.5) * 2) - 0.5
    pulses = (harmonic_count - whole) * ops.sine((whole + 1) * turns + 0.25) + pulses
    return pulses / ops.sqrt(harmonic_count * 0.5), turns


def _generate_modulated_noise(ops: FrameOps, modulation: Vec, turns: Vec) -> Vec:
    end = ops.tanh(modulation)
    start = ops.delay(end)
    in_phase, quadrature = (
        ops.constant(_FRACTIONS) * (end - start)[index : index + 1] + start[index : index + 1]
        for index in range(2)
    )
    envelope = in_phase * ops.sine(turns + 0.25) + (quadrature * ops.sine(turns) + 1)
    return ops.generate_noise(HOP_LENGTH, seed=1) * math.sqrt(3) * envelope


def _analyze_source(ops: FrameOps, source: Vec, gain_controls: Vec) -> tuple[Vec, Vec]:
    """The spectrum of this hop and the previous one, with room for the filter's response."""
    gains = ops.exp(ops.tanh(gain_controls) * 1.5)
    hop = source * ops.interpolate(ops.concat(ops.delay(gains), gains[:1]), _GAIN_POSITIONS)
    windowed, zeros = ops.concat(ops.delay(hop), hop) * ops.constant(_WINDOW), ops.constant(_ZEROS)
    return ops.rfft(ops.concat(zeros[:HOP_LENGTH], windowed, zeros[3 * HOP_LENGTH :]))


def _overlap_add(ops: FrameOps, buffer: Vec) -> Vec:
    starts = range(0, FFT_SIZE, HOP_LENGTH)
    samples = ops.concat(buffer[starts[-1] :], ops.constant(_ZEROS)[: -FFT_SIZE % HOP_LENGTH])
    for start in reversed(starts[:-1]):
        samples = buffer[start : start + HOP_LENGTH] + ops.delay(samples)
    return samples


def synthesize_hop(ops: FrameOps, controls: dict[str, Vec], pitch: Vec) -> Vec:
    """HOP_LENGTH samples. `pitch` [1] may differ from the one that the controls were made for.

    The sources advance to this frame's centre, which completes the previous frame's window.
    """

    def to_magnitude(log_magnitude: Vec) -> Vec:
        return ops.exp(ops.clip(log_magnitude, -math.inf, _MAX_LOG_MAGNITUDE))

    pulses, turns = _generate_pulses(ops, pitch)
    noise = _generate_modulated_noise(ops, controls["modulation"], turns)
    pulses_re, pulses_im = _analyze_source(ops, pulses, controls["pulse_gains"])
    noise_re, noise_im = _analyze_source(ops, noise, controls["noise_gains"])

    levels = controls["levels"]
    mask = ops.constant(_DC_MASK) * ops.delay(ops.constant(_ONE))  # no frame precedes the first
    magnitude = ops.interpolate(ops.delay(controls["magnitude"] + levels[:1]), _HARMONIC_POSITIONS)
    magnitude = to_magnitude(magnitude) * mask
    phase = ops.interpolate(ops.delay(controls["phase"]), _HARMONIC_POSITIONS)
    filter_re, filter_im = magnitude * ops.sine(phase + 0.25), magnitude * ops.sine(phase)
    noise_filter = ops.delay(to_magnitude(controls["noise"] + levels[1:]))
    noise_filter = ops.interpolate(noise_filter, _NOISE_POSITIONS) * mask
    buffer = ops.irfft(
        pulses_re * filter_re + (noise_re * noise_filter - pulses_im * filter_im),
        pulses_re * filter_im + (pulses_im * filter_re + noise_im * noise_filter),
    )
    return _overlap_add(ops, buffer * ops.constant(_TAPER))


def _limit_peaks(ops: FrameOps, samples: Vec) -> Vec:
    """Leaves samples below the knee unchanged, and bends the others towards the ceiling."""
    linear_part = ops.clip(samples, -_LIMITER_KNEE, _LIMITER_KNEE)
    headroom = _LIMITER_CEILING - _LIMITER_KNEE
    return ops.tanh((samples - linear_part) * (1 / headroom)) * headroom + linear_part


def vocode_frame(ops: FrameOps, frame: Vec) -> Vec:
    """`frame` is the window of features, the pulses' pitch, and the voice as a one-hot vector."""
    window, pitch = frame[:WINDOW_SIZE], frame[WINDOW_SIZE : WINDOW_SIZE + 1]
    controls = predict_controls(ops, window, ops.linear("voices", frame[WINDOW_SIZE + 1 :]))
    return _limit_peaks(ops, synthesize_hop(ops, controls, pitch))
