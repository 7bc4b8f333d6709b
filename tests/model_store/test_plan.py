"""Planning as a browser does it, with requests answered from a table."""

import hashlib
import json
import os
import random
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from model_store import samples
from pixeltalk.engines.registry import ENGINES
from pixeltalk.errors import ModelError
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.model_store.integrity import is_web_page
from pixeltalk.model_store.manifest import MANIFEST_FILE, build_manifest, is_contained_path
from pixeltalk.model_store.remote.addresses import Repo, parse_address
from pixeltalk.model_store.remote.plan import list_known_models, resolve_plan
from pixeltalk.model_store.remote.stores import HttpResponse, HubStore, WebStore
from pixeltalk.sync import run_sync

BASE = "https://example.test/model"


def build_test_plan(files, source=BASE, not_found_response=HttpResponse(404, {}, b"")):  # noqa: B008
    async def send_request(method, url, limit):
        content = files.get(url.removeprefix(f"{BASE}/").partition("?")[0])
        if content is None:
            return not_found_response
        assert method == "HEAD" or ".onnx" not in url
        return HttpResponse(200, {"content-length": str(len(content))}, content[: limit + 1])

    return run_sync(resolve_plan(source, ENGINES, send_request))


def write_files(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)
    return str(directory)


@pytest.mark.parametrize(
    ("source", "repo"),
    [
        ("hf:a/b-1.4M", Repo("a/b-1.4M")),
        ("hf://a/b@refs/pr/3", Repo("a/b", "refs/pr/3")),
        ("https://huggingface.co/a/b/", Repo("a/b")),
        ("https://huggingface.co/a/b/tree/main", Repo("a/b")),
        ("https://huggingface.co/a/b/resolve/v1/model_manifest.json?download=1", Repo("a/b", "v1")),
    ],
)
def test_parses_repository_addresses(source, repo):
    assert parse_address(source) == repo


@pytest.mark.parametrize(
    "source",
    ["hf:", "hf:a", "hf:a/b/c", "hf:../b", "hf:a/b@", "hf:a/b@../x", "http://", "http://["],
)
def test_rejects_malformed_address(source):
    with pytest.raises(ModelError, match=r"hf:OWNER/REPO|URL is not valid"):
        parse_address(source)


def test_credentials_are_sent_but_not_displayed():
    assert (
        str(parse_address("https://me:secret@example.test/m/?key=secret"))
        == "https://example.test/m"
    )
    plan = build_test_plan(samples.pivo(), f"{BASE}/{MANIFEST_FILE}?key=secret")
    assert (plan.source, plan.url_templates) == (BASE, (f"{BASE}/{{path}}?key=secret",))


def test_known_models_are_planned_without_a_request():
    pivo, second, third = (
        run_sync(resolve_plan(model.source.lower(), ENGINES, None))
        for model, _ in list_known_models(ENGINES)
    )
    assert (pivo.size, pivo.licence) == (5_844_740, "Apache-2.0")
    assert all(len(file.sha256) == 64 for file in pivo.files + second.files)
    one_voice = [f.size for f in second.files if "voice" not in f.path or "M1" in f.path]
    assert sum(one_voice) == 263_520_679
    assert {file.path for file in third.files} == {file.path for file in second.files}
    assert "supertone-oss-archive/supertonic-2/resolve/7edbcd0" in second.url_templates[0]
    assert "machine" in json.loads(json.dumps(third.serialize()))["terms"]


def test_pivo_plan_has_checksums_and_licence():
    files = samples.pivo() | {"README.md": b"---\ntags:\n- tts\nlicense: mit\n---\nlicense: no"}
    plan = build_test_plan(files)
    del files["README.md"]
    assert (plan.kind, plan.name, plan.licence) == ("pivo", "model", "mit")
    assert plan.checksums == {n: (len(c), hashlib.sha256(c).hexdigest()) for n, c in files.items()}
    assert plan.size == sum(map(len, files.values()))
    assert build_test_plan(files).licence == "not stated"
    assert "fwgan.bin" in build_test_plan(files | {"fwgan.bin": b"DNNw"}).checksums


@pytest.mark.parametrize(
    "not_found_response",
    [
        HttpResponse(403, {}, b""),
        HttpResponse(200, {"content-type": "text/html"}, b"\n<!DOCTYPE html><p>App"),
    ],
)
def test_detects_supertonic_on_hosts_without_http_404(not_found_response):
    files = samples.supertonic()
    plan = build_test_plan(files, not_found_response=not_found_response)
    assert (plan.kind, plan.voices, plan.checksums.keys()) == (
        "supertonic",
        ("F1", "M1"),
        files.keys(),
    )


def test_directory_and_manifest_list_custom_voices(tmp_path):
    files = samples.supertonic(voices=("Zoë", "M1", "._M1"))
    assert build_test_plan({}, write_files(tmp_path, files | {".git/config": b""})).voices == (
        "M1",
        "Zoë",
    )
    assert ModelDirectory(tmp_path).names("voice_styles") == [
        "voice_styles/M1.json",
        "voice_styles/Zoë.json",
    ]
    assert build_test_plan(files | {MANIFEST_FILE: build_manifest(files)}).voices == ("M1", "Zoë")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"onnx/latent_denoiser.onnx": b"x", "config.json": b"{}"}, "not a model that pixeltalk"),
        ({"tts.json": b"{}", "unicode_indexer.bin": b"x"}, "not a model that pixeltalk"),
        (samples.supertonic("v1.5.0"), "Supertonic 1"),
        (samples.supertonic(voices=()), "0 voices"),
        (samples.supertonic() | {"onnx/vocoder.onnx": None}, "vocoder.onnx is missing"),
        ({MANIFEST_FILE: build_manifest({})}, "metadata.json is missing"),
        (samples.pivo() | {MANIFEST_FILE: build_manifest({})}, "does not list onnx/metadata.json"),
        ({MANIFEST_FILE: b"[" * 200}, "is damaged"),
    ],
)
def test_rejects_unsupported_layouts(files, cause, tmp_path):
    files = {name: content for name, content in files.items() if content}
    for source in (BASE, write_files(tmp_path, files)):
        with pytest.raises(ModelError, match=cause) as caught:
            build_test_plan(files, source)
        assert caught.value.code == "model"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        *(
            ({"path": p}, "leaves its folder")
            for p in ("../x", "/etc/x", "a/../../x", "C:x", "a\\b")
        ),
        *(({"bytes": size}, r"files\[0\].bytes must be a whole number") for size in (-1, 10**15)),
        ({"bytes": float("inf")}, "damaged"),
        ({"sha256": ""}, "damaged"),
    ],
)
def test_rejects_invalid_manifest(change, cause, tmp_path):
    files = samples.pivo()
    manifest = json.loads(files[MANIFEST_FILE])
    manifest["files"][0] |= change
    files[MANIFEST_FILE] = json.dumps(manifest).encode()
    with pytest.raises(ModelError, match=cause):
        build_test_plan(files)
    write_files(tmp_path, files)
    with pytest.raises(ModelError, match=cause):
        ModelDirectory(tmp_path)


def test_rejects_directory_with_missing_file(tmp_path):
    write_files(tmp_path, samples.pivo())
    (tmp_path / "onnx/decoder.onnx").unlink()
    with pytest.raises(ModelError, match=r"decoder\.onnx is missing"):
        build_test_plan({}, str(tmp_path))


def test_accepted_path_is_contained_on_posix_and_windows():
    rng, accepted = random.Random(0), 0
    for _ in range(1000):
        path = "".join(
            rng.choices(["a", "b", ".", "..", "/", "\\", "C:", " "], k=rng.randint(1, 5))
        )
        if is_contained_path(path):
            accepted += 1
            for joined in (PurePosixPath("/m") / path, PureWindowsPath("D:/m") / path):
                assert joined.parts[1] == "m" and len(joined.parts) > 2 and ".." not in joined.parts
    assert accepted > 50


@pytest.mark.parametrize(
    "source", ["http://a.test/\ud800", "http://a\n.test/", "a" * 5000], ids=len
)
def test_rejects_unprintable_or_overlong_source(source):
    with pytest.raises(ModelError, match=r"invisible character|unknown model"):
        build_test_plan({}, source)


def test_html_detection_does_not_backtrack():
    """Backtracking over these would outlast any test."""
    assert not is_web_page(b"<!---->" * 73)
    assert is_web_page(b"<!---->" * 72 + b"<html>")


@pytest.mark.parametrize("length", ["9" * 5000, "-1", "1, 1"], ids=len)
def test_invalid_content_length_is_ignored(length):
    async def send_request(method, url, limit):
        return HttpResponse(200, {"content-length": length}, b"")

    assert (
        run_sync(WebStore(parse_address(BASE), send_request).stat_file("a.onnx")).estimated_size
        == 0
    )


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, ["LICENSES/a"]),
        ({"path": "LICENSES/../../a"}, []),
        *((change, None) for change in ({"size": -1}, {"lfs": 1}, {"lfs": {"oid": 5}})),
    ],
)
def test_hub_listing_is_validated(change, expected):
    async def send_request(method, url, limit):
        entry = {"type": "file", "path": "LICENSES/a", "size": 1} | change
        return HttpResponse(200, {}, json.dumps([entry]).encode())

    listing = run_sync(HubStore(Repo("a/b"), send_request, BASE).list_files("LICENSES"))
    assert (listing and [file.path for file in listing]) == expected


@pytest.mark.native
def test_rejects_fifo(tmp_path):
    os.mkfifo(tmp_path / MANIFEST_FILE)
    with pytest.raises(ModelError, match="is not a file"):
        ModelDirectory(tmp_path)
