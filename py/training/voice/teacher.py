"""Kokoro-82M, fed our own phones so that the audio says exactly what the tokens do."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download

from pixeltalk.kernel.ops import Floats
from training.voice.kokoro_symbols import spell_tokens

REPO = "onnx-community/Kokoro-82M-v1.0-ONNX"
_DURATIONS, _F0_CURVE = "/encoder/Clip_output_0", "/encoder/F0_proj/Conv_output_0"
_LATENT = "/decoder/decoder/decode.3/Div_4_output_0"
_INPUT_NAMES = "input_ids", "style", "speed", "min_durations", "f0_change"
_FRAMES_PER_UNIT = 2.5  # Kokoro's durations are in units of 25 ms, and its F0 curve has two in each
_FORCED_PAUSE_UNITS = 8
_MIN_VOICED_HZ = 50


class TeacherOutput(NamedTuple):
    token_frames: Floats  # roughly how many 10 ms frames each token lasts
    f0_hz: Floats  # at 80 Hz, and near zero where there is no voicing
    latent: Floats  # [512, len(f0_hz)]: the input of Kokoro's waveform generator
    samples: Floats | None  # at 24 kHz


def get_language(voice_file: Path) -> str:
    """The names of Kokoro's British voices start with "bf_" or "bm_"."""
    return "en-GB" if voice_file.name.startswith(("bf_", "bm_")) else "en-US"


def compute_question_rise(f0_hz: Floats, nucleus_index: int) -> Floats:
    """Kokoro does not raise yes-or-no questions. Returns the change to `f0_hz` that does."""
    indices, is_voiced = np.arange(len(f0_hz)), f0_hz > _MIN_VOICED_HZ
    if not is_voiced.any():
        return np.zeros_like(f0_hz)
    end = indices[is_voiced][-1]
    start = min(nucleus_index, end - 16)
    target = np.median(f0_hz[is_voiced]) * 2 ** np.interp(indices, (start, end), (-0.1, 0.55))
    weights = np.interp(indices, (start - 10, start), (0, 1)) * is_voiced
    return np.asarray(weights * (target - f0_hz), np.float32)


def interpolate_f0(f0_hz: Floats, frame_count: int) -> Floats:
    """The 80 Hz curve at 100 Hz, continuous through unvoiced stretches. Needs a voiced frame."""
    log_f0 = np.log(f0_hz.clip(1))
    slopes = np.abs(np.diff(log_f0, prepend=log_f0[0], append=log_f0[-1]))
    floor_hz = max(_MIN_VOICED_HZ, 0.5 * np.median(f0_hz[f0_hz > _MIN_VOICED_HZ]))
    is_valid = (f0_hz > floor_hz) & (np.maximum(slopes[1:], slopes[:-1]) < 0.16)
    positions = np.flatnonzero(is_valid) * (_FRAMES_PER_UNIT / 2)
    return np.exp(np.interp(np.arange(frame_count), positions, log_f0[is_valid]), dtype=np.float32)


def _insert_edit(graph: onnx.GraphProto, tensor_name: str, op_type: str, input_name: str) -> None:
    """Replaces a tensor with `op_type` of it and a new input."""
    index = next(i for i, node in enumerate(graph.node) if tensor_name in node.output)
    original_name = graph.node[index].output[0] = f"{tensor_name}_original"
    node = onnx.helper.make_node(op_type, [original_name, input_name], [tensor_name])
    graph.node.insert(index + 1, node)
    graph.input.append(onnx.helper.make_tensor_value_info(input_name, onnx.TensorProto.FLOAT, None))


@cache
def _open_session(*output_names: str) -> Any:
    """The part of Kokoro that computes `output_names`, on one core or a GPU."""
    model = onnx.load(hf_hub_download(REPO, "onnx/model.onnx"))
    _insert_edit(model.graph, _DURATIONS, "Max", "min_durations")
    _insert_edit(model.graph, _F0_CURVE, "Add", "f0_change")
    names = _DURATIONS, _F0_CURVE, _LATENT
    model.graph.value_info.extend(onnx.ValueInfoProto(name=name) for name in names)
    model = onnx.utils.Extractor(model).extract_model([*_INPUT_NAMES], [*output_names])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    providers = onnxruntime.get_available_providers()
    providers = [name for name in providers if name.startswith(("CUDA", "CPU"))]
    return onnxruntime.InferenceSession(model.SerializeToString(), options, providers)


@cache
def _load_vocabulary() -> dict[str, int]:
    tokenizer = json.loads(Path(hf_hub_download(REPO, "tokenizer.json")).read_bytes())
    return dict(tokenizer["model"]["vocab"])


def run_teacher(
    tokens: Sequence[str],
    voice_file: Path,
    *,
    speed: float = 1.0,
    pause_index: int | None = None,
    with_audio: bool = True,
) -> TeacherOutput:
    """A final "?" rises, and the token at `pause_index` lasts 200 ms or more.

    The waveform generator is nine tenths of the work, and runs only `with_audio`.
    """
    spelled = spell_tokens(tokens, get_language(voice_file))
    ids = [_load_vocabulary()[symbol] for symbol in "".join(spelled)]
    starts = np.cumsum([0, *map(len, spelled[:-1])])
    feeds: dict[str, Any] = {
        "input_ids": np.array([ids], np.int64),
        "style": np.fromfile(voice_file, np.float32).reshape(-1, 1, 256)[len(ids) - 3],
        "speed": np.array([speed], np.float32),
        "min_durations": np.zeros(len(ids), np.float32),
        "f0_change": np.zeros(1, np.float32),
    }
    if pause_index is not None:
        feeds["min_durations"][starts[pause_index]] = _FORCED_PAUSE_UNITS
    vowels = [index for index, token in enumerate(tokens) if token[-1].isdigit()]
    if tokens[-2] == "?" and vowels:
        units, f0_hz = _open_session(_DURATIONS, _F0_CURVE).run(None, feeds)
        nucleus = max(vowels, key=lambda index: (tokens[index][-1] == "1", index))
        nucleus_index = int(2 * units[0, : starts[nucleus]].sum()) - 3
        feeds["f0_change"] = compute_question_rise(f0_hz.ravel(), nucleus_index)
    session = _open_session(_DURATIONS, _F0_CURVE, _LATENT, *["waveform"] * with_audio)
    units, f0_hz, latent, *audio = session.run(None, feeds)
    token_frames = np.add.reduceat(units[0], starts) * _FRAMES_PER_UNIT
    return TeacherOutput(token_frames, f0_hz.ravel(), latent[0], audio[0][0] if audio else None)
