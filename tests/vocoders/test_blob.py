"""Reading Opus's weight blobs."""

import random
import struct

import numpy as np
import pytest

from pixeltalk.errors import ModelError
from pixeltalk.vocoders.fwgan.blob import parse_blob
from vocoders.synthetic_fwgan import build_synthetic_blob, encode_record

LAYER, INPUTS, OUTPUTS = "cont_net_8", 80, 64
FLOATS = np.ones(INPUTS * OUTPUTS, np.float32)


def encode_int8_records(codes, scales):
    stored = np.zeros(codes.size, np.int8)
    i, o = np.indices(codes.shape)
    stored[32 * (o // 8 * (INPUTS // 4) + i // 4) + 4 * (o % 8) + i % 4] = codes
    return encode_record(f"{LAYER}_weights_int8", stored) + encode_record(f"{LAYER}_scale", scales)


@pytest.mark.parametrize("max_code", [64, 127])
def test_int8_blocks_are_unpacked_and_kept_only_if_no_pair_can_saturate(max_code):
    rng = random.Random(max_code)
    codes = np.array([rng.randint(-max_code, max_code) for _ in FLOATS]).reshape(INPUTS, OUTPUTS)
    scales = np.linspace(1e-5, 1e-4, OUTPUTS, dtype=np.float32)
    matrix = parse_blob(build_synthetic_blob(without=LAYER) + encode_int8_records(codes, scales))[
        LAYER
    ]
    np.testing.assert_allclose(matrix.floats, 127 * scales * codes, rtol=1e-6)
    assert (matrix.scales is not None) == (max_code == 64)


def test_float_records_and_first_duplicates_take_priority():
    int8 = encode_int8_records(np.zeros((INPUTS, OUTPUTS)), FLOATS[:OUTPUTS])
    other = encode_record("another_model", np.arange(3, dtype=np.int32))
    blob = int8 + other + encode_record(f"{LAYER}_weights_float", FLOATS) + build_synthetic_blob()
    assert (parse_blob(blob)[LAYER].floats == 1).all()


def encode_header(size, padded_size, name=b"x"):
    return b"DNNw" + struct.pack("<4i44s", 0, 0, size, padded_size, name) + bytes(64)


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (b"", "lacks cont_net_8_weights_float"),
        (b"DNNw", "truncated"),
        (encode_header(4, 128), "truncated"),
        (bytes(64), "damaged header"),
        (encode_header(0, 0), "damaged header"),
        (encode_header(4, -64), "damaged header"),
        (encode_header(65, 64), "damaged header"),
        (encode_header(4, 64, b"x" * 44), "damaged header"),
        (encode_record("x", FLOATS, version=1), "version 1"),
        (encode_record(f"{LAYER}_weights_float", FLOATS[1:]), "20476 bytes"),
        (encode_record(f"{LAYER}_weights_float", FLOATS.astype(np.int32)), "type 1"),
        (encode_record(f"{LAYER}_weights_float", FLOATS * np.nan), "non-finite"),
        (encode_record(f"{LAYER}_weights_int8", FLOATS.astype(np.int8)), "lacks cont_net_8_scale"),
        (encode_record(f"{LAYER}_bias", FLOATS[:OUTPUTS]), "nonzero bias"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_blob_is_rejected(extra, message):
    with pytest.raises(ModelError, match=message):
        parse_blob(build_synthetic_blob(without=LAYER) + extra)


@pytest.mark.parametrize("content", [b"", b"<!doctype html>"])
def test_other_file_format_is_rejected(content):
    with pytest.raises(ModelError, match="not an Opus blob"):
        parse_blob(content)
