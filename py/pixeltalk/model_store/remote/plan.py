"""Builds a download plan: the files that synthesis needs, found without any large download."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pixeltalk.errors import ModelError
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.model_store.integrity import HEAD_BYTE_COUNT, FileChecksum, check_size, verify_file
from pixeltalk.model_store.layouts import ModelLayout, detect_layout, list_marker_files
from pixeltalk.model_store.manifest import (
    MANIFEST_FILE,
    is_contained_path,
    parse_manifest,
)
from pixeltalk.model_store.remote.addresses import HUB_URL, Repo, parse_address
from pixeltalk.model_store.remote.known import KnownModel
from pixeltalk.model_store.remote.licences import Licence, fetch_card_licence
from pixeltalk.model_store.remote.stores import (
    DirectoryStore,
    HubStore,
    NotFoundError,
    PlannedFile,
    SendRequest,
    Store,
    WebStore,
    create_pinned_file,
)
from pixeltalk.model_store.resolver import is_remote
from pixeltalk.resources import resolve_model_path


@dataclass(frozen=True)
class DownloadPlan:
    source: str
    name: str
    kind: str
    licence: str
    licence_url: str
    terms: str
    voices: tuple[str, ...]
    files: tuple[PlannedFile, ...]  # in ascending order of size
    size: int
    url_templates: tuple[str, ...] = ()  # contain "{path}"; in order of preference

    @property
    def checksums(self) -> dict[str, FileChecksum]:
        return {file.path: file.checksum for file in self.files}

    def serialize(self) -> dict[str, object]:
        """Return the form that browsers store. Its keys are frozen."""
        keys = "source name kind licence licence_url terms voices files size places".split()
        record = dict(zip(keys, vars(self).values(), strict=True))
        return record | {"files": [file.serialize() for file in self.files]}


class Distribution(NamedTuple):
    """How one engine's models are published, and how a site ships them."""

    list_contents: Callable[
        [StoreIndex], Awaitable[tuple[list[str], list[PlannedFile]]]
    ]  # voices, files
    known_models: tuple[KnownModel, ...] = ()
    licence: Licence | None = None  # binds every model; with None, the model card states it
    pack_for_site: Callable[[ModelDirectory], dict[str, bytes]] | None = None  # None ships as is
    packing_notice: str = ""  # states what `pack_for_site` modifies


def list_known_models(layouts: Sequence[ModelLayout]) -> list[tuple[KnownModel, DownloadPlan]]:
    """Return the pinned models with their plans, smallest first."""
    pairs = [
        (m, _create_plan(m.source, m.name, layout.name, m.licence, m.voices, m.files))
        for layout in layouts
        for m in layout.import_distribution().known_models
    ]
    return sorted(pairs, key=lambda pair: pair[1].size)


def find_known_model(
    repo: Repo, layouts: Sequence[ModelLayout]
) -> tuple[KnownModel, DownloadPlan] | None:
    return next((pair for pair in list_known_models(layouts) if pair[0].matches_repo(repo)), None)


async def resolve_plan(
    source: str, layouts: Sequence[ModelLayout], send_request: SendRequest, hub: str = HUB_URL
) -> DownloadPlan:
    """`source` is hf:OWNER/REPO[@REVISION], a URL or a directory. Known models need no request."""
    if not is_remote(source):
        return await build_plan(DirectoryStore(resolve_model_path(source)), layouts)
    address = parse_address(source, layouts)
    if isinstance(address, Repo) and (known := find_known_model(address, layouts)):
        model, plan = known
        return replace(
            plan,
            url_templates=tuple(HubStore(r, send_request, hub).url_template for r in model.repos),
        )
    store = (
        HubStore(address, send_request, hub)
        if isinstance(address, Repo)
        else WebStore(address, send_request)
    )
    return replace(await build_plan(store, layouts), url_templates=(store.url_template,))


async def build_plan(store: Store, layouts: Sequence[ModelLayout]) -> DownloadPlan:
    index = StoreIndex(store)
    layout = await index.detect_layout(layouts)
    distribution = layout.import_distribution()
    voices, files = await distribution.list_contents(index)
    licence = distribution.licence or await fetch_card_licence(store)
    for file in files:
        check_size(f"{store.label}/{file.path}", file.path, file.estimated_size)
    name = store.label.rpartition("/")[2]
    if isinstance(store, DirectoryStore):
        name = Path(store.label).resolve().name
        for file in files:  # no download follows that would detect a missing file
            await store.stat_file(file.path)
    return _create_plan(store.label, name, layout.name, licence, voices, files)


def _create_plan(
    source: str,
    name: str,
    kind: str,
    licence: Licence,
    voices: Sequence[str],
    files: Sequence[PlannedFile],
) -> DownloadPlan:
    files = tuple(sorted(files, key=lambda file: file.estimated_size))
    size = sum(file.estimated_size for file in files)
    return DownloadPlan(source, name, kind, *licence[:3], tuple(voices), files, size)


class StoreIndex:
    """Looks up a store's files by manifest, else by directory listing, else by probing."""

    def __init__(self, store: Store) -> None:
        self.label, self._store = store.label, store
        self.manifest: Mapping[str, FileChecksum] | None = None
        self._contents: dict[str, bytes] = {}

    async def detect_layout(self, layouts: Sequence[ModelLayout]) -> ModelLayout:
        responses = []
        for marker in list_marker_files(layouts):
            try:
                content = await self.read(marker)
            except NotFoundError as error:
                responses.append(error.response_summary)
                continue
            if marker == MANIFEST_FILE:
                self.manifest = parse_manifest(content, f"{self.label}/{MANIFEST_FILE}")
            break
        names = {*self._contents, *(self.manifest or ())}
        try:
            return detect_layout(layouts, names.__contains__, self.label)
        except ModelError as error:
            raise NotFoundError(str(error), responses[0]) from None

    async def read(self, name: str) -> bytes:
        if name not in self._contents:
            content, location = await self._store.read(name), f"{self.label}/{name}"
            check_size(location, name, len(content))
            checksum = (
                FileChecksum() if self.manifest is None else self._get_manifest_entry(name).checksum
            )
            head, digest = content[:HEAD_BYTE_COUNT], sha256(content).hexdigest()
            verify_file(location, checksum, head=head, size=len(content), digest=digest)
            self._contents[name] = content
        return self._contents[name]

    def pin_read_file(self, name: str) -> PlannedFile:
        """Return an entry pinned to the content that `read` returned for `name`."""
        content = self._contents[name]
        return create_pinned_file(name, len(content), sha256(content).hexdigest())

    async def require_files(self, names: Sequence[str]) -> list[PlannedFile]:
        """Return an entry for each of `names`, which must share one directory."""
        if self.manifest is not None:
            return [self._get_manifest_entry(name) for name in names]
        listing = await self._store.list_files(names[0].rpartition("/")[0])
        files_by_path = {file.path: file for file in listing or ()}
        return [files_by_path.get(name) or await self._store.stat_file(name) for name in names]

    async def find_optional_file(self, name: str) -> list[PlannedFile]:
        if name in (self.manifest or ()):
            return [self._get_manifest_entry(name)]
        try:
            return [await self._store.stat_file(name)]
        except NotFoundError:
            return []

    async def list_directory(
        self, directory: str, default_paths: Sequence[str]
    ) -> list[PlannedFile]:
        """List the files in `directory`. Without a listing, `default_paths` are probed."""
        if self.manifest is not None:
            files = [self._get_manifest_entry(name) for name in self.manifest]
        elif (listing := await self._store.list_files(directory)) is not None:
            files = listing
        else:
            files = [file for name in default_paths for file in await self.find_optional_file(name)]
        children = [file for file in files if file.path.rpartition("/")[0] == directory]
        return [file for file in children if is_contained_path(file.path) and "/." not in file.path]

    def _get_manifest_entry(self, name: str) -> PlannedFile:
        if self.manifest is None or name not in self.manifest:
            raise ModelError(f"{self.label}/{MANIFEST_FILE} does not list {name}")
        size, digest = self.manifest[name]
        return PlannedFile(name, size, digest, size or 0)
