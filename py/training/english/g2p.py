"""Trains the grapheme-to-phoneme model."""

import random
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from pixeltalk.text.english.pronounce.g2p import History
from pixeltalk.text.english.pronounce.weights import quantize_arrays
from pixeltalk.text.words import Phones
from training.english.alignment import align_letters
from training.english.cmudict import Pronunciations, is_held_out
from training.muon import Muon

EPOCH_COUNT = 15
_EMBEDDING_SIZE, _LSTM_SIZE, _HIDDEN_SIZE = 48, 88, 128
_BATCH_SIZE = 256
_MIN_PAIR_COUNT = 12  # a rarer letter-sound pair is a typo or a spelled abbreviation
_DROPOUT = 0.17


class Dataset:
    """Aligned words, as tensors of [word, letter, (letter, sound, *history)] for each length."""

    def __init__(self, cmudict: Pronunciations) -> None:
        aligned = align_letters(
            {
                word: first
                for word, (first, *_) in cmudict.items()
                if word.isalpha() and not is_held_out(word) and "".join(first).count("1") == 1
            }
        )
        pairs = Counter(pair for item in aligned.items() for pair in zip(*item, strict=True))
        frequent = {pair for pair, count in pairs.items() if count >= _MIN_PAIR_COUNT}
        self.sounds: list[Phones] = sorted({sound for _, sound in frequent})
        sound_ids = {sound: index for index, sound in enumerate(self.sounds)}
        self.allowed = torch.zeros(26, len(sound_ids), dtype=torch.bool)
        for letter, sound in frequent:
            self.allowed[ord(letter) - ord("a"), sound_ids[sound]] = True
        by_length = defaultdict(list)
        for word, sounds in aligned.items():
            if frequent.issuperset(zip(word, sounds, strict=True)):
                history, rows = History(), []
                for letter, sound in zip(word[::-1], sounds[::-1], strict=True):
                    rows.append((ord(letter) - ord("a"), sound_ids[sound], *history))
                    history = history.append_sound(sound_ids[sound], sound)
                by_length[len(word)].append(rows[::-1])
        self._tensors = [torch.tensor(words) for words in by_length.values() if len(words) > 20]

    def create_batches(self, seed: int) -> list[Tensor]:
        torch.manual_seed(seed)
        batches = [
            batch
            for words in self._tensors
            for batch in words[torch.randperm(len(words))].chunk(-(-len(words) // _BATCH_SIZE))
        ]
        random.Random(seed).shuffle(batches)
        return batches


class Network(nn.Module):
    def __init__(self, sound_count: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(26, _EMBEDDING_SIZE)
        self.first = nn.LSTM(_EMBEDDING_SIZE, _LSTM_SIZE, bidirectional=True)
        self.second = nn.LSTM(2 * _LSTM_SIZE, _LSTM_SIZE, bidirectional=True)
        self.context = nn.Linear(2 * _LSTM_SIZE, _HIDDEN_SIZE)
        self.history = nn.Parameter(
            0.05 * torch.randn(len(History._fields), sound_count + 1, _HIDDEN_SIZE)
        )
        self.output = nn.Linear(_HIDDEN_SIZE, sound_count)

    def forward(self, letters: Tensor, history: Tensor) -> Tensor:
        first = nn.functional.dropout(self.first(self.embedding(letters))[0], _DROPOUT)
        context = self.context(nn.functional.dropout(self.second(first)[0], _DROPOUT))
        rows = history + torch.arange(len(self.history)) * self.history.shape[1]
        history_state = nn.functional.embedding_bag(
            rows.flatten(0, 1), self.history.flatten(0, 1), mode="sum"
        )
        return self.output(torch.relu(context + history_state.view_as(context)))


def _export_arrays(network: Network, dataset: Dataset) -> dict[str, NDArray[Any]]:
    def stack_directions(layer: nn.LSTM, name: str) -> Tensor:
        return torch.stack([getattr(layer, f"{name}_l0{suffix}") for suffix in ("", "_reverse")])

    def sum_biases(layer: nn.LSTM) -> Tensor:
        return stack_directions(layer, "bias_ih") + stack_directions(layer, "bias_hh")

    first, second = network.first, network.second
    letters = torch.einsum(
        "dge,le->ldg", stack_directions(first, "weight_ih"), network.embedding.weight
    )
    weights = {
        "letters": letters + sum_biases(first),
        "recurrent_1": stack_directions(first, "weight_hh"),
        "input_2": stack_directions(second, "weight_ih"),
        "bias_2": sum_biases(second),
        "recurrent_2": stack_directions(second, "weight_hh"),
        "context": network.context.weight,
        "context_bias": network.context.bias,
        "history": network.history,
        "output": network.output.weight,
        "bias": network.output.bias,
    }
    return {
        "sounds": np.array(",".join(map(" ".join, dataset.sounds)).encode()),
        "allowed": dataset.allowed.numpy(),
        **quantize_arrays({name: tensor.detach().numpy() for name, tensor in weights.items()}),
    }


def train_g2p(cmudict: Pronunciations, checkpoint: Path, epochs: int) -> dict[str, NDArray[Any]]:
    """Return the model's arrays. Training resumes from `checkpoint`, written every epoch."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    dataset = Dataset(cmudict)
    network = Network(len(dataset.sounds))
    is_matrix = {p: "weight_" in name for name, p in network.named_parameters()}
    learning_rates = (0.008, 0.006)
    optimizers = [
        Muon([p for p in is_matrix if is_matrix[p]], weight_decay=0.075),
        torch.optim.AdamW(
            [p for p in is_matrix if not is_matrix[p]], weight_decay=0.05, fused=True
        ),
    ]
    parts, start_epoch = [network, *optimizers], 0
    if checkpoint.exists():
        start_epoch, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    forbidden = torch.where(dataset.allowed, 0.0, -1e4)
    for epoch in range(start_epoch, epochs):
        batches, total = dataset.create_batches(epoch), 0.0
        for index, batch in enumerate(batches):
            progress = (epoch + index / len(batches)) / epochs
            rows = batch.transpose(0, 1)
            logits = network(rows[..., 0], rows[..., 2:]) + forbidden[rows[..., 0]]
            loss = nn.functional.cross_entropy(
                logits.flatten(0, 1), rows[..., 1].flatten(), reduction="sum"
            )
            network.zero_grad()
            (loss / _BATCH_SIZE).backward()
            for optimizer, rate in zip(optimizers, learning_rates, strict=True):
                optimizer.param_groups[0]["lr"] = rate * min(0.1 + 50 * progress, 1 - progress)
                optimizer.step()
            total += loss.item() / len(batch) / len(batches)
        torch.save((epoch + 1, [part.state_dict() for part in parts]), checkpoint)
        print(f"epoch {epoch + 1}: {total:.3f} nats/word, {time.process_time():.0f} s", flush=True)
    return _export_arrays(network, dataset)
