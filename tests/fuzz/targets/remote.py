"""Model addresses and HTTP responses. Every response comes from an in-memory table."""

import json

from fuzz import fragments
from fuzz.mutators import generate_text, mutate_json
from fuzz.runner import Target
from model_store import samples
from pixeltalk.engines.registry import ENGINES
from pixeltalk.model_store.manifest import MANIFEST_FILE, build_manifest, is_contained_path
from pixeltalk.model_store.remote.addresses import Repo, parse_address
from pixeltalk.model_store.remote.licences import fetch_notices
from pixeltalk.model_store.remote.plan import resolve_plan
from pixeltalk.model_store.remote.stores import HttpResponse, HubStore
from pixeltalk.model_store.resolver import is_remote
from pixeltalk.resources import resolve_model_path
from pixeltalk.sync import run_sync

_HUB, _REPO = "https://hub.test", Repo("a/b")
_HEADERS = ["content-length", "content-type", "etag", "x-error-code"]
_HEADER_VALUES = ["", "-1", "1, 1", "٣", "9" * 30, "9" * 5000, "text/html", "GatedRepo"]


def _generate_address(rng):
    start = rng.choice(["", "hf:", "hf:a/b", "http://", "https://hf.co/a/b/", "http://a.test/"])
    return start + generate_text(rng, fragments.ADDRESS, 6)


def _check_address(source):
    if not is_remote(source):
        resolve_model_path(source)
        return
    address = parse_address(source, ENGINES)
    assert str(address).isprintable()
    if isinstance(address, Repo):
        assert is_contained_path(f"{address.name}/{address.revision}")
        assert parse_address(str(address), ENGINES) == address


def build_responses(files):
    """Return {URL suffix: response} for the files and the hub's directory listings."""
    responses = {f"resolve/main/{name}": content for name, content in files.items()}
    for directory in {name.rpartition("/")[0] for name in files} | {""}:
        listing = [
            {"type": "file", "path": name, "size": len(content), "lfs": {"oid": "0" * 64}}
            for name, content in files.items()
            if name.rpartition("/")[0] == directory
        ]
        responses[f"tree/main/{directory}".rstrip("/")] = json.dumps(listing).encode()
    return {
        suffix: HttpResponse(200, {"content-length": str(len(body))}, body)
        for suffix, body in responses.items()
    }


def _generate_responses(rng):
    files = samples.pivo() if rng.random() < 0.3 else samples.supertonic()
    if rng.random() < 0.2:
        files.setdefault(MANIFEST_FILE, build_manifest(files))
    card = "---\n" + generate_text(rng, fragments.MODEL_CARD)
    files |= {"README.md": card.encode(errors="replace"), "LICENSES/a": b"a", "LICENSE": b"b"}
    responses = build_responses(files)
    for _ in range(rng.randint(1, 2)):
        suffix = rng.choice([e for e in sorted(responses) if "tree" in e or rng.random() < 0.3])
        status, headers, body = responses[suffix]
        if rng.random() < 0.15:
            status = rng.choice([204, 206, 302, 401, 403, 404, 405, 429, 500])
        elif rng.random() < 0.3:
            headers = {rng.choice(_HEADERS): rng.choice(_HEADER_VALUES)}
        elif rng.random() < 0.1:
            body = generate_text(rng, fragments.PAGE_HEAD).encode(errors="replace")
        elif body == build_responses(files)[suffix].body and body[:1] in b"[{":
            body = mutate_json(rng, body)
        responses[suffix] = HttpResponse(status, headers, body)
    return rng.choice([str(_REPO), f"{_HUB}/a/b/resolve/main"]), responses


def check_responses(case):
    source, responses = case

    async def send_request(method, url, limit):
        suffix = url.partition("/a/b/")[2]
        default = (
            HttpResponse(200, {}, b"text") if "LICENSE" in suffix else HttpResponse(404, {}, b"")
        )
        return responses.get(suffix, default)

    assert all(
        map(is_contained_path, run_sync(fetch_notices(HubStore(_REPO, send_request, _HUB))))
    ), "path traversal"
    plan = run_sync(resolve_plan(source, ENGINES, send_request, _HUB))
    json.dumps(plan.serialize(), ensure_ascii=False, allow_nan=False).encode()
    for file in plan.files:
        assert is_contained_path(file.path) and 0 <= file.estimated_size <= 2**31
        assert file.sha256 is None or len(bytes.fromhex(file.sha256)) == 32


TARGETS = {
    "address": Target(_generate_address, _check_address, 300),
    "replies": Target(_generate_responses, check_responses, 200),
}
