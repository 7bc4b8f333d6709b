import numpy as np
import pytest

from engines.small_fargan import fargan_weights
from pixeltalk.errors import ModelError
from pixeltalk.kernel.matrix import Matrix
from pixeltalk.vocoders.fargan.vocoder_weights import pack_weights, unpack_weights

pytestmark = pytest.mark.native


def packed(**changes):
    return pack_weights(fargan_weights() | changes)


def int8(value, scales):
    return Matrix(np.full((4, 4), value, np.int8), np.array(scales, np.float32))


def test_other_widths_and_either_order_of_axes_are_read():
    net = fargan_weights((8, 12, 16, 20, 24, 28, 32, 36, 40))
    net["dense1"] = Matrix(np.asfortranarray(net["dense1"].values))
    for name, matrix in unpack_weights(pack_weights(net)).items():
        np.testing.assert_allclose(matrix.floats, net[name].floats, atol=0.01)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (packed()[:-1], "cut short in the weights of signal_out"),
        (packed().replace(b"4), }" + b" " * 8, b"400000000), }", 1), "cut short"),
        (b"PK\3\4" + packed(), "lacks the weights of pitch_embedding"),
        (packed(dense1=Matrix(np.zeros((24, 4)))), "lacks the weights of dense1"),
        (packed(signal_out=int8(1, [1] * 4)), r"signal_out has the shape \(4, 4\), .* \(4, 40\)"),
        (packed(glu1=int8(1, [1])), "glu1 has 1 scales for 4 outputs"),
        (packed(glu1=int8(1, [np.nan] * 4)), "glu1 holds values that are far too large, or not"),
        (packed(glu1=int8(65, [1] * 4)), "glu1 has pairs .* saturate"),
        (pack_weights(fargan_weights((4, 344, *[4] * 7))), "conv has 1032 inputs"),
        (pack_weights(fargan_weights((6, *[4] * 8))), "26 inputs, which is not a multiple of 4"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(content, cause):
    with pytest.raises(ModelError, match=f"fargan.int8.*{cause}"):
        unpack_weights(content)
