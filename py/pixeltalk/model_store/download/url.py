"""Downloads a model from any web server into pixeltalk's cache."""

import hashlib
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import httpx2
from tqdm import tqdm

from pixeltalk.errors import ModelError
from pixeltalk.files import write_atomically
from pixeltalk.model_store.download.origin import MutableOrigin
from pixeltalk.model_store.download.transfer import read_response, translate_errors, verify_download
from pixeltalk.model_store.integrity import check_size
from pixeltalk.model_store.layouts import ModelLayout
from pixeltalk.model_store.remote.addresses import Url
from pixeltalk.model_store.remote.plan import DownloadPlan
from pixeltalk.model_store.remote.stores import HttpResponse, PlannedFile, WebStore
from pixeltalk.resources import get_cache_directory

_CACHE_NAME = "downloads-v1"  # contains URL_KEY/VERSION_KEY/ directories
_COMPLETE_MARKER = ".whole"
_TIMEOUT_SECONDS = 30  # of inactivity
_PROGRESS_STYLE: dict[str, Any] = {"leave": False, "disable": None, "unit": "B", "unit_scale": True}


def _hash_key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def compute_version_key(files: Sequence[PlannedFile]) -> str:
    """Return the cache directory name for `files`. The hashed text is a frozen format."""
    fields = (", ".join(f"{k}={v!r}" for k, v in file.serialize().items()) for file in files)
    return _hash_key("(" + ", ".join(f"File({text})" for text in fields) + ")")


class UrlOrigin(MutableOrigin):
    store: WebStore

    def __init__(self, url: Url, layouts: Sequence[ModelLayout]) -> None:
        self.store, self._layouts = WebStore(url, self._send_request), layouts
        self._cache_root = get_cache_directory() / _CACHE_NAME / _hash_key(repr(str(url)))

    @cached_property
    def _client(self) -> httpx2.Client:
        # Without keep-alive connections, the client needs no closing.
        limits = httpx2.Limits(max_keepalive_connections=0)
        return httpx2.Client(follow_redirects=True, timeout=_TIMEOUT_SECONDS, limits=limits)

    async def _send_request(self, method: str, url: str, limit: int) -> HttpResponse:
        with (
            translate_errors(self.store.label, self._cache_root),
            self._client.stream(method, url) as response,
        ):
            return read_response(response, limit)

    def find_cached_root(self) -> Path | None:
        return next(
            (marker.parent for marker in self._cache_root.glob(f"*/{_COMPLETE_MARKER}")), None
        )

    def download(self, plan: DownloadPlan) -> Path:
        root = self._cache_root / compute_version_key(plan.files)
        for file in plan.files:
            with translate_errors(f"{self.store.label}/{file.path}", self._cache_root):
                self._download_file(file, root / file.path)
        with translate_errors(self.store.label, self._cache_root):
            if not (root / _COMPLETE_MARKER).exists():
                (root / _COMPLETE_MARKER).touch()
        for stale_root in set(self._cache_root.iterdir()) - {root}:
            shutil.rmtree(stale_root, ignore_errors=True)
        return root

    def _download_file(self, file: PlannedFile, path: Path) -> None:
        location = f"{self.store.label}/{file.path}"
        with suppress(FileNotFoundError, ModelError):
            return verify_download(path, file, location)
        path.parent.mkdir(parents=True, exist_ok=True)
        with (
            self._client.stream("GET", self.store.get_url(file.path)) as response,
            write_atomically(path) as output,
            tqdm(None, file.path, file.estimated_size, **_PROGRESS_STYLE) as bar,
        ):
            self.store.check_status(file.path, response.status_code, response.headers)
            for block in response.iter_bytes():
                bar.update(output.write(block))
                check_size(location, file.path, output.tell())
                if file.size is not None and output.tell() > file.size:
                    break  # verification reports the cause
            output.flush()
            verify_download(Path(output.name), file, location)
