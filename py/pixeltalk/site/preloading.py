"""Lets a browser fetch all of an entry's modules at once, not one level of imports at a time."""

import posixpath
import re

from pixeltalk.site.cache import Files

_ENTRIES = ("pixeltalk.js", "worker/main.js", "page/engine.js", "page/main.js")
_IMPORT = re.compile(r'^(?:import|export) (?:[\w\s{},*]+ from )?"(\.[^"]+)";', re.MULTILINE)


def _list_imports(files: Files, path: str) -> list[str]:
    names = _IMPORT.findall(files[path].decode())
    return [posixpath.normpath(posixpath.join(path, "..", name)) for name in names]


def add_preload_imports(files: Files) -> Files:
    """Append each entry's transitive imports, since workers have no modulepreload."""
    entries = {}
    for entry in _ENTRIES:
        direct = _list_imports(files, entry)
        transitive = direct.copy()
        for path in transitive:
            transitive += [each for each in _list_imports(files, path) if each not in transitive]
        root = "../" * entry.count("/") or "./"
        lines = [f'import "{root}{path}";\n' for path in transitive[len(direct) :]]
        entries[entry] = files[entry] + "".join(lines).encode()
    return entries
