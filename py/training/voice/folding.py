"""Works out a graph's constant arithmetic ahead, which onnxruntime would redo at each load."""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator


def fold_constants(model: onnx.ModelProto) -> None:
    """Leaves one Constant node for each value that is still used. Weights are not touched."""
    opsets = {each.domain: each.version for each in model.opset_import}
    known: dict[str, Any] = {}
    constants: dict[bytes, onnx.NodeProto] = {}
    others = []
    for node in model.graph.node:
        feeds = {name: known[name] for name in node.input if name in known}
        if all(name in feeds for name in node.input if name):
            values = ReferenceEvaluator(node, opsets=opsets).run(None, feeds)
            known.update(zip(node.output, values, strict=True))
            continue
        for index, name in enumerate(node.input):
            if name in feeds:
                value = numpy_helper.from_array(np.asarray(feeds[name]))
                constant = helper.make_node("Constant", [], [name], value=value)
                first = constants.setdefault(value.SerializeToString(), constant)
                node.input[index] = first.output[0]
        others.append(node)
    del model.graph.node[:]
    model.graph.node.extend([*constants.values(), *others])
