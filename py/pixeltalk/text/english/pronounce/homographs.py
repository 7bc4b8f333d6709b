"""Homograph disambiguation by part of speech and by lexical features of the context."""

import json
from collections.abc import Sequence
from functools import cache
from math import exp, log
from typing import TypedDict

from pixeltalk.text.english.pronounce.dictionary import DATA_DIRECTORY
from pixeltalk.text.words import Phones, Word

_WINDOW_WIDTH = 15  # words on each side


class HomographTable(TypedDict):
    words: dict[str, list[tuple[int, str, list[int]]]]  # a reading's index, phones and tags
    weights: list[str]  # for each reading, "feature:weight ...", parsed on first use


@cache
def load_homographs() -> HomographTable:
    loaded: HomographTable = json.loads((DATA_DIRECTORY / "homographs.json").read_bytes())
    return loaded


@cache
def _parse_weights(reading: int) -> dict[str, float]:
    pairs = (pair.split(":") for pair in load_homographs()["weights"][reading].split())
    return {feature: float(weight) for feature, weight in pairs}


def extract_features(words: Sequence[Word], index: int, end: int) -> set[str]:
    """Return the features in homographs.txt's notation, plus "=word" and the bias ""."""
    before = [word.word for word in words[max(index - _WINDOW_WIDTH, 0) : index]]
    after = [word.word for word in words[index + 1 : min(index + _WINDOW_WIDTH + 1, end)]]
    word = words[index]
    features = {"", "=" + word.word, *before, *after}
    features.update((">" + "+".join(after[:1]), ">" + "+".join(after[:2])))
    if before and not words[index - 1].punctuation:
        features.update(("<" + before[-1], "<" + "+".join(before[-2:])))
    if word.written.istitle():
        features.add("^" if before else "^^")
    elif word.written.islower():
        features.add("_")
    if not word.written.isascii():
        features.add("é")
    return features


def select_reading(words: Sequence[Word], index: int, end: int) -> Phones:
    """Return the phones of the homograph `words[index]`, whose clause ends at `end`."""
    from pixeltalk.text.english.pronounce import context

    model, features = context.load_context_model(), extract_features(words, index, end)
    logits, hidden = model.predict_tags(words, index, end)

    def compute_score(reading: tuple[int, str, list[int]]) -> float:
        reading_id, _, tags = reading
        weights = _parse_weights(reading_id)
        tag_score = log(sum([exp(logits[tag]) for tag in tags]))
        feature_score = sum([weights[feature] for feature in sorted(features & weights.keys())])
        return tag_score + feature_score + model.score_reading(reading_id, hidden)

    return tuple(max(load_homographs()["words"][words[index].word], key=compute_score)[1].split())
