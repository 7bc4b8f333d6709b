"""Finds each token's frames: Viterbi training with one Gaussian for each half of a phone.

A teacher's own durations run late and are not phone boundaries, but they are a good start.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixeltalk.engines.pivo.acoustic import FrameCounts
from pixeltalk.engines.pivo.phrases import END, SPACE
from pixeltalk.errors import InputError
from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders.opus_features import VOICING_INDEX
from training.voice.bands import compute_band_bels

_SILENCE = "silence"
_TEACHER_LAG_FRAMES = 6  # frames by which the teacher's durations trail its audio
_PRIOR_DEVIATION_FRAMES = 8  # frames by which a phone is expected to stray from that guess
_PAUSE_COST = 120  # keeps a stop's closure from passing for a pause between words
LEADING_SILENCE_FRAMES, _TRAILING_SILENCE_FRAMES = (
    4,
    14,
)  # frames of silence at the edges; the engine adds the rest
_MIN_PAUSE_FRAMES = 11  # frames
_ITERATION_COUNT, _MAX_TRAINING_UTTERANCES = 4, 400


class Utterance(NamedTuple):
    tokens: list[str]
    features: Floats  # [frames, 20]
    token_frames: Floats  # a rough guess, from which alignment starts


class Aligned(NamedTuple):
    tokens: list[str]
    features: Floats
    frames: FrameCounts  # of each token; they add up to the features
    start: int  # the frames of leading silence that were trimmed


class _StateChain(NamedTuple):
    """The states that an utterance passes through. Silent ones may be skipped."""

    names: list[str]
    token_indices: FrameCounts  # the token of each state
    entry_costs: NDArray[np.float64]
    prior_edges: NDArray[np.float64]  # edges of the states, in frames


def _build_chain(utterance: Utterance) -> _StateChain:
    names: list[str] = []
    token_indices, costs, edges = [], [], [0.0]
    ends = (np.cumsum(utterance.token_frames) - _TEACHER_LAG_FRAMES).tolist()
    for index, (token, end) in enumerate(zip(utterance.tokens, ends, strict=True)):
        end = max(end, edges[-1])
        if token[0].isalpha():
            names += [token.rstrip("12") + half for half in "<>"]
            token_indices += [index] * 2
            costs += [0, 0]
            edges += [(edges[-1] + end) / 2, end]
        elif names[-1:] != [_SILENCE]:
            names.append(_SILENCE)
            token_indices.append(index)
            costs.append(_PAUSE_COST * (token == SPACE))
            if token == SPACE:  # the teacher gives every space frames, though few are silent
                edges[-1] = end
            edges.append(end)
        else:
            edges[-1] = np.inf if token == END else end
    return _StateChain(names, np.array(token_indices), np.array(costs, float), np.array(edges))


def _compute_relative_bands(features: Floats) -> Floats:
    """Band energies, in bels below the loudest, with digital silence raised to a noise floor."""
    bands = compute_band_bels(features)
    floored: Floats = np.maximum(bands - bands.max(), -6.5)
    return floored


def _compute_observations(features: Floats) -> Floats:
    frames = np.hstack([_compute_relative_bands(features), features[:, VOICING_INDEX, None]])
    return np.hstack([frames, np.gradient(frames, axis=0)])


def _detect_pauses(features: Floats) -> NDArray[np.bool_]:
    """Frames in a long quiet stretch. The teacher counts those to the phone before them."""
    quiet, window = _compute_relative_bands(features).max(axis=1) < -4.6, np.ones(_MIN_PAUSE_FRAMES)
    centres = np.convolve(quiet, window, "same") == _MIN_PAUSE_FRAMES
    return np.convolve(centres, window, "same") > 0


class _Gaussians:
    """Diagonal, after whitening by the covariance that all states share."""

    def __init__(self, observations: Floats, names: NDArray[np.str_]) -> None:
        known, states = np.unique(names, return_inverse=True)
        self._index = {str(name): index for index, name in enumerate(known)}
        groups = [observations[states == index] for index in range(len(known))]
        means = np.array([*(group.mean(axis=0) for group in groups), observations.mean(axis=0)])
        values, vectors = np.linalg.eigh(np.cov((observations - means[states]).T))
        self._whiten = vectors / np.sqrt(values)
        self._means = means @ self._whiten
        spreads = [((g @ self._whiten).var(axis=0) * len(g) + 20) / (len(g) + 20) for g in groups]
        self._precisions = 1 / np.array([*spreads, np.full(len(values), 2)])

    def costs(self, observations: Floats, names: Sequence[str]) -> NDArray[np.float64]:
        """[frames, states]. An unseen state gets the Gaussian of all speech."""
        states = [self._index.get(name, -1) for name in names]
        x, means, precisions = (
            observations @ self._whiten,
            self._means[states],
            self._precisions[states],
        )
        constant = (means**2 * precisions - np.log(precisions)).sum(axis=1)
        costs: NDArray[np.float64] = (
            x**2 @ precisions.T - 2 * x @ (means * precisions).T + constant
        ) / 2
        return costs


def _run_viterbi(costs: NDArray[np.float64], chain: _StateChain) -> FrameCounts:
    """The state of each frame."""
    frames, count = costs.shape
    silent = np.array(chain.names) == _SILENCE
    moves = np.array([np.zeros(count), chain.entry_costs, np.where(np.roll(silent, 1), 0, np.inf)])
    path_costs = np.full(count + 2, np.inf)
    path_costs[2:4] = costs[0, :2]
    sources = np.lib.stride_tricks.sliding_window_view(path_costs, count)[::-1]  # stay, step, skip
    backpointers = np.zeros((frames, count), np.intp)
    for frame in range(1, frames):
        candidates = sources + moves
        backpointers[frame] = candidates.argmin(axis=0)
        path_costs[2:] = candidates.min(axis=0) + costs[frame]
    path = np.full(frames, count - 1)
    for frame in range(frames - 1, 0, -1):
        path[frame - 1] = path[frame] - backpointers[frame, path[frame]]
    return path


def _find_path(utterance: Utterance, chain: _StateChain, model: _Gaussians | None) -> FrameCounts:
    times = np.arange(len(utterance.features))[:, None] + 0.5
    if model is None:
        return np.searchsorted(chain.prior_edges, times[:, 0]) - 1
    early, late = chain.prior_edges[:-1] - times, times - chain.prior_edges[1:]
    distance = np.maximum(early, late).clip(min=0)
    costs = model.costs(_compute_observations(utterance.features), chain.names)
    costs += np.minimum(distance / _PRIOR_DEVIATION_FRAMES, 3) ** 2
    costs[_detect_pauses(utterance.features)] = np.where(np.array(chain.names) == _SILENCE, 0, 20)
    return _run_viterbi(costs, chain)


def _trim_silence(utterance: Utterance, chain: _StateChain, path: FrameCounts) -> Aligned:
    frames = np.bincount(chain.token_indices[path], minlength=len(utterance.tokens))
    start = max(int(frames[0]) - LEADING_SILENCE_FRAMES, 0)
    frames[1] += frames[0] - start
    frames[0], frames[-2] = 0, min(int(frames[-2]), _TRAILING_SILENCE_FRAMES)
    features = utterance.features[start : start + frames.sum()]
    return Aligned(utterance.tokens, features, frames, start)


def estimate_token_frames(
    tokens: list[str], features: Floats, typical_frames: Floats, clip: Path
) -> Utterance:
    """For a recording: another voice's durations, stretched over its speech, are the guess."""
    loud = np.flatnonzero(_compute_relative_bands(features).max(axis=1) > -3)
    prior_edges, stretch = typical_frames.copy(), (loud[-1] - loud[0]) / typical_frames[1:-2].sum()
    if not 0.4 < stretch < 4:
        raise InputError(f"{clip} is far too {'short' if stretch < 1 else 'long'} for its text")
    prior_edges[1:-2] *= stretch
    prior_edges[0] = loud[0] + _TEACHER_LAG_FRAMES
    return Utterance(tokens, features, prior_edges)


def align_utterances(utterances: Sequence[Utterance]) -> list[Aligned]:
    """All of one voice's utterances."""
    chains = [_build_chain(utterance) for utterance in utterances]
    sample = list(zip(utterances, chains, strict=True))[
        :: len(utterances) // _MAX_TRAINING_UTTERANCES + 1
    ]
    observations = np.concatenate([_compute_observations(each.features) for each, _ in sample])
    paused = np.concatenate([_detect_pauses(each.features) for each, _ in sample])
    model = None
    for _ in range(_ITERATION_COUNT):
        names = [
            chain.names[state] for each, chain in sample for state in _find_path(each, chain, model)
        ]
        model = _Gaussians(observations, np.where(paused, _SILENCE, names))
    return [
        _trim_silence(each, chain, _find_path(each, chain, model))
        for each, chain in zip(utterances, chains, strict=True)
    ]
