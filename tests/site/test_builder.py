import gzip
import hashlib
import io
import json
import lzma
import re
import shutil
import tarfile
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from threading import Barrier

import pytest

import pixeltalk
from engines import toy_supertonic
from pixeltalk.errors import ModelError, SetupError
from pixeltalk.resources import MODELS_DIRECTORY, resolve_model_path
from pixeltalk.site import assets, build_site, runtime
from pixeltalk.site.cache import cache_step, read_files
from pixeltalk.site.compression import SUFFIXES

pytestmark = pytest.mark.native


def parse_export(site, name):
    """One export of library/manifest.js, with each URL as a path in the site."""
    code = re.search(rf"export const {name} = (.*);", site["library/manifest.js"].decode())[1]
    return json.loads(re.sub(r'new URL\("\.\./([^"]+)", import\.meta\.url\)\.href', r'"\1"', code))


def extract_tar(site, asset):
    with tarfile.open(fileobj=io.BytesIO(site[asset["url"]])) as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    directory = tmp_path_factory.mktemp("space")
    build_site(directory, space=True)
    return read_files(directory)


def test_manifest_lists_each_size_and_hash(space):
    pattern = r'"\.\./([^"]+)"[^{}"]*"bytes": (\d+), "sha256": "(\w+)"'
    listed = re.findall(pattern, space["library/manifest.js"].decode())
    assert {path for path, _, _ in listed} == {path for path in space if path.endswith(SUFFIXES)}
    for path, size, digest in listed:
        assert len(space[path]) == int(size)
        codec = lzma if path.endswith(".xz") else gzip
        assert hashlib.sha256(codec.decompress(space[path])).hexdigest() == digest


def test_service_worker_lists_uncompressed_files(space):
    listed = json.loads(space["site-files.js"].decode().partition("files = ")[2].rstrip(";\n"))
    hashes = {entry["path"]: entry["sha256"] for entry in listed}
    assert {"index.html", "pixeltalk.js", "library/manifest.js", "worker/main.js"} <= hashes.keys()
    assert all(hashlib.sha256(space[path]).hexdigest() == digest for path, digest in hashes.items())


def test_entry_preloads_static_imports_only(space):
    worker = space["worker/main.js"].decode()
    assert all(f'/{name}.js";' in worker for name in ("start", "snapshot", "manifest", "xz"))
    assert not any(f'/{name}.js";' in worker for name in ("gpu", "model-cache", "protocol"))


def test_bundles_are_separate_and_absent_from_the_first_visit(space):
    core = extract_tar(space, parse_export(space, "core")["pixeltalk"])
    bundles = {
        name: extract_tar(space, tar) for name, tar in parse_export(space, "bundles").items()
    }
    expected_paths = {
        "supertonic": "pixeltalk/engines/supertonic/engine.pyc",
        "fwgan": "pixeltalk/vocoders/fwgan/vocoder.pyc",
        "download": "pixeltalk/model_store/remote/plan.pyc",
        "protobuf": "google/protobuf/message.pyc",
        "chardet": "chardet/__init__.pyc",
        "pdf": "pypdf/__init__.pyc",
        "docx": "pixeltalk/documents/docx/document.pyc",
    }
    for name, path in expected_paths.items():
        assert [each for each, files in bundles.items() if path in files] == [name]
    assert not core.keys() & {path for files in bundles.values() for path in files}
    for module in ("files", "transaction", "audio/compressed", "audio/resample", "audio/writers"):
        assert f"pixeltalk/{module}.pyc" not in core
    weights = parse_export(space, "bundledFiles")["fwgan/fwgan.bin"]
    expected_weights = (MODELS_DIRECTORY / "fwgan/fwgan.bin").read_bytes()
    assert gzip.decompress(space[weights["url"]]) == expected_weights
    webgpu_files, _, precached_files = space["site-files.js"].decode().partition("files = ")
    assert parse_export(space, "webgpu")["module"] in webgpu_files
    assert "assets/webgpu" not in precached_files


def test_manifest_lists_voices_with_their_language(space):
    [model] = parse_export(space, "models").values()
    assert model["voices"] == [voice._asdict() for voice in pixeltalk.load().voice_info.values()]


def test_space_has_front_matter_and_lfs_patterns(space):
    front_matter = space["README.md"].decode().split("---\n")[1].splitlines()
    assert {"sdk: static", "app_file: index.html"} <= set(front_matter)
    lines = space[".gitattributes"].decode().splitlines()
    patterns = [line.split()[0] for line in lines if "filter=lfs" in line]
    binaries = [path for path, content in space.items() if b"\0" in content]
    assert binaries
    assert all(any(fnmatch(path, pattern) for pattern in patterns) for path in binaries)
    assert ".nojekyll" in space


def test_notices_include_runtime_licences(space):
    notices = space["NOTICES.txt"].decode()
    holders = ["Mozilla Public License", "Python Software Foundation", "Microsoft", "NumPy"]
    assert [
        name
        for name in [
            *holders,
            "pixeltalk's licence",
            "Emscripten",
            "Igalia",
            "chardet",
            "Carnegie",
            "Google",
        ]
        if name not in notices
    ] == []


def test_rebuild_is_deterministic(space, tmp_path):
    shutil.copytree(resolve_model_path(None), tmp_path / "mine")
    build_site(tmp_path / "site", model=str(tmp_path / "mine"))
    site = read_files(tmp_path / "site")
    assert b'"mine": {' in site["library/manifest.js"]
    assert {path for path in site if "assets/" in path} == {p for p in space if "assets/" in p}
    assert "README.md" not in site


def test_invalid_model_is_rejected_before_writing(tmp_path):
    for model in ("nowhere", str(tmp_path)):
        with pytest.raises(ModelError):
            build_site(tmp_path / "site", model=model)
    assert not (tmp_path / "site").exists()


def test_large_hub_model_is_split_and_has_notices(hub, tmp_path, monkeypatch):
    files = toy_supertonic.files(2)
    texts = {"LICENSE": b"Use it kindly.", "LICENSES/other.txt": b"And wisely."}
    hub.add("someone/toy", files | texts | {"samples/a.wav": b"unused"})
    part = max(map(len, files.values())) // 2
    monkeypatch.setattr(assets, "MAX_PART_BYTES", part)
    build_site(tmp_path / "site", model="hf:someone/toy", space=True)

    site = read_files(tmp_path / "site")
    [(name, model)] = parse_export(site, "models").items()
    assert (name, model["source"], model["kind"]) == ("toy", "hf:someone/toy", "supertonic")
    shipped = extract_tar(site, model)
    assert sum(map(len, shipped.values())) <= part
    for path, parts in model["large"].items():
        contents = [gzip.decompress(site[each["url"]]) for each in parts]
        assert max(map(len, contents)) <= part
        shipped[path] = b"".join(contents)
    assert shipped == files
    assert all(text in site["NOTICES.txt"] for text in [*texts.values(), b"a machine made it"])
    assert b"license: openrail" in site["README.md"]


def test_model_that_fails_to_load_is_rejected(tmp_path):
    toy_supertonic.write(tmp_path / "toy")
    (tmp_path / "toy/onnx/vocoder.onnx").write_bytes(b"\b")
    with pytest.raises(ModelError, match=r"vocoder\.onnx"):
        build_site(tmp_path / "site", model=tmp_path / "toy")
    assert not (tmp_path / "site").exists()


def test_npm_hash_mismatch_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(runtime, "NPM", {"ws": runtime.NPM["ws"]._replace(sha512="AAAA")})
    with pytest.raises(SetupError, match="pinned hash"):
        runtime.install_node_modules()
    assert list((tmp_path / "pixeltalk").iterdir()) == []


def test_error_names_missing_tool(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SetupError, match="needs npm"):
        build_site(tmp_path / "site")


def test_concurrent_builds_share_one_cached_step(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    both_started = Barrier(2)

    def build(directory):
        both_started.wait()
        (directory / "result").write_text("done")

    with ThreadPoolExecutor(2) as pool:
        [directory] = set(pool.map(lambda _: cache_step("step", [1], build), range(2)))
    assert read_files(tmp_path) == {f"pixeltalk/{directory.name}/result": b"done"}
