"""What every vocoder takes and gives."""

from typing import NamedTuple, Protocol

from numpy.typing import ArrayLike

from pixeltalk.kernel.ops import Floats

SOURCE_FILTER_FILE = "source_filter.int8"

# A frame is Opus's 20 features, with the requested pitch, followed by these two. A vocoder is given
# the first `feature_count` of them.
MODEL_PITCH_INDEX = 20  # the pitch before any shift or change of intonation
VOICE_INDEX = 21


class FeatureSpec(NamedTuple):
    sample_rate: int
    hop_length: int  # samples for each 10 ms frame
    feature_count: int


class Stream(Protocol):
    """One utterance. Its samples do not depend on how the frames are cut into chunks."""

    def push(self, features: Floats, *, last: bool = False) -> Floats:
        """[frame_count, feature_count] to the samples that are ready. `last` flushes the rest."""
        ...


class Vocoder(Protocol):
    def stream(self, after: ArrayLike | None = None) -> Stream:
        """Starts from silence, or continues from the samples `after`."""
        ...
