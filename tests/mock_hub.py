"""A stand-in for the Hugging Face hub on loopback, for huggingface_hub and for browsers.

    with MockHub() as hub:
        hub.add("owner/name", folder)            # hf:owner/name, with HF_ENDPOINT=hub.url
        hub.faults["onnx/encoder.onnx"] = "cut"  # until it is deleted again

As on the hub, a small file redirects (307) within the site, and a file in LFS redirects (302) to
another origin. The headers are those that huggingface_hub's `get_hf_file_metadata` and
`hf_raise_for_status` read. `hub.static(repo)` is the same files on a plain static host.
"""

import hashlib
import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

PAGE = b"<!doctype html>\n<html><body>Welcome</body></html>\n"
FAULTS = ("missing", "html", "pointer", "cut", "short", "altered", "long", "stall", "error")
_EXPOSED = "X-Repo-Commit, X-Error-Code, X-Error-Message, ETag, X-Linked-Size, X-Linked-ETag"


class Request(NamedTuple):
    method: str
    path: str
    headers: dict


def _is_lfs_file(name):
    return name.endswith((".onnx", ".bin", ".int8"))


def _compute_sha256(content):
    return hashlib.sha256(content).hexdigest()


def _compute_git_id(content):
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()


def lfs_pointer(content):
    lines = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize {}\n"
    return lines.format(_compute_sha256(content), len(content)).encode()


class MockHub:
    """`faults` maps a file's name to one of FAULTS. "cut" drops the connection half way, "short"
    is a whole reply with half the file, and "stall" waits half way until `resume` is set.
    """

    def __init__(self):
        self.reset()
        self._servers = [ThreadingHTTPServer(("127.0.0.1", 0), _Handler) for _ in range(2)]
        self.url, self.cdn = (f"http://127.0.0.1:{each.server_port}" for each in self._servers)

    def reset(self):
        self.commits = {}  # files by repo and commit
        self.refs = {}  # commit by repo and revision
        self.gated = set()
        self.faults = {}
        self.requests = []
        self.down = False  # drops every connection
        self.lists = True  # a mirror may lack the API
        self.fallback_page = False  # the static host answers with PAGE for what it lacks
        self.resume = threading.Event()

    def __enter__(self):
        for server in self._servers:
            server.hub = self
            threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.resume.set()
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def add(self, repo, files, revision="main"):
        """`files` is a folder, or contents by name. Gives the commit."""
        if isinstance(files, Path):
            paths = [path for path in files.rglob("*") if path.is_file()]
            files = {path.relative_to(files).as_posix(): path.read_bytes() for path in paths}
        commit = _compute_git_id(
            repr(sorted((name, _compute_sha256(c)) for name, c in files.items())).encode()
        )
        commit = revision if re.fullmatch("[0-9a-f]{40}", revision) else commit
        self.commits[repo, commit] = dict(files)
        self.refs[repo, revision] = self.refs[repo, commit] = commit
        return commit

    def static(self, repo):
        return f"{self.cdn}/static/{repo}/"

    def downloads(self):
        """The names of the files whose content was asked for."""
        pattern = r"/(?:static/[^/]+/[^/]+|(?:lfs|api/resolve-cache/models)(?:/[^/]+){3})/(.+)"
        matches = (re.fullmatch(pattern, r.path) for r in self.requests if r.method == "GET")
        return [unquote(match[1]) for match in matches if match]


class _HttpError(Exception):
    """A status, an X-Error-Code and further headers."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.hub, path = self.server.hub, urlsplit(self.path).path
        self.hub.requests.append(Request(self.command, path, dict(self.headers)))
        if self.hub.down:
            return
        routes = {
            r"/static/([^/]+/[^/]+)/(.*)": self._serve_static,
            r"/(?:lfs|api/resolve-cache/models)/([^/]+/[^/]+)/(\w+)/(.+)": self._serve_content,
            r"/api/models/([^/]+/[^/]+)/tree/([^/]+)/?(.*)": self._serve_tree,
            r"/([^/]+/[^/]+)/resolve/([^/]+)/(.+)": self._serve_redirect,
        }
        with suppress(ConnectionError):
            try:
                for pattern, route in routes.items():
                    if match := re.fullmatch(pattern, path):
                        return route(*map(unquote, match.groups()))
                raise _HttpError(404, "NotFound", {})
            except _HttpError as error:
                status, code, headers = error.args
                self._send(status, {"X-Error-Code": code, **headers}, code.encode())

    do_HEAD = do_GET

    def do_OPTIONS(self):
        self._send(204, {"Access-Control-Allow-Headers": "range"})

    def _send(self, status, headers, body=b"", fault=None):
        self.send_response(status)
        cors = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": _EXPOSED}
        for name, value in {**cors, "Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body[: len(body) // 2])
            if fault == "stall":
                self.hub.resume.wait()
            if fault != "cut":
                self.wfile.write(body[len(body) // 2 :])

    def _resolve_commit(self, repo, revision):
        if repo in self.hub.gated:
            raise _HttpError(401, "GatedRepo", {})
        if not any(repo == known for known, _ in self.hub.refs):
            # The hub does not tell a stranger whether a private repo exists.
            raise _HttpError(401, "", {"X-Error-Message": "Invalid username or password."})
        if (repo, revision) not in self.hub.refs:
            raise _HttpError(404, "RevisionNotFound", {})
        return self.hub.refs[repo, revision]

    def _get_file(self, repo, revision, name):
        commit = self._resolve_commit(repo, revision)
        content = self.hub.commits[repo, commit].get(name)
        if content is None or self.hub.faults.get(name) == "missing":
            raise _HttpError(404, "EntryNotFound", {"X-Repo-Commit": commit})
        return commit, content

    def _apply_fault(self, name, content):
        return {
            "html": lambda: PAGE,
            "pointer": lambda: lfs_pointer(content),
            "short": lambda: content[: len(content) // 2],
            "altered": lambda: content[:-1] + bytes([content[-1] ^ 1]),
            "long": lambda: content + bytes(100_000),
        }.get(self.hub.faults.get(name), lambda: content)()

    def _serve_redirect(self, repo, revision, name):
        commit, content = self._get_file(repo, revision, name)
        place = f"{repo}/{commit}/{quote(name)}"
        if _is_lfs_file(name):
            # A fault's size is told truly, so that only a check of the content can find it.
            size = len(self._apply_fault(name, content))
            linked = {"X-Linked-ETag": f'"{_compute_sha256(content)}"', "X-Linked-Size": size}
            location = f"{self.hub.cdn}/lfs/{place}?Expires=1&Signature=x"
            self._send(302, {"X-Repo-Commit": commit, "Location": location, **linked})
        else:
            location = f"/api/resolve-cache/models/{place}"
            self._send(307, {"X-Repo-Commit": commit, "Location": location})

    def _serve_content(self, repo, revision, name):
        commit, content = self._get_file(repo, revision, name)
        body, fault = self._apply_fault(name, content), self.hub.faults.get(name)
        if fault == "error":
            return self._send(500, {})
        kind = "text/html" if body is PAGE else "application/octet-stream"
        headers = {
            "X-Repo-Commit": commit,
            "ETag": f'"{_compute_git_id(content)}"',
            "Content-Type": kind,
        }
        if match := re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", "")):
            headers["Content-Range"] = f"bytes {match[1]}-{len(body) - 1}/{len(body)}"
            return self._send(206, headers, body[int(match[1]) :], fault)
        self._send(200, headers, body, fault)

    def _serve_static(self, repo, name):
        try:
            self._serve_content(repo, "main", name)
        except _HttpError:
            self._send(200 if self.hub.fallback_page else 404, {"Content-Type": "text/html"}, PAGE)

    def _serve_tree(self, repo, revision, directory):
        if not self.hub.lists:
            raise _HttpError(404, "NotFound", {})
        entries = []
        for name, content in self.hub.commits[repo, self._resolve_commit(repo, revision)].items():
            if name.rpartition("/")[0] == directory:
                size = len(content)
                entries.append(
                    {"type": "file", "path": name, "size": size, "oid": _compute_git_id(content)}
                )
                if _is_lfs_file(name):
                    entries[-1]["lfs"] = {
                        "oid": _compute_sha256(content),
                        "size": size,
                        "pointerSize": 130,
                    }
        if not entries:
            raise _HttpError(404, "EntryNotFound", {})
        self._send(200, {"Content-Type": "application/json"}, json.dumps(entries).encode())
