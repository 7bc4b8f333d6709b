"""What a Kokoro voice says: one file for each utterance, so that synthesis can resume."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pixeltalk.files import write_atomically
from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders import opus_features as opus_features
from training.voice.align import Utterance
from training.voice.examples import Recording, resample_for_opus, to_pcm
from training.voice.opus import Opus
from training.voice.prompts import is_lone_word
from training.voice.teacher import interpolate_f0, run_teacher

# "And the next one is:". Kokoro mumbles a short word that stands alone, but not after this.
CARRIER = (
    "AE0 N D <space> DH AH0 <space> N EH1 K S T <space> W AH1 N <space> IH1 Z : <space>".split()
)
_PCM_SCALE = np.float32(32767)
_OTHER_SPEEDS, _OTHER_SPEED_FRACTION = (0.7, 1.3, 1.5, 1.5, 1.8, 1.8, 2.2), 0.15


class CorpusJob(NamedTuple):
    voice_file: Path
    prompts: Sequence[list[str]]
    directory: Path


@dataclass
class Arrays:
    """An utterance's arrays by name. Each is read from its file when it is used."""

    path: Path

    def __getitem__(self, name: str) -> Any:
        with np.load(self.path) as arrays:
            return arrays[name]


def load_corpus(directory: Path) -> list[Arrays]:
    return [Arrays(path) for path in sorted(directory.glob("*.npz"))]


def load_opus_audio(directory: Path) -> list[tuple[Floats, Floats]]:
    """The features and the 16 kHz samples of each recorded utterance."""
    return [
        (u["features"], resample_for_opus(u["pcm"] / _PCM_SCALE)) for u in load_corpus(directory)
    ]


def build_recording(utterance: Arrays, predicted_features: Floats | None = None) -> Recording:
    """`predicted_features` are for an utterance without audio."""
    has_audio = predicted_features is None
    features = utterance["features"] if predicted_features is None else predicted_features
    return Recording(
        Utterance(utterance["tokens"].tolist(), features, utterance["token_frames"]),
        interpolate_f0(utterance["f0_hz"], len(features)),
        utterance["pcm"] / _PCM_SCALE if has_audio else None,
        float(utterance["speed"]),
        len(CARRIER) if utterance["has_carrier"] else 0,
    )


def _synthesize_utterance(
    tokens: Sequence[str], voice_file: Path, speed: float, opus: Opus | None
) -> dict[str, Any]:
    has_carrier = is_lone_word(tokens)
    tokens = [tokens[0], *(CARRIER if has_carrier else ()), *tokens[1:]]
    pause_index = tokens.index(":") if has_carrier else None
    token_frames, f0_hz, latent, samples = run_teacher(
        tokens, voice_file, speed=speed, pause_index=pause_index, with_audio=opus is not None
    )
    arrays = {
        "tokens": tokens,
        "speed": speed,
        "has_carrier": has_carrier,
        "token_frames": token_frames,
        "f0_hz": f0_hz,
        "latent": latent.astype(np.float16),
    }
    if opus and samples is not None:
        features = opus.extract_features(resample_for_opus(samples))
        arrays |= {"pcm": to_pcm(samples), "features": features}
    return arrays


def synthesize_corpus(jobs: Sequence[CorpusJob], opus: Opus | None) -> None:
    """Writes each utterance that is missing. Without `opus`, it has no audio and no features.

    The voices take turns, so that an interrupted corpus is balanced.
    """
    for index in range(max(len(job.prompts) for job in jobs)):
        for voice_file, prompts, directory in jobs:
            path = directory / f"{index:05}.npz"
            if index >= len(prompts) or path.exists():
                continue
            generator = random.Random(f"{voice_file.name} {index}")
            is_natural = generator.random() >= _OTHER_SPEED_FRACTION
            speed = 1.0 if is_natural else generator.choice(_OTHER_SPEEDS)
            arrays = _synthesize_utterance(prompts[index], voice_file, speed, opus)
            directory.mkdir(parents=True, exist_ok=True)
            with write_atomically(path) as file:
                np.savez(file, **arrays)
        if index % 50 == 0:
            print(f"{jobs[0].directory.name}: utterance {index} of each voice", flush=True)
