"""Choosing a vocoder, and continuing from earlier audio, through the public API."""

import shutil

import numpy as np
import pytest

import pixeltalk
from engines import toy_model
from pixeltalk import hosts
from pixeltalk.errors import ModelError, OptionError
from pixeltalk.resources import resolve_model_path
from signals import compute_spectral_distance_db
from vocoders.synthetic_fwgan import EARLIER, EXPECTED, FRAMES, build_synthetic_blob
from vocoders.test_fargan import FEATURES, REFERENCE_SAMPLES

pytestmark = pytest.mark.native


@pytest.fixture(scope="module")
def tts():
    return pixeltalk.load()


def test_fwgan_says_the_same_words_at_the_same_times(tts):
    fargan, fwgan = (tts.render("Hello, big world.", vocoder=name) for name in ("fargan", "fwgan"))
    assert (fwgan.words, fwgan.visemes) == (fargan.words, fargan.visemes)
    assert len(fwgan.samples) == len(fargan.samples)
    import soxr

    samples = [soxr.resample(each.samples, tts.sample_rate, 16_000) for each in (fargan, fwgan)]
    assert 0.5 < compute_spectral_distance_db(*samples) < 3


def test_the_weights_are_fetched_when_first_needed_and_again_after_a_failure(monkeypatch):
    host, asked = type(hosts.current()), []
    real = host.bundled

    async def bundled(self, name):
        asked.append(name)
        return b"<!doctype html>" if len(asked) == 1 else await real(self, name)

    monkeypatch.setattr(host, "bundled", bundled)
    tts = pixeltalk.load()
    tts.render("Hi.")
    assert not asked
    with pytest.raises(ModelError, match="not an Opus blob"):
        tts.render("Hi.", vocoder="fwgan")
    for _ in range(2):
        assert tts.render("Hi.", vocoder="fwgan").samples.any()
    assert asked == ["fwgan/fwgan.bin"] * 2


def test_a_models_own_blob_goes_before_the_bundled_one(tmp_path):
    folder = shutil.copytree(resolve_model_path(None), tmp_path / "model")
    (folder / "fwgan.bin").write_bytes(build_synthetic_blob())
    samples = pixeltalk.load(folder).vocode(FRAMES, vocoder="fwgan", after=EARLIER)
    np.testing.assert_allclose(samples[list(EXPECTED)], list(EXPECTED.values()), atol=1e-3)


@pytest.mark.parametrize("vocoder", ["fargan", "fwgan"])
def test_a_continuation_joins_without_a_click(tts, vocoder):
    cuts = [
        at for at in range(10, 210) if REFERENCE_SAMPLES[at * 160 - 160 : at * 160].std() > 0.05
    ][::3]

    edges = np.array(cuts) * 160

    def step(after):
        made = [tts.vocode(FEATURES[at : at + 2], vocoder=vocoder, after=after(at)) for at in cuts]
        return np.abs(np.array(made)[:, 0] - REFERENCE_SAMPLES[edges - 1]).mean()

    usual = np.abs(np.diff(REFERENCE_SAMPLES)[edges[:, None] + np.arange(-80, 80)]).mean()
    assert step(lambda at: REFERENCE_SAMPLES[: at * 160]) < 1.5 * usual < step(lambda at: None)


def test_fargan_keeps_the_phase_of_the_earlier_audio(tts):
    cuts = [at for at in range(10, 210) if FEATURES[at - 2 : at + 2, 19].min() > 0.3][::3]
    made = [
        tts.vocode(FEATURES[at : at + 3], after=REFERENCE_SAMPLES[: at * 160])[:320] for at in cuts
    ]
    real = [REFERENCE_SAMPLES[at * 160 :][:320] for at in cuts]
    assert np.corrcoef(np.ravel(made), np.ravel(real))[0, 1] > 0.8


def test_every_vocoder_gives_the_speakers_rate_and_the_same_marks(tts):
    assert (tts.sample_rate, tts.abilities.vocoders) == (
        24_000,
        ("source-filter", "fargan", "fwgan"),
    )
    default = tts.render("Hello, big world.", voice="Tom")
    for name in tts.abilities.vocoders:
        speech = tts.render("Hello, big world.", voice="Tom", vocoder=name)
        assert (speech.sample_rate, len(speech.samples)) == (24_000, len(default.samples))
        assert speech.words == default.words
        envelopes = [each.samples.reshape(-1, 240).std(axis=1) for each in (speech, default)]
        assert np.corrcoef(envelopes)[0, 1] > 0.85


def test_vocode_gives_16_khz_and_refuses_the_source_filter(tts):
    assert len(tts.vocode(FEATURES[:5])) == 5 * 160
    with pytest.raises(OptionError, match="choose fargan or fwgan"):
        tts.vocode(FEATURES[:5], vocoder="source-filter")


def test_a_model_without_source_filter_weights_keeps_fargan_at_16_khz(tmp_path):
    speaker = pixeltalk.load(toy_model.write(tmp_path))
    assert (speaker.sample_rate, speaker.abilities.vocoders) == (16_000, ("fargan", "fwgan"))
