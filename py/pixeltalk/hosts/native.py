"""CPython: onnxruntime for the graphs, wasmtime for the SIMD module."""

import os
import sys
import weakref
from collections.abc import Mapping
from functools import cached_property
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from pixeltalk.bundles import Bundle
from pixeltalk.errors import ModelError, SetupError, summarize_error
from pixeltalk.hosts.files import read_bundled
from pixeltalk.kernel.ops import Floats

if TYPE_CHECKING:
    import wasmtime


class _Graph:
    def __init__(self, model: bytes | Path, name: str, heavy: bool, optimised: bool) -> None:
        self._name = name
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 0 if heavy else 1  # 0 is every core
        options.log_severity_level = 4  # failures come as exceptions
        if optimised:
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        try:
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors have no common base
            raise ModelError(f"{name} cannot be loaded: {summarize_error(error)}") from error

    async def run(self, feeds: Mapping[str, Any], arrays: int) -> list[Any]:
        try:
            outputs = list(self._session.run(None, feeds))
        except Exception as error:
            raise ModelError(f"{self._name} failed: {summarize_error(error)}") from error
        types = [getattr(output, "dtype", None) for output in outputs[:arrays]]
        if not outputs or types != [np.float32] * arrays:
            raise ModelError(f"{self._name} does not give float32 tensors")
        return outputs

    async def release(self) -> None:
        del self._session


class _Instance:
    def __init__(self, engine: wasmtime.Engine, compiled: wasmtime.Module) -> None:
        import wasmtime

        self._store = wasmtime.Store(engine)
        # Left to its __del__, a store that lives until exit prints a traceback there.
        weakref.finalize(self, self._store.close)
        exports: Any = wasmtime.Instance(self._store, compiled, []).exports(self._store)
        self._run = exports["run"]
        # The memory never grows, so this view stays valid.
        self._memory = np.frombuffer(exports["memory"].get_buffer_ptr(self._store), np.uint8)

    def write(self, address: int, content: bytes) -> None:
        self._memory[address : address + len(content)] = np.frombuffer(content, np.uint8)

    def read(self, address: int, into: Floats) -> None:
        into[:] = self._memory[address : address + into.nbytes].view(np.float32).reshape(into.shape)

    def run(self, rows: int) -> None:
        self._run(self._store, rows)


class NativeHost:
    # Linux may allow a process fewer than the machine has.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1

    def __init__(self, config: wasmtime.Config | None = None) -> None:
        # onnxruntime releases the GIL while it loads graphs, so this slow import overlaps that.
        Thread(target=import_module, args=["wasmtime"]).start()
        self._config = config
        self._compiled: dict[bytes, wasmtime.Module] = {}  # each thread instantiates the same one

    @cached_property
    def _engine(self) -> wasmtime.Engine:
        import wasmtime

        return wasmtime.Engine(self._config)

    async def open_graph(
        self, model: bytes | Path, name: str, *, heavy: bool = False, optimised: bool = False
    ) -> _Graph:
        return _Graph(model, name, heavy, optimised)

    def hold(self, array: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(array, order="C")  # onnxruntime reads it in place

    async def bundled(self, name: str) -> bytes:
        return read_bundled(name)

    async def install_bundles(self, *bundles: Bundle | None) -> None:
        pass

    def instantiate(self, module: bytes) -> _Instance:
        import wasmtime

        if module not in self._compiled:
            try:
                self._compiled[module] = wasmtime.Module(self._engine, module)
            except wasmtime.WasmtimeError as error:
                message = f"wasmtime rejects the SIMD module: {summarize_error(error)}"
                raise SetupError(message) from error
        return _Instance(self._engine, self._compiled[module])
