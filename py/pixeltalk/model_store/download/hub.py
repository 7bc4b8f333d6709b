"""Downloads a model from the Hugging Face hub into huggingface_hub's shared cache."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import huggingface_hub as hf
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, XetDownloadError
from huggingface_hub.utils import build_hf_headers

from pixeltalk.errors import DownloadError, ModelError, summarize_error
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.model_store.download.hub_settings import get_setting, override_settings
from pixeltalk.model_store.download.origin import MutableOrigin
from pixeltalk.model_store.download.transfer import read_response, translate_errors, verify_download
from pixeltalk.model_store.integrity import check_size
from pixeltalk.model_store.layouts import ModelLayout, list_marker_files
from pixeltalk.model_store.remote.addresses import HUB_URL, Repo
from pixeltalk.model_store.remote.known import KnownModel
from pixeltalk.model_store.remote.plan import DownloadPlan
from pixeltalk.model_store.remote.stores import HttpResponse, HubStore, PlannedFile, RefusedError


def _get_snapshot_root(path: Path, name: str) -> Path:
    return path.parents[name.count("/")]


def _evict_file(path: Path) -> None:
    """Delete a snapshot's link and its blob, which would otherwise be linked again."""
    path.resolve().unlink(missing_ok=True)
    path.unlink(missing_ok=True)


class HubOrigin(MutableOrigin):
    store: HubStore

    def __init__(self, repo: Repo, layouts: Sequence[ModelLayout], hint: str = "") -> None:
        """`hint` is appended to verification errors."""
        self._layouts, self._hint = layouts, hint
        self._name, self._revision = repo.name, repo.revision or "main"
        self._endpoint = (os.environ.get("HF_ENDPOINT") or HUB_URL).rstrip("/")
        self.store = HubStore(repo, self._send_request, self._endpoint)

    @contextmanager
    def _wrap_call(self, name: str = "") -> Iterator[None]:
        label = f"{self.store.label}/{name}".rstrip("/")
        with translate_errors(label, get_setting("CACHE")), override_settings():
            try:
                yield
            except HfHubHTTPError as error:
                self.store.check_status(name, error.response.status_code, error.response.headers)
                raise
            except HFValidationError as error:
                raise ModelError(
                    f"{label} is not a valid name: {summarize_error(error)}"
                ) from error
            except (XetDownloadError, RuntimeError) as error:  # hf_xet raises the second
                raise DownloadError(f"cannot download {label}: {summarize_error(error)}") from error

    async def _send_request(self, method: str, url: str, limit: int) -> HttpResponse:
        """Bypass the cache, so that a corrupt copy there cannot affect a plan."""
        with self._wrap_call():
            headers, timeout = build_hf_headers(), get_setting("ETAG_TIMEOUT")
            with hf.get_session().stream(method, url, headers=headers, timeout=timeout) as response:
                return read_response(response, limit)

    def _find_cached_file(self, name: str, revision: str) -> Path | None:
        with self._wrap_call(name):
            path = hf.try_to_load_from_cache(self._name, name, revision=revision)
        return Path(path) if isinstance(path, str) else None

    def find_cached_root(self) -> Path | None:
        for marker in list_marker_files(self._layouts):
            if path := self._find_cached_file(marker, self._revision):
                return _get_snapshot_root(path, marker)
        return None

    def download(self, plan: DownloadPlan) -> Path:
        # All files come from one commit. The branch ref is updated last, so the previous
        # commit stays usable offline until the download is complete.
        first_path = plan.files[0].path
        commit = self._resolve_commit(first_path, self._revision)
        paths = [self._ensure_file(file, commit) for file in plan.files]
        self._fetch_file(first_path, self._revision)
        return _get_snapshot_root(paths[0], first_path)

    def _resolve_commit(self, name: str, revision: str) -> str:
        """Return the commit hash. Unlike a download, this fails without 30 s of retries."""
        with self._wrap_call(name):
            url = hf.hf_hub_url(self._name, name, revision=revision, endpoint=self._endpoint)
            timeout = get_setting("ETAG_TIMEOUT")
            metadata = hf.get_hf_file_metadata(url, timeout=timeout, endpoint=self._endpoint)
        location = f"{self.store.label}/{name}"
        if metadata.commit_hash is None:
            raise DownloadError(
                f"cannot download {location}: the response is not a hub's; it may be an HTML page"
            )
        check_size(location, name, metadata.size or 0)
        return str(metadata.commit_hash)

    def _fetch_file(self, name: str, revision: str) -> Path:
        with self._wrap_call(name):
            path = hf.hf_hub_download(self._name, name, revision=revision, endpoint=self._endpoint)
        return Path(path)

    def _ensure_file(self, file: PlannedFile, commit: str) -> Path:
        if cached := self._find_cached_file(file.path, commit):
            with suppress(ModelError):
                return self._verify_or_evict(cached, file)
        self._resolve_commit(file.path, commit)
        return self._verify_or_evict(self._fetch_file(file.path, commit), file)

    def _verify_or_evict(self, path: Path, file: PlannedFile) -> Path:
        with self._wrap_call(file.path):
            try:
                verify_download(path, file, f"{self.store.label}/{file.path}")
            except ModelError as error:
                _evict_file(path)
                raise ModelError(f"{error}{self._hint}") from None
        return path


class KnownOrigin:
    """A pinned model. Once cached, it loads without any request."""

    def __init__(
        self, model: KnownModel, plan: DownloadPlan, layouts: Sequence[ModelLayout]
    ) -> None:
        hint = f" ({model.name} is pinned by size and hash: add @REVISION to use other files)"
        self._plan, self._mirrors = plan, [HubOrigin(repo, layouts, hint) for repo in model.repos]

    def resolve_plan(self) -> DownloadPlan:
        return self._plan

    def open_directory(self) -> ModelDirectory:
        for mirror in self._mirrors:
            if cached_root := mirror.find_cached_root():
                with suppress(ModelError):
                    directory = ModelDirectory(cached_root, self._plan.checksums)
                    for file in self._plan.files:
                        directory.path(file.path)
                    return directory
        root = self._try_mirrors(lambda mirror: mirror.download(self._plan))
        return ModelDirectory(root, self._plan.checksums, checked=True)

    def fetch_notices(self) -> dict[str, bytes]:
        return self._try_mirrors(HubOrigin.fetch_notices)

    def _try_mirrors[Result](self, operation: Callable[[HubOrigin], Result]) -> Result:
        errors = []
        for mirror in sorted(self._mirrors, key=lambda mirror: mirror.find_cached_root() is None):
            try:
                return operation(mirror)
            except ModelError as error:
                errors.append(error)
        # Prefer an error about a file to one about an unavailable repository.
        raise min(reversed(errors), key=lambda error: type(error) is RefusedError)
