"""The engine follows a folder's own metadata, and names what is wrong with a damaged one."""

import json
from unittest.mock import Mock

import numpy as np
import pytest

import pixeltalk
from engines import toy_model
from pixeltalk import hosts
from pixeltalk.engines.pivo.acoustic import compute_token_phases
from pixeltalk.engines.pivo.distribution import pack_for_site
from pixeltalk.kernel.matrix import Matrix
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.resources import resolve_model_path
from pixeltalk.sync import run_sync
from pixeltalk.vocoders import registry
from pixeltalk.vocoders.source_filter import loader
from pixeltalk.vocoders.source_filter.weights import FORMAT, unpack_weights

pytestmark = pytest.mark.native

FILES = ["metadata.json", "encoder.onnx", "decoder.onnx", "conditioning.onnx", "vocoder_step.onnx"]


@pytest.fixture
def folder(tmp_path):
    return toy_model.write(tmp_path / "toy")


@pytest.mark.parametrize("phase", [True, False])
def test_sizes_and_voices_come_from_the_metadata(tmp_path, phase):
    tts = pixeltalk.load(toy_model.write(tmp_path, phase=phase), voice="vo")
    assert (tts.voices, tts.voice) == (("Pi", "Vo"), "Vo")
    words = tts.render("Go now.").words
    # <bos> has no frames; G OW1, <space> and N AW1 have four each.
    assert [(word.time, word.duration) for word in words] == [(0, 0.08), (0.12, 0.08)]


@pytest.mark.parametrize(
    ("frames", "speed", "expected"), [(4.4, 0.5, 9), (4.4, 3, 1), (0, 1, 1), (900, 1, 200)]
)
def test_durations_follow_the_formula(tmp_path, frames, speed, expected):
    tts = pixeltalk.load(toy_model.write(tmp_path, frames=frames))
    assert tts.render("Oh.", speed=speed).words[0].duration == expected / 100


def test_phases_follow_the_formula():
    root = np.sqrt(0.5)
    short, long = np.log(2) / np.log(201), np.log(3) / np.log(201)
    expected = [[0, 1, 0, short], [-0.5, root, root, long], [0.5, root, -root, long]]
    np.testing.assert_allclose(compute_token_phases(np.array([1, 0, 2]), 200), expected, atol=1e-6)


def test_a_model_without_weak_forms_gets_the_dictionarys_stress(folder):
    (sentence,) = pixeltalk.load(folder).read("It is to go.")
    assert [word.phones for word in sentence.words[:3]] == [
        ("IH1", "T"),
        ("IH1", "Z"),
        ("T", "UW1"),
    ]


def test_the_limit_on_frames_cuts_nothing_off(tmp_path):
    tts = pixeltalk.load(toy_model.write(tmp_path, config={"max_utterance_frames": 30}))
    text = "one two three internationalization four five"
    speech = tts.render(text)
    assert [word.word for word in speech.words] == text.split()
    phones = [phone for sentence in tts.read(text) for w in sentence.words for phone in w.phones]
    assert [viseme.phone for viseme in speech.visemes if viseme.phone] == phones


def test_a_packed_folder_sounds_the_same(folder, tmp_path):
    (tmp_path / "packed/onnx").mkdir(parents=True)
    for name, content in pack_for_site(ModelDirectory(folder)).items():
        (tmp_path / "packed" / name).write_bytes(content)
    raw, packed = (pixeltalk.load(each).render("Hello.") for each in (folder, tmp_path / "packed"))
    np.testing.assert_array_equal(raw.samples, packed.samples)


def test_a_prepared_vocoder_serves_only_its_own_weights_and_only_once(tmp_path, monkeypatch):
    instantiate, bundled = hosts.current().instantiate, ModelDirectory(resolve_model_path(None))
    original = unpack_weights(bundled.read(FORMAT.file_name))
    louder = {**original, "output_bias": Matrix(original["output_bias"].values + 1)}
    (tmp_path / FORMAT.file_name).write_bytes(FORMAT.pack(louder))
    registry.prepare_default_vocoder(bundled, instantiate)
    unpack = Mock(wraps=unpack_weights)
    monkeypatch.setattr(loader, "unpack_weights", unpack)
    counts = []
    for each in (ModelDirectory(tmp_path), bundled, bundled):
        run_sync(registry.load_vocoder("source-filter", each, hosts.current()))
        counts.append(unpack.call_count)
    assert counts == [1, 1, 2]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (None, "is missing"),
        (lambda content: content[:-9], "is cut short"),
        (lambda content: content[:-1] + b"~", "was altered"),
        (lambda content: b"version https://git-lfs.github.com/spec/v1\n", "is a Git LFS pointer"),
    ],
)
def test_a_damaged_file_is_named(folder, name, damage, cause):
    file = folder / "onnx" / name
    file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    with pytest.raises(pixeltalk.ModelError, match=f"{name} {cause}"):
        pixeltalk.load(folder)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("content", [b"", b"<!doctype html>", b"[]"])
def test_nonsense_that_the_manifest_vouches_for_is_named(folder, name, content):
    (folder / "onnx" / name).write_bytes(content)
    with pytest.raises(pixeltalk.ModelError, match=name) as caught:
        pixeltalk.load(toy_model.seal(folder))
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("manifest", ["", "{", "[]", json.dumps({"format": "other", "files": []})])
def test_a_bad_manifest_is_named(folder, manifest):
    (folder / "model_manifest.json").write_text(manifest)
    with pytest.raises(pixeltalk.ModelError, match=r"model_manifest\.json"):
        pixeltalk.load(folder)


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ({"frontend": "de-ipa"}, "front end 'de-ipa'"),
        ({"frontend": "pivo-id-en-v1"}, "front end 'pivo-id-en-v1'"),
        ({"feature_schema": "mel"}, "feature_schema"),
        ({"config": {"sample_rate": 22050}}, "sample_rate"),
        ({"config": {"phoneme_phase": False}}, "decoder.onnx failed"),
        ({"symbols": ["<pad>", "<bos>"]}, "no symbol"),
    ],
)
def test_a_model_of_another_kind_is_refused(tmp_path, facts, cause):
    with pytest.raises(pixeltalk.ModelError, match=cause):
        pixeltalk.load(toy_model.write(tmp_path, **facts)).render("Hello.")


def test_line_ends_that_git_converted_are_named(folder):
    file = folder / "onnx/metadata.json"
    file.write_text(json.dumps(json.loads(file.read_text()), indent=1))
    toy_model.seal(folder)
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    with pytest.raises(pixeltalk.ModelError, match=r"was altered.*autocrlf"):
        pixeltalk.load(folder)
