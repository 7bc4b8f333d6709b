"""The commands, with models and vocoders other than the default ones."""

import json
from pathlib import Path

import numpy as np
import pytest
import soundfile

import pixeltalk
from engines import toy_supertonic
from signals import compute_snr_db
from vocoders.test_fargan import FEATURES, REFERENCE_SAMPLES

pytestmark = pytest.mark.native

MODEL = ("--model", "hf:someone/toy")


@pytest.fixture(scope="module")
def toy_files():
    return toy_supertonic.files(2)


@pytest.fixture
def toy_repository(hub, toy_files):
    hub.add("someone/toy", toy_files)


def test_voices_downloads_no_graph(run_cli, hub, toy_repository):
    assert run_cli("voices", *MODEL) == (0, b"F1\nM1\n", "")
    assert run_cli("voices", "--model", "hf:empero-ai/PiVo-1.4M") == (0, b"Pi\nVo\n", "")
    assert hub.downloads() == ["onnx/tts.json"]


def test_supertonic_speaks_from_the_hub_in_every_format(run_cli, toy_repository):
    flags = (*MODEL, "--lang", "es", "--voice", "M1", "--steps", "2", "--seed", "7")
    speech = pixeltalk.load(MODEL[1], "M1").render("¿Mañana?", lang="es", steps=2, seed=7)
    for name, min_snr_db in {"a.wav": 60, "a.flac": 60, "a.ogg": 10, "a.mp3": 10}.items():
        assert run_cli("say", "¿Mañana?", *flags, "-o", name, "--marks", "a.json") == (0, b"", "")
        samples, rate = soundfile.read(name)
        assert rate == 44_100
        assert compute_snr_db(speech.samples, samples) > min_snr_db
    assert json.loads(Path("a.json").read_text())["words"][0]["estimated"] is True
    assert run_cli("read", "¿Mañana?", *MODEL, "--lang", "es")[1].decode() == "mañana\n"


def test_progress_is_monotonic_and_reaches_one(run_cli, toy_repository, monkeypatch):
    import tqdm

    from pixeltalk.cli import progress

    fractions = []

    class RecordingBar(tqdm.tqdm):
        def __init__(self, **options):
            super().__init__(**options | {"disable": False})

        def update(self, amount):
            super().update(amount)
            fractions.append(self.n)

    monkeypatch.setattr(tqdm, "tqdm", RecordingBar)
    monkeypatch.setattr(progress, "_DELAY_SECONDS", 0)
    assert (
        "%" in run_cli("say", "One.\nTwo.", *MODEL, "--steps", "4", "--each-line", "-o", "out")[2]
    )
    assert (fractions, fractions[-1]) == (sorted(fractions), pytest.approx(1))
    assert len(set(fractions)) >= 8


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["say", "Hi", "--model", "hf:someone/else"], "not found"),
        (["say", "Hi", "--model", "hf:else"], "OWNER/REPO"),
        (["say", "Hi", *MODEL, "--vocoder", "fwgan"], "own vocoder"),
        (["say", "Hi", *MODEL, "--lang", "de"], "en, es, fr"),
        (["say", "Hi", *MODEL, "--steps", "0"], "steps"),
        (["vocode", "in.f32", "--after", "absent.wav"], "absent.wav"),
        (["vocode", "in.f32", "--after", "in.f32"], "cannot be read as audio"),
    ],
)
def test_a_failure_is_one_line(run_cli, toy_repository, arguments, cause):
    FEATURES.tofile("in.f32")
    status, _, errors = run_cli(*arguments, "-o", "a.wav")
    assert (status, errors.count("\n"), Path("a.wav").exists()) == (1, 1, False)
    assert cause in errors


def test_vocode_continues_from_a_file_with_fwgan(run_cli):
    FEATURES[100:130].tofile("in.f32")
    soundfile.write("before.wav", REFERENCE_SAMPLES[:16_000], 16_000, "FLOAT")
    flags = ("--vocoder", "fwgan", "--after", "before.wav")
    assert run_cli("vocode", "in.f32", *flags, "-o", "a.wav") == (0, b"", "")
    tts, samples = pixeltalk.load(), soundfile.read("a.wav")[0]
    assert (
        compute_snr_db(
            tts.vocode(FEATURES[100:130], vocoder="fwgan", after=REFERENCE_SAMPLES[:16_000]),
            samples,
        )
        > 50
    )
    assert compute_snr_db(tts.vocode(FEATURES[100:130], vocoder="fwgan"), samples) < 50


@pytest.mark.parametrize(
    ("rate", "channels", "subtype", "seconds"),
    [
        (8000, 1, "PCM_16", 0.5),
        (11_025, 2, "PCM_24", 2),
        (44_100, 2, "PCM_16", 3),
        (48_000, 6, "FLOAT", 1),
    ],
)
def test_read_last_second_downmixes_and_resamples(tmp_path, rate, channels, subtype, seconds):
    from pixeltalk.audio.resample import read_last_second

    def generate_tone(frequency_hz, rate):
        return 0.3 * np.sin(
            2 * np.pi * frequency_hz * np.arange(-int(seconds * rate), 0) / rate + 1
        )

    # Downmixing must cancel `side_channels`, and resampling must remove `high_tone`.
    side_channels = np.outer(generate_tone(700, rate), [1, -1] * (channels // 2) or [0])
    high_tone = generate_tone(12_000, rate) * (rate > 24_000) / 10
    soundfile.write(
        tmp_path / "a.wav",
        (generate_tone(220, rate) + high_tone)[:, None] + side_channels,
        rate,
        subtype,
    )
    samples = read_last_second(tmp_path / "a.wav", 16_000)
    assert len(samples) == min(seconds, 1) * 16_000
    assert compute_snr_db(generate_tone(220, 16_000)[-400:], samples[-400:]) > 30
