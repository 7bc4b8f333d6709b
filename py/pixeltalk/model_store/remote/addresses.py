"""Parses a remote model's address: a hub repository or a URL."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from pixeltalk.errors import ModelError
from pixeltalk.model_store.json_values import format_value
from pixeltalk.model_store.layouts import ModelLayout, list_marker_files
from pixeltalk.model_store.manifest import is_contained_path

HUB_URL = "https://huggingface.co"
_NAME = r"\w(?:[\w.-]{0,94}\w)?"
_REPO = rf"({_NAME}/{_NAME})"
_HUB_PAGE_PATTERN = (
    rf"https://(?:huggingface\.co|hf\.co)/{_REPO}(?:/(?:tree|resolve|blob)/([^/]+))?"
)


class Repo(NamedTuple):
    name: str
    revision: str | None = None

    def __str__(self) -> str:
        return f"hf:{self.name}@{self.revision}" if self.revision else f"hf:{self.name}"


class Url(NamedTuple):
    base_url: str  # without a final slash
    query: str  # sent with every request, since it may hold a signature

    def __str__(self) -> str:
        """The URL without credentials or query, which is safe to publish."""
        return re.sub(r"(?<=://)[^/]*@", "", self.base_url, count=1)


def parse_address(source: str, layouts: Sequence[ModelLayout] = ()) -> Repo | Url:
    source = source.strip()
    if not source.isprintable():
        raise ModelError("the model's address holds a line break or another invisible character")
    if source.lower().startswith("hf:"):
        match = re.fullmatch(rf"(?i:hf):(?://)?{_REPO}/?(?:@(\S+))?", source, re.ASCII)
        if not match or not is_contained_path(match[2] or "main"):
            raise ModelError(f"{format_value(source)} is not of the form hf:OWNER/REPO[@REVISION]")
        return Repo(match[1], match[2])
    try:
        parts = urlsplit(source)
        if not parts.hostname or parts.port == 0:
            raise ValueError("it has no host")
    except ValueError as error:
        raise ModelError(f"the model's URL is not valid: {error!s:.100}") from error
    path = parts.path
    for marker in list_marker_files(layouts):
        path = path.removesuffix(f"/{marker}")
    base_url = f"{parts.scheme}://{parts.netloc}{path.rstrip('/')}"
    if match := re.fullmatch(_HUB_PAGE_PATTERN, base_url):
        revision = unquote(match[2] or "main")
        return parse_address(
            f"hf:{match[1]}" if revision == "main" else f"hf:{match[1]}@{revision}"
        )
    return Url(base_url, parts.query)
