"""FWGAN's test vectors: weights from a formula, in a blob serialized by independent code."""

import struct
from functools import cache

import numpy as np

LAYERS = [
    ("bfcc_with_corr_upsampler_fc", 19, 320),
    ("feat_in_conv1_conv", 800, 256),
    ("feat_in_nl1_gate", 256, 256),
    ("cont_net_0", 321, 160),
    ("cont_net_2", 160, 160),
    ("cont_net_4", 160, 80),
    ("cont_net_6", 80, 80),
    ("cont_net_8", 80, 64),
    ("cont_net_10", 64, 64),
    ("rnn_cont_fc_0", 64, 256),
    ("rnn_gru_input", 256, 768),
    ("rnn_gru_recurrent", 256, 768),
    ("rnn_nl_gate", 256, 256),
]
WIDTHS = [256, 256, 128, 128, 64, 64, 40, 40]
for k in range(1, 8):
    LAYERS += [
        (f"fwc{k}_cont_fc_0", 64, 2 * WIDTHS[k - 1]),
        (f"fwc{k}_fc_0", 3 * WIDTHS[k - 1], WIDTHS[k]),
        (f"fwc{k}_fc_1_gate", WIDTHS[k], WIDTHS[k]),
    ]

# The vectors' periods are 80, 90, 100 and 110 samples, here on the scale of Opus 1.5.
FRAMES = np.array(
    [
        [t / 2 - 2, *(1.5 * np.cos(j + t) / j for j in range(1, 18)), octaves - 1.5, 0.3]
        for t, octaves in enumerate(np.log2(256 / np.array([80, 90, 100, 110])))
    ],
    np.float32,
)
EARLIER = 0.1 * np.sin(2 * np.pi * np.arange(320) / 80)
EXPECTED = {
    0: 0.04589,
    39: 0.51828,
    40: 0.31816,
    41: -0.16464,
    159: -0.27543,
    160: -0.09881,
    319: 0.15908,
    479: 0.28056,
}


def encode_record(name, array, version=0):
    payload, type_id = array.tobytes(), {"float32": 0, "int32": 1, "int8": 3}[array.dtype.name]
    padded_size = -(-len(payload) // 64) * 64
    numbers = struct.pack("<4i", version, type_id, len(payload), padded_size)
    return b"DNNw" + numbers + name.encode().ljust(44, b"\0") + payload.ljust(padded_size, b"\0")


@cache
def build_synthetic_blob(without=None):
    records = []
    for layer_index, (name, inputs, outputs) in enumerate(LAYERS):
        n = np.arange(inputs * outputs, dtype=np.int64)
        weights = ((7 * n * n + 13 * n + 101 * layer_index) % 1009 / 504 - 1) * np.sqrt(12 / inputs)
        if name != without:
            records.append(encode_record(f"{name}_weights_float", weights.astype(np.float32)))
    return b"".join(records)
