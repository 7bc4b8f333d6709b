"""The kernel's frame operations on PyTorch, for all frames of a batch at once."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from pixeltalk.kernel.ops import Floats
from training.torch_ops import Batched, TorchMath

# By the array's id, so that each is copied to a device once.
_constants: dict[tuple[int, torch.device], tuple[Floats, Tensor]] = {}


class RealFft(torch.autograd.Function):
    """The kernel's `rfft`. PyTorch's own gradient takes a complex transform of twice the size."""

    @staticmethod
    def forward(context: Any, x: Tensor) -> tuple[Tensor, Tensor]:
        spectrum = torch.fft.rfft(x)[..., :-1]
        return spectrum.real.contiguous(), spectrum.imag.contiguous()

    @staticmethod
    def backward(context: Any, real: Tensor, imaginary: Tensor) -> Tensor:
        spectrum, bin_count = torch.complex(real, imaginary), real.shape[-1]
        spectrum[..., 0] *= 2
        return torch.fft.irfft(spectrum, 2 * bin_count) * bin_count


class TorchFrameOps(TorchMath):
    """Tensors are [..., batch_size, frame_count, size].

    `has_past` is [batch_size, frame_count, 1]: 0 up to and at an utterance's first frame, else 1.
    Noise and the initial phase are random, with `draw_count` draws along a new first axis.
    """

    def __init__(
        self, parameters: Mapping[str, Tensor], has_past: Tensor, draw_count: int = 1
    ) -> None:
        self._parameters, self._has_past, self._draw_count = parameters, has_past, draw_count

    def constant(self, values: Floats) -> Batched:
        key = id(values), self._has_past.device
        if key not in _constants:
            _constants[key] = values, torch.tensor(values, device=key[1])
        return Batched(_constants[key][1])

    def parameter(self, name: str) -> Batched:
        return Batched(self._parameters[name])

    def linear(self, name: str, x: Any) -> Batched:
        return Batched(x.tensor @ self._parameters[name])

    def interpolate(self, x: Any, positions: Floats) -> Batched:
        exact = self.constant(positions).tensor
        distances = exact - torch.arange(len(x), device=exact.device)[:, None]
        return Batched(x.tensor @ (1 - distances.abs()).clamp(min=0))

    def rfft(self, x: Any) -> tuple[Batched, Batched]:
        real, imaginary = RealFft.apply(x.tensor)
        return Batched(real), Batched(imaginary)

    def irfft(self, real: Any, imaginary: Any) -> Batched:
        spectrum = torch.complex(real.tensor, imaginary.tensor)
        return Batched(torch.fft.irfft(spectrum, 2 * len(real)))

    def delay(self, x: Any) -> Batched:
        frames = torch.broadcast_tensors(x.tensor, self._has_past)[0]
        return Batched(functional.pad(frames, (0, 0, 1, -1)) * self._has_past)

    def integrate_phase(self, increment: Any) -> Batched:
        increments = increment.tensor.double()
        turns = increments.cumsum(-2) - increments + self._draw_uniform(1)[..., :1, :]
        return Batched((turns - turns.round()).float())

    def generate_noise(self, size: int, seed: int) -> Batched:
        return Batched(self._draw_uniform(size) * 2 - 1)

    def _draw_uniform(self, size: int) -> Tensor:
        shape = self._draw_count, *self._has_past.shape[:2], size
        return torch.rand(shape, device=self._has_past.device)
