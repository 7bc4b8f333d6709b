"""The training loop, which resumes from its checkpoint."""

import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from pixeltalk.files import write_atomically
from training.muon import Muon

_CHECKPOINT_INTERVAL = 250  # steps

type Losses = dict[str, Tensor]


def compute_feature_loss(predicted: Tensor, target: Tensor, mask: Tensor) -> Tensor:
    """Return the masked L1 error of features [batch, frame_count, size] and of their deltas."""
    error = predicted - target
    deltas = (error[:, 1:] - error[:, :-1]).abs() * mask[:, 1:]
    return ((error.abs() * mask).sum() + deltas.sum()) / (mask.sum() * target.shape[2])


def fit_model(
    model: nn.Module,
    losses: Callable[[np.random.Generator], Losses],
    held_out: Callable[[], Losses],
    *,
    steps: int,
    rate: float,
    checkpoint: Path,
    muon: Sequence[Tensor] = (),
    decay: float = 0.05,
) -> None:
    """Minimises the sum of `losses`, with a warm-up, a plateau and a linear decay.

    Muon updates the matrices in `muon`, and AdamW all other parameters.
    """
    adam_parameters = [parameter for parameter in model.parameters() if parameter not in set(muon)]
    groups = [
        {"params": [p for p in adam_parameters if p.ndim > 1], "weight_decay": decay},
        {"params": [p for p in adam_parameters if p.ndim <= 1], "weight_decay": 0},
    ]
    optimisers = [torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)]
    optimisers += [Muon(muon, decay)] if muon else []
    last_step = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        last_step = saved["step"]
    for step in range(last_step + 1, steps + 1):
        model.train()
        model.zero_grad()
        torch.stack(list(losses(np.random.default_rng(step)).values())).sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate * min(step / 100, 1, (steps + 1 - step) / math.ceil(0.4 * steps))
            optimiser.step()
        if step % _CHECKPOINT_INTERVAL == 0 or step == steps:
            model.eval()
            with torch.no_grad():
                report = " ".join(f"{name} {value:.4f}" for name, value in held_out().items())
            print(time.strftime("%X"), checkpoint.stem, f"{step}/{steps}", report, flush=True)
            with write_atomically(checkpoint) as file:
                states = [optimiser.state_dict() for optimiser in optimisers]
                torch.save({"model": model.state_dict(), "optimisers": states, "step": step}, file)
    model.eval()
