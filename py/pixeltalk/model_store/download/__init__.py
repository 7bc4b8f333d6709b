"""Downloads a model to a local cache. CPython only: a page downloads in JavaScript."""

from collections.abc import Sequence

from pixeltalk.model_store.download.origin import DirectoryOrigin, Origin
from pixeltalk.model_store.layouts import ModelLayout
from pixeltalk.model_store.remote.addresses import Repo, parse_address
from pixeltalk.model_store.remote.plan import find_known_model
from pixeltalk.model_store.resolver import is_remote
from pixeltalk.resources import Model, resolve_model_path


def create_origin(source: Model, layouts: Sequence[ModelLayout]) -> Origin:
    if not is_remote(source):
        return DirectoryOrigin(resolve_model_path(source), layouts)
    address = parse_address(source, layouts)
    if isinstance(address, Repo):
        from pixeltalk.model_store.download.hub import HubOrigin, KnownOrigin

        known = find_known_model(address, layouts)
        return KnownOrigin(*known, layouts) if known else HubOrigin(address, layouts)
    from pixeltalk.model_store.download.url import UrlOrigin

    return UrlOrigin(address, layouts)
