"""Resolves a model's name, path or address to a directory of verified files."""

from collections.abc import Sequence
from typing import TypeGuard

from pixeltalk.errors import SetupError
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.model_store.layouts import ModelLayout
from pixeltalk.resources import Model, resolve_model_path


def is_remote(model: Model) -> TypeGuard[str]:
    return isinstance(model, str) and model.lower().startswith(("hf:", "http://", "https://"))


def open_model(model: Model, layouts: Sequence[ModelLayout]) -> ModelDirectory:
    """Open `model`, downloading it if it is remote and not cached."""
    if not is_remote(model):
        return ModelDirectory(resolve_model_path(model))
    try:
        from pixeltalk.model_store.download import create_origin

        origin = create_origin(model, layouts)
    except ModuleNotFoundError as error:  # Pyodide has no HTTP client
        message = f"models cannot be downloaded here ({error}): model must be a directory"
        raise SetupError(message) from None
    return origin.open_directory()
