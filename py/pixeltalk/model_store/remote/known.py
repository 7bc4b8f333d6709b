"""A pinned model: each file's size and SHA-256, and the revisions that contain them."""

from typing import NamedTuple

from pixeltalk.model_store.remote.addresses import Repo
from pixeltalk.model_store.remote.licences import Licence
from pixeltalk.model_store.remote.stores import PlannedFile, create_pinned_file


class KnownModel(NamedTuple):
    name: str
    source: str
    licence: Licence
    voices: tuple[str, ...]
    repos: tuple[Repo, ...]  # in order of preference; one without a revision is pinned by hash only
    files: tuple[PlannedFile, ...]

    def matches_repo(self, repo: Repo) -> bool:
        """An explicit revision other than the pinned one selects different files."""
        return any(
            repo.name.lower() == each.name.lower() and repo.revision in (None, each.revision)
            for each in self.repos
        )


def parse_file_table(table: str) -> tuple[PlannedFile, ...]:
    """Parse whitespace-separated triples of path, size in bytes and SHA-256."""
    fields = table.split()
    return tuple(
        map(create_pinned_file, fields[0::3], map(int, fields[1::3]), fields[2::3], strict=True)
    )
