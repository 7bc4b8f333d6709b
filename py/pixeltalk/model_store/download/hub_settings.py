"""All access to huggingface_hub's module-level constants, which are not a stable API."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from huggingface_hub import constants

_MAX_TIMEOUT_SECONDS = 86_400  # httpx2 overflows on a timeout of years


def get_setting(name: str) -> Any:
    return getattr(constants, f"HF_HUB_{name}")


@contextmanager
def override_settings() -> Iterator[None]:
    """Temporarily disable telemetry and warnings, and cap the timeouts."""
    logger, settings = logging.getLogger("huggingface_hub"), vars(constants)
    timeouts = "HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"
    overrides = {name: min(settings[name], _MAX_TIMEOUT_SECONDS) for name in timeouts}
    overrides["HF_HUB_DISABLE_TELEMETRY"] = True
    originals, level = {name: settings[name] for name in overrides}, logger.level
    settings.update(overrides)
    logger.setLevel(logging.ERROR if level == logging.WARNING else level)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Not enough free disk space")
            yield
    finally:
        settings.update(originals)
        logger.setLevel(level)
