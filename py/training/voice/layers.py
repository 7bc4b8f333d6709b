"""A block for the recipe's networks. Tensors are [batch_size, length, channels].

Everything is a matrix product, which is what both a CPU in training and onnxruntime-web do best.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional


class ConvBlock(nn.Module):
    """A residual block over three taps, `dilation` steps apart."""

    def __init__(self, width: int, hidden_size: int, dilation: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.context_size = 2 * dilation
        self.norm, self.dropout = nn.LayerNorm(width), nn.Dropout(dropout)
        self.expand, self.project = nn.Linear(3 * width, hidden_size), nn.Linear(hidden_size, width)

    def _convolve(self, padded: Tensor) -> Tensor:
        """`padded` is normalised, and `context_size` steps longer than the result."""
        size, half = self.context_size, self.context_size // 2
        taps = torch.cat([padded[:, :-size], padded[:, half:-half], padded[:, size:]], 2)
        return self.dropout(self.project(functional.relu(self.expand(taps))))

    def forward(self, x: Tensor) -> Tensor:
        half = self.context_size // 2
        return x + self._convolve(functional.pad(self.norm(x), (0, 0, half, half)))

    def run_causal(self, x: Tensor, past: Tensor) -> tuple[Tensor, Tensor]:
        """Takes `context_size` steps of `past`, and also returns those for the next call."""
        padded = torch.cat([past, self.norm(x)], 1)
        return x + self._convolve(padded), padded[:, -self.context_size :]
