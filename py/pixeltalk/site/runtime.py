"""The packages that a site is made of: pinned, fetched by npm and pip, and hash-checked."""

import base64
import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Mapping, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from pixeltalk.errors import SetupError
from pixeltalk.site.cache import cache_step, write_files

SCRIPTS_DIRECTORY = Path(__file__).parent / "scripts"
RUNNER_SCRIPT = SCRIPTS_DIRECTORY / "run_python.mjs"


class Package(NamedTuple):
    version: str
    sha512: str  # as npm's `integrity` gives it
    files: tuple[str, ...]  # glob patterns to extract


NPM = {
    "pyodide": Package(
        "314.0.8",
        "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
        ("*.mjs", "*.wasm", "*.zip", "*.json"),
    ),
    # The plain WebAssembly build, and the one for WebGPU. The default one leaks memory on Safari.
    "onnxruntime-web": Package(
        "1.31.1",
        "5GeH+bWQ+HxM10z7erGlsWqryrwMbSvm/1tkIsKTT48g0fI19VXVVC435t4t7VsPdSQeS7NmuZPXrQ73k82URw==",
        (
            "dist/ort.wasm.bundle.min.mjs",
            "dist/ort-wasm-simd-threaded.wasm",
            "dist/ort.webgpu.bundle.min.mjs",
            "dist/ort-wasm-simd-threaded.asyncify.wasm",
        ),
    ),
    "xz-decompress": Package(
        "0.2.3",
        "O8v6HG8T0PrKBcpyWA13GkSYWFvncwzuzcLx5A7++l3HsE3atmoetXjIxrZ/JV/nbvSZ7WS4+3XvREZuVn+rEA==",
        ("dist/package/xz-decompress.min.js",),
    ),
    "mediabunny": Package(
        "1.66.10",
        "9T+6C7WsvhvXnhGOsEfMhR/AlW9TT7t3k/xTtYPLasWJoVxXQtPfaHrmom6cQzYtKn7MxhcDFXLHQpUGCyq2IA==",
        ("dist/bundles/mediabunny.min.mjs",),
    ),
    # Pyodide imports this under Node. It is no part of a site.
    "ws": Package(
        "8.23.4",
        "fCvBW950sCPQdxt9hnxMvBNfEuoVX+yoX47AfFV1lrNkH2UVa51ek9M44MbNYqJ8yL6akB3JNdzSYGjeDv3DMw==",
        ("*",),
    ),
}

# SHA-256 by requirement. Each other wheel is pinned in its Bundle.
NUMPY = {"numpy==2.6.0": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"}
_PIP_TARGET = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14")


def matches_any(path: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch(path, pattern) for pattern in patterns)


def run_tool(tool: str, *arguments: str | Path, directory: Path | None = None) -> None:
    program = shutil.which(tool)
    if program is None:
        raise SetupError(f"building a site needs {tool}: install Node 26 or later, with npm")
    result = subprocess.run(
        [program, *arguments], cwd=directory, capture_output=True, text=True, errors="replace"
    )
    if result.returncode:
        output = " ".join((result.stdout + result.stderr).split())
        raise SetupError(f"{Path(tool).name} failed while building the site: {output[-500:]}")


def install_node_modules() -> Path:
    return cache_step("npm", NPM.items(), _fetch_packages) / "node_modules"


def _fetch_packages(directory: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        specs = [f"{name}@{package.version}" for name, package in NPM.items()]
        run_tool("npm", "pack", "--loglevel=error", *specs, directory=Path(temporary))
        for name, package in NPM.items():
            archive = Path(temporary, f"{name}-{package.version}.tgz")
            if hashlib.sha512(archive.read_bytes()).digest() != base64.b64decode(package.sha512):
                raise SetupError(f"{archive.name} from npm does not have its pinned hash")
            with tarfile.open(archive) as tar:
                for member in tar:
                    path = member.name.removeprefix("package/")
                    if matches_any(path, package.files) and (content := tar.extractfile(member)):
                        write_files(directory / "node_modules" / name, {path: content.read()})


def download_wheels(pins: Mapping[str, str]) -> list[Path]:
    """Wheels that run in Pyodide, given their SHA-256 by requirement."""

    def run_pip(directory: Path) -> None:
        requirements = directory / "requirements.txt"
        requirements.write_text("".join(f"{r} --hash=sha256:{h}\n" for r, h in pins.items()))
        options = ("--quiet", "--no-deps", "--only-binary=:all:", *_PIP_TARGET)
        run_tool(
            sys.executable, "-m", "pip", "download", *options, "-r", requirements, "-d", directory
        )

    return sorted(cache_step("pip", [pins, _PIP_TARGET], run_pip).glob("*.whl"))


def run_in_pyodide(
    script: Path, arguments: Sequence[str], mounts: Mapping[str, Path], stdlib: Path | None = None
) -> None:
    """Runs a Python script under Node, with `mounts` as directories by mount point."""
    job = {
        "pyodide": install_node_modules() / "pyodide",
        "stdlib": stdlib,
        "mounts": mounts,
        "script": script,
        "arguments": arguments,
    }
    run_tool("node", RUNNER_SCRIPT, json.dumps(job, default=str))
