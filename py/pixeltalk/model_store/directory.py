"""A model's directory. Every file is verified before it is used."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from stat import S_ISREG

from pixeltalk.errors import ModelError
from pixeltalk.model_store.integrity import HEAD_BYTE_COUNT, FileChecksum, check_size, verify_file
from pixeltalk.model_store.manifest import FWGAN_FILE, MANIFEST_FILE, parse_manifest


class ModelDirectory:
    """Contains the files in `checksums`, else those in its manifest, else all on disk."""

    def __init__(
        self,
        root: Path,
        checksums: Mapping[str, FileChecksum] | None = None,
        *,
        checked: bool = False,
    ) -> None:
        """With `checked`, the caller has verified the hashes, so they are not computed again."""
        self.root, self._checksums = root, checksums
        self._verified: set[str] = set()
        if checksums is None and (root / MANIFEST_FILE).exists():
            unlisted = {FWGAN_FILE: FileChecksum()} if FWGAN_FILE in self else {}
            self._checksums = unlisted | parse_manifest(
                self.read(MANIFEST_FILE), root / MANIFEST_FILE
            )
        if checked:
            self._verified.update(self._checksums or ())

    def __contains__(self, name: object) -> bool:
        return (
            (self.root / str(name)).is_file()
            if self._checksums is None
            else name in self._checksums
        )

    def names(self, directory: str) -> list[str]:
        """List the files directly in `directory`, except hidden ones such as `._F1.json`."""
        if self._checksums is None:
            paths = [f"{directory}/{path.name}" for path in (self.root / directory).glob("*")]
        else:
            paths = [name for name in self._checksums if name.rpartition("/")[0] == directory]
        return sorted(name for name in paths if "/." not in name and name in self)

    def path(self, name: str) -> Path:
        """Verify a file and return its path, without loading it into memory."""
        if name not in self._verified:
            with self._open_verified(name):
                self._verified.add(name)
        return self.root / name

    def read(self, name: str) -> bytes:
        with self._open_verified(name) as file:
            return file.read()

    @contextmanager
    def _open_verified(self, name: str) -> Iterator[BufferedReader]:
        if self._checksums is not None and name not in self._checksums:
            raise ModelError(f"{self.root / MANIFEST_FILE} does not list {name}")
        path, checksum = (
            self.root / name,
            FileChecksum() if self._checksums is None else self._checksums[name],
        )
        try:
            if not S_ISREG(path.stat().st_mode):  # a pipe or a device may never end
                raise ModelError(f"{path} is not a file")
            with path.open("rb") as file:
                verify_open_file(
                    file,
                    name,
                    FileChecksum(checksum.size) if name in self._verified else checksum,
                    path,
                )
                yield file
        except FileNotFoundError:
            raise ModelError(f"{path} is missing") from None
        except OSError as error:
            raise ModelError(f"{path} cannot be read: {error.strerror}") from error


def verify_open_file(
    file: BufferedReader, name: str, checksum: FileChecksum, location: object
) -> None:
    """Verify `file` against `checksum`, and rewind it."""
    head, size = file.read(HEAD_BYTE_COUNT), file.seek(0, 2)
    check_size(location, name, size)
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256").hexdigest() if checksum.sha256 else None
    verify_file(location, checksum, head=head, size=size, digest=digest)
    file.seek(0)
