"""FARGAN's weights: out of a PiVo directory's two vocoder graphs, and packed small for a site."""

from typing import NamedTuple

from pixeltalk.errors import ModelError
from pixeltalk.kernel.matrix import Matrix, Weights
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.vocoders.fargan import FLOAT_LAYERS, INT8_LAYERS
from pixeltalk.vocoders.fargan.validation import validate_weights
from pixeltalk.vocoders.packing import PackedFormat

CONDITIONING_FILE, STEP_FILE = "onnx/conditioning.onnx", "onnx/vocoder_step.onnx"
PACKED_FILE = "fargan.int8"
_FORMAT = PackedFormat(PACKED_FILE, FLOAT_LAYERS, INT8_LAYERS)
pack_weights = _FORMAT.pack


class TensorLocation(NamedTuple):
    """Where a matrix is: an initializer, or the weights of the MatMul with this output."""

    file: str
    name: str
    is_transposed: bool = False  # PyTorch keeps outputs first


def _locate_matmul(file: str, node: str) -> TensorLocation:
    return TensorLocation(file, f"/{node}_output_0")


TENSOR_LOCATIONS = {
    "pitch_embedding": TensorLocation(CONDITIONING_FILE, "pitch_embedding.weight"),
    "dense1": _locate_matmul(CONDITIONING_FILE, "dense1/MatMul"),
    "conv": TensorLocation(CONDITIONING_FILE, "conv.weight", is_transposed=True),
    "dense2": _locate_matmul(CONDITIONING_FILE, "dense2/MatMul"),
    **{
        n: TensorLocation(STEP_FILE, f"{n}.weight", is_transposed=True)
        for n in ("cond_gain", "pitch_gain")
    },
    **{f"{n}_bias": TensorLocation(STEP_FILE, f"{n}.bias") for n in ("cond_gain", "pitch_gain")},
    **{
        n: _locate_matmul(STEP_FILE, f"{n}/MatMul")
        for n in ("frame_conv", "skip_dense", "signal_out")
    },
    **{
        n: _locate_matmul(STEP_FILE, f"{n}/gate/MatMul")
        for n in "frame_glu glu1 glu2 glu3 skip_glu".split()
    },
    **{f"gru{i}_input": _locate_matmul(STEP_FILE, f"gru{i}/MatMul") for i in (1, 2, 3)},
    **{f"gru{i}_state": _locate_matmul(STEP_FILE, f"gru{i}/MatMul_1") for i in (1, 2, 3)},
}


def read_graph_weights(directory: ModelDirectory) -> Weights:
    from pixeltalk.model_store.onnx_weights import (
        OnnxWeights,  # a site's first visit has no protobuf
    )

    graphs = {
        file: OnnxWeights(directory.read(file), file) for file in (CONDITIONING_FILE, STEP_FILE)
    }
    weights = {}
    for layer, location in TENSOR_LOCATIONS.items():
        values = graphs[location.file][location.name]
        if not (values.ndim and values.size):
            raise ModelError(f"{location.file} has unusable weights for {location.name}")
        values = values.T if location.is_transposed else values
        weights[layer] = Matrix(values.reshape(-1, values.shape[-1]))
    return validate_weights(weights, lambda layer: TENSOR_LOCATIONS[layer].file)


def unpack_weights(content: bytes) -> Weights:
    return validate_weights(_FORMAT.unpack(content), lambda layer: PACKED_FILE)


def read_packed_weights(directory: ModelDirectory) -> bytes:
    if PACKED_FILE in directory:
        return directory.read(PACKED_FILE)
    return pack_weights(read_graph_weights(directory))


def load_weights(directory: ModelDirectory) -> Weights:
    if PACKED_FILE in directory:
        return unpack_weights(directory.read(PACKED_FILE))
    return read_graph_weights(directory)
