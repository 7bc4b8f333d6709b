"""The two training phases, and their validation metrics."""

from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from pixeltalk import hosts
from pixeltalk.kernel.matrix import Weights
from pixeltalk.kernel.probe import select_backend
from pixeltalk.vocoders.fwgan.vocoder import Fwgan
from training.fitting import Losses, fit_model
from training.fwgan import export
from training.fwgan.corpus import Corpus
from training.fwgan.network import Network
from training.fwgan.objective import CropSampler, compute_losses
from training.voice.metrics import compute_distill_mos

_BATCH_SIZE, _VALIDATION_CROPS, _SCORED_CLIPS = 20, 96, 4
_PULSE_STEPS, _PULSE_WEIGHT = 250, 0.3
_LEARNING_RATE = 3e-3


def train_network(corpus: Corpus, steps: int, work_directory: Path) -> Weights:
    network, sampler = Network(), CropSampler(corpus.training)
    validation = CropSampler([*chain(*corpus.validation)])
    validation_batch = validation.sample_batch(np.random.default_rng(0), _VALIDATION_CROPS)
    backend = select_backend(hosts.current().instantiate)

    def validate() -> Losses:
        """Return the validation losses, and each voice's Distill-MOS with int8 SIMD inference."""
        vocoder, report = Fwgan(export.quantize_weights(network.export_matrices()), backend), {}
        for number, examples in enumerate(corpus.validation, 1):
            clips = [vocoder.stream().push(e.features, last=True) for e in examples[:_SCORED_CLIPS]]
            report[f"voice {number}"] = torch.tensor([*map(compute_distill_mos, clips)]).mean()
        return compute_losses(network, validation_batch) | report

    def compute_batch_losses(pulse_weight: float, rng: np.random.Generator) -> Losses:
        return compute_losses(network, sampler.sample_batch(rng, _BATCH_SIZE), pulse_weight)

    # Muon's updates are expensive, so AdamW trains the less important context network.
    muon = [matrix for name, matrix in network.trainable.items() if "cont" not in name]
    fit = partial(fit_model, network, held_out=validate, rate=_LEARNING_RATE, muon=muon)
    for name, weight, count in ("pulses", _PULSE_WEIGHT, _PULSE_STEPS), ("spectra", 0, steps):
        checkpoint = work_directory / f"{name}.pt"
        fit(partial(compute_batch_losses, weight), steps=count, checkpoint=checkpoint)
    return export.quantize_weights(network.export_matrices())
