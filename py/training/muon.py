"""Muon: orthogonalised momentum. PyTorch's own needs bfloat16, which many CPUs only emulate."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

_QUINTIC = 3.4445, -4.775, 2.0315  # pushes every singular value towards 1
_ITERATION_COUNT, _MOMENTUM = 5, 0.95


def _orthogonalize(matrices: Tensor) -> Tensor:
    """[matrix_count, rows, columns], by Newton-Schulz iteration."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalize(matrices.mT).mT
    (a, b, c), x = _QUINTIC, matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-9)
    for _ in range(_ITERATION_COUNT):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


class Muon(torch.optim.Optimizer):
    """Its steps are scaled to suit AdamW's learning rates. `lr` may be a tensor."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        groups = [{"params": group} for group in by_shape.values()]
        super().__init__(groups, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            matrices = group["params"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            state = self.state[matrices[0]]
            if not state:
                state["momentum"] = torch.zeros_like(gradients)
            momentum = state["momentum"].lerp_(gradients, 1 - _MOMENTUM)
            update = _orthogonalize(gradients.lerp(momentum, _MOMENTUM))
            update = update * (0.2 * max(matrices[0].shape) ** 0.5)
            update = (update + group["weight_decay"] * torch.stack(matrices)) * group["lr"]
            torch._foreach_sub_(matrices, list(update.unbind()))
