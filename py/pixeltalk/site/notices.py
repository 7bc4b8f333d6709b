"""NOTICES.txt: the licence of everything that a site distributes."""

import zipfile
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from pixeltalk import resources
from pixeltalk.site import runtime
from pixeltalk.site.cache import read_files
from pixeltalk.site.python import list_bundles, list_wheels

NOTICE_SUFFIXES = (".md", ".txt")  # in models/, these go into the notices and not among the assets


def build_notices() -> bytes:
    """Return every notice except the model's."""
    texts = {"pixeltalk": resources.NOTICE_FILE.read_bytes()}
    for file in metadata.files("pixeltalk") or ():
        if file.match("*.dist-info/licenses/LICENSE"):
            texts["pixeltalk's licence"] = file.read_binary()
    texts |= read_files(Path(__file__).parent / "licenses")
    paths = [path for bundle in list_bundles() for path in bundle.data + bundle.files]
    for directory in dict.fromkeys(path.partition("/")[0] for path in ["english", *paths]):
        for suffix in NOTICE_SUFFIXES:
            found = read_files(resources.MODELS_DIRECTORY / directory, f"*{suffix}")
            texts |= {f"models/{directory}/{name}": text for name, text in found.items()}
    for pins in list_wheels().values():
        for path in runtime.download_wheels(pins):
            with zipfile.ZipFile(path) as wheel:
                names = [n for n in wheel.namelist() if ".dist-info/license" in n.lower()]
                texts |= {name: wheel.read(name) for name in names}
    return join_notices(texts)


def join_notices(texts: Mapping[str, bytes]) -> bytes:
    rule = b"=" * 79
    return b"".join(
        b"\n".join([rule, name.encode(), rule, b"", text, b"\n"]) for name, text in texts.items()
    )
