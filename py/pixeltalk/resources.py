"""Resource paths. Bundled files are inside the installed package, or else beside `py/`."""

import os
from pathlib import Path

from pixeltalk.errors import ModelError

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "models").is_dir() else _PACKAGE.parents[1]

MODELS_DIRECTORY = _ROOT / "models"
WEB_DIRECTORY = _ROOT / "web"
NOTICE_FILE = _ROOT / "NOTICE.md"
DEFAULT_MODEL = "pixel"

type Model = str | os.PathLike[str] | None


def get_cache_directory() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "pixeltalk"


def resolve_model_path(model: Model) -> Path:
    """The bundled model's name has priority over a directory; "./pixel" selects the directory."""
    if model is None or model == DEFAULT_MODEL:
        return MODELS_DIRECTORY / DEFAULT_MODEL
    if not os.path.isdir(model):  # noqa: PTH112 (Path's raises on a name that is too long)
        raise ModelError(
            f"unknown model {os.fspath(model)!r:.300}: expected {DEFAULT_MODEL!r}, a directory,"
            " a URL or hf:OWNER/REPO"
        )
    return Path(model)
