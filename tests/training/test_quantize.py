import gzip

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import numpy_helper

from training.voice import quantize
from training.voice.folding import fold_constants

pytestmark = pytest.mark.native


def parse_graph(text):
    return onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": 17]> {text}')


def run_graph(model, x):
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"x": x})[0]


@pytest.mark.parametrize("layer", ["/block/expand/MatMul", "/out/MatMul"])
def test_a_quantized_graph_gives_nearly_the_same_product(layer):
    # Large neighbours of one sign are what would saturate with signed weights.
    rng = np.random.default_rng(0)
    weights, bias, x = (rng.uniform(-0.2, 1, n).astype("f") for n in [(96, 64), 64, (5, 96)])
    model = parse_graph("g (float[5, 96] x) => (float[5, 64] y) { p = MatMul(x, w) y = Add(b, p) }")
    model.graph.node[0].name = layer
    model.graph.initializer.extend(map(numpy_helper.from_array, [weights, bias], "wb", strict=True))
    quantize.quantize_graph(model, ["/expand"])
    assert len(gzip.compress(model.SerializeToString())) < weights.nbytes / 2.5
    assert (len(model.graph.node) == 1) == ("expand" in layer)
    for actual, expected in zip(quantize.read_weights(model.graph), [weights, bias], strict=True):
        np.testing.assert_allclose(actual, expected, atol=1 / 250)
    np.testing.assert_allclose(run_graph(model, x), x @ weights + bias, rtol=0.005)


def test_folding_leaves_one_constant_for_each_value_and_the_same_result():
    model = parse_graph("""g (float[2] x) => (float[2] y) {
        one = Constant<value = float {1}>()
        two = Constant<value = float {2}>()
        sum = Add(one, one)
        three = Add(sum, one)
        a = Mul(x, sum)
        b = Add(a, two)
        y = Clip(b, , three)
    }""")
    fold_constants(model)
    kinds = [node.op_type for node in model.graph.node]
    assert kinds == ["Constant", "Constant", "Mul", "Add", "Clip"]
    assert run_graph(model, np.array([-3, 5], "f")).tolist() == [-4, 3]
