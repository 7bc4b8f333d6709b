"""Reads the package's files under models/ from the file system."""

from pixeltalk.errors import ModelError
from pixeltalk.resources import MODELS_DIRECTORY


def read_bundled(name: str) -> bytes:
    try:
        return (MODELS_DIRECTORY / name).read_bytes()
    except OSError as error:
        raise ModelError(f"{MODELS_DIRECTORY / name} cannot be read: {error.strerror}") from error
