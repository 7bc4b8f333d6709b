"""The output directory of `say --each-line`.

A checksum file lists what the last run wrote, which distinguishes stale clips from a user's files.
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pixeltalk.audio.subtitles import SUBTITLE_FORMATS
from pixeltalk.audio.writers import AUDIO_FORMATS
from pixeltalk.cli.outputs import open_output_directory
from pixeltalk.cli.progress import print_warning
from pixeltalk.transaction import FileTransaction

CHECKSUM_FILE = ".pixeltalk-clips.sha256"
_CLIP_NAME = re.compile(rf"[0-9]{{4,}}\.({'|'.join(AUDIO_FORMATS + SUBTITLE_FORMATS)})")


def get_clip_stem(index: int) -> str:
    return f"{index + 1:04}"


def _format_checksum(file: BinaryIO, name: str) -> bytes:
    """A line in sha256sum's format."""
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256")  # type: ignore[call-overload]
    return f"{digest.hexdigest()}  {name}\n".encode()


class ClipDirectory:
    def __init__(self, path: Path, transaction: FileTransaction) -> None:
        self._path, self._transaction = path, transaction
        self._checksums: dict[str, bytes] = {}

    @contextmanager
    def open_file(self, path: Path) -> Iterator[BinaryIO]:
        with self._transaction.open_file(path) as file:
            yield file
            self._checksums[path.name] = _format_checksum(file, path.name)

    def delete_stale_files(self) -> list[str]:
        """Returns the names of clip-like files that are kept because no checksum matches them."""
        checksum_path, kept_names = self._path / CHECKSUM_FILE, []
        content = checksum_path.read_bytes() if checksum_path.is_file() else b""
        previous_checksums = {line + b"\n" for line in content.splitlines()}
        for path in sorted(self._path.iterdir()):
            if path.name in self._checksums or not _CLIP_NAME.fullmatch(path.name):
                continue
            if _read_checksum(path) in previous_checksums:
                self._transaction.delete_file(path)
            else:
                kept_names.append(path.name)
        return kept_names

    def write_checksums(self) -> None:
        with self._transaction.open_file(self._path / CHECKSUM_FILE) as file:
            file.writelines(line for _, line in sorted(self._checksums.items()))


def _read_checksum(path: Path) -> bytes | None:
    if path.is_file() and not path.is_symlink():
        with suppress(PermissionError), path.open("rb") as file:
            return _format_checksum(file, path.name)
    return None


@contextmanager
def open_clip_directory(path: Path) -> Iterator[ClipDirectory]:
    with open_output_directory(path) as transaction:
        directory = ClipDirectory(path, transaction)
        yield directory
        kept_names = directory.delete_stale_files()
        directory.write_checksums()
    if kept_names:
        names = ", ".join(kept_names[:3]) + (", ..." if kept_names[3:] else "")
        print_warning(f"kept in {path}, as edited or not written by the last run: {names}")
