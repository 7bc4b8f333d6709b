"""The site's content-addressed assets, and the manifest module that lists them."""

import json
import re
from collections.abc import Mapping

from pixeltalk.bridge import DECODING_BUNDLE
from pixeltalk.documents.registry import FORMATS
from pixeltalk.engines.registry import ENGINES
from pixeltalk.model_store.remote.plan import list_known_models
from pixeltalk.resources import MODELS_DIRECTORY, WEB_DIRECTORY
from pixeltalk.site import runtime
from pixeltalk.site.archives import build_stored_zip, build_tar
from pixeltalk.site.cache import Files, hash_bytes, hash_files, read_files
from pixeltalk.site.compression import GZIP, QUICK_GZIP, XZ, Codec
from pixeltalk.site.model import SiteModel
from pixeltalk.site.notices import NOTICE_SUFFIXES
from pixeltalk.site.python import build_trimmed_python, list_bundles

MAX_PART_BYTES = 20_000_000  # the limit of Cloudflare Pages is 25 MiB, and GitHub's is 100
_ORT = "onnxruntime-web/dist"


class _Code(str):
    """A JavaScript expression, which the manifest includes without quotes."""


class _AssetSet:
    """Each method adds files, and returns their manifest entry."""

    def __init__(self) -> None:
        self.files: Files = {}

    def add_file(self, name: str, content: bytes) -> _Code:
        stem, _, suffixes = name.partition(".")
        path = f"assets/{stem}-{hash_bytes(content)[:12]}.{suffixes}"
        self.files[path] = content
        return _Code(f'new URL("../{path}", import.meta.url).href')

    def add_script(self, name: str, path: str) -> _Code:
        """Named .js, since not every host knows that .mjs is JavaScript."""
        source = _read_npm_file(path).partition(b"\n//# sourceMappingURL=")[0]
        return self.add_file(f"{name}.js", source)

    def add_compressed(self, name: str, content: bytes, codec: Codec = GZIP) -> dict[str, object]:
        """Compress at build time, since hosts differ in what they compress."""
        compressed = codec.compress(content)
        url = self.add_file(name + codec.suffix, compressed)
        return {"url": url, "bytes": len(compressed), "sha256": hash_bytes(content)}

    def add_model(self, model: SiteModel) -> dict[str, object]:
        """Archive the files that fit in MAX_PART_BYTES, and split each of the others."""
        small, large, free_bytes = {}, {}, MAX_PART_BYTES
        for path, content in sorted(model.files.items(), key=lambda item: len(item[1])):
            if (free_bytes := free_bytes - len(content)) >= 0:
                small[path] = content
            else:  # weights barely compress, so use the fastest level
                starts = range(0, len(content), MAX_PART_BYTES)
                parts = (content[start : start + MAX_PART_BYTES] for start in starts)
                large[path] = [self.add_compressed("model.part", p, QUICK_GZIP) for p in parts]
        licence = dict(zip(("licence", "licence_url", "terms"), model.licence, strict=False))
        metadata: dict[str, object] = {"source": model.source, "kind": model.engine.name}
        metadata |= licence | {
            "voices": [voice._asdict() for voice in model.voices],
            "large": large,
        }
        return self.add_compressed("model.tar", build_tar(small)) | metadata


def build_assets(model: SiteModel) -> Files:
    """Return assets/ and the generated modules of library/."""
    assets, python = _AssetSet(), build_trimmed_python()
    add, add_script = assets.add_compressed, assets.add_script
    bundles, bundled_files = {}, {}
    for bundle in list_bundles():
        if archive := python.bundles[bundle.name] | _read_model_data(*bundle.data):
            bundles[bundle.name] = add(f"bundle-{bundle.name}.tar", build_tar(archive))
        for path in bundle.files:
            file = MODELS_DIRECTORY / path
            bundled_files[path] = add(file.name, file.read_bytes())
    webgpu_wasm = _read_npm_file(f"{_ORT}/ort-wasm-simd-threaded.asyncify.wasm")
    exports = {
        # Pyodide's own lock file lists builds on a CDN, which a site never uses.
        "lockFile": json.loads(_read_npm_file("pyodide/pyodide-lock.json")) | {"packages": {}},
        "modules": {
            "loader": add_script("pyodide", "pyodide/pyodide.mjs"),
            "python": add_script("python", "pyodide/pyodide.asm.mjs"),
            "ort": add_script("ort", f"{_ORT}/ort.wasm.bundle.min.mjs"),
        },
        "core": {
            "python": add("python.wasm", _read_npm_file("pyodide/pyodide.asm.wasm"), XZ),
            "stdlib": add("stdlib.zip", build_stored_zip(python.stdlib), XZ),
            "numpy": add("numpy.tar", build_tar(python.numpy), XZ),
            "pixeltalk": add("pixeltalk.tar", build_tar(python.package)),
            "english": add("english.tar", build_tar(_read_model_data("english"))),
            "ort": add("ort.wasm", _read_npm_file(f"{_ORT}/ort-wasm-simd-threaded.wasm"), XZ),
        },
        "models": {model.name: assets.add_model(model)},
        # Start-up downloads none of the following.
        "bundles": bundles,
        "offlineBundles": [b.name for b in (DECODING_BUNDLE, model.engine.bundle) if b],
        "bundledFiles": bundled_files,
        "mediabunnyUrl": add_script("mediabunny", "mediabunny/dist/bundles/mediabunny.min.mjs"),
        "webgpu": {
            "module": add_script("webgpu", f"{_ORT}/ort.webgpu.bundle.min.mjs"),
            "wasm": add("webgpu.wasm", webgpu_wasm),
        },
        "formats": [{"name": f.name, "suffixes": list(f.suffixes)} for f in FORMATS.values()],
        "known": [
            {key: value for key, value in plan.items() if key not in ("files", "places")}
            for plan in (plan.serialize() for _, plan in list_known_models(ENGINES))
        ],
    }
    # Not a `new URL` literal, since there is no file for a bundler to copy.
    worker = hash_files(read_files(WEB_DIRECTORY / "worker"))
    inputs = repr([exports["core"], exports["modules"], exports["models"], worker])
    name = f"snapshot-{hash_bytes(inputs.encode())[:12]}.bin"
    exports["snapshotUrl"] = _Code(f'core.python.url.replace(/[^/]*$/, "{name}")')
    lines = [
        "// Written by `pixeltalk site`. URLs are literals so that bundlers copy their files.\n",
        *(f"export const {name} = {_to_javascript(value)};\n" for name, value in exports.items()),
    ]
    library = {"library/manifest.js": "".join(lines).encode(), "library/xz.js": _build_xz_module()}
    return assets.files | library


def _build_xz_module() -> bytes:
    """Replaces the package's UMD wrapper, whose "stream/web" a bundler would try to resolve."""
    source = _read_npm_file("xz-decompress/dist/package/xz-decompress.min.js")
    licence_comment, factory_call = re.split(rb"(?m)^!function\(.*?\}\(this,", source)
    export = b"export const { XzReadableStream } = ((factory) => factory(globalThis))("
    return licence_comment + export + factory_call


def _read_npm_file(path: str) -> bytes:
    return (runtime.install_node_modules() / path).read_bytes()


def _read_model_data(*directories: str) -> Files:
    return {
        f"pixeltalk/models/{directory}/{name}": content
        for directory in directories
        for name, content in read_files(MODELS_DIRECTORY / directory).items()
        if not name.endswith(NOTICE_SUFFIXES)
    }


def _to_javascript(value: object) -> str:
    if isinstance(value, Mapping):
        entries = (f"{json.dumps(key)}: {_to_javascript(each)}" for key, each in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_to_javascript, value)) + "]"
    return value if isinstance(value, _Code) else json.dumps(value)
