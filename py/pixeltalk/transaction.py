"""Atomic replacement of a set of output files."""

import errno
import io
import os
import shutil
import stat
from collections.abc import Buffer, Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

type FilePath = str | os.PathLike[str]
type OpenStream = Callable[[], AbstractContextManager[BinaryIO]]


@contextmanager
def label_os_errors(filename: FilePath) -> Iterator[None]:
    """Sets `filename` on an OSError, which otherwise names a temporary file or none."""
    try:
        yield
    except OSError as error:
        error.filename = os.fspath(filename)
        del error.filename2
        raise


class _TemporaryFile(io.FileIO):
    """Reports write errors under `output_path`."""

    def __init__(self, path: Path, output_path: FilePath) -> None:
        self._output_path = output_path
        with label_os_errors(output_path):
            super().__init__(path, "xb+")

    def write(self, data: Buffer, /) -> int:
        with label_os_errors(self._output_path):
            return super().write(data)


class _Change(NamedTuple):
    output_path: FilePath  # as the caller gave it, for error messages
    target: Path
    source: Path | None  # None deletes `target`


class FileTransaction:
    """Applies every change when its `with` block succeeds, and none otherwise.

    `open_file` may be called from several threads.
    """

    def __init__(self) -> None:
        self._changes: list[_Change] = []
        self._streams: list[tuple[FilePath, BinaryIO, OpenStream]] = []
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        with self._cleanup:
            if error_type is None:
                self._copy_streams()
                self._apply_changes()

    @contextmanager
    def open_file(self, path: FilePath) -> Iterator[BinaryIO]:
        """A readable, seekable file whose content replaces `path`. Symlinks are followed."""
        try:
            mode = Path(path).stat().st_mode
        except FileNotFoundError:
            mode = None
        if mode is not None and stat.S_ISDIR(mode):
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
        if mode is not None and not stat.S_ISREG(mode):  # a rename would destroy a FIFO or device
            with self.open_stream(path, lambda: Path(path).open("wb")) as file:
                yield file
            return
        target = Path(path).resolve()
        source = _make_temporary_path(target)
        self._cleanup.callback(_delete_if_possible, source)
        with io.BufferedRandom(_TemporaryFile(source, path)) as file:
            yield file
            with label_os_errors(path):
                if mode is not None:
                    file.flush()
                    os.fsync(file.fileno())  # the old content must not be lost in a power failure
                    source.chmod(mode)
                file.close()
        self._changes.append(_Change(path, target, source))

    @contextmanager
    def open_stream(self, name: FilePath, open_destination: OpenStream) -> Iterator[BinaryIO]:
        """A seekable spool for a destination that cannot seek. It is copied before any rename."""
        import tempfile

        spool = self._cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        yield spool
        self._streams.append((name, spool, open_destination))

    def delete_file(self, path: Path) -> None:
        self._changes.append(_Change(path, path, None))

    def _copy_streams(self) -> None:
        for name, spool, open_destination in self._streams:
            spool.seek(0)
            with label_os_errors(name), open_destination() as destination:
                shutil.copyfileobj(spool, destination)
                destination.flush()

    def _apply_changes(self) -> None:
        backups = []
        with ExitStack() as rollback:
            for output_path, target, source in self._changes:
                with label_os_errors(output_path):
                    if not target.exists():
                        rollback.callback(_delete_if_possible, target)
                    elif len(self._changes) > 1 or source is None:  # one rename is atomic already
                        backup = _make_temporary_path(target)
                        backups.append(backup)
                        rollback.callback(_restore_backup, backup, target)
                        target.replace(backup)
                    if source is not None:
                        source.replace(target)
            for backup in backups:  # only now, so that a failed rollback deletes no old content
                self._cleanup.callback(_delete_if_possible, backup)
            rollback.pop_all()


def _make_temporary_path(target: Path) -> Path:
    return target.with_name(f".pixeltalk-{os.urandom(6).hex()}.part")


def _delete_if_possible(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _restore_backup(backup: Path, target: Path) -> None:
    if backup.exists():
        backup.replace(target)
