"""Trains the acoustic model on each voice's examples."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders.opus_features import PITCH_INDEX
from training.fitting import Losses, compute_feature_loss, fit_model
from training.voice.acoustic_batches import (
    Batch,
    Target,
    TargetSampler,
    build_target,
    collate_targets,
)
from training.voice.acoustic_model import SYMBOLS, WIDTH, AcousticModel
from training.voice.examples import Example

_VALIDATION_COUNT = 6  # utterances of each voice


def _run_model(model: AcousticModel, batch: Batch) -> tuple[Tensor, Tensor]:
    """Prosody from the tokens alone, and features given the true prosody."""
    hidden, prosody = model.encoder.predict_prosody(batch.ids, batch.voice)
    encoded = model.encoder.encode(hidden, batch.prosody[..., 1:], batch.voice)
    expanded = encoded.gather(1, batch.token_indices[..., None].expand(-1, -1, WIDTH))
    return prosody, model.decoder(torch.cat([expanded, batch.token_phases], dim=2))[0]


def _compute_losses(model: AcousticModel, targets: Sequence[Target]) -> Losses:
    batch = collate_targets(targets, model.mean.device)
    prosody, features = _run_model(model, batch)
    error = (prosody - batch.prosody) * batch.is_natural_speed
    return {
        "features": compute_feature_loss(features, batch.features, batch.mask),
        # Nearly L1: a pause that may or may not come must not be averaged into a stutter.
        "duration": functional.smooth_l1_loss(error[..., 0], 0 * error[..., 0], beta=0.2),
        "pitch": error[..., 1].abs().mean() * 0.5,
        "energy": error[..., 2].abs().mean() * 0.25,
    }


def _compute_statistics(examples: Sequence[Example]) -> tuple[Floats, Floats]:
    """Each feature's mean and deviation, over the examples that have audio."""
    features = np.concatenate([each.features for each in examples if each.pcm is not None])
    return features.mean(0), features.std(0)


@torch.no_grad()
def _predict_features(
    model: AcousticModel, voice_index: int, examples: Sequence[Example]
) -> list[Floats]:
    """The model's features for each of a voice's examples that has audio, at its true prosody."""
    statistics, results = _compute_statistics(examples), []
    for example in (each for each in examples if each.pcm is not None):
        target = build_target(voice_index, example, *statistics)
        normalized = _run_model(model, collate_targets([target], model.mean.device))[1][0]
        features = normalized * model.deviation[voice_index] + model.mean[voice_index]
        results.append(features.cpu().numpy())
    return results


def _restore_variance(model: AcousticModel, voice_index: int, examples: Sequence[Example]) -> None:
    """L1 blurs the spectrum. Widens each cepstrum but the level, to vary as in real speech."""
    predicted = torch.from_numpy(np.concatenate(_predict_features(model, voice_index, examples)))
    predicted, mean = predicted.to(model.mean.device), model.mean[voice_index]
    gains = model.deviation[voice_index] / predicted.std(0)
    gains[0], gains[PITCH_INDEX:] = 1, 1
    mean += (predicted.mean(0) - mean) * (1 - gains)
    model.deviation[voice_index] *= gains


def train_acoustic_model(
    model: AcousticModel,
    voices: Sequence[Sequence[Example]],
    step_count: int,
    learning_rate: float,
    checkpoint: Path,
) -> None:
    training: list[Target] = []
    validation: list[Target] = []
    for index, examples in enumerate(voices):
        mean, deviation = _compute_statistics(examples)
        model.mean[index], model.deviation[index] = torch.tensor(mean), torch.tensor(deviation)
        targets = [build_target(index, example, mean, deviation) for example in examples]
        count = min(_VALIDATION_COUNT, len(targets) // 10)
        validation += targets[:count]
        training += targets[count:]
    questions = [target for target in training if SYMBOLS[target.ids[-2]] == "?"]
    sampler = TargetSampler(training + questions)  # a rise is a few frames of a few utterances

    def validate() -> Losses:
        results = [_compute_losses(model, [target]) for target in validation]
        return {name: torch.stack([r[name] for r in results]).mean() for name in results[0]}

    matrices = [each.weight for each in model.modules() if isinstance(each, nn.Linear)]
    fit_model(
        model,
        lambda random: _compute_losses(model, sampler.draw_targets(random)),
        validate,
        steps=step_count,
        rate=learning_rate,
        checkpoint=checkpoint,
        muon=[matrix for matrix in matrices if min(matrix.shape) >= WIDTH - 1],
    )
    for index, examples in enumerate(voices):
        _restore_variance(model, index, examples)
