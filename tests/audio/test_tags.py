"""Tags, covers and chapters, as ffprobe reads them."""

import numpy as np
import pytest
import soundfile

from ffprobe import create_image, extract_cover, get_tags, probe_file, requires_ffmpeg
from pixeltalk.audio.m4b import TimedChapter, convert_cover, encode_m4b
from pixeltalk.audio.tags import Tags
from pixeltalk.audio.writers import AUDIO_FORMATS, encode_audio

pytestmark = [pytest.mark.native, requires_ffmpeg]

SAMPLE_RATE = 22_050
SAMPLES = np.sin(np.arange(3 * SAMPLE_RATE + 1, dtype=np.float32) / 10) / 2
TITLES = ["a=b;c#d\\e", "C:\\", "[CHAPTER]", "-i $(x) %d", "Café 海 😀", ";x", "\\\\"]


@pytest.mark.parametrize("audio_format", AUDIO_FORMATS)
def test_tags_round_trip_and_leave_the_samples_unchanged(tmp_path, audio_format):
    cover = create_image("png")
    tagged_path, plain_path = tmp_path / f"a.{audio_format}", tmp_path / f"b.{audio_format}"
    tags = Tags("Café 海 😀", "A\0\nB\udc80", "x=y", 12, cover)
    for path, file_tags in ((tagged_path, tags), (plain_path, None)):
        with (
            path.open("wb+") as file,
            encode_audio(file, SAMPLE_RATE, audio_format, file_tags) as write,
        ):
            write(SAMPLES)
    expected = {"title": "Café 海 😀", "artist": "A B", "album": "x=y", "track": "12"}
    assert expected.items() <= get_tags(probe_file(tagged_path)).items()
    assert np.array_equal(soundfile.read(tagged_path)[0], soundfile.read(plain_path)[0])
    if audio_format in ("mp3", "wav"):
        assert extract_cover(tagged_path) == cover


def test_m4b_keeps_special_characters_and_more_than_255_chapters(tmp_path):
    titles, path = TITLES * 40, tmp_path / "a.m4b"
    chapters = [TimedChapter(title, index / 100) for index, title in enumerate(titles)]
    tags = Tags("a\n[CHAPTER]\nb\\", "#c=d", cover=convert_cover(create_image("gif"), tmp_path))
    with path.open("wb") as file, encode_m4b(file, SAMPLE_RATE, tags, chapters, tmp_path) as write:
        write(SAMPLES)
    info = probe_file(path)
    assert {"title": "a [CHAPTER] b\\", "artist": "#c=d"}.items() <= get_tags(info).items()
    assert [
        (each["tags"]["title"], float(each["start_time"])) for each in info["chapters"]
    ] == chapters
    assert extract_cover(path).startswith(b"\x89PNG")
