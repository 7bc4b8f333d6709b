"""PiVo's two vocoder graphs: FARGAN's equations, run on a back end that emits ONNX."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from pixeltalk.kernel.matrix import Matrix, Weights
from pixeltalk.kernel.ops import Floats
from pixeltalk.vocoders import fargan
from pixeltalk.vocoders.fargan.vocoder_weights import CONDITIONING_FILE, STEP_FILE, TENSOR_LOCATIONS
from pixeltalk.vocoders.opus_features import FEATURE_COUNT

OPSET, IR_VERSION = 17, 8


class _Value:
    """A tensor of shape [1, size]."""

    def __init__(self, graph: _Graph, name: str, size: int) -> None:
        self.graph, self.name, self.size = graph, name, size

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, part: slice) -> _Value:
        start, stop, _ = part.indices(self.size)
        return self.graph.node("Slice", [self, [start], [stop], [1]], stop - start)

    def __add__(self, other: Any) -> _Value:
        return self.graph.node("Add", [self, other])

    def __sub__(self, other: Any) -> _Value:
        return self.graph.node("Sub", [self, other])

    def __mul__(self, other: Any) -> _Value:
        return self.graph.node("Mul", [self, other])

    def __truediv__(self, other: Any) -> _Value:
        return self.graph.node("Div", [self, other])


class _Graph:
    """Weights get the names and layouts by which PiVo's runtimes look for them."""

    def __init__(self, net: Weights) -> None:
        self._layers = {id(matrix.floats): layer for layer, matrix in net.items()}
        self._nodes: list[onnx.NodeProto] = []
        self._initializers: dict[str, onnx.TensorProto] = {}
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []

    def node(
        self, operator: str, inputs: Sequence[Any], size: int = 0, name: str = "", **attributes: Any
    ) -> _Value:
        """Among the inputs, a number stands for a float32 scalar and a list for int64s."""
        values = [
            x
            if isinstance(x, _Value)
            else self._store(np.array(x, np.int64 if isinstance(x, list) else np.float32))
            for x in inputs
        ]
        if not name or any(name in node.output for node in self._nodes):
            name = f"{operator}_{len(self._nodes)}"
        self._nodes.append(
            helper.make_node(operator, [v.name for v in values], [name], **attributes)
        )
        return _Value(self, name, size or max(map(len, values)))

    def _store(self, array: Any, name: str = "") -> _Value:
        name = name or f"constant_{len(self._initializers)}"
        self._initializers[name] = numpy_helper.from_array(array, name)
        return _Value(self, name, array.size)

    def input(self, name: str, shape: Sequence[int], kind: int = TensorProto.FLOAT) -> _Value:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        value = self.node("Cast", [_Value(self, name, int(np.prod(shape)))], to=TensorProto.FLOAT)
        return self.node("Reshape", [value, [1, -1]], value.size)

    def output(self, name: str, value: Any, leading: Sequence[int] = (1,)) -> None:
        shape = [*leading, len(value)]
        self.node("Reshape", [value, shape], name=name)
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))

    def serialise(self) -> bytes:
        weights = list(self._initializers.values())
        graph = helper.make_graph(self._nodes, "fargan", self._inputs, self._outputs, weights)
        opsets = [helper.make_opsetid("", OPSET)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
        onnx.checker.check_model(model, full_check=True)
        return model.SerializeToString()

    def constant(self, values: Floats) -> _Value:
        layer = self._layers.get(id(values), "")
        stored = self._store(
            values.squeeze(0) if "bias" in layer else values, layer and TENSOR_LOCATIONS[layer].name
        )
        return self.node("Reshape", [stored, [1, -1]], values.size)

    def concat(self, *parts: Any) -> _Value:
        return self.node("Concat", parts, sum(map(len, parts)), axis=1)

    def clip(self, x: Any, low: float, high: float) -> _Value:
        return self.node("Clip", [x, low, high])

    def tanh(self, x: Any) -> _Value:
        return self.node("Tanh", [x])

    def sigmoid(self, x: Any) -> _Value:
        return self.node("Sigmoid", [x])

    def exp(self, x: Any) -> _Value:
        return self.node("Exp", [x])

    def gather(self, x: Any, indices: Any) -> _Value:
        whole = self.node("Cast", [self.clip(indices, 0, len(x) - 1)], to=TensorProto.INT64)
        return self.node("GatherElements", [x, whole], len(indices), axis=1)

    def linear(self, matrix: Matrix, x: Any, *, fine: bool = False) -> _Value:
        layer, (inputs, outputs) = self._layers[id(matrix.floats)], matrix.values.shape
        source = TENSOR_LOCATIONS[layer]
        if not source.is_transposed:
            return self.node("MatMul", [x, self._store(matrix.floats, layer)], outputs, source.name)
        taps = (3,) if layer == "conv" else ()
        stored = self._store(matrix.floats.reshape(*taps, -1, outputs).T, source.name)
        weights = self.node("Reshape", [self.node("Transpose", [stored]), [inputs, outputs]])
        return self.node("MatMul", [x, weights], outputs)


def build_graphs(net: Weights) -> dict[str, bytes]:
    first = _Graph(net)
    features = first.input("features", [1, 3, FEATURE_COUNT])
    periods = first.input("periods", [1, 3], TensorProto.INT64)
    first.output("conditioning", fargan.compute_conditioning(first, net, features, periods), (1, 1))

    second = _Graph(net)
    cond = second.input("conditioning", [1, len(net["cond_gain"].values)])
    period = second.input("period", [1], TensorProto.INT64)
    sizes = zip(fargan.State._fields, fargan.get_state_sizes(net), strict=True)
    state = fargan.State(*(second.input(name, [1, size]) for name, size in sizes))
    samples, state = fargan.synthesize_subframe(second, net, cond, period, state)
    second.output("excitation", samples)
    for name, value in state._asdict().items():
        second.output(f"{name}_out", value)
    return {CONDITIONING_FILE: first.serialise(), STEP_FILE: second.serialise()}
