"""Writes a trained model as a directory in PiVo's format."""

import json
import math
import warnings
from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper
from torch import Tensor, nn
from torch.nn import functional

from pixeltalk.engines.pivo import metadata
from pixeltalk.engines.pivo.acoustic import DECODER_FILE, ENCODER_FILE
from pixeltalk.kernel.matrix import Matrix, Weights
from pixeltalk.kernel.ops import LANES
from pixeltalk.model_store.manifest import MANIFEST_FILE, build_manifest
from pixeltalk.vocoders import fargan
from pixeltalk.vocoders.fargan import vocoder_weights
from pixeltalk.vocoders.opus_features import FEATURE_COUNT, HOP_LENGTH, PREEMPHASIS, SAMPLE_RATE
from pixeltalk.vocoders.source_filter.weights import FORMAT as SOURCE_FILTER_FORMAT
from training.voice import vocoder_graphs
from training.voice.acoustic_model import MAX_TOKEN_FRAMES, SYMBOLS, WIDTH, AcousticModel
from training.voice.corpus import CARRIER
from training.voice.folding import fold_constants
from training.voice.quantize import quantize_graph
from training.voice.vocoder_model import VocoderModel

# Most of the acoustic work. The encoder stays float, because rounding would move its durations.
_INTEGER_LAYERS = ("/expand", "/project")
_MIN_PAUSE_FRAMES, _MAX_PAUSE_ENERGY = 15, -2.0  # at a comma; energy is in deviations
_QUESTION_LIFT = 0.65  # deviations of pitch at a question's last phone, since L1 flattens the rise


class _Encoder(nn.Module):
    def __init__(self, model: AcousticModel) -> None:
        super().__init__()
        self.encoder = model.encoder

    def forward(self, tokens: Tensor, voice: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        hidden, prosody = self.encoder.predict_prosody(tokens[:, : lengths[0]], voice)
        duration, pitch, energy = prosody.unbind(2)
        # Given a pause's length and quietness, the decoder fades out and in around it.
        comma, semicolon, colon = (tokens == SYMBOLS.index(mark) for mark in ",;:")
        pause = comma | semicolon | colon
        duration = torch.where(pause, duration.clamp(min=math.log1p(_MIN_PAUSE_FRAMES)), duration)
        energy = torch.where(pause, energy.clamp(max=_MAX_PAUSE_ENERGY), energy)
        is_question = (tokens == SYMBOLS.index("?")).float()
        pitch = pitch + _QUESTION_LIFT * (is_question + functional.pad(is_question[:, 1:], (0, 1)))
        return self.encoder.encode(hidden, torch.stack([pitch, energy], 2), voice), duration


class _Decoder(nn.Module):
    """The format's caches are [1, heads, frames, size]; ours hold each block's latest inputs."""

    def __init__(self, model: AcousticModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, expanded: Tensor, *caches: Tensor) -> tuple[Tensor, ...]:
        features, pasts = self.model.decoder(expanded, [cache.squeeze(1) for cache in caches])
        return self.model.denormalize(features, expanded), *(p.unsqueeze(1) for p in pasts)


def _trace_graph(
    module: nn.Module, inputs: dict[str, Tensor], outputs: Sequence[str], axes: dict[str, int]
) -> onnx.ModelProto:
    file = BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            file,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {axis: f"{name}_length"} for name, axis in axes.items()},
            opset_version=vocoder_graphs.OPSET,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def _get_cache_names(model: AcousticModel) -> list[str]:
    return [f"past{index}" for index in range(len(model.decoder.blocks))]


def build_acoustic_graphs(model: AcousticModel) -> dict[str, onnx.ModelProto]:
    cache_names = _get_cache_names(model)
    inputs = {
        "tokens": torch.ones(1, 9).long(),
        "voice": torch.tensor([0]),
        "lengths": torch.tensor([9]),
    }
    encoder = _trace_graph(_Encoder(model), inputs, ["encoded", "log_durations"], {"tokens": 1})
    inputs = {"expanded": torch.zeros(1, 9, WIDTH + 4)}
    inputs |= {name: torch.zeros(1, 1, 2, WIDTH) for name in cache_names}
    outputs = ["features", *(f"{name}_out" for name in cache_names)]
    decoder = _trace_graph(
        _Decoder(model), inputs, outputs, {"expanded": 1, **dict.fromkeys(cache_names, 2)}
    )
    # The format passes the first frame's index, which convolutions have no use for.
    position = helper.make_tensor_value_info("position", onnx.TensorProto.INT64, [])
    decoder.graph.input.insert(1, position)
    return {ENCODER_FILE: encoder, DECODER_FILE: decoder}


def _pack_source_filter(vocoder: VocoderModel) -> bytes:
    arrays = {name: np.atleast_2d(x.detach().cpu().numpy()) for name, x in vocoder().items()}
    arrays["voices"] = np.pad(arrays["voices"], ((0, -len(arrays["voices"]) % LANES), (0, 0)))
    return SOURCE_FILTER_FORMAT.pack({name: Matrix(values) for name, values in arrays.items()})


def export_model(
    model: AcousticModel,
    vocoder: VocoderModel,
    fargan_weights: Weights,
    languages: Mapping[str, str],
    directory: Path,
) -> None:
    """`languages` has each voice's language tag by its name, in the models' order."""
    fields = {
        "format": metadata.FORMAT,
        "trained": True,
        "config": {
            "width": WIDTH,
            "heads": 1,
            "kv_heads": 1,
            "feature_dim": FEATURE_COUNT,
            "phoneme_phase": True,
            "sample_rate": SAMPLE_RATE,
            "hop_length": HOP_LENGTH,
            "max_token_frames": MAX_TOKEN_FRAMES,
            "max_utterance_frames": 6000,
            "vocab_size": len(SYMBOLS),
            "num_voices": len(languages),
        },
        "symbols": SYMBOLS,
        "voices": {name: index for index, name in enumerate(languages)},
        "voice_languages": languages,
        "optimised": True,
        "weak_forms": True,
        "rising_questions": True,
        "lead_in": " ".join(CARRIER),
        "feature_schema": metadata.FEATURE_SCHEMA,
        "preemphasis": PREEMPHASIS,
        "cache_names": _get_cache_names(model),
        "step_state_names": fargan.State._fields,
    }
    files = vocoder_graphs.build_graphs(fargan_weights)
    files[SOURCE_FILTER_FORMAT.file_name] = _pack_source_filter(vocoder)
    files[vocoder_weights.PACKED_FILE] = vocoder_weights.pack_weights(
        fargan_weights
    )  # loads without protobuf
    for name, graph in build_acoustic_graphs(model.cpu()).items():
        fold_constants(graph)
        quantize_graph(graph, _INTEGER_LAYERS if name == DECODER_FILE else ())
        onnx.checker.check_model(graph, full_check=True)
        files[name] = graph.SerializeToString()
    files[metadata.METADATA_FILE] = json.dumps(fields).encode() + b"\n"
    (directory / "onnx").mkdir(parents=True, exist_ok=True)
    for name, content in {**files, MANIFEST_FILE: build_manifest(files)}.items():
        (directory / name).write_bytes(content)
