"""Atomic writing of a single file."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from pixeltalk.transaction import FilePath, FileTransaction


@contextmanager
def write_atomically(path: FilePath) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` if the `with` block succeeds."""
    with FileTransaction() as transaction, transaction.open_file(path) as file:
        yield file
