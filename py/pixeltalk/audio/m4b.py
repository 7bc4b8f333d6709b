"""M4B audiobooks: AAC in MP4 with chapters, tags and a cover, encoded by ffmpeg."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from pixeltalk.audio.ffmpeg import open_ffmpeg, run_ffmpeg
from pixeltalk.audio.tags import Tags, build_vorbis_comments, get_image_type, normalize_tag_text
from pixeltalk.audio.writers import WriteSamples
from pixeltalk.kernel.ops import Floats

_BITS_PER_SAMPLE = 8 / 3  # 64 kbit/s at 24000 Hz
# Other demuxers, such as those of playlists, can open further files and URLs.
_IMAGE_DEMUXERS = "jpeg_pipe,png_pipe,gif,gif_pipe,webp_pipe,bmp_pipe"


class TimedChapter(NamedTuple):
    title: str
    time: float  # seconds


def convert_cover(image: bytes, work_directory: Path) -> bytes:
    """Return `image` if it is JPEG or PNG, else as PNG. Raises FfmpegError if it is corrupt."""
    (work_directory / "image").write_bytes(image)
    arguments = f"-format_whitelist {_IMAGE_DEMUXERS} -i image -frames:v 1 image.png"
    run_ffmpeg(arguments, work_directory)
    return image if get_image_type(image) else (work_directory / "image.png").read_bytes()


def _format_field(name: str, value: str) -> str:
    escaped = re.sub(r"[=;#\\]", r"\\\g<0>", normalize_tag_text(value))
    # ffmpeg takes a newline after an escaped backslash as escaped too. NUL terminates the value.
    return f"{name}={escaped}\0\n" if escaped.endswith("\\") else f"{name}={escaped}\n"


def _format_metadata(tags: Tags, chapters: Sequence[TimedChapter], duration: float) -> str:
    """ffmpeg's metadata file format. `media_type` 2 is an audiobook."""
    fields = build_vorbis_comments(tags) | {"media_type": "2"}
    parts = [";FFMETADATA1\n", *(_format_field(*field) for field in fields.items())]
    times = [round(1000 * time) for time in (*(chapter.time for chapter in chapters), duration)]
    for chapter, start, end in zip(chapters, times, times[1:], strict=False):
        parts.append(f"[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={end}\n")
        parts.append(_format_field("title", chapter.title))
    return "".join(parts)


@contextmanager
def encode_m4b(
    file: BinaryIO,
    sample_rate: int,
    tags: Tags,
    chapters: Sequence[TimedChapter],
    work_directory: Path,
) -> Iterator[WriteSamples]:
    """`chapters` is read after the block, so the caller may append to it while writing samples.

    `tags.cover` is empty or a result of `convert_cover`. `work_directory` receives temporary files.
    """
    sample_count = 0

    def write_samples(samples: Floats) -> None:
        nonlocal sample_count
        sample_count += len(samples)
        write_input(np.nan_to_num(np.clip(samples, -1, 1)).astype("<f4").tobytes())

    encoding = f"-c:a aac -b:a {round(_BITS_PER_SAMPLE * sample_rate)} audio.m4a"
    arguments = f"-f f32le -ar {sample_rate} -ac 1 -i pipe:0 {encoding}"
    with open_ffmpeg(arguments, work_directory) as write_input:
        yield write_samples
    # Chapter times are known only now, so a second pass remuxes the stream with its metadata.
    metadata = _format_metadata(tags, chapters, sample_count / sample_rate)
    (work_directory / "metadata").write_bytes(metadata.encode())
    arguments = "-i audio.m4a -f ffmetadata -i metadata"
    if tags.cover:
        (work_directory / "cover").write_bytes(tags.cover)
        arguments += f" -format_whitelist {_IMAGE_DEMUXERS} -i cover"
        arguments += " -map 0:a -map 2:v -disposition:v attached_pic"
    arguments += " -map_metadata 1 -map_chapters 1 -c copy -movflags +faststart -f ipod book.m4b"
    run_ffmpeg(arguments, work_directory)
    (work_directory / "audio.m4a").unlink()
    with (work_directory / "book.m4b").open("rb") as book:
        shutil.copyfileobj(book, file)
