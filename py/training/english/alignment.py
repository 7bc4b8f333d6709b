"""Letter-to-phone alignment (zero to two phones a letter) by expectation maximization."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pixeltalk.text.english.pronounce.arpabet import CONSONANTS, VOWELS
from pixeltalk.text.words import Phones

_IDS = {phone: index for index, phone in enumerate([*CONSONANTS, *VOWELS], 1)}
_BASE = len(_IDS) + 1
_ITERATION_COUNT = 6
_PAIR_PENALTY = 0.1  # prefers two one-phone letters to a silent letter and a two-phone letter


class _LatticeBatch:
    """A batch of lattices, for words with equal letter counts and equal phone counts."""

    def __init__(self, words: list[str], entries: Mapping[str, Phones]) -> None:
        self.words = words
        letters = np.array([list(word.encode()) for word in words]).T - ord("a")
        phone_ids = np.array([[_IDS[phone.rstrip("012")] for phone in entries[w]] for w in words])
        sounds = [np.zeros((len(words), phone_ids.shape[1] + 1), int), phone_ids]
        sounds.append(phone_ids[:, :-1] * _BASE + phone_ids[:, 1:])
        # For each phone count: [letter, word, first phone] -> index into the probability table.
        self.arcs = [letters[:, :, None] * _BASE**2 + sound for sound in sounds]

    def run_forward(self, table: NDArray[np.float64], combine: np.ufunc) -> NDArray[np.float64]:
        letters, words, state_count = self.arcs[0].shape
        alpha = np.zeros((letters + 1, words, state_count))
        alpha[0, :, 0] = 1
        for index in range(letters):
            for phone_count, arcs in enumerate(self.arcs):
                target = alpha[index + 1, :, phone_count:]
                source = alpha[index, :, : state_count - phone_count]
                combine(target, source * table[arcs[index]], out=target)
        return alpha

    def accumulate_counts(self, table: NDArray[np.float64], counts: NDArray[np.float64]) -> None:
        alpha = self.run_forward(table, np.add)
        beta = np.zeros_like(alpha[0])
        beta[:, -1] = 1 / (alpha[-1, :, -1] + 1e-300)
        for index in reversed(range(len(alpha) - 1)):
            after, beta = beta, np.zeros_like(beta)
            for phone_count, arcs in enumerate(self.arcs):
                arc_beta = table[arcs[index]] * after[:, phone_count:]
                beta[:, : arc_beta.shape[1]] += arc_beta
                np.add.at(counts, arcs[index], alpha[index, :, : arc_beta.shape[1]] * arc_beta)

    def decode_path(self, table: NDArray[np.float64]) -> NDArray[np.int64]:
        """Return the Viterbi path [word, letter + 1]: each letter's first phone, then the end."""
        alpha = np.log(self.run_forward(table, np.maximum) + 1e-300)
        rows = np.arange(len(self.words))
        boundaries = [np.full(len(rows), alpha.shape[2] - 1)]
        for index in reversed(range(len(alpha) - 1)):
            scores = np.full((3, len(rows)), -np.inf)
            for phone_count, arcs in enumerate(self.arcs):
                is_valid = boundaries[-1] >= phone_count
                row, start = rows[is_valid], boundaries[-1][is_valid] - phone_count
                log_probs = np.log(table[arcs[index, row, start]])
                scores[phone_count, is_valid] = alpha[index, row, start] + log_probs
            # Rounding breaks ties, as in a doubled letter, deterministically.
            boundaries.append(boundaries[-1] - scores.round(6).argmax(0))
        return np.stack(boundaries[::-1], 1)


def align_letters(entries: Mapping[str, Phones]) -> dict[str, list[Phones]]:
    """Return each letter's phones, for words of a to z with at most two phones a letter."""
    shapes = defaultdict(list)
    for word, phones in entries.items():
        if len(phones) <= 2 * len(word):
            shapes[len(word), len(phones)].append(word)
    groups = [_LatticeBatch(words, entries) for words in shapes.values()]
    prior = np.where(np.arange(_BASE**2) >= _BASE, _PAIR_PENALTY, 1.0)
    table = np.tile(prior, 26)
    for _ in range(_ITERATION_COUNT):
        counts = np.full_like(table, 1e-3)
        for group in groups:
            group.accumulate_counts(table, counts)
        by_letter = counts.reshape(26, -1)
        table = (by_letter / by_letter.sum(1, keepdims=True) * prior).ravel()
    return {
        word: [entries[word][a:b] for a, b in pairwise(boundaries)]
        for group in groups
        for word, boundaries in zip(group.words, group.decode_path(table).tolist(), strict=True)
    }
