"""A small network that stands in for Kokoro's waveform generator and Opus's feature extractor.

Those two are nine tenths of the cost of a corpus, and their result follows almost wholly from the
generator's input. Learning that mapping from minutes of audio makes hours of features affordable.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders.opus_features import FEATURE_COUNT
from training.fitting import Losses, compute_feature_loss, fit_model
from training.voice.corpus import Arrays
from training.voice.layers import ConvBlock

_LATENT_SIZE, _WIDTH = 512, 160
_INPUT_GROUP, _OUTPUT_GROUP = 4, 5  # four of Kokoro's frames last as long as five of ours
_CROP_GROUPS, _BATCH_SIZE, _VALIDATION_COUNT = 16, 16, 2


def _build_inputs(utterance: Arrays, voice_index: int) -> Tensor:
    """[group_count, 4, 515]. The generator, too, normalises over the whole utterance."""
    latent = utterance["latent"].astype(np.float32)
    centered = latent - latent.mean(axis=1, keepdims=True)
    pitch = 4 * np.log2(np.maximum(utterance["f0_hz"], 50) / 200)
    voice = np.full_like(pitch, voice_index)
    rows = np.vstack([centered / centered.std(), latent.mean(axis=0), pitch, voice]).T
    padded = np.pad(rows, ((0, -len(rows) % _INPUT_GROUP), (0, 0)), "edge")
    return torch.from_numpy(padded).float().unflatten(0, (-1, _INPUT_GROUP))


class FeaturePredictor(nn.Module):
    def __init__(self, voice_count: int, features: Floats) -> None:
        super().__init__()
        self.mean = torch.from_numpy(features.mean(axis=0))
        self.deviation = torch.from_numpy(features.std(axis=0))
        self.latent, self.pitch = nn.Linear(_LATENT_SIZE + 1, _WIDTH), nn.Linear(1, _WIDTH)
        self.voices = nn.Embedding(voice_count, 2 * _WIDTH)
        nn.init.normal_(self.voices.weight, std=0.3)
        self.before = ConvBlock(_WIDTH, _WIDTH, 1)
        self.phase = nn.Parameter(torch.zeros(_OUTPUT_GROUP, _WIDTH))
        self.after = nn.Sequential(*(ConvBlock(_WIDTH, _WIDTH, d) for d in (1, 2, 1)))
        self.out = nn.Linear(_WIDTH, FEATURE_COUNT)

    def forward(self, groups: Tensor) -> Tensor:
        """[batch_size, group_count, 4, 515] to normalised [batch_size, group_count * 5, 20]."""
        x, group_count = groups.flatten(1, 2), groups.shape[1]
        gain, bias = self.voices(x[..., -1].long()).chunk(2, 2)
        x = self.before(self.latent(x[..., :-2]) * (1 + gain) + self.pitch(x[..., -2:-1]) + bias)
        x = functional.interpolate(x.mT, size=group_count * _OUTPUT_GROUP, mode="linear").mT
        return self.out(self.after(x + self.phase.repeat(group_count, 1)))

    @torch.no_grad()
    def predict_features(self, utterance: Arrays, voice_index: int) -> Floats:
        frame_count = len(utterance["f0_hz"]) * _OUTPUT_GROUP // _INPUT_GROUP
        normalized = self(_build_inputs(utterance, voice_index)[None])[0, :frame_count]
        features: Floats = (normalized * self.deviation + self.mean).numpy()
        return features


def train_feature_predictor(
    voices: Sequence[Sequence[Arrays]], step_count: int, checkpoint: Path
) -> FeaturePredictor:
    """`voices` holds each voice's recorded utterances."""
    torch.manual_seed(0)
    model = FeaturePredictor(
        len(voices), np.concatenate([u["features"] for v in voices for u in v])
    )

    def join_utterances(part: slice) -> tuple[Tensor, Tensor]:
        inputs, targets = [], []
        for index, utterance in ((i, u) for i, voice in enumerate(voices) for u in voice[part]):
            group_count = len(utterance["features"]) // _OUTPUT_GROUP
            inputs.append(_build_inputs(utterance, index)[:group_count])
            targets.append(torch.from_numpy(utterance["features"][: group_count * _OUTPUT_GROUP]))
        normalized = (torch.cat(targets) - model.mean) / model.deviation
        return torch.cat(inputs), normalized.unflatten(0, (-1, _OUTPUT_GROUP))

    def compute_losses(x: Tensor, y: Tensor) -> Losses:
        y = y.flatten(1, 2)
        return {"features": compute_feature_loss(model(x), y, torch.ones_like(y[..., :1]))}

    validation = join_utterances(slice(_VALIDATION_COUNT))
    training = join_utterances(slice(_VALIDATION_COUNT, None))

    def compute_batch_losses(random: np.random.Generator) -> Losses:
        starts = random.integers(len(training[0]) - _CROP_GROUPS, size=(_BATCH_SIZE, 1))
        return compute_losses(*(x[starts + np.arange(_CROP_GROUPS)] for x in training))

    matrices = [each.weight for each in model.modules() if isinstance(each, nn.Linear)]
    fit_model(
        model,
        compute_batch_losses,
        lambda: compute_losses(*(x[None] for x in validation)),
        steps=step_count,
        rate=2e-3,
        checkpoint=checkpoint,
        muon=[matrix for matrix in matrices if min(matrix.shape) >= _WIDTH],
    )
    return model
