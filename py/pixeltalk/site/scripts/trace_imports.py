"""Runs in Pyodide: imports groups of modules, and lists the files that each group loads.

The input maps a group's name to its search path and its imports. The first group stays loaded, so
each other group lists only what it adds to that one.
"""

import importlib
import json
import sys
from pathlib import Path


def try_import(name: str) -> bool:
    try:
        importlib.import_module(name)
    except ImportError:  # not a module, or one that needs a native library
        return False
    return True


def unload_modules(names: set[str]) -> None:
    for name in names:
        parent, _, attribute = name.rpartition(".")
        if sys.modules.pop(name) and parent in base_modules:
            vars(sys.modules[parent]).pop(attribute, None)


job_file = Path(sys.argv[1])
base_modules: set[str] = set()
files = {}
for group, (search_path, imports) in json.loads(job_file.read_text()).items():
    sys.path += search_path
    for importer, names in imports.items():
        if try_import(importer):
            for name in names:
                try_import(name)
    loaded = set(sys.modules) - base_modules
    specs = [getattr(sys.modules[name], "__spec__", None) for name in loaded]
    files[group] = [spec.origin for spec in specs if spec and spec.has_location]
    if base_modules:
        unload_modules(loaded)
    else:
        importlib.import_module("pixeltalk.bridge")  # must not fail silently
        base_modules = loaded
job_file.write_text(json.dumps(files))
