"""model_manifest.json: the size and hash of each file in a model's directory."""

import hashlib
import json
import re
from collections.abc import Mapping

from pixeltalk.errors import ModelError
from pixeltalk.model_store.integrity import MAX_WEIGHTS_BYTES, FileChecksum
from pixeltalk.model_store.json_values import Json, format_value

MANIFEST_FILE = "model_manifest.json"
FWGAN_FILE = "fwgan.bin"  # may be added to a directory without a manifest entry
MAX_FILE_COUNT = 10_000
_MAX_PATH_LENGTH = 255
_FORMAT = "pivo-model-manifest-v1"


def build_manifest(files: Mapping[str, bytes]) -> bytes:
    entries = [
        {"path": path, "bytes": len(content), "sha256": hashlib.sha256(content).hexdigest()}
        for path, content in sorted(files.items())
    ]
    return json.dumps({"format": _FORMAT, "files": entries}, indent=1).encode() + b"\n"


def is_contained_path(path: str) -> bool:
    """Whether `path` stays under its root on every OS, including Windows with its drive letters."""
    is_portable = path.isprintable() and "\\" not in path and ":" not in path
    return is_portable and all(part.strip(". ") for part in path.split("/"))


def get_listed_hash(entry: Json) -> str:
    if not re.fullmatch("[0-9a-fA-F]{64}", entry.get_string()):
        entry.raise_error("is not a SHA-256 hash of 64 hexadecimal digits")
    return entry.get_string().lower()


def parse_manifest(content: bytes, location: object) -> dict[str, FileChecksum]:
    manifest = Json.parse(content, location)
    if (format_name := manifest["format"].get_string()) != _FORMAT:
        raise ModelError(f"{location} has the unknown format {format_value(format_name)}")
    checksums = {}
    for entry in manifest["files"].get_items(MAX_FILE_COUNT):
        path = entry["path"].get_string(_MAX_PATH_LENGTH)
        if not is_contained_path(path):
            raise ModelError(
                f"{location} lists the path {format_value(path)}, which leaves its folder"
            )
        checksums[path] = FileChecksum(
            entry["bytes"].get_integer(0, MAX_WEIGHTS_BYTES), get_listed_hash(entry["sha256"])
        )
    return checksums
