"""FWGAN's 34 matrices, under Opus's names. No layer has a bias."""

from itertools import pairwise

from pixeltalk.kernel.ops import LANES
from pixeltalk.vocoders.opus_features import FEATURE_COUNT, HOP_LENGTH, SUBFRAME_LENGTH

SUBFRAME_COUNT = HOP_LENGTH // SUBFRAME_LENGTH
CONTEXT_LENGTH = 320  # preceding samples that determine the initial state
CONDITION_SIZE = 80  # per subframe
INPUT_SIZE = 2 * SUBFRAME_LENGTH + CONDITION_SIZE
INPUT_TAPS, CONVOLUTION_TAPS = 5, 3
HIDDEN_SIZE = 256
EMBEDDING_SIZE = 64  # output size of the context network

UPSAMPLER = "bfcc_with_corr_upsampler_fc"
CONTEXT_LAYERS = tuple(f"cont_net_{index}" for index in range(0, 12, 2))
CONVOLUTIONS = tuple(f"fwc{number}" for number in range(1, 8))
_CONTEXT_WIDTHS = (LANES + CONTEXT_LENGTH, 160, 160, 80, 80, 64, EMBEDDING_SIZE)
_WIDTHS = (HIDDEN_SIZE, 256, 128, 128, 64, 64, SUBFRAME_LENGTH, SUBFRAME_LENGTH)

# (input_size, output_size), in Opus's order. Two layers have extra inputs, to fill SIMD lanes.
SHAPES = {
    UPSAMPLER: (FEATURE_COUNT, SUBFRAME_COUNT * CONDITION_SIZE),
    "feat_in_conv1_conv": (INPUT_TAPS * INPUT_SIZE, HIDDEN_SIZE),
    "feat_in_nl1_gate": (HIDDEN_SIZE, HIDDEN_SIZE),
    **dict(zip(CONTEXT_LAYERS, pairwise(_CONTEXT_WIDTHS), strict=True)),
    "rnn_cont_fc_0": (EMBEDDING_SIZE, HIDDEN_SIZE),
    "rnn_gru_input": (HIDDEN_SIZE, 3 * HIDDEN_SIZE),
    "rnn_gru_recurrent": (HIDDEN_SIZE, 3 * HIDDEN_SIZE),
    "rnn_nl_gate": (HIDDEN_SIZE, HIDDEN_SIZE),
    **{
        f"{name}_{part}": shape
        for name, (inputs, outputs) in zip(CONVOLUTIONS, pairwise(_WIDTHS), strict=True)
        for part, shape in {
            "cont_fc_0": (EMBEDDING_SIZE, (CONVOLUTION_TAPS - 1) * inputs),
            "fc_0": (CONVOLUTION_TAPS * inputs, outputs),
            "fc_1_gate": (outputs, outputs),
        }.items()
    },
}

# The layers that Opus allows a blob to store as int8.
INT8_LAYERS = tuple(
    name for name in SHAPES if not name.startswith((UPSAMPLER, CONTEXT_LAYERS[0], "fwc6", "fwc7"))
)
