"""A raw PiVo folder's vocoder, against onnxruntime running the graphs that hold its weights."""

import numpy as np
import pytest

import pixeltalk
from engines import float_pivo
from pixeltalk.kernel.reference import NumpyProgram
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.vocoders.fargan import INT8_LAYERS, Fargan, vocoder_weights
from signals import compute_snr_db, compute_spectral_distance_db
from vocoders.test_fargan import FEATURES, REFERENCE_SAMPLES

pytestmark = pytest.mark.native


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return float_pivo.write(tmp_path_factory.mktemp("float"))


@pytest.fixture(scope="module")
def expected(folder):
    return float_pivo.run_graphs(folder, FEATURES)


def test_the_weights_are_off_the_grid_and_read_exactly(folder, expected):
    net = vocoder_weights.load_weights(ModelDirectory(folder))
    for layer in INT8_LAYERS:
        rounded = net[layer].quantized()
        # Values that ignore a grid are a quarter of a step from it, on average.
        assert np.abs((rounded.floats - net[layer].floats) / rounded.scales).mean() > 0.15
    assert (
        compute_snr_db(expected, Fargan(net, NumpyProgram).stream().push(FEATURES, last=True)) > 70
    )


def test_the_simd_path_has_the_graphs_spectrum(folder, expected):
    # The limit is the one for weights on the grid. Opus's own weights are far outside it.
    assert compute_spectral_distance_db(expected, pixeltalk.load(folder).vocode(FEATURES)) < 0.6
    assert compute_spectral_distance_db(expected[: len(REFERENCE_SAMPLES)], REFERENCE_SAMPLES) > 1.2
