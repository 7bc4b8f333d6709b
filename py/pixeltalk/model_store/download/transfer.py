"""Response reading, error translation and verification, shared by hub and URL downloads."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2

from pixeltalk.errors import DownloadError, ModelError, summarize_error
from pixeltalk.model_store.directory import verify_open_file
from pixeltalk.model_store.json_values import Json
from pixeltalk.model_store.remote.stores import HttpResponse, PlannedFile


def read_response(response: httpx2.Response, limit: int) -> HttpResponse:
    body = bytearray()
    for block in response.iter_bytes():
        body += block
        if len(body) > limit:
            break
    return HttpResponse(response.status_code, response.headers, bytes(body))


@contextmanager
def translate_errors(label: str, cache: Path | str) -> Iterator[None]:
    """Convert a network or disk exception to a one-line ModelError about `label`."""
    try:
        yield
    # A host name with an empty or overlong part fails to encode, before any look-up.
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        cause = summarize_error(error) or type(error).__name__
        if "without sending complete message body" in cause:
            cause = "the connection was lost, and the download is cut short"
        raise DownloadError(f"cannot download {label}: {cause}") from error
    except OSError as error:
        if error.errno is None:  # huggingface_hub's own, such as its offline mode
            raise DownloadError(f"cannot download {label}: {summarize_error(error)}") from error
        is_disk_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cause = f"the disk is full ({error.strerror})" if is_disk_full else str(error.strerror)
        raise ModelError(f"cannot store {label} in {cache}: {cause}") from error


def verify_download(path: Path, file: PlannedFile, location: str) -> None:
    with path.open("rb") as content:
        verify_open_file(content, file.path, file.checksum, location)
        # Without a hash, parsing still keeps a truncated JSON file out of the cache.
        if file.sha256 is None and file.path.endswith(".json"):
            Json.parse(content.read(), location)
