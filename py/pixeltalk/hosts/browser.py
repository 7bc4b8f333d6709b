"""Pyodide: onnxruntime-web for the graphs, the browser's own WebAssembly for the SIMD module.

A site's snapshot includes this module, so its globals must not reference JavaScript objects.
"""

import asyncio
from collections.abc import Awaitable, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import js
import numpy as np
import pyodide_js  # type: ignore[import-not-found]
from numpy.typing import NDArray
from pyodide.ffi import JsException, create_proxy, to_js

from pixeltalk.bundles import Bundle
from pixeltalk.errors import DownloadError, ModelError, SetupError, summarize_error
from pixeltalk.hosts.browser_loop import install_microtask_scheduler
from pixeltalk.hosts.files import read_bundled
from pixeltalk.kernel.ops import Floats

_CACHE_SIZE = 16  # tensors, or memory views
# onnxruntime-web awaits with its arguments on one shared stack: calls that overlap corrupt it.
_ORT_LOCK = asyncio.Lock()
_installed_bundles: set[Bundle] = set()


class _TensorFactory:
    """Converts arrays to onnxruntime-web tensors."""

    def __init__(self, ort: Any) -> None:
        self._new_tensor = ort.Tensor.new
        self._types = {
            np.dtype(np.float32): ("float32", js.Float32Array.new),
            np.dtype(np.int64): ("int64", js.BigInt64Array.new),
        }
        self._get_cached = lru_cache(_CACHE_SIZE)(lambda *key: self.create_tensor(np.ndarray(*key)))

    def create_tensor(self, array: NDArray[Any]) -> Any:
        tensor_type, new_data = self._types[array.dtype]
        data = new_data(array.size)
        if array.size:
            data.assign(np.ascontiguousarray(array).reshape(-1))
        return self._new_tensor(tensor_type, data, to_js(array.shape))

    def get_tensor(self, array: NDArray[Any]) -> Any:
        """Cache scalars and empty arrays, which recur: a new tensor takes five FFI calls."""
        if array.size > 1:
            return self.create_tensor(array)
        return self._get_cached(array.shape, array.dtype, array.tobytes())


class _GpuTensor:
    """Frees GPU memory by reference count, since JavaScript's collector does not."""

    def __init__(self, gpu: Any, tensor: Any) -> None:
        self._gpu, self.tensor = gpu, tensor

    def __del__(self) -> None:
        self._gpu.releaseTensor(self.tensor)


class _Graph:
    """With `gpu`, the session is one of web/worker/gpu.js."""

    def __init__(self, tensors: _TensorFactory, session: Any, name: str, gpu: Any) -> None:
        self._session, self._run, self._name, self._gpu = session, session.run, name, gpu
        self._tensors, self._new_object = tensors, js.Object.new
        self._output_names: list[str] = session.outputNames.to_py()

    async def run(self, feeds: Mapping[str, Any], arrays: int) -> list[Any]:
        tensors = self._new_object()
        for name, value in feeds.items():
            if isinstance(value, np.ndarray):
                value = self._tensors.get_tensor(value)
            setattr(tensors, name, value.tensor if isinstance(value, _GpuTensor) else value)
        try:
            async with _ORT_LOCK:
                results = await (self._run(tensors, arrays) if self._gpu else self._run(tensors))
        except JsException as error:
            raise ModelError(f"{self._name} failed: {summarize_error(error)}") from error
        outputs = [getattr(results, name) for name in self._output_names]
        opaque = (
            [_GpuTensor(self._gpu, t) for t in outputs[arrays:]] if self._gpu else outputs[arrays:]
        )
        return [*map(self._copy_to_array, outputs[:arrays]), *opaque]

    async def release(self) -> None:
        async with _ORT_LOCK:
            await self._session.release()

    def _copy_to_array(self, tensor: Any) -> Floats:
        if tensor.type != "float32":
            raise ModelError(f"{self._name} gives {tensor.type} where float32 is expected")
        array: Floats = np.empty(tensor.dims.to_py(), np.float32)
        tensor.data.assign_to(array.reshape(-1))
        return array


class _Instance:
    def __init__(self, module: bytes) -> None:
        try:
            compiled = js.WebAssembly.Module.new(to_js(module))
        except JsException as error:
            raise SetupError(
                f"the browser rejects the SIMD module: {summarize_error(error)}"
            ) from error
        exports = js.WebAssembly.Instance.new(compiled).exports
        self._run = exports.run
        # The memory never grows, so this view stays valid.
        self._get_view = lru_cache(_CACHE_SIZE)(js.Uint8Array.new(exports.memory.buffer).subarray)

    def write(self, address: int, content: bytes) -> None:
        self._get_view(address, address + len(content)).assign(content)

    def read(self, address: int, into: Floats) -> None:
        self._get_view(address, address + into.nbytes).assign_to(into.reshape(-1).view(np.uint8))

    def run(self, rows: int) -> None:
        self._run(rows)


def _read_model(model: bytes | Path) -> Any:
    return pyodide_js.FS.readFile(str(model)) if isinstance(model, Path) else to_js(model)


async def _await_download(promise: Awaitable[Any]) -> Any:
    try:
        return await promise
    except JsException as error:
        raise DownloadError(error.message) from error


class BrowserHost:
    """WebGPU and lazy downloads come from a site's worker. Other Pyodide pages have neither."""

    cores = 1
    instantiate = _Instance
    _tensors: _TensorFactory

    def __init__(self) -> None:
        self._worker = getattr(js, "pixeltalkWorker", None)
        self._gpu: Any = None
        if self._worker:
            install_microtask_scheduler()

    async def open_graph(
        self, model: bytes | Path, name: str, *, heavy: bool = False, optimised: bool = False
    ) -> _Graph:
        if not hasattr(js, "ort"):
            raise SetupError("onnxruntime-web is missing: set globalThis.ort to its module")
        ort = await js.Promise.resolve(js.ort)
        self._tensors = _TensorFactory(ort)
        gpu = await self._worker.getGpu() if heavy and self._worker else None
        self._gpu = self._gpu or gpu
        options = to_js({"graphOptimizationLevel": "disabled" if optimised else "all"})
        try:
            async with _ORT_LOCK:
                opening: Awaitable[Any] = (
                    gpu.createSession(create_proxy(partial(_read_model, model)))
                    if gpu
                    else ort.InferenceSession.create(_read_model(model), options)
                )
                session = await opening
        except JsException as error:
            if "no available backend" in str(error):
                raise SetupError(
                    f"onnxruntime-web did not start: {summarize_error(error)}"
                ) from error
            raise ModelError(f"{name} cannot be loaded: {summarize_error(error)}") from error
        return _Graph(self._tensors, session, name, gpu)

    def hold(self, array: NDArray[Any]) -> Any:
        tensor = self._tensors.create_tensor(array)
        if not self._gpu:
            return tensor
        self._gpu.markReusable(tensor)
        return _GpuTensor(self._gpu, tensor)

    async def install_bundles(self, *bundles: Bundle | None) -> None:
        for bundle in bundles:
            if bundle and self._worker and bundle not in _installed_bundles:
                await _await_download(self._worker.installBundle(bundle.name))
                _installed_bundles.add(bundle)

    async def bundled(self, name: str) -> bytes:
        if not self._worker:
            return read_bundled(name)
        content = await _await_download(self._worker.loadBundledFile(name))
        if content is None:
            raise ModelError(f"this site was built without {name}")
        return bytes(content.to_bytes())
