"""The user's cache of build steps, keyed by content."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from pixeltalk.resources import get_cache_directory

type Files = dict[str, bytes]  # by relative path, with forward slashes


def hash_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def hash_files(files: Mapping[str, bytes]) -> str:
    return hash_bytes(repr([(path, hash_bytes(files[path])) for path in sorted(files)]).encode())


def read_files(directory: Path, pattern: str = "*") -> Files:
    paths = sorted(path for path in directory.rglob(pattern) if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def write_files(directory: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)


def cache_step(step: str, inputs: Iterable[object], build: Callable[[Path], object]) -> Path:
    """Return the directory that `build` fills for `inputs`. It is created atomically."""
    root = get_cache_directory()
    directory = root / f"{step}-{hash_bytes(repr(list(inputs)).encode())[:20]}"
    if not directory.is_dir():
        root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=root, prefix="unfinished-") as temporary:
            staging = Path(temporary, "draft")
            staging.mkdir()
            build(staging)
            try:
                staging.rename(directory)
            except OSError:
                if not directory.is_dir():  # otherwise another build finished the same step first
                    raise
    return directory
