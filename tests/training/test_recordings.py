"""A person's own corpus, as they would save it."""

import numpy as np
import pytest

from pixeltalk.errors import InputError

pytestmark = pytest.mark.native

TEXT = "The café’s open. Come in!"


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "wavs").mkdir()
    for index in range(20):
        (tmp_path / f"wavs/take.{index}.wav").touch()
        (tmp_path / f"wavs/take.{index}.txt").write_text(TEXT, "utf-8")
    return tmp_path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_table_says_the_same_as_text_files(directory, encoding):
    from training.voice.recordings import read_transcripts

    expected = read_transcripts(directory)
    assert [t for t in next(iter(expected.values())) if t in ".!"] == [".", "!"]
    for file in directory.rglob("*.txt"):
        file.unlink()
    (directory / "wavs/._take.0.wav").touch()
    rows = [
        f"{name}|raw|{TEXT}" for name in ("wavs/take.0.wav", *(f"take.{n}" for n in range(1, 20)))
    ]
    (directory / "metadata.csv").write_bytes("\r\n".join([*rows, ""]).encode(encoding))
    assert read_transcripts(directory) == expected


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda wav: wav.unlink(), "has 19 WAV files"),
        (lambda wav: wav.with_suffix(".txt").unlink(), "take.3.wav has no transcript"),
        (lambda wav: wav.with_suffix(".txt").write_text("…", "utf-8"), "take.3.wav has no words"),
    ],
)
def test_an_error_in_the_corpus_is_named(directory, damage, cause):
    from training.voice.recordings import read_transcripts

    damage(directory / "wavs/take.3.wav")
    with pytest.raises(InputError, match=cause):
        read_transcripts(directory)


def test_any_rate_and_level_gives_the_same_samples(tmp_path):
    import soundfile

    from training.voice.recordings import read_samples

    def save_and_read(rate, gains, seconds=1):
        times = np.arange(rate * seconds) / rate
        tone = np.sin(np.pi * times) * np.sin(2 * np.pi * 220 * times)
        soundfile.write(tmp_path / "a.wav", tone[:, None] * gains, rate, "PCM_24")
        return read_samples(tmp_path / "a.wav")

    np.testing.assert_allclose(
        save_and_read(44_100, [0.1, 0.02]), save_and_read(16_000, [0.9]), atol=1e-3
    )
    with pytest.raises(InputError, match="silent"):
        save_and_read(8000, [0])
    with pytest.raises(InputError, match="longer than 30 seconds"):
        save_and_read(8000, [1], seconds=31)
