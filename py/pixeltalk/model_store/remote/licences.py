"""A model's licence: its name for display, and its texts for redistribution with a site."""

import re
from contextlib import suppress
from typing import NamedTuple

from pixeltalk.errors import ModelError
from pixeltalk.model_store.remote.stores import NotFoundError, Store

_MODEL_CARD_FILE = "README.md"
_MAX_FRONT_MATTER_BYTES = 100_000
_DEFAULT_NOTICE_FILES = (
    "LICENSE",
    "LICENSE.md",
    "LICENSE.txt",
    "NOTICE",
    "THIRD_PARTY.md",
    "README.md",
)
_NOTICE_PATTERN = r"(?i)(LICEN[CS]E|NOTICE|COPYING|THIRD.PARTY).*|ORIGIN\.md|README\.md"


class Licence(NamedTuple):
    name: str
    url: str = ""
    terms: str = ""  # obligations that apply to mere use of the model
    hub_id: str = "other"  # the `license` value of a Space's README


APACHE = Licence("Apache-2.0", "https://www.apache.org/licenses/LICENSE-2.0", "", "apache-2.0")


async def fetch_card_licence(store: Store) -> Licence:
    """Return the licence declared in the model card's front matter."""
    with suppress(ModelError):
        card = (await store.read(_MODEL_CARD_FILE))[:_MAX_FRONT_MATTER_BYTES].decode(
            errors="replace"
        )
        if match := re.match(r"""---\r?\n(?:(?!---).*\n)*?license: *["']?([\w.+-]{1,60})""", card):
            return APACHE if match[1].lower() == "apache-2.0" else Licence(match[1])
    return Licence("not stated")


async def _list_notice_files(store: Store) -> list[str]:
    root_files = await store.list_files("")
    if root_files is None:
        return list(_DEFAULT_NOTICE_FILES)
    names = [file.path for file in root_files if re.fullmatch(_NOTICE_PATTERN, file.path)]
    return sorted(names + [file.path for file in await store.list_files("LICENSES") or ()])


async def fetch_notices(store: Store) -> dict[str, bytes]:
    """Return the contents of the licence files, notices and model card, by path."""
    texts = {}
    for name in await _list_notice_files(store):
        with suppress(NotFoundError):
            texts[name] = await store.read(name)
    return texts
