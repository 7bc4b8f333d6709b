"""Trains the source-filter vocoder on crops of each voice's audio."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pixeltalk.vocoders.opus_features import PITCH_INDEX
from pixeltalk.vocoders.source_filter import equations
from pixeltalk.vocoders.source_filter.equations import BLOCKS, LATENCY_FRAMES, TAP_COUNT
from training.fitting import Losses, fit_model
from training.torch_frame_ops import TorchFrameOps
from training.torch_ops import Batched
from training.voice.examples import Example
from training.voice.spectral_loss import compute_energy_distance
from training.voice.vocoder_model import VocoderModel

_NETWORK_CONTEXT = len(BLOCKS) * (TAP_COUNT - 1)  # frames
_OVERLAP_CONTEXT = 5  # frames until the overlap-add is complete
_CONTEXT_FRAMES, _SCORED_FRAMES = _NETWORK_CONTEXT + _OVERLAP_CONTEXT, 64
_OVERHANG_FRAMES = 10  # crops may pass an utterance's ends, so that those are drawn often enough
_CPU_BATCH_SIZE, _GPU_BATCH_SIZE, _VALIDATION_BATCH_SIZE = 8, 64, 24
_REPULSION = 0.47


class VocoderDataset:
    """Real features only. On the acoustic model's predictions, the loss rewards roughness."""

    def __init__(self, voices: Sequence[Sequence[Example]], device: torch.device) -> None:
        recorded = [(i, e) for i, voice in enumerate(voices) for e in voice if e.pcm is not None]
        features = np.concatenate([example.features for _, example in recorded])
        pcm = np.concatenate([e.pcm for _, e in recorded if e.pcm is not None])
        self._features = torch.from_numpy(features).to(device)
        self._pcm, self.device = torch.from_numpy(pcm).to(device), device
        self._voice_indices = np.array([index for index, _ in recorded])
        self._lengths = np.array([len(example.features) for _, example in recorded])
        self._offsets = self._lengths.cumsum() - self._lengths

    def draw_batch(self, random: np.random.Generator, size: int) -> dict[str, Tensor]:
        chosen = random.choice(len(self._lengths), size, p=self._lengths / self._lengths.sum())
        lengths = self._lengths[chosen, None]
        last_starts = np.maximum(lengths - _SCORED_FRAMES + _OVERHANG_FRAMES, 1)
        positions = random.integers(-_OVERHANG_FRAMES, last_starts)
        positions = positions + np.arange(-_CONTEXT_FRAMES, _SCORED_FRAMES)
        neighbors = (positions[..., None] + np.arange(-1, 2)).clip(0, lengths[..., None] - 1)
        arrays = {
            "rows": self._offsets[chosen, None, None] + neighbors,
            "voice": self._voice_indices[chosen, None],
            "has_past": (positions > 0)[..., None].astype(np.float32),
            "mask": ((positions >= 0) & (positions < lengths))[..., None].astype(np.float32),
        }
        batch = {name: torch.from_numpy(x).to(self.device) for name, x in arrays.items()}
        windows = self._features[batch["rows"]]
        return batch | {"windows": windows, "pcm": self._pcm[batch["rows"][..., 1]]}


def generate_audio(model: VocoderModel, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """Two draws [2, batch_size, sample_count], their target, and the pulse filter's magnitudes."""
    weights, windows = model(), batch["windows"]
    ops: Any = TorchFrameOps(weights, batch["has_past"])
    voice = Batched(weights["voices"][batch["voice"]])
    controls: Any = equations.predict_controls(ops, Batched(windows.flatten(2)), voice)
    controls = {name: Batched(x.tensor[:, :, _NETWORK_CONTEXT:]) for name, x in controls.items()}
    ops = TorchFrameOps(weights, batch["has_past"][:, _NETWORK_CONTEXT:], draw_count=2)
    pitch = Batched(windows[:, _NETWORK_CONTEXT:, 1, PITCH_INDEX, None])
    hops: Any = equations.synthesize_hop(ops, controls, pitch)
    scored = slice(_CONTEXT_FRAMES - LATENCY_FRAMES, -LATENCY_FRAMES)
    mask = batch["mask"][:, scored]
    draws = (hops.tensor[:, :, _OVERLAP_CONTEXT:] * mask).flatten(2)
    return (
        draws,
        (batch["pcm"][:, scored] * (mask / 32767)).flatten(1),
        controls["magnitude"].tensor,
    )


def _compute_losses(model: VocoderModel, batch: dict[str, Tensor]) -> Losses:
    draws, target, magnitudes = generate_audio(model, batch)
    return {
        "spectrum": 2 * compute_energy_distance(draws, target, _REPULSION),
        # No other loss constrains the envelope between harmonics, which a pitch shift exposes.
        "smoothness": 0.03 * magnitudes.diff(n=2).square().mean(),
    }


def train_vocoder(
    model: VocoderModel,
    dataset: VocoderDataset,
    step_count: int,
    learning_rate: float,
    checkpoint: Path,
) -> None:
    """Reports the loss on a fixed batch of the training crops."""
    batch_size = _CPU_BATCH_SIZE if dataset.device.type == "cpu" else _GPU_BATCH_SIZE
    fixed_batch = dataset.draw_batch(np.random.default_rng(0), _VALIDATION_BATCH_SIZE)
    fit_model(
        model,
        lambda random: _compute_losses(model, dataset.draw_batch(random, batch_size)),
        lambda: _compute_losses(model, fixed_batch),
        steps=step_count,
        rate=learning_rate,
        checkpoint=checkpoint,
        muon=[x for name, x in model.weights.items() if name.endswith(("_expand", "_project"))],
        decay=0.01,
    )
