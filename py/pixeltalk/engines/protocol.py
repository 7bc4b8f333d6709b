"""The interface that each engine implements."""

from collections.abc import AsyncIterable, AsyncIterator
from typing import Protocol

from numpy.typing import ArrayLike

from pixeltalk.engines.timeline import Timeline
from pixeltalk.hosts.protocol import Host
from pixeltalk.kernel.ops import Floats
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.options import ModelProfile, SynthesisOptions
from pixeltalk.speech import Chunk
from pixeltalk.text.words import Sentence


class Engine(Protocol):
    sample_rate: int
    profile: ModelProfile

    def synthesize_chunks(
        self, sentences: AsyncIterable[Sentence], options: SynthesisOptions, timeline: Timeline, /
    ) -> AsyncIterator[Chunk]:
        """Synthesize `sentences`, reporting the start and end of each to `timeline`."""
        ...

    async def vocode(self, features: Floats, vocoder: str, after: ArrayLike | None, /) -> Floats:
        """Convert `features` [frame_count, 20] to samples. An empty `vocoder` is the default."""
        ...


class EngineModule(Protocol):
    def read_profile(self, directory: ModelDirectory, /) -> ModelProfile:
        """Describe a model without opening its graphs."""
        ...

    async def load_engine(self, directory: ModelDirectory, host: Host, /) -> Engine: ...
