"""Runs in Pyodide: pytest, on the files named in the arguments.

pytest and the tests need modules that a site lacks. They get them from the untrimmed libraries,
but an import of one on the package's behalf fails, as it would in a browser.
"""

import builtins
import os
import sys
from contextlib import redirect_stdout
from importlib.machinery import PathFinder

UNTRIMMED_PATHS = ["/libraries/stdlib", "/libraries/numpy"]


class UntrimmedFinder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        parents = name.split(".")[:-1]
        roots = [*UNTRIMMED_PATHS, "/repo/py"]
        return PathFinder.find_spec(name, ["/".join([root, *parents]) for root in roots])


def is_called_by_package(frame):
    """Whether the nearest caller that is not a library belongs to the package as it is shipped."""
    while frame and not frame.f_code.co_filename.startswith(("pixeltalk/", "/")):
        frame = frame.f_back
    return frame is not None and frame.f_code.co_filename.startswith("pixeltalk/")


def import_with_check(
    name, globals=None, locals=None, fromlist=(), level=0, original=builtins.__import__
):
    module = original(name, globals, locals, fromlist, level)
    base = module.__name__ if fromlist else name
    for module_name in (base, *(f"{base}.{part}" for part in fromlist or ())):
        origin = getattr(sys.modules.get(module_name), "__file__", None) or ""
        if origin.startswith(tuple(UNTRIMMED_PATHS)) and is_called_by_package(sys._getframe(1)):
            raise ImportError(
                f"{module_name} was trimmed from the site: import it by name in the package"
            )
    return module


sys.path += ["/job/site", "/job/tools"]
sys.meta_path.append(UntrimmedFinder)
builtins.__import__ = import_with_check
os.chdir("/repo")
for name in ("models", "web", "NOTICE.md"):
    os.symlink(f"/repo/{name}", f"/job/site/pixeltalk/{name}")  # noqa: PTH211

import pytest  # noqa: E402

with pytest.raises(ImportError, match="trimmed"):  # verifies the import check
    exec(compile("import pdb", "pixeltalk/probe.py", "exec"))

options = [
    "-q",
    "-m",
    "not native",
    "-p",
    "no:cacheprovider",
    "-p",
    "no:faulthandler",
    "--capture=sys",
]
with open("/job/report.txt", "w") as report, redirect_stdout(report):  # noqa: PTH123
    pytest.main([*options, "--tb=short", "--durations=5", *sys.argv[1:]])
