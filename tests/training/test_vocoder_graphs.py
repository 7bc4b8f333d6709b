"""The vocoder's ONNX graphs, run by onnxruntime the way PiVo's own runtime runs them."""

import numpy as np
import pytest

from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.model_store.manifest import MANIFEST_FILE, build_manifest
from pixeltalk.resources import resolve_model_path
from pixeltalk.vocoders.fargan import vocoder_weights
from pixeltalk.vocoders.fargan.vocoder_weights import CONDITIONING_FILE, STEP_FILE
from signals import compute_snr_db
from vocoders.test_fargan import FEATURES, REFERENCE_SAMPLES, weights

pytestmark = pytest.mark.native


@pytest.fixture(scope="module")
def written():
    from training.voice import vocoder_graphs

    return vocoder_graphs.build_graphs(weights())


@pytest.mark.parametrize("origin", ["bundled", "written"])
def test_graphs_match_the_reference(origin, written):
    from onnxruntime import InferenceSession

    read = written.get if origin == "written" else ModelDirectory(resolve_model_path(None)).read
    conditioning, step = (
        InferenceSession(read(CONDITIONING_FILE)),
        InferenceSession(read(STEP_FILE)),
    )
    state = {each.name: np.zeros(each.shape, np.float32) for each in step.get_inputs()[2:]}
    samples = [0.0]
    for frame in range(100):
        context = FEATURES[None, [max(frame - 1, 0), frame, frame + 1]]
        periods = np.rint(256 / 2 ** (context[..., 18] + 1.5)).clip(32, 255).astype(np.int64)
        (conds,) = conditioning.run(None, {"features": context, "periods": periods})
        for cond in conds.reshape(4, 1, 80):
            output, *new = step.run(None, {"conditioning": cond, "period": periods[:, 1], **state})
            state = dict(zip(state, new, strict=True))
            for sample in output[0]:
                samples.append(sample + 0.85 * samples[-1])
    assert compute_snr_db(REFERENCE_SAMPLES[:16_000], np.array(samples[1:])) > 70


def test_written_weights_are_found_again(written, tmp_path):
    (tmp_path / "onnx").mkdir()
    for name, content in {**written, MANIFEST_FILE: build_manifest(written)}.items():
        (tmp_path / name).write_bytes(content)
    found = vocoder_weights.load_weights(ModelDirectory(tmp_path))
    for name, matrix in weights().items():
        np.testing.assert_array_equal(found[name].values, matrix.values)
