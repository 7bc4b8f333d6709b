"""Archives whose bytes depend on their contents alone, so that a rebuild keeps their hashes."""

import io
import tarfile
import zipfile
from collections.abc import Mapping


def build_stored_zip(files: Mapping[str, bytes]) -> bytes:
    """Uncompressed: gzip does better on the whole, and Python imports from it faster."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return buffer.getvalue()


def build_tar(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name in sorted(files):
            member = tarfile.TarInfo(name)
            member.size = len(files[name])
            archive.addfile(member, io.BytesIO(files[name]))
    return buffer.getvalue()
