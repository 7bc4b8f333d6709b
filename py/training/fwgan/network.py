"""FWGAN's equations, batched over crops: only the GRU's recurrence loops over time."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from pixeltalk.kernel.matrix import Matrix, Weights
from pixeltalk.vocoders.fwgan import equations, layers
from training.fwgan import initial
from training.torch_ops import Batched, TorchOps


def _stack_windows(history: Tensor, inputs: Tensor) -> Batched:
    """Concatenate each step of `inputs` [time, batch, width] to its predecessors, oldest first."""
    count, *shape = inputs.shape
    past = [step.expand(shape) for step in history.split(shape[-1], -1)]
    joined = torch.cat([torch.stack(past), inputs])
    return Batched(torch.cat([joined[start : start + count] for start in range(len(past) + 1)], -1))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        rng = np.random.default_rng(0)
        trainable, fixed = initial.create_trainable_weights(rng), initial.create_fixed_weights(rng)
        self._matrices = {name: Matrix(values) for name, values in trainable.items()}
        self._fixed = {name: torch.tensor(values) for name, values in fixed.items()}
        self.trainable = nn.ParameterDict({name: torch.tensor(x) for name, x in trainable.items()})

    def compute_weights(self) -> dict[str, Tensor]:
        weights = dict(self.trainable.items())
        for name, scale in initial.SCALES.items():
            weights[name] = weights[name] * torch.tensor(scale, dtype=torch.float32)
        for name, fixed in self._fixed.items():
            weights[name] = torch.where(fixed.isnan(), weights[name], fixed)
        return weights

    def export_matrices(self) -> Weights:
        weights = self.compute_weights()
        return {name: Matrix(tensor.detach().numpy().copy()) for name, tensor in weights.items()}

    def forward(
        self, features: Tensor, phases: Tensor, frequencies: Tensor, context: Tensor, noise: Tensor
    ) -> Tensor:
        """Return weighted speech before the gain: [2, batch, 160 * frame_count - 40].

        `features` is [batch, frame_count, 20]. `phases` (turns) and `frequencies` (turns per
        sample) are [batch, subframe_count]. `context` [batch, 320] is already weighted. `noise`
        [2, batch, 256] initializes the chaotic units for two independent outputs.
        """
        weights, ops = self._matrices, TorchOps(self._matrices, self.compute_weights())
        states: Any = equations.compute_initial_states(ops, weights, Batched(context))
        condition: Any = equations.compute_conditioning(ops, weights, Batched(features))
        condition = condition.tensor.reshape(len(features), -1, layers.CONDITION_SIZE)
        phase, frequency = (Batched(x.T[..., None]) for x in (phases, frequencies))
        pitch, _ = equations.embed_phase(ops, phase, frequency)
        x: Any = ops.concat(pitch, Batched(condition.transpose(0, 1)))
        silence = torch.zeros(len(features), (layers.INPUT_TAPS - 1) * layers.INPUT_SIZE)
        windows = Batched(_stack_windows(silence, x.tensor).tensor[1:])
        x = equations.apply_input_layer(ops, weights, windows)

        hidden: Any = Batched(states[0].tensor.where(initial.TRAINABLE_MASK, noise))
        steps = []
        for from_input in ops.linear(weights["rnn_gru_input"], x).tensor:
            hidden = equations.update_gru(ops, weights, Batched(from_input), hidden)
            # Gradients through the chaotic units would overflow, and their weights are fixed.
            hidden = Batched(hidden.tensor.where(initial.TRAINABLE_MASK, hidden.tensor.detach()))
            steps.append(hidden.tensor)
        x = equations.apply_gate(ops, weights["rnn_nl_gate"], Batched(torch.stack(steps)))
        for name, state in zip(layers.CONVOLUTIONS, states[1:], strict=True):
            x = equations.convolve(ops, weights, name, _stack_windows(state.tensor, x.tensor))
        samples: Tensor = x.tensor.movedim(0, -2).flatten(-2)
        return samples
