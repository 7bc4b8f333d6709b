"""Rejects an output that is the same file as an input or as another output."""

import os
import stat
import sys
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import TextIO

from pixeltalk.cli.streams import STDIN_NAME, STDOUT_NAME
from pixeltalk.errors import OptionError

# The only model files whose extension an output can have.
_MODEL_FILE_PATTERNS = ("model_manifest.json", "onnx/*.json", "voice_styles/*.json")


def list_model_files(model: str | None) -> list[Path]:
    """Empty unless `model` is a local directory."""
    if model is None or not os.path.isdir(model):  # noqa: PTH112
        return []
    return [path for pattern in _MODEL_FILE_PATTERNS for path in Path(model).glob(pattern)]


def _get_identity(path: str | Path, standard_stream: TextIO | None) -> Hashable:
    """Equal for all names of one regular file, existing or not. None for other file types."""
    try:
        if path != "-":
            status = Path(path).stat()
        elif standard_stream is not None:
            status = os.fstat(standard_stream.fileno())
        else:
            return None
    except OSError:
        return None if path == "-" else os.path.normcase(os.path.realpath(path))
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def check_collisions(
    input_paths: Iterable[str | Path | None], output_paths: Iterable[str | Path | None]
) -> None:
    """The string "-" is the standard stream, which may be redirected to a file. None is ignored."""
    descriptions = {
        _get_identity(path, sys.stdin): STDIN_NAME if path == "-" else f"the input {path}"
        for path in filter(None, input_paths)
    }
    for path in filter(None, output_paths):
        identity = _get_identity(path, sys.stdout)
        description = STDOUT_NAME if path == "-" else f"the output {path}"
        if identity is not None and identity in descriptions:
            raise OptionError(f"{description} is the same file as {descriptions[identity]}")
        descriptions[identity] = description
