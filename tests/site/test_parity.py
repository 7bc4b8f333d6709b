"""Runs the rules that both Python and JavaScript implement against the same cases."""

import hashlib
import json
import subprocess

import pytest

from engines import toy_supertonic
from mock_hub import PAGE
from pixeltalk.engines.registry import ENGINES
from pixeltalk.engines.supertonic import distribution
from pixeltalk.errors import ModelError
from pixeltalk.model_store.remote.addresses import Repo
from pixeltalk.model_store.remote.known import parse_file_table
from pixeltalk.model_store.resolver import is_remote, open_model
from pixeltalk.resources import WEB_DIRECTORY

pytestmark = pytest.mark.native

GRAPH = "onnx/vocoder.onnx"


def run_javascript(module, body, argument):
    script = f"""
        const module = await import({json.dumps((WEB_DIRECTORY / module).as_uri())});
        const run = async (input) => {{ {body} }};
        console.log(JSON.stringify(await run({json.dumps(argument)})));
    """
    command = ["node", "--input-type=module", "--eval", script]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def can_open(model):
    try:
        open_model(model, ENGINES)
    except ModelError:
        return False
    return True


def test_source_syntax():
    remote = ["hf:a/b", "HF:a/b@v1", "hf://a/b", "https://host/a", "HTTP://host", "hf:"]
    local = ["pixel", "", "hf", "hfx:a/b", "http:model", "./hf:a/b", "ftp://host/a"]
    expected = [True] * len(remote) + [False] * len(local)
    assert [is_remote(source) for source in remote + local] == expected
    body = "return input.map(module.isExternalSource);"
    assert run_javascript("library/model-request.js", body, remote + local) == expected


@pytest.mark.parametrize(
    ("mirrors", "expected"),
    [
        (("valid", "corrupt"), True),
        (("missing", "valid"), True),
        (("corrupt", "valid"), True),
        (("html", "valid"), True),
        (("missing", "corrupt"), False),
    ],
)
def test_mirror_fallback(hub, monkeypatch, mirrors, expected):
    files = toy_supertonic.files(2)
    graphs = {"valid": files[GRAPH], "corrupt": files[GRAPH][::-1], "html": PAGE}
    for name, graph in graphs.items():
        hub.add(f"toy/{name}", files | {GRAPH: graph})
    digests = {path: hashlib.sha256(content).hexdigest() for path, content in files.items()}
    table = " ".join(f"{path} {len(files[path])} {digest}" for path, digest in digests.items())
    original, repos = distribution.DISTRIBUTION, tuple(Repo(f"toy/{name}") for name in mirrors)
    model = original.known_models[0]._replace(repos=repos, files=parse_file_table(table))
    monkeypatch.setattr(distribution, "DISTRIBUTION", original._replace(known_models=(model,)))
    assert can_open(f"hf:toy/{mirrors[0]}") == expected

    body = """
        const verify = async (blob) => {
          const digest = await crypto.subtle.digest("SHA-256", await blob.arrayBuffer());
          if (Buffer.from(digest).toString("hex") !== input.digest) throw new Error("mismatch");
        };
        const download = module.downloadFromMirrors(input, input.path, {}, verify);
        return download.then(() => true, () => false);
    """
    places = [f"{hub.url}/toy/{name}/resolve/main/{{path}}" for name in mirrors]
    argument = {"places": places, "path": GRAPH, "digest": digests[GRAPH]}
    assert run_javascript("worker/fallback.js", body, argument) == expected


@pytest.mark.parametrize("is_cached", [True, False])
@pytest.mark.parametrize("failure", ["unreachable", "server error"])
def test_offline_fallback(hub, failure, is_cached):
    hub.add("toy/hum", toy_supertonic.files(2))
    url = hub.static("toy/hum")
    if is_cached:
        assert can_open(url)
    hub.down = failure == "unreachable"
    hub.faults["onnx/tts.json"] = "error"
    assert can_open(url) == is_cached

    body = """
        const fetchPlan = async () => (await fetch(input.url)).json();
        const plan = module.resolvePlan(fetchPlan, { plan: {}, complete: input.complete });
        return plan.then(() => true, () => false);
    """
    argument = {"url": f"{url}onnx/tts.json", "complete": is_cached}
    assert run_javascript("worker/fallback.js", body, argument) == is_cached
