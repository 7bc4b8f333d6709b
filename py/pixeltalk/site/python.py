"""A site's Python: compiled to bytecode, trimmed to what is imported, and split into bundles."""

import ast
import json
import shutil
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pixeltalk.bridge import DECODING_BUNDLE, DOWNLOAD_BUNDLE
from pixeltalk.bundles import Bundle
from pixeltalk.documents.registry import FORMATS
from pixeltalk.engines.registry import ENGINES
from pixeltalk.site import runtime
from pixeltalk.site.archives import build_stored_zip
from pixeltalk.site.cache import Files, cache_step, hash_files, read_files, write_files
from pixeltalk.text.registry import LANGUAGES
from pixeltalk.vocoders.registry import VOCODERS

_COMPILER = runtime.SCRIPTS_DIRECTORY / "compile_tree.py"
_TRACER = runtime.SCRIPTS_DIRECTORY / "trace_imports.py"
_NATIVE_ONLY = (
    *("site/*", "cli/*", "model_store/download/*", "__main__.py", "files.py", "transaction.py"),
    *("audio/compressed.py", "audio/resample.py", "audio/writers.py", "engines/prefetch.py"),
    *("audio/ffmpeg.py", "audio/m4b.py", "audio/tags.py", "documents/excerpt.py"),
)
_NEVER_IMPORTED = ("*/tests/*", "*/f2py/*", "*/include/*", "*.dist-info/*", "*.pyi")
# importlib.resources imports these only when a wheel reads its data files.
_RESOURCE_READERS = ("importlib.readers", "importlib.resources._adapters")
_CORE = ""  # the first visit's group, beside the bundles' names


class TrimmedPython(NamedTuple):
    stdlib: Files
    numpy: Files
    package: Files
    bundles: dict[str, Files]  # by name


def list_bundles() -> list[Bundle]:
    registries = (VOCODERS, LANGUAGES, FORMATS)
    bundles = [spec.bundle for spec in ENGINES]
    bundles += [spec.bundle for registry in registries for spec in registry.values()]
    bundles += [DECODING_BUNDLE, DOWNLOAD_BUNDLE, *(spec.conversion_bundle for spec in ENGINES)]
    return list(dict.fromkeys(filter(None, bundles)))


def list_wheels() -> dict[str, dict[str, str]]:
    """Return SHA-256 by requirement, for NumPy and for each bundle that has wheels."""
    return {"numpy": runtime.NUMPY} | {b.name: dict(b.wheels) for b in list_bundles() if b.wheels}


def build_trimmed_python() -> TrimmedPython:
    sources = {
        f"pixeltalk/{path}": content
        for path, content in read_files(Path(__file__).parents[1], "*.py").items()
        if not runtime.matches_any(path, _NATIVE_ONLY)
    }
    libraries, bundles = compile_libraries(), list_bundles()
    scripts = [path.read_bytes() for path in (_TRACER, Path(__file__))]
    inputs = [libraries.name, hash_files(sources), scripts, bundles]
    job = cache_step("traced", inputs, lambda output: _trace_imports(sources, libraries, output))
    used = json.loads((job / "trace.json").read_text())

    def select_files(files: Files, mount_point: str, group: str) -> Files:
        paths = set(used[group])
        return {name: files[name] for name in files if f"{mount_point}/{name}" in paths}

    trees = {
        "/lib/python314.zip": (all_stdlib := read_files(libraries / "stdlib")),
        "/libraries/numpy": read_files(libraries / "numpy"),
        "/job/compiled": read_files(job / "compiled"),
    }
    stdlib, numpy, package = (select_files(files, root, _CORE) for root, files in trees.items())
    # Python searches only the zip for a zipped package's modules, such as a document's codec.
    zipped = {name.partition("/")[0] for name in stdlib}
    stdlib = {name: all_stdlib[name] for name in all_stdlib if name.partition("/")[0] in zipped}
    archives = {bundle.name: read_files(libraries / bundle.name) for bundle in bundles}
    for group, archive in archives.items():
        for root, files in trees.items():
            selected = select_files(files, root, group)
            archive |= {name: selected[name] for name in selected.keys() - stdlib.keys()}
    return TrimmedPython(stdlib, numpy, package, archives)


def compile_libraries() -> Path:
    """Return a directory with the bytecode of the standard library and of each group of wheels."""
    wheels = list_wheels()

    def build(output: Path) -> None:
        stdlib_zip = runtime.install_node_modules() / "pyodide/python_stdlib.zip"
        shutil.unpack_archive(stdlib_zip, output / "stdlib")
        for name, pins in wheels.items():
            for path in runtime.download_wheels(pins):
                with zipfile.ZipFile(path) as wheel:
                    for member in wheel.namelist():
                        if not runtime.matches_any(member, _NEVER_IMPORTED):
                            wheel.extract(member, output / name)
            sources = read_files(output / name, "*.py").values()
            imports = {module for source in sources for module in _list_imports(source)}
            stdlib = [m for m in imports if m.partition(".")[0] in sys.stdlib_module_names]
            (output / f"{name}.imports").write_text(" ".join(sorted(stdlib)))
        directories = [f"/job/{name}" for name in ("stdlib", *wheels)]
        runtime.run_in_pyodide(_COMPILER, directories, {"/job": output})
        (output / "stdlib.zip").write_bytes(build_stored_zip(read_files(output / "stdlib")))

    scripts = [path.read_bytes() for path in (runtime.RUNNER_SCRIPT, _COMPILER)]
    return cache_step("compiled", [runtime.NPM["pyodide"], wheels, _NEVER_IMPORTED, scripts], build)


def _list_imports(source: bytes) -> Iterator[str]:
    """Yield possible module names: absolute imports at any depth, and NumPy's lazy `np.fft`."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(str(module), names, 0):
                yield from (module, *(f"{module}.{alias.name}" for alias in names))
            case ast.Attribute(ast.Name("np"), attribute):
                yield f"numpy.{attribute}"


def _trace_imports(sources: Files, libraries: Path, output: Path) -> None:
    """Write the package's bytecode, and trace.json with the files that each group loads."""
    bundles = list_bundles()
    owners = {module: bundle.name for bundle in bundles for module in bundle.modules}

    def get_group(module: str) -> str:
        return owners.get(module) or (module and get_group(module.rpartition(".")[0]))

    imports: dict[str, dict[str, list[str]]] = {_CORE: {}} | {each.name: {} for each in bundles}
    for path, source in sources.items():
        module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        group, names = get_group(module), dict.fromkeys(_list_imports(source))
        imports[group][module] = [name for name in names if get_group(name) in (_CORE, group)]
    for name in (bundle.name for bundle in bundles if bundle.wheels):
        names_in_wheels = (libraries / f"{name}.imports").read_text().split()
        imports[name]["sys"] = [*names_in_wheels, *_RESOURCE_READERS]
    job = {name: [[f"/libraries/{name}"], imports[name]] for name in imports}
    job[_CORE][0] = ["/job/compiled", "/libraries/numpy"]
    (output / "trace.json").write_text(json.dumps(job))
    write_files(output / "compiled", sources)
    mounts, stdlib = {"/job": output, "/libraries": libraries}, libraries / "stdlib.zip"
    runtime.run_in_pyodide(_COMPILER, ["/job/compiled"], mounts, stdlib)
    runtime.run_in_pyodide(_TRACER, ["/job/trace.json"], mounts, stdlib)
