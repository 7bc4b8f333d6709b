"""Assembles a site: the page, the library, the assets, and metadata for hosts and npm."""

import json
from importlib.metadata import version
from pathlib import Path, PurePosixPath

from pixeltalk.model_store.remote.licences import APACHE
from pixeltalk.resources import WEB_DIRECTORY, Model
from pixeltalk.site.assets import build_assets
from pixeltalk.site.cache import Files, hash_bytes, hash_files, read_files
from pixeltalk.site.compression import SUFFIXES
from pixeltalk.site.model import SiteModel, load_site_model
from pixeltalk.site.notices import build_notices
from pixeltalk.site.preloading import add_preload_imports
from pixeltalk.site.writer import write_site

_SUMMARY = "Text to speech that runs wholly in a web page"
_SPACE_README = f"""\
---
title: pixeltalk
emoji: 👾
colorFrom: purple
colorTo: pink
sdk: static
app_file: index.html
license: {{licence}}
short_description: {_SUMMARY}
---

{_SUMMARY}, with a talking pixel. The text never leaves the device.
[NOTICES.txt](NOTICES.txt) has the licences.
{{terms}}"""
_BINARY_SUFFIXES = (*SUFFIXES, ".png")  # a Space requires Git LFS for these


def build_site(directory: Path, *, model: Model = None, space: bool = False) -> None:
    """Writes the static site. `model` is whatever `pixeltalk.load` takes."""
    site_model = load_site_model(model)
    files = (
        read_files(WEB_DIRECTORY)
        | build_assets(site_model)
        | {"NOTICES.txt": build_notices() + site_model.notices}
    )
    files |= add_preload_imports(files)
    # Hosts add to HTML, so the service worker recognises the page by this id and not by its hash.
    page_id = hash_bytes(files["index.html"])[:16]
    page_end = f'<template data-page-id="{page_id}"></template></body>'.encode()
    files["index.html"] = files["index.html"].replace(b"</body>", page_end)
    version_id = hash_files(files)[:16]
    files["site-files.js"] = _build_file_list(files, version_id, page_id)
    # Chromium fails to update a service worker when only its imports have changed.
    files["sw.js"] += f"// Version {version_id}\n".encode()
    files["package.json"] = _build_package_json(site_model)
    files[".nojekyll"] = b""
    if space:
        files["README.md"] = _build_space_readme(site_model)
        lines = [f"*{suffix} filter=lfs diff=lfs merge=lfs -text\n" for suffix in _BINARY_SUFFIXES]
        # The other files are checked by hash, so Git must not convert their line ends.
        files[".gitattributes"] = "".join(["* -text\n", *lines]).encode()
    write_site(directory, files)


def _build_space_readme(model: SiteModel) -> bytes:
    terms = f"\n{model.name} is under {model.licence.name}. {model.licence.terms}\n"
    return _SPACE_README.format(
        licence=model.licence.hub_id,
        terms=terms if model.licence.terms else "",
    ).encode()


def _build_file_list(files: Files, version_id: str, page_id: str) -> bytes:
    """Omit compressed assets, which the library caches, and type declarations."""
    lists: dict[str, list[object]] = {"files": [], "webgpu": []}
    for path, content in sorted(files.items()):
        if PurePosixPath(path).suffix not in (*SUFFIXES, ".ts") and path != "sw.js":
            entry = {"path": path, "sha256": hash_bytes(content), "bytes": len(content)}
            lists["webgpu" if path.startswith("assets/webgpu-") else "files"].append(entry)
    return (
        "// Written by `pixeltalk site`.\n"
        f'export const version = "{version_id}";\n'
        f'export const pageId = "{page_id}";\n'
        f"export const webgpuFiles = {json.dumps(lists['webgpu'])};\n"
        f"export const files = {json.dumps(lists['files'], indent=1)};\n"
    ).encode()


def _build_package_json(model: SiteModel) -> bytes:
    package = {
        "name": "pixeltalk",
        "version": version("pixeltalk"),
        "description": _SUMMARY,
        "license": APACHE.name if model.licence == APACHE else "SEE LICENSE IN NOTICES.txt",
        "type": "module",
        "exports": {".": {"types": "./pixeltalk.d.ts", "default": "./pixeltalk.js"}},
        "browser": {"ws": False},  # Pyodide imports it under Node, and dev servers look for it
        "files": ["pixeltalk.*", "assets", "elements", "library", "worker", "NOTICES.txt"],
    }
    return json.dumps(package, indent=2).encode() + b"\n"
