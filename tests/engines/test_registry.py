"""Each engine's spec, and the direction of imports between engines and the model store."""

import json
from pathlib import Path

import pytest

from engines import toy_supertonic
from model_store import samples
from pixeltalk import model_store
from pixeltalk.engines.registry import detect_engine
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.model_store.manifest import MANIFEST_FILE, build_manifest


def open_files(root, files):
    for name, content in (files | {MANIFEST_FILE: build_manifest(files)}).items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(content)
    directory = ModelDirectory(root)
    spec = detect_engine(directory)
    return spec, spec.import_engine().read_profile(directory)


def test_voice_languages_are_read_without_graphs(tmp_path):
    metadata = json.loads(samples.pivo()["onnx/metadata.json"])
    metadata |= {"voices": {"A": 0, "B": 1}, "voice_languages": {"B": "es-MX"}}
    spec, profile = open_files(tmp_path, {"onnx/metadata.json": json.dumps(metadata).encode()})
    assert (spec.name, profile.is_slow) == ("pivo", False)
    assert [profile.voice_info[name].lang for name in profile.voices] == ["en-US", "es-MX"]


def test_supertonic_with_a_manifest_is_not_detected_as_pivo(tmp_path):
    files = toy_supertonic.descriptions(2) | {"voice_styles/F1.json": b"{}"}
    spec, profile = open_files(tmp_path, files)
    assert (spec.name, profile.is_slow, profile.voices[0]) == ("supertonic", True, "F1")


@pytest.mark.native
def test_model_store_imports_no_engine():
    paths = list(Path(model_store.__file__).parent.rglob("*.py"))
    assert paths
    assert [path.name for path in paths if "pixeltalk.engines" in path.read_text()] == []
