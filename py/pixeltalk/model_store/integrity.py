"""Verifies a model file, and identifies common substitutes such as an HTML error page."""

import re
from typing import NamedTuple

from pixeltalk.errors import ModelError

HEAD_BYTE_COUNT = 512  # bytes of a file's start that `verify_file` needs
MAX_WEIGHTS_BYTES = 2**31  # an ONNX file cannot be larger
_MAX_TEXT_BYTES = 2**24  # Supertonic's voices, the largest, have 0.4 MB
# The group is atomic; otherwise each additional comment would double the match time.
_HTML_PATTERN = (
    rb"(?is)(\xef\xbb\xbf)?\s*(?><!--.*?-->\s*)*<(!doctype|html|head|body|meta|title|script|\?xml)"
)


class FileChecksum(NamedTuple):
    """A file's expected size in bytes and hash. None is unknown."""

    size: int | None = None
    sha256: str | None = None


def get_size_limit(name: str) -> int:
    return MAX_WEIGHTS_BYTES if name.endswith((".onnx", ".int8", ".bin")) else _MAX_TEXT_BYTES


def check_size(location: object, name: str, size: int) -> None:
    if size > get_size_limit(name):
        raise ModelError(f"{location} is too large: its limit is {get_size_limit(name) >> 20} MiB")


def is_web_page(head: bytes) -> bool:
    return b"<" in head and re.match(_HTML_PATTERN, head) is not None


def verify_file(
    location: object, checksum: FileChecksum, *, head: bytes, size: int, digest: str | None
) -> None:
    """Raise ModelError on a mismatch. `digest` is the SHA-256, required if `checksum` has one."""
    if head.startswith(b"version https://git-lfs"):
        cause = "is a Git LFS pointer, not the file: run 'git lfs pull' in the clone it came from"
    elif checksum.sha256 is not None and (size, digest) == checksum:
        return
    elif is_web_page(head):
        cause = "is an HTML page, not the file"
    elif checksum.size is not None and size != checksum.size:
        problem = "is cut short" if size < checksum.size else "was altered"
        cause = f"{problem}: it has {size} bytes, not {checksum.size}"
        if size > checksum.size and head[:1] in b"[{" and b"\r\n" in head:
            cause += "; if Git changed its line ends, clone again with '-c core.autocrlf=false'"
    elif checksum.sha256 is not None and digest != checksum.sha256:
        cause = f"was altered: its SHA-256 hash is not the expected {checksum.sha256[:12]}..."
    else:
        return
    raise ModelError(f"{location} {cause}")
