"""Runs a traced module on a host, copying rows and state to and from its memory."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from pixeltalk.kernel import wasm
from pixeltalk.kernel.layout import ModuleLayout
from pixeltalk.kernel.ops import Floats


class Instance(Protocol):
    """A WebAssembly instance, provided by a host. Addresses are byte offsets."""

    def write(self, address: int, content: bytes) -> None: ...
    def read(self, address: int, into: Floats) -> None: ...
    def run(self, row_count: int, /) -> None: ...


# Raises SetupError if the host rejects the module.
type Instantiate = Callable[[bytes], Instance]


class Buffers(NamedTuple):
    state_address: int
    input_address: int
    output_address: int
    output_width: int  # floats for each input row
    max_row_count: int  # in one call


class ModuleRunner:
    """Instantiates lazily: before `run` it references no host object, so snapshots can hold it."""

    def __init__(self, layout: ModuleLayout, instantiate: Instantiate, buffers: Buffers) -> None:
        self._instantiate, self._contents, self._buffers = instantiate, layout.contents, buffers
        self._module = wasm.encode_module(layout.functions, layout.size)
        self._idle_instances: deque[Instance] = deque()

    def _create_instance(self) -> Instance:
        instance = self._instantiate(self._module)
        for address, content in self._contents:
            instance.write(address, content)
        return instance

    def run(self, rows: Floats, state: Floats) -> Floats:
        """Return float32 [len(rows), output_width]. Concurrent calls use separate instances."""
        buffers = self._buffers
        output = np.empty((len(rows), buffers.output_width), np.float32)
        try:
            instance = self._idle_instances.pop()
        except IndexError:
            instance = self._create_instance()
        instance.write(buffers.state_address, state.tobytes())
        for start in range(0, len(rows), buffers.max_row_count):
            batch = slice(start, start + buffers.max_row_count)
            instance.write(buffers.input_address, rows[batch].tobytes())
            instance.run(len(rows[batch]))
            instance.read(buffers.output_address, output[batch])
        instance.read(buffers.state_address, state)
        self._idle_instances.append(instance)
        return output
