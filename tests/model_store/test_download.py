"""Downloads on CPython, from a mock of the hub and from a plain static host."""

import errno
import hashlib
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from model_store import samples
from pixeltalk.engines.registry import ENGINES
from pixeltalk.engines.supertonic import distribution
from pixeltalk.errors import ModelError
from pixeltalk.model_store import resolver
from pixeltalk.model_store.download import create_origin
from pixeltalk.model_store.download.transfer import translate_errors
from pixeltalk.model_store.remote.addresses import Repo
from pixeltalk.model_store.remote.stores import create_pinned_file

pytestmark = pytest.mark.native

REPO = "someone/model"
MODELS = {"pivo": samples.pivo, "supertonic": samples.supertonic}
CAUSES = {
    "missing": "is missing.*404",
    "html": "HTML page",
    "pointer": "Git LFS pointer",
    "cut": "cut short",
    "short": "cut short",
    "altered": "altered.*SHA-256",
    "long": "altered",
    "error": "HTTP 500",
}


@pytest.fixture(params=["hub", "url"])
def source(request, hub):
    return f"hf:{REPO}" if request.param == "hub" else hub.static(REPO)


def open_model(source):
    return resolver.open_model(source, ENGINES)


def assert_contents(source, files):
    directory = open_model(source)
    assert {name: directory.read(name) for name in files} == files


def assert_load_error(source, cause):
    with pytest.raises(ModelError, match=cause) as caught:
        open_model(source)
    assert "\n" not in str(caught.value)


def list_downloaded_graphs(hub):
    return sorted(name for name in hub.downloads() if name.endswith(".onnx"))


@pytest.mark.parametrize("kind", MODELS)
def test_model_is_downloaded_once_and_loads_offline(hub, source, kind):
    files = MODELS[kind]()
    hub.add(REPO, files | {"training/huge.onnx": b"unused"})
    assert create_origin(source, ENGINES).resolve_plan().kind == kind
    assert list_downloaded_graphs(hub) == []
    for hub.down in (False, False, True):
        assert_contents(source, files)
    assert list_downloaded_graphs(hub) == sorted(name for name in files if name.endswith(".onnx"))


@pytest.mark.parametrize("failure_mode", CAUSES)
def test_corrupt_graph_is_reported_and_retry_succeeds(hub, source, failure_mode, tmp_path):
    files = samples.pivo()
    hub.add(REPO, files)
    hub.faults["onnx/encoder.onnx"] = failure_mode
    assert_load_error(source, f"encoder.onnx.*{CAUSES[failure_mode]}")
    cached = {path.read_bytes() for path in (tmp_path / "cache").rglob("*") if path.is_file()}
    assert {c for c in cached if len(c) > 40 and b"Signature" not in c} <= set(files.values())
    hub.down = True
    assert_load_error(source, "cannot download")
    hub.down, hub.faults = False, {}
    assert_contents(source, files)


@pytest.mark.parametrize(
    ("kind", "name", "failure_mode"),
    [
        *(
            ("pivo", "model_manifest.json", failure_mode)
            for failure_mode in ("html", "pointer", "cut")
        ),
        ("pivo", "onnx/metadata.json", "altered"),
        *(
            ("supertonic", "onnx/vocoder.onnx", failure_mode)
            for failure_mode in ("html", "pointer", "cut")
        ),
        ("supertonic", "voice_styles/M1.json", "short"),
    ],
)
def test_other_corrupt_files_are_reported_and_retry_succeeds(hub, source, kind, name, failure_mode):
    files = MODELS[kind]()
    hub.add(REPO, files)
    hub.faults[name] = failure_mode
    assert_load_error(source, CAUSES[failure_mode])
    hub.faults.clear()
    assert_contents(source, files)


def test_unhashed_file_is_downloaded_again_when_its_validator_changes(hub):
    files, source = samples.supertonic(), hub.static(REPO)
    hub.add(REPO, files)
    hub.faults["onnx/vocoder.onnx"] = "short"
    open_model(source)
    hub.faults.clear()
    assert_contents(source, files)


def test_full_disk_is_reported_and_retry_succeeds(hub, source, monkeypatch):
    from huggingface_hub import file_download

    from pixeltalk.model_store.download import url

    def raise_disk_full(file):
        file.write(b"half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    @contextmanager
    def write_until_full(path, real=url.write_atomically):
        with real(path) as file:
            yield raise_disk_full(file)

    files = samples.pivo()
    hub.add(REPO, files)
    with monkeypatch.context() as patch:
        patch.setattr(file_download, "http_get", lambda _, file, **__: raise_disk_full(file))
        patch.setattr(url, "write_atomically", write_until_full)
        assert_load_error(source, "cannot store .* the disk is full")
    assert_contents(source, files)


def test_corrupt_cached_file_is_downloaded_again(hub, source):
    files = samples.pivo()
    hub.add(REPO, files)
    open_model(source).path("onnx/decoder.onnx").write_bytes(b"rot")
    assert_contents(source, files)


def test_update_is_atomic(hub, source):
    old, new = samples.pivo(1), samples.pivo(2)
    hub.add(REPO, old)
    assert_contents(source, old)
    hub.add(REPO, new)
    hub.faults["onnx/decoder.onnx"] = "altered"
    assert_load_error(source, "altered")
    hub.down, hub.faults = True, {}
    assert_contents(source, old)
    for hub.down in (False, True):
        assert_contents(source, new)


def test_revision_selects_its_files(hub):
    commit = hub.add(REPO, samples.pivo(1), "refs/pr/1")
    hub.add(REPO, samples.pivo(2))
    for revision in (commit, "refs/pr/1"):
        assert_contents(f"hf:{REPO}@{revision}", samples.pivo(1))
    assert_load_error(f"hf:{REPO}@v9", "no such revision")


def test_hub_errors_name_their_cause(hub):
    assert_load_error(f"hf:{REPO}", "not found on the hub, or is private")
    assert_load_error(hub.static(REPO), "not a model.*HTTP 404")
    hub.add(REPO, {"model.safetensors": b"x"})
    assert_load_error(f"hf:{REPO}", "not a model that pixeltalk can run")
    hub.fallback_page = True
    assert_load_error(hub.static(REPO), "HTML page")
    hub.gated.add(REPO)
    assert_load_error(f"hf:{REPO}", "gated")


def test_tree_api_is_used_but_optional(hub):
    hub.add(REPO, samples.supertonic(voices=("F1", "My voice")))
    hub.faults["onnx/vocoder.onnx"] = "altered"
    assert_load_error(f"hf:{REPO}", "SHA-256")
    hub.faults.clear()
    assert len(open_model(f"hf:{REPO}").names("voice_styles")) == 2
    hub.lists = False
    assert open_model(f"hf:{REPO}").names("voice_styles") == ["voice_styles/F1.json"]


def test_offline_mode_makes_no_request(hub, monkeypatch):
    from huggingface_hub import constants

    hub.add(REPO, samples.pivo())
    open_model(f"hf:{REPO}")
    hub.requests.clear()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert_contents(f"hf:{REPO}", samples.pivo())
    assert_load_error("hf:someone/else", "offline mode")
    assert hub.requests == []


def test_huge_timeout_is_capped(hub, monkeypatch):
    from huggingface_hub import constants

    for name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
        monkeypatch.setattr(constants, name, 10**9)
    hub.add(REPO, samples.pivo())
    assert open_model(f"hf:{REPO}").read("onnx/encoder.onnx") == samples.pivo()["onnx/encoder.onnx"]


def test_telemetry_is_disabled_and_the_setting_restored(hub, monkeypatch):
    from huggingface_hub import constants

    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setattr("huggingface_hub.utils._headers.is_torch_available", lambda: True)
    hub.add(REPO, samples.pivo())
    open_model(f"hf:{REPO}")
    assert all(REPO in request.path for request in hub.requests)
    assert "torch" not in repr([request.headers for request in hub.requests])
    assert constants.HF_HUB_DISABLE_TELEMETRY is False


def test_pinned_model_rejects_other_files_without_explicit_revision(hub):
    hub.add("empero-ai/PiVo-1.4M", samples.pivo())
    assert_load_error("hf:empero-ai/PiVo-1.4M", r"model_manifest\.json .*not 933.*pinned")
    assert_contents("hf:empero-ai/PiVo-1.4M@main", samples.pivo())


def test_pinned_model_falls_back_to_mirrors_and_then_loads_from_cache(hub, monkeypatch):
    files = samples.supertonic()
    checksums = tuple(
        create_pinned_file(n, len(c), hashlib.sha256(c).hexdigest()) for n, c in files.items()
    )
    repos = Repo("archive/model", "a" * 40), Repo(REPO, "b" * 40)
    original = distribution.DISTRIBUTION
    model = original.known_models[0]._replace(repos=repos, files=checksums)
    monkeypatch.setattr(distribution, "DISTRIBUTION", original._replace(known_models=(model,)))
    assert_load_error(f"hf:{REPO}", f"{REPO}.* not found")
    hub.add(REPO, samples.supertonic("v1.7.3"))
    hub.add(REPO, files | {"LICENSE": b"Terms"}, "b" * 40)
    hub.faults["onnx/vocoder.onnx"] = "altered"
    assert_load_error(f"hf:{REPO}", "altered")
    hub.faults.clear()
    assert_contents(f"hf:{REPO}", files)
    assert create_origin(f"hf:{REPO}", ENGINES).fetch_notices() == {"LICENSE": b"Terms"}
    hub.requests.clear()
    assert_contents("hf:archive/model", files)
    assert hub.requests == []


def test_bundled_model_imports_no_download_module():
    script = "import sys, pixeltalk; pixeltalk.load(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"huggingface_hub", "httpx2", "pixeltalk.model_store.remote"} & set(modules) == set()


def test_unencodable_host_name_raises_model_error():
    with (
        pytest.raises(ModelError, match=r"cannot download it: .*empty"),
        translate_errors("it", "cache"),
    ):
        "a..test".encode("idna")  # as the socket module does


def test_hub_constants_exist_and_are_overridden(monkeypatch):
    """Fails if an upgrade of huggingface_hub renames or stops reading its constants."""
    from huggingface_hub import constants
    from huggingface_hub.utils import build_hf_headers

    from pixeltalk.model_store.download.hub_settings import get_setting, override_settings

    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setattr("huggingface_hub.utils._headers.is_torch_available", lambda: True)
    assert "torch" in build_hf_headers()["user-agent"]
    with override_settings():
        assert "torch" not in build_hf_headers()["user-agent"]
        assert get_setting("CACHE")
        assert get_setting("ETAG_TIMEOUT") > 0
