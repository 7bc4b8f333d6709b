"""A model in PiVo's format whose sizes and names are unlike the bundled one's."""

import json
import shutil

import numpy as np

from pixeltalk.model_store.manifest import MANIFEST_FILE, build_manifest
from pixeltalk.resources import resolve_model_path

_ENCODER = """
<ir_version: 8, opset_import: ["": 17]>
encoder (int64[1, T] tokens, int64[1] voice, int64[1] lengths) => (float[1, T, 6] a, float[1, T] b)
<float[6] ones = {1, 1, 1, 1, 1, 1}, int64[1] last = {2}, float zero = {0}, float log = {LOG}> {
    ids = Cast<to = 1>(tokens)
    column = Unsqueeze(ids, last)
    a = Mul(column, ones)
    zeros = Mul(ids, zero)
    b = Add(zeros, log)
}"""
_DECODER = """
<ir_version: 8, opset_import: ["": 17]>
decoder (float[1, F, INPUTS] expanded, int64 position, float[1, 2, P, 2] memo)
    => (float[1, F, 20] y, float[1, 2, P, 2] z) <float[INPUTS, 20] weights = {WEIGHTS}> {
    y = MatMul(expanded, weights)
    z = Identity(memo)
}"""


def seal(folder):
    files = {f"onnx/{file.name}": file.read_bytes() for file in (folder / "onnx").iterdir()}
    (folder / MANIFEST_FILE).write_bytes(build_manifest(files))
    return folder


def write(folder, *, frames=4.4, phase=True, config=(), **facts):
    """Every token lasts `frames`."""
    from onnx import parser

    shutil.copytree(resolve_model_path(None) / "onnx", folder / "onnx")
    inputs = 10 if phase else 6
    decoder = _DECODER.replace("INPUTS", str(inputs))
    for name, text in {
        "encoder": _ENCODER.replace("LOG", str(np.log1p(frames))),
        "decoder": decoder.replace("WEIGHTS", ", ".join(["0.0001"] * inputs * 20)),
    }.items():
        (folder / f"onnx/{name}.onnx").write_bytes(parser.parse_model(text).SerializeToString())
    metadata = json.loads((folder / "onnx/metadata.json").read_text())
    metadata["config"] |= {"width": 6, "heads": 3, "kv_heads": 2, "phoneme_phase": phase}
    metadata["config"] |= dict(config)
    metadata |= {"voices": {"Pi": 0, "Vo": 1}, "cache_names": ["memo"], "weak_forms": False} | facts
    (folder / "onnx/metadata.json").write_text(json.dumps(metadata))
    return seal(folder)
