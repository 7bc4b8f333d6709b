"""Rounds a graph's large matrices to 8 bits, in forms that need no work when it is loaded."""

from collections.abc import Sequence

import numpy as np
import onnx
from onnx import helper, numpy_helper

from pixeltalk.kernel.ops import Floats

_MIN_MATRIX_SIZE = 4096  # values; smaller matrices are not worth the error
# Unsigned, because onnxruntime lets products with signed weights saturate on an x86 without VNNI.
_ZERO_POINT = 128
_CODES, _SCALES, _ZERO_POINT_NAME = ".codes", ".scales", "zero.code"
_ONNXRUNTIME = helper.make_opsetid("com.microsoft", 1)


def _build_integer_product(product: onnx.NodeProto, biased: onnx.NodeProto) -> onnx.NodeProto:
    """What onnxruntime's optimiser would make of the two."""
    x, weights = product.input
    [bias] = set(biased.input) - set(product.output)
    inputs = [x, weights + _CODES, weights + _SCALES, _ZERO_POINT_NAME, bias]
    return helper.make_node(
        "DynamicQuantizeMatMul", inputs, biased.output, domain=_ONNXRUNTIME.domain
    )


def _build_float_product(product: onnx.NodeProto) -> list[onnx.NodeProto]:
    """Its codes are stored as floats, which gzip packs nearly as well as bytes."""
    (x, weights), (y,) = product.input, product.output
    return [
        helper.make_node("MatMul", [x, weights + _CODES], [f"{y}.sums"]),
        helper.make_node("Mul", [f"{y}.sums", weights + _SCALES], [y]),
    ]


def _quantize_tensor(graph: onnx.GraphProto, tensor: onnx.TensorProto, *, to_bytes: bool) -> None:
    values, name = numpy_helper.to_array(tensor), tensor.name
    scales = np.abs(values).max(axis=0) / 127
    codes = np.rint(values / scales)
    codes = (codes + _ZERO_POINT).astype(np.uint8) if to_bytes else codes
    tensor.CopyFrom(numpy_helper.from_array(codes, name + _CODES))
    graph.initializer.append(numpy_helper.from_array(scales, name + _SCALES))


def quantize_graph(model: onnx.ModelProto, integer_layers: Sequence[str] = ()) -> None:
    """Products whose names hold one of `integer_layers` round their inputs too, and need a bias."""
    graph, nodes = model.graph, []
    large = {
        each.name: each for each in graph.initializer if np.prod(each.dims) >= _MIN_MATRIX_SIZE
    }
    remaining = iter(graph.node)
    for node in remaining:
        if node.op_type != "MatMul" or node.input[1] not in large:
            nodes.append(node)
            continue
        is_integer = any(layer in node.name for layer in integer_layers)
        _quantize_tensor(graph, large[node.input[1]], to_bytes=is_integer)
        nodes += (
            [_build_integer_product(node, next(remaining))]
            if is_integer
            else _build_float_product(node)
        )
    if integer_layers:
        graph.initializer.append(
            numpy_helper.from_array(np.array(_ZERO_POINT, np.uint8), _ZERO_POINT_NAME)
        )
        model.opset_import.append(_ONNXRUNTIME)
    del graph.node[:]
    graph.node.extend(nodes)


def read_weights(graph: onnx.GraphProto) -> list[Floats]:
    """In the order of their use, as floats, whether the graph has been shrunk or not."""
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}

    def dequantize(name: str) -> Floats:
        values = arrays[name].astype(np.float32)
        if name.endswith(_CODES):
            values -= _ZERO_POINT * (arrays[name].dtype == np.uint8)
            values *= arrays[name.replace(_CODES, _SCALES)]
        return values

    return [
        dequantize(name)
        for name in arrays
        if name != _ZERO_POINT_NAME and not name.endswith(_SCALES)
    ]
