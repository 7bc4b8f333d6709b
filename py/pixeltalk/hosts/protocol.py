"""The runtime services that engines and vocoders need."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray

from pixeltalk.bundles import Bundle
from pixeltalk.kernel.runner import Instance


class Graph(Protocol):
    async def run(self, feeds: Mapping[str, Any], arrays: int) -> list[Any]:
        """Return the outputs in order: `arrays` float32 arrays, then opaque tensors.

        An opaque tensor is valid only as a feed (a heavy graph's only to heavy graphs), and is
        freed with its last reference. Raises ModelError if the graph fails.
        """
        ...

    async def release(self) -> None:
        """Frees the graph, which must not run again."""
        ...


class Host(Protocol):
    cores: int  # that threads may use

    async def open_graph(
        self, model: bytes | Path, name: str, *, heavy: bool = False, optimised: bool = False
    ) -> Graph:
        """Load an ONNX file, or raise a ModelError that includes `name`.

        A path's content never enters Python. A `heavy` graph uses every core, or WebGPU.
        `optimised` disables graph optimisation.
        """
        ...

    def hold(self, array: NDArray[Any], /) -> Any:
        """Return the array as an onnxruntime tensor, which any graph can reuse as a feed."""
        ...

    async def bundled(self, name: str, /) -> bytes:
        """Return the file at path `name` under models/. A site downloads it on first use."""
        ...

    async def install_bundles(self, *bundles: Bundle | None) -> None:
        """Make the modules and data of `bundles` importable. Only a site has work to do."""
        ...

    def instantiate(self, module: bytes, /) -> Instance: ...
