"""Origins: the sources from which CPython obtains a model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from pixeltalk.errors import DownloadError, ModelError
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.model_store.layouts import ModelLayout
from pixeltalk.model_store.remote.licences import fetch_notices
from pixeltalk.model_store.remote.plan import DownloadPlan, build_plan
from pixeltalk.model_store.remote.stores import DirectoryStore, Store
from pixeltalk.sync import run_sync


class Origin(Protocol):
    def resolve_plan(self) -> DownloadPlan:
        """Return the plan without downloading any large file."""
        ...

    def open_directory(self) -> ModelDirectory: ...

    def fetch_notices(self) -> dict[str, bytes]: ...


class DirectoryOrigin:
    def __init__(self, root: Path, layouts: Sequence[ModelLayout]) -> None:
        self._root, self._layouts = root, layouts

    def resolve_plan(self) -> DownloadPlan:
        return run_sync(build_plan(DirectoryStore(self._root), self._layouts))

    def open_directory(self) -> ModelDirectory:
        return ModelDirectory(self._root)

    def fetch_notices(self) -> dict[str, bytes]:
        return run_sync(fetch_notices(DirectoryStore(self._root)))


class MutableOrigin(ABC):
    """An origin whose files may change, so it is queried at every load."""

    store: Store
    _layouts: Sequence[ModelLayout]

    def resolve_plan(self) -> DownloadPlan:
        return self._resolve_latest()[0]

    def open_directory(self) -> ModelDirectory:
        plan, cached_root = self._resolve_latest()
        return ModelDirectory(
            cached_root or self.download(plan), plan.checksums, checked=not cached_root
        )

    def fetch_notices(self) -> dict[str, bytes]:
        return run_sync(fetch_notices(self.store))

    def _resolve_latest(self) -> tuple[DownloadPlan, Path | None]:
        """Return the current plan or, if offline, the last complete download's plan and root."""
        try:
            return run_sync(build_plan(self.store, self._layouts)), None
        except DownloadError:
            if cached_root := self.find_cached_root():
                with suppress(ModelError):  # the cache is incomplete, so the original error applies
                    return run_sync(
                        build_plan(DirectoryStore(cached_root), self._layouts)
                    ), cached_root
            raise

    @abstractmethod
    def find_cached_root(self) -> Path | None:
        """Return the root of the last download, if any."""

    @abstractmethod
    def download(self, plan: DownloadPlan) -> Path:
        """Download and verify the files, and return their root. Invalid files are evicted."""
