"""Builds the training and validation examples, and caches them."""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pixeltalk.files import write_atomically
from training.fwgan.examples import Example, augment_example, create_example
from training.voice.corpus import load_opus_audio
from training.voice.opus import Opus

_VALIDATION_COUNT = 24  # the first files of each voice
_AUGMENT_INTERVAL = 4


class Corpus(NamedTuple):
    training: list[Example]
    validation: list[list[Example]]  # for each voice


def load_corpus(directories: Sequence[Path], opus: Opus, cache_path: Path) -> Corpus:
    """`directories` has one voice's recordings each, as the voice recipe writes them."""
    if not cache_path.exists():
        corpus, rng = Corpus([], []), np.random.default_rng(0)
        for directory in directories:
            recordings = load_opus_audio(directory)
            if len(recordings) <= _VALIDATION_COUNT:
                raise SystemExit(f"{directory} has too few recordings: run training.voice first")
            examples = [create_example(*recording) for recording in recordings]
            corpus.validation.append(examples[:_VALIDATION_COUNT])
            corpus.training.extend(examples[_VALIDATION_COUNT:])
            for _, samples in recordings[_VALIDATION_COUNT::_AUGMENT_INTERVAL]:
                corpus.training.append(augment_example(samples, opus, rng))
        with write_atomically(cache_path) as file:
            pickle.dump(corpus, file)
    loaded: Corpus = pickle.loads(cache_path.read_bytes())
    return loaded
