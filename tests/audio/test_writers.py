"""Python's audio writers. The WAV cases also run against web/library/wav.js."""

import io
import subprocess
import wave

import numpy as np
import pytest
import soundfile

from pixeltalk.audio.writers import AUDIO_FORMATS, encode_audio
from pixeltalk.errors import LimitError
from pixeltalk.resources import WEB_DIRECTORY
from signals import compute_snr_db

pytestmark = pytest.mark.native

MAX_WAV_SAMPLE_COUNT = (2**32 - 1 - 36) // 2
WAV_CASES = {
    "empty": (16_000, []),
    "one sample": (8000, [0.25]),
    "ties": (24_000, [0.5, -0.5, 0, -0.0]),
    "clipping": (44_100, [1, -1, 1.001, -1.001, 3e38, np.inf, -np.inf, np.nan]),
    "several blocks": (24_000, np.random.default_rng(0).uniform(-1, 1, 150_001)),
}


def run_wav_module(code, stdin=b""):
    module_url = (WEB_DIRECTORY / "library/wav.js").as_uri()
    script = f'import {{ pcm16, wavHeader }} from "{module_url}"; {code}'
    command = ["node", "--input-type=module", "-e", script]
    return subprocess.check_output(command, input=stdin)


def encode_in_python(samples, sample_rate, audio_format="wav"):
    file = io.BytesIO()
    with encode_audio(file, sample_rate, audio_format) as write_samples:
        write_samples(samples)
    return file.getvalue()


@pytest.mark.parametrize("name", WAV_CASES)
def test_python_and_javascript_write_identical_wav(name):
    sample_rate, samples = WAV_CASES[name][0], np.array(WAV_CASES[name][1], np.float32)
    code = f"""
        const {{ buffer }} = await import("node:stream/consumers");
        const samples = new Float32Array(new Uint8Array(await buffer(process.stdin)).buffer);
        process.stdout.write(wavHeader(samples.length, {sample_rate}));
        process.stdout.write(new Uint8Array(pcm16(samples).buffer));"""
    content = encode_in_python(samples, sample_rate)
    assert content == run_wav_module(code, samples.tobytes())
    pcm, decoded_rate = soundfile.read(io.BytesIO(content), dtype="int16")
    assert decoded_rate == sample_rate
    expected = np.nan_to_num(samples.astype(float).clip(-1, 1)) * 32767
    np.testing.assert_allclose(pcm, expected, rtol=0, atol=0.5)


def test_python_and_javascript_have_the_same_wav_size_limit(monkeypatch):
    code = f"""
        wavHeader({MAX_WAV_SAMPLE_COUNT}, 16000);
        try {{ wavHeader({MAX_WAV_SAMPLE_COUNT + 1}, 16000); }}
        catch (error) {{ console.log(error.code); }}"""
    assert run_wav_module(code) == b"limit\n"
    monkeypatch.setattr(wave.Wave_write, "tell", lambda _: MAX_WAV_SAMPLE_COUNT - 1)
    encode_in_python(np.zeros(1, np.float32), 16_000)
    with pytest.raises(LimitError, match="4 GB"):
        encode_in_python(np.zeros(2, np.float32), 16_000)


@pytest.mark.parametrize("sample_rate", [16_000, 24_000, 44_100])
@pytest.mark.parametrize("audio_format", AUDIO_FORMATS)
def test_every_format_keeps_the_sample_rate_and_length(audio_format, sample_rate):
    samples = (0.5 * np.sin(np.arange(sample_rate // 2 + 1) / 10)).astype(np.float32)
    content = encode_in_python(samples, sample_rate, audio_format)
    decoded, decoded_rate = soundfile.read(io.BytesIO(content))
    assert (decoded_rate, len(decoded)) == (sample_rate, len(samples))
    assert compute_snr_db(samples, decoded) > 15
