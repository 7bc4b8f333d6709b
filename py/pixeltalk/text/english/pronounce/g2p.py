"""Grapheme-to-phoneme conversion for out-of-vocabulary words.

A two-layer bidirectional LSTM encodes the word. A beam search then decodes each letter's sound
(zero to two phones) from the last letter to the first, since English stress depends on the suffix.
"""

from functools import cache
from math import exp, log
from typing import NamedTuple

import numpy as np

from pixeltalk.text.english.pronounce.arpabet import is_vowel
from pixeltalk.text.english.pronounce.dictionary import DATA_DIRECTORY
from pixeltalk.text.english.pronounce.weights import Arrays, Floats, dequantize_arrays, load_arrays
from pixeltalk.text.words import Phones

_BEAM_WIDTH = 4
_PRUNING_MARGIN = 5.0  # nats; a hypothesis this far below the best is pruned
_HALF = np.array(0.5, np.float32)  # NumPy would convert a plain number at every step


class History(NamedTuple):
    """The decoder state. Each field is a sound's index + 1, or 0 if there is none yet."""

    last: int = 0
    before_last: int = 0
    last_vowel: int = 0
    vowel_before: int = 0
    main_stress: int = 0

    def append_sound(self, sound_id: int, sound: Phones) -> History:
        has_vowel, is_stressed = _classify_sound(sound)
        last, _, last_vowel, vowel_before, main_stress = self
        if has_vowel:
            last_vowel, vowel_before = sound_id + 1, last_vowel
        main_stress = sound_id + 1 if is_stressed else main_stress
        return History(sound_id + 1, last, last_vowel, vowel_before, main_stress)


_FIELDS = np.arange(len(History._fields))


@cache
def _classify_sound(sound: Phones) -> tuple[bool, bool]:
    """Return whether `sound` has a vowel, and whether it has primary stress."""
    return any(map(is_vowel, sound)), any(phone[-1] == "1" for phone in sound)


def _reorder_gates(weights: Floats) -> Floats:
    """Reshape [direction, gate * width, ...] to [gate, direction, width, ...].

    The cell gate goes last. The others are halved, as sigmoid(x) = (1 + tanh(x / 2)) / 2.
    """
    gates = weights.reshape(2, 4, weights.shape[1] // 4, *weights.shape[2:]).swapaxes(0, 1)
    return np.stack([gates[0] / 2, gates[1] / 2, gates[3] / 2, gates[2]])


def _run_bilstm(inputs: Floats, recurrent: Floats) -> Floats:
    """Map projected `inputs` [letter, gate, direction, width] to [letter, 2 * width]."""
    steps = inputs.copy()
    steps[:, :, 1] = inputs[::-1, :, 1]
    outputs = np.empty((len(steps), *steps.shape[2:]), np.float32)
    cell = np.zeros_like(outputs[0])
    for index, gates in enumerate(steps):
        if index:
            gates += np.einsum("gdvw,dw->gdv", recurrent, outputs[index - 1])
        np.tanh(gates, gates)
        sigmoids = _HALF * gates[:3] + _HALF
        cell = sigmoids[1] * cell + sigmoids[0] * gates[3]
        np.multiply(sigmoids[2], np.tanh(cell), outputs[index])
    return np.concatenate([outputs[:, 0], outputs[::-1, 1]], 1)


class _OutputLayer(NamedTuple):
    """The output layer, restricted to the sounds that one letter allows."""

    sound_ids: list[int]
    output: Floats
    bias: Floats


class _Hypothesis(NamedTuple):
    score: float
    history: History
    phones: Phones


class G2PModel:
    def __init__(self, arrays: Arrays) -> None:
        self._sounds = [tuple(name.split()) for name in arrays["sounds"].item().decode().split(",")]
        self._stressed = [_classify_sound(sound)[1] for sound in self._sounds]
        self._weights = weights = dequantize_arrays(arrays)
        for name in ("recurrent_1", "input_2", "bias_2", "recurrent_2"):
            weights[name] = _reorder_gates(weights[name])
        letters = _reorder_gates(weights["letters"].transpose(1, 2, 0))
        weights["letters"] = letters.transpose(3, 0, 1, 2).copy()
        self._output_layers = [
            _OutputLayer(
                sound_ids.tolist(), weights["output"][sound_ids], weights["bias"][sound_ids]
            )
            for sound_ids in map(np.flatnonzero, arrays["allowed"])
        ]

    def _encode_letters(self, letters: list[int]) -> Floats:
        weights = self._weights
        # Without BLAS, einsum is NumPy's fastest matrix product.
        first = _run_bilstm(weights["letters"][letters], weights["recurrent_1"])
        projected = np.einsum("gdvw,lw->lgdv", weights["input_2"], first) + weights["bias_2"]
        second = _run_bilstm(projected, weights["recurrent_2"])
        context: Floats = (
            np.einsum("hw,lw->lh", weights["context"], second) + weights["context_bias"]
        )
        return context

    def _extend_beam(
        self, beam: list[_Hypothesis], layer: _OutputLayer, context: Floats
    ) -> list[_Hypothesis]:
        """Extend the beam by one letter. At this size, lists are faster than arrays."""
        embedded = self._weights["history"][_FIELDS, [item.history for item in beam]]
        hidden = np.maximum(context + np.einsum("bfh->bh", embedded), 0)
        rows = (np.einsum("ch,bh->bc", layer.output, hidden) + layer.bias).tolist()
        candidates = []
        for index, (item, logits) in enumerate(zip(beam, rows, strict=True)):
            cost, has_stress = log(sum(map(exp, logits))) - item.score, item.history.main_stress
            candidates += [
                (cost - logit, index, sound_id)
                for logit, sound_id in zip(logits, layer.sound_ids, strict=True)
                if not (has_stress and self._stressed[sound_id])
            ]
        candidates.sort()
        extended = []
        for cost, index, sound_id in candidates[:_BEAM_WIDTH]:
            if cost <= candidates[0][0] + _PRUNING_MARGIN:
                (_, history, phones), sound = beam[index], self._sounds[sound_id]
                history = history.append_sound(sound_id, sound)
                extended.append(_Hypothesis(-cost, history, sound + phones))
        return extended

    def predict_phones(self, word: str) -> Phones:
        """Return the best hypothesis with one primary stress, or else the best overall."""
        letters = [ord(letter) - ord("a") for letter in word]
        beam = [_Hypothesis(0.0, History(), ())]
        for letter, context in zip(letters[::-1], self._encode_letters(letters)[::-1], strict=True):
            beam = self._extend_beam(beam, self._output_layers[letter], context)
        return next((item for item in beam if item.history.main_stress), beam[0]).phones


@cache
def load_bundled_model() -> G2PModel:
    return G2PModel(load_arrays((DATA_DIRECTORY / "guesser.bin").read_bytes()))
