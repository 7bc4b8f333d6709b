"""Read-only stores of a model's files: a directory, a web server and the hub."""

import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import NamedTuple, Protocol
from urllib.parse import quote

from pixeltalk.errors import DownloadError, ModelError
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.model_store.integrity import (
    HEAD_BYTE_COUNT,
    FileChecksum,
    get_size_limit,
    is_web_page,
)
from pixeltalk.model_store.json_values import Json
from pixeltalk.model_store.manifest import MAX_FILE_COUNT, get_listed_hash, is_contained_path
from pixeltalk.model_store.remote.addresses import Repo, Url

_HUB_REFUSALS = {
    "GatedRepo": "is gated: accept its terms on the hub, and download it with 'hf auth login'",
    "RevisionNotFound": "does not exist: the repository has no such revision",
    "RepoNotFound": "was not found on the hub, or is private",
}


@dataclass(frozen=True)
class PlannedFile:
    path: str
    size: int | None = None
    sha256: str | None = None
    estimated_size: int = 0  # bytes; equals `size` if that is known
    validator: str = ""  # HTTP cache validators, which detect a change in a file with no hash

    @property
    def checksum(self) -> FileChecksum:
        return FileChecksum(self.size, self.sha256)

    def serialize(self) -> dict[str, object]:
        """Return the stored form. Its keys and their order are frozen: they feed cache keys."""
        keys = "path", "size", "sha256", "about", "stamp"
        return dict(zip(keys, astuple(self), strict=True))


def create_pinned_file(path: str, size: int, sha256: str | None = None) -> PlannedFile:
    return PlannedFile(path, size, sha256, size)


class HttpResponse(NamedTuple):
    status: int
    headers: Mapping[str, str]  # by lower-case name
    body: bytes


# Takes a method, a URL and a body limit in bytes. It follows redirects, and raises
# DownloadError if there is no response.
type SendRequest = Callable[[str, str, int], Awaitable[HttpResponse]]


class RefusedError(DownloadError):
    """The store rejected the request, so a retry would fail too."""

    code, reason = "model", "access-refused"


class NotFoundError(RefusedError):
    """The store lacks a file. `response_summary` describes its response, such as "HTTP 404"."""

    reason = "file-not-found"

    def __init__(self, cause: str, response_summary: str = "") -> None:
        super().__init__(
            f"{cause}; its host answers with {response_summary}" if response_summary else cause
        )
        self.response_summary = response_summary


class Store(Protocol):
    label: str

    async def stat_file(self, name: str) -> PlannedFile: ...

    async def read(self, name: str) -> bytes:
        """Return the content of a small file."""
        ...

    async def list_files(self, directory: str) -> list[PlannedFile] | None:
        """List the files directly in `directory`, or return None if that is unsupported."""
        ...


class DirectoryStore:
    def __init__(self, root: Path) -> None:
        self.label, self._root = str(root), root

    async def stat_file(self, name: str) -> PlannedFile:
        if not (self._root / name).is_file():
            raise NotFoundError(f"{self.label}/{name} is missing")
        return create_pinned_file(name, (self._root / name).stat().st_size)

    async def read(self, name: str) -> bytes:
        await self.stat_file(name)
        return ModelDirectory(self._root, {name: FileChecksum()}).read(name)

    async def list_files(self, directory: str) -> list[PlannedFile]:
        paths = [path for path in (self._root / directory).glob("*") if path.is_file()]
        return [await self.stat_file(path.relative_to(self._root).as_posix()) for path in paths]


class WebStore:
    def __init__(self, address: Url, send_request: SendRequest) -> None:
        self.label, self._send_request = str(address), send_request
        self.url_template = f"{address.base_url}/{{path}}" + (address.query and f"?{address.query}")

    def get_url(self, name: str) -> str:
        return self.url_template.replace("{path}", quote(name))

    def check_status(self, name: str, status: int, headers: Mapping[str, str]) -> None:
        if status in (403, 404, 410):  # a bucket without list permission returns 403
            raise NotFoundError(f"{self.label}/{name} is missing", f"HTTP {status}")
        if status != 200:
            raise DownloadError(f"cannot download {self.label}/{name}: HTTP {status}")

    async def stat_file(self, name: str) -> PlannedFile:
        status, headers, _ = await self._send_request("HEAD", self.get_url(name), 0)
        if status in (405, 501) or "text/html" in headers.get("content-type", ""):
            # Only the body distinguishes a fallback page from a file served as HTML.
            headers = (await self._fetch_file(name, HEAD_BYTE_COUNT)).headers
        else:
            self.check_status(name, status, headers)
        # This may be the compressed length, which a browser cannot detect, so it is an estimate.
        length = headers.get("content-length", "")
        validator = " ".join([length, headers.get("etag", ""), headers.get("last-modified", "")])
        estimated_size = int(length) if re.fullmatch("[0-9]{1,20}", length) else 0
        return PlannedFile(name, estimated_size=estimated_size, validator=validator)

    async def read(self, name: str) -> bytes:
        return (await self._fetch_file(name, get_size_limit(name))).body

    async def list_files(self, directory: str) -> list[PlannedFile] | None:
        return None

    async def _fetch_file(self, name: str, limit: int) -> HttpResponse:
        response = await self._send_request("GET", self.get_url(name), limit)
        self.check_status(name, response.status, response.headers)
        if is_web_page(response.body[:HEAD_BYTE_COUNT]):
            raise NotFoundError(f"{self.label}/{name} is missing", "an HTML page")
        return response


class HubStore(WebStore):
    def __init__(self, repo: Repo, send_request: SendRequest, endpoint: str) -> None:
        endpoint, revision = endpoint.rstrip("/"), quote(repo.revision or "main", safe="")
        super().__init__(Url(f"{endpoint}/{repo.name}/resolve/{revision}", ""), send_request)
        self.label, self._tree_url = str(repo), f"{endpoint}/api/models/{repo.name}/tree/{revision}"

    def check_status(self, name: str, status: int, headers: Mapping[str, str]) -> None:
        # Anonymous requests for a nonexistent repository get HTTP 401 with no error code.
        code = headers.get("x-error-code") or ("RepoNotFound" if status == 401 else "")
        if code in _HUB_REFUSALS:
            raise RefusedError(f"{self.label} {_HUB_REFUSALS[code]} (HTTP {status})")
        if status == 403:
            raise RefusedError(f"access to {self.label} is forbidden (HTTP 403)")
        super().check_status(name, status, headers)

    async def list_files(self, directory: str) -> list[PlannedFile] | None:
        url = f"{self._tree_url}/{directory}".rstrip("/")
        response = await self._send_request("GET", url, get_size_limit("tree"))
        try:
            entries = Json.parse(response.body, url).get_items(MAX_FILE_COUNT)
            files = [
                _parse_tree_entry(entry)
                for entry in entries
                if entry["type"].get_string() == "file"
            ]
        except ModelError:  # a mirror need not have the hub's API
            return None
        return [file for file in files if is_contained_path(file.path)]


def _parse_tree_entry(entry: Json) -> PlannedFile:
    digest = entry.get("lfs", {}).get("oid", None)
    size = entry["size"].get_integer(0, 2**53)
    return create_pinned_file(
        entry["path"].get_string(), size, get_listed_hash(digest) if digest.value else None
    )
