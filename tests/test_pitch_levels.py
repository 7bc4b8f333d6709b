"""No pitch setting clips the output or changes its level. See also bench/pitch_levels.py."""

import numpy as np
import pytest

import pixeltalk
from vocoders.test_fargan import FEATURES

pytestmark = pytest.mark.native

TEXT = "Never answer the sea."


@pytest.fixture(scope="module")
def tts():
    return pixeltalk.load()


def assert_level_is_stable(samples, reference, case):
    assert (np.abs(samples) >= 0.999).mean() < 1e-4, case
    assert abs(20 * np.log10(samples.std() / reference.std())) < 6, case


@pytest.mark.parametrize("voice", "Pia Max Ava Zoe Leo Eli Ivy Tom".split())
@pytest.mark.parametrize("vocoder", ["source-filter", "fargan", "fwgan"])
def test_extreme_pitch_and_intonation_keep_the_level(tts, voice, vocoder):
    options = {"voice": voice, "vocoder": vocoder}
    reference = tts.render(TEXT, **options).samples
    for pitch, intonation in [(-12, 0), (-12, 2), (-6, 1), (0, 2), (12, 0), (12, 2)]:
        speech = tts.render(TEXT, pitch=pitch, intonation=intonation, **options)
        assert_level_is_stable(speech.samples, reference, (pitch, intonation))


def test_every_pitch_period_keeps_the_level(tts):
    features = FEATURES[40:55].copy()
    reference = tts.vocode(features)
    for period in range(30, 260):
        features[:, 18] = np.log2(256 / period) - 1.5
        assert_level_is_stable(tts.vocode(features), reference, period)
