"""Loads an exported model for further training, so that minutes of a new voice are enough."""

from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from torch import Tensor
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from pixeltalk.engines.pivo.metadata import METADATA_FILE, parse_metadata
from pixeltalk.errors import ModelError
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.vocoders.source_filter.weights import FORMAT, unpack_weights
from training.voice.acoustic_model import AcousticModel
from training.voice.export import build_acoustic_graphs
from training.voice.quantize import read_weights
from training.voice.vocoder_model import VocoderModel


def _read_acoustic_weights(directory: ModelDirectory, voice_count: int) -> dict[str, Tensor]:
    """The exporter renames, transposes and regroups weights. Numbering them shows how."""
    model = AcousticModel(voice_count)
    values = torch.zeros_like(parameters_to_vector(model.parameters()))
    vector_to_parameters(-torch.arange(1.0, len(values) + 1), model.parameters())
    for name, numbered in build_acoustic_graphs(model).items():
        numbers, weights = (
            [torch.tensor(array) for array in read_weights(graph.graph)]
            for graph in (numbered, onnx.load_from_string(directory.read(name)))
        )
        if [each.shape for each in numbers] != [each.shape for each in weights]:
            raise ModelError(f"{directory.root / name} was not made by this recipe")
        for number, weight in zip(numbers, weights, strict=True):
            values[-number[number < 0].long() - 1] = weight[number < 0]
    vector_to_parameters(values, model.parameters())
    return {name: parameter.detach() for name, parameter in model.named_parameters()}


def load_models(path: Path, names: Sequence[str]) -> tuple[AcousticModel, VocoderModel]:
    """A voice whose name is in the model at `path` continues from there. Others start as a mean."""
    directory = ModelDirectory(path)
    indices = parse_metadata(directory.read(METADATA_FILE)).voices

    def select_voices(embeddings: Tensor) -> Tensor:
        mean = embeddings[: len(indices)].mean(0)
        return torch.stack([embeddings[indices[n]] if n in indices else mean for n in names])

    weights = _read_acoustic_weights(directory, len(indices))
    for name in ("encoder.voices.weight", "decoder.voices.weight"):
        weights[name] = select_voices(weights[name])
    acoustic_model = AcousticModel(len(names))
    acoustic_model.load_state_dict(weights, strict=False)
    matrices = unpack_weights(directory.read(FORMAT.file_name))
    weights = {name: torch.tensor(matrix.floats).squeeze(0) for name, matrix in matrices.items()}
    return acoustic_model, VocoderModel({**weights, "voices": select_voices(weights["voices"])})
