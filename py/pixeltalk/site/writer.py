"""Writes a site into a directory, without modifying any file that a build did not write."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from pixeltalk.errors import InputError
from pixeltalk.site.cache import hash_bytes

RECORD_FILE = ".pixeltalk-site.json"  # lists the files that a build may replace or delete
_FORMAT = 1

type FileHashes = set[tuple[str, str]]  # path and hash


def write_site(directory: Path, files: Mapping[str, bytes]) -> None:
    previous = _read_record(directory)
    expected = {(path, hash_bytes(content)) for path, content in files.items()}
    paths = {path for path, _ in previous | expected if (directory / path).is_file()}
    existing = {(path, hash_bytes((directory / path).read_bytes())) for path in paths}
    if conflicts := sorted(path for path, _ in existing - previous - expected if path in files):
        raise InputError(
            f"{directory / conflicts[0]} was not written by a build, or was modified since:"
            " move it, or choose another directory"
        )
    _write_record(directory, previous | expected)  # first, in case the build is interrupted
    for path, _ in sorted(expected - existing):
        _replace_file(directory / path, files[path])
    for path, _ in existing & previous:
        if path not in files:
            (directory / path).unlink(missing_ok=True)
    _write_record(directory, expected)


def _read_record(directory: Path) -> FileHashes:
    if not (directory / RECORD_FILE).exists():
        return set()
    try:
        record = json.loads((directory / RECORD_FILE).read_bytes())
        if record["format"] != _FORMAT:
            raise ValueError("unknown format")
        root = directory.resolve()
        return {
            (path, digest)
            for path, digest in record["files"]
            if (directory / path).resolve().is_relative_to(root)
        }
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{directory / RECORD_FILE} is corrupt, or from a newer pixeltalk"
        ) from error


def _write_record(directory: Path, files: Iterable[tuple[str, str]]) -> None:
    _replace_file(
        directory / RECORD_FILE, json.dumps({"format": _FORMAT, "files": sorted(files)}).encode()
    )


def _replace_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        temporary.write_bytes(content)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
