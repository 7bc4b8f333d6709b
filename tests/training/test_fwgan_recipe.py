"""The training network equals the inference network, and its targets invert the filters."""

from importlib.util import find_spec

import numpy as np
import pytest

from pixeltalk.kernel.ops import Stage, create_state
from pixeltalk.kernel.reference import NumpyProgram
from pixeltalk.vocoders.fwgan import blob, equations
from pixeltalk.vocoders.fwgan.vocoder import Fwgan
from pixeltalk.vocoders.opus_features import PITCH_INDEX, VOICING_INDEX, compute_periods
from signals import compute_snr_db
from vocoders.test_fargan import FEATURES, REFERENCE_SAMPLES

pytestmark = [
    pytest.mark.native,
    pytest.mark.skipif(not find_spec("torch"), reason="it needs the extra `training`"),
]


@pytest.fixture(scope="module")
def network():
    from training.fwgan.network import Network

    return Network()


def apply_synthesis(features, weighted):
    def function(ops, row, state):
        return equations.apply_synthesis_filters(
            ops, row[20:], equations.compute_weighting_filter(ops, row[:20]), state
        )

    rows = np.hstack([features.repeat(4, axis=0)[: weighted.size // 40], weighted.reshape(-1, 40)])
    stages = [Stage(function, 60, (4, 16, 4))]
    return NumpyProgram(stages).run(rows.astype(np.float32), create_state(stages))


def test_training_network_matches_the_vocoder(network):
    import torch

    features = FEATURES[40:42]  # few, since chaos magnifies rounding
    frequencies = 1 / compute_periods(features, 256).repeat(4)
    phases = 40 * (frequencies.cumsum() - frequencies)
    inputs = (torch.tensor(each)[None] for each in (features, phases, frequencies))
    generated = (
        network(*inputs, torch.zeros(1, 320), torch.zeros(1, 1, 256)).detach().numpy().ravel()
    )
    gains = 10 ** (0.5 * features[:, 0].repeat(160)[:-40] / 18**0.5)
    expected = Fwgan(network.export_matrices(), NumpyProgram).stream().push(features)
    assert compute_snr_db(expected, apply_synthesis(features, generated * gains)) > 60


def test_synthesis_filters_reconstruct_the_recording():
    from training.fwgan.examples import DELAY, create_example

    features, samples = FEATURES[30:45], REFERENCE_SAMPLES[4800:7200]
    reconstructed = apply_synthesis(features, create_example(features, samples).weighted)
    assert compute_snr_db(samples[:-DELAY], reconstructed[DELAY:]) > 80


def test_phase_is_integral_at_pulses_despite_pitch_error():
    from training.fwgan.examples import DELAY, create_example

    samples, features = np.zeros(9600, np.float32), np.zeros((60, 20), np.float32)
    samples[37::100], features[:, PITCH_INDEX], features[:, VOICING_INDEX] = (
        0.5,
        np.log2(256 / 103) - 1.5,
        0.4,
    )
    example = create_example(features, samples)
    np.testing.assert_allclose(example.frequencies[10:50], 1 / 100, rtol=0.005)
    errors = example.phases - (np.arange(60) * 160 - DELAY - 37) / 100
    assert np.abs(errors - errors.round())[10:50].max() < 0.02


def test_training_step_lowers_the_loss_and_preserves_fixed_weights():
    from training.fwgan.examples import create_example
    from training.fwgan.network import Network
    from training.fwgan.objective import CropSampler, compute_losses

    network, sampler = Network(), CropSampler([create_example(FEATURES[:220], REFERENCE_SAMPLES)])
    batch, before = sampler.sample_batch(np.random.default_rng(0), 2), network.export_matrices()
    loss = sum(compute_losses(network, batch, pulse_weight=0.3).values())
    loss.backward()
    for parameter in network.parameters():
        parameter.data -= 1e-4 * parameter.grad.sign()
    assert sum(compute_losses(network, batch, pulse_weight=0.3).values()) < loss
    changed = before["rnn_gru_input"].values != network.export_matrices()["rnn_gru_input"].values
    assert changed.any(axis=0).reshape(3, 256).tolist() == [[False] * 48 + [True] * 208] * 3


def test_exported_blob_round_trips(network):
    from training.fwgan import export

    weights = export.quantize_weights(network.export_matrices())
    for name, matrix in blob.parse_blob(export.serialize_blob(weights)).items():
        expected = weights[name].floats.copy()
        expected[list(blob.PADDING.get(name, ()))] = 0
        np.testing.assert_allclose(matrix.floats, expected, rtol=1e-6)
        assert matrix.values.dtype == weights[name].values.dtype
