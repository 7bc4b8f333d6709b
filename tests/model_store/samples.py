"""Minimal models that pass layout detection. Their graphs are placeholders, and cannot be run."""

import json

from pixeltalk.model_store.manifest import MANIFEST_FILE, build_manifest
from pixeltalk.resources import resolve_model_path

PIVO_GRAPHS = ("encoder", "decoder", "conditioning", "vocoder_step")
SUPERTONIC_GRAPHS = ("duration_predictor", "text_encoder", "vector_estimator", "vocoder")


def _build_graphs(names, version):
    return {f"onnx/{name}.onnx": f"\b{name} {version} ".encode() * 300 for name in names}


def pivo(version=1):
    files = _build_graphs(PIVO_GRAPHS, version)
    files["onnx/metadata.json"] = (resolve_model_path(None) / "onnx/metadata.json").read_bytes()
    return files | {MANIFEST_FILE: build_manifest(files)}


def supertonic(version="v1.6.0", voices=("F1", "M1")):
    config = {
        "tts_version": version,
        "ae": {"sample_rate": 44100, "base_chunk_size": 512},
        "ttl": {"chunk_compress_factor": 6, "latent_dim": 24},
    }
    return {
        **_build_graphs(SUPERTONIC_GRAPHS, version),
        **{f"voice_styles/{name}.json": json.dumps({"name": name}).encode() for name in voices},
        "onnx/tts.json": json.dumps(config).encode(),
        "onnx/unicode_indexer.json": b"[-1, 0, 1]",
    }
