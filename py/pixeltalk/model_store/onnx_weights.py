"""Reads the weights out of an ONNX file, with protobuf alone: `onnx` does not run in Pyodide."""

from functools import cache
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, message_factory
from google.protobuf.message import DecodeError

from pixeltalk.errors import ModelError
from pixeltalk.kernel.ops import Floats

_Field = descriptor_pb2.FieldDescriptorProto
_FLOAT32 = 1
# The few fields of onnx.proto that lead to weights: name, number, type, and whether it repeats.
_SCHEMA: dict[str, list[tuple[str, int, Any, bool]]] = {
    "Tensor": [
        ("dims", 1, _Field.TYPE_INT64, True),
        ("data_type", 2, _Field.TYPE_INT32, False),
        ("float_data", 4, _Field.TYPE_FLOAT, True),
        ("name", 8, _Field.TYPE_STRING, False),
        ("raw_data", 9, _Field.TYPE_BYTES, False),
    ],
    "Node": [
        ("input", 1, _Field.TYPE_STRING, True),
        ("output", 2, _Field.TYPE_STRING, True),
        ("op_type", 4, _Field.TYPE_STRING, False),
    ],
    "Graph": [("node", 1, "Node", True), ("initializer", 5, "Tensor", True)],
    "Model": [("graph", 7, "Graph", False)],
}


@cache
def _build_model_class() -> Any:
    file = descriptor_pb2.FileDescriptorProto(name="weights.proto")
    for message, fields in _SCHEMA.items():
        descriptor = file.message_type.add(name=message)
        for name, number, field_type, is_repeated in fields:
            label = _Field.LABEL_REPEATED if is_repeated else _Field.LABEL_OPTIONAL
            field = descriptor.field.add(name=name, number=number, label=label)
            if isinstance(field_type, str):
                field.type, field.type_name = _Field.TYPE_MESSAGE, field_type
            else:
                field.type = field_type
    return message_factory.GetMessages([file])["Model"]


class OnnxWeights:
    """A graph's float32 initializers, by their own name or by that of the MatMul's output."""

    def __init__(self, model: bytes, file_name: str) -> None:
        self._file_name = file_name
        try:
            graph = _build_model_class().FromString(model).graph
        except DecodeError as error:
            raise ModelError(f"{file_name} is not an ONNX file") from error
        self._tensors = {tensor.name: tensor for tensor in graph.initializer}
        for node in graph.node:
            if node.op_type == "MatMul" and len(node.input) == 2 and node.output:
                self._tensors[node.output[0]] = self._tensors.get(node.input[1])

    def __getitem__(self, name: str) -> Floats:
        tensor = self._tensors.get(name)
        if tensor is None or tensor.data_type != _FLOAT32:
            raise ModelError(f"{self._file_name} has no float32 weights for {name}")
        try:
            values = np.frombuffer(tensor.raw_data, "<f4") if tensor.raw_data else tensor.float_data
            return np.asarray(values, np.float32).reshape(tuple(tensor.dims))
        except ValueError as error:
            raise ModelError(f"{self._file_name} has damaged weights for {name}") from error
