"""Detects a model's file layout. Callers supply the layouts, so no engine is known here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, cast

from pixeltalk.errors import ModelError
from pixeltalk.model_store.manifest import MANIFEST_FILE

if TYPE_CHECKING:
    from pixeltalk.model_store.remote.plan import Distribution


@dataclass(frozen=True)
class ModelLayout:
    name: str  # stored in download plans as "kind"
    description: str  # for error messages
    marker_file: str  # a model that has this file has this layout
    distribution_module: str  # defines DISTRIBUTION

    def import_distribution(self) -> Distribution:
        return cast("Distribution", import_module(self.distribution_module).DISTRIBUTION)


def list_marker_files(layouts: Sequence[ModelLayout]) -> list[str]:
    """Return the files to probe for. The manifest is first, since it lists all other files."""
    return list(dict.fromkeys([MANIFEST_FILE, *(layout.marker_file for layout in layouts)]))


def detect_layout[Layout: ModelLayout](
    layouts: Sequence[Layout], has_file: Callable[[str], bool], location: object
) -> Layout:
    """Return the first of `layouts` whose marker file exists."""
    for layout in layouts:
        if has_file(layout.marker_file):
            return layout
    causes = [f"{each.marker_file} is missing ({each.description})" for each in reversed(layouts)]
    raise ModelError(f"{location} is not a model that pixeltalk can run: {'; '.join(causes)}")
