"""Runs the tests that are not marked `native` once more, inside Pyodide, on a site's own Python."""

import importlib.metadata
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pixeltalk.site import runtime
from pixeltalk.site.archives import build_stored_zip
from pixeltalk.site.cache import write_files
from pixeltalk.site.python import build_trimmed_python, compile_libraries

pytestmark = pytest.mark.native

ROOT = Path(__file__).parents[2]
TOOLS = ("pytest", "pluggy", "iniconfig", "packaging", "pygments")


def collect_portable_tests():
    """Return (path, test_count) pairs. Other files may fail to import in Pyodide."""
    command = [sys.executable, "-m", "pytest", "--collect-only", "-qq", "-m", "not native"]
    command.append("--ignore=tests/browser")  # all native, and slow to import
    listing = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    return re.findall(r"^(\S+\.py): (\d+)$", listing, re.MULTILINE)


def test_the_core_passes_inside_pyodide(tmp_path):
    python = build_trimmed_python()
    (tmp_path / "stdlib.zip").write_bytes(build_stored_zip(python.stdlib))
    for files in (python.package, python.numpy, *python.bundles.values()):
        write_files(tmp_path / "site", files)
    for tool in TOOLS:
        files = [file for file in importlib.metadata.files(tool) if file.suffix == ".py"]
        write_files(tmp_path / "tools", {str(file): file.read_binary() for file in files})
    paths, counts = zip(*collect_portable_tests(), strict=True)
    mounts = {"/job": tmp_path, "/repo": ROOT, "/libraries": compile_libraries()}
    runtime.run_in_pyodide(
        Path(__file__).with_name("inside.py"), paths, mounts, tmp_path / "stdlib.zip"
    )
    report = (tmp_path / "report.txt").read_text()
    summary = report.splitlines()[-1]
    outcomes = {name: int(count) for count, name in re.findall(r"(\d+) (\w+)", summary)}
    assert outcomes["passed"] + outcomes.get("skipped", 0) == sum(map(int, counts)), report
    assert "error" not in summary, report
