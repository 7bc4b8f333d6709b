"""A raw PiVo folder whose vocoder has float weights that lie on no int8 grid, and its oracle."""

import shutil

import numpy as np

from engines.toy_model import seal
from pixeltalk.resources import resolve_model_path

VOCODER = ("conditioning.onnx", "vocoder_step.onnx")


def write(folder):
    """The bundled voice, with each vocoder weight moved at random by about a tenth."""
    import onnx

    shutil.copytree(resolve_model_path(None) / "onnx", folder / "onnx")
    rng = np.random.default_rng(0)
    for name in VOCODER:
        model = onnx.load(folder / "onnx" / name)
        for tensor in model.graph.initializer:
            if len(tensor.dims) > 1 and min(tensor.dims) > 1:
                values = onnx.numpy_helper.to_array(tensor)
                moved = values * rng.normal(1, 0.1, values.shape) + rng.normal(
                    0, 1e-3, values.shape
                )
                tensor.CopyFrom(onnx.numpy_helper.from_array(moved.astype("f4"), tensor.name))
        onnx.save(model, folder / "onnx" / name)
    return seal(folder)


def run_graphs(folder, features):
    """160 samples a frame, from onnxruntime running the two graphs as PiVo's own runtime does."""
    from onnxruntime import InferenceSession, SessionOptions

    options = SessionOptions()
    options.intra_op_num_threads = 1
    conditioning, step = (InferenceSession(folder / "onnx" / name, options) for name in VOCODER)

    def run(graph, *values):
        return graph.run(None, {i.name: v for i, v in zip(graph.get_inputs(), values, strict=True)})

    state = [np.zeros((1, each.shape[1]), np.float32) for each in step.get_inputs()[2:]]
    padded, samples = np.pad(features, ((1, 1), (0, 0)), "edge"), [0.0]
    for frame in range(len(features)):
        context = padded[None, frame : frame + 3]
        periods = np.rint(256 / 2 ** (context[..., 18] + 1.5)).clip(32, 255).astype(np.int64)
        for cond in run(conditioning, context, periods)[0].reshape(4, 1, 80):
            output, *state = run(step, cond, periods[:, 1], *state)
            for sample in output[0].tolist():
                samples.append(sample + 0.85 * samples[-1])
    return np.array(samples[1:])
